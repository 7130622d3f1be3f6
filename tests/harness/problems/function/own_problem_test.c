// A user's own function or problem through every command, and what happens when its own code is at fault.
#include "tests/support/findings.h"

#define FUNCTIONS "--plugin", plugin_path("planted_functions")
#define ARGUMENTS "--plugin", plugin_path("planted_arguments")
#define BROKEN "--plugin", plugin_path("broken_problems")

static void test_blames_the_problem(void) {
    static const char *const cases[][2] = {
        {"crashing_generator", "the generator of crashing_generator crashed with SIGABRT"},
        {"empty_range", "the generator of empty_range draws number from an empty range, 3 to "},
        {"unsteady", "the generator gives other arguments for the same draws"},
        {"crashing_judge", "the judge of crashing_judge crashed with SIGABRT"},
        {"two_inputs", "has both .reads and .draw_input"},
        {"of_byte", "of_bytes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) run = RUN_ISOBENCH("verify", cases[i][0], BROKEN, "--random", "100");
        assert_refused(run, cases[i][1]);
    }
    g_autoptr(Run) empty = RUN_ISOBENCH("verify", "function");
    assert_refused(empty, "function has no variants yet");
}

static void test_readers(void) {
    static const char *const cases[][2] = {
        {"of_bytes", "Shrunk to: 3 bytes"}, {"of_map", "Shrunk to: 3 cells"}, {"of_network", "Shrunk to: 3 nodes"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) run =
            RUN_ISOBENCH("verify", cases[i][0], BROKEN, "--random", "30", "--shrink", "100", "-o", cases[i][0]);
        assert_exit(run, 1);
        assert_contains(run->out, cases[i][1]);
        g_autofree char *script = g_strdup_printf("isobench replay %s/*", cases[i][0]);
        g_autoptr(Run) replayed = run_shell(script);
        assert_exit(replayed, 1);
    }
}

static void test_files_of_queries(void) {
    static const char *const files[] = {
        "low,high\n-3,0\n1000,3000\n",
        "My cases\n\nHIGH;Low;note\n0;-3;first\n\n3000,0;1000;\n",
        "\xef\xbb\xbflow\thigh\r\n-3.0\t0\r\n1000\t3e3\r\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(Run) run = RUN_ISOBENCH("solve", "middle", "1", ARGUMENTS, "--variant", "right", "--queries",
                                          put_text("q.csv", files[i]));
        assert_exit(run, 0);
        g_assert_cmpstr(run->out, ==, "answer\n-1\n2000\n");
    }
    static const char *const bad[][2] = {{"low,high\n1,2\n5,4\n", "query 2: high: 4 is not from 5 to"},
                                         {"low,high\n1,x\n", "high: \"x\" is not a whole number"},
                                         {"low\n1\n", "high is missing"},
                                         {"low,high\n1,2 3\n", "high has too many values"}};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_autoptr(Run) run = RUN_ISOBENCH("solve", "middle", "1", ARGUMENTS, "--variant", "right", "--queries",
                                          put_text("q.csv", bad[i][0]));
        assert_refused(run, bad[i][1]);
    }
}

static void test_own_columns_and_commands(void) {
    put_text("room.pgm", "P2 3 1 255 255 0 255");
    put_text("q.csv", "from_x,from_y,length\n0,0,0\n0,0,2\n");
    g_autoptr(Run) solved =
        RUN_ISOBENCH("solve", "sight", "room.pgm", ARGUMENTS, "--variant", "right", "--queries", "q.csv");
    g_assert_cmpstr(solved->out, ==, "visible\nyes\nno\n");
    static const char *const cases[][2] = {{"no", "identical"}, {"yes", "invalid"}, {"perhaps", "rubbish"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *line = g_strdup_printf("sh -c 'printf \"Visible\\nyes\\n%s\\n\"'", cases[i][0]);
        g_autoptr(Run) run = RUN_ISOBENCH("verify", "sight", "room.pgm", ARGUMENTS, "--variant", "command", "--queries",
                                          "q.csv", "--command", line, "--shrink", "0");
        assert_exit(run, i > 0);
        assert_contains(run->out, cases[i][1]);
    }
}

static void test_tolerance(void) {
    g_autoptr(Run) own = RUN_ISOBENCH("verify", "largest", ARGUMENTS, "--variant", "rounds", "--random", "20");
    assert_exit(own, 0);
    assert_contains(own->out, "tie");
    g_autoptr(Run) tighter =
        RUN_ISOBENCH("verify", "largest", ARGUMENTS, "--variant", "rounds", "--random", "20", "--tolerance", "1e-6");
    assert_exit(tighter, 1);
}

static void test_files_and_rejection(void) {
    put_bytes("files/good", "\3a\1b", 4);
    put_bytes("files/deeper/bad", "\0a", 2);
    put_text("files/deadly", "7 bytes");
    g_autoptr(Run) solved = RUN_ISOBENCH("solve", "function", "files/good", FUNCTIONS, "--variant", "unpack");
    g_assert_cmpstr(solved->out, ==, "aaab");
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "function", "files", FUNCTIONS, "--against", "unpack", "--variant",
                                      "same_unpack", "--random", "100");
    assert_exit(run, 0);
    assert_contains(run->out, "files/deeper/bad");
    assert_contains(run->out, "the reference unpack rejected the input");
    assert_contains(run->out, "survives where unpack crashed");
    assert_contains(run->out, "of 100 cases set aside");
}

static void test_bench(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("bench", "largest", "10", "30", ARGUMENTS, "--variant", "right,rounds", "--quick",
                                      "--threads", "1,2", "-o", "timed");
    assert_exit(run, 0);
    g_autofree char *report = get_text("timed/report.md");
    assert_contains(report, "rounds");
    g_autoptr(Run) wrong = RUN_ISOBENCH("bench", "largest", "30", ARGUMENTS, "--variant", "right,dropped_lane",
                                        "--quick", "--threads", "1", "-o", "wrong");
    assert_exit(wrong, 1);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/own/blames-the-problem", test_blames_the_problem);
    g_test_add_func("/own/readers", test_readers);
    g_test_add_func("/own/files-of-queries", test_files_of_queries);
    g_test_add_func("/own/columns-and-commands", test_own_columns_and_commands);
    g_test_add_func("/own/tolerance", test_tolerance);
    g_test_add_func("/own/files-and-rejection", test_files_and_rejection);
    g_test_add_func("/own/bench", test_bench);
    return g_test_run();
}
