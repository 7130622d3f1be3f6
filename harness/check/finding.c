#include "harness/check/finding.h"

#include "datasets/common/number.h"
#include "datasets/common/output.h"
#include "harness/system/terminal.h"
#include "harness/system/words.h"

// An error of this size comes from the far corners of the random cases.
#define EXTREME_ERROR 1000

static void finding_free(void *data) {
    Finding *finding = data;
    g_free(finding->input);
    g_free(finding->smallest);
    g_free(finding->counterexample);
    g_free(finding);
}

GPtrArray *findings_new(void) {
    return g_ptr_array_new_with_free_func(finding_free);
}

static bool is_ever_judged(const GPtrArray *findings, const Variant *variant) {
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->variant == variant && !finding->outcome.set_aside) {
            return true;
        }
    }
    return false;
}

bool findings_all_passed(const GPtrArray *findings) {
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->outcome.set_aside && !is_ever_judged(findings, finding->variant)) {
            warn_user("everything was set aside, so %s has passed nothing; give inputs that %s accepts",
                      finding->variant->name, finding->standard.reference->name);
            return false;
        }
        if (!finding->outcome.passed && !finding->outcome.set_aside) {
            return false;
        }
    }
    return true;
}

static void print_indented(const char *text, FILE *stream) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line != NULL && (**line != '\0' || line[1] != NULL); line++) {
        g_autofree char *safe = printable(*line);
        fprintf(stream, "%s%s\n", *safe != '\0' ? "      " : "", safe);
    }
}

static const char *outcome_verdict_name(const Outcome *outcome) {
    return outcome->set_aside ? "set-aside" : verdict_name(outcome->verdict);
}

static char *make_remark(const Finding *finding) {
    const Outcome *outcome = &finding->outcome;
    const bool answered = outcome->fault.kind == FAULT_NONE;
    g_autofree char *explanation = outcome_explain(outcome, finding->variant);
    g_autoptr(GString) remark = g_string_new(NULL);
    g_string_printf(remark, "against %s: %s", finding->standard.name, explanation);
    if (answered && outcome->checked < finding->queries) {
        g_string_append_printf(remark, " (a sample: all %s queries would take too long)",
                               format_count(finding->queries).text);
    }
    if (answered && outcome->deputy != NULL) {
        g_string_append_printf(remark, " (judged by %s, which agrees with %s on %s)", outcome->deputy->name,
                               finding->standard.reference->name, format_count(outcome->sampled).text);
    }
    if (answered && finding->cases > 0 && outcome->tally.error_max >= EXTREME_ERROR) {
        g_string_append(remark, " (random cases go to extremes; an input gives typical figures)");
    }
    if (finding->set_aside > 0) {
        g_string_append_printf(
            remark, " (%s of %s cases set aside, as %s rejects them or dies)", format_count(finding->set_aside).text,
            format_count(finding->set_aside + finding->cases).text, finding->standard.reference->name);
    }
    if (outcome->passed && !finding->standard.binding) {
        g_string_append(remark, " (it claims no contract)");
    }
    return printable(remark->str);
}

void finding_print(const Finding *finding, int name_width, FILE *stream) {
    const Outcome *outcome = &finding->outcome;
    g_autofree char *name = printable(finding->variant->name);
    g_autofree char *remark = make_remark(finding);
    const char *mark = outcome->passed ? "ok" : outcome->set_aside ? "-" : "FAIL";
    progress_clear();
    fprintf(stream, "  %s%-4s%s  %s%*s  %-9s  %s\n", style_code(stream, outcome->passed ? STYLE_GOOD : STYLE_BAD), mark,
            style_code(stream, STYLE_PLAIN), name, MAX(name_width - (int)g_utf8_strlen(name, -1), 0), "",
            outcome_verdict_name(outcome), remark);
    if (finding->smallest != NULL) {
        fputc('\n', stream);
        print_indented(finding->smallest, stream);
        if (finding->counterexample != NULL) {
            g_autofree char *line = quote_words((const char *[]){"isobench", "replay", finding->counterexample, NULL});
            g_autofree char *hint =
                g_strconcat(finding->variant->problem->picture != NULL ? "Saved with a picture." : "Saved.",
                            " To run it again: ", line, NULL);
            print_indented(hint, stream);
        }
        fputc('\n', stream);
    }
    output_flush(stream);
}

void outcome_write_json(const Outcome *outcome, const Variant *variant, JsonWriter *json) {
    json_write_string(json, "verdict", outcome_verdict_name(outcome));
    json_open_object(json, "counts");
    for (int verdict = 0; verdict < ANSWER_VERDICTS; verdict++) {
        json_write_integer(json, verdict_name((Verdict)verdict), (int64_t)outcome->tally.counts[verdict]);
    }
    json_close_object(json);
    g_autofree char *detail = outcome_explain(outcome, variant);
    json_write_string(json, "fault", fault_name(outcome->fault.kind));
    json_write_string(json, "detail", detail);
}

static void write_finding(const Finding *finding, JsonWriter *json) {
    const Outcome *outcome = &finding->outcome;
    json_open_object(json, NULL);
    json_write_string(json, "problem", finding->variant->problem->name);
    json_write_string(json, "input", finding->input);
    json_write_double(json, "scale", finding->scale);
    json_write_string(json, "variant", finding->variant->name);
    json_write_string(json, "against", finding->standard.name);
    json_write_bool(json, "passed", outcome->passed);
    outcome_write_json(outcome, finding->variant, json);
    json_write_double(json, "mean_error", outcome->tally.error_sum / (double)MAX(outcome->tally.sized, 1));
    json_write_double(json, "max_error", outcome->tally.error_max);
    json_write_integer(json, "queries", (int64_t)finding->queries);
    json_write_integer(json, "checked", (int64_t)outcome->checked);
    json_write_integer(json, "random_cases", finding->cases);
    json_write_string(json, "counterexample", finding->counterexample);
    json_write_string(json, "shrunk", finding->smallest);
    json_write_integer(json, "set_aside", MAX(finding->set_aside, outcome->set_aside));
    json_write_integer(json, "updates", (int64_t)outcome->updates);
    json_write_string(json, "deputy", outcome->deputy != NULL ? outcome->deputy->name : NULL);
    json_write_integer(json, "guided_runs", (int64_t)finding->reach.runs);
    json_write_integer(json, "branches", (int64_t)finding->reach.branches);
    json_write_integer(json, "branches_reached", (int64_t)finding->reach.reached);
    json_close_object(json);
}

void findings_write_json(const GPtrArray *findings, uint64_t seed, FILE *stream) {
    g_autoptr(JsonWriter) json = json_writer_new(stream, true);
    g_autofree char *seed_text = g_strdup_printf("%" G_GUINT64_FORMAT, seed);
    json_open_object(json, NULL);
    json_write_string(json, "seed", seed_text); // a JSON number would lose bits
    json_open_array(json, "cases");
    for (guint i = 0; i < findings->len; i++) {
        write_finding(findings->pdata[i], json);
    }
    json_close_array(json);
    json_close_object(json);
}
