#include "harness/model/problem.h"
#include "harness/problems/problems.h"
#include "tests/support/findings.h"

// With the default options and --strict; shrinking is tested elsewhere, and changes no verdict. The later cases of path
// are slow, and its first ones must do.
static void test_wrong_variants_are_caught(void) {
    size_t caught = 0;
    const char *const problems[] = {"walkable", "raster", "snap", "route", "path", NULL};
    for (const char *const *problem = problems; *problem != NULL; problem++) {
        g_autofree char *plugin = g_strconcat("wrong_", *problem, NULL);
        g_autoptr(Run) run = RUN_ISOBENCH("verify", *problem, "--plugin", plugin_path(plugin), "--strict", "--json",
                                          "--shrink", "0", g_str_equal(*problem, "path") ? "--random=60" : NULL);
        assert_exit(run, 1);
        g_autoptr(JsonValue) findings = parse_findings(run);
        for (size_t i = 0; i < count_findings(findings); i++, caught++) {
            if (finding_text(finding_at(findings, i), "counterexample") == NULL) {
                g_error("%s %s was not caught", *problem, finding_text(finding_at(findings, i), "variant"));
            }
        }
    }
    g_assert_cmpuint(caught, >=, 20);
}

static void test_own_variants_pass(void) {
    for (const Problem *const *problem = suite_problems(); *problem != NULL; problem++) {
        g_autoptr(Run) run =
            RUN_ISOBENCH("verify", (*problem)->name, "--random", "60", "--seed", "18446744073709551615");
        assert_exit(run, 0);
        assert_contains(run->out, "seed 18446744073709551615");
    }
}

// The rings of ags362 give a tie to (3, 1), the exact rule to (0, 0).
static void test_ties_pass_unless_strict(void) {
    put_text("tie.pgm", "P2 4 6 1\n1 0 0 0\n0 0 0 1\n0 0 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n");
    put_text("tie.csv", "x,y\n0,5\n0,1\n");
    g_autoptr(Run) lenient = RUN_ISOBENCH("verify", "walkable", "tie.pgm", "--queries", "tie.csv", "--variant",
                                          "ags362", "--against", "exact", "--json");
    assert_exit(lenient, 0);
    g_autoptr(JsonValue) findings = parse_findings(lenient);
    JsonValue *finding = finding_at(findings, 0);
    g_assert_cmpstr(finding_text(finding, "problem"), ==, "walkable");
    g_assert_cmpstr(finding_text(finding, "input"), ==, "tie.pgm");
    g_assert_cmpstr(finding_text(finding, "against"), ==, "exact");
    g_assert_cmpstr(finding_text(finding, "verdict"), ==, "tie");
    g_assert_null(finding_text(finding, "counterexample"));
    g_assert_cmpint(finding_count(finding, "tie"), ==, 1);
    g_assert_cmpint(finding_count(finding, "identical"), ==, 1);
    g_autoptr(Run) strict = RUN_ISOBENCH("verify", "walkable", "tie.pgm", "--queries", "tie.csv", "--variant", "ags362",
                                         "--against", "exact", "--strict");
    assert_exit(strict, 1);
}

static void test_better_passes(void) {
    g_autoptr(Run) run =
        RUN_ISOBENCH("verify", "walkable", "--variant", "spiral", "--against", "ags362", "--random", "100", "--json");
    assert_exit(run, 0);
    g_autoptr(JsonValue) findings = parse_findings(run);
    g_assert_cmpstr(finding_text(finding_at(findings, 0), "verdict"), ==, "better");
}

