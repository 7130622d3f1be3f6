// A path u, v, w needs no shortcut when v is contracted if there is a witness: a path from u to w that avoids v and
// costs no more. The usual way to look for them is a Dijkstra search from each neighbour of v. This file searches from
// all neighbours at once. Each node within two arcs of v gets a row of distances, with a lane for each neighbour, and
// rows are relaxed whole, as in Bellman and Ford's method: no queue, no unpredictable branch, several lanes an
// instruction. A witness that is missed only costs a needless shortcut.
#include "nav/hierarchy/witness.h"

#include "common/vector.h"

#include <math.h>

enum {
    LANE_BLOCK = 8,
    PLAN_SWEEPS = 2,
    MAX_ROWS = 768,
};

// Lists much longer than the node's own are not read, so that a hub does not slow down each of its neighbours.
enum {
    LEAST_SCAN = 32,
    SCAN_PER_NEIGHBOUR = 6,
    MAX_SCAN = 384,
};

// An arc into the row that is being relaxed.
typedef struct Feed {
    const double *row;
    double cost;
} Feed;

struct iso_witness {
    void (*relax)(double *row, uint32_t width, const Feed *feeds, uint32_t feed_count);
    uint32_t *places; // by node: its row + 1, or 0
    double *distances;
    uint32_t neighbour_count; // they have the first rows, and a lane each
    uint32_t row_count;
    uint32_t width;
    uint32_t scan_limit;
    uint64_t work;
    uint32_t nodes[MAX_ROWS];
    uint32_t lanes[2][ISO_MAX_NEIGHBOURS]; // of the node's arcs, by side
    Feed feeds[MAX_SCAN];
};

static void relax_portable(double *row, uint32_t width, const Feed *feeds, uint32_t feed_count) {
    for (uint32_t first = 0; first < width; first += LANE_BLOCK) {
        double least[LANE_BLOCK];
        memcpy(least, row + first, sizeof(least));
        for (uint32_t i = 0; i < feed_count; i++) {
            for (uint32_t lane = 0; lane < LANE_BLOCK; lane++) {
                const double distance = feeds[i].row[first + lane] + feeds[i].cost;
                least[lane] = distance < least[lane] ? distance : least[lane];
            }
        }
        memcpy(row + first, least, sizeof(least));
    }
}

#define ISO_KERNELS "nav/hierarchy/witness_vectors.h"
#include "common/each_width.h"

iso_witness *iso_witness_create(iso_arena *arena, uint32_t node_count, iso_cpu cpu) {
    const size_t rows = node_count < MAX_ROWS ? node_count : MAX_ROWS;
    const size_t lanes = node_count < ISO_MAX_NEIGHBOURS ? node_count + LANE_BLOCK : ISO_MAX_NEIGHBOURS;
    uint32_t *places = iso_arena_zeroed(arena, node_count, sizeof(uint32_t));
    double *distances = iso_arena_array(arena, rows * lanes, sizeof(double));
    iso_witness *witness = iso_arena_array(arena, 1, sizeof(iso_witness));
    if (witness != NULL) {
        witness->work = 0;
        witness->places = places;
        witness->distances = distances;
        witness->relax = ISO_FOR_CPU(cpu, relax);
    }
    return witness;
}

uint32_t *iso_witness_places(iso_witness *witness) {
    return witness->places;
}

uint64_t iso_witness_work(const iso_witness *witness) {
    return witness->work;
}

static double *row_at(const iso_witness *witness, uint32_t row) {
    return witness->distances + (size_t)row * witness->width;
}

static uint32_t add_row(iso_witness *witness, uint32_t node) {
    witness->nodes[witness->row_count++] = node;
    return witness->places[node] = witness->row_count;
}

static void clear_row(const iso_witness *witness, uint32_t row) {
    double *distances = row_at(witness, row);
    for (uint32_t first = 0; first < witness->width; first += LANE_BLOCK) {
        for (size_t lane = 0; lane < LANE_BLOCK; lane++) {
            distances[first + lane] = INFINITY;
        }
    }
}

