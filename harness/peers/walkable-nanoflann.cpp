// nanoflann's K-D tree over the boundary pixels, which are the only ones that can be nearest to a blocked start.
// A window can cut an area open, so a query whose nearest pixel lies outside its window goes to the row sweep.
#include "peer.h"

#include <nanoflann.hpp>

#include <array>
#include <limits>
#include <string_view>
#include <tuple>
#include <vector>

namespace {

// Doubles hold every squared distance exactly; floats do not, from 4,096 pixels on.
using Coordinates = std::array<double, 2>;

using Boundary = peer::Cloud<std::vector<Coordinates>>;

// Without branches, so that it is vectorised.
void flag_row(const uint8_t *above, const uint8_t *row, const uint8_t *below, int32_t width,
              uint8_t *__restrict flags) {
    flags[0] = row[0] != 0;
    flags[width - 1] = row[width - 1] != 0;
    for (int32_t x = 1; x < width - 1; x++) {
        const auto is_blocked = [](uint8_t pixel) { return static_cast<uint8_t>(pixel == 0); };
        flags[x] = static_cast<uint8_t>(~is_blocked(row[x]) & (is_blocked(above[x]) | is_blocked(below[x]) |
                                                               is_blocked(row[x - 1]) | is_blocked(row[x + 1])));
    }
}

Boundary find_boundary(const iso_mask &mask) {
    Boundary boundary;
    const std::vector<uint8_t> blocked_row(static_cast<size_t>(mask.width));
    std::vector<uint8_t> flags(static_cast<size_t>(mask.width));
    for (int32_t y = 0; y < mask.height; y++) {
        flag_row(y > 0 ? iso_mask_row(&mask, y - 1) : blocked_row.data(), iso_mask_row(&mask, y),
                 y + 1 < mask.height ? iso_mask_row(&mask, y + 1) : blocked_row.data(), mask.width, flags.data());
        const std::string_view row(reinterpret_cast<const char *>(flags.data()), flags.size());
        for (size_t x = row.find('\1'); x != row.npos; x = row.find('\1', x + 1)) {
            boundary.points.push_back({static_cast<double>(static_cast<int32_t>(x)), static_cast<double>(y)});
        }
    }
    return boundary;
}

// A result set for one neighbour that also sees ties, and settles them as the contract does.
struct NearestPixel {
    using DistanceType = double;
    using IndexType = uint32_t;
    const Boundary &boundary;
    double best = std::numeric_limits<double>::max();
    iso_point pixel = {0, 0};

    bool addPoint(double d2, uint32_t index) {
        const iso_point other = {static_cast<int32_t>(boundary.points[index][0]),
                                 static_cast<int32_t>(boundary.points[index][1])};
        if (std::tie(d2, other.x, other.y) < std::tie(best, pixel.x, pixel.y)) {
            best = d2;
            pixel = other;
        }
        return true;
    }

    double worstDist() const {
        return best + 0.5;
    }

    bool full() const {
        return best < std::numeric_limits<double>::max();
    }

    void sort() const {
    }
};

using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Boundary>, Boundary, 2>;

constexpr size_t LEAF_SIZE = 24;

struct State {
    iso_mask mask;
    iso_cpu cpu;
    Boundary boundary;
    Tree tree;

    State(const iso_mask &input, const iso_context &context)
        : mask(input), cpu(context.cpu), boundary(find_boundary(input)),
          tree(2, boundary, nanoflann::KDTreeSingleIndexAdaptorParams(LEAF_SIZE)) {
    }
};

bool nearest(const void *prepared, void * /*scratch*/, const iso_walkable_query *query, iso_point *found) {
    const State &state = *static_cast<const State *>(prepared);
    const iso_point start = iso_walkable_start(query);
    NearestPixel result{.boundary = state.boundary, .pixel = start};
    const Coordinates position = {static_cast<double>(start.x), static_cast<double>(start.y)};
    if (!iso_mask_is_walkable(&state.mask, start) && !state.tree.findNeighbors(result, position.data(), {})) {
        return false;
    }
    if (!iso_rect_contains(iso_walkable_window(&state.mask, query), result.pixel)) {
        return iso_walkable_row_sweep(&state.mask, query, state.cpu, found);
    }
    *found = iso_walkable_answer(query, result.pixel);
    return true;
}

const iso_walkable_calls calls = {.nearest = nearest, .update = nullptr};

const iso_variant variants[] = {
    {"walkable", "nanoflann", "exact", "nanoflann's K-D tree over the boundary pixels", &calls,
     peer::create<State, iso_mask>, peer::destroy<State>, nullptr, nullptr},
};

} // namespace

ISO_PLUGIN(variants)
