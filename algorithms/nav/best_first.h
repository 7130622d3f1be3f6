// The best-first search behind dijkstra and both hybrid routers, which differ only in how they expand a node.
//
// It knows a node by an index, which is the variant's own, and by the node's number, which breaks ties.
#ifndef ISOBENCH_NAV_BEST_FIRST_H
#define ISOBENCH_NAV_BEST_FIRST_H

#include "nav/network.h"

typedef struct iso_best_label {
    double cost; // g
    uint32_t parent;
    // Below iso_best_first.removed: not reached by this search. Equal to it: off the open list. Above it: one more
    // than the position in the list. Raising `removed` thus forgets a whole search at once.
    uint32_t mark;
} iso_best_label;

typedef struct iso_best_entry {
    double priority; // f
    uint32_t number, index;
} iso_best_entry;

typedef struct iso_best_first {
    iso_arena arena;
    iso_best_label *labels;
    iso_best_entry *open; // a binary heap
    void *notes;          // whatever else the variant knows of a node, by index; not cleared between searches
    uint32_t index_count, open_count;
    uint32_t removed;
    uint32_t longest_open; // of this search
} iso_best_first;

typedef bool (*iso_best_order)(const iso_best_first *search, const iso_best_entry *a, const iso_best_entry *b);

// Offers each neighbour of a node to iso_best_improves and iso_best_reach.
typedef void (*iso_best_expand)(iso_best_first *search, uint32_t index, const void *graph);

static inline bool iso_best_reached(const iso_best_first *search, uint32_t index) {
    return search->labels[index].mark >= search->removed;
}

static inline bool iso_best_is_open(const iso_best_first *search, uint32_t index) {
    return search->labels[index].mark > search->removed;
}

// The position of an open node, or else a new one at the end of the list.
static inline uint32_t iso_best_position(iso_best_first *search, uint32_t index) {
    if (iso_best_is_open(search, index)) {
        return search->labels[index].mark - search->removed - 1;
    }
    search->longest_open += search->open_count == search->longest_open;
    return search->open_count++;
}

static inline void iso_best_place(iso_best_first *search, uint32_t position, iso_best_entry entry) {
    search->open[position] = entry;
    search->labels[entry.index].mark = search->removed + 1 + position;
}

static ISO_ALWAYS_INLINE void iso_best_sift_up(iso_best_first *search, uint32_t hole, iso_best_entry entry,
                                               iso_best_order before) {
    while (hole > 0 && before(search, &entry, &search->open[(hole - 1) / 2])) {
        iso_best_place(search, hole, search->open[(hole - 1) / 2]);
        hole = (hole - 1) / 2;
    }
    iso_best_place(search, hole, entry);
}

// Puts an entry of any priority in place of another. The hole sinks to the bottom first, which takes no unpredictable
// branch, and the entry rises from there.
static ISO_ALWAYS_INLINE void iso_best_replace(iso_best_first *search, uint32_t hole, iso_best_entry entry,
                                               iso_best_order before) {
    const uint32_t count = search->open_count;
    uint32_t child = 2 * hole + 1;
    for (; child + 1 < count; hole = child, child = 2 * hole + 1) {
        child += before(search, &search->open[child + 1], &search->open[child]);
        iso_best_place(search, hole, search->open[child]);
    }
    if (child < count) {
        iso_best_place(search, hole, search->open[child]);
        hole = child;
    }
    iso_best_sift_up(search, hole, entry, before);
}

static ISO_ALWAYS_INLINE uint32_t iso_best_remove_first(iso_best_first *search, iso_best_order before) {
    const uint32_t index = search->open[0].index;
    search->labels[index].mark = search->removed;
    if (--search->open_count > 0) {
        iso_best_replace(search, 0, search->open[search->open_count], before);
    }
    return index;
}

static inline bool iso_best_by_priority(const iso_best_first *search, const iso_best_entry *a,
                                        const iso_best_entry *b) {
    (void)search;
    return (a->priority < b->priority) | ((a->priority == b->priority) & (a->number < b->number));
}

// Whether a way of this cost is the first to the node, or strictly better while the node is still open.
static inline bool iso_best_improves(const iso_best_first *search, uint32_t index, double cost) {
    return !iso_best_reached(search, index) || (cost < search->labels[index].cost && iso_best_is_open(search, index));
}

static inline void iso_best_reach(iso_best_first *search, uint32_t parent, double cost, iso_best_entry entry) {
    search->labels[entry.index].cost = cost;
    search->labels[entry.index].parent = parent;
    iso_best_sift_up(search, iso_best_position(search, entry.index), entry, iso_best_by_priority);
}

// Makes an iso_best_first, as an iso_variant's scratch, for iso_object_destroy.
static inline iso_status iso_best_create_scratch(uint32_t index_count, size_t note_size, const iso_context *context,
                                                 void **scratch) {
    iso_status status = ISO_OK;
    iso_best_first *search = iso_object_create(context, sizeof *search);
    if (search != NULL) {
        search->index_count = index_count;
        search->labels = iso_arena_zeroed(&search->arena, index_count, sizeof(iso_best_label));
        search->open = iso_arena_array(&search->arena, index_count, sizeof(iso_best_entry));
        search->notes = iso_arena_array(&search->arena, index_count, note_size);
    }
    *scratch = iso_object_finish(search, &status);
    return status;
}

// Forgets the last search and opens the start.
static inline void iso_best_begin(iso_best_first *search, iso_best_entry start) {
    const uint64_t removed = (uint64_t)search->removed + search->longest_open + 1;
    search->removed = (uint32_t)removed;
    if (removed + search->index_count > UINT32_MAX) {
        memset(search->labels, 0, search->index_count * sizeof(iso_best_label));
        search->removed = 1;
    }
    search->open_count = 0;
    search->longest_open = 0;
    iso_best_reach(search, ISO_NO_NODE, 0, start);
}

// Writes the indices along the chain of parents, start first.
static inline void iso_best_trace(const iso_best_first *search, uint32_t goal, iso_path *path) {
    uint32_t length = 0;
    for (uint32_t index = goal; index != ISO_NO_NODE; index = search->labels[index].parent) {
        path->nodes[length++] = index;
    }
    path->length = length;
    path->cost = search->labels[goal].cost;
    iso_reverse_path(path);
}

// Removes the least (f, node number) until that is the goal, and writes the path as indices; or leaves it empty.
static ISO_ALWAYS_INLINE void iso_best_run(iso_best_first *search, uint32_t start, uint32_t goal,
                                           iso_best_expand expand, const void *graph, iso_path *path) {
    iso_best_begin(search, (iso_best_entry){.index = start});
    while (search->open_count > 0) {
        const uint32_t index = iso_best_remove_first(search, iso_best_by_priority);
        if (index == goal) {
            iso_best_trace(search, goal, path);
            return;
        }
        expand(search, index, graph);
    }
}

#endif
