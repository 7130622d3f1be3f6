// Faults that a few queries on an unchanging input do not show, and what a check says of its own extent.
#include "tests/support/findings.h"

#include <sched.h>

#define VERIFY(...) RUN_ISOBENCH("verify", "walkable", "--plugin", plugin_path("seldom_wrong"), __VA_ARGS__)

static int64_t finding_number(JsonValue *finding, const char *key) {
    return YAJL_GET_INTEGER(json_member(finding, key, yajl_t_number));
}

// A slow reference takes every processor for a fixed time, before a deputy stands in.
static Run *verify_on_one_processor(const char *arguments) {
    g_autofree char *script = g_strdup_printf("taskset -c %d isobench verify %s --json", sched_getcpu(), arguments);
    return run_shell(script);
}

static const char *big_room(void) {
    if (!g_file_test("big.png", G_FILE_TEST_EXISTS)) {
        g_autoptr(Run) run = RUN_ISOBENCH("generate", "room", "--size", "3840x2160", "-o", "big.png");
        assert_exit(run, 0);
    }
    return "big.png";
}

static void test_rare_fault_on_a_large_room(void) {
    g_autofree char *arguments =
        g_strdup_printf("walkable %s --plugin '%s' --variant short-sighted,tile-index --shrink 0", big_room(),
                        plugin_path("seldom_wrong"));
    g_autoptr(Run) run = verify_on_one_processor(arguments);
    assert_exit(run, 1);
    g_autoptr(JsonValue) findings = parse_findings(run);
    JsonValue *wrong = finding_of(findings, "short-sighted");
    g_assert_cmpstr(finding_text(wrong, "verdict"), ==, "worse");
    g_assert_cmpint(finding_number(wrong, "checked"), >=, 2000);
    g_assert_cmpstr(finding_text(wrong, "deputy"), ==, "tile-index");
    JsonValue *own = finding_of(findings, "tile-index");
    g_assert_cmpstr(finding_text(own, "verdict"), ==, "identical");
    g_assert_cmpint(finding_number(own, "checked"), >=, 2000);
    g_assert_cmpstr(finding_text(own, "deputy"), ==, "row-sweep");

    g_autoptr(Run) bench =
        RUN_ISOBENCH("bench", "walkable", big_room(), "--plugin", plugin_path("seldom_wrong"), "--variant",
                     "tile-index,short-sighted", "--threads", "1", "--quick", "-o", "far");
    assert_exit(bench, 1);
}

// On a grid, many paths are equally cheap, and each router finds another.
static void test_deputy_may_break_ties_its_own_way(void) {
    enum {
        SIDE = 150
    };
    g_autoptr(GString) grid = g_string_new(NULL);
    g_string_printf(grid, "type octile\nheight %d\nwidth %d\nmap\n", SIDE, SIDE);
    g_autofree char *row = g_strnfill(SIDE, '.');
    for (int y = 0; y < SIDE; y++) {
        g_string_append_printf(grid, "%s\n", row);
    }
    g_assert_true(g_file_set_contents("grid.map", grid->str, -1, NULL));
    g_autoptr(Run) run = verify_on_one_processor("route grid.map --variant hierarchy --threads 1");
    assert_exit(run, 0);
    g_autoptr(JsonValue) findings = parse_findings(run);
    g_assert_cmpstr(finding_text(finding_of(findings, "hierarchy"), "deputy"), ==, "landmarks");
}

static size_t count_lines(const char *text) {
    size_t lines = 0;
    for (; *text != '\0'; text++) {
        lines += *text == '\n';
    }
    return lines;
}

