// Contracts in rounds. Each round takes the nodes that look cheapest to contract, no two of them neighbours, plans
// their shortcuts in parallel and then carries the plans out in the order of node numbers. Threads only ever read what
// earlier steps wrote, so their number changes nothing.
#include "common/vector.h"
#include "nav/hierarchy/hierarchy.h"

// ---- The graph under contraction: lists of arcs that grow and shrink in one pool.

// Shortcuts are numbered in 31 bits.
#define MAX_POOL ((size_t)INT32_MAX)

static size_t room_for(size_t count) {
    return count + count / 2 + 4;
}

static void move_list(iso_draft *draft, iso_draft_list *list, iso_draft_arc *pool) {
    memcpy(pool + draft->arcs_used, draft->arcs + list->first, list->count * sizeof(iso_draft_arc));
    list->first = (uint32_t)draft->arcs_used;
    draft->arcs_used += list->room;
}

// Gives each list its room, in a new pool with more than enough for all.
static iso_status repack(iso_draft *draft) {
    size_t needed = 0;
    for (uint32_t side = 0; side < draft->side_count; side++) {
        for (uint32_t node = 0; node < draft->node_count; node++) {
            iso_draft_list *list = &draft->lists[side][node];
            const size_t room = draft->states[node] == ISO_REMAINING ? room_for(list->count) : list->count;
            list->room = (uint32_t)room;
            needed += room;
        }
    }
    draft->arcs_used = 0;
    draft->arcs_room = needed + needed / 3;
    if (draft->arcs_room > MAX_POOL) {
        return ISO_TOO_LARGE;
    }
    iso_draft_arc *pool = iso_arena_array(&draft->arena, draft->arcs_room, sizeof *pool);
    if (pool == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    for (uint32_t node = 0; node < draft->node_count; node++) {
        for (uint32_t side = 0; side < draft->side_count; side++) {
            move_list(draft, &draft->lists[side][node], pool);
        }
    }
    iso_arena_release(&draft->arena, draft->arcs);
    draft->arcs = pool;
    return ISO_OK;
}

// The lists are left without room.
static void copy_graph(const iso_route_graph *graph, iso_draft *draft) {
    const size_t link_count = graph->sides[ISO_OUT].starts[graph->node_count];
    draft->side_count = graph->side_count;
    draft->states = iso_arena_zeroed(&draft->arena, graph->node_count, sizeof(uint8_t));
    draft->contracted = iso_arena_array(&draft->arena, graph->node_count, sizeof(uint32_t));
    draft->remaining = iso_arena_array(&draft->arena, graph->node_count, sizeof(uint32_t));
    draft->arcs = iso_arena_array(&draft->arena, link_count, graph->side_count * sizeof(iso_draft_arc));
    for (uint32_t side = 0; side < graph->side_count; side++) {
        draft->lists[side] = iso_arena_array(&draft->arena, graph->node_count, sizeof(iso_draft_list));
    }
    draft->lists[ISO_IN] = draft->lists[graph->side_count - 1];
    for (uint32_t node = 0; !draft->arena.failed && node < graph->node_count; node++) {
        draft->remaining[draft->remaining_count++] = node;
        for (uint32_t side = 0; side < graph->side_count; side++) {
            const iso_adjacency given = graph->sides[side];
            draft->lists[side][node] =
                (iso_draft_list){(uint32_t)draft->arcs_used, given.starts[node + 1] - given.starts[node], 0};
            for (const iso_link *link = given.links + given.starts[node]; link < given.links + given.starts[node + 1];
                 link++) {
                draft->arcs[draft->arcs_used++] = (iso_draft_arc){iso_link_cost(link), link->node, ISO_NO_NODE};
            }
        }
    }
}

static iso_status create_draft(const iso_network *network, const iso_context *context, iso_draft *draft) {
    *draft = (iso_draft){.node_count = network->node_count, .arena = {.allocator = context->allocator}};
    iso_arena temporary = {.allocator = context->allocator};
    iso_route_graph graph;
    const iso_status status = iso_route_graph_build(network, &temporary, &graph);
    if (status == ISO_OK) {
        copy_graph(&graph, draft);
    }
    iso_arena_free(temporary);
    return status != ISO_OK ? status : draft->arena.failed ? ISO_OUT_OF_MEMORY : repack(draft);
}

// May move every list, and may leave a pair of nodes listed twice.
static iso_status append_arc(iso_draft *draft, uint32_t side, uint32_t node, iso_draft_arc arc) {
    iso_draft_list *list = &draft->lists[side][node];
    if (list->count == list->room) {
        const size_t room = room_for(list->count);
        if (draft->arcs_used + room <= draft->arcs_room) {
            list->room = (uint32_t)room;
            move_list(draft, list, draft->arcs);
        } else {
            const iso_status status = repack(draft);
            if (status != ISO_OK) {
                return status;
            }
        }
    }
    draft->arcs[list->first + list->count++] = arc;
    return ISO_OK;
}

// Drops arcs to contracted nodes and the dearer of repeated arcs. `places` has a zero for each node, before and after.
static void tidy_list(const iso_draft *draft, uint32_t side, uint32_t node, uint32_t *places) {
    iso_draft_list *list = &draft->lists[side][node];
    iso_draft_arc *arcs = draft->arcs + list->first;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const iso_draft_arc arc = arcs[i];
        if (draft->states[arc.node] == ISO_CONTRACTED) {
            continue;
        }
        if (places[arc.node] == 0) {
            arcs[kept++] = arc;
            places[arc.node] = kept;
        } else if (arc.cost < arcs[places[arc.node] - 1].cost) {
            arcs[places[arc.node] - 1] = arc;
        }
    }
    list->count = kept;
    for (uint32_t i = 0; i < kept; i++) {
        places[arcs[i].node] = 0;
    }
}

