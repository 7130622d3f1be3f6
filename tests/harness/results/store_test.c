#include "datasets/common/json.h"
#include "harness/results/exports.h"
#include "tests/harness/results/made_up.h"
#include "tests/support/support.h"

#include <math.h>

// With made-up times. It stays as it is for as long as format 1 is read.
#define SAMPLE "tests/fuzz/seeds/results/format-1.json"

static char *exported(void (*write)(const Results *results, FILE *stream), const Results *results) {
    FILE *stream = fopen("exported", "w");
    write(results, stream);
    g_assert_cmpint(fclose(stream), ==, 0);
    return get_text("exported");
}

static void test_reads_format_1(void) {
    g_autoptr(Results) results = load_run(source_path(SAMPLE));
    g_assert_cmpuint(results->seed, ==, UINT64_MAX);
    g_assert_cmpuint(results->shard, ==, 2);
    g_assert_cmpuint(results->plan->len, ==, 3);
    const Case *measured = results->cases->pdata[0];
    g_assert_cmpfloat(measured->scale, ==, 0.5);
    const Measurement *fast = case_find(measured, "scanline", 1);
    g_assert_cmpfloat(g_array_index(fast->query, Sample, 1).nanoseconds, ==, 102);
    g_assert_cmpint(fast->resident_bytes, ==, 5000000000);
    const Finding *difference = case_find(measured, "aabb", 1)->differences->pdata[0];
    g_assert_cmpuint(difference->tally.counts[VERDICT_WORSE], ==, 7);
    const Measurement *failed = case_find(measured, "mine", 1);
    g_assert_cmpint(failed->origin, ==, ORIGIN_PLUGIN);
    g_assert_cmpint(failed->kept_bytes, ==, -1);
    g_assert_cmpstr(finding_gravest(&failed->check)->detail, ==, "killed by SIGSEGV");
    const Panel *panel = ((Exhibit *)measured->exhibits->pdata[0])->panels->pdata[0];
    g_assert_cmpint(memcmp(g_bytes_get_data(panel->png, NULL), "\x89PNG", 4), ==, 0);
    const Exhibit *probes = measured->exhibits->pdata[measured->exhibits->len - 1];
    g_assert_cmpstrv(probes->rows->pdata[1], ((const char *[]){"scanline", "one pixel", "7.50 ns", NULL}));
}

// Each value of the old file is in the new one, though some have moved.
static void test_saves_all_that_it_reads(const void *sample) {
    g_autoptr(Results) results = load_run(source_path(sample));
    save_run(results, "again");
    g_autofree char *original = get_text(source_path(sample));
    g_autofree char *again = get_text("again/results.json");
    g_auto(GStrv) parts = g_regex_split_simple("\"\\w+\":|[][{},\n]", original, 0, 0);
    for (char **part = parts; *part != NULL; part++) {
        assert_contains(again, g_str_equal(g_strstrip(*part), "null") ? "" : *part);
    }
    g_autoptr(Results) loaded = load_run("again");
    save_run(loaded, "third");
    g_autofree char *third = get_text("third/results.json");
    g_assert_cmpstr(third, ==, again);
}

static void test_reads_format_2(void) {
    g_autoptr(Results) results = load_run(source_path("tests/fuzz/seeds/results/format-2.json"));
    g_assert_cmpuint(results->format, ==, 2);
    g_assert_cmpfloat(results->limits.slowdown, ==, 5);
    g_assert_true(g_str_has_prefix(results->plugins->pdata[0], "usual "));
    const Measurement *lazy = case_find(results->cases->pdata[0], "lazy", 1);
    g_assert_cmpuint(strlen(lazy->plugin.checksum), ==, 64);
    g_assert_cmpfloat(lazy->prepare_instructions, >, 3e7);
    g_assert_cmpfloat(g_array_index(lazy->query, Sample, 0).cpu_ns, >, 0);
    assert_contains(lazy->warnings->pdata[0], "counts as preparation");
}

static void test_reads_a_check_of_format_2(void) {
    g_autoptr(Results) first = load_run(source_path("tests/fuzz/seeds/results/format-2-failed.json"));
    save_run(first, "again");
    g_autoptr(Results) results = load_run("again");
    const Finding *finding = results->checks->pdata[0];
    g_assert_cmpstr(finding->variant, ==, "head");
    g_assert_true(finding_fails(finding) && finding->cases > 0);
    g_assert_cmpint(finding->verdict, ==, VERDICT_WORSE);
    g_assert_cmpuint(finding_gravest(finding)->count, ==, finding->tally.counts[VERDICT_WORSE]);
    g_assert_true(g_str_has_prefix(finding_gravest(finding)->counterexample, "the evidence/counterexamples/"));
    assert_contains(finding_gravest(finding)->smallest, "1 byte");
}

