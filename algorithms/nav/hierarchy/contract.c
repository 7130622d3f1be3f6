// Contracts in rounds. Each round takes the nodes that look cheapest to contract, no two of them neighbours, plans
// their shortcuts in parallel and then carries the plans out in the order of node numbers. Threads only ever read what
// earlier steps wrote, so their number changes nothing.
#include "nav/hierarchy/contract.h"

#include "common/platform.h"
#include "nav/hierarchy/witness.h"

#include <math.h>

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
    iso_witness **witnesses; // by thread
    Standing *standings;
    uint32_t *chosen; // the end of the draft's list of contracted nodes
    uint32_t chosen_count;
    size_t *plan_starts; // beside `chosen`
    uint32_t *touched;
    uint32_t touched_count;
    size_t live_arcs;  // listed by remaining nodes
    size_t kept_bytes; // what the hierarchy will need for the arcs of contracted nodes
} Contraction;

static inline int32_t team_size(const Contraction *contraction) {
    return contraction->draft->node_count >= MIN_PARALLEL_NODES ? contraction->threads : 1;
}

static uint32_t scramble(uint32_t bits) {
    bits *= 0x9e3779b1U;
    return (bits ^ (bits >> 15)) * 0x85ebca6bU;
}

static void appraise(const Contraction *contraction, uint32_t node) {
    Standing *standing = &contraction->standings[node];
    iso_forecast forecast;
    standing->stale = false;
    standing->priority = UNCONTRACTIBLE;
    if (iso_forecast_contraction(contraction->witnesses[ISO_THREAD_NUMBER()], contraction->draft, node, &forecast)) {
        const uint32_t score = QUOTIENT_WEIGHT * forecast.added / (forecast.removed + 1) +
                               ADDED_WEIGHT * forecast.added + LEVEL_WEIGHT * standing->level;
        standing->priority = score << 12 | scramble(node) >> 20;
    }
}

// Appraises the stale nodes whose old priority is within the limit. A priority seldom falls, so the others can wait.
static void refresh(const Contraction *contraction, uint32_t limit) {
    const iso_draft *draft = contraction->draft;
    ISO_OMP(parallel for schedule(dynamic, 64) num_threads(team_size(contraction)))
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
            const size_t size = iso_plan_size(draft->lists[ISO_IN][node].count, draft->lists[ISO_OUT][node].count);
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
            status = iso_draft_append(draft, ISO_OUT, in.node, (iso_draft_arc){in.cost + out.cost, out.node, node});
            if (status == ISO_OK) {
                status = iso_draft_append(draft, ISO_IN, out.node, (iso_draft_arc){in.cost + out.cost, in.node, node});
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
    ISO_OMP(parallel for schedule(dynamic, 64) reduction(+ : arcs) num_threads(team_size(contraction)))
    for (int64_t i = 0; i < contraction->touched_count; i++) {
        const uint32_t node = contraction->touched[i];
        for (uint32_t side = 0; side < draft->side_count; side++) {
            iso_draft_tidy(draft, side, node, iso_witness_places(contraction->witnesses[ISO_THREAD_NUMBER()]));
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
    ISO_OMP(parallel for schedule(dynamic, 4) num_threads(team_size(contraction)))
    for (int64_t i = 0; i < contraction->chosen_count; i++) {
        iso_plan_contraction(contraction->witnesses[ISO_THREAD_NUMBER()], draft, contraction->chosen[i],
                             plans + starts[i]);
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
    for (int32_t thread = 0; thread < team_size(contraction); thread++) {
        work += iso_witness_work(contraction->witnesses[thread]);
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
    iso_witness *witness = contraction->witnesses[0];
    const double excess = excess_nodes(contraction);
    bool hopeless = excess > 0;
    for (uint32_t i = 0; hopeless && i < TRIAL_NODES; i++) {
        const uint32_t node = (uint32_t)((uint64_t)scramble(i + 1) * draft->node_count >> 32);
        const uint64_t before = iso_witness_work(witness);
        iso_forecast forecast;
        if (iso_forecast_contraction(witness, draft, node, &forecast)) {
            bool plan[ISO_MAX_NEIGHBOURS * (ISO_MAX_NEIGHBOURS + 2)];
            iso_plan_contraction(witness, draft, node, plan);
            hopeless = (double)(iso_witness_work(witness) - before) * excess > limit_of_work;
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
    iso_status status = iso_draft_create(network, context, draft);
    if (status != ISO_OK) {
        return status;
    }
    const uint32_t node_count = draft->node_count;
    iso_arena arena = {.allocator = context->allocator};
    Contraction contraction = {.draft = draft, .budget = budget, .threads = context->threads};
    contraction.standings = iso_arena_array(&arena, node_count, sizeof(Standing));
    contraction.plan_starts = iso_arena_array(&arena, (size_t)node_count + 1, sizeof(size_t));
    contraction.touched = iso_arena_array(&arena, node_count, sizeof(uint32_t));
    contraction.witnesses = iso_arena_array(&arena, (size_t)team_size(&contraction), sizeof(iso_witness *));
    for (int32_t thread = 0; !arena.failed && thread < team_size(&contraction); thread++) {
        contraction.witnesses[thread] = iso_witness_create(&arena, node_count, context->cpu);
    }
    for (uint32_t node = 0; !arena.failed && node < node_count; node++) {
        contraction.standings[node] = (Standing){.stale = true};
        contraction.live_arcs += arcs_of(draft, node);
    }
    status = arena.failed ? ISO_OUT_OF_MEMORY : run_rounds(&contraction);
    iso_arena_free(arena);
    return status;
}
