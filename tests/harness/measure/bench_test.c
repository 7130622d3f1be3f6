#include "harness/results/store.h"
#include "tests/support/support.h"

#include <sched.h>
#include <signal.h>
#include <sys/wait.h>

#define MEBIBYTE (1024.0 * 1024.0)
#define ROOM \
    "P2 8 6 1\n1 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0\n0 0 0 1 0 0 0 0\n0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0\n"
#define BENCH(...) RUN_ISOBENCH("bench", "walkable", put_text("room.pgm", ROOM), "--quick", __VA_ARGS__)

static Results *load(const char *folder) {
    GError *error = NULL;
    Results *results = results_load(folder, &error);
    g_assert_no_error(error);
    return results;
}

static const Measurement *measurement_of(const Results *results, const char *variant, int32_t threads) {
    const Measurement *measurement = case_find(results->cases->pdata[0], variant, threads);
    g_assert_nonnull(measurement);
    return measurement;
}

static void test_known_memory(void) {
    g_autoptr(Run) run =
        BENCH("--plugin", plugin_path("known_costs"), "--variant", "known,spiral", "--threads", "2", "-o", "memory");
    assert_exit(run, 0);
    g_autoptr(Results) results = load("memory");
    const Measurement *known = measurement_of(results, "known", 2);
    const double rounding = 32768; // large blocks are whole pages
    g_assert_cmpfloat_with_epsilon((double)known->kept_bytes, 3 * MEBIBYTE, rounding);
    g_assert_cmpfloat_with_epsilon((double)known->peak_bytes, 8 * MEBIBYTE, rounding);
    g_assert_cmpfloat_with_epsilon((double)known->scratch_bytes, MEBIBYTE / 4, rounding);
    g_assert_cmpint(measurement_of(results, "spiral", 2)->kept_bytes, ==, 0);
    g_assert_cmpint(measurement_of(results, "spiral", 2)->peak_bytes, ==, 0);
}

static void test_twice_named_variant_gets_identical_rounds(void) {
    g_autoptr(Run) run = BENCH("--variant", "spiral,spiral", "--threads", "1", "-o", "twice");
    assert_exit(run, 0);
    g_autoptr(Results) results = load("twice");
    const GArray *first = measurement_of(results, "spiral", 1)->query;
    const GArray *second = measurement_of(results, "spiral#2", 1)->query;
    size_t pairs = 0;
    for (guint i = 0; i < first->len; i++) {
        for (guint j = 0; j < second->len; j++) {
            const Sample *a = &g_array_index(first, Sample, i);
            const Sample *b = &g_array_index(second, Sample, j);
            if (a->process == b->process && a->round == b->round) {
                g_assert_true(a->first_query == b->first_query && a->queries == b->queries);
                pairs++;
            }
        }
    }
    g_assert_cmpuint(pairs, >=, 2);
    g_assert_cmpuint(g_array_index(first, Sample, first->len - 1).process, >=, 1);
}

static void test_gate_and_slowest_query(void) {
    put_text("few.csv", "x,y\n1,1\n7,5\n2,4\n");
    g_autoptr(Run) run = BENCH("--plugin", plugin_path("known_costs"), "--variant", "sleeps", "--baseline", "spiral",
                               "--queries", "few.csv", "--threads", "1", "--max-slowdown", "50", "-o", "gate");
    assert_exit(run, 3);
    g_autoptr(Results) results = load("gate");
    g_assert_cmpstr(((const Case *)results->cases->pdata[0])->baseline, ==, "spiral");
    assert_contains(measurement_of(results, "sleeps", 1)->latency.slowest_query, "(7, 5)");
}

static void test_limit_with_a_percent_sign(void) {
    g_autoptr(Run) run =
        BENCH("--variant", "full-scan,spiral", "--threads", "1", "--max-slowdown", "1000000%", "-o", "percent");
    assert_exit(run, 0);
}

static void test_failures_stay_visible_and_untimed(void) {
    g_autoptr(Run) run = BENCH("--plugin", plugin_path("misbehaving"), "--variant", "right,crashes,hangs,one-thread",
                               "--threads", "1,2", "--timeout", "1", "--shrink", "0", "-o", "failures");
    assert_exit(run, 1);
    g_autoptr(Results) results = load("failures");
    g_assert_cmpint(measurement_of(results, "crashes", 1)->check.verdict, ==, VERDICT_CRASHED);
    g_assert_cmpint(measurement_of(results, "hangs", 1)->check.verdict, ==, VERDICT_TIMEOUT);
    g_assert_cmpuint(measurement_of(results, "one-thread", 1)->query->len, >, 0);
    g_assert_cmpuint(measurement_of(results, "one-thread", 2)->query->len, ==, 0);
    g_assert_cmpuint(measurement_of(results, "right", 2)->query->len, >, 0);
    g_autofree char *summary = get_text("failures/summary.csv");
    assert_contains(summary, "walkable,room.pgm,1,hangs,1,timeout,");
}

