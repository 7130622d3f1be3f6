#include "harness/results/gate.h"

#include "datasets/common/number.h"
#include "harness/system/words.h"

#include <math.h>

#define MOST_PERCENT 1e9
// Two counts of the same instructions agree within this share.
#define INSTRUCTION_MARGIN 0.001
// A preparation or an index below these sizes is nobody's regression, by whatever factor it grew.
#define NEGLIGIBLE_NANOSECONDS 2e4
#define NEGLIGIBLE_INSTRUCTIONS 2e4
#define NEGLIGIBLE_BYTES 4096

enum {
    // Sampling looks at the interval again and again, so it asks for a surer one before it stops.
    LOOKS = 3,
};

bool gate_parse_limit(const char *flag, const char *text, double *percent, GError **error) {
    const bool has_sign = text != NULL && g_str_has_suffix(text, "%");
    const char *number = has_sign ? text_start(text, strlen(text) - 1) : text;
    return word_to_number(flag, number, 0, MOST_PERCENT, percent, error);
}

bool gate_has_limits(const Limits *limits) {
    return !isnan(limits->slowdown) || !isnan(limits->prepare_slowdown) || !isnan(limits->memory_growth) ||
           !isnan(limits->quality_loss);
}

// One variant beside its baseline.
typedef struct Question {
    const Case *measured;
    const Measurement *variant, *baseline;
    size_t to_pass, to_fail; // the comparisons with which an interval must hold together
    GPtrArray *lines;
} Question;

// Returns the outcome, and tells of it unless the limit held.
G_GNUC_PRINTF(5, 6)
static GateOutcome tell(const Question *question, GateOutcome outcome, const char *excess, double percent,
                        const char *format, ...) {
    if (outcome != GATE_HELD && question->lines != NULL) {
        va_list arguments;
        va_start(arguments, format);
        const char *finding = keep_text(g_strdup_vprintf(format, arguments));
        va_end(arguments);
        const char *label = case_label(question->measured, question->variant->threads);
        list_add(question->lines, textf("%s: %s: %s %s; the limit is %g%%",
                                        outcome == GATE_EXCEEDED ? excess
                                        : outcome == GATE_LIKELY ? "likely slower"
                                                                 : "could not tell",
                                        label, question->variant->variant, finding, percent));
    }
    return outcome;
}

static double percent_more(double speedup) {
    return (1 / speedup - 1) * 100;
}

static GateOutcome hold_speedup(const Question *question, Estimate speedup, Estimate surely, const char *verb,
                                const char *than, double percent) {
    const double limit = fmax(percent, NOISE_MARGIN * 100);
    const GateOutcome outcome = percent_more(surely.high) > limit     ? GATE_EXCEEDED
                                : percent_more(speedup.low) <= limit  ? GATE_HELD
                                : percent_more(speedup.value) > limit ? GATE_LIKELY
                                                                      : GATE_UNDECIDED;
    return tell(question, outcome, "too slow", percent, "%s %.1f%% slower than %s (%.1f%% to %.1f%%)", verb,
                percent_more(speedup.value), than, percent_more(speedup.high), percent_more(speedup.low));
}

GateOutcome gate_judge_ratio(const Ratio *ratio, Estimate surely, const char *than, double percent, GPtrArray *lines) {
    const Question question = {.measured = ratio->measured, .variant = ratio->variant, .lines = lines};
    return hold_speedup(&question, ratio->speedup, surely, "is", than, percent);
}

static GateOutcome hold_instructions(const Question *question, Phase phase, double percent) {
    const double own = count_instructions(question->variant, phase);
    const double usual = count_instructions(question->baseline, phase);
    const bool exceeds = own > usual * (1 + fmax(percent / 100, INSTRUCTION_MARGIN)) &&
                         (phase != PHASE_PREPARE || own > NEGLIGIBLE_INSTRUCTIONS);
    return tell(question, exceeds ? GATE_EXCEEDED : GATE_HELD, "too slow", percent,
                "takes %.0f instructions%s where %s takes %.0f", own, phase == PHASE_PREPARE ? " to prepare" : "",
                question->baseline->variant, usual);
}

static GateOutcome hold_clock(const Question *question, Phase phase, double percent) {
    const Estimate speedup = estimate_speedup(question->variant, question->baseline, phase, question->to_pass);
    if (isnan(speedup.value)) {
        const bool prepares_alone = phase == PHASE_PREPARE && question->variant->prepare->len > 0 &&
                                    estimate_time(question->baseline, phase).value == 0;
        return tell(question, prepares_alone ? GATE_EXCEEDED : GATE_UNDECIDED, "too slow", percent,
                    prepares_alone ? "prepares, and %s does not" : "has no such time to set against that of %s",
                    question->baseline->variant);
    }
    return hold_speedup(question, speedup,
                        estimate_speedup(question->variant, question->baseline, phase, question->to_fail),
                        phase == PHASE_PREPARE ? "prepares" : "is", question->baseline->variant, percent);
}