static void forget_rows(iso_witness *witness) {
    for (uint32_t row = 0; row < witness->row_count; row++) {
        witness->places[witness->nodes[row]] = 0;
    }
}

static uint32_t scan_count(const iso_witness *witness, const iso_draft *draft, uint32_t side, uint32_t node) {
    const uint32_t count = draft->lists[side][node].count;
    return count <= witness->scan_limit ? count : 0;
}

static bool find_neighbours(iso_witness *witness, const iso_draft *draft, uint32_t node) {
    witness->row_count = 0;
    if (draft->lists[ISO_OUT][node].count > ISO_MAX_NEIGHBOURS ||
        draft->lists[ISO_IN][node].count > ISO_MAX_NEIGHBOURS) {
        return false;
    }
    for (uint32_t side = 0; side < 2; side++) {
        const iso_draft_arc *arcs = iso_draft_arcs(draft, side, node);
        for (uint32_t i = 0; i < draft->lists[side][node].count; i++) {
            const uint32_t place = witness->places[arcs[i].node];
            witness->lanes[side][i] = (place != 0 ? place : add_row(witness, arcs[i].node)) - 1;
        }
    }
    witness->neighbour_count = witness->row_count;
    witness->width = (witness->row_count + LANE_BLOCK - 1) / LANE_BLOCK * LANE_BLOCK;
    const uint32_t scan_limit = LEAST_SCAN + SCAN_PER_NEIGHBOUR * witness->row_count;
    witness->scan_limit = scan_limit < MAX_SCAN ? scan_limit : MAX_SCAN;
    return witness->neighbour_count <= ISO_MAX_NEIGHBOURS;
}

// Enters the paths of one arc. Nodes that this round contracts before `node` are gone by its turn.
static void step_from_neighbours(iso_witness *witness, const iso_draft *draft, uint32_t node) {
    for (uint32_t lane = 0; lane < witness->neighbour_count; lane++) {
        clear_row(witness, lane);
        row_at(witness, lane)[lane] = 0;
    }
    for (uint32_t lane = 0; lane < witness->neighbour_count; lane++) {
        const iso_draft_arc *arcs = iso_draft_arcs(draft, ISO_OUT, witness->nodes[lane]);
        const uint32_t count = scan_count(witness, draft, ISO_OUT, witness->nodes[lane]);
        witness->work += 2 * (count + witness->width);
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t next = arcs[i].node;
            uint32_t place = witness->places[next];
            if (place == 0) {
                const bool gone = (next == node) | ((next < node) & (draft->states[next] == ISO_CHOSEN));
                if (gone || witness->row_count == MAX_ROWS) {
                    continue;
                }
                place = add_row(witness, next);
                clear_row(witness, place - 1);
            }
            row_at(witness, place - 1)[lane] = arcs[i].cost;
        }
    }
}

static void relax_rows(iso_witness *witness, const iso_draft *draft, uint32_t first, uint32_t end) {
    const uint32_t *places = witness->places;
    const double *distances = witness->distances;
    const size_t width = witness->width;
    for (uint32_t row = first; row < end; row++) {
        const iso_draft_arc *arcs = iso_draft_arcs(draft, ISO_IN, witness->nodes[row]);
        const uint32_t count = scan_count(witness, draft, ISO_IN, witness->nodes[row]);
        uint32_t feed_count = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t place = places[arcs[i].node];
            witness->feeds[feed_count] = (Feed){distances + (place - (place != 0)) * width, arcs[i].cost};
            feed_count += place != 0;
        }
        witness->relax(row_at(witness, row), witness->width, witness->feeds, feed_count);
        witness->work += count + (feed_count + 4) * (width / LANE_BLOCK);
    }
}

