// Walkable variants whose memory is known, and one that is slow for certain.
#include <isobench/plugin.h>

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#define MEBIBYTE ((size_t)1 << 20)

typedef struct State {
    const iso_mask *mask;
    void *blocks[3];
} State;

// Keeps 3 MiB, got in three ways, and needs 5 MiB more for a moment.
static iso_status prepare(const void *input, const iso_context *context, void **result) {
    (void)context;
    State *state = calloc(1, sizeof *state);
    *state = (State){input, {malloc(MEBIBYTE / 2), aligned_alloc(64, MEBIBYTE), calloc(MEBIBYTE, 1)}};
    state->blocks[0] = realloc(state->blocks[0], MEBIBYTE);
    void *volatile passing = malloc(5 * MEBIBYTE);
    free(passing);
    *result = state;
    return ISO_OK;
}

static void release(void *data) {
    State *state = data;
    for (size_t i = 0; i < 3; i++) {
        free(state->blocks[i]);
    }
    free(state);
}

static iso_status create_scratch(const void *state, const iso_context *context, void **scratch) {
    (void)state;
    *scratch = context->allocator.allocate(context->allocator.user, MEBIBYTE / 4, 16);
    return ISO_OK;
}

static bool nearest(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)scratch;
    return iso_walkable_spiral(((const State *)state)->mask, query, found);
}

static bool sleeps(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)scratch;
    usleep(query->start.x == 7 && query->start.y == 5 ? 30000 : 500);
    return iso_walkable_spiral(state, query, found);
}

// Finds nothing unless its thread is pinned to one processor.
static bool pinned(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)scratch;
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    return CPU_COUNT(&mask) == 1 && iso_walkable_spiral(state, query, found);
}

static const iso_variant variants[] = {
    {"walkable", "known", "exact", NULL, &(const iso_walkable_calls){.nearest = nearest}, prepare, release,
     create_scratch, .release_scratch = free},
    {.problem = "walkable",
     .name = "sleeps",
     .contract = "exact",
     .calls = &(const iso_walkable_calls){.nearest = sleeps}},
    {.problem = "walkable",
     .name = "pinned",
     .contract = "exact",
     .calls = &(const iso_walkable_calls){.nearest = pinned}},
};

ISO_PLUGIN(variants)
