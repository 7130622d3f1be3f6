// The peer nanoflann (Blanco and Rai): a search of its K-D tree for every pixel. A result set of our own starts from
// the previous pixel's site, and gives a tie to the lowest id.
#include "peer.h"

#include <nanoflann.hpp>

#include <array>
#include <limits>
#include <vector>

namespace {

using Sites = peer::Cloud<std::vector<std::array<double, 2>>>;

Sites scale_sites(const iso_raster_input &map) {
    Sites sites;
    sites.points.resize(map.diagram.cell_count);
    for (uint32_t i = 0; i < map.diagram.cell_count; i++) {
        sites.points[i] = {map.diagram.sites[i].x * map.scale, map.diagram.sites[i].y * map.scale};
    }
    return sites;
}

using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Sites>, Sites, 2, uint32_t>;

struct Nearest {
    using DistanceType = double;
    using IndexType = uint32_t;
    double distance;
    uint32_t cell;

    bool addPoint(double other_distance, uint32_t other) {
        if (other_distance < distance || (other_distance == distance && other < cell)) {
            distance = other_distance;
            cell = other;
        }
        return true;
    }

    // A little more than the best, since the tree offers only sites that are strictly nearer than this.
    double worstDist() const {
        return distance * (1 + 1e-12) + std::numeric_limits<double>::min();
    }

    bool full() const {
        return true;
    }

    void sort() const {
    }
};

struct Index {
    Sites sites;
    Tree tree;

    Index(const iso_raster_input &map, const iso_context & /*context*/) : sites(scale_sites(map)), tree(2, sites) {
    }

    uint32_t nearest(int32_t x, int32_t y, uint32_t guess) const {
        const double pixel[2] = {static_cast<double>(x), static_cast<double>(y)};
        const double dx = pixel[0] - sites.points[guess][0];
        const double dy = pixel[1] - sites.points[guess][1];
        Nearest found{dx * dx + dy * dy, guess};
        tree.findNeighbors(found, pixel, {});
        return found.cell;
    }
};

iso_status render(const void *state, void *, iso_rows rows, const iso_context *context, int32_t *cells) {
    const Index &index = *static_cast<const Index *>(state);
#pragma omp parallel for schedule(dynamic) num_threads(context->threads)
    for (int32_t line = 0; line < rows.count; line++) {
        int32_t *row = cells + static_cast<ptrdiff_t>(line) * rows.width;
        uint32_t cell = 0;
        for (int32_t x = 0; x < rows.width; x++) {
            cell = index.nearest(x, rows.first + line, cell);
            row[x] = static_cast<int32_t>(cell);
        }
    }
    return ISO_OK;
}

int32_t cell_at(const void *state, int32_t x, int32_t y) {
    return static_cast<int32_t>(static_cast<const Index *>(state)->nearest(x, y, 0));
}

const iso_raster_calls calls = {render, cell_at};

const iso_variant variants[] = {
    {"raster", "nanoflann", "exact", "nanoflann's K-D tree, searched for every pixel", &calls,
     peer::create<Index, iso_raster_input>, peer::destroy<Index>, nullptr, nullptr},
};

} // namespace

ISO_PLUGIN(variants)
