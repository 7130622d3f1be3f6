// The problems "snap", "route" and "walk".
#ifndef HARNESS_PROBLEMS_NAV_H
#define HARNESS_PROBLEMS_NAV_H

#include "harness/problems/inputs/network.h"

extern const Problem snap_problem, route_problem, walk_problem;

// As the contracts round it. The judge does not share this with the variants that it judges.
static inline float nav_squared_distance(iso_vec3 a, iso_vec3 b) {
    const iso_vec3 offset = {a.x - b.x, a.y - b.y, a.z - b.z};
    return (offset.x * offset.x + offset.y * offset.y) + offset.z * offset.z;
}

// A snap answer is a node number, or ISO_NO_NODE.
static inline uint32_t snap_answer_at(const Answers *answers, size_t query) {
    return *(const uint32_t *)answers_at(answers, query).bytes;
}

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

#endif
