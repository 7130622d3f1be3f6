// The verdict on single answers, given as a command would print them.
#include "harness/problems/problems.h"
#include "tests/support/nav_cases.h"

// A square with two cheapest ways from 0 to 3 and a dear diagonal, and another world.
static const char network[] =
    "'worlds':[{'name':'a','points':[[0,0,0],[2,0,0],[0,0,2],[2,0,2]]},{'name':'b','points':[[0,0,0]]}],"
    "'edges':[[0,1,2],[1,3,2],[0,2,2],[2,3,2],[0,3,7]],'arcs':[[4,0,0]]";

typedef struct Ruling {
    const char *answer, *reference;
    Verdict verdict;
    double error;
} Ruling;

static Answers *parse(const Workload *workload, const char *row, GError **error) {
    const char *header = workload->problem == &snap_problem ? "node,x,y,z\n" : "cost,points,nodes\n";
    g_autofree char *output = g_strconcat(header, row, "\n", NULL);
    g_autoptr(Answers) answers = answers_new();
    const bool read = workload->problem->answers.read(workload, output, strlen(output), answers, error);
    return read ? g_steal_pointer(&answers) : NULL;
}

static void assert_ruling(const Workload *workload, const char *reference_name, const char *exact_row, Ruling ruling) {
    g_autoptr(Answers) answers = parse(workload, ruling.answer, NULL);
    g_autoptr(Answers) reference = parse(workload, ruling.reference, NULL);
    g_autoptr(Answers) exact = parse(workload, exact_row, NULL);
    const Tally tally = nav_tally(workload, answers, reference_name, reference, exact);
    g_test_message("%s against %s", ruling.answer, ruling.reference);
    g_assert_cmpstr(verdict_name(tally_verdict(&tally)), ==, verdict_name(ruling.verdict));
    g_assert_cmpfloat(tally.error_sum, ==, ruling.error);

    const Comparison comparison = {.workload = workload,
                                   .variant_name = "mine",
                                   .reference_name = reference_name,
                                   .answers = answers,
                                   .reference = reference,
                                   .exact = exact};
    const char *sketch = comparison_sketch(&comparison);
    g_autoptr(Picture) picture = comparison_picture(&comparison);
    assert_contains(sketch, "\nmine: ");
    g_assert_nonnull(picture);
}

static void test_snap(void) {
    static const Ruling rulings[] = {
        {"0,0,0,0", "0,,,", VERDICT_IDENTICAL, 0}, {"1,,,", "0,,,", VERDICT_TIE, 0},
        {",,,", "0,,,", VERDICT_WORSE, 0},         {"0,,,", ",,,", VERDICT_BETTER, 0},
        {"4,,,", "0,,,", VERDICT_INVALID, 0},      {"5,,,", "0,,,", VERDICT_INVALID, 0},
        {"-1,,,", "0,,,", VERDICT_INVALID, 0},     {"0,,,", "99,,,", VERDICT_BETTER, 0},
    };
    g_autoptr(Workload) midway = nav_case(&snap_problem, network, "a,1,0,0");
    for (size_t i = 0; i < G_N_ELEMENTS(rulings); i++) {
        assert_ruling(midway, "scan", "0,,,", rulings[i]);
    }
    g_autoptr(Workload) outside = nav_case(&snap_problem, network, "a,-1,0,0");
    assert_ruling(outside, "scan", "0,,,", (Ruling){"1,,,", "0,,,", VERDICT_WORSE, 2});
    assert_ruling(outside, "skelerealms", "0,,,", (Ruling){"0,,,", "1,,,", VERDICT_BETTER, 2});
}

