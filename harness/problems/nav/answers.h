// The answers of snap and route: asking for them, printing and reading them, and judging them.
#ifndef HARNESS_PROBLEMS_NAV_ANSWERS_H
#define HARNESS_PROBLEMS_NAV_ANSWERS_H

#include "harness/problems/columns.h"
#include "harness/problems/inputs/network.h"

// How one answer compares with the reference's; the arguments of tally_add.
typedef struct Judgement {
    Verdict verdict;
    double error;
} Judgement;

// What a command's node number becomes if it is negative or too large. No network has it.
#define NAV_IMPOSSIBLE_NODE (ISO_NO_NODE - 1)

static inline uint32_t nav_node_from_number(double number) {
    return number >= 0 && number < NAV_IMPOSSIBLE_NODE ? (uint32_t)number : NAV_IMPOSSIBLE_NODE;
}

// A snap answer is a node number, or ISO_NO_NODE.
static inline uint32_t snap_answer_at(const Answers *answers, size_t query) {
    return *(const uint32_t *)answers_at(answers, query).bytes;
}

size_t snap_answer_capacity(const void *view, const void *query);
iso_status snap_answer(const Prepared *prepared, void *scratch, const void *query, iso_output *output);
extern const AnswerColumns snap_answer_columns;
Judgement snap_compare(const Comparison *comparison, size_t query);
char *snap_describe_answer(const Workload *workload, const Answers *answers, size_t query);

// A route answer as its variant gave it, sound or not.
typedef struct Route {
    const uint32_t *nodes;
    uint32_t length;         // 0 if there is no path
    uint32_t claimed_length; // differs from `length` in a faulty answer
    double cost;
} Route;

Route route_from_answer(Answer answer);

static inline Route route_answer_at(const Answers *answers, size_t query) {
    return route_from_answer(answers_at(answers, query));
}

size_t route_answer_capacity(const void *view, const void *query);
iso_status route_answer(const Prepared *prepared, void *scratch, const void *query, iso_output *output);
bool route_write_answers(const Workload *workload, const Answers *answers, FILE *stream, GError **error);
extern const AnswerColumns route_answer_columns;
Judgement route_compare(const Comparison *comparison, size_t query);
char *route_describe_answer(const Workload *workload, const Answers *answers, size_t query);

bool route_move_queries(Workload *workload, GError **error);
// As route_write_answers, with the columns of --straighten.
bool route_write_walks(const Workload *workload, const Answers *answers, FILE *stream, GError **error);

#endif
