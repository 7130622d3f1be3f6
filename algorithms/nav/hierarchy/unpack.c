// Replaces the shortcuts of a path by the nodes that they pass.
#include "nav/hierarchy/query.h"

enum {
    MAX_BEADS = 1 << 16
};

// A node of the path, in a linked list.
typedef struct Bead {
    uint32_t node, next;
} Bead;

// A shortcut that has yet to be opened, and the bead that it starts from.
typedef struct Gap {
    uint32_t shortcut;
    uint16_t after, side;
} Gap;

struct iso_unpacker {
    uint32_t node_count;
    uint32_t bead_room;
    uint32_t depth, shortcut_count;
    Bead *beads;
    Gap *gaps;
    uint64_t *seen; // a bit per node, all clear between paths
    uint32_t *predecessors;
    iso_hop *stack;
};

static size_t word_count(uint32_t node_count) {
    return node_count / 64 + 1;
}

iso_unpacker *iso_unpacker_create(iso_arena *arena, const iso_hierarchy *hierarchy) {
    iso_unpacker unpacker = {
        .node_count = hierarchy->node_count, .depth = hierarchy->depth, .shortcut_count = hierarchy->shortcut_count};
    unpacker.bead_room = hierarchy->node_count < MAX_BEADS ? hierarchy->node_count : MAX_BEADS;
    unpacker.beads = iso_arena_array(arena, unpacker.bead_room, sizeof(Bead));
    unpacker.gaps = iso_arena_array(arena, 2 * (size_t)unpacker.bead_room, sizeof(Gap));
    unpacker.seen = iso_arena_zeroed(arena, word_count(hierarchy->node_count), sizeof(uint64_t));
    unpacker.predecessors = iso_arena_array(arena, hierarchy->node_count, sizeof(uint32_t));
    unpacker.stack = iso_arena_array(arena, (size_t)hierarchy->depth + 1, sizeof(iso_hop));
    iso_unpacker *copy = iso_arena_array(arena, 1, sizeof(iso_unpacker));
    return copy != NULL ? memcpy(copy, &unpacker, sizeof(unpacker)) : NULL;
}

static bool was_seen(const iso_unpacker *unpacker, uint32_t node) {
    return (unpacker->seen[node / 64] >> (node % 64)) & 1;
}

static void see(const iso_unpacker *unpacker, uint32_t node) {
    unpacker->seen[node / 64] |= UINT64_C(1) << (node % 64);
}

// Returns whether it had been seen before.
static bool see_again(const iso_unpacker *unpacker, uint32_t node) {
    const bool seen = was_seen(unpacker, node);
    see(unpacker, node);
    return seen;
}

static void unsee(const iso_unpacker *unpacker, const uint32_t *nodes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        unpacker->seen[nodes[i] / 64] = 0;
    }
}

// Queues a shortcut, or nothing for a plain arc, without a branch. Returns the new length of the queue.
static size_t queue_gap(Gap *gaps, size_t count, const iso_shortcut *shortcuts, Gap gap) {
    const bool real = gap.shortcut != ISO_NO_SHORTCUT;
    ISO_PREFETCH(&shortcuts[gap.shortcut * real]);
    gaps[count] = gap;
    return count + real;
}