static void test_updates_are_checked(void) {
    g_autoptr(Run) run =
        VERIFY("--variant", "fresh,stale,forgetful", "--random", "300", "--threads", "1", "--shrink", "300", "--json");
    assert_exit(run, 1);
    g_autoptr(JsonValue) findings = parse_findings(run);
    g_assert_cmpstr(finding_text(finding_of(findings, "fresh"), "verdict"), ==, "identical");
    g_assert_cmpint(finding_number(finding_of(findings, "fresh"), "updates"), >, 1000);
    g_autofree char *one_update = counterexample_file(finding_of(findings, "stale"), "queries.csv");
    g_assert_true(g_regex_match_simple("^x,y,fill,fill_right,fill_bottom\n(\\d+,){4}\\d+\n-?\\d+,-?\\d+,,,\n$",
                                       one_update, 0, 0));
    g_autofree char *two_updates = counterexample_file(finding_of(findings, "forgetful"), "queries.csv");
    g_assert_cmpuint(count_lines(two_updates), ==, 4);

    const char *folder = finding_text(finding_of(findings, "stale"), "counterexample");
    g_autoptr(Run) again = RUN_ISOBENCH("replay", folder);
    g_autoptr(Run) here = RUN_ISOBENCH("replay", folder, "--in-process");
    g_autoptr(Run) mended = RUN_ISOBENCH("replay", folder, "--variant", "fresh");
    assert_exit(again, 1);
    assert_contains(again->out, "1. update: the pixels from");
    assert_exit(here, 1);
    assert_exit(mended, 0);
}

static void test_updates_on_an_input(void) {
    g_autoptr(Run) generated = RUN_ISOBENCH("generate", "room", "--size", "160x100", "-o", "small.png");
    assert_exit(generated, 0);
    g_autoptr(Run) run = VERIFY("small.png", "--variant", "stale", "--shrink", "0");
    assert_exit(run, 1);
    assert_contains(run->out, "after updates");
    g_autoptr(Run) bench = RUN_ISOBENCH("bench", "walkable", "small.png", "--plugin", plugin_path("seldom_wrong"),
                                        "--variant", "stale", "--threads", "1", "--quick", "-o", "stale");
    assert_exit(bench, 1);
}

// With an update function, by preparing anew, and without preparation.
static void test_updates_in_a_query_file(void) {
    put_text("row.pgm", "P2 5 1 1\n1 0 0 0 0\n");
    put_text("steps.csv", "x,y,fill,fill_right\n4,0\n2,0,7,3\n4,0\n3,0,0\n4,0\n");
    const char *const variants[] = {"tile-index", "feature-map", "spiral"};
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autoptr(Run) run = RUN_ISOBENCH("solve", "walkable", "row.pgm", "--queries", "steps.csv", "--variant",
                                          variants[i], "--threads", "2");
        assert_exit(run, 0);
        g_assert_cmpstr(run->out, ==, "x,y\n0,0\n,\n3,0\n,\n2,0\n");
    }
}

static void test_tolerance(void) {
    g_autoptr(Run) within = VERIFY("--variant", "beside", "--random", "100", "--tolerance", "1.001", "--json");
    assert_exit(within, 0);
    g_autoptr(JsonValue) tolerated = parse_findings(within);
    g_assert_cmpstr(finding_text(finding_at(tolerated, 0), "verdict"), ==, "tie");
    g_autoptr(Run) beyond = VERIFY("--variant", "beside", "--random", "100", "--tolerance", "0.9", "--json");
    assert_exit(beyond, 1);
    g_autoptr(JsonValue) findings = parse_findings(beyond);
    g_autofree char *stored = counterexample_file(finding_at(findings, 0), "case.json");
    assert_contains(stored, "\"tolerance\": 0.9");
    g_autoptr(Run) negative = VERIFY("--tolerance", "-1");
    assert_refused(negative, "--tolerance");
}

static double largest_error(const char *problem, const char *variant, const char *tolerance, int64_t *ties) {
    g_autoptr(Run) run = RUN_ISOBENCH("verify", problem, "--variant", variant, "--against", "exact", "--random", "150",
                                      "--shrink", "0", "--json", "--tolerance", tolerance);
    g_autoptr(JsonValue) findings = parse_findings(run);
    *ties = finding_count(finding_at(findings, 0), "tie");
    return YAJL_GET_DOUBLE(json_member(finding_at(findings, 0), "max_error", yajl_t_number));
}

