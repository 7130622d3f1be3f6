// The members that the Problems snap and route have in common.
#ifndef HARNESS_PROBLEMS_NAV_MEMBERS_H
#define HARNESS_PROBLEMS_NAV_MEMBERS_H

#include "harness/problems/nav/answers.h"
#include "harness/problems/nav/faults.h"
#include "harness/problems/nav/queries.h"

#define NAV_MEMBERS                                                                                             \
    .size_unit = "node", .revokes_input = true, .load = nav_load, .free_input = nav_free_input,                 \
    .input_size = nav_input_size, .describe_input = nav_describe_input, .input_file = "input.json",             \
    .write_input = nav_write_input, .write_queries = nav_write_queries, .pack = nav_pack, .unpack = nav_unpack, \
    .read_answers = columns_read_answers, .adversarial = nav_adversarial, .from_bytes = nav_from_bytes,         \
    .reductions = nav_reductions, .generate = nav_generate

#endif