static void test_pinning_and_real_team(void) {
    const char *const argv[] = {"env",
                                "OMP_THREAD_LIMIT=2",
                                "OMP_PROC_BIND=true",
                                program_path(),
                                "bench",
                                "walkable",
                                put_text("room.pgm", ROOM),
                                "--quick",
                                "--plugin",
                                plugin_path("known_costs"),
                                "--variant",
                                "pinned",
                                "--threads",
                                "1,1000",
                                "-o",
                                "team",
                                NULL};
    g_autoptr(Run) run = run_program(argv);
    assert_exit(run, 0);
    assert_contains(run->err, "oversubscribed");
    g_autoptr(Results) results = load("team");
    g_assert_cmpint(measurement_of(results, "pinned", 1000)->team, ==, 2);
    cpu_set_t allowed;
    g_assert_cmpint(sched_getaffinity(0, sizeof allowed, &allowed), ==, 0);
    g_assert_cmpint(((const Machine *)results->machines->pdata[0])->usable_threads, ==, CPU_COUNT(&allowed));
}

static bool skips_without_two_cores(void) {
    cpu_set_t allowed;
    const bool has_them =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_ISSET(0, &allowed) && CPU_ISSET(1, &allowed);
    if (!has_them) {
        g_test_skip("needs the processors 0 and 1");
    }
    return !has_them;
}

static void test_performance_core_comes_first(void) {
    if (skips_without_two_cores()) {
        return;
    }
    g_setenv("HWLOC_XMLFILE", source_path("tests/harness/measure/hybrid.xml"), TRUE);
    g_setenv("HWLOC_THISSYSTEM", "1", TRUE); // or hwloc pins nothing
    g_autoptr(Run) run = BENCH("--plugin", plugin_path("placed"), "--threads", "1", "-o", "hybrid");
    g_unsetenv("HWLOC_XMLFILE");
    g_unsetenv("HWLOC_THISSYSTEM");
    assert_exit(run, 0);
    g_autoptr(Results) results = load("hybrid");
    assert_contains(((const Machine *)results->machines->pdata[0])->topology, "1 performance core, 1 efficiency core");
}

// The map has no vertices.
static void test_rendering_gets_the_teams_cores(void) {
    if (skips_without_two_cores()) {
        return;
    }
    put_text("one.json", "{\"info\": {\"width\": 8, \"height\": 8}, \"cells\": {\"cells\": [{\"i\": 0, \"p\": [4, 4], "
                         "\"v\": [], \"c\": []}]}}");
    g_autoptr(Run) run = RUN_ISOBENCH("bench", "raster", "one.json", "--plugin", plugin_path("placed"), "--threads",
                                      "1,2", "--quick", "-o", "render");
    assert_exit(run, 0);
    g_autoptr(Results) results = load("render");
    assert_contains(((const Case *)results->cases->pdata[0])->trivial, "no vertices");
}

// Both are right by their own contracts.
static void test_against_another_variant(void) {
    g_autoptr(Run) made = RUN_ISOBENCH("generate", "room", "--size", "64x40", "-o", "islands.pgm");
    assert_exit(made, 0);
    g_autoptr(Run) held =
        run_shell("isobench bench walkable islands.pgm --variant ags362-fast,row-sweep --quick --threads 1 "
                  "--against ags362-fast --strict -o strict");
    assert_exit(held, 1);
    g_autoptr(Results) results = load("strict");
    g_assert_true(measurement_of(results, "ags362-fast", 1)->passed);
    g_assert_false(measurement_of(results, "row-sweep", 1)->passed);
    g_autoptr(Run) lenient = run_shell("isobench bench walkable islands.pgm --variant ags362-fast --quick --threads 1 "
                                       "--against exact --tolerance 100 -o lenient");
    assert_exit(lenient, 0);
}

