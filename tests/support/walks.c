#include "tests/support/walks.h"

#include <math.h>

static iso_vec3 between(iso_vec3 a, iso_vec3 b, double share) {
    return (iso_vec3){(float)(a.x + share * (b.x - a.x)), (float)(a.y + share * (b.y - a.y)),
                      (float)(a.z + share * (b.z - a.z))};
}

// Of the lines from `origin` to a and to b.
static double dot_at(iso_vec3 origin, iso_vec3 a, iso_vec3 b) {
    return ((double)a.x - origin.x) * ((double)b.x - origin.x) + ((double)a.y - origin.y) * ((double)b.y - origin.y) +
           ((double)a.z - origin.z) * ((double)b.z - origin.z);
}

static double distance_to_triangle(const iso_vec3 t[3], iso_vec3 p) {
    const double uu = dot_at(t[0], t[1], t[1]);
    const double uv = dot_at(t[0], t[1], t[2]);
    const double vv = dot_at(t[0], t[2], t[2]);
    const double pu = dot_at(t[0], t[1], p);
    const double pv = dot_at(t[0], t[2], p);
    const double u = (pu * vv - pv * uv) / (uu * vv - uv * uv);
    const double v = (pv * uu - pu * uv) / (uu * vv - uv * uv);
    double least = u >= 0 && v >= 0 && u + v <= 1 ? sqrt(fabs(dot_at(t[0], p, p) - u * pu - v * pv)) : INFINITY;
    for (size_t i = 0; i < 3; i++) {
        const iso_vec3 next = t[(i + 1) % 3];
        const double share = fmin(fmax(dot_at(t[i], next, p) / dot_at(t[i], next, next), 0), 1);
        least = fmin(least, network_distance(p, between(t[i], next, share)));
    }
    return least;
}

bool line_is_on_mesh(const iso_navmesh *mesh, iso_vec3 from, iso_vec3 to, double slack) {
    uint32_t triangle = 0;
    for (int step = 0; step <= 32; step++) {
        for (uint32_t tries = 0;; tries++, triangle = (triangle + 1) % mesh->polygon_count) {
            const uint32_t *corners = &mesh->corners[3 * (size_t)triangle];
            const iso_vec3 t[] = {mesh->vertices[corners[0]], mesh->vertices[corners[1]], mesh->vertices[corners[2]]};
            if (distance_to_triangle(t, between(from, to, step / 32.0)) <= slack) {
                break;
            }
            if (tries == mesh->polygon_count) {
                return false;
            }
        }
    }
    return true;
}

iso_walk checked_walk(const Network *network, iso_route_query query, iso_walk_sides sides) {
    const iso_context context = iso_default_context();
    const iso_variant *dijkstra = &iso_route_dijkstra_variant;
    void *state = NULL;
    void *scratch = NULL;
    g_assert_cmpint(dijkstra->prepare(&network->graph, &context, &state), ==, ISO_OK);
    g_assert_cmpint(dijkstra->create_scratch(state, &context, &scratch), ==, ISO_OK);
    g_autofree uint32_t *nodes = g_new(uint32_t, network->graph.node_count);
    iso_path path = {.nodes = nodes};
    const iso_route_query moved = network_move_ends(network, query);
    ((const iso_route_calls *)dijkstra->calls)->route(state, scratch, &moved, &path);
    dijkstra->release_scratch(scratch);
    dijkstra->release(state);

    iso_walk walk;
    g_assert_cmpint(iso_walker_straighten(network->walker, &query, &path, sides, &walk), ==, ISO_OK);
    g_assert_true((walk.count == 0) == (path.length == 0));
    double length = 0;
    for (uint32_t i = 1; i < walk.count; i++) {
        const iso_location from = walk.waypoints[i - 1].location;
        const iso_location to = walk.waypoints[i].location;
        g_assert_true(
            walk.waypoints[i].is_jump ||
            (from.world == to.world && line_is_on_mesh(&network->meshes[to.world], from.position, to.position, 0.002)));
        length += from.world == to.world ? network_distance(from.position, to.position) : 0;
    }
    g_assert_cmpfloat_with_epsilon(walk.length, length, 1e-6);
    return walk;
}