// What the best path found between two neighbours costs, less the allowance for ties.
static double detour(const iso_witness *witness, uint32_t from_lane, uint32_t to_lane) {
    return row_at(witness, to_lane)[from_lane] * ISO_TIE_FACTOR;
}

// Flags the arcs of one side that no other flagged arc, with a detour between their far ends, can replace.
static uint32_t flag_useful_arcs(const iso_witness *witness, const iso_draft *draft, uint32_t side, uint32_t node,
                                 bool *useful) {
    const iso_draft_arc *arcs = iso_draft_arcs(draft, side, node);
    const uint32_t count = draft->lists[side][node].count;
    const uint32_t *lanes = witness->lanes[side];
    uint32_t useful_count = 0;
    memset(useful, true, count);
    for (uint32_t i = 0; i < count; i++) {
        bool replaced = false;
        useful[i] = false;
        for (uint32_t other = 0; other < count; other++) {
            const double rest =
                side == ISO_OUT ? detour(witness, lanes[other], lanes[i]) : detour(witness, lanes[i], lanes[other]);
            replaced |= useful[other] & (arcs[other].cost * ISO_TIE_FACTOR + rest <= arcs[i].cost);
        }
        useful[i] = !replaced;
        useful_count += !replaced;
    }
    return useful_count;
}

static iso_forecast write_plan(const iso_witness *witness, const iso_draft *draft, uint32_t node, bool *plan) {
    const iso_draft_arc *in = iso_draft_arcs(draft, ISO_IN, node);
    const iso_draft_arc *out = iso_draft_arcs(draft, ISO_OUT, node);
    const uint32_t in_count = draft->lists[ISO_IN][node].count;
    const uint32_t out_count = draft->lists[ISO_OUT][node].count;
    const bool two_way = draft->side_count == 1;
    bool *useful_out = plan + in_count * out_count;
    bool *useful_in = two_way ? useful_out : useful_out + out_count;
    iso_forecast forecast = {0};
    forecast.removed = flag_useful_arcs(witness, draft, ISO_OUT, node, useful_out);
    forecast.removed += two_way ? forecast.removed : flag_useful_arcs(witness, draft, ISO_IN, node, useful_in);
    memset(plan, false, in_count * out_count);
    for (uint32_t i = 0; i < in_count; i++) {
        const uint32_t from = witness->lanes[ISO_IN][i];
        for (uint32_t o = two_way ? i + 1 : 0; useful_in[i] && o < out_count; o++) {
            const uint32_t to = witness->lanes[ISO_OUT][o];
            const double through = in[i].cost + out[o].cost;
            const double around = detour(witness, from, to);
            const double back = two_way ? detour(witness, to, from) : around;
            const bool needed = useful_out[o] & (around > through) & (back > through);
            plan[i * out_count + o] = needed;
            forecast.added += needed;
        }
    }
    forecast.added *= two_way ? 2 : 1;
    return forecast;
}

bool iso_forecast_contraction(iso_witness *witness, const iso_draft *draft, uint32_t node, iso_forecast *forecast) {
    const bool possible = find_neighbours(witness, draft, node);
    if (possible) {
        bool plan[ISO_MAX_NEIGHBOURS * (ISO_MAX_NEIGHBOURS + 2)];
        step_from_neighbours(witness, draft, node);
        relax_rows(witness, draft, 0, witness->neighbour_count);
        *forecast = write_plan(witness, draft, node, plan);
    }
    forget_rows(witness);
    return possible;
}

void iso_plan_contraction(iso_witness *witness, const iso_draft *draft, uint32_t node, bool *plan) {
    find_neighbours(witness, draft, node);
    step_from_neighbours(witness, draft, node);
    for (int sweep = 0; sweep < PLAN_SWEEPS; sweep++) {
        relax_rows(witness, draft, witness->neighbour_count, witness->row_count);
        relax_rows(witness, draft, 0, witness->neighbour_count);
    }
    write_plan(witness, draft, node, plan);
    forget_rows(witness);
}
