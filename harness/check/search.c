#include "harness/check/search.h"

#include "harness/check/judge.h"
#include "harness/worker/host.h"
#include "harness/worker/plugin.h"

#include <setjmp.h>
#include <signal.h>

__attribute__((weak)) int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*run)(const uint8_t *bytes, size_t size));

typedef struct Code {
    char *library;
    const iso_variant *variant;
} Code;

typedef struct Pair {
    Code tried, reference;
    gboolean sets_aside, same_bytes;
    guint32 allowed;
    double tolerance;
} Pair;

// libFuzzer's callback takes no argument of ours.
static struct {
    Problem problem;
    GArray *pairs;
    sigjmp_buf *escape; // while a reference runs that may die
    struct sigaction handlers[NSIG];
    Host host; // this and its answers are freed also after a jump out of a reference
    Answers *answers;
} search;

// A new process for each case that is set aside would leave little time for the others.
static void escape_from_reference(int number) {
    if (search.escape != NULL) {
        siglongjmp(*search.escape, 1);
    }
    sigaction(number, &search.handlers[number], NULL);
    if (number == SIGABRT) {
        raise(number); // the others come again by themselves
    }
}

static void keep_answer(size_t query, Answer answer, void *answers) {
    (void)query;
    answers_append(answers, answer, NULL);
}

static void end_run(void) {
    host_clear(&search.host);
    g_clear_pointer(&search.answers, answers_free);
}

// NULL if the code gives no answers.
static Answers *answer(const Code *code, const Workload *workload) {
    Host *host = &search.host;
    host_init(host, workload->problem, code->library, code->variant);
    search.answers = answers_new();
    Block blocks[MAX_BLOCKS + 1];
    bool answered = host_load(host, blocks, workload_pack(workload, blocks), NULL) && host_prepare(host, 1, false, 0);
    for (size_t query = 0; answered && query < workload->queries.count; query++) {
        answered = host_answer(host, query, 1, keep_answer, search.answers) && answers_count(search.answers) > query;
    }
    Answers *answers = answered ? g_steal_pointer(&search.answers) : NULL;
    end_run();
    return answers;
}

static Answers *ask_reference(const Pair *pair, const Workload *workload) {
    const int deaths[] = {SIGSEGV, SIGABRT, SIGFPE};
    static bool watching; // not before libFuzzer has set its own handlers
    for (size_t i = 0; !watching && i < G_N_ELEMENTS(deaths); i++) {
        const struct sigaction action = {.sa_handler = escape_from_reference, .sa_flags = SA_NODEFER | SA_ONSTACK};
        sigaction(deaths[i], &action, &search.handlers[deaths[i]]);
    }
    watching = true;
    sigjmp_buf escape;
    if (sigsetjmp(escape, 0) != 0) {
        search.escape = NULL;
        end_run();
        return NULL;
    }
    search.escape = pair->sets_aside ? &escape : NULL;
    Answers *answers = answer(&pair->reference, workload);
    search.escape = NULL;
    return answers;
}

static bool passes(const Pair *pair, const Workload *workload) {
    const Problem *problem = &search.problem;
    const iso_variant *judge = pair->reference.variant;
    g_autoptr(Answers) reference = judge != NULL ? ask_reference(pair, workload) : NULL;
    if (judge != NULL && reference == NULL) {
        return true;
    }
    g_autoptr(Answers) answers = answer(&pair->tried, workload);
    if (judge == NULL || answers == NULL) {
        return judge == NULL || answers != NULL;
    }
    const bool needs_exact = problem->answers.needs_exact && judge != problem->variants[0];
    g_autoptr(Answers) exact = needs_exact ? answer(&(Code){NULL, problem->variants[0]}, workload) : NULL;
    const Comparison comparison = {.workload = workload,
                                   .variant_name = pair->tried.variant->name,
                                   .reference_name = judge->name,
                                   .answers = answers,
                                   .reference = reference,
                                   .exact = exact != NULL ? exact : reference,
                                   .contract = find_contract(problem, judge->contract, NULL),
                                   .same_bytes = pair->same_bytes};
    const Verdicts verdicts = judge_answers(&comparison, 0, workload->queries.count, pair->tolerance);
    return verdicts_pass(&verdicts, pair->allowed);
}

// libFuzzer begins with no bytes in every process, so those must not end it.
static int try_bytes(const uint8_t *bytes, size_t size) {
    g_autoptr(Workload) workload = size > 0 ? search.problem.cases->from_bytes(&search.problem, bytes, size) : NULL;
    for (guint i = 0; workload != NULL && i < search.pairs->len; i++) {
        if (!passes(&g_array_index(search.pairs, Pair, i), workload)) {
            abort();
        }
    }
    return 0;
}

static bool load_code(Code *code, const char *name, GError **error) {
    code->variant = *name != '\0' ? load_variant(&search.problem, name, code->library, error) : NULL;
    if (*code->library == '\0') {
        g_clear_pointer(&code->library, g_free);
    }
    return *name == '\0' || code->variant != NULL;
}

static bool read_plan(const char *text, GError **error) {
    g_autoptr(GVariant) plan = g_variant_parse(G_VARIANT_TYPE(SEARCH_PLAN), text, NULL, NULL, error);
    if (plan == NULL) {
        return false;
    }
    g_autoptr(GVariantIter) flags = NULL;
    g_autoptr(GVariantIter) trials = NULL;
    g_variant_get(plan, SEARCH_PLAN, &flags, &trials);
    search.problem.flag_values = g_hash_table_new(g_str_hash, g_str_equal);
    for (char *name = NULL, *value = NULL; g_variant_iter_next(flags, "{ss}", &name, &value);) {
        g_hash_table_insert(search.problem.flag_values, name, value);
    }
    search.pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    Pair pair;
    for (const char *name = NULL, *reference = NULL;
         g_variant_iter_next(trials, "(s&ss&sbbud)", &pair.tried.library, &name, &pair.reference.library, &reference,
                             &pair.sets_aside, &pair.same_bytes, &pair.allowed, &pair.tolerance);) {
        if (!load_code(&pair.tried, name, error) || !load_code(&pair.reference, reference, error)) {
            return false;
        }
        g_array_append_val(search.pairs, pair);
    }
    return true;
}

int search_serve(const Problem *(*find)(const char *name, const char *library), int argc, char **argv) {
    g_unsetenv("LD_PRELOAD"); // for the program that names places in the code
    fences_stop_protecting();
    const Problem *problem = find(argv[0], argv[1]);
    g_autoptr(GError) error = NULL;
    if (problem == NULL || LLVMFuzzerRunDriver == NULL) {
        fputs("libFuzzer or the problem is not loaded\n", stderr);
        return EXIT_FAILURE;
    }
    argc -= 2;
    argv += 2; // libFuzzer takes the plan for the program's name
    search.problem = *problem;
    if (!read_plan(argv[0], &error)) {
        fprintf(stderr, "%s\n", error->message);
        return EXIT_FAILURE;
    }
    return LLVMFuzzerRunDriver(&argc, &argv, try_bytes);
}
