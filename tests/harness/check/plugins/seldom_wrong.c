// Variants of walkable whose faults show only far away, after updates, or by a pixel.
#include <isobench/plugin.h>
#include <stdlib.h>

typedef struct State {
    iso_mask mask;
    iso_tile_index *index;
    iso_rect pending;
} State;

static const iso_rect nothing = {0, 0, -1, -1};

static iso_status prepare(const void *input, const iso_context *context, void **made) {
    State *state = *made = calloc(1, sizeof *state);
    if (state == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    *state = (State){*(const iso_mask *)input, NULL, nothing};
    return iso_tile_index_create(&state->mask, context, &state->index);
}

static void release(void *state) {
    iso_tile_index_destroy(((State *)state)->index);
    free(state);
}

static bool plain(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)scratch;
    return iso_tile_index_nearest(((const State *)state)->index, query, found);
}

static bool short_sighted(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    iso_walkable_query near = *query;
    near.range = 1450;
    return plain(state, scratch, &near, found);
}

// Prefers the walkable pixel to the right of the nearest.
static bool beside(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    const bool any = plain(state, scratch, query, found);
    if (any) {
        found->x += iso_mask_is_walkable(&((const State *)state)->mask, (iso_point){found->x + 1, found->y});
    }
    return any;
}

// Squares in 32 bits, as the search of AGS does.
static bool overflowing(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    return plain(state, scratch, query, found) && iso_squared_distance(query->start, *found) <= INT32_MAX;
}

static void update(void *state, iso_rect changed) {
    iso_tile_index_update(((State *)state)->index, changed);
}

static void ignore_update(void *state, iso_rect changed) {
    (void)state;
    (void)changed;
}

// Puts an update off until the next query, and so loses the first of two. For one thread.
static void defer_update(void *state, iso_rect changed) {
    ((State *)state)->pending = changed;
}

static bool catch_up(const void *made, void *scratch, const iso_walkable_query *query, iso_point *found) {
    State *state = (State *)made;
    if (!iso_rect_is_empty(state->pending)) {
        update(state, state->pending);
        state->pending = nothing;
    }
    return plain(state, scratch, query, found);
}

#define VARIANT(name, contract, search, updating) \
    { "walkable", name, contract, .calls = &(const iso_walkable_calls){search, updating}, prepare, .release = release }

static const iso_variant variants[] = {
    VARIANT("short-sighted", "exact", short_sighted, NULL),
    VARIANT("beside", "exact", beside, NULL),
    VARIANT("roughly", "none", beside, NULL),
    VARIANT("overflowing", "exact", overflowing, NULL),
    VARIANT("fresh", "exact", plain, update),
    VARIANT("stale", "exact", plain, ignore_update),
    VARIANT("forgetful", "exact", catch_up, defer_update),
};
ISO_PLUGIN(variants)
