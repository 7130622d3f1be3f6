// The way out for maps whose rows cross far more cells than they have pixels, in an order that keeps changing.
// Pixels ask a K-D tree whose nodes also have a slanted box, which hugs a line or an arc of sites where an upright one
// cannot.
#include "raster/scanline/scanline.h"
#include "raster/site_tree.h"

#include <math.h>

// A box in coordinates along and across a unit vector, from the corner of the rows. No site's squared distance from
// that corner is below `base + rise * along`. Around a pixel, an arc bulges from its box, but it keeps close to this
// line.
typedef struct slanted_box {
    iso_vec2 along;
    iso_site_box box;
    double base, rise;
} slanted_box;

typedef struct finder {
    const iso_trace *trace;
    iso_site_tree tree;
    slanted_box *slants; // by the index of a node
} finder;

typedef struct pixel_probe {
    double x, y;
    double distance;
    const iso_site *best;
} pixel_probe;

static iso_vec2 turned(const finder *self, iso_vec2 along, double x, double y) {
    const double down = y - self->trace->rows.first;
    return (iso_vec2){x * along.x + down * along.y, down * along.x - x * along.y};
}

static double from_corner(const finder *self, double x, double y) {
    return iso_site_distance((iso_vec2){x, y}, 0, self->trace->rows.first);
}

// From the first to the last site on the longer side of the upright box. Any direction and rise would be right.
static slanted_box aim(const finder *self, const iso_site *sites, int32_t count, const iso_site_box *upright) {
    const bool wide = upright->high.x - upright->low.x > upright->high.y - upright->low.y;
    iso_vec2 from = sites[0].at;
    iso_vec2 to = from;
    for (int32_t k = 1; k < count; k++) {
        const iso_vec2 at = sites[k].at;
        from = (wide ? at.x < from.x : at.y < from.y) ? at : from;
        to = (wide ? at.x > to.x : at.y > to.y) ? at : to;
    }
    const double length = sqrt(iso_site_distance(from, to.x, to.y));
    if (length <= 1e-100) {
        return (slanted_box){.along = {1, 0}};
    }
    const double ends[2] = {from_corner(self, from.x, from.y), from_corner(self, to.x, to.y)};
    const double steepest = 2 * sqrt(iso_greater(ends[0], ends[1])); // rounding could exceed it, and so the tolerance
    return (slanted_box){.along = {(to.x - from.x) / length, (to.y - from.y) / length},
                         .rise = iso_clamped((ends[1] - ends[0]) / length, -steepest, steepest)};
}

static void fit_slants(finder *self, iso_site_node node) {
    const iso_site_box *upright = &self->tree.boxes[node.index];
    const iso_site *sites = self->tree.sites + node.first;
    slanted_box slant = {.base = -INFINITY};
    // The tolerance says nothing of distant sites. Their null vector makes a box that excludes nothing.
    if (upright->low.x >= self->trace->low.x && upright->low.y >= self->trace->low.y &&
        upright->high.x <= self->trace->high.x && upright->high.y <= self->trace->high.y &&
        self->trace->tolerance < 1e100) {
        slant = aim(self, sites, node.count, upright);
        slant.base = INFINITY;
        slant.box.low = slant.box.high = turned(self, slant.along, sites[0].at.x, sites[0].at.y);
        for (int32_t k = 0; k < node.count; k++) {
            const iso_vec2 at = turned(self, slant.along, sites[k].at.x, sites[k].at.y);
            iso_widen_box(&slant.box, at);
            slant.base = iso_lesser(slant.base, from_corner(self, sites[k].at.x, sites[k].at.y) - slant.rise * at.x);
        }
    }
    self->slants[node.index] = slant;
    if (node.count > ISO_LEAF_SITES) {
        fit_slants(self, iso_site_child(node, 0));
        fit_slants(self, iso_site_child(node, 1));
    }
}

