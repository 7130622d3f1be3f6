#include "datasets/networks/network.h"

#include "datasets/common/source.h"

#include <math.h>

void network_clear_mesh(iso_navmesh *mesh) {
    g_free((void *)mesh->vertices);
    g_free((void *)mesh->polygon_starts);
    g_free((void *)mesh->corners);
    *mesh = (iso_navmesh){0};
}

void network_free(Network *network) {
    if (network == NULL) {
        return;
    }
    iso_walker_destroy(network->walker);
    for (uint32_t world = 0; network->meshes != NULL && world < network->graph.world_count; world++) {
        network_clear_mesh(&network->meshes[world]);
    }
    g_free(network->meshes);
    g_clear_pointer(&network->levels, g_ptr_array_unref);
    g_clear_pointer(&network->aliases, g_hash_table_unref);
    g_free((void *)network->graph.world_starts);
    g_free((void *)network->graph.positions);
    g_free((void *)network->graph.arc_starts);
    g_free((void *)network->graph.arcs);
    g_free(network->world_names); // one block with the names behind the pointers
    g_free(network);
}

static int compare_with_name(const void *name, const void *entry) {
    return strcmp(name, *(char *const *)entry);
}

bool network_find_world(const Network *network, const char *name, uint32_t *world) {
    char **found = bsearch(name, network->world_names, network->graph.world_count, sizeof(char *), compare_with_name);
    if (found != NULL) {
        *world = (uint32_t)(found - network->world_names);
    }
    const char *other = found == NULL && network->aliases != NULL ? g_hash_table_lookup(network->aliases, name) : NULL;
    return found != NULL || (other != NULL && network_find_world(network, other, world));
}

uint32_t network_world_of(const Network *network, uint32_t node) {
    uint32_t low = 0;
    uint32_t high = network->graph.world_count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (network->graph.world_starts[middle] <= node) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

iso_route_query network_move_ends(const Network *network, iso_route_query query) {
    if (network->walker != NULL) {
        query.from = iso_walker_node_under(network->walker, &query.from);
        query.to = iso_walker_node_under(network->walker, &query.to);
    }
    return query;
}

double network_distance(iso_vec3 a, iso_vec3 b) {
    const double x = (double)a.x - b.x;
    const double y = (double)a.y - b.y;
    const double z = (double)a.z - b.z;
    return sqrt(x * x + y * y + z * z);
}

static void cut_extension(char *name) {
    char *dot = strrchr(name, '.');
    if (dot != NULL && dot != name) {
        *dot = '\0';
    }
}

char *network_world_name(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    if (has_extension(name, ".gz")) {
        cut_extension(name);
    }
    cut_extension(name);
    return g_utf8_make_valid(name, -1);
}
