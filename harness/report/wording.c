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

static NumberText with_suffix(NumberText number, const char *suffix) {
    g_strlcat(number.text, suffix, sizeof number.text);
    return number;
}

NumberText format_ratio(double ratio) {
    return with_suffix(format_rounded(ratio), "×");
}

NumberText format_share(double share) {
    // Nearly all must not read as all.
    double percent = share < 1 ? fmin(100 * share, 99.9) : 100 * share;
    NumberText number;
    g_snprintf(number.text, sizeof number.text, "%.3g", percent);
    return with_suffix(percent >= 1 && percent <= 100 ? number : format_rounded(percent), "%");
}

NumberText format_threads(int32_t threads) {
    return with_suffix(format_count((unsigned)threads), threads == 1 ? " thread" : " threads");
}

void range_add(Range *range, double value) {
    if (!isnan(value)) {
        range->least = range->count == 0 ? value : fmin(range->least, value);
        range->most = range->count == 0 ? value : fmax(range->most, value);
        range->count++;
    }
}

char *range_describe(const Range *range, NumberText (*format)(double value)) {
    NumberText least = format(range->least), most = format(range->most);
    return g_str_equal(least.text, most.text) ? g_strdup(least.text)
                                              : g_strdup_printf("%s to %s", least.text, most.text);
}

Text *time_text(double nanoseconds) {
    return isnan(nanoseconds) ? NULL : TEXT("{}", format_duration(nanoseconds).text);
}

Text *bytes_text(int64_t bytes) {
    return bytes < 0 ? NULL : TEXT("{}", format_bytes((double)bytes).text);
}

// Such ends would be many digits that say nothing.
static bool is_boundless(Estimate estimate) {
    return estimate.high > 1000 * estimate.low;
}

Text *time_estimate_text(Estimate time) {
    if (isnan(time.value)) {
        return NULL;
    }
    if (is_boundless(time)) {
        return TEXT("{}{aside}", format_duration(time.value).text, "very noisy");
    }
    NumberText low = format_duration(time.low), high = format_duration(time.high);
    char *unit = strchr(low.text, ' ');
    if (unit != NULL && g_str_has_suffix(high.text, unit)) {
        *unit = '\0';
    }
    g_autofree char *interval = g_strdup_printf("%s–%s", low.text, high.text);
    return TEXT("{}{aside}", format_duration(time.value).text, interval);
}

static Estimate inverse(Estimate ratio) {
    return (Estimate){1 / ratio.value, 1 / ratio.high, 1 / ratio.low};
}

static char *describe_interval(Estimate ratio) {
    const char *doubt = conclude(ratio) == CONCLUSION_UNDECIDED ? ", undecided" : "";
    if (is_boundless(ratio)) {
        return g_strconcat("very noisy", doubt, NULL);
    }
    return g_strdup_printf("%s–%s%s", format_rounded(ratio.low).text, format_rounded(ratio.high).text, doubt);
}

Text *speedup_text(Estimate speedup) {
    static const char *const patterns[] = {[CONCLUSION_UNDECIDED] = "{}{aside}",
                                           [CONCLUSION_FASTER] = "{strong}{aside}",
                                           [CONCLUSION_SLOWER] = "{} slower{aside}"};
    if (isnan(speedup.value)) {
        return NULL;
    }
    Conclusion conclusion = conclude(speedup);
    Estimate shown = conclusion == CONCLUSION_SLOWER ? inverse(speedup) : speedup;
    g_autofree char *interval = describe_interval(shown);
    return TEXT(patterns[conclusion], format_ratio(shown.value).text, interval);
}

void margin_add(Margin *margin, Estimate speedup) {
    if (!isnan(speedup.value)) {
        range_add(&margin->range, speedup.value);
        margin->conclusions[conclude(speedup)]++;
        margin->last = speedup;
    }
}

bool margin_is_undecided(const Margin *margin) {
    return margin->conclusions[CONCLUSION_UNDECIDED] == margin->range.count;
}

static bool is_loss(const Margin *margin) {
    return margin->range.most < 1;
}

const char *margin_verb(const Margin *margin) {
    if (margin_is_undecided(margin)) {
        return is_loss(margin) ? "may take" : "may be";
    }
    return is_loss(margin) ? "takes" : "is";
}

