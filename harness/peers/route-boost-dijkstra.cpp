// route/boost-dijkstra: Dijkstra's search from the Boost Graph Library, on compressed rows with 32-bit indices. It
// stops at the goal, and resets only the nodes that it reached. The ends are snapped as the other exact routers snap
// them. https://www.boost.org/libs/graph
#include "peer.h"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <boost/iterator/transform_iterator.hpp>

#include <algorithm>
#include <functional>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

namespace {

constexpr double unreached = std::numeric_limits<double>::infinity();

using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, double, boost::no_property,
                                                 uint32_t, uint32_t>;

Graph copy_arcs(const iso_network &network) {
    const uint32_t count = network.node_count > 0 ? network.arc_starts[network.node_count] : 0;
    const auto ends = boost::make_transform_iterator(
        network.arcs, +[](const iso_arc &arc) { return std::pair(arc.from, arc.to); });
    const auto costs = boost::make_transform_iterator(network.arcs, std::mem_fn(&iso_arc::cost));
    return {boost::edges_are_sorted, ends, ends + count, costs, network.node_count, count};
}

struct Router {
    Graph graph;
    std::unique_ptr<iso_snapper, void (*)(iso_snapper *)> snapper{nullptr, iso_snapper_destroy};

    Router(const iso_network &network, const iso_context &context) : graph(copy_arcs(network)) {
        iso_snapper *made = nullptr;
        if (const iso_status status = iso_snapper_create(&network, &context, &made); status != ISO_OK) {
            throw iso_status(status);
        }
        snapper.reset(made);
    }
};

struct Scratch {
    std::vector<double> costs; // all `unreached` between queries
    std::vector<uint32_t> parents, reached;

    Scratch(const Router &router, const iso_context & /*context*/)
        : costs(num_vertices(router.graph), unreached), parents(costs.size()) {
        reached.reserve(costs.size());
    }
};

// An exception is the library's way to end a search early.
struct GoalSettled {};

struct Visitor : boost::default_dijkstra_visitor {
    uint32_t goal;
    std::vector<uint32_t> *reached;

    void discover_vertex(uint32_t node, const Graph & /*graph*/) const {
        reached->push_back(node);
    }
    void examine_vertex(uint32_t node, const Graph & /*graph*/) const {
        if (node == goal) {
            throw GoalSettled();
        }
    }
};

bool search(const Graph &graph, Scratch &scratch, uint32_t start, uint32_t goal) try {
    scratch.costs[start] = 0;
    boost::dijkstra_shortest_paths_no_color_map_no_init(graph, start, scratch.parents.data(), scratch.costs.data(),
                                                        get(boost::edge_bundle, graph), get(boost::vertex_index, graph),
                                                        std::less<>(), std::plus<>(), unreached, 0.0,
                                                        Visitor{{}, goal, &scratch.reached});
    return false;
} catch (const GoalSettled &) {
    return true;
}

void route(const void *state, void *thread_scratch, const iso_route_query *query, iso_path *path) {
    const auto &router = *static_cast<const Router *>(state);
    auto &scratch = *static_cast<Scratch *>(thread_scratch);
    const uint32_t start = iso_snapper_nearest(router.snapper.get(), &query->from);
    const uint32_t goal = iso_snapper_nearest(router.snapper.get(), &query->to);
    path->length = 0;
    path->cost = 0;
    if (start != ISO_NO_NODE && goal != ISO_NO_NODE && search(router.graph, scratch, start, goal)) {
        for (uint32_t node = goal; node != start; node = scratch.parents[node]) {
            path->nodes[path->length++] = node;
        }
        path->nodes[path->length++] = start;
        std::reverse(path->nodes, path->nodes + path->length);
        path->cost = scratch.costs[goal];
    }
    for (const uint32_t node : scratch.reached) {
        scratch.costs[node] = unreached;
    }
    scratch.reached.clear();
}

constexpr iso_route_calls calls = {route};

constexpr iso_variant variants[] = {
    {"route", "boost-dijkstra", "exact", "Boost Graph's Dijkstra search on compressed rows, stopping at the goal",
     &calls, peer::create<Router, iso_network>, peer::destroy<Router>, peer::create<Scratch, Router>,
     peer::destroy<Scratch>},
};

} // namespace

ISO_PLUGIN(variants)
