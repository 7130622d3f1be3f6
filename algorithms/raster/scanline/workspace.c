// The layout of a workspace in one block.
#include "raster/scanline/envelope.h"

#include <stdalign.h>

typedef struct workspace_block {
    char *start; // NULL while only measuring
    size_t used;
} workspace_block;

// The next array. It has slack on both sides.
static void *carve_array(workspace_block *memory, size_t count, size_t entry_size) {
    const size_t alignment = alignof(iso_workspace);
    const size_t offset = memory->used + ISO_LIST_SLACK * entry_size;
    memory->used = (offset + (count + ISO_LIST_SLACK) * entry_size + alignment - 1) / alignment * alignment;
    return memory->start != NULL ? memory->start + offset : NULL;
}

static iso_workspace lay_out_workspace(workspace_block *memory, size_t count, iso_rows rows) {
    size_t stacked = count;
    for (int32_t height = rows.count; height > 1; height /= 2) {
        stacked += count + ISO_LIST_SLACK;
    }
    iso_workspace work = {0};
    work.keys = carve_array(memory, 2 * count, sizeof *work.keys);
    work.coarse_x = carve_array(memory, count, sizeof *work.coarse_x);
    work.coarse_depth = carve_array(memory, count, sizeof *work.coarse_depth);
    work.masks = carve_array(memory, count / 8 + 1, sizeof *work.masks);
    work.tags = carve_array(memory, count, sizeof *work.tags);
    work.cells = carve_array(memory, count, sizeof *work.cells);
    work.ends = carve_array(memory, count, sizeof *work.ends);
    work.clear = carve_array(memory, count, sizeof *work.clear);
    work.suspects = carve_array(memory, count, sizeof *work.suspects);
    work.shown = carve_array(memory, count, sizeof *work.shown);
    work.list.cells = carve_array(memory, stacked, sizeof *work.list.cells);
    work.list.x = carve_array(memory, stacked, sizeof *work.list.x);
    work.list.y = carve_array(memory, stacked, sizeof *work.list.y);
    work.settled.cells = carve_array(memory, (size_t)rows.width, sizeof *work.settled.cells);
    work.settled.ends = carve_array(memory, (size_t)rows.width, sizeof *work.settled.ends);
    work.parabolas = carve_array(memory, count, sizeof *work.parabolas);
    return work;
}

size_t iso_workspace_bytes(int32_t longest_list, iso_rows rows) {
    workspace_block memory = {NULL, sizeof(iso_workspace)};
    lay_out_workspace(&memory, (size_t)longest_list, rows);
    return memory.used;
}

iso_workspace *iso_workspace_at(void *memory, int32_t longest_list, iso_rows rows) {
    iso_workspace *work = memory;
    *work = lay_out_workspace(&(workspace_block){memory, sizeof *work}, (size_t)longest_list, rows);
    return work;
}
