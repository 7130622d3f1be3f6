// walk/detour: Detour's usual query, findNearestPoly for each end, findPath and findStraightPath. As Recast does, this
// merges triangles into convex polygons of up to six corners, longest side first, and keeps the triangles for their
// heights. A world is one tile, so it may have 32,767 polygons. https://recastnav.com
#include "peer.h"

#include <DetourCommon.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <vector>

namespace {

constexpr size_t most_corners = DT_VERTS_PER_POLYGON;
constexpr int most_polygons = 0x7fff;
constexpr unsigned short none = 0xffff;

using Ring = std::vector<uint32_t>;
using Side = std::pair<uint32_t, uint32_t>;

struct Polygon {
    Ring corners, triangles; // both empty once it is merged into another
};

struct Shape {
    std::vector<std::array<float, 3>> vertices;
    std::vector<Polygon> polygons;
    std::map<Side, size_t> owners;

    float area(uint32_t a, uint32_t b, uint32_t c) const {
        return dtTriArea2D(vertices[a].data(), vertices[b].data(), vertices[c].data());
    }
    void own(size_t polygon) {
        const Ring &ring = polygons[polygon].corners;
        for (size_t i = 0; i < ring.size(); i++) {
            owners[{ring[i], ring[(i + 1) % ring.size()]}] = polygon;
        }
    }
};

// The input is made of triangles.
Shape read_shape(const iso_navmesh &mesh) {
    Shape shape;
    std::map<std::array<float, 3>, uint32_t> numbers;
    for (uint32_t i = 0; i < mesh.polygon_count; i++) {
        Ring ring;
        for (uint32_t corner = 3 * i; corner < 3 * i + 3; corner++) {
            const iso_vec3 at = mesh.vertices[mesh.corners[corner]];
            const auto [known, is_new] = numbers.insert({{at.x, at.y, at.z}, uint32_t(numbers.size())});
            if (is_new) {
                shape.vertices.push_back(known->first);
            }
            ring.push_back(known->second);
        }
        if (shape.area(ring[0], ring[1], ring[2]) < 0) {
            std::reverse(ring.begin(), ring.end());
        }
        shape.polygons.push_back({ring, ring});
        shape.own(i);
    }
    return shape;
}

void merge_across(Shape &shape, Side side) {
    const auto here = shape.owners.find(side);
    const auto there = shape.owners.find({side.second, side.first});
    if (here == shape.owners.end() || there == shape.owners.end() || here->second == there->second) {
        return;
    }
    const size_t number = here->second;
    Polygon &kept = shape.polygons[number];
    Polygon &other = shape.polygons[there->second];
    Ring ring;
    for (const auto &[corners, first] : {std::pair(&kept.corners, side.second), {&other.corners, side.first}}) {
        std::rotate_copy(corners->begin(), std::find(corners->begin(), corners->end(), first), corners->end(),
                         std::back_inserter(ring));
        ring.resize(ring.size() - !corners->empty());
    }
    bool fits = !kept.corners.empty() && !other.corners.empty() && ring.size() <= most_corners;
    for (size_t i = 0; fits && i < ring.size(); i++) {
        fits = shape.area(ring[i], ring[(i + 1) % ring.size()], ring[(i + 2) % ring.size()]) > 0;
    }
    if (fits) {
        kept.corners = ring;
        kept.triangles.insert(kept.triangles.end(), other.triangles.begin(), other.triangles.end());
        other = {};
        shape.owners.erase(here);
        shape.owners.erase(there);
        shape.own(number);
    }
}

void merge_polygons(Shape &shape) {
    std::vector<std::pair<float, Side>> sides;
    for (const auto &[side, owner] : shape.owners) {
        sides.emplace_back(-dtVdist2DSqr(shape.vertices[side.first].data(), shape.vertices[side.second].data()), side);
    }
    std::sort(sides.begin(), sides.end());
    for (const auto &[length, side] : sides) {
        merge_across(shape, side);
    }
    const auto is_gone = [](const Polygon &polygon) { return polygon.corners.empty(); };
    shape.polygons.erase(std::remove_if(shape.polygons.begin(), shape.polygons.end(), is_gone), shape.polygons.end());
    shape.owners.clear();
    for (size_t i = 0; i < shape.polygons.size(); i++) {
        shape.own(i);
    }
}

struct World {
    dtNavMesh mesh;
    int polygon_count = 0;
    float cell = 0; // of the tile's tree of boxes
};

// The arrays of dtNavMeshCreateParams that describe the polygons.
struct Tables {
    std::vector<unsigned short> polygons;
    std::vector<unsigned> details;
    std::vector<float> detail_vertices;
    std::vector<unsigned char> detail_triangles;