static void test_command_is_timed(void) {
    g_autofree char *script = g_shell_quote(source_path("examples/command/nearest_walkable.py"));
    g_autofree char *command = g_strconcat("python3 ", script, NULL);
    g_autoptr(Run) run =
        BENCH("--command", command, "--queries", put_text("one.csv", "x,y\n1,1\n"), "--threads", "1", "-o", "command");
    assert_exit(run, 0);
    assert_contains(run->out, "whole");
    g_autoptr(Results) results = load("command");
    g_assert_cmpuint(measurement_of(results, "command", 1)->query->len, >, 0);
    g_assert_cmpint(measurement_of(results, "command", 1)->peak_bytes, >, 0);
}

static void test_kill_and_resume(void) {
    const char *argv[] = {program_path(),
                          "bench",
                          "walkable",
                          put_text("a.pgm", ROOM),
                          put_text("b.pgm", ROOM),
                          put_text("c.pgm", ROOM),
                          "--quick",
                          "--variant",
                          "spiral",
                          "--threads",
                          "1",
                          "-o",
                          "killed",
                          NULL,
                          NULL};
    const size_t spare = G_N_ELEMENTS(argv) - 2;
    GPid process = 0;
    g_assert_true(g_spawn_async(NULL, (char **)argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                                NULL, &process, NULL));
    while (!g_file_test("killed/results.json", G_FILE_TEST_EXISTS)) {
        g_usleep(2000);
    }
    kill(process, SIGKILL);
    waitpid(process, NULL, 0);
    g_autoptr(Results) before = load("killed");

    g_autoptr(Run) unasked = run_program(argv);
    assert_refused(unasked, "already holds results.json");
    argv[spare] = "--resume";
    g_autoptr(Run) resumed = run_program(argv);
    assert_exit(resumed, 0);
    g_autoptr(Results) after = load("killed");
    g_assert_cmpuint(after->cases->len, ==, 3);
    g_assert_cmpuint(after->machines->len, ==, 1);
    const GArray *kept = measurement_of(before, "spiral", 1)->query;
    const GArray *still = measurement_of(after, "spiral", 1)->query;
    g_assert_cmpfloat(g_array_index(kept, Sample, 0).nanoseconds, ==, g_array_index(still, Sample, 0).nanoseconds);

    put_text("a.pgm", "P2 2 1 1\n0 1\n");
    g_autoptr(Run) changed = run_program(argv);
    assert_refused(changed, "changed after it was measured");
    argv[8] = "row-sweep";
    g_autoptr(Run) other = run_program(argv);
    assert_refused(other, "holds another run");
}

static void test_bad_input_leaves_no_folder(void) {
    g_autoptr(Run) run = BENCH(put_text("broken.pgm", "P5 9 9 255\n"), "-o", "nothing");
    assert_refused(run, "broken.pgm");
    g_assert_false(g_file_test("nothing", G_FILE_TEST_EXISTS));
}

static void test_foreign_export_is_not_overwritten(void) {
    g_mkdir_with_parents("taken", 0755);
    put_text("taken/benchmark.json", "mine");
    g_autoptr(Run) run = BENCH("--variant", "spiral", "--threads", "1", "-o", "taken");
    assert_refused(run, "already holds benchmark.json");
    g_autofree char *kept = get_text("taken/benchmark.json");
    g_assert_cmpstr(kept, ==, "mine");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/bench/known-memory", test_known_memory);
    g_test_add_func("/bench/twice-named-variant", test_twice_named_variant_gets_identical_rounds);
    g_test_add_func("/bench/gate-and-slowest-query", test_gate_and_slowest_query);
    g_test_add_func("/bench/limit-with-a-percent-sign", test_limit_with_a_percent_sign);
    g_test_add_func("/bench/failures-stay-visible-and-untimed", test_failures_stay_visible_and_untimed);
    g_test_add_func("/bench/pinning-and-real-team", test_pinning_and_real_team);
    g_test_add_func("/bench/command-is-timed", test_command_is_timed);
    g_test_add_func("/bench/kill-and-resume", test_kill_and_resume);
    g_test_add_func("/bench/bad-input-leaves-no-folder", test_bad_input_leaves_no_folder);
    g_test_add_func("/bench/foreign-export-is-not-overwritten", test_foreign_export_is_not_overwritten);
    g_test_add_func("/bench/performance-core", test_performance_core_comes_first);
    g_test_add_func("/bench/teams-cores", test_rendering_gets_the_teams_cores);
    g_test_add_func("/bench/against", test_against_another_variant);
    return g_test_run();
}
