// A run owns its folder, and all its parts measure the same builds.
#include "harness/results/store.h"
#include "tests/support/support.h"

#define BENCH "isobench bench walkable room.pgm --quick --threads 1 "

static Run *run_in_room(const char *script) {
    put_text("room.pgm", "P2 3 2 1\n1 0 0\n0 0 0\n");
    g_setenv("built", plugin_path("known_costs"), TRUE);
    return run_shell(script);
}

static void test_second_run_is_refused(void) {
    g_assert_true(results_own_folder("shared", NULL, NULL));
    g_autoptr(Run) run = run_in_room(BENCH "--variant spiral --force -o shared");
    assert_refused(run, "another isobench is writing");
}

// No one can write a file in place of a folder. The input is never reached.
static void test_unwritable_folder_is_noticed_at_once(void) {
    put_text("blocked/results.json/file", "");
    g_autoptr(Run) run = run_in_room(BENCH "absent.pgm --variant spiral --force -o blocked");
    assert_refused(run, "blocked/results.json");
}

// The command ends its run in the first case.
static void test_force_forgets_at_once(void) {
    put_text("killer.sh", "kill -KILL \"$(cat run.pid)\"\n");
    g_autoptr(Run) first = run_in_room(BENCH "--variant spiral -o forced");
    assert_exit(first, 0);
    g_setenv("program", program_path(), TRUE);
    g_autoptr(Run) killed = run_in_room(
        "echo $$ >run.pid; exec \"$program\" bench walkable room.pgm --command 'sh killer.sh' --force -o forced");
    assert_exit(killed, 128 + 9);
    g_assert_null(results_in_the_way("forced"));
}

static void test_rebuilt_plugin(void) {
    g_autoptr(Run) first =
        run_in_room("cp \"$built\" mine.so && " BENCH "--plugin mine.so --variant known --shard 1/2 -o one && "
                    "sed -i s/known/KNOWN/ mine.so && " BENCH "--plugin mine.so --variant known --shard 2/2 -o two");
    assert_exit(first, 0);
    g_autoptr(Run) resumed = run_in_room(BENCH "--plugin mine.so --variant known --shard 1/2 --resume -o one");
    assert_refused(resumed, "different builds of a plug-in");
    g_autoptr(Run) merged = RUN_ISOBENCH("merge", "one", "two", "-o", "whole");
    assert_refused(merged, "different builds of a plug-in");
}

// The command is checked first, and spoils the plug-in's file before it answers.
static void test_plugin_replaced_during_the_run(void) {
    put_text("spoil.sh",
             "echo rubbish >mine.so; exec \"$program\" solve walkable \"$1\" --queries \"$2\" --variant spiral\n");
    g_setenv("program", program_path(), TRUE);
    g_autoptr(Run) run =
        run_in_room("cp \"$built\" mine.so && printf 'x,y\\n1,1\\n' >one.csv && " BENCH
                    "--queries one.csv --plugin mine.so --command 'sh spoil.sh' --variant command,known "
                    "-o kept && cp \"$built\" mine.so && " BENCH "--plugin mine.so --variant known -o plain && "
                    "grep -q \"$(grep -om1 '[0-9a-f]\\{64\\}' plain/summary.csv)\" kept/summary.csv");
    assert_exit(run, 0);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/folder/second-run", test_second_run_is_refused);
    g_test_add_func("/folder/unwritable", test_unwritable_folder_is_noticed_at_once);
    g_test_add_func("/folder/force", test_force_forgets_at_once);
    g_test_add_func("/folder/rebuilt-plugin", test_rebuilt_plugin);
    g_test_add_func("/folder/replaced-plugin", test_plugin_replaced_during_the_run);
    return g_test_run();
}