static void test_awkward_values(void) {
    g_autoptr(Results) results = made_up_run(2);
    Case *measured = made_up_case(results, 1);
    made_up_case(results, 0);
    measured->description = "caf\xe9 \"\\\n\x01";
    Measurement *measurement = made_up_variant(measured, "base", 0.1 + 0.2);
    measurement->check.tally.error_max = INFINITY;
    save_run(results, "awkward");
    g_autoptr(Results) loaded = load_run("awkward");
    const Case *read = loaded->cases->pdata[1];
    g_assert_cmpstr(read->description, ==, "caf\uFFFD \"\\\n\x01");
    g_assert_cmpstr(read->size_unit, ==, "");
    g_assert_null(read->series);
    const Measurement *base = case_find(read, "base", 1);
    g_assert_cmpfloat(g_array_index(base->query, Sample, 3).nanoseconds, ==, 0.1 + 0.2);
    g_assert_true(isnan(base->check.tally.error_max));
}

static void assert_not_loaded(const char *text, size_t length, const char *cause) {
    g_autoptr(GError) error = NULL;
    g_assert_null(results_load(put_bytes("edited.json", text, length), &error));
    g_assert_true(g_str_has_prefix(error->message, "edited.json: "));
    assert_contains(error->message, cause);
    g_assert_null(strchr(error->message, '\n'));
}

static void test_edited_files(void) {
    static const char *const edits[][3] = {
        {"\"format\": 1", "\"format\": 4", "format must be a whole number from 1 to 3"},
        {"\"format\": 1", "\"cells\": [{\"format\": 1}]", "format is missing"},
        {"\"shard\": 2", "\"shard\": 2, \"shard\": 2", "shard appears twice"},
        {"\"18446744073709551615\"", "\"18446744073709551616\"", "seed must be a whole number"},
        {"\"shard\": 2", "\"shard\": 3", "shard is 3, but shard_count is 2"},
        {"\"commit\"", "\"Commit\"", "build.commit is missing"},
        {"\"number\": 1", "\"number\": 3", "cases[0].number is 3, past the end of the plan"},
        {"\"machine\": 0", "\"machine\": 1", "cases[0].machine is 1"},
        {"\"baseline\": \"aabb\"", "\"baseline\": \"gone\"", "cases[0].baseline is none of"},
        {"\"input\": \"isle.json\"", "\"input\": null", "cases[0].input must be text"},
        {"\"renders\": true", "\"renders\": 1", "renders must be true or false"},
        {"\"variant\": \"mine\"", "\"variant\": \"aabb\"", "cases[0].measurements[2] repeats"},
        {"\"threads\": 1", "\"threads\": 0", "threads must be a whole number from 1 to"},
        {"\"team\": 1", "\"team\": 1.5", "team must be a whole number"},
        {"\"nanoseconds\":102", "\"nanoseconds\":-1", "cases[0].measurements[1].query[1].nanoseconds must be"},
        {"\"nanoseconds\":102", "\"nanoseconds\":1e999", "nanoseconds must be a number"},
        {"\"crashed\"", "\"fine\"", "check.verdict must be one of identical, tie,"},
        {"\"machines\": [", "\"machines\": [7,", "machines[0] must be an object"},
        {"\"plan\": [", "\"plan\": 0, \"other\": [", "plan must be a list"},
        {"\"12\"", "\"12\", \"13\"", "rows[1] must be a list of cells"},
        {"\"12\"", "12", "rows[1][1] must be text"},
        {"\"iVBOR", "\"<svg>", "png must be a PNG file"},
    };
    g_autofree char *original = get_text(source_path(SAMPLE));
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(GString) text = g_string_new(original);
        g_assert_cmpuint(g_string_replace(text, edits[i][0], edits[i][1], 1), ==, 1);
        assert_not_loaded(text->str, text->len, edits[i][2]);
    }
    assert_not_loaded(original, strlen(original) / 2, "truncated");
    assert_not_loaded("[]", 2, "the file must be an object");
}

static void test_repeated_case(void) {
    g_autoptr(Results) results = made_up_run(1);
    made_up_case(results, 0);
    made_up_case(results, 0);
    save_run(results, "repeated");
    g_autofree char *text = get_text("repeated/results.json");
    assert_not_loaded(text, strlen(text), "cases[1].number is 0, like that of an earlier case");
}

static void test_cases_saved_singly(void) {
    g_autoptr(Results) results = made_up_run(12);
    made_up_case(results, 0);
    save_run(results, "stopped");
    put_text("stopped/unfinished/1.json", "the user's own");
    for (uint32_t number = 0; number < 11; number++) {
        Case *measured = number == 0 ? results->cases->pdata[0] : made_up_case(results, number);
        made_up_variant(measured, "base", 10);
        g_assert_true(results_save_case(measured, "stopped", NULL));
    }
    g_autoptr(Results) loaded = load_run("stopped");
    g_assert_cmpuint(loaded->cases->len, ==, 11);
    g_assert_cmpstr(((const Case *)loaded->cases->pdata[10])->input, ==, "room-10");
    g_assert_nonnull(case_find(loaded->cases->pdata[10], "base", 1));
    save_run(loaded, "stopped");
    g_autoptr(Run) left = run_shell("ls stopped/unfinished");
    g_assert_cmpstr(left->out, ==, "1.json\n");
    g_assert_true(results_own_folder("stopped", NULL, NULL) && results_own_folder("./stopped", NULL, NULL));
}

