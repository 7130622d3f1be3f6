// Variants whose work is known. The bounds leave room for any load, and still exclude what a wrong method would say.
#include "harness/results/statistics.h"
#include "harness/results/store.h"
#include "harness/system/build_info.h"
#include "tests/support/support.h"

#include <math.h>
#include <sched.h>

#define BENCH(...)                                                                                                    \
    RUN_ISOBENCH("bench", "walkable", "room.pgm", "--plugin", plugin_path("known_work"), "--threads", "1", "--force", \
                 "-o", "out", __VA_ARGS__)

static const char *put_room(const char *name, bool walkable) {
    const char header[] = "P5 200 100 255\n";
    char bytes[sizeof header - 1 + 20000] = {0};
    memcpy(bytes, header, sizeof header);
    bytes[sizeof header - 1] = (char)walkable;
    return put_bytes(name, bytes, sizeof bytes);
}

// The next run's variants do so many steps in a unit of work.
static void set_steps(const char *steps) {
    put_room("room.pgm", true);
    g_setenv("KNOWN_STEPS", steps, TRUE);
}

static Results *load(const Run *run, int exit_code) {
    assert_exit(run, exit_code);
    GError *error = NULL;
    Results *results = results_load("out", &error);
    g_assert_no_error(error);
    return results;
}

static const Measurement *find(const Results *results, const char *variant) {
    const Measurement *measurement = case_find(results->cases->pdata[0], variant, 1);
    g_assert_nonnull(measurement);
    return measurement;
}

static void assert_speedup(const Results *results, const char *variant, double low, double high) {
    const double speedup = estimate_speedup(find(results, variant), find(results, "usual"), PHASE_QUERY, 1).value;
    g_assert_cmpfloat(speedup, >, low);
    g_assert_cmpfloat(speedup, <, high);
}

static void assert_warned(const Results *results, const char *variant, const char *words) {
    g_assert_cmpuint(find(results, variant)->warnings->len, >, 0);
    assert_contains(find(results, variant)->warnings->pdata[0], words);
    g_assert_cmpuint(find(results, "usual")->warnings->len, ==, 0);
}

static void test_rare_slow_queries_count(void) {
    set_steps("500");
    g_autoptr(Run) run = BENCH("--variant", "usual,spiky", "--max-slowdown", "5", "--quick", "--patience", "200");
    g_autoptr(Results) results = load(run, 3);
    assert_speedup(results, "spiky", 0.25, 0.65);
}

static void test_gate_samples_on_until_it_decides(void) {
    set_steps("2500");
    g_autoptr(Run) run =
        BENCH("--variant", "usual,tenth-slower", "--max-slowdown", "5", "--quick", "--patience", "200");
    assert_exit(run, 3);
}

static void test_like_variants_repeat_equally_often(void) {
    set_steps("2500");
    put_text("few.csv", "x,y\n5,5\n6,6\n");
    g_autoptr(Run) run = BENCH("--variant", "usual,tenth-slower", "--queries", "few.csv", "--quick");
    g_autoptr(Results) results = load(run, 0);
    const Sample *usual = &g_array_index(find(results, "usual")->query, Sample, 0);
    g_assert_cmpuint(usual->iterations, >, 1);
    g_assert_cmpuint(usual->iterations, ==, g_array_index(find(results, "tenth-slower")->query, Sample, 0).iterations);
}

// One turn could hold all the queries, but then nothing would show how much the time depends on which were drawn.
static void test_drawn_queries_come_in_several_batches(void) {
    set_steps("10");
    g_autoptr(Run) run = BENCH("--variant", "usual", "--quick");
    g_autoptr(Results) results = load(run, 0);
    const Sample *samples = &g_array_index(find(results, "usual")->query, Sample, 0);
    g_assert_cmpuint(samples[0].first_query, !=, samples[1].first_query);
}

// It has too little time for the queries that a rare slow one could hide among.
static void test_gate_that_cannot_tell(void) {
    set_steps("1");
    g_autoptr(Run) run =
        BENCH("--variant", "dozing,napping", "--max-slowdown", "5", "--quick", "--patience", "0.1", "--must-decide");
    assert_exit(run, 4);
    assert_contains(run->out, "could not tell");
}

