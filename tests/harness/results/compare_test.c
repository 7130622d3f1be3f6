#include "harness/results/gate.h"
#include "tests/harness/results/made_up.h"
#include "tests/support/support.h"

#include <math.h>

static Results *run_of(double base_ns, double mine_ns) {
    Results *results = made_up_run(1);
    Case *measured = made_up_case(results, 0);
    made_up_variant(measured, "base", base_ns);
    made_up_variant(measured, "mine", mine_ns);
    return results;
}

static Case *only_case(const Results *results) {
    return results->cases->pdata[0];
}

// With an old run in which "mine" is twice as fast as "base".
static Run *compare_with(const Results *after, const char *percent) {
    g_autoptr(Results) before = run_of(200, 100);
    ((Measurement *)only_case(before)->measurements->pdata[1])->kept_bytes = 1 << 20;
    save_run(before, "old");
    save_run(after, "new");
    return percent == NULL ? RUN_ISOBENCH("compare", "old", "new")
                           : RUN_ISOBENCH("compare", "old", "new", "--max-slowdown", percent);
}

static void test_slower_machine_passes(void) {
    g_autoptr(Results) after = run_of(600, 300);
    g_autoptr(Run) run = compare_with(after, "10");
    assert_exit(run, 0);
    assert_contains(run->out, "2.00×  1.00× (");
    assert_contains(run->out, "undecided");
    g_assert_cmpstr(run->err, ==, "");
}

static void test_slowdown_on_a_faster_machine(void) {
    g_autoptr(Results) after = run_of(100, 65);
    g_autoptr(Run) strict = compare_with(after, "20%");
    assert_exit(strict, 3);
    assert_contains(strict->out, "too slow: walkable on room-0, 1 thread: mine is 30.0% slower than in the old run");
    g_autoptr(Run) likely = compare_with(after, "29.5");
    assert_exit(likely, 4);
    g_autoptr(Run) unsure = compare_with(after, "30.5");
    assert_exit(unsure, 0);
    assert_contains(unsure->out, "could not tell");
    g_autoptr(Run) insisting = RUN_ISOBENCH("compare", "old", "new", "--max-slowdown", "30.5", "--must-decide");
    assert_exit(insisting, 4);
    g_autoptr(Run) without_gate = compare_with(after, NULL);
    assert_exit(without_gate, 0);
    assert_contains(without_gate->out, "1.30× slower");
}

static void test_new_failure(void) {
    g_autoptr(Results) after = run_of(200, 0);
    g_autoptr(Run) run = compare_with(after, "10");
    assert_exit(run, 1);
    assert_contains(run->out, "identical → crashed (failed)");
    g_autoptr(Run) mended = RUN_ISOBENCH("compare", "new", "old");
    assert_exit(mended, 0);
    assert_contains(mended->out, "crashed (failed) → identical");
}

static void test_changed_memory_and_verdict(void) {
    g_autoptr(Results) after = run_of(200, 100);
    Measurement *mine = only_case(after)->measurements->pdata[1];
    mine->kept_bytes = (1 << 20) + 16;
    g_autoptr(Run) same = compare_with(after, NULL);
    g_assert_null(strstr(same->out, "→"));
    mine->kept_bytes = 3 << 19;
    mine->check.verdict = VERDICT_TIE;
    g_autoptr(Run) changed = compare_with(after, NULL);
    assert_exit(changed, 0);
    assert_contains(changed->out, "→ 1.5");
    assert_contains(changed->out, "identical → tie");
}

static void test_another_baseline(void) {
    g_autoptr(Results) after = run_of(200, 150);
    made_up_variant(only_case(after), "added\033[2J", 1000);
    only_case(after)->baseline = "added\033[2J";
    g_autoptr(Run) run = compare_with(after, "10");
    assert_exit(run, 3);
    assert_contains(run->out, "mine is 50.0% slower");
    assert_contains(run->out, "added\\x1b[2J");
    assert_contains(run->out, "only in the new run");
    assert_contains(run->err, "the old run's baseline is base");
}

static void test_matching_of_inputs(void) {
    g_autoptr(Results) after = run_of(200, 150);
    only_case(after)->checksum = "other queries";
    g_autoptr(Run) reseeded = compare_with(after, "10");
    assert_exit(reseeded, 3);
    assert_contains(reseeded->err, "the input or the queries differ");
    only_case(after)->input = "elsewhere/room-0";
    g_autoptr(Run) unrelated = compare_with(after, NULL);
    assert_refused(unrelated, "old and new have no variant in common");
    only_case(after)->checksum = "checksum-0";
    g_autoptr(Run) moved = compare_with(after, "10");
    assert_exit(moved, 3);
}

static void test_gate_needs_a_ratio(void) {
    g_autoptr(Results) after = run_of(200, 100);
    g_ptr_array_remove_index(only_case(after)->measurements, 1);
    g_autoptr(Run) gated = compare_with(after, "10");
    assert_refused(gated, "share no ratio");
    g_autoptr(Run) listed = compare_with(after, NULL);
    assert_exit(listed, 0);
    assert_contains(listed->out, "only in the old run");
}

static void test_bad_usage(void) {
    g_autoptr(Run) negative = RUN_ISOBENCH("compare", "old", "new", "--max-slowdown=-1");
    assert_refused(negative, "--max-slowdown");
    g_autoptr(Run) absent = RUN_ISOBENCH("compare", "nowhere", "new");
    assert_refused(absent, "nowhere");
}

