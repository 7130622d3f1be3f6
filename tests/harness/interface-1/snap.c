// A variant of "snap": the node of a world that is nearest to a position. Put your own search in place of this one.
//
// The contract "exact" wants the least squared distance, with every step in float and summed as below, and of equally
// near nodes the lowest number.
#include <isobench/plugin.h>

#include <stdlib.h>

// The network is gone once `prepare` returns, so the state holds copies of what queries need.
typedef struct State {
    uint32_t world_count;
    uint32_t *world_starts;
    iso_vec3 *positions;
} State;

static void release(void *memory) {
    State *state = memory;
    free(state->world_starts);
    free(state->positions);
    free(state);
}

// Runs once per network and is timed apart from the queries: build your index here.
static iso_status prepare(const void *input, const iso_context *context, void **memory) {
    (void)context;
    const iso_network *network = input;
    State *state = malloc(sizeof *state);
    if (state == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    state->world_count = network->world_count;
    state->world_starts = calloc(network->world_count + (size_t)1, sizeof *state->world_starts);
    state->positions = calloc(network->node_count + (size_t)1, sizeof *state->positions);
    if (state->world_starts == NULL || state->positions == NULL) {
        release(state);
        return ISO_OUT_OF_MEMORY;
    }
    for (uint32_t world = 0; world < network->world_count; world++) {
        state->world_starts[world + 1] = network->world_starts[world + 1];
    }
    for (uint32_t node = 0; node < network->node_count; node++) {
        state->positions[node] = network->positions[node];
    }
    *memory = state;
    return ISO_OK;
}

// Runs on several threads at once, so it must not change the state.
static uint32_t snap(const void *memory, void *scratch, const iso_location *location) {
    (void)scratch;
    const State *state = memory;
    if (location->world >= state->world_count) {
        return ISO_NO_NODE;
    }
    uint32_t nearest = ISO_NO_NODE;
    float least = 0;
    for (uint32_t node = state->world_starts[location->world]; node < state->world_starts[location->world + 1];
         node++) {
        const float dx = state->positions[node].x - location->position.x;
        const float dy = state->positions[node].y - location->position.y;
        const float dz = state->positions[node].z - location->position.z;
        const float distance = (dx * dx + dy * dy) + dz * dz;
        if (nearest == ISO_NO_NODE || distance < least) {
            nearest = node;
            least = distance;
        }
    }
    return nearest;
}

static const iso_snap_calls calls = {.snap = snap};

static const iso_variant variants[] = {
    {.problem = "snap", .name = "frozen", .contract = "exact", .calls = &calls, .prepare = prepare, .release = release},
};

ISO_PLUGIN(variants)
