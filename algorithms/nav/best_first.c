#include "nav/best_first.h"

iso_status iso_best_create_scratch(uint32_t index_count, size_t note_size, const iso_context *context, void **scratch) {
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

void iso_best_begin(iso_best_first *search, iso_best_entry start) {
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

void iso_best_trace(const iso_best_first *search, uint32_t goal, iso_path *path) {
    uint32_t length = 0;
    for (uint32_t index = goal; index != ISO_NO_NODE; index = search->labels[index].parent) {
        path->nodes[length++] = index;
    }
    path->length = length;
    path->cost = search->labels[goal].cost;
    iso_reverse_path(path);
}
