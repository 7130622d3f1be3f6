// nearest-site, the reference of "exact": each pixel asks a K-D tree for its nearest site (Friedman, Bentley and
// Finkel, 1977). O(n log n) to prepare, and about log n per pixel. It prunes in the contract's own arithmetic, so it
// needs no tolerance.
#include "raster/site_tree.h"

typedef struct site_search {
    double x, y;
    double distance;
    const iso_site *best;
} site_search;

static bool improves(const site_search *pixel, double distance, int32_t id) {
    return iso_is_nearer(distance, id, pixel->distance, pixel->best->id);
}

static void visit_sites(const iso_site_tree *tree, iso_site_node node, site_search *pixel) {
    if (node.count <= ISO_LEAF_SITES) {
        for (int32_t i = node.first; i < node.first + node.count; i++) {
            const double distance = iso_site_distance(tree->sites[i].at, pixel->x, pixel->y);
            if (improves(pixel, distance, tree->sites[i].id)) {
                pixel->distance = distance;
                pixel->best = &tree->sites[i];
            }
        }
        return;
    }
    const iso_site_box *boxes = &tree->boxes[iso_site_child(node, 0).index];
    const double distances[2] = {iso_distance_to_box(&boxes[0], pixel->x, pixel->y),
                                 iso_distance_to_box(&boxes[1], pixel->x, pixel->y)};
    const uint32_t nearer = distances[1] < distances[0] ? 1 : 0;
    for (uint32_t turn = 0; turn < 2; turn++) {
        const uint32_t child = nearer ^ turn;
        if (improves(pixel, distances[child], boxes[child].lowest_id)) {
            visit_sites(tree, iso_site_child(node, child), pixel);
        }
    }
}

// Any site will do as the guess; a near one prunes more.
static const iso_site *nearest_site(const iso_site_tree *tree, int32_t x, int32_t y, const iso_site *guess) {
    site_search pixel = {x, y, iso_site_distance(guess->at, x, y), guess};
    visit_sites(tree, iso_site_root(tree), &pixel);
    return pixel.best;
}

static int32_t nearest_site_cell_at(const void *state, int32_t x, int32_t y) {
    const iso_site_tree *tree = state;
    return nearest_site(tree, x, y, tree->sites)->id;
}

static iso_status nearest_site_render(const void *state, void *scratch, iso_rows rows, const iso_context *context,
                                      int32_t *cells) {
    (void)scratch;
    (void)context;
    const iso_site_tree *tree = state;
    ISO_OMP(parallel for schedule(dynamic) num_threads(context->threads))
    for (int32_t y = rows.first; y < rows.first + rows.count; y++) {
        int32_t *row = iso_row_of(cells, rows, y);
        const iso_site *nearest = tree->sites;
        for (int32_t x = 0; x < rows.width; x++) {
            nearest = nearest_site(tree, x, y, nearest);
            row[x] = nearest->id;
        }
    }
    return ISO_OK;
}

static iso_status nearest_site_prepare(const void *input, const iso_context *context, void **state) {
    const iso_raster_input *map = input;
    iso_status status = ISO_OK;
    iso_site_tree *tree = iso_object_create(context, sizeof *tree);
    if (tree != NULL) {
        iso_site_tree_build(&map->diagram, map->scale, tree);
    }
    *state = iso_object_finish(tree, &status);
    return status;
}

const iso_variant iso_raster_nearest_site_variant = {
    .problem = "raster",
    .name = "nearest-site",
    .contract = "exact",
    .summary = "a K-D tree search for every pixel",
    .calls = &(const iso_raster_calls){.render = nearest_site_render, .cell_at = nearest_site_cell_at},
    .prepare = nearest_site_prepare,
    .release = iso_object_destroy,
};
