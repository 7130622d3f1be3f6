#include "harness/check/print.h"

#include "datasets/common/number.h"
#include "datasets/common/output.h"
#include "harness/system/terminal.h"
#include "harness/system/words.h"

// An error of this size comes from the far corners of the random cases.
#define EXTREME_ERROR 1000

static void print_indented(const char *text, FILE *stream) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line != NULL && (**line != '\0' || line[1] != NULL); line++) {
        const char *safe = shown(*line);
        fprintf(stream, "%s%s\n", *safe != '\0' ? "      " : "", safe);
    }
}

void print_heading(const char *title, const char *description, FILE *stream) {
    if (stream != NULL) {
        progress_clear();
        fprintf(stream, "%s%s%s: %s\n", style_code(stream, STYLE_BOLD), shown(title), style_code(stream, STYLE_PLAIN),
                shown(description));
        output_flush(stream);
    }
}

static const char *verdict_word(const Finding *finding) {
    return finding->set_aside ? "set-aside" : verdict_name(finding->verdict);
}

static const char *make_remark(const Finding *finding, const Standard *standard) {
    const bool answered = finding_can_be_timed(finding);
    g_autoptr(GString) remark = g_string_new(NULL);
    g_string_printf(remark, "against %s: %s", finding->against, finding->summary);
    if (answered && finding->checked < finding->queries) {
        g_string_append_printf(remark, " (a sample: all %s queries would take too long)", count_text(finding->queries));
    }
    if (answered && finding->deputy != NULL) {
        g_string_append_printf(remark, " (judged by %s, which agrees with %s on %s)", finding->deputy,
                               standard->reference->name, count_text(finding->sampled));
    }
    if (answered && finding->cases > 0 && finding->tally.error_max >= EXTREME_ERROR) {
        g_string_append(remark, " (random cases go to extremes; an input gives typical figures)");
    }
    if (finding->cases_set_aside > 0 && finding->cases + finding->cases_set_aside > 1) {
        g_string_append_printf(remark, " (%s of %s cases set aside, as it and %s both reject them or die)",
                               count_text(finding->cases_set_aside),
                               count_text(finding->cases_set_aside + finding->cases), standard->reference->name);
    }
    if (finding->passed && !standard->binding) {
        g_string_append(remark, " (it claims no contract)");
    }
    return shown(remark->str);
}

static void print_smallest(const Difference *difference, FILE *stream) {
    print_indented(difference->smallest, stream);
    if (difference->counterexample != NULL) {
        const char *picture = PATH(difference->counterexample, "picture.png");
        const char *line = quote_words(WORDS("isobench", "replay", difference->counterexample));
        const char *hint = JOIN(g_file_test(picture, G_FILE_TEST_EXISTS) ? "Saved with a picture." : "Saved.",
                                " To run it again: ", line);
        print_indented(hint, stream);
    }
    fputc('\n', stream);
}

void finding_print(const Finding *finding, const Trial *trial, int name_width, FILE *stream) {
    const char *name = shown(finding->variant);
    const char *mark = finding->passed ? "ok" : finding->set_aside ? "-" : "FAIL";
    progress_clear();
    fprintf(stream, "  %s%-4s%s  %s%*s  %-9s  %s\n", style_code(stream, finding->passed ? STYLE_GOOD : STYLE_BAD), mark,
            style_code(stream, STYLE_PLAIN), name, MAX(name_width - (int)g_utf8_strlen(name, -1), 0), "",
            verdict_word(finding), make_remark(finding, &trial->standard));
    size_t kinds = 0;
    for (int verdict = 0; verdict < ALL_VERDICTS; verdict++) {
        kinds += finding->differences[verdict].count > 0;
    }
    for (int i = 0; i < ALL_VERDICTS; i++) {
        const Verdict verdict = verdicts_by_gravity[i];
        if (finding->differences[verdict].smallest != NULL) {
            fprintf(stream, kinds > 1 ? "\n    %s:\n" : "\n", verdict_name(verdict));
            print_smallest(&finding->differences[verdict], stream);
        }
    }
    output_flush(stream);
}

void verdict_write_json(const Finding *finding, const char *detail, JsonWriter *json) {
    json_write_string(json, "verdict", verdict_word(finding));
    json_open_object(json, "counts");
    for (int verdict = 0; verdict < ANSWER_VERDICTS; verdict++) {
        json_write_integer(json, verdict_name((Verdict)verdict), (int64_t)finding->tally.counts[verdict]);
    }
    json_close_object(json);
    json_write_string(json, "fault", fault_name(finding_gravest(finding)->fault));
    json_write_string(json, "detail", detail);
}

static void write_finding(const Finding *finding, JsonWriter *json) {
    json_open_object(json, NULL);
    json_write_string(json, "problem", finding->problem);
    json_write_string(json, "input", finding->input);
    json_write_double(json, "scale", finding->scale);
    json_write_string(json, "variant", finding->variant);
    json_write_string(json, "against", finding->against);
    json_write_bool(json, "passed", finding->passed);
    verdict_write_json(finding, finding->summary, json);
    json_write_double(json, "mean_error", finding->tally.error_sum / (double)MAX(finding->tally.sized, 1));
    json_write_double(json, "max_error", finding->tally.error_max);
    json_write_integer(json, "queries", (int64_t)finding->queries);
    json_write_integer(json, "checked", (int64_t)finding->checked);
    json_write_integer(json, "random_cases", (int64_t)finding->cases);
    json_write_string(json, "counterexample", finding_gravest(finding)->counterexample);
    json_write_string(json, "shrunk", finding_gravest(finding)->smallest);
    json_write_integer(json, "set_aside", (int64_t)finding->cases_set_aside);
    json_write_integer(json, "updates", (int64_t)finding->updates);
    json_write_string(json, "deputy", finding->deputy);
    json_write_integer(json, "guided_runs", (int64_t)finding->reach.runs);
    json_write_integer(json, "branches", (int64_t)finding->reach.branches);
    json_write_integer(json, "branches_reached", (int64_t)finding->reach.reached);
    json_open_object(json, "differences");
    for (int i = 0; i < ALL_VERDICTS; i++) {
        const Difference *difference = &finding->differences[verdicts_by_gravity[i]];
        if (difference->count > 0) {
            json_open_object(json, verdict_name(verdicts_by_gravity[i]));
            json_write_integer(json, "count", (int64_t)difference->count);
            json_write_bool(json, "passed", !finding_fails_by(finding, verdicts_by_gravity[i]));
            json_write_string(json, "fault", fault_name(difference->fault));
            json_write_string(json, "detail", difference->detail);
            json_write_string(json, "counterexample", difference->counterexample);
            json_write_string(json, "shrunk", difference->smallest);
            json_close_object(json);
        }
    }
    json_close_object(json);
    json_close_object(json);
}

void findings_write_json(const GPtrArray *findings, uint64_t seed, FILE *stream) {
    g_autoptr(JsonWriter) json = json_writer_new(stream, true);
    json_open_object(json, NULL);
    json_write_string(json, "seed", textf("%" G_GUINT64_FORMAT, seed)); // a JSON number would lose bits
    json_open_array(json, "cases");
    for (guint i = 0; i < findings->len; i++) {
        write_finding(findings->pdata[i], json);
    }
    json_close_array(json);
    json_close_object(json);
}