// It has become 4.7 times as slow, and "mine" has stayed as it was.
static void test_rebuilt_baseline(void) {
    for (int built_in = 0; built_in < 2; built_in++) {
        for (int later = 0; later < 2; later++) {
            g_autoptr(Results) results = run_of(later ? 940 : 200, 100);
            for (guint i = 0; i < (built_in ? 1 : 2); i++) {
                Measurement *guest = only_case(results)->measurements->pdata[i];
                guest->origin = ORIGIN_PLUGIN;
                guest->plugin.checksum = later ? "rebuilt" : "first";
            }
            save_run(results, later ? "new" : "old");
        }
        g_autoptr(Run) run = RUN_ISOBENCH("compare", "old", "new", "--max-slowdown", "10");
        assert_exit(run, built_in ? 3 : 2);
        assert_contains(built_in ? run->out : run->err, built_in ? "base is 370.0% slower" : "their baseline base");
    }
}

static void assert_gate(Results *results, Limits limits, GateOutcome outcome, const char *words) {
    results->limits = limits;
    GPtrArray *lines = kept_list();
    g_assert_cmpint(gate_judge_run(results, lines), ==, outcome);
    g_ptr_array_add(lines, NULL);
    g_autofree char *text = g_strjoinv("\n", (char **)lines->pdata);
    assert_contains(text, words);
}

static void test_gate_within_a_run(void) {
    g_autoptr(Results) results = run_of(100, 130);
    made_up_variant(only_case(results), "quick", 10);
    made_up_variant(only_case(results), "broken", 0);
    assert_gate(results, (Limits){40, NAN, NAN, NAN}, GATE_HELD, "held: time is at most 40%");
    assert_gate(results, (Limits){30.1, NAN, NAN, NAN}, GATE_UNDECIDED, "could not tell");
    g_assert_cmpint(gate_outcome(GATE_UNDECIDED, false), ==, 0);
    assert_gate(results, (Limits){29.9, NAN, NAN, NAN}, GATE_LIKELY, "likely slower");
    g_assert_cmpint(gate_outcome(GATE_LIKELY, false), ==, 4);
    assert_gate(results, (Limits){20, NAN, NAN, NAN}, GATE_EXCEEDED, "1 thread: mine is 30.0% slower than base");
    only_case(results)->trivial = "it is empty";
    assert_gate(results, (Limits){20, NAN, NAN, NAN}, GATE_UNDECIDED, "no case");
}

static void test_gate_on_preparation_and_memory(void) {
    g_autoptr(Results) results = run_of(100, 100);
    for (guint i = 0; i < 2; i++) {
        Measurement *measurement = only_case(results)->measurements->pdata[i];
        measurement->kept_bytes = measurement->peak_bytes = (int64_t)(2 + i) << 20;
        for (guint s = 0; s < measurement->prepare->len; s++) {
            g_array_index(measurement->prepare, Sample, s).nanoseconds = 1e6 * (1 + i);
        }
    }
    assert_gate(results, (Limits){10, 50, NAN, NAN}, GATE_EXCEEDED, "mine prepares 100.0% slower");
    assert_gate(results, (Limits){10, 150, 40, NAN}, GATE_EXCEEDED, "too large");
    assert_gate(results, (Limits){10, 150, 40, NAN}, GATE_EXCEEDED, "held: preparation time");
    assert_gate(results, (Limits){NAN, NAN, 50, NAN}, GATE_HELD, "held: memory");
}

static void test_count_gives_way_to_a_clear_clock(void) {
    static const struct {
        double time, count; // against 100 of each
        GateOutcome outcome;
        const char *words;
    } cases[] = {
        {100, 100, GATE_HELD, "held"}, {105, 106, GATE_EXCEEDED, "106 instructions"},
        {106, 104, GATE_HELD, "held"}, {600, 100, GATE_EXCEEDED, "500.0% slower"},
        {50, 200, GATE_HELD, "held"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Results) results = run_of(100, cases[i].time);
        ((Measurement *)only_case(results)->measurements->pdata[0])->query_instructions = 100;
        ((Measurement *)only_case(results)->measurements->pdata[1])->query_instructions = cases[i].count;
        assert_gate(results, (Limits){5, NAN, NAN, NAN}, cases[i].outcome, cases[i].words);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/compare/slower-machine", test_slower_machine_passes);
    g_test_add_func("/compare/slowdown", test_slowdown_on_a_faster_machine);
    g_test_add_func("/compare/new-failure", test_new_failure);
    g_test_add_func("/compare/memory-and-verdict", test_changed_memory_and_verdict);
    g_test_add_func("/compare/another-baseline", test_another_baseline);
    g_test_add_func("/compare/inputs", test_matching_of_inputs);
    g_test_add_func("/compare/needs-a-ratio", test_gate_needs_a_ratio);
    g_test_add_func("/compare/bad-usage", test_bad_usage);
    g_test_add_func("/gate/within-a-run", test_gate_within_a_run);
    g_test_add_func("/compare/rebuilt-baseline", test_rebuilt_baseline);
    g_test_add_func("/gate/preparation-and-memory", test_gate_on_preparation_and_memory);
    g_test_add_func("/gate/count-and-clock", test_count_gives_way_to_a_clear_clock);
    return g_test_run();
}