static void test_other_programs_are_not_charged(void) {
    set_steps("2500");
    g_autofree char *script = g_strdup_printf(
        "for i in 1 2 3; do taskset -c $core sha256sum /dev/zero & busy+=($!); done; trap 'kill ${busy[*]}' EXIT\n"
        "taskset -c $core isobench bench walkable room.pgm --plugin '%s' --variant usual,eighth,sleeping --threads 1 "
        "--force -o out",
        plugin_path("known_work"));
    g_autofree char *core = g_strdup_printf("%d", sched_getcpu());
    g_setenv("core", core, TRUE);
    g_autoptr(Run) run = run_shell(script);
    g_autoptr(Results) results = load(run, 0);
    assert_speedup(results, "eighth", 6.5, 10);
    const Measurement *usual = find(results, "usual");
    g_assert_cmpfloat(estimate_time(usual, PHASE_QUERY).value, <=, estimate_time(usual, PHASE_QUERY_CPU).value);
    g_assert_cmpfloat(estimate_time(usual, PHASE_QUERY).value, <, estimate_time(usual, PHASE_QUERY_WALL).value);
    g_assert_cmpfloat(estimate_time(find(results, "sleeping"), PHASE_QUERY).value, >, 0.8e6);
}

static void test_timed_answers_are_checked(void) {
    set_steps("1");
    g_autoptr(Run) run = BENCH("--variant", "usual,wrapping", "--shrink", "0");
    g_autoptr(Results) results = load(run, 1);
    assert_contains(finding_gravest(&find(results, "wrapping")->check)->detail, "while it was timed");
    g_assert_cmpuint(find(results, "wrapping")->query->len, ==, 0);
}

static void test_timed_queries_are_all_judged(void) {
    set_steps("100000");
    g_autoptr(Run) run = BENCH("--variant", "usual", "--quick");
    g_autoptr(Results) results = load(run, 0);
    const Measurement *usual = find(results, "usual");
    g_assert_cmpuint(usual->query->len, >, 0);
    for (guint i = 0; i < usual->query->len; i++) {
        const Sample *sample = &g_array_index(usual->query, Sample, i);
        g_assert_cmpuint(sample->first_query + sample->queries, <=, usual->check.checked);
    }
}

static void test_lazy_preparation_and_leaks(void) {
    set_steps("100");
    g_autoptr(Run) run = BENCH("--variant", "usual,lazy,leaking", "--quick");
    g_autoptr(Results) results = load(run, 0);
    assert_speedup(results, "lazy", 0.5, 2);
    g_assert_cmpfloat(estimate_time(find(results, "lazy"), PHASE_PREPARE).value, >, 5e6);
    g_assert_cmpint(find(results, "lazy")->kept_bytes, >=, 1 << 20);
    assert_warned(results, "lazy", "counts as preparation");
    assert_warned(results, "leaking", "leaks");
    g_assert_cmpint(find(results, "leaking")->kept_bytes, <, 1 << 20);
}

static void test_cache_of_answers(void) {
    set_steps("2000");
    g_autoptr(GString) clicks = g_string_new("x,y\n");
    for (int i = 0; i < 100; i++) {
        g_string_append_printf(clicks, "%d,%d\n", i + 1, i);
    }
    g_autoptr(Run) few = BENCH("--variant", "usual,remembering", "--queries", put_text("clicks.csv", clicks->str));
    g_autoptr(Results) results = load(few, 0);
    assert_speedup(results, "remembering", 0.6, 1.6);
    assert_warned(results, "remembering", "as a cache would");
    g_autoptr(Run) seeded = BENCH("--variant", "usual,remembering", "--quick");
    g_autoptr(Results) of_seeded = load(seeded, 0);
    g_assert_cmpfloat(find(of_seeded, "remembering")->latency.median_ns, >,
                      find(of_seeded, "usual")->latency.median_ns / 3);
}

static void test_empty_room_is_marked(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("bench", "walkable", put_room("empty.pgm", false), "--variant",
                                      "row-sweep,tile-index", "--quick", "--threads", "1", "--force", "-o", "out");
    g_autoptr(Results) results = load(run, 0);
    g_assert_cmpstr(((const Case *)results->cases->pdata[0])->trivial, ==, "it has no walkable pixel");
    g_assert_true(isnan(estimate_overall(results->cases, "tile-index", "row-sweep", 1, PHASE_QUERY).value));
}

