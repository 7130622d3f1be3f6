#include "harness/results/gate.h"

#include "harness/system/terminal.h"
#include "harness/system/words.h"

#define MOST_PERCENT 1e9

bool gate_parse_limit(const char *text, double *percent, GError **error) {
    const bool has_sign = text != NULL && g_str_has_suffix(text, "%");
    g_autofree char *number = has_sign ? g_strndup(text, strlen(text) - 1) : g_strdup(text);
    return word_to_number("--max-slowdown", number, 0, MOST_PERCENT, percent, error);
}

static double percent_slower(double speedup) {
    return (1 / speedup - 1) * 100;
}

bool gate_judge(const Ratio *ratio, const char *than, double percent, FILE *stream) {
    if (!(percent_slower(ratio->speedup.value) > MAX(percent, NOISE_MARGIN * 100))) {
        return false;
    }
    const Case *measured = ratio->measured;
    g_autofree char *label = case_label(measured, ratio->variant->threads);
    g_autofree char *line =
        g_strdup_printf("%s: %s is %.1f%% slower than %s (%.1f%% to %.1f%%); the limit is %g%%", label,
                        ratio->variant->variant, percent_slower(ratio->speedup.value), than,
                        percent_slower(ratio->speedup.high), percent_slower(ratio->speedup.low), percent);
    if (!is_slower_by(ratio->speedup, percent)) {
        warn_user("too uncertain to fail the gate: %s", line);
        return false;
    }
    g_autofree char *shown = printable(line);
    fprintf(stream, "%stoo slow:%s %s\n", style_code(stream, STYLE_BAD), style_code(stream, STYLE_PLAIN), shown);
    return true;
}

size_t gate_slowdowns(const Results *results, double percent, FILE *stream) {
    g_autoptr(GArray) ratios = list_ratios(results);
    size_t count = 0;
    for (guint i = 0; i < ratios->len; i++) {
        const Ratio *ratio = &g_array_index(ratios, Ratio, i);
        count += gate_judge(ratio, ratio->measured->baseline, percent, stream);
    }
    return count;
}
