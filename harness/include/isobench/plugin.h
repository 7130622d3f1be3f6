// All that a plug-in needs, in C or C++. It links against nothing:
//
//     static const iso_walkable_calls calls = {.nearest = my_nearest};
//     static const iso_variant variants[] = {
//         {.problem = "walkable", .name = "mine", .contract = "exact", .calls = &calls},
//     };
//     ISO_PLUGIN(variants)
#ifndef ISOBENCH_PLUGIN_H
#define ISOBENCH_PLUGIN_H

#include "isobench/function.h"
#include "isobench/navmesh.h"
#include "isobench/raster.h"
#include "isobench/walkable.h"

// Brings an array of iso_variant. A plug-in may do so many times, beside the macros of function.h and problem.h.
#define ISO_PLUGIN(variants) ISO_ENTER_ARRAY(__LINE__, variants)

#define ISO_ENTER_ARRAY(line, variants) ISO_ENTER(line, 0, variants, sizeof(variants) / sizeof(iso_variant), 0)

#endif