static void test_tolerance_in_every_problem(void) {
    const char *const legacy[][2] = {
        {"walkable", "ags361"}, {"raster", "aabb"}, {"snap", "skelerealms"}, {"route", "skelerealms"}, {"path", "ags"}};
    for (size_t i = 0; i < G_N_ELEMENTS(legacy); i++) {
        int64_t few = 0;
        int64_t many = 0;
        g_assert_cmpfloat(largest_error(legacy[i][0], legacy[i][1], "0", &few), >, 0);
        g_assert_cmpfloat(largest_error(legacy[i][0], legacy[i][1], "1e30", &many), ==, 0);
        g_assert_cmpint(many, >, few);
    }
}

static void test_no_contract(void) {
    g_autoptr(Run) measured = VERIFY("--variant", "roughly", "--random", "60");
    assert_exit(measured, 0);
    assert_contains(measured->out, "worse");
    g_autoptr(Run) held = VERIFY("--variant", "roughly", "--random", "60", "--against", "exact", "--shrink", "0");
    assert_exit(held, 1);
    put_text("no_node.sh", "echo node; tail -n +2 \"$2\" | sed 's/.*/\"\"/'\n");
    g_autoptr(Run) command =
        RUN_ISOBENCH("verify", "snap", "--command", "sh no_node.sh", "--contract", "none", "--random", "5");
    assert_exit(command, 0);
    assert_contains(command->out, "claims no contract");
}

// Each answer has one other byte.
static void test_tolerance_and_no_contract_for_functions(void) {
    put_text("bytes.c", "#include <isobench/function.h>\n"
                        "ISO_FUNCTION(old, in, out) { iso_write(out, \"abc\", 3); }\n"
                        "ISO_FUNCTION(near, in, out) { iso_write(out, \"abd\", 3); }\n");
    g_autoptr(Run) held = run_shell("isobench verify function --plugin bytes.c --random 5 --shrink 0");
    assert_exit(held, 1);
    g_autoptr(Run) within = run_shell("isobench verify function --plugin bytes.c --random 5 --tolerance 1");
    assert_exit(within, 0);
    assert_contains(within->out, "near  tie");
    g_autoptr(Run) unbound = run_shell("isobench verify function --plugin bytes.c --random 5 --variant command "
                                       "--command 'cat {input}' --contract none");
    assert_exit(unbound, 0);
    assert_contains(unbound->out, "claims no contract");
}

static void test_random_starts_can_be_bounded(void) {
    g_autoptr(Run) far = VERIFY("--variant", "overflowing", "--random", "1000", "--shrink", "300");
    assert_exit(far, 1);
    assert_contains(far->out, "--max-outside");
    g_autoptr(Run) near = VERIFY("--variant", "overflowing", "--random", "1000", "--max-outside", "1000");
    assert_exit(near, 0);
}

// A fault ends the series as slowness does, but at a known case.
static void test_heading_has_the_true_count(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "walkable", "--command", "false", "--shrink", "0");
    assert_exit(run, 1);
    assert_contains(run->out, "walkable: 1 random case, seed 1\n");
    g_autoptr(Run) both = RUN_ISOBENCH("verify", "walkable", "--command", "false", "--variant", "command,spiral",
                                       "--random", "20", "--shrink", "0");
    assert_contains(both->out, "walkable: 1 to 20 random cases");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/thoroughness/rare-fault-on-a-large-room", test_rare_fault_on_a_large_room);
    g_test_add_func("/thoroughness/deputy-may-break-ties-its-own-way", test_deputy_may_break_ties_its_own_way);
    g_test_add_func("/thoroughness/updates-are-checked", test_updates_are_checked);
    g_test_add_func("/thoroughness/updates-on-an-input", test_updates_on_an_input);
    g_test_add_func("/thoroughness/updates-in-a-query-file", test_updates_in_a_query_file);
    g_test_add_func("/thoroughness/tolerance", test_tolerance);
    g_test_add_func("/thoroughness/tolerance-in-every-problem", test_tolerance_in_every_problem);
    g_test_add_func("/thoroughness/no-contract", test_no_contract);
    g_test_add_func("/thoroughness/tolerance-and-no-contract-for-functions",
                    test_tolerance_and_no_contract_for_functions);
    g_test_add_func("/thoroughness/random-starts-can-be-bounded", test_random_starts_can_be_bounded);
    g_test_add_func("/thoroughness/heading-has-the-true-count", test_heading_has_the_true_count);
    return g_test_run();
}
