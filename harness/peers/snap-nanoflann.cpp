// snap/nanoflann: a nanoflann K-D tree per world, with its dimension fixed at compile time and its metric for low
// dimensions. https://github.com/jlblancoc/nanoflann
#include "peer.h"

#include <nanoflann.hpp>

#include <array>
#include <memory>
#include <vector>

namespace {

constexpr size_t leaf_size = 10;

using Cloud = peer::Cloud<std::vector<std::array<float, 3>>>;
using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3, uint32_t>;

Cloud copy_world(const iso_network &network, uint32_t world) {
    Cloud cloud;
    cloud.points.reserve(network.world_starts[world + 1] - network.world_starts[world]);
    for (uint32_t node = network.world_starts[world]; node < network.world_starts[world + 1]; node++) {
        const iso_vec3 position = network.positions[node];
        cloud.points.push_back({position.x, position.y, position.z});
    }
    return cloud;
}

// The tree refers to the cloud, so a World never moves.
struct World {
    uint32_t first_node;
    Cloud cloud;
    Tree tree;

    World(const iso_network &network, uint32_t world)
        : first_node(network.world_starts[world]), cloud(copy_world(network, world)),
          tree(3, cloud, nanoflann::KDTreeSingleIndexAdaptorParams(leaf_size)) {
    }
};

// NULL for an empty world.
struct Worlds : std::vector<std::unique_ptr<World>> {
    Worlds(const iso_network &network, const iso_context & /*context*/) : vector(network.world_count) {
        for (uint32_t world = 0; world < network.world_count; world++) {
            if (network.world_starts[world] < network.world_starts[world + 1]) {
                at(world) = std::make_unique<World>(network, world);
            }
        }
    }
};

// Of equally near nodes, nanoflann gives the one that it meets first: a tie, which a peer is allowed.
uint32_t snap(const void *state, void * /*scratch*/, const iso_location *location) {
    const auto &worlds = *static_cast<const Worlds *>(state);
    if (location->world >= worlds.size() || worlds[location->world] == nullptr) {
        return ISO_NO_NODE;
    }
    const World &world = *worlds[location->world];
    const float position[3] = {location->position.x, location->position.y, location->position.z};
    uint32_t index = 0;
    float squared_distance = 0;
    world.tree.knnSearch(position, 1, &index, &squared_distance);
    return world.first_node + index;
}

constexpr iso_snap_calls calls = {snap};

constexpr iso_variant variants[] = {
    {"snap", "nanoflann", "exact", "nanoflann's K-D tree, one for each world", &calls,
     peer::create<Worlds, iso_network>, peer::destroy<Worlds>, nullptr, nullptr},
};

} // namespace

ISO_PLUGIN(variants)