void add_margin(Text *text, const Margin *margin) {
    unsigned count = margin->range.count, undecided = margin->conclusions[CONCLUSION_UNDECIDED];
    bool loss = is_loss(margin);
    Range shown = loss ? (Range){count, 1 / margin->range.most, 1 / margin->range.least} : margin->range;
    g_autofree char *ratios = range_describe(&shown, format_ratio);
    g_autofree char *doubt = count == 1           ? describe_interval(loss ? inverse(margin->last) : margin->last)
                             : undecided == count ? g_strdup("undecided")
                             : undecided > 0      ? g_strdup_printf("undecided on %u", undecided)
                                                  : NULL;
    TEXT_ADD(text, undecided == count ? "{}{aside}" : "{strong}{aside}", ratios, doubt);
    TEXT_ADD(text, loss ? " as long as " : " as fast as ");
}

bool margin_is_tie(const Margin *margin) {
    const double near = 1.25;
    return margin_is_undecided(margin) && margin->range.least > 1 / near && margin->range.most < near;
}

Text *variant_text(const Measurement *measurement) {
    return TEXT("{variant}{aside}", measurement->variant, measurement->origin == ORIGIN_COMMAND ? "whole process" : "");
}

Series *variant_series(Plot *plot, const Survey *survey, const Measurement *measurement) {
    bool whole_process = measurement->origin == ORIGIN_COMMAND;
    if (whole_process) {
        plot->footnote = WHOLE_PROCESS_FOOTNOTE;
    }
    g_autofree char *name = g_strconcat(measurement->variant, whole_process ? "*" : "", NULL);
    return plot_series(plot, name, palette_look(survey->palette, measurement->variant));
}

const char *time_label(const Case *measured) {
    return measured->single_use ? "Time with preparation" : "Time per query";
}

const char *time_suffix(const Case *measured) {
    return measured->single_use ? "with preparation" : "per query";
}

char *case_subtitle(const CaseView *view) {
    return g_strdup_printf("%s, %s, %s", view->measured->problem, view->label, format_threads(view->threads).text);
}

void add_whereabouts(Text *text, const ProblemView *problem, const GPtrArray *cases) {
    guint all = problem->cases->len;
    if (cases->len == 1) {
        TEXT_ADD(text, "{name}", ((const CaseView *)cases->pdata[0])->label);
    } else if (cases->len < all) {
        TEXT_ADD(text, "{} of {} cases", format_count(cases->len).text, format_count(all).text);
    } else if (all == 2) {
        TEXT_ADD(text, "both cases");
    } else {
        TEXT_ADD(text, "all {} cases", format_count(all).text);
    }
}

void keeping_add(Keeping *keeping, const Case *measured, const Measurement *measurement) {
    if (measurement->kept_bytes >= 0) {
        range_add(&keeping->bytes, (double)measurement->kept_bytes);
        range_add(&keeping->bytes_per_unit, (double)measurement->kept_bytes / (double)MAX(measured->size, 1));
        keeping->has_index = keeping->has_index || !prepares_nothing(measurement);
    }
}

char *keeping_describe(const Keeping *keeping, const char *size_unit) {
    if (keeping->bytes.count == 0) {
        return NULL;
    }
    if (!keeping->has_index) {
        return g_strdup("no index");
    }
    g_autofree char *per_unit = range_describe(&keeping->bytes_per_unit, format_rounded);
    if (keeping->bytes.count == 1) {
        return g_strdup_printf("%s (%s bytes per %s)", format_bytes(keeping->bytes.most).text, per_unit, size_unit);
    }
    return g_strdup_printf("%s bytes per %s", per_unit, size_unit);
}

char *describe_failure(const Case *measured, const Measurement *failed) {
    const Judgement *check = &failed->check;
    if (tally_verdict(&check->tally) == VERDICT_IDENTICAL) {
        return g_strdup(check->detail != NULL ? check->detail : failure_name(failed));
    }
    g_autofree char *tally = tally_describe(&check->tally, measured->answer_noun, measured->error_unit);
    return g_strdup_printf("against %s, %s%s%s", check->against, tally, check->detail != NULL ? "; " : "",
                           check->detail != NULL ? check->detail : "");
}

double differing_share(const Tally *tally) {
    uint64_t total = tally_total(tally);
    return (double)(total - tally->counts[VERDICT_IDENTICAL]) / (double)total;
}