static void test_cold_caches(void) {
    g_autoptr(Run) made = RUN_ISOBENCH("generate", "room", "--size", "320x200", "-o", "room.pgm");
    assert_exit(made, 0);
    double times[2];
    for (int cold = 0; cold < 2; cold++) {
        g_autoptr(Run) run = RUN_ISOBENCH("bench", "walkable", "room.pgm", "--variant", "tile-index", "--threads", "1",
                                          "--quick", "--force", "-o", "out", cold ? "--cold" : NULL);
        g_autoptr(Results) results = load(run, 0);
        g_assert_cmpint(results->cold, ==, cold);
        times[cold] = estimate_time(find(results, "tile-index"), PHASE_QUERY).value;
    }
    g_assert_cmpfloat(times[1], >, 2 * times[0]);
}

static bool skips_without_valgrind(void) {
    g_autofree char *path = g_find_program_in_path("valgrind");
    const bool skips = path == NULL || strstr(build_info.flags, "-fsanitize") != NULL;
    if (skips) {
        g_test_skip("needs valgrind, and a build without sanitizers");
    }
    return skips;
}

static void test_instructions(void) {
    if (skips_without_valgrind()) {
        return;
    }
    set_steps("100");
    double counts[2];
    for (int attempt = 0; attempt < 2; attempt++) {
        g_autoptr(Run) run = BENCH("--variant", attempt == 0 ? "usual,tenth-slower" : "usual,lazy", "--quick",
                                   "--instructions", "--max-slowdown", "8", "--must-decide");
        g_autoptr(Results) results = load(run, attempt == 0 ? 3 : 0);
        assert_contains(run->out, "instructions");
        counts[attempt] = find(results, "usual")->query_instructions;
        g_assert_cmpfloat(find(results, "usual")->prepare_instructions, <, 2e4);
        g_assert_true(attempt == 0 || find(results, "lazy")->prepare_instructions > 3e7);
    }
    g_assert_cmpfloat_with_epsilon(counts[0], counts[1], counts[0] / 1000);
}

static void test_profile(void) {
    if (skips_without_valgrind()) {
        return;
    }
    put_room("room.pgm", true);
    g_autoptr(Run) queries =
        RUN_ISOBENCH("profile", "walkable", "room.pgm", "--variant", "tile-index", "-o", "queries");
    g_autoptr(Run) prepared = RUN_ISOBENCH("profile", "walkable", "room.pgm", "--variant", "tile-index", "--prepare");
    assert_exit(queries, 0);
    assert_exit(prepared, 0);
    g_autofree char *of_queries = get_text("queries");
    g_autofree char *of_preparation = get_text("callgrind.out");
    g_autoptr(Run) read = run_shell("callgrind_annotate --auto=no queries");
    assert_contains(read->out, "tile_index");
    g_assert_null(strstr(read->out, ":main "));
    g_assert_null(strstr(of_queries, "iso_tile_index_create"));
    g_assert_null(strstr(of_queries, "answer_digest"));
    assert_contains(of_preparation, "iso_tile_index_create");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/figures/rare-slow-queries", test_rare_slow_queries_count);
    g_test_add_func("/figures/gate-decides", test_gate_samples_on_until_it_decides);
    g_test_add_func("/figures/like-variants-repeat-equally-often", test_like_variants_repeat_equally_often);
    g_test_add_func("/figures/drawn-queries-come-in-several-batches", test_drawn_queries_come_in_several_batches);
    g_test_add_func("/figures/gate-cannot-tell", test_gate_that_cannot_tell);
    g_test_add_func("/figures/other-programs", test_other_programs_are_not_charged);
    g_test_add_func("/figures/timed-answers", test_timed_answers_are_checked);
    g_test_add_func("/figures/timed-queries", test_timed_queries_are_all_judged);
    g_test_add_func("/figures/lazy-and-leaking", test_lazy_preparation_and_leaks);
    g_test_add_func("/figures/cache-of-answers", test_cache_of_answers);
    g_test_add_func("/figures/empty-room", test_empty_room_is_marked);
    g_test_add_func("/figures/cold", test_cold_caches);
    g_test_add_func("/figures/instructions", test_instructions);
    g_test_add_func("/figures/profile", test_profile);
    return g_test_run();
}
