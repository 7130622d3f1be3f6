#include "harness/model/verdict.h"

#include "datasets/common/number.h"
#include "harness/system/words.h"

#include <math.h>

static const char *const names[ALL_VERDICTS] = {"identical", "tie",     "better",  "worse", "invalid",
                                                "crashed",   "timeout", "accepts", "mends"};

const Verdict verdicts_by_gravity[ALL_VERDICTS] = {VERDICT_TIMEOUT, VERDICT_CRASHED, VERDICT_INVALID,
                                                   VERDICT_WORSE,   VERDICT_ACCEPTS, VERDICT_BETTER,
                                                   VERDICT_TIE,     VERDICT_MENDS,   VERDICT_IDENTICAL};

void tally_add(Tally *tally, Verdict verdict, double error) {
    g_assert((int)verdict < ANSWER_VERDICTS);
    const bool sized = (verdict == VERDICT_BETTER || verdict == VERDICT_WORSE) && isfinite(error);
    const bool tolerated = sized && tally->tolerance > 0 && error <= tally->tolerance;
    tally->counts[tolerated ? VERDICT_TIE : verdict]++;
    if (sized && !tolerated) {
        tally->sized++;
        tally->error_sum += error;
        tally->error_max = fmax(tally->error_max, error);
    }
}

void tally_merge(Tally *tally, const Tally *other) {
    for (int verdict = 0; verdict < ANSWER_VERDICTS; verdict++) {
        tally->counts[verdict] += other->counts[verdict];
    }
    tally->sized += other->sized;
    tally->error_sum += other->error_sum;
    tally->error_max = fmax(tally->error_max, other->error_max);
}

uint64_t tally_total(const Tally *tally) {
    uint64_t total = 0;
    for (int verdict = 0; verdict < ANSWER_VERDICTS; verdict++) {
        total += tally->counts[verdict];
    }
    return total;
}

Verdict tally_verdict(const Tally *tally) {
    int verdict = VERDICT_INVALID;
    while (verdict > VERDICT_IDENTICAL && tally->counts[verdict] == 0) {
        verdict--;
    }
    return (Verdict)verdict;
}

// Three digits, without an exponent for the sizes that occur.
static NumberText rounded(double value) {
    NumberText number;
    if (value > 1e-12 && value < 1e-3) {
        g_snprintf(number.text, sizeof number.text, "%.*f", 2 - (int)floor(log10(value)), value);
    } else {
        g_snprintf(number.text, sizeof number.text, value >= 100 && value < 1e12 ? "%.0f" : "%.3g", value);
    }
    return number;
}

const char *tally_describe(const Tally *tally, const char *answer_noun, const char *error_unit) {
    const uint64_t total = tally_total(tally);
    GString *text = g_string_new(NULL);
    if (tally_verdict(tally) == VERDICT_IDENTICAL) {
        g_string_printf(text, "%s of %s %s identical", count_text(total), count_text(total), answer_noun);
    }
    for (int verdict = VERDICT_INVALID; verdict > VERDICT_IDENTICAL; verdict--) {
        const uint64_t count = tally->counts[verdict];
        if (count == 0) {
            continue;
        }
        if (text->len == 0) {
            g_string_printf(text, "%s of %s %s", count_text(count), count_text(total), answer_noun);
        } else {
            g_string_append_printf(text, ", %s", count_text(count));
        }
        g_string_append_printf(text, " %s (%s%%)", verdict == VERDICT_TIE ? "tied" : names[verdict],
                               rounded(100.0 * (double)count / (double)total).text);
    }
    if (tally->sized > 0) {
        g_string_append_printf(text, "; off by %s %s on average and %s at most",
                               rounded(tally->error_sum / (double)tally->sized).text, error_unit,
                               rounded(tally->error_max).text);
    }
    const uint64_t differing = tally->counts[VERDICT_BETTER] + tally->counts[VERDICT_WORSE];
    if (differing > tally->sized) {
        g_string_append_printf(text, "; %s with no comparable answer", count_text(differing - tally->sized));
    }
    return keep_string(text);
}

const char *verdict_name(Verdict verdict) {
    return names[verdict];
}

bool verdicts_parse(const char *list, unsigned *set, GError **error) {
    static const Verdict known[] = {VERDICT_TIE, VERDICT_BETTER, VERDICT_WORSE, VERDICT_ACCEPTS};
    const char *const choices[] = {names[known[0]], names[known[1]], names[known[2]], names[known[3]], NULL};
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    for (char **word = words; *word != NULL; word++) {
        size_t i = 0;
        if (!word_to_choice("kind of difference", g_strstrip(*word), choices, &i, error)) {
            return false;
        }
        *set |= VERDICT_BIT(known[i]);
    }
    return *words != NULL || FAIL(error, "name some of tie, better, worse and accepts");
}
