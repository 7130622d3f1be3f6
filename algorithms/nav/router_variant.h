// Wraps the typed functions of the router iso_TYPE as the variant iso_route_NAME_variant.
#ifndef ISOBENCH_NAV_ROUTER_VARIANT_H
#define ISOBENCH_NAV_ROUTER_VARIANT_H

#include "common/allocate.h"
#include "isobench/routing.h"

#define ISO_DEFINE_ROUTER(NAME, TYPE, CONTRACT, SUMMARY)                                                       \
    static iso_status NAME##_prepare(const void *input, const iso_context *context, void **state) {            \
        iso_##TYPE *router = NULL;                                                                             \
        const iso_status status = iso_##TYPE##_create(input, context, &router);                                \
        *state = router;                                                                                       \
        return status;                                                                                         \
    }                                                                                                          \
    static iso_status NAME##_create_scratch(const void *state, const iso_context *context, void **scratch) {   \
        iso_##TYPE##_scratch *typed = NULL;                                                                    \
        const iso_status status = iso_##TYPE##_create_scratch(state, context, &typed);                         \
        *scratch = typed;                                                                                      \
        return status;                                                                                         \
    }                                                                                                          \
    static void NAME##_route(const void *state, void *scratch, const iso_route_query *query, iso_path *path) { \
        iso_##TYPE##_route(state, scratch, query, ISO_START_FIRST, path);                                      \
    }                                                                                                          \
    const iso_variant iso_route_##NAME##_variant = {                                                           \
        .problem = "route",                                                                                    \
        .name = #NAME,                                                                                         \
        .contract = (CONTRACT),                                                                                \
        .summary = (SUMMARY),                                                                                  \
        .calls = &(const iso_route_calls){NAME##_route},                                                       \
        .prepare = NAME##_prepare,                                                                             \
        .release = iso_object_destroy,                                                                         \
        .create_scratch = NAME##_create_scratch,                                                               \
        .release_scratch = iso_object_destroy,                                                                 \
    }

#endif
