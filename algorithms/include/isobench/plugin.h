// All that a plug-in needs, in C or C++. It links against nothing:
//
//     static const iso_walkable_calls calls = {.nearest = my_nearest};
//     static const iso_variant variants[] = {
//         {.problem = "walkable", .name = "mine", .contract = "exact", .calls = &calls},
//     };
//     ISO_PLUGIN(variants)
#ifndef ISOBENCH_PLUGIN_H
#define ISOBENCH_PLUGIN_H

#include "isobench/nav.h"
#include "isobench/raster.h"
#include "isobench/variant.h"
#include "isobench/walkable.h"

// Covers iso_variant, iso_context and every problem's input, query and calls.
#define ISO_PLUGIN_VERSION 1

// Exported under the name `isobench_plugin`. The version comes first in every version.
typedef struct iso_plugin {
    uint32_t version;
    uint32_t variant_count;
    const iso_variant *variants;
} iso_plugin;

#ifdef __cplusplus
#define ISO_PLUGIN_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define ISO_PLUGIN_EXPORT __attribute__((visibility("default")))
#endif

// Exports an array of iso_variant. Use it once in a plug-in.
#define ISO_PLUGIN(variants)                                                                                          \
    ISO_PLUGIN_EXPORT const iso_plugin isobench_plugin = {ISO_PLUGIN_VERSION, sizeof(variants) / sizeof(iso_variant), \
                                                          variants};

#endif
