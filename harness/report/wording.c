#include "harness/report/wording.h"

#include <math.h>

NumberText format_rounded(double value) {
    NumberText number;
    if (value >= 999.5 && value < 1e15) {
        double last_digit = pow(10, floor(log10(value)) - 2);
        return format_count((unsigned long long)(round(value / last_digit) * last_digit));
    }
    if (value > 1e-9 && value < 1000) {
        int decimals = value < 0.0995 ? (int)ceil(-log10(value)) + 1 : value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
        g_snprintf(number.text, sizeof number.text, "%.*f", decimals, value);
    } else {
        g_snprintf(number.text, sizeof number.text, "%.3g", value);
    }
    return number;
}

NumberText format_ratio(double ratio) {
    NumberText number = format_rounded(ratio);
    g_strlcat(number.text, "×", sizeof number.text);
    return number;
}

const char *share_text(double share) {
    // Nearly all must not read as all.
    const double percent = share < 1 ? fmin(100 * share, 99.9) : 100 * share;
    return percent >= 1 && percent <= 100 ? words("%.3g%%", percent) : words("%s%%", format_rounded(percent).text);
}

const char *count_text(uint64_t count) {
    return shown(format_count(count).text);
}

const char *counted(uint64_t count, const char *noun) {
    return words("%s %s%s", count_text(count), noun, count == 1 ? "" : "s");
}

Text time_text(double nanoseconds) {
    return nanoseconds > 0 ? shown(format_duration(nanoseconds).text) : NULL;
}

Text bytes_text(int64_t bytes) {
    return bytes < 0 ? NULL : shown(format_bytes((double)bytes).text);
}

// The ends of a very wide one would be many digits that say nothing.
static const char *interval_text(Estimate estimate, NumberText (*format)(double value)) {
    NumberText low = format(estimate.low), high = format(estimate.high);
    char *unit = strchr(low.text, ' ');
    if (unit != NULL && g_str_has_suffix(high.text, unit)) {
        *unit = '\0';
    }
    return estimate.high <= 1000 * estimate.low ? words("%s–%s", low.text, high.text) : "very noisy";
}

Text time_estimate_text(Estimate time) {
    return time.value > 0 ? TEXT("{}{aside}", time_text(time.value), interval_text(time, format_duration)) : NULL;
}

Text speedup_text(Estimate speedup) {
    static const char *const patterns[] = {[CONCLUSION_UNDECIDED] = "{}{aside}",
                                           [CONCLUSION_FASTER] = "{strong}{aside}",
                                           [CONCLUSION_SLOWER] = "{} slower{aside}"};
    const Conclusion conclusion = conclude(speedup);
    const Estimate ratio =
        conclusion == CONCLUSION_SLOWER ? (Estimate){1 / speedup.value, 1 / speedup.high, 1 / speedup.low} : speedup;
    return isnan(ratio.value) ? NULL
                              : TEXT(patterns[conclusion], format_ratio(ratio.value).text,
                                     words("%s%s", interval_text(ratio, format_rounded),
                                           conclusion == CONCLUSION_UNDECIDED ? ", undecided" : ""));
}

Text throughput_text(const Case *measured, const Measurement *measurement) {
    const double seconds = estimate_time(measurement, compared_phase(measured)).value / 1e9;
    return g_strcmp0(measured->size_unit, "byte") == 0 && measured->query_count <= 1 && seconds > 0
               ? words("%s/s", format_bytes((double)measured->size / seconds).text)
               : NULL;
}

static const char *timing_remark(const Measurement *measurement) {
    return measurement->own_times                                          ? "its own times"
           : measurement->query->len > 0 && measurement->prepare->len == 0 ? "whole process"
                                                                           : NULL;
}

Text variant_text(const Measurement *measurement) {
    return measurement != NULL ? TEXT("{variant}{aside}", measurement->variant, timing_remark(measurement)) : NULL;
}

const char *time_label(const CaseView *view) {
    return view->phase == PHASE_BOTH ? "Time with preparation" : "Time per query";
}

const char *case_subtitle(const CaseView *view) {
    return words("%s, %s, %s", view->measured->problem, view->label, counted((uint64_t)view->threads, "thread"));
}

const char *failure_name(const Measurement *failed) {
    return failed->check.verdict == VERDICT_IDENTICAL ? "failed" : verdict_name(failed->check.verdict);
}

const char *describe_failure(const Case *measured, const Judgement *check) {
    if (tally_verdict(&check->tally) == VERDICT_IDENTICAL) {
        return check->detail != NULL ? check->detail : verdict_name(check->verdict);
    }
    return words("against %s, %s%s", check->against,
                 keep(tally_describe(&check->tally, measured->answer_noun, measured->error_unit)),
                 check->detail != NULL ? words("; %s", check->detail) : "");
}

const char *describe_differences(const Tally *tally) {
    const char *list = "";
    for (int verdict = VERDICT_INVALID; verdict > VERDICT_IDENTICAL; verdict--) {
        const double share = (double)tally->counts[verdict] / (double)tally_total(tally);
        list = share > 0 ? words("%s%s%s %s", list, *list != '\0' ? ", " : "", share_text(share),
                                 verdict_name((Verdict)verdict))
                         : list;
    }
    return list;
}

const char *describe_straying(const Measurement *variant) {
    const Tally *tally = &variant->check.tally;
    const uint64_t differing = tally_total(tally) - tally->counts[VERDICT_IDENTICAL];
    return differing > 0 ? words("%s differ from %s", share_text((double)differing / (double)tally_total(tally)),
                                 variant->check.against)
                         : NULL;
}

static const char *series_name(const Measurement *variant) {
    return text_to_plain(variant_text(variant));
}

void plot_variant(Plot *plot, const Survey *survey, const Measurement *variant, double place, Estimate estimate) {
    if (variant == NULL || (variant->passed && isnan(estimate.value))) {
        return;
    }
    Series *series = plot_series(plot, series_name(variant), variant_look(survey->palette, variant->variant));
    if (variant->passed) {
        plot_add_mark(plot, series, place, estimate);
    } else {
        plot_add_failure(plot, series, place, failure_name(variant));
    }
}

void plot_variant_row(Plot *plot, const Survey *survey, const Measurement *variant, const char *remark,
                      Estimate estimate) {
    if (!variant->passed || !isnan(estimate.value)) {
        const double row =
            plot_add_row(plot, series_name(variant), variant->passed ? shown(remark) : failure_name(variant));
        plot_variant(plot, survey, variant, row, estimate);
    }
}
