// The members that the Problems snap and route have in common.
#ifndef HARNESS_PROBLEMS_NAV_MEMBERS_H
#define HARNESS_PROBLEMS_NAV_MEMBERS_H

#include "harness/problems/nav/answers.h"
#include "harness/problems/nav/faults.h"
#include "harness/problems/nav/queries.h"

#define NAV_MEMBERS                                                                                     \
    .kind = &network_kind, .revokes_input = true, .write_queries = nav_write_queries,                   \
    .read_answers = columns_read_answers, .adversarial = nav_adversarial, .from_bytes = nav_from_bytes, \
    .reductions = nav_reductions

#endif
