// The verdict on single answers, given as a command would print them, and how they are drawn.
#include "harness/problems/problems.h"
#include "harness/problems/walkable.h"
#include "tests/support/support.h"

// In a mask of 8x16.
static const iso_point walkable[] = {{1, 0}, {3, 0}, {6, 0}, {2, 15}};

typedef struct Ruling {
    const char *name;
    iso_walkable_query query;
    const char *answer, *reference;
    Verdict verdict;
    double error;
    const char *remark; // in the sketch
} Ruling;

// clang-format off
#define PLAIN {.start = {2, 0}}
#define LIMITED {.start = {2, 0}, .limited = true, .limits = {3, 0, 7, 15}}
#define PLACED {.start = {9, 1}, .place = true, .room = {2, 16, 32, {0, 0, 12, 32}}}

static const Ruling rulings[] = {
    {"identical", PLAIN, "1,0", "1,0", VERDICT_IDENTICAL, 0, "V mine: (1, 0), 1 away"},
    {"tie", PLAIN, "3,0", "1,0", VERDICT_TIE, 0, "  0 # R s V # # . #\n"},
    {"farther", PLAIN, "6,0", "1,0", VERDICT_WORSE, 3, "4 away (squared: 16)"},
    {"nearer", PLAIN, "1,0", "6,0", VERDICT_BETTER, 3, "R theirs: (6, 0)"},
    {"missing", PLAIN, ",", "1,0", VERDICT_WORSE, 0, "\nmine: nothing found"},
    {"reference-missing", PLAIN, "6,0", ",", VERDICT_BETTER, 0, "\ntheirs: nothing found"},
    {"both-missing", PLAIN, ",", ",", VERDICT_IDENTICAL, 0, "\nmine: nothing found"},
    {"blocked", PLAIN, "2,0", "1,0", VERDICT_INVALID, 0, ", blocked"},
    {"wild", PLAIN, "-2147483648,2147483647", "1,0", VERDICT_INVALID, 0, "outside the mask"},
    {"reference-blocked", PLAIN, "1,0", "2,0", VERDICT_BETTER, 1, ", blocked"},
    {"off-limits", LIMITED, "1,0", "3,0", VERDICT_INVALID, 0, "outside the limits"},
    {"reference-off-limits", LIMITED, "3,0", "1,0", VERDICT_BETTER, 0, "limit_left = 3, limit_top = 0"},
    {"barred", {.start = {2, 0}, .bar_top = true}, "1,0", "2,15", VERDICT_INVALID, 0, "barred rows"},
    {"out-of-range", {.start = {6, 4}, .range = 3}, "6,0", ",", VERDICT_WORSE, 0, "out of range"},
    {"rightly-none", {.start = {6, 4}, .range = 3}, ",", "6,0", VERDICT_BETTER, 0, "range = 3"},
    {"placed-farther", PLACED, "2,0", "6,0", VERDICT_WORSE, 2, "resolution = 2"},
    {"placed-within-the-pixel", PLACED, "7,1", "6,0", VERDICT_TIE, 0, "@"},
    {"placed-on-an-edge", PLACED, "12,0", "2,0", VERDICT_WORSE, 1, "not inside the edges"},
    {"placed-in-mask-coordinates", PLACED, "1,0", "6,0", VERDICT_INVALID, 0, ", blocked"},
};
// clang-format on

static Workload *workload_of(const iso_walkable_query *query) {
    Room *room = room_new(8, 16, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(walkable); i++) {
        room_row(room, walkable[i].y)[walkable[i].x] = UINT8_MAX;
    }
    Array queries = ARRAY_OF(iso_walkable_query);
    g_assert_true(array_append(&queries, query, 1, NULL));
    return workload_new(&walkable_problem, room, 1, queries);
}

static Answers *parse(const Workload *workload, const char *row, GError **error) {
    g_autofree char *output = g_strconcat("x,y\n", row, "\n", NULL);
    g_autoptr(Answers) answers = answers_new();
    return walkable_problem.answers.read(workload, output, strlen(output), answers, error) ? g_steal_pointer(&answers)
                                                                                           : NULL;
}

static void test_ruling(const void *data) {
    const Ruling *ruling = data;
    g_autoptr(Workload) workload = workload_of(&ruling->query);
    g_autoptr(Answers) answers = parse(workload, ruling->answer, NULL);
    g_autoptr(Answers) reference = parse(workload, ruling->reference, NULL);
    const Comparison comparison = {workload, "mine", "theirs", answers, .reference = reference};
    Tally tally = {0};
    walkable_problem.answers.judge(&comparison, 0, &tally);
    g_assert_cmpstr(verdict_name(tally_verdict(&tally)), ==, verdict_name(ruling->verdict));
    g_assert_cmpfloat(tally.error_sum, ==, ruling->error);

    const char *sketch = comparison_sketch(&comparison);
    g_autoptr(Picture) picture = comparison_picture(&comparison);
    assert_contains(sketch, ruling->remark);
    g_assert_nonnull(picture);
}

static void test_unreadable_answers(void) {
    static const char *const rows[] = {"1,", ",1", "1.5,0", "None,None", "2147483648,0"};
    g_autoptr(Workload) workload = workload_of(&rulings[0].query);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Answers) answers = parse(workload, rows[i], &error);
        g_assert_null(answers);
        assert_contains(error->message, "line 2");
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(rulings); i++) {
        g_autofree char *path = g_strconcat("/walkable/judging/", rulings[i].name, NULL);
        g_test_add_data_func(path, &rulings[i], test_ruling);
    }
    g_test_add_func("/walkable/judging/unreadable-answers", test_unreadable_answers);
    return g_test_run();
}