// ---- Finds which shortcuts the contraction of a node needs.

typedef struct Forecast {
    uint32_t added, removed; // arcs
} Forecast;

// The plan of a node with `in` arcs arriving and `out` leaving is a row of flags: for each pair of them, incoming
// first, whether it needs a shortcut; then for each outgoing and each incoming arc whether a shortest path needs it. In
// a two-way graph only the pairs in ascending order are flagged.
static inline size_t plan_size(size_t in, size_t out) {
    return in * out + out + in;
}

// A path u, v, w needs no shortcut when v is contracted if there is a witness: a path from u to w that avoids v
// and costs no more. The usual way to look for them is a Dijkstra search from each neighbour of v. This file searches
// from all neighbours at once. Each node within two arcs of v gets a row of distances, with a lane for each neighbour,
// and rows are relaxed whole, as in Bellman and Ford's method: no queue, no unpredictable branch, several lanes an
// instruction. A witness that is missed only costs a needless shortcut.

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

// One thread's working memory.
typedef struct Witness {
    void (*relax)(double *row, uint32_t width, const Feed *feeds, uint32_t feed_count);
    uint32_t *places; // by node: its row + 1; all 0 between searches
    double *distances;
    uint32_t neighbour_count; // they have the first rows, and a lane each
    uint32_t row_count;
    uint32_t width;
    uint32_t scan_limit;
    uint64_t work; // of all its searches, in steps of a few nanoseconds; unlike time, the same on every run
    uint32_t nodes[MAX_ROWS];
    uint32_t lanes[2][ISO_MAX_NEIGHBOURS]; // of the node's arcs, by side
    Feed feeds[MAX_SCAN];
} Witness;

static void relax_portable(double *row, uint32_t width, const Feed *feeds, uint32_t feed_count) {
    for (uint32_t i = 0; i < feed_count; i++) {
        const Feed feed = feeds[i];
        for (size_t lane = 0; lane < width; lane++) {
            row[lane] = feed.row[lane] + feed.cost < row[lane] ? feed.row[lane] + feed.cost : row[lane];
        }
    }
}

#define ISO_KERNELS "nav/hierarchy/witness_vectors.h"
#include "common/each_width.h"