// A count misses stalls, the kernel, and code for processors that valgrind does not have. So it gives way to a clock
// that clearly shows another ratio, and says the opposite.
static GateOutcome hold_time(const Question *question, Phase phase, double percent) {
    const double own = count_instructions(question->variant, phase),
                 usual = count_instructions(question->baseline, phase);
    if (isnan(own + usual)) {
        return hold_clock(question, phase, percent);
    }
    Question silent = *question;
    silent.lines = NULL;
    const Estimate clock = estimate_speedup(question->variant, question->baseline, phase, question->to_fail);
    const bool disagrees =
        usual / own > clock.high * (1 + NOISE_MARGIN) || usual / own < clock.low / (1 + NOISE_MARGIN);
    const GateOutcome by_clock = hold_clock(&silent, phase, percent),
                      by_count = hold_instructions(&silent, phase, percent);
    const bool is_brief =
        phase == PHASE_PREPARE && estimate_time(question->variant, phase).value < NEGLIGIBLE_NANOSECONDS;
    const bool overrules =
        disagrees && !is_brief && (by_count == GATE_HELD ? by_clock >= GATE_LIKELY : by_clock == GATE_HELD);
    return (overrules ? hold_clock : hold_instructions)(question, phase, percent);
}

static GateOutcome hold_queries(const Question *question, double percent) {
    const GateOutcome outcome = hold_time(question, compared_phase(question->measured), percent);
    const size_t timed = count_timed_queries(question->variant);
    if (outcome == GATE_HELD && timed < MIN(question->measured->query_count * 7 / 8, ENOUGH_TIMED_QUERIES) &&
        isnan(question->variant->query_instructions)) {
        return tell(question, GATE_UNDECIDED, NULL, percent,
                    "was timed on only %zu queries, and a rare one may be slow", timed);
    }
    return outcome;
}

static GateOutcome hold_preparation(const Question *question, double percent) {
    const bool negligible = isnan(question->variant->prepare_instructions) &&
                            estimate_time(question->variant, PHASE_PREPARE).value < NEGLIGIBLE_NANOSECONDS;
    return negligible ? GATE_HELD : hold_time(question, PHASE_PREPARE, percent);
}

static GateOutcome hold_bytes(const Question *question, const char *verb, int64_t own, int64_t usual, double percent) {
    const bool exceeds = usual >= 0 && own > NEGLIGIBLE_BYTES && (double)own > (double)usual * (1 + percent / 100);
    return tell(question, exceeds ? GATE_EXCEEDED : GATE_HELD, "too large", percent, "%s %s where %s %s %s", verb,
                format_bytes((double)own).text, question->baseline->variant, verb, format_bytes((double)usual).text);
}

static GateOutcome hold_memory(const Question *question, double percent) {
    const Measurement *variant = question->variant;
    const double usual_leak = question->baseline->leaked_bytes;
    if (variant->leaked_bytes > usual_leak * (1 + percent / 100)) {
        return tell(question, GATE_EXCEEDED, "too large", percent, "leaks %s with every query where %s leaks %s",
                    format_bytes(variant->leaked_bytes).text, question->baseline->variant,
                    format_bytes(usual_leak).text);
    }
    const GateOutcome kept =
        hold_bytes(question, "keeps", variant->kept_bytes, question->baseline->kept_bytes, percent);
    return kept != GATE_HELD
               ? kept
               : hold_bytes(question, "peaks at", variant->peak_bytes, question->baseline->peak_bytes, percent);
}

static const struct {
    size_t limit;
    GateOutcome (*hold)(const Question *question, double percent);
    const char *name;
} measures[] = {
    {offsetof(Limits, slowdown), hold_queries, "time"},
    {offsetof(Limits, prepare_slowdown), hold_preparation, "preparation time"},
    {offsetof(Limits, memory_growth), hold_memory, "memory"},
};

static double limit_of(const Limits *limits, size_t measure) {
    return *(const double *)(const void *)((const char *)limits + measures[measure].limit);
}

static GateOutcome ask(Question question, const Limits *limits, size_t measure) {
    question.baseline = baseline_of(question.measured, question.variant);
    if (isnan(limit_of(limits, measure)) || question.measured->trivial != NULL || question.baseline == NULL ||
        question.baseline == question.variant || question.variant->query->len == 0 ||
        question.baseline->query->len == 0) {
        return GATE_NONE;
    }
    return measures[measure].hold(&question, limit_of(limits, measure));
}

GateOutcome gate_doubt(const Case *measured, const Measurement *variant, const Limits *limits, size_t comparisons) {
    const Question question = {measured, variant, .to_pass = LOOKS, .to_fail = LOOKS * comparisons};
    GateOutcome doubt = GATE_NONE;
    for (size_t measure = 0; measure < G_N_ELEMENTS(measures); measure++) {
        const GateOutcome outcome = ask(question, limits, measure);
        doubt = outcome == GATE_UNDECIDED || outcome == GATE_LIKELY ? MAX(doubt, outcome) : doubt;
    }
    return doubt;
}

