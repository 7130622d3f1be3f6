#include "harness/model/defaults.h"

#include "datasets/common/number.h"

iso_bytes *bytes_input_new(const void *bytes, size_t size, GError **error) {
    iso_bytes *input = try_allocate(sizeof *input + size, 1, error);
    if (input != NULL) {
        *input = (iso_bytes){bytes != NULL ? memcpy(input + 1, bytes, size) : input + 1, size};
    }
    return input;
}

// As it is: a packed file may be just what the function wants.
static void *load(const Problem *problem, const char *path, double scale, GError **error) {
    (void)problem;
    (void)scale;
    g_autofree char *bytes = NULL;
    gsize size = 0;
    return g_file_get_contents(g_str_equal(path, "-") ? "/dev/stdin" : path, &bytes, &size, error)
               ? bytes_input_new(bytes, size, error)
               : NULL;
}

static uint64_t input_size(const void *input) {
    return ((const iso_bytes *)input)->size;
}

static char *describe_input(const void *input) {
    return g_strdup_printf("%s byte%s", format_count(input_size(input)).text, input_size(input) == 1 ? "" : "s");
}

static void write_input(const void *input, FILE *stream) {
    fwrite(((const iso_bytes *)input)->data, 1, input_size(input), stream);
}

static size_t pack(const void *input, Block blocks[MAX_BLOCKS]) {
    blocks[0] = (Block){input, sizeof(iso_bytes)};
    blocks[1] = (Block){((const iso_bytes *)input)->data, input_size(input)};
    return 2;
}

static void *unpack(const Block *blocks) {
    return g_memdup2(&(iso_bytes){blocks[1].bytes, blocks[1].size}, sizeof(iso_bytes));
}

static bool default_queries(const Problem *problem, const void *input, Random *random, size_t count, Array *queries,
                            GError **error) {
    (void)problem, (void)input, (void)random, (void)count;
    return array_append(queries, "", 1, error);
}

Workload *bytes_workload_new(const Problem *problem, const void *bytes, size_t size) {
    iso_bytes *input = bytes_input_new(bytes, size, NULL);
    return input != NULL ? workload_new(problem, input, 1, (Array){g_malloc0(1), 1, 1, 1}) : NULL;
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
    DEFAULT(size_unit, "byte");
    DEFAULT(answer_noun, "answers");
    DEFAULT(error_unit, "bytes");
    DEFAULT(load, load);
    DEFAULT(free_input, g_free);
    DEFAULT(input_size, input_size);
    DEFAULT(describe_input, describe_input);
    DEFAULT(input_file, "input.bin");
    DEFAULT(write_input, write_input);
    DEFAULT(query_size, 1);
    DEFAULT(default_queries, default_queries);
    DEFAULT(describe_query, describe_query);
    DEFAULT(pack, pack);
    DEFAULT(unpack, unpack);
    DEFAULT(write_answers, write_answers);
    DEFAULT(read_answers, read_answers);
    DEFAULT(judge, judge);
}
