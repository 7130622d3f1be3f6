// Each way to misbehave gets a verdict that names it, and harms nothing else.
#include "tests/support/findings.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

typedef struct Expectation {
    const char *subject, *verdict, *fault, *detail;
} Expectation;

static void assert_finding(JsonValue *finding, const Expectation *expected) {
    g_assert_cmpstr(finding_text(finding, "verdict"), ==, expected->verdict);
    g_assert_cmpstr(finding_text(finding, "fault"), ==, expected->fault);
    assert_contains(finding_text(finding, "detail"), expected->detail);
}

static void test_plugins(void) {
    static const Expectation expectations[] = {
        {"crashes", "crashed", "crash", "SIGSEGV"},
        {"exits", "crashed", "exit", "exited with status 0 after printing: giving up"},
        {"writes", "invalid", "wrote-input", "wrote to its input"},
        {"strays", "crashed", "stray-access", "outside its input"},
        {"scribbles", "invalid", "rubbish", "rubbish"},
        {"flickers", "invalid", "unrepeatable", "second run"},
        {"one-thread", "invalid", "thread-dependent", "on 3 threads than on 1"},
        {"gives-up", "crashed", "gave-up", "out of memory"},
        {"chatters", "identical", NULL, "identical"},
        {"right", "identical", NULL, "identical"},
    };
    g_autoptr(Run) run =
        RUN_ISOBENCH("verify", "walkable", "--plugin", plugin_path("misbehaving"), "--json", "--random", "60",
                     "--variant", "crashes,exits,writes,strays,scribbles,one-thread,gives-up,chatters,right");
    assert_exit(run, 1);
    assert_contains(run->err, "chatters prints");
    g_autoptr(Run) unsteady = RUN_ISOBENCH("verify", "walkable", "--plugin", plugin_path("misbehaving"), "--json",
                                           "--threads", "1", "--shrink", "1", "--variant", "flickers");
    for (size_t i = 0; i < G_N_ELEMENTS(expectations); i++) {
        g_autoptr(JsonValue) findings =
            parse_findings(g_str_equal(expectations[i].subject, "flickers") ? unsteady : run);
        assert_finding(finding_of(findings, expectations[i].subject), &expectations[i]);
    }
    g_autoptr(JsonValue) findings = parse_findings(run);
    g_autofree char *smallest = counterexample_file(finding_of(findings, "crashes"), "input.pgm");
    assert_contains(smallest, "3 2");
}

static void test_hang(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "walkable", "--plugin", plugin_path("misbehaving"), "--json",
                                      "--random", "60", "--variant", "hangs,right", "--timeout", "1", "--shrink", "1");
    assert_exit(run, 1);
    g_autoptr(JsonValue) findings = parse_findings(run);
    assert_finding(finding_of(findings, "hangs"), &(Expectation){NULL, "timeout", "hang", "within 1 s"});
    g_assert_cmpstr(finding_text(finding_of(findings, "right"), "verdict"), ==, "identical");
}

static void test_commands(void) {
    static const Expectation expectations[] = {
        {"echo rubbish", "invalid", "rubbish", "printed rubbish"},
        {"yes", "invalid", "rubbish", "printed rubbish"},
        {"true", "invalid", "rubbish", "printed rubbish"},
        {"sh -c 'echo x,y'", "invalid", "rubbish", "printed rubbish"},
        {"sh -c 'echo oh no >&2; exit 7'", "crashed", "exit", "status 7 after printing: oh no"},
        {"sh -c 'kill -ABRT $$'", "crashed", "crash", "SIGABRT"},
        {"sh -c 'sleep 100'", "timeout", "hang", "no answer"},
        {"sh -c 'echo >> \"$0\"; cat \"$1\"'", "invalid", "wrote-input", "wrote to its input"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(expectations); i++) {
        const char *timeout = g_str_equal(expectations[i].fault, "hang") ? "0.3" : "60";
        g_autoptr(Run) run = RUN_ISOBENCH("verify", "walkable", "--command", expectations[i].subject, "--json",
                                          "--timeout", timeout, "--shrink", "0");
        assert_exit(run, 1);
        g_autoptr(JsonValue) findings = parse_findings(run);
        assert_finding(finding_of(findings, "command"), &expectations[i]);
    }
}

static void test_failing_reference(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "walkable", "--plugin", plugin_path("misbehaving"), "--json",
                                      "--variant", "right", "--against", "crashes", "--random", "30");
    assert_exit(run, 0);
    g_autoptr(JsonValue) findings = parse_findings(run);
    assert_finding(finding_of(findings, "right"), &(Expectation){NULL, "mends", "crash", "where crashes crashed"});
}

static void assert_all_ended(void) {
    g_autofree char *text = get_text("pids");
    g_auto(GStrv) ids = g_strsplit(g_strstrip(text), " ", -1);
    g_assert_cmpuint(g_strv_length(ids), ==, 2);
    for (char **id = ids; *id != NULL; id++) {
        g_assert_true(kill((pid_t)g_ascii_strtoll(*id, NULL, 10), 0) != 0 && errno == ESRCH);
    }
    remove("pids");
}

static void test_no_process_is_left(void) {
    const char *argv[] = {program_path(),
                          "verify",
                          "walkable",
                          "--plugin",
                          plugin_path("misbehaving"),
                          "--variant",
                          "spawns",
                          "--shrink",
                          "0",
                          "--timeout",
                          "1",
                          NULL};
    g_autoptr(Run) run = run_program(argv);
    assert_exit(run, 1);
    assert_all_ended();

    argv[10] = "100";
    GPid process = 0;
    g_assert_true(g_spawn_async(NULL, (char **)argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                                NULL, &process, NULL));
    while (!g_file_test("pids", G_FILE_TEST_EXISTS)) {
        g_usleep(10000);
    }
    kill(process, SIGINT);
    int status = 0;
    waitpid(process, &status, 0);
    g_assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    assert_all_ended();
}

static void test_solve_leaves_no_file(void) {
    put_text("room.pgm", "P2 3 2 1\n0 0 1 0 0 0\n");
    g_autoptr(Run) run = RUN_ISOBENCH("solve", "walkable", "room.pgm", "--plugin", plugin_path("misbehaving"),
                                      "--variant", "crashes", "-o", "answers.csv");
    assert_exit(run, 1);
    assert_contains(run->err, "SIGSEGV");
    g_assert_false(g_file_test("answers.csv", G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_setenv("ASAN_OPTIONS", "handle_segv=0", TRUE); // in a build with sanitizers, a crash would be their report
    g_test_add_func("/misbehaviour/plugins", test_plugins);
    g_test_add_func("/misbehaviour/hang", test_hang);
    g_test_add_func("/misbehaviour/commands", test_commands);
    g_test_add_func("/misbehaviour/failing-reference", test_failing_reference);
    g_test_add_func("/misbehaviour/no-process-is-left", test_no_process_is_left);
    g_test_add_func("/misbehaviour/solve-leaves-no-file", test_solve_leaves_no_file);
    return g_test_run();
}