static Witness *create_witness(iso_arena *arena, uint32_t node_count, iso_cpu cpu) {
    const size_t rows = node_count < MAX_ROWS ? node_count : MAX_ROWS;
    const size_t lanes = node_count < ISO_MAX_NEIGHBOURS ? node_count + LANE_BLOCK : ISO_MAX_NEIGHBOURS;
    uint32_t *places = iso_arena_zeroed(arena, node_count, sizeof(uint32_t));
    double *distances = iso_arena_array(arena, rows * lanes, sizeof(double));
    Witness *witness = iso_arena_array(arena, 1, sizeof(Witness));
    if (witness != NULL) {
        witness->work = 0;
        witness->places = places;
        witness->distances = distances;
        witness->relax = ISO_FOR_CPU(cpu, relax);
    }
    return witness;
}

static double *row_at(const Witness *witness, uint32_t row) {
    return witness->distances + (size_t)row * witness->width;
}

static uint32_t add_row(Witness *witness, uint32_t node) {
    witness->nodes[witness->row_count++] = node;
    return witness->places[node] = witness->row_count;
}

static void clear_row(const Witness *witness, uint32_t row) {
    double *distances = row_at(witness, row);
    for (uint32_t first = 0; first < witness->width; first += LANE_BLOCK) {
        for (size_t lane = 0; lane < LANE_BLOCK; lane++) {
            distances[first + lane] = INFINITY;
        }
    }
}

static void forget_rows(Witness *witness) {
    for (uint32_t row = 0; row < witness->row_count; row++) {
        witness->places[witness->nodes[row]] = 0;
    }
}

static uint32_t scan_count(const Witness *witness, const iso_draft *draft, uint32_t side, uint32_t node) {
    const uint32_t count = draft->lists[side][node].count;
    return count <= witness->scan_limit ? count : 0;
}