static void test_large_input_shrinks_and_replays(void) {
    g_autoptr(Run) generated = RUN_ISOBENCH("generate", "room", "--size", "320x200", "-o", "big room.png");
    assert_exit(generated, 0);
    g_autoptr(GString) queries = g_string_new("x,y\n");
    for (int x = 0; x < 320; x += 8) {
        g_string_append_printf(queries, "%d,0\n", x);
    }
    g_autoptr(Run) run =
        RUN_ISOBENCH("verify", "walkable", "big room.png", "--variant", "ags362", "--against", "exact", "--queries",
                     put_text("top.csv", queries->str), "--json", "--shrink", "300", "-o", "found");
    assert_exit(run, 1);
    g_autoptr(JsonValue) findings = parse_findings(run);
    JsonValue *finding = finding_at(findings, 0);
    g_autofree char *mask = counterexample_file(finding, "input.pgm");
    g_assert_true(g_regex_match_simple("^P5\\s[1-7] [1-7]\\s", mask, G_REGEX_RAW, 0));
    g_autofree char *query = counterexample_file(finding, "queries.csv");
    g_assert_true(g_regex_match_simple("^x,y\n-?\\d+,-?\\d+\n$", query, 0, 0));
    g_autofree char *picture = counterexample_file(finding, "picture.png");
    g_autofree char *overview = counterexample_file(finding, "differences.png");
    g_assert_true(g_str_has_prefix(picture, "\x89PNG") && g_str_has_prefix(overview, "\x89PNG"));

    const char *folder = finding_text(finding, "counterexample");
    g_assert_true(g_str_has_prefix(folder, "found/"));
    g_autoptr(Run) again = RUN_ISOBENCH("replay", folder);
    g_autoptr(Run) here = RUN_ISOBENCH("replay", folder, "--in-process");
    g_autoptr(Run) mended = RUN_ISOBENCH("replay", folder, "--variant", "spiral");
    assert_exit(again, 1);
    assert_exit(here, 1);
    assert_exit(mended, 0);
    g_assert_cmpstr(again->out, ==, here->out);
}

static void test_plugin_counterexample_replays(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "walkable", "--plugin", plugin_path("misbehaving"), "--variant",
                                      "writes", "--json", "--shrink", "0");
    g_autoptr(JsonValue) findings = parse_findings(run);
    const char *folder = finding_text(finding_at(findings, 0), "counterexample");
    g_autoptr(Run) again = RUN_ISOBENCH("replay", folder);
    assert_exit(again, 1);
    assert_contains(again->out, "wrote to its input");
    g_autoptr(Run) replaced = RUN_ISOBENCH("replay", folder, "--plugin", plugin_path("no_options"));
    assert_exit(replaced, 0);
}

static void test_stored_counterexamples_open(void) {
    const char *const released[] = {"walkable", "raster", "snap", "route"};
    for (size_t i = 0; i < G_N_ELEMENTS(released); i++) {
        g_autofree char *folder = g_strconcat("tests/harness/check/format-1/", released[i], NULL);
        g_autoptr(Run) run = RUN_ISOBENCH("replay", source_path(folder));
        assert_exit(run, 1);
        assert_contains(run->out, "worse");
    }
    g_autoptr(Run) later = RUN_ISOBENCH("replay", put_text("later/case.json", "{\"format\": 3}"));
    assert_refused(later, "format 3 is from a later isobench");
    g_autoptr(Run) partial = RUN_ISOBENCH("replay", put_text("partial/case.json", "{\"format\": 1}"));
    assert_refused(partial, "\"problem\" is missing");
}

static void test_old_against_new(void) {
    const char *plugin = plugin_path("no_options");
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "walkable", "--plugin", plugin, "--plugin", plugin, "--against",
                                      "no-options", "--random", "30", "--strict", "--json");
    assert_exit(run, 0);
    g_autoptr(JsonValue) findings = parse_findings(run);
    g_assert_cmpuint(count_findings(findings), ==, 1);
    g_assert_cmpstr(finding_text(finding_of(findings, "no-options-2"), "against"), ==, "no-options");
}

static int64_t answers_in_shard(const char *shard) {
    g_autoptr(Run) run =
        RUN_ISOBENCH("verify", "walkable", "--variant", "spiral", "--random", "25", "--shard", shard, "--json");
    g_autoptr(JsonValue) findings = parse_findings(run);
    return finding_count(finding_at(findings, 0), "identical");
}

static void test_shards_cover_the_cases(void) {
    const int64_t first = answers_in_shard("1/2");
    const int64_t second = answers_in_shard("2/2");
    g_assert_cmpint(MIN(first, second), >, 0);
    g_assert_cmpint(first + second, ==, answers_in_shard("1/1"));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/verify/wrong-variants-are-caught", test_wrong_variants_are_caught);
    g_test_add_func("/verify/own-variants-pass", test_own_variants_pass);
    g_test_add_func("/verify/ties-pass-unless-strict", test_ties_pass_unless_strict);
    g_test_add_func("/verify/better-passes", test_better_passes);
    g_test_add_func("/verify/large-input-shrinks-and-replays", test_large_input_shrinks_and_replays);
    g_test_add_func("/verify/plugin-counterexample-replays", test_plugin_counterexample_replays);
    g_test_add_func("/verify/stored-counterexamples-open", test_stored_counterexamples_open);
    g_test_add_func("/verify/old-against-new", test_old_against_new);
    g_test_add_func("/verify/shards-cover-the-cases", test_shards_cover_the_cases);
    return g_test_run();
}
