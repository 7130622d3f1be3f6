#include "harness/results/statistics.h"
#include "harness/results/store.h"
#include "tests/harness/results/made_up.h"
#include "tests/support/support.h"

// Of a run of three cases. Case n takes 100 (n + 1) nanoseconds.
static Results *shard_of(uint32_t shard, uint32_t count) {
    Results *results = made_up_run(3);
    results->shard = shard;
    results->shard_count = count;
    for (uint32_t number = shard - 1; number < 3; number += count) {
        Case *measured = made_up_case(results, number);
        made_up_variant(measured, "base", 100 * (number + 1));
        made_up_variant(measured, "mine", 50);
    }
    return results;
}

static void save_shard(uint32_t shard, uint32_t count, const char *folder) {
    g_autoptr(Results) results = shard_of(shard, count);
    save_run(results, folder);
}

static void test_equals_the_whole_run(void) {
    save_shard(1, 1, "whole");
    const char *const folders[] = {"a", "b", "c", "no-cases"};
    for (uint32_t i = 0; i < 4; i++) {
        save_shard(i + 1, 4, folders[i]);
    }
    g_autoptr(Run) run = RUN_ISOBENCH("merge", "no-cases", "c", "a", "b/results.json", "-o", "merged");
    assert_exit(run, 0);
    g_autofree char *whole = get_text("whole/results.json");
    g_autofree char *merged = get_text("merged/results.json");
    g_assert_cmpstr(merged, ==, whole);
    g_autofree char *ratios = get_text("merged/ratios.csv");
    assert_contains(ratios, "walkable,room-2,1,1,mine,base,");
}

static void test_machines_stay_apart(void) {
    save_shard(1, 2, "a");
    g_autoptr(Results) second = shard_of(2, 2);
    ((Machine *)second->machines->pdata[0])->id = "First";
    save_run(second, "b");
    g_autoptr(Run) run = RUN_ISOBENCH("merge", "a", "b", "-o", "two-machines");
    assert_exit(run, 0);
    assert_contains(run->err, "2 machines");
    g_autoptr(Results) merged = load_run("two-machines");
    for (uint32_t i = 0; i < 3; i++) {
        const Case *measured = merged->cases->pdata[i];
        g_assert_cmpstr(((Machine *)merged->machines->pdata[measured->machine])->id, ==, i == 1 ? "First" : "first");
        g_assert_cmpfloat(estimate_time(case_find(measured, "base", 1), PHASE_QUERY).value, ==, 100 * (i + 1));
    }
}

static void test_one_machine_keeps_its_warnings(void) {
    static const char *const warnings[] = {"load 1.5", "oversubscribed", "load 2.5"};
    for (uint32_t i = 0; i < 3; i++) {
        g_autoptr(Results) shard = shard_of(i + 1, 3);
        Machine *machine = shard->machines->pdata[0];
        machine->load = i;
        list_add(machine->warnings, warnings[i]);
        save_run(shard, (const char[]){(char)('a' + i), '\0'});
    }
    g_autoptr(Results) merged = merge_shards((const char *const[]){"a", "b", "c", NULL}, NULL);
    g_assert_cmpuint(merged->machines->len, ==, 1);
    const Machine *machine = merged->machines->pdata[0];
    g_assert_cmpfloat(machine->load, ==, 2);
    g_assert_cmpuint(machine->warnings->len, ==, 2);
    g_assert_cmpstr(machine->warnings->pdata[1], ==, "oversubscribed");
}

// Tries to merge this with a sound first shard of two, and frees it.
static void assert_second_refused(Results *second, const char *cause) {
    save_shard(1, 2, "a");
    save_run(second, "b");
    results_free(second);
    g_autoptr(Run) run = RUN_ISOBENCH("merge", "a", "b", "-o", "refused");
    assert_refused(run, cause);
    g_assert_false(g_file_test("refused", G_FILE_TEST_EXISTS));
}

static void test_gaps_and_duplicates(void) {
    assert_second_refused(shard_of(1, 2), "a and b are duplicates: both hold shard 1/2");
    Results *second = shard_of(2, 2);
    made_up_case(second, 2);
    assert_second_refused(second, "duplicate case: \"walkable room-2\"");
    second = shard_of(2, 2);
    g_ptr_array_set_size(second->cases, 0);
    assert_second_refused(second, "\"walkable room-1\" is missing");
    g_autoptr(Run) run = RUN_ISOBENCH("merge", "a", "-o", "refused");
    assert_refused(run, "shard 2/2 is missing");
}

static void test_mixed_runs(void) {
    static const char *const causes[] = {"versions", "commits", "compilers", "flags", "commands", "cases"};
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
        Results *second = shard_of(2, 2);
        const char **texts[] = {&second->build.version, &second->build.commit, &second->build.compiler,
                                &second->build.flags,   &second->command,      (const char **)&second->plan->pdata[2]};
        *texts[i] = JOIN("X", *texts[i] + 1);
        assert_second_refused(second, causes[i]);
    }
    assert_second_refused(shard_of(2, 3), "of 2 and of 3 shards");
    Results *second = shard_of(2, 2);
    second->seed = 7;
    assert_second_refused(second, "seeds 1 and 7");
}

static void test_never_overwrites_unasked(void) {
    save_shard(1, 1, "whole");
    put_text("taken/results.json", "precious");
    g_autoptr(Run) refused = RUN_ISOBENCH("merge", "whole", "-o", "taken");
    assert_refused(refused, "taken: it already holds results.json");
    g_autofree char *text = get_text("taken/results.json");
    g_assert_cmpstr(text, ==, "precious");
    g_autoptr(Run) asked = RUN_ISOBENCH("merge", "whole", "-o", "taken", "--force");
    assert_exit(asked, 0);
    g_autoptr(Results) merged = load_run("taken");
    g_assert_cmpuint(merged->cases->len, ==, 3);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/merge/equals-the-whole-run", test_equals_the_whole_run);
    g_test_add_func("/merge/machines", test_machines_stay_apart);
    g_test_add_func("/merge/warnings", test_one_machine_keeps_its_warnings);
    g_test_add_func("/merge/gaps-and-duplicates", test_gaps_and_duplicates);
    g_test_add_func("/merge/mixed-runs", test_mixed_runs);
    g_test_add_func("/merge/overwrite", test_never_overwrites_unasked);
    return g_test_run();
}