static bool find_neighbours(Witness *witness, const iso_draft *draft, uint32_t node) {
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
static void step_from_neighbours(Witness *witness, const iso_draft *draft, uint32_t node) {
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

static void relax_rows(Witness *witness, const iso_draft *draft, uint32_t first, uint32_t end) {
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
static double detour(const Witness *witness, uint32_t from_lane, uint32_t to_lane) {
    return row_at(witness, to_lane)[from_lane] * ISO_TIE_FACTOR;
}

// Flags the arcs of one side that no other flagged arc, with a detour between their far ends, can replace.
static uint32_t flag_useful_arcs(const Witness *witness, const iso_draft *draft, uint32_t side, uint32_t node,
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

static Forecast write_plan(const Witness *witness, const iso_draft *draft, uint32_t node, bool *plan) {
    const iso_draft_arc *in = iso_draft_arcs(draft, ISO_IN, node);
    const iso_draft_arc *out = iso_draft_arcs(draft, ISO_OUT, node);
    const uint32_t in_count = draft->lists[ISO_IN][node].count;
    const uint32_t out_count = draft->lists[ISO_OUT][node].count;
    const bool two_way = draft->side_count == 1;
    bool *useful_out = plan + in_count * out_count;
    bool *useful_in = two_way ? useful_out : useful_out + out_count;
    Forecast forecast = {0};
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

// A quick look at what contracting a node would do. Returns false if it has too many neighbours.
static bool forecast_contraction(Witness *witness, const iso_draft *draft, uint32_t node, Forecast *forecast) {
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

// A thorough look at a chosen node, for which the forecast was true.
static void plan_contraction(Witness *witness, const iso_draft *draft, uint32_t node, bool *plan) {
    find_neighbours(witness, draft, node);
    step_from_neighbours(witness, draft, node);
    for (int sweep = 0; sweep < PLAN_SWEEPS; sweep++) {
        relax_rows(witness, draft, witness->neighbour_count, witness->row_count);
        relax_rows(witness, draft, 0, witness->neighbour_count);
    }
    write_plan(witness, draft, node, plan);
    forget_rows(witness);
}

// ---- The rounds.

enum {
    PLAN_FLAGS_PER_ARC = 4,
    SAMPLE_SIZE = 256,
    ROUNDS_PER_REVIEW = 4,
    TRIAL_NODES = 8,
    ELIGIBLE_PERCENT = 30,    // of the remaining nodes, in each round
    MIN_PARALLEL_NODES = 256, // below this, waking threads takes longer than the work
};

enum {
    LEAST_WORK_LIMIT = 2000000,
    WORK_LIMIT_FACTOR = 34,
};

// What puts off a node's contraction: arcs added for each that is removed, arcs added, and its level.
enum {
    QUOTIENT_WEIGHT = 64,
    ADDED_WEIGHT = 4,
    LEVEL_WEIGHT = 32,
};

// The memory that a hierarchy keeps, in bytes.
enum {
    NODE_BYTES = 40,
    LINK_BYTES = 12,
    SHORTCUT_BYTES = 24, // with its link
    TABLE_ENTRY_BYTES = 10,
};

#define UNCONTRACTIBLE UINT32_MAX

typedef struct Standing {
    uint32_t priority; // the lower, the sooner; the low bits break ties at random
    uint16_t level;    // one more than that of the highest contracted neighbour
    bool stale;        // the priority is from before the node's arcs last changed
    bool touched;      // in this round
} Standing;

typedef struct Contraction {
    iso_draft *draft;
    iso_table_budget budget;
    int32_t threads;
    Witness **witnesses; // by thread
    Standing *standings;
    uint32_t *chosen; // the end of the draft's list of contracted nodes
    uint32_t chosen_count;
    size_t *plan_starts; // beside `chosen`
    uint32_t *touched;
    uint32_t touched_count;
    size_t live_arcs;  // listed by remaining nodes
    size_t kept_bytes; // what the hierarchy will need for the arcs of contracted nodes
} Contraction;

static uint32_t scramble(uint32_t bits) {
    bits *= 0x9e3779b1U;
    return (bits ^ (bits >> 15)) * 0x85ebca6bU;
}

static void appraise(const Contraction *contraction, uint32_t node) {
    Standing *standing = &contraction->standings[node];
    Forecast forecast;
    standing->stale = false;
    standing->priority = UNCONTRACTIBLE;
    if (forecast_contraction(contraction->witnesses[ISO_THREAD_NUMBER()], contraction->draft, node, &forecast)) {
        const uint32_t score = QUOTIENT_WEIGHT * forecast.added / (forecast.removed + 1) +
                               ADDED_WEIGHT * forecast.added + LEVEL_WEIGHT * standing->level;
        standing->priority = score << 12 | scramble(node) >> 20;
    }
}

// Appraises the stale nodes whose old priority is within the limit. A priority seldom falls, so the others can wait.
static void refresh(const Contraction *contraction, uint32_t limit) {
    const iso_draft *draft = contraction->draft;
    ISO_OMP(parallel for schedule(dynamic, 64) num_threads(contraction->threads))
    for (int64_t i = 0; i < draft->remaining_count; i++) {
        const Standing *standing = &contraction->standings[draft->remaining[i]];
        if (standing->stale && (standing->priority <= limit || standing->priority == UNCONTRACTIBLE)) {
            appraise(contraction, draft->remaining[i]);
        }
    }
}

// The priority that the cheapest part of the contractible nodes stays within, from a sample.
static uint32_t priority_limit(const Contraction *contraction) {
    const iso_draft *draft = contraction->draft;
    const uint32_t stride = draft->remaining_count / SAMPLE_SIZE + 1;
    uint32_t sample[SAMPLE_SIZE];
    uint32_t size = 0;
    for (uint32_t i = draft->round_count % stride; i < draft->remaining_count; i += stride) {
        const uint32_t priority = contraction->standings[draft->remaining[i]].priority;
        if (priority != UNCONTRACTIBLE) {
            uint32_t place = size++;
            for (; place > 0 && sample[place - 1] > priority; place--) {
                sample[place] = sample[place - 1];
            }
            sample[place] = priority;
        }
    }
    return size > 0 ? sample[size * ELIGIBLE_PERCENT / 100] : UNCONTRACTIBLE - 1;
}

static bool precedes_neighbours(const Contraction *contraction, uint32_t node) {
    const iso_draft *draft = contraction->draft;
    const uint32_t priority = contraction->standings[node].priority;
    for (uint32_t side = 0; side < draft->side_count; side++) {
        const iso_draft_arc *arcs = iso_draft_arcs(draft, side, node);
        for (uint32_t i = 0; i < draft->lists[side][node].count; i++) {
            const uint32_t other = contraction->standings[arcs[i].node].priority;
            if (other < priority || (other == priority && arcs[i].node < node)) {
                return false;
            }
        }
    }
    return true;
}

static void choose(Contraction *contraction, uint32_t limit) {
    const iso_draft *draft = contraction->draft;
    uint32_t count = 0;
    contraction->chosen = draft->contracted + (draft->node_count - draft->remaining_count);
    contraction->plan_starts[0] = 0;
    // Neighbours of the same hubs all ask for the same shortcuts, which are merged only when the round ends.
    const size_t plan_room = PLAN_FLAGS_PER_ARC * contraction->live_arcs;
    for (uint32_t i = 0; i < draft->remaining_count && contraction->plan_starts[count] <= plan_room; i++) {
        const uint32_t node = draft->remaining[i];
        if (contraction->standings[node].priority <= limit && precedes_neighbours(contraction, node)) {
            const size_t size = plan_size(draft->lists[ISO_IN][node].count, draft->lists[ISO_OUT][node].count);
            draft->states[node] = ISO_CHOSEN;
            contraction->plan_starts[count + 1] = contraction->plan_starts[count] + size;
            contraction->chosen[count++] = node;
        }
    }
    contraction->chosen_count = count;
}

static iso_status add_shortcuts(iso_draft *draft, uint32_t node, const bool *plan) {
    const uint32_t in_count = draft->lists[ISO_IN][node].count;
    const uint32_t out_count = draft->lists[ISO_OUT][node].count;
    iso_status status = ISO_OK;
    for (uint32_t pair = 0; status == ISO_OK && pair < in_count * out_count; pair++) {
        if (plan[pair]) {
            const iso_draft_arc in = iso_draft_arcs(draft, ISO_IN, node)[pair / out_count];
            const iso_draft_arc out = iso_draft_arcs(draft, ISO_OUT, node)[pair % out_count];
            status = append_arc(draft, ISO_OUT, in.node, (iso_draft_arc){in.cost + out.cost, out.node, node});
            if (status == ISO_OK) {
                status = append_arc(draft, ISO_IN, out.node, (iso_draft_arc){in.cost + out.cost, in.node, node});
            }
        }
    }
    return status;
}

static size_t arcs_of(const iso_draft *draft, uint32_t node) {
    return draft->lists[ISO_OUT][node].count + (draft->side_count == 2 ? draft->lists[ISO_IN][node].count : 0);
}

static void touch_neighbours(Contraction *contraction, uint32_t node) {
    const iso_draft *draft = contraction->draft;
    const uint16_t level = (uint16_t)(contraction->standings[node].level + 1);
    for (uint32_t side = 0; side < draft->side_count; side++) {
        const iso_draft_arc *arcs = iso_draft_arcs(draft, side, node);
        for (uint32_t i = 0; i < draft->lists[side][node].count; i++) {
            Standing *standing = &contraction->standings[arcs[i].node];
            if (!standing->touched) {
                contraction->touched[contraction->touched_count++] = arcs[i].node;
                contraction->live_arcs -= arcs_of(draft, arcs[i].node);
            }
            standing->touched = standing->stale = true;
            standing->level = level > standing->level ? level : standing->level;
        }
    }
}

// Leaves a contracted node with its useful arcs only.
static void retire(Contraction *contraction, uint32_t node, const bool *plan) {
    const iso_draft *draft = contraction->draft;
    const bool *useful = plan + draft->lists[ISO_IN][node].count * draft->lists[ISO_OUT][node].count;
    contraction->live_arcs -= arcs_of(draft, node);
    draft->states[node] = ISO_CONTRACTED;
    for (uint32_t side = 0; side < draft->side_count; side++) {
        iso_draft_arc *arcs = iso_draft_arcs(draft, side, node);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < draft->lists[side][node].count; i++) {
            if (*useful++) {
                contraction->kept_bytes += arcs[i].via == ISO_NO_NODE ? LINK_BYTES : SHORTCUT_BYTES;
                arcs[kept++] = arcs[i];
            }
        }
        draft->lists[side][node].count = kept;
    }
}

static void tidy_touched(Contraction *contraction) {
    const iso_draft *draft = contraction->draft;
    size_t arcs = 0;
    ISO_OMP(parallel for schedule(dynamic, 64) reduction(+ : arcs) num_threads(contraction->threads))
    for (int64_t i = 0; i < contraction->touched_count; i++) {
        const uint32_t node = contraction->touched[i];
        for (uint32_t side = 0; side < draft->side_count; side++) {
            tidy_list(draft, side, node, contraction->witnesses[ISO_THREAD_NUMBER()]->places);
        }
        contraction->standings[node].touched = false;
        arcs += arcs_of(draft, node);
    }
    contraction->live_arcs += arcs;
    contraction->touched_count = 0;
}

static iso_status contract_chosen(Contraction *contraction) {
    iso_draft *draft = contraction->draft;
    const size_t *starts = contraction->plan_starts;
    bool *plans = iso_allocate(&draft->arena.allocator, starts[contraction->chosen_count], sizeof(bool));
    if (plans == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    ISO_OMP(parallel for schedule(dynamic, 4) num_threads(contraction->threads))
    for (int64_t i = 0; i < contraction->chosen_count; i++) {
        plan_contraction(contraction->witnesses[ISO_THREAD_NUMBER()], draft, contraction->chosen[i], plans + starts[i]);
    }
    iso_status status = ISO_OK;
    for (uint32_t i = 0; status == ISO_OK && i < contraction->chosen_count; i++) {
        touch_neighbours(contraction, contraction->chosen[i]);
        status = add_shortcuts(draft, contraction->chosen[i], plans + starts[i]);
        retire(contraction, contraction->chosen[i], plans + starts[i]);
    }
    iso_release(&draft->arena.allocator, plans);
    if (status == ISO_OK) {
        tidy_touched(contraction);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < draft->remaining_count; i++) {
        draft->remaining[count] = draft->remaining[i];
        count += draft->states[draft->remaining[i]] == ISO_REMAINING;
    }
    draft->remaining_count = count;
    return status;
}

// How many nodes must go, at the least, before the table of the rest fits.
static double excess_nodes(const Contraction *contraction) {
    const double nodes = contraction->draft->node_count;
    const double rest =
        NODE_BYTES * nodes + (double)contraction->kept_bytes + SHORTCUT_BYTES * (double)contraction->live_arcs;
    const double bytes = fmax(contraction->budget.table, contraction->budget.whole - rest);
    return contraction->draft->remaining_count - sqrt(bytes / TABLE_ENTRY_BYTES);
}

typedef struct Progress {
    double work, nodes;
} Progress;

static Progress progress_of(const Contraction *contraction) {
    uint64_t work = 0;
    for (int32_t thread = 0; thread < contraction->threads; thread++) {
        work += contraction->witnesses[thread]->work;
    }
    return (Progress){(double)work, contraction->draft->node_count - contraction->draft->remaining_count};
}

// Nodes only get harder to contract, so the pace since the last review gives the least that all of it will take.
static double foresee_work(const Contraction *contraction, Progress *reviewed) {
    const Progress now = progress_of(contraction);
    if (contraction->draft->round_count % ROUNDS_PER_REVIEW != 0) {
        return now.work;
    }
    const double pace = (now.work - reviewed->work) / fmax(now.nodes - reviewed->nodes, 1);
    *reviewed = now;
    return now.work + pace * excess_nodes(contraction);
}

// The most that contraction may take for this many nodes and arcs: about eight times what a map of that size does,
// which grows with the power 11/8. Unlike pow, square roots give the same result everywhere.
static double work_limit(double size) {
    const double fourth_root = sqrt(sqrt(size));
    return LEAST_WORK_LIMIT + WORK_LIMIT_FACTOR * size * fourth_root * sqrt(fourth_root);
}

// Whether every node of a small sample takes more than its share of the work. In a dense graph, even to appraise them
// all would take long.
static bool is_hopeless(const Contraction *contraction, double limit_of_work) {
    const iso_draft *draft = contraction->draft;
    Witness *witness = contraction->witnesses[0];
    const double excess = excess_nodes(contraction);
    bool hopeless = excess > 0;
    for (uint32_t i = 0; hopeless && i < TRIAL_NODES; i++) {
        const uint32_t node = (uint32_t)((uint64_t)scramble(i + 1) * draft->node_count >> 32);
        const uint64_t before = witness->work;
        Forecast forecast;
        if (forecast_contraction(witness, draft, node, &forecast)) {
            bool plan[ISO_MAX_NEIGHBOURS * (ISO_MAX_NEIGHBOURS + 2)];
            plan_contraction(witness, draft, node, plan);
            hopeless = (double)(witness->work - before) * excess > limit_of_work;
        }
    }
    return hopeless;
}

static iso_status run_rounds(Contraction *contraction) {
    iso_draft *draft = contraction->draft;
    size_t fewest_arcs = contraction->live_arcs;
    const double limit_of_work = work_limit(draft->node_count + (double)contraction->live_arcs / draft->side_count);
    if (is_hopeless(contraction, limit_of_work)) {
        return ISO_OK;
    }
    refresh(contraction, UNCONTRACTIBLE);
    Progress reviewed = progress_of(contraction);
    // Where contraction multiplies arcs, as in a random graph, it would only slow the search down.
    while (excess_nodes(contraction) > 0 && contraction->live_arcs <= 2 * fewest_arcs &&
           draft->round_count < ISO_MAX_ROUNDS && foresee_work(contraction, &reviewed) <= limit_of_work) {
        const uint32_t limit = priority_limit(contraction);
        refresh(contraction, limit);
        choose(contraction, limit);
        if (contraction->chosen_count == 0 && limit == UNCONTRACTIBLE - 1) {
            break;
        }
        const iso_status status = contract_chosen(contraction);
        if (status != ISO_OK) {
            return status;
        }
        fewest_arcs = contraction->live_arcs < fewest_arcs ? contraction->live_arcs : fewest_arcs;
        draft->round_count++;
    }
    draft->wants_table = excess_nodes(contraction) <= 0;
    return ISO_OK;
}

iso_status iso_contract(const iso_network *network, iso_table_budget budget, const iso_context *context,
                        iso_draft *draft) {
    iso_status status = create_draft(network, context, draft);
    if (status != ISO_OK) {
        return status;
    }
    const uint32_t node_count = draft->node_count;
    iso_arena arena = {.allocator = context->allocator};
    Contraction contraction = {.draft = draft, .budget = budget};
    contraction.threads = node_count >= MIN_PARALLEL_NODES ? context->threads : 1;
    contraction.standings = iso_arena_array(&arena, node_count, sizeof(Standing));
    contraction.plan_starts = iso_arena_array(&arena, (size_t)node_count + 1, sizeof(size_t));
    contraction.touched = iso_arena_array(&arena, node_count, sizeof(uint32_t));
    contraction.witnesses = iso_arena_array(&arena, (size_t)contraction.threads, sizeof(Witness *));
    for (int32_t thread = 0; !arena.failed && thread < contraction.threads; thread++) {
        contraction.witnesses[thread] = create_witness(&arena, node_count, context->cpu);
    }
    for (uint32_t node = 0; !arena.failed && node < node_count; node++) {
        contraction.standings[node] = (Standing){.stale = true};
        contraction.live_arcs += arcs_of(draft, node);
    }
    status = arena.failed ? ISO_OUT_OF_MEMORY : run_rounds(&contraction);
    iso_arena_free(arena);
    return status;
}