// Opens shortcuts breadth first, so that many of their cache misses overlap. Returns how many beads there are, or 0 if
// they do not fit.
static uint32_t string_beads(const iso_unpacker *unpacker, const iso_shortcut *shortcuts, uint32_t start,
                             const iso_hop *hops, uint32_t hop_count) {
    Bead *beads = unpacker->beads;
    Gap *gaps = unpacker->gaps;
    const uint32_t room = unpacker->bead_room;
    if (hop_count >= room) {
        return 0;
    }
    size_t gap_count = 0;
    beads[0] = (Bead){start, 1};
    for (uint32_t i = 0; i < hop_count; i++) {
        beads[i + 1] = (Bead){hops[i].node, i + 2};
        gap_count = queue_gap(gaps, gap_count, shortcuts, (Gap){hops[i].shortcut, (uint16_t)i, (uint16_t)hops[i].side});
    }
    uint32_t count = hop_count + 1;
    for (size_t i = 0; i < gap_count; i++, count++) {
        if (count == room) {
            return 0;
        }
        const Gap gap = gaps[i];
        const iso_shortcut *shortcut = &shortcuts[gap.shortcut];
        beads[count] = (Bead){shortcut->via, beads[gap.after].next};
        beads[gap.after].next = count;
        gap_count = queue_gap(gaps, gap_count, shortcuts, (Gap){shortcut->halves[gap.side], gap.after, ISO_IN});
        gap_count =
            queue_gap(gaps, gap_count, shortcuts, (Gap){shortcut->halves[1 - gap.side], (uint16_t)count, ISO_OUT});
    }
    return count;
}

// Returns whether every node is there only once.
static bool copy_beads(const iso_unpacker *unpacker, uint32_t count, uint32_t *nodes) {
    bool repeats = false;
    for (uint32_t i = 0, bead = 0; i < count; i++, bead = unpacker->beads[bead].next) {
        nodes[i] = unpacker->beads[bead].node;
        repeats |= see_again(unpacker, nodes[i]);
    }
    unsee(unpacker, nodes, count);
    return !repeats;
}

bool iso_repeats_a_node(const iso_unpacker *unpacker, const iso_path *path) {
    bool repeats = false;
    for (uint32_t i = 0; i < path->length; i++) {
        repeats |= see_again(unpacker, path->nodes[i]);
    }
    unsee(unpacker, path->nodes, path->length);
    return repeats;
}

// Shortcuts can hide cycles that cost nothing, even exponentially many. This notes where each node is first reached
// from, and skips any hop to a node that it has seen, so it opens no shortcut twice in one direction. Only forged
// bytes can reach the limits on opening.
static void unpack_without_cycles(const iso_unpacker *unpacker, const iso_shortcut *shortcuts, uint32_t start,
                                  const iso_hop *hops, uint32_t hop_count, iso_path *path) {
    iso_hop *stack = unpacker->stack;
    uint32_t here = start;
    uint64_t may_open = 2 * (uint64_t)unpacker->shortcut_count;
    see(unpacker, start);
    for (uint32_t i = 0; i < hop_count; i++) {
        stack[0] = hops[i];
        for (size_t depth = 1; depth > 0;) {
            const iso_hop hop = stack[--depth];
            if (was_seen(unpacker, hop.node)) {
                here = hop.node;
            } else if (hop.shortcut == ISO_NO_SHORTCUT) {
                see(unpacker, hop.node);
                unpacker->predecessors[hop.node] = here;
                here = hop.node;
            } else if (depth < unpacker->depth && may_open > 0) {
                may_open--;
                const iso_shortcut *shortcut = &shortcuts[hop.shortcut];
                stack[depth++] = (iso_hop){shortcut->halves[1 - hop.side], ISO_OUT, hop.node};
                stack[depth++] = (iso_hop){shortcut->halves[hop.side], ISO_IN, shortcut->via};
            }
        }
    }
    memset(unpacker->seen, 0, word_count(unpacker->node_count) * sizeof(uint64_t));
    for (path->length = 0; here != start; here = unpacker->predecessors[here]) {
        path->nodes[path->length++] = here;
    }
    path->nodes[path->length++] = start;
    iso_reverse_path(path);
}

void iso_unpack(iso_unpacker *unpacker, const iso_shortcut *shortcuts, uint32_t start, const iso_hop *hops,
                uint32_t hop_count, iso_path *path) {
    path->length = string_beads(unpacker, shortcuts, start, hops, hop_count);
    if (path->length == 0 || !copy_beads(unpacker, path->length, path->nodes)) {
        unpack_without_cycles(unpacker, shortcuts, start, hops, hop_count, path);
    }
}
