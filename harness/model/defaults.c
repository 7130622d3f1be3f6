#include "harness/model/defaults.h"

static bool default_queries(const Problem *problem, const void *input, Random *random, size_t count, Array *queries,
                            GError **error) {
    (void)problem, (void)input, (void)random, (void)count;
    return array_append(queries, "", 1, error);
}

static char *describe_query(const void *input, const void *query) {
    (void)input, (void)query;
    return g_strdup("the whole input");
}

static bool write_answers(const Workload *workload, const Answers *answers, FILE *stream, GError **error) {
    (void)workload, (void)error;
    fwrite(answers_at(answers, 0).bytes, 1, answers_at(answers, 0).size, stream);
    return true;
}

static bool read_answers(const Workload *workload, const char *output, size_t length, Answers *answers,
                         GError **error) {
    (void)workload;
    return answers_append(answers, (Answer){output, length}, error);
}

size_t count_differing_bytes(Answer first, Answer second) {
    const size_t shared = MIN(first.size, second.size);
    size_t count = MAX(first.size, second.size) - shared;
    if (shared > 0 && memcmp(first.bytes, second.bytes, shared) != 0) {
        for (size_t i = 0; i < shared; i++) {
            count += ((const char *)first.bytes)[i] != ((const char *)second.bytes)[i];
        }
    }
    return count;
}

static void judge(const Comparison *comparison, size_t query, Tally *tally) {
    const size_t count =
        count_differing_bytes(answers_at(comparison->answers, query), answers_at(comparison->reference, query));
    tally_add(tally, count == 0 ? VERDICT_IDENTICAL : VERDICT_WORSE, (double)count);
}

#define DEFAULT(member, value) (problem->member = problem->member ? problem->member : (value))

// NOLINTNEXTLINE(readability-function-cognitive-complexity): one table
void problem_add_defaults(Problem *problem) {
    static const Contract contracts[] = {{"exact", FIRST_CLAIMANT, "the answers of the first variant"}, {0}};
    static const iso_variant *const no_variants[] = {NULL};
    static const SuiteInput no_suite[] = {{0}};
    DEFAULT(contracts, contracts);
    DEFAULT(variants, no_variants);
    DEFAULT(suite, no_suite);
    DEFAULT(answer_noun, "answers");
    DEFAULT(error_unit, "bytes");
    DEFAULT(query_size, 1);
    DEFAULT(default_queries, default_queries);
    DEFAULT(describe_query, describe_query);
    DEFAULT(write_answers, write_answers);
    DEFAULT(read_answers, read_answers);
    DEFAULT(judge, judge);
}