// At most the contract's distance to any site of a node.
static double least_distance(const finder *self, uint32_t index, const pixel_probe *pixel) {
    const slanted_box *slant = &self->slants[index];
    const iso_vec2 at = turned(self, slant->along, pixel->x, pixel->y);
    // |site - pixel|^2 is |site|^2 - 2 site.pixel + |pixel|^2, which the line makes linear in the site.
    const iso_vec2 slope = {slant->rise - 2 * at.x, -2 * at.y};
    const double by_line = slant->base + iso_lesser(slope.x * slant->box.low.x, slope.x * slant->box.high.x) +
                           iso_lesser(slope.y * slant->box.low.y, slope.y * slant->box.high.y) +
                           from_corner(self, pixel->x, pixel->y);
    return iso_greater(iso_greater(iso_distance_to_box(&slant->box, at.x, at.y), by_line) - self->trace->tolerance,
                       iso_distance_to_box(&self->tree.boxes[index], pixel->x, pixel->y));
}

static void visit_slanted(const finder *self, iso_site_node node, pixel_probe *pixel) {
    if (node.count <= ISO_LEAF_SITES) {
        for (int32_t k = node.first; k < node.first + node.count; k++) {
            const iso_site *site = &self->tree.sites[k];
            const double distance = iso_site_distance(site->at, pixel->x, pixel->y);
            if (iso_is_nearer(distance, site->id, pixel->distance, pixel->best->id)) {
                pixel->distance = distance;
                pixel->best = site;
            }
        }
        return;
    }
    const uint32_t first = iso_site_child(node, 0).index;
    const double distances[2] = {least_distance(self, first, pixel), least_distance(self, first + 1, pixel)};
    const uint32_t nearer = distances[1] < distances[0] ? 1 : 0;
    for (uint32_t turn = 0; turn < 2; turn++) {
        const uint32_t child = nearer ^ turn;
        if (iso_is_nearer(distances[child], self->tree.boxes[first + child].lowest_id, pixel->distance,
                          pixel->best->id)) {
            visit_slanted(self, iso_site_child(node, child), pixel);
        }
    }
}

static bool trace_thin_row(const finder *self, int32_t y) {
    const iso_trace *trace = self->trace;
    const int32_t width = trace->rows.width;
    int32_t *memory = iso_allocate(&trace->context->allocator, 2 * (size_t)width, sizeof *memory);
    if (memory == NULL) {
        return false;
    }
    iso_row_runs runs = {.cells = memory, .ends = memory + width};
    const iso_site *guess = self->tree.sites;
    for (int32_t x = 0; x < width; x++) {
        pixel_probe pixel = {x, y, iso_site_distance(guess->at, x, y), guess};
        visit_slanted(self, iso_site_root(&self->tree), &pixel);
        iso_append_run(&runs, pixel.best->id, x + 1);
        guess = pixel.best;
    }
    const bool taken = trace->sink.take(trace->sink.user, y, &runs);
    iso_finish_streaming();
    iso_release(&trace->context->allocator, memory);
    return taken;
}

iso_status iso_trace_by_tree(const iso_trace *trace) {
    finder self = {.trace = trace, .tree.arena.allocator = trace->context->allocator};
    iso_site_tree_build(trace->diagram, trace->scale, &self.tree);
    self.slants = iso_arena_array(&self.tree.arena, self.tree.node_count, sizeof *self.slants);
    bool complete = self.slants != NULL;
    if (complete) {
        fit_slants(&self, iso_site_root(&self.tree));
        ISO_OMP(parallel for schedule(dynamic, 4) reduction(&& : complete) num_threads(trace->context->threads))
        for (int32_t y = trace->rows.first; y < trace->rows.first + trace->rows.count; y++) {
            complete = complete && trace_thin_row(&self, y);
        }
    }
    iso_arena_free(self.tree.arena);
    return complete ? ISO_OK : ISO_OUT_OF_MEMORY;
}
