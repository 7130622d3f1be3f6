#include "raster/site_tree.h"

static double site_coordinate(const iso_site *of, bool by_x) {
    return by_x ? of->at.x : of->at.y;
}

// Hoare's selection, with pivots from a congruential generator so that no natural order of sites is slow.
static void split_at_median(iso_site *sites, int32_t count, bool by_x) {
    uint32_t random = 1;
    for (int32_t low = 0, high = count - 1; low < high;) {
        random = random * 1664525U + 1013904223U;
        const double pivot = site_coordinate(&sites[low + (int32_t)(random >> 8) % (high - low + 1)], by_x);
        int32_t i = low;
        int32_t j = high;
        while (i <= j) {
            if (site_coordinate(&sites[i], by_x) < pivot) {
                i++;
            } else if (site_coordinate(&sites[j], by_x) > pivot) {
                j--;
            } else {
                const iso_site swapped = sites[i];
                sites[i++] = sites[j];
                sites[j--] = swapped;
            }
        }
        low = j < count / 2 ? i : low;
        high = i > count / 2 ? j : high;
    }
}

static void build_site_boxes(iso_site_box *boxes, size_t index, iso_site *sites, int32_t count) {
    iso_site_box box = {sites[0].at, sites[0].at, sites[0].id};
    for (int32_t i = 1; i < count; i++) {
        iso_widen_box(&box, sites[i].at);
        box.lowest_id = sites[i].id < box.lowest_id ? sites[i].id : box.lowest_id;
    }
    boxes[index] = box;
    if (count > ISO_LEAF_SITES) {
        split_at_median(sites, count, box.high.x - box.low.x > box.high.y - box.low.y);
        build_site_boxes(boxes, 2 * index, sites, count / 2);
        build_site_boxes(boxes, 2 * index + 1, sites + count / 2, count - count / 2);
    }
}

void iso_site_tree_build(const iso_diagram *diagram, double scale, iso_site_tree *tree) {
    size_t leaves = 1;
    while (leaves * ISO_LEAF_SITES < diagram->cell_count) {
        leaves *= 2;
    }
    tree->count = (int32_t)diagram->cell_count;
    tree->node_count = 2 * leaves;
    tree->sites = iso_arena_array(&tree->arena, diagram->cell_count, sizeof *tree->sites);
    tree->boxes = iso_arena_array(&tree->arena, tree->node_count, sizeof *tree->boxes);
    if (tree->arena.failed) {
        return;
    }
    for (int32_t id = 0; id < tree->count; id++) {
        tree->sites[id] = (iso_site){iso_scaled(diagram->sites[id], scale), id};
    }
    build_site_boxes(tree->boxes, 1, tree->sites, tree->count);
}
