// Unpacks shortcuts ahead of time, from the top down. The halves of a shortcut point into its run, so most of the lower
// ones need no room of their own.
#include "nav/labels/labels.h"

typedef struct RunWriter {
    const iso_shortcut *shortcuts;
    uint16_t *lengths; // by shortcut + 1; past ISO_MAX_RUN if it is too long
    iso_run *runs;
    uint32_t *nodes; // NULL while the runs are only being placed
} RunWriter;

// Places a shortcut's nodes at `first`, in the direction of `side`.
static void write_run(const RunWriter *writer, uint32_t shortcut, uint32_t side, uint32_t first) {
    if (shortcut == ISO_NO_SHORTCUT) {
        return;
    }
    iso_run *run = &writer->runs[shortcut + 1];
    if (run->length == ISO_NO_RUN) {
        *run = (iso_run){first, writer->lengths[shortcut + 1], (uint16_t)side};
    } else {
        for (uint32_t i = 0; writer->nodes != NULL && i < run->length; i++) {
            writer->nodes[first + i] = writer->nodes[run->first + (run->side == side ? i : run->length - 1U - i)];
        }
        return;
    }
    const iso_shortcut *parts = &writer->shortcuts[shortcut];
    const uint32_t middle = first + writer->lengths[parts->halves[side] + 1];
    write_run(writer, parts->halves[side], ISO_IN, first);
    write_run(writer, parts->halves[1 - side], ISO_OUT, middle + 1);
    if (writer->nodes != NULL) {
        writer->nodes[middle] = parts->via;
    }
}

// The halves of a shortcut belong to a lower rank, so they are measured before it.
static void measure_runs(const iso_hierarchy *hierarchy, uint16_t *lengths) {
    lengths[0] = 0;
    for (uint32_t rank = 0; rank < hierarchy->node_count; rank++) {
        for (uint32_t side = 0; side < iso_side_count(hierarchy); side++) {
            const iso_link_range *range = &hierarchy->sides[side].ranges[rank];
            for (uint32_t i = range->first_shortcut; i < range[1].first_shortcut; i++) {
                const uint32_t *halves = hierarchy->shortcuts[i].halves;
                const uint32_t length = lengths[halves[0] + 1] + 1U + lengths[halves[1] + 1];
                lengths[i + 1] = (uint16_t)(length <= ISO_MAX_RUN ? length : ISO_MAX_RUN + 1);
            }
        }
    }
}

// Returns how many nodes the runs take.
static uint32_t write_runs(const iso_hierarchy *hierarchy, const RunWriter *writer, uint32_t room) {
    writer->runs[0] = (iso_run){0};
    for (uint32_t i = 0; i < hierarchy->shortcut_count; i++) {
        writer->runs[i + 1] = (iso_run){.length = ISO_NO_RUN};
    }
    uint32_t used = 0;
    for (uint32_t rank = hierarchy->node_count; rank-- > 0;) {
        for (uint32_t side = 0; side < iso_side_count(hierarchy); side++) {
            const iso_link_range *range = &hierarchy->sides[side].ranges[rank];
            for (uint32_t i = range->first_shortcut; i < range[1].first_shortcut; i++) {
                const uint32_t length = writer->lengths[i + 1];
                if (writer->runs[i + 1].length == ISO_NO_RUN && length <= ISO_MAX_RUN && length <= room - used) {
                    write_run(writer, i, ISO_OUT, used);
                    used += length;
                }
            }
        }
    }
    return used;
}

iso_status iso_build_runs(iso_labels *labels, uint32_t room) {
    const iso_hierarchy *hierarchy = labels->hierarchy;
    const size_t count = (size_t)hierarchy->shortcut_count + 1;
    labels->runs = iso_arena_array(&labels->arena, count, sizeof(iso_run));
    RunWriter writer = {.shortcuts = hierarchy->shortcuts, .runs = labels->runs};
    writer.lengths = iso_allocate(&labels->arena.allocator, count, sizeof(uint16_t));
    if (writer.lengths != NULL && writer.runs != NULL) {
        measure_runs(hierarchy, writer.lengths);
        labels->run_node_count = write_runs(hierarchy, &writer, room);
        writer.nodes = labels->run_nodes = iso_arena_array(&labels->arena, labels->run_node_count, sizeof(uint32_t));
    }
    if (writer.nodes != NULL) {
        write_runs(hierarchy, &writer, room);
    }
    iso_release(&labels->arena.allocator, writer.lengths);
    return writer.nodes != NULL ? ISO_OK : ISO_OUT_OF_MEMORY;
}
