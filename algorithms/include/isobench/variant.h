// The one interface behind built-in variants, peers and plug-ins.
#ifndef ISOBENCH_VARIANT_H
#define ISOBENCH_VARIANT_H

#include "isobench/base.h"

struct iso_output;

// For a member that was added later, so that C++ compilers do not warn of the initialisers that leave it out.
#if defined(__cplusplus) && __cplusplus >= 201402L
#define ISO_ADDED = {}
#else
#define ISO_ADDED
#endif

// An implementation that prepares once per input and then answers queries. Its problem's header (walkable.h, raster.h
// or nav.h) gives the type of `input` and of `calls`. Later versions add members at the end.
typedef struct iso_variant {
    const char *problem;  // such as "walkable"
    const char *name;     // unique within the problem, without commas
    const char *contract; // the answers that it claims to give, by default "exact"; "none" for an approximation
    const char *summary;  // one line for `isobench list`; may be NULL

    // The problem's query functions. They run on several threads at once and must not change the state.
    const void *calls;

    // The input is read-only. The state may point into a mask or a map, but not into a network, which is gone when
    // this returns. Without `prepare`, the state is the input itself, and even a network stays.
    iso_status (*prepare)(const void *input, const iso_context *context, void **state);
    void (*release)(void *state);

    // Optional working memory: each thread gets its own and passes it to its queries.
    iso_status (*create_scratch)(const void *state, const iso_context *context, void **scratch);
    void (*release_scratch)(void *scratch);

    // In place of `calls`, for a problem of function.h or problem.h. Their macros fill it in.
    void (*answer)(const void *state, void *scratch, const void *query, struct iso_output *output) ISO_ADDED;
    // Optional with `answer`: work around each call that is not timed. What `set_up` returns is that call's scratch.
    // `clean_up` releases it, and may first add to the answer. Several calls may be set up at once.
    void *(*set_up)(const void *state, const void *query)ISO_ADDED;
    void (*clean_up)(void *made, const void *query, struct iso_output *output) ISO_ADDED;
} iso_variant;

#endif
