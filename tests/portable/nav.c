#include "check.h"

#include <math.h>

enum {
    SIDE = 14, // squares of a mesh
    SQUARES = SIDE * SIDE,
    MOST_NODES = 16 * SQUARES,
    QUERIES = 80,
};

static iso_vec3 vertices[(SIDE + 1) * (SIDE + 1)];
static uint32_t polygon_starts[SQUARES + 1], corners[4 * SQUARES];
static uint32_t path_nodes[MOST_NODES];
static iso_network network;

// Bumpy squares, some of them missing.
static iso_navmesh draw_mesh(void) {
    Random random = {1};
    for (uint32_t i = 0; i < COUNT(vertices); i++) {
        const uint32_t row = i / (SIDE + 1);
        vertices[i].x = (float)(i % (SIDE + 1) * 100 + random_below(&random, 30)) / 100;
        vertices[i].y = (float)random_below(&random, 20) / 100;
        vertices[i].z = (float)(row * 100 + random_below(&random, 30)) / 100;
    }
    uint32_t count = 0;
    for (uint32_t square = 0; square < SQUARES; square++) {
        const uint32_t first = square + square / SIDE;
        if (random_below(&random, 5) > 0) {
            memcpy(&corners[4 * count], (uint32_t[]){first, first + 1, first + SIDE + 2, first + SIDE + 1},
                   4 * sizeof *corners);
            count++;
            polygon_starts[count] = 4 * count;
        }
    }
    return (iso_navmesh){COUNT(vertices), count, vertices, polygon_starts, corners};
}

static iso_location draw_location(Random *random) {
    iso_location location = {.world = random_below(random, 2)};
    location.position.x = (float)random_below(random, 100 * SIDE) / 100;
    location.position.z = (float)random_below(random, 100 * SIDE) / 100;
    return location;
}

static iso_route_query query_number(uint32_t number) {
    Random random = {number};
    const iso_location from = draw_location(&random);
    return (iso_route_query){from, draw_location(&random)};
}

static uint64_t digest_snaps(const iso_variant *variant) {
    const Instance instance = instance_begin(variant, &network);
    const iso_snap_calls *calls = variant->calls;
    uint64_t digest = 0;
    for (uint32_t i = 0; i < 10 * QUERIES; i++) {
        const iso_route_query query = query_number(i);
        const uint32_t node = calls->snap(instance.state, instance.scratch, &query.from);
        digest_bytes(&digest, &node, sizeof node);
    }
    instance_end(instance);
    return digest;
}

static iso_path find_path(Instance router, iso_route_query query) {
    iso_path path = {.nodes = path_nodes};
    ((const iso_route_calls *)router.variant->calls)->route(router.state, router.scratch, &query, &path);
    return path;
}

// Routers may choose differently among equal paths, so only their costs are compared.
static void check_router(const iso_variant *variant, Instance reference) {
    const Instance router = instance_begin(variant, &network);
    uint64_t digest = 0;
    for (uint32_t i = 0; i < QUERIES; i++) {
        const double least = find_path(reference, query_number(i)).cost;
        const iso_path path = find_path(router, query_number(i));
        CHECK(strcmp(variant->contract, "exact") != 0 || fabs(path.cost - least) <= 1e-9 * least);
        digest_bytes(&digest, path.nodes, path.length * sizeof *path.nodes);
        digest_bytes(&digest, &path.cost, sizeof path.cost);
    }
    print_digest("route", variant->name, digest);
    instance_end(router);
}

// The digest shows that the bytes are the same everywhere.
static void check_saving(const iso_context *context) {
    iso_labels *labels = NULL;
    CHECK(iso_labels_create(&network, context, &labels) == ISO_OK);
    const size_t size = iso_labels_save(labels, NULL, 0);
    void *bytes = malloc(size);
    CHECK(bytes != NULL && iso_labels_save(labels, bytes, size) == size);
    iso_labels_destroy(labels);
    CHECK(iso_labels_read(bytes, size, ISO_COPY_BYTES, context, &labels) == ISO_OK);
    iso_labels_destroy(labels);
    uint64_t digest = 0;
    digest_bytes(&digest, bytes, size);
    print_digest("route", "saved-labels", digest);
    free(bytes);
}

static void check_walks(const iso_navmesh_input *input, const iso_context *context, Instance router) {
    iso_walker *walker = NULL;
    CHECK(iso_walker_create(input, &network, context, &walker) == ISO_OK);
    uint64_t digest = 0;
    for (uint32_t i = 0; i < QUERIES; i++) {
        const iso_route_query query = query_number(i);
        const iso_route_query ends = {iso_walker_node_under(walker, &query.from),
                                      iso_walker_node_under(walker, &query.to)};
        const iso_path path = find_path(router, ends);
        iso_walk walk;
        CHECK(iso_walker_straighten(walker, &query, &path, ISO_SHORTER_SIDES, &walk) == ISO_OK);
        CHECK((walk.count == 0) == (path.length == 0));
        for (uint32_t k = 0; k < walk.count; k++) {
            digest_bytes(&digest, &walk.waypoints[k].location, sizeof(iso_location));
        }
        iso_walker_destroy_walk(walker, &walk);
    }
    print_digest("route", "walks", digest);
    iso_walker_destroy(walker);
}

int main(void) {
    const iso_context context = threaded_context();
    const iso_navmesh meshes[] = {draw_mesh(), draw_mesh()};
    const iso_door doors[] = {{{0, {2, 0, 2}}, {1, {9, 0, 3}}}, {{1, {5, 0, 11}}, {0, {12, 0, 12}}}};
    const iso_navmesh_input input = {COUNT(meshes), COUNT(doors), meshes, doors, ISO_DEFAULT_WELD_DISTANCE};
    CHECK(iso_navmesh_build_linked_network(&context, &input, NULL, 0, &network) == ISO_OK &&
          network.node_count <= MOST_NODES);

    const iso_variant *const snappers[] = {&iso_snap_scan_variant, &iso_snap_packed_variant,
                                           &iso_snap_node_tree_variant, &iso_snap_skelerealms_variant};
    check_variants(snappers, COUNT(snappers), digest_snaps);

    const iso_variant *const routers[] = {
        &iso_route_dijkstra_variant,    &iso_route_node_tree_variant, &iso_route_packed_variant,
        &iso_route_skelerealms_variant, &iso_route_landmarks_variant, &iso_route_hierarchy_variant,
        &iso_route_labels_variant,
    };
    const Instance reference = instance_begin(&iso_route_dijkstra_variant, &network);
    for (size_t i = 0; i < COUNT(routers); i++) {
        check_router(routers[i], reference);
    }
    check_saving(&context);
    check_walks(&input, &context, reference);
    instance_end(reference);
    iso_navmesh_destroy_network(&context, &network);
    return 0;
}
