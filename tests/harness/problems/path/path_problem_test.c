// The problem `path`, through the commands.
#include "datasets/rooms/room.h"
#include "tests/support/findings.h"

static const char *put_map(void) {
    return put_text("yard.map", "type octile\nheight 4\nwidth 7\nmap\n"
                                "...@...\n"
                                "...T...\n"
                                ".....@.\n"
                                ".W.....\n");
}

static void test_solve(void) {
    put_text("queries.csv", "from_x,from_y,to_x,to_y,blocked\n"
                            "0,0,2,0,\n"
                            "2,1,4,1,\n"
                            "3,0,0,0,\n"
                            "0,0,6,0,2:0:2:9 50:50:60:60\n"
                            "0,0,-5,0,\n");
    g_autoptr(Run) run = RUN_ISOBENCH("solve", "path", put_map(), "--queries", "queries.csv", "--variant", "jump");
    assert_exit(run, 0);
    g_assert_cmpstr(
        run->out, ==,
        "length,waypoints\n2.000000,0:0 2:0\n2.828427,2:1 3:2 4:1\n,\n1.000000,0:0 1:0\n0.000000,0:0 0:0\n");
}

// The scenario's own length is 4, as Moving AI cuts no corners.
static void test_scenario(void) {
    put_text("yard.scen", "version 1\n0\tyard.map\t7\t4\t2\t1\t4\t1\t4\n");
    g_autoptr(Run) run = RUN_ISOBENCH("solve", "path", put_map(), "--queries", "yard.scen", "--variant", "flood");
    assert_exit(run, 0);
    g_assert_cmpstr(run->out, ==, "length,waypoints\n2.828427,2:1 3:2 4:1\n");
    put_text("wet.scen", "version 1\n0\tyard.map\t7\t4\t1\t3\t0\t0\t4\n");
    g_autoptr(Run) wet = RUN_ISOBENCH("solve", "path", put_map(), "--queries", "wet.scen", "--variant", "flood");
    g_assert_cmpstr(wet->out, ==, "length,waypoints\n,\n");
    assert_contains(wet->err, "1 of 1 rows start or end on a blocked cell");
    put_text("other.scen", "version 1\n0\tother.map\t9\t4\t2\t1\t4\t1\t4\n");
    g_autoptr(Run) other = RUN_ISOBENCH("solve", "path", put_map(), "--queries", "other.scen", "--variant", "flood");
    assert_refused(other, "line 2: the scenario is for a map of 9x4, but this one is 7x4");
}

static void test_verdicts(void) {
    static const struct {
        const char *query, *waypoints, *against, *verdict;
    } cases[] = {
        {"0,0,2,1", "0:0 2:1", "exact", "identical"},
        {"0,0,2,1", "0:0 1:0 2:1", "exact", "identical"},
        {"0,0,2,1", "0:0 1:0 2:1", "jump", "identical"},
        {"0,0,2,1", "0:0 2:0 2:1", "exact", "worse"},
        {"0,0,2,1", "0:0 2:0 2:1", "jump", "worse"},
        {"0,0,2,1", "0:0 1:0 2:1", "ags", "worse"},
        {"0,0,2,1", "0:0 1:1", "exact", "worse"},
        {"0,0,2,1", "", "exact", "worse"},
        {"0,0,2,1", "1:0 2:1", "exact", "invalid"},
        {"0,0,2,1", "0:0 2000000000:1 2:1", "exact", "invalid"},
        {"2,1,4,1", "2:1 4:1", "exact", "invalid"},
        {"6,0,3,0", "6:0 4:0", "exact", "tie"},
        {"6,0,3,0", "6:0 5:1 4:0", "exact", "worse"},
        {"0,0,-3,0", "0:0", "exact", "identical"},
        {"0,0,-3,0", "", "exact", "tie"},
        {"3,0,0,0", "", "exact", "identical"},
        {"3,0,0,0", "3:0", "exact", "invalid"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *queries = g_strconcat("from_x,from_y,to_x,to_y\n", cases[i].query, "\n", NULL);
        g_autofree char *answer = g_strconcat("length,waypoints\n,", cases[i].waypoints, "\n", NULL);
        put_text("answer.csv", answer);
        g_autoptr(Run) run = RUN_ISOBENCH("verify", "path", put_map(), "--queries", put_text("one.csv", queries),
                                          "--command", "sh -c 'cat answer.csv'", "--variant", "command", "--against",
                                          cases[i].against, "--shrink", "0", "--json");
        JsonValue *findings = parse_findings(run);
        g_test_message("%s: %s", cases[i].query, cases[i].waypoints);
        g_assert_cmpstr(finding_text(finding_of(findings, "command"), "verdict"), ==, cases[i].verdict);
        yajl_tree_free(findings);
    }
}

static void test_built_in_variants(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "path", "--random", "30");
    assert_exit(run, 0);
    assert_contains(run->out, "ags-fast");
}