static void test_route_against_exact(void) {
    static const char exact[] = "4,3,0 1 3";
    static const Ruling rulings[] = {
        {exact, exact, VERDICT_IDENTICAL, 0},
        {"4,3,0 2 3", exact, VERDICT_IDENTICAL, 0},
        {"4.000000001,3,0 2 3", exact, VERDICT_IDENTICAL, 0},
        {"7,2,0 3", exact, VERDICT_WORSE, 3},
        {"2,2,1 3", exact, VERDICT_WORSE, 0},   // cheaper, but from another node
        {"4,3,3 1 0", exact, VERDICT_WORSE, 0}, // goal first
        {",,", exact, VERDICT_WORSE, 0},
        {",0,", exact, VERDICT_WORSE, 0},
        {"4.00000001,3,0 1 3", exact, VERDICT_INVALID, 0},
        {"4,2,0 1 3", exact, VERDICT_INVALID, 0},
        {"4,4,0 1 2 3", exact, VERDICT_INVALID, 0},
        {"0,2,0 4", exact, VERDICT_INVALID, 0}, // against a one-way arc
        {"4,3,0 5 3", exact, VERDICT_INVALID, 0},
        {"0,1,-1", exact, VERDICT_INVALID, 0},
    };
    g_autoptr(Workload) workload = nav_case(&route_problem, network, "a,0,0,0,a,2,0,2");
    for (size_t i = 0; i < G_N_ELEMENTS(rulings); i++) {
        assert_ruling(workload, "dijkstra", exact, rulings[i]);
    }
}

static void test_route_against_legacy(void) {
    static const Ruling rulings[] = {
        {"7,2,0 3", "7,2,0 3", VERDICT_IDENTICAL, 0}, {"4,3,0 2 3", "4,3,0 1 3", VERDICT_TIE, 0},
        {"4,3,0 2 3", "7,2,0 3", VERDICT_BETTER, 3},  {"7,2,0 3", "2,2,1 3", VERDICT_BETTER, 0},
        {"7,2,0 3", ",,", VERDICT_BETTER, 0},         {",,", "2,2,1 3", VERDICT_WORSE, 0},
        {"2,2,2 3", "2,2,1 3", VERDICT_TIE, 0},       {"0,1,3", "2,2,1 3", VERDICT_WORSE, 0},
    };
    g_autoptr(Workload) workload = nav_case(&route_problem, network, "a,0,0,0,a,2,0,2");
    for (size_t i = 0; i < G_N_ELEMENTS(rulings); i++) {
        assert_ruling(workload, "skelerealms", "4,3,0 1 3", rulings[i]);
    }
    g_autoptr(Workload) unreachable = nav_case(&route_problem, network, "a,0,0,0,b,0,0,0");
    assert_ruling(unreachable, "skelerealms", ",,", (Ruling){",,", "2,2,0 1", VERDICT_BETTER, 0});
}

static void test_rubbish(void) {
    static const char *const cases[][2] = {
        {"4,3,0 one 3", "line 2: nodes holds \"one\""},
        {",3,0 1 3", "line 2: cost is empty"},
    };
    g_autoptr(Workload) workload = nav_case(&route_problem, network, "a,0,0,0,a,2,0,2");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(parse(workload, cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_second_batch_of_a_command(void) {
    static const char output[] = "node,x,y,z\n0,,,\n";
    g_autoptr(Workload) batch = nav_case(&snap_problem, network, "a,1,0,0");
    g_autoptr(Answers) answers = answers_new();
    g_assert_true(snap_problem.answers.read(batch, output, strlen(output), answers, NULL));
    g_assert_true(snap_problem.answers.read(batch, output, strlen(output), answers, NULL));
    g_assert_cmpuint(answers_count(answers), ==, 2);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/nav-judging/snap", test_snap);
    g_test_add_func("/nav-judging/route-against-exact", test_route_against_exact);
    g_test_add_func("/nav-judging/route-against-legacy", test_route_against_legacy);
    g_test_add_func("/nav-judging/rubbish", test_rubbish);
    g_test_add_func("/nav-judging/second-batch-of-a-command", test_second_batch_of_a_command);
    return g_test_run();
}