    void add(const Shape &shape, const Polygon &polygon) {
        const Ring &ring = polygon.corners;
        details.insert(details.end(), {unsigned(detail_vertices.size() / 3), unsigned(ring.size()),
                                       unsigned(detail_triangles.size() / 4), unsigned(polygon.triangles.size() / 3)});
        const size_t first = polygons.size();
        polygons.resize(first + 2 * most_corners, none);
        for (size_t i = 0; i < ring.size(); i++) {
            const auto beyond = shape.owners.find({ring[(i + 1) % ring.size()], ring[i]});
            polygons[first + i] = uint16_t(ring[i]);
            polygons[first + most_corners + i] = beyond != shape.owners.end() ? uint16_t(beyond->second) : none;
            detail_vertices.insert(detail_vertices.end(), shape.vertices[ring[i]].begin(),
                                   shape.vertices[ring[i]].end());
        }
        for (size_t t = 0; t < polygon.triangles.size(); t += 3) {
            const auto place = [&](size_t i) {
                return size_t(std::find(ring.begin(), ring.end(), polygon.triangles[t + i % 3]) - ring.begin());
            };
            unsigned outer_sides = 0;
            for (size_t i = 0; i < 3; i++) {
                detail_triangles.push_back(uint8_t(place(i)));
                outer_sides |= unsigned((place(i) + 1) % ring.size() == place(i + 1)) << 2 * i;
            }
            detail_triangles.push_back(uint8_t(outer_sides));
        }
    }
};

void build_world(const iso_navmesh &mesh, World &world) {
    Shape shape = read_shape(mesh);
    merge_polygons(shape);
    if (shape.polygons.size() > most_polygons || shape.vertices.size() >= none) {
        throw ISO_TOO_LARGE;
    }
    dtNavMeshCreateParams params = {};
    dtVcopy(params.bmin, shape.vertices[0].data());
    dtVcopy(params.bmax, params.bmin);
    for (const auto &vertex : shape.vertices) {
        dtVmin(params.bmin, vertex.data());
        dtVmax(params.bmax, vertex.data());
    }
    Tables tables;
    for (const Polygon &polygon : shape.polygons) {
        tables.add(shape, polygon);
    }
    const std::vector<unsigned short> vertices(3 * shape.vertices.size());
    const std::vector<unsigned short> flags(shape.polygons.size(), 1);
    const std::vector<unsigned char> areas(shape.polygons.size());
    params.verts = vertices.data();
    params.vertCount = int(shape.vertices.size());
    params.polys = tables.polygons.data();
    params.polyFlags = flags.data();
    params.polyAreas = areas.data();
    params.polyCount = world.polygon_count = int(shape.polygons.size());
    params.nvp = most_corners;
    params.detailMeshes = tables.details.data();
    params.detailVerts = tables.detail_vertices.data();
    params.detailVertsCount = int(tables.detail_vertices.size() / 3);
    params.detailTris = tables.detail_triangles.data();
    params.detailTriCount = int(tables.detail_triangles.size() / 4);
    params.cs = params.ch = world.cell = std::max(dtVdist(params.bmin, params.bmax) / 60000, 1e-30F);
    params.buildBvTree = true;
    unsigned char *data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size) || dtStatusFailed(world.mesh.init(data, size, DT_TILE_FREE_DATA))) {
        dtFree(data);
        throw std::bad_alloc();
    }
    // The builder takes vertices on a grid, but the tile keeps floats: give it the exact ones.
    std::memcpy(world.mesh.getTileAt(0, 0, 0)->verts, shape.vertices.data(),
                shape.vertices.size() * sizeof shape.vertices[0]);
}

struct Worlds : std::vector<World> {
    Worlds(const iso_navmesh_input &input, const iso_context & /*context*/) : vector(input.world_count) {
        for (uint32_t i = 0; i < input.world_count; i++) {
            if (input.meshes[i].polygon_count > 0) {
                build_world(input.meshes[i], at(i));
            }
        }
    }
};

struct Scratch {
    std::vector<dtNavMeshQuery> queries; // by world, each with a node for every polygon, so that no search gives up
    std::vector<dtPolyRef> corridor;
    dtQueryFilter filter;

    Scratch(const Worlds &worlds, const iso_context & /*context*/) : queries(worlds.size()) {
        for (size_t i = 0; i < worlds.size(); i++) {
            corridor.resize(std::max(corridor.size(), size_t(worlds[i].polygon_count)));
            if (dtStatusFailed(queries[i].init(&worlds[i].mesh, worlds[i].polygon_count + 4))) {
                throw std::bad_alloc();
            }
        }
    }
};

// The box starts as small as the tree allows, and grows until it holds the nearest point.
dtPolyRef locate(const dtNavMeshQuery &query, const dtQueryFilter &filter, float reach, const iso_vec3 &position,
                 float *nearest) {
    const float centre[3] = {position.x, position.y, position.z};
    dtPolyRef polygon = 0;
    for (bool done = false; !done && reach < 1e30F;) {
        const float extents[3] = {reach, reach, reach};
        query.findNearestPoly(centre, extents, &filter, &polygon, nearest);
        const float distance = polygon != 0 ? dtVdist(centre, nearest) : 16 * reach;
        done = distance <= reach;
        reach = distance;
    }
    return polygon;
}

void walk(const void *state, void *thread_scratch, const iso_route_query *query, iso_line *line) {
    const auto &worlds = *static_cast<const Worlds *>(state);
    auto &scratch = *static_cast<Scratch *>(thread_scratch);
    const uint32_t world = query->from.world;
    line->count = 0;
    if (world != query->to.world || world >= worlds.size() || worlds[world].polygon_count == 0) {
        return;
    }
    const dtNavMeshQuery &finder = scratch.queries[world];
    float from[3];
    float to[3];
    const dtPolyRef first = locate(finder, scratch.filter, worlds[world].cell, query->from.position, from);
    const dtPolyRef last = locate(finder, scratch.filter, worlds[world].cell, query->to.position, to);
    int count = 0;
    finder.findPath(first, last, from, to, &scratch.filter, scratch.corridor.data(), &count,
                    int(scratch.corridor.size()));
    if (count > 0 && scratch.corridor[size_t(count - 1)] == last) {
        finder.findStraightPath(from, to, scratch.corridor.data(), count, &line->points->x, nullptr, nullptr, &count,
                                int(line->capacity));
        line->count = uint32_t(count);
    }
}

constexpr iso_walk_calls calls = {walk};

constexpr iso_variant variants[] = {
    {"walk", "detour", "none", "Detour's A* over convex polygons, and its straight path", &calls,
     peer::create<Worlds, iso_navmesh_input>, peer::destroy<Worlds>, peer::create<Scratch, Worlds>,
     peer::destroy<Scratch>},
};

} // namespace

ISO_PLUGIN(variants)
