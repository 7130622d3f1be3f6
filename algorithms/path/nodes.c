#include "path/nodes.h"

#include <string.h>

bool iso_path_grow_nodes(iso_path_finder *finder, path_nodes *nodes) {
    const int32_t shift = nodes->capacity == 0 ? 22 : nodes->shift - 2;
    const size_t slot_count = (size_t)(UINT32_MAX >> shift) + 1;
    const size_t capacity = slot_count / 4;
    if (shift == 0) {
        finder->out_of_memory = true;
    }
    const bool grown = shift > 0 && path_reserve(finder, &finder->nodes, capacity + 1, sizeof(path_node)) &&
                       path_reserve(finder, &finder->slots, slot_count, sizeof(uint32_t));
    nodes->array = finder->nodes.data;
    if (!grown) {
        return false;
    }
    *nodes = (path_nodes){finder->nodes.data, finder->slots.data, nodes->count, (uint32_t)capacity, shift};
    memset(nodes->slots, 0, slot_count * sizeof(uint32_t));
    for (uint32_t i = 1; i <= nodes->count; i++) {
        *path_node_slot(nodes, path_node_pixel(nodes, i)) = i;
    }
    return true;
}