// Less is better. Inputs count together, so that a gain on one makes up for a loss on another.
static GateOutcome hold_quality(const GArray *ratios, const char *name, double percent, GPtrArray *lines) {
    double own = 0, usual = 0;
    const char *than = NULL;
    FOR_VALUES (Ratio, ratio, ratios) {
        const Measurement *variant = ratio->variant;
        const Measurement *baseline = baseline_of(ratio->measured, variant);
        if (g_str_equal(variant->variant, name) && baseline != NULL && !isnan(variant->quality + baseline->quality)) {
            own += variant->quality;
            usual += baseline->quality;
            than = baseline->variant;
        }
    }
    const double loss = own == usual ? 0 : 100 * (own - usual) / fabs(usual);
    const GateOutcome outcome = than == NULL ? GATE_UNDECIDED : loss > percent ? GATE_EXCEEDED : GATE_HELD;
    if (lines != NULL) {
        list_add(lines, than == NULL
                            ? textf("could not tell: %s has no figure for its quality", name)
                            : textf("%s: the mean quality of %s is %.3g%% %s than that of %s; the limit is %g%%",
                                    outcome == GATE_HELD ? "held" : "too poor", name, fabs(loss),
                                    loss < 0 ? "better" : "worse", than, percent));
    }
    return outcome;
}

// A run passes only if each comparison does, so only a failure needs the correction for their number.
GateOutcome gate_judge_run(const Results *results, GPtrArray *lines) {
    if (!gate_has_limits(&results->limits)) {
        return GATE_NONE;
    }
    g_autoptr(GArray) ratios = list_ratios(results);
    GateOutcome outcomes[G_N_ELEMENTS(measures)] = {GATE_NONE};
    GateOutcome gravest = GATE_NONE;
    bool counted = ratios->len > 0;
    FOR_VALUES (Ratio, ratio, ratios) {
        const Question question = {ratio->measured, ratio->variant, .to_pass = 1, .to_fail = ratios->len, lines};
        counted = counted && !isnan(ratio->variant->query_instructions);
        for (size_t measure = 0; measure < G_N_ELEMENTS(measures); measure++) {
            const GateOutcome outcome = ask(question, &results->limits, measure);
            outcomes[measure] = MAX(outcomes[measure], outcome);
            gravest = MAX(gravest, outcome);
        }
    }
    g_autoptr(GPtrArray) rated = g_ptr_array_new();
    for (guint i = 0; !isnan(results->limits.quality_loss) && i < ratios->len; i++) {
        const char *name = g_array_index(ratios, Ratio, i).variant->variant;
        const GateOutcome outcome =
            list_add_new(rated, name) ? hold_quality(ratios, name, results->limits.quality_loss, lines) : GATE_NONE;
        gravest = MAX(gravest, outcome);
    }
    for (size_t measure = 0; lines != NULL && measure < G_N_ELEMENTS(measures); measure++) {
        if (outcomes[measure] == GATE_HELD) {
            list_add(lines, textf("held: %s%s is at most %g%% above the baseline's", measures[measure].name,
                                  counted && measures[measure].hold != hold_memory ? ", in instructions," : "",
                                  limit_of(&results->limits, measure)));
        }
    }
    if (gravest == GATE_NONE && lines != NULL) {
        list_add(lines, "could not tell: no case has times of a variant and its baseline that count");
    }
    return gravest == GATE_NONE ? GATE_UNDECIDED : gravest;
}

ExitCode gate_outcome(GateOutcome gate, bool must_decide) {
    return gate == GATE_EXCEEDED                                            ? EXIT_TOO_SLOW
           : gate == GATE_LIKELY || (gate == GATE_UNDECIDED && must_decide) ? EXIT_UNDECIDED
                                                                            : EXIT_FINE;
}

ExitCode results_outcome(const Results *results) {
    if (results->errors->len > 0) {
        return EXIT_BAD_INPUT;
    }
    bool passed = true;
    size_t judged = results->checks->len;
    for (guint i = 0; i < results->checks->len; i++) {
        passed = passed && !finding_fails(results->checks->pdata[i]);
    }
    FOR_EACH (Case, measured, results->cases) {
        const GPtrArray *measurements = measured->measurements;
        for (guint j = 0; j < measurements->len; j++, judged++) {
            passed = passed && ((const Measurement *)measurements->pdata[j])->passed;
        }
    }
    if (!passed || (judged == 0 && results->cases->len > 0)) {
        return EXIT_VARIANT_FAILED;
    }
    const GateOutcome gate =
        results->cases->len > 0 && !results->change.same_code ? gate_judge_run(results, NULL) : GATE_NONE;
    return gate_outcome(gate, results->must_decide);
}