static void test_csv_files(void) {
    g_autoptr(Results) results = load_run(source_path(SAMPLE));
    g_autofree char *summary = exported(export_summary, results);
    g_assert_true(g_str_has_prefix(
        summary, "problem,input,scale,variant,threads,verdict,prepare_ns,query_ns,kept_bytes,peak_bytes,"));
    assert_contains(summary, "\nraster,isle.json,0.5,scanline,1,identical,25,100.33333");
    assert_contains(summary, ",4096,8192,64,");
    assert_contains(summary, "\nraster,isle.json,0.5,mine,1,crashed,,,,,");
    g_autofree char *ratios = exported(export_ratios, results);
    g_assert_true(
        g_str_has_prefix(ratios, "problem,input,scale,threads,variant,baseline,speedup,low,high,conclusion,"));
    // 1000 over 125.33: a bitmap's time includes its preparation.
    assert_contains(ratios, "\nraster,isle.json,0.5,1,scanline,aabb,7.9787");
    assert_contains(ratios, ",faster,");
    assert_contains(ratios, "\nraster,isle.json,0.5,1,mine,aabb,,,,undecided,prepare+query,crashed,");

    const char *const tables[] = {summary, ratios};
    for (size_t t = 0; t < G_N_ELEMENTS(tables); t++) {
        g_auto(GStrv) lines = g_strsplit(tables[t], "\n", -1);
        g_auto(GStrv) header = g_strsplit(lines[0], ",", -1);
        for (size_t i = 1; *lines[i] != '\0'; i++) {
            g_auto(GStrv) fields = g_strsplit(lines[i], ",", -1);
            g_assert_cmpuint(g_strv_length(fields), ==, g_strv_length(header));
        }
    }
}

static void test_names_stay_text(void) {
    g_autoptr(Results) results = made_up_run(1);
    Case *measured = made_up_case(results, 0);
    measured->input = "=,om-0";
    made_up_variant(measured, "base", 10);
    made_up_variant(measured, "@SUM(1)", 10);
    g_autofree char *summary = exported(export_summary, results);
    assert_contains(summary, "walkable,\"'=,om-0\",1,'@SUM(1),1,");
    g_autofree char *ratios = exported(export_ratios, results);
    assert_contains(ratios, "walkable,\"'=,om-0\",1,1,'@SUM(1),base,");
}

static void test_google_benchmark(void) {
    g_autoptr(Results) results = load_run(source_path(SAMPLE));
    g_free(exported(export_google_benchmark, results));
    g_autoptr(JsonValue) root = json_read_tree("exported", NULL);
    g_assert_nonnull(json_member(root, "context", yajl_t_object));
    JsonValue *runs = json_member(root, "benchmarks", yajl_t_array);
    // Three rounds and a median for each of two query phases and one preparation; then the failure.
    g_assert_cmpuint(runs->u.array.len, ==, 13);
    JsonValue *median = runs->u.array.values[11];
    g_assert_cmpstr(json_member(median, "name", yajl_t_string)->u.string, ==,
                    "raster/scanline/query/isle.json/scale:0.5/threads:1_median");
    g_assert_cmpfloat(json_member(median, "real_time", yajl_t_number)->u.number.d, ==, 100);
    g_assert_nonnull(json_member(runs->u.array.values[12], "error_occurred", yajl_t_true));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/store/format-1", test_reads_format_1);
    g_test_add_func("/store/format-2", test_reads_format_2);
    g_test_add_data_func("/store/saves-all-of-1", SAMPLE, test_saves_all_that_it_reads);
    g_test_add_data_func("/store/saves-all-of-2", "tests/fuzz/seeds/results/format-2.json",
                         test_saves_all_that_it_reads);
    g_test_add_func("/store/check-of-format-2", test_reads_a_check_of_format_2);
    g_test_add_func("/store/awkward-values", test_awkward_values);
    g_test_add_func("/store/edited-files", test_edited_files);
    g_test_add_func("/store/repeated-case", test_repeated_case);
    g_test_add_func("/store/cases-saved-singly", test_cases_saved_singly);
    g_test_add_func("/exports/csv", test_csv_files);
    g_test_add_func("/exports/names", test_names_stay_text);
    g_test_add_func("/exports/google-benchmark", test_google_benchmark);
    return g_test_run();
}