static void assert_shrunk(const Run *run, const char *variant, const char *verdict, size_t most_pixels) {
    assert_exit(run, 1);
    JsonValue *findings = parse_findings(run);
    JsonValue *finding = finding_of(findings, variant);
    g_assert_cmpstr(finding_text(finding, "verdict"), ==, verdict);
    const char *folder = finding_text(finding, "counterexample");
    g_autofree char *input = g_build_filename(folder, "input.pgm", NULL);
    g_autofree char *picture = g_build_filename(folder, "picture.png", NULL);
    g_autoptr(Room) room = room_load(input, NULL);
    g_assert_cmpuint(room_area(room), <=, most_pixels);
    g_assert_true(g_file_test(picture, G_FILE_TEST_EXISTS));
    g_autoptr(Run) replay = RUN_ISOBENCH("replay", folder);
    assert_exit(replay, 1);
    assert_contains(replay->out, "As length,waypoints:");
    yajl_tree_free(findings);
}

static void test_faults_shrink(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "path", "--plugin", plugin_path("wrong_path"), "--variant",
                                      "ignores_characters,gives_up,too_tight", "--random", "20", "--json");
    assert_shrunk(run, "ignores_characters", "invalid", 4);
    assert_shrunk(run, "gives_up", "worse", 4);
    assert_shrunk(run, "too_tight", "worse", 4);
}

static void test_unchecked_cut_is_found(void) {
    g_autoptr(Run) run =
        RUN_ISOBENCH("verify", "path", "--variant", "ags", "--against", "exact", "--random", "150", "--json");
    assert_shrunk(run, "ags", "invalid", 128);
}

static void test_lack_of_memory(void) {
    g_autoptr(Run) run =
        RUN_ISOBENCH("solve", "path", put_map(), "--plugin", plugin_path("wrong_path"), "--variant", "starved");
    g_assert_cmpint(run->exit_code, !=, 0);
    assert_contains(run->err, "out of memory");
}

static void test_report_has_mean_length(void) {
    put_text("two.csv", "from_x,from_y,to_x,to_y\n0,0,2,1\n0,0,0,2\n");
    g_autoptr(Run) run = RUN_ISOBENCH("bench", "path", put_map(), "--queries", "two.csv", "--variant", "flood,jump",
                                      "--quick", "--threads", "1", "-o", "lengths");
    assert_exit(run, 0);
    g_autofree char *report = get_text("lengths/report.html");
    assert_contains(report, "Mean length");
    assert_contains(report, "2.207107");
    assert_contains(report, "2.118034");
}

static void test_adapter_is_public(void) {
    g_autofree char *source = get_text(source_path("harness/problems/path.c"));
    g_assert_false(g_regex_match_simple("#include (\"(?!isobench/)|<glib)", source, 0, 0));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/path/solve", test_solve);
    g_test_add_func("/path/scenario", test_scenario);
    g_test_add_func("/path/verdicts", test_verdicts);
    g_test_add_func("/path/built-in-variants", test_built_in_variants);
    g_test_add_func("/path/faults-shrink", test_faults_shrink);
    g_test_add_func("/path/unchecked-cut-is-found", test_unchecked_cut_is_found);
    g_test_add_func("/path/lack-of-memory", test_lack_of_memory);
    g_test_add_func("/path/report-has-mean-length", test_report_has_mean_length);
    g_test_add_func("/path/adapter-is-public", test_adapter_is_public);
    return g_test_run();
}
