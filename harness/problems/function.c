// The problem "function": any function from bytes to bytes. The first variant is the reference.
#include "harness/problems/drawn/choices.h"
#include "harness/problems/inputs/bytes.h"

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

static void judge(const Comparison *comparison, size_t query, Tally *tally) {
    const size_t count =
        count_differing_bytes(answers_at(comparison->answers, query), answers_at(comparison->reference, query));
    tally_add(tally, count == 0 ? VERDICT_IDENTICAL : VERDICT_WORSE, (double)count);
}

static void explain(const Comparison *comparison, GString *text) {
    describe_elements(ISO_BYTES, comparison, text);
}

const Problem function_problem = {
    .name = "function",
    .summary = "any function from bytes to bytes, which --plugin or --command brings",
    .kind = &bytes_kind,
    .queries = &piece_queries,
    .answers = {.noun = "answers",
                .error_unit = "bytes",
                .write = write_answers,
                .read = read_answers,
                .judge = judge,
                .explain = explain},
    .cases = &bytes_cases,
    .suite = bytes_suite,
    .contracts = plain_contracts,
    .variants = (const iso_variant *const[]){NULL},
    .sets_aside = true,
};
