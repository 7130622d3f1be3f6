// Saved routers. The header is mended first, as a forger would, so that changes get past the checksum.
#include "isobench/routing.h"
#include "nav/hierarchy/hierarchy.h"
#include "tests/fuzz/fuzz.h"

enum {
    TRIPS = 48,
    SIZE_OFFSET = 16,
};

static void check_path(const iso_path *path, uint32_t node_count) {
    g_assert_cmpuint(path->length, <=, node_count);
    for (uint32_t i = 0; i < path->length; i++) {
        g_assert_cmpuint(path->nodes[i], <, node_count);
    }
}

static iso_route_query trip_query(uint32_t trip) {
    return (iso_route_query){{trip % 2, {(float)trip, 0, 0}}, {trip % 3, {1e9F * (float)(trip % 2), 0, (float)trip}}};
}

static uint32_t trip_goal(uint32_t trip) {
    return trip % 2 == 0 ? trip + 1 : trip * 7 % TRIPS;
}

static void ask_hierarchy(const iso_hierarchy *hierarchy, const iso_context *context) {
    const uint32_t node_count = iso_hierarchy_node_count(hierarchy);
    g_autofree uint32_t *nodes = g_new(uint32_t, node_count);
    iso_path path = {.nodes = nodes};
    iso_hierarchy_scratch *scratch = NULL;
    g_assert_cmpint(iso_hierarchy_create_scratch(hierarchy, context, &scratch), ==, ISO_OK);
    for (uint32_t trip = 0; trip < TRIPS; trip++) {
        const iso_route_query query = trip_query(trip);
        iso_hierarchy_route(hierarchy, scratch, &query, ISO_GOAL_FIRST, &path);
        check_path(&path, node_count);
        iso_hierarchy_route_nodes(hierarchy, scratch, trip, trip_goal(trip), ISO_START_FIRST, &path);
        check_path(&path, node_count);
    }
    iso_hierarchy_destroy_scratch(scratch);
}

static void ask_labels(const iso_labels *labels, const iso_context *context) {
    const uint32_t node_count = iso_labels_node_count(labels);
    g_autofree uint32_t *nodes = g_new(uint32_t, node_count);
    iso_path path = {.nodes = nodes};
    iso_labels_scratch *scratch = NULL;
    g_assert_cmpint(iso_labels_create_scratch(labels, context, &scratch), ==, ISO_OK);
    uint32_t goals[TRIPS];
    for (uint32_t trip = 0; trip < TRIPS; trip++) {
        const iso_route_query query = trip_query(trip);
        goals[trip] = trip_goal(trip);
        iso_labels_route(labels, scratch, &query, ISO_GOAL_FIRST, &path);
        check_path(&path, node_count);
        iso_labels_route_nodes(labels, scratch, trip, goals[trip], ISO_START_FIRST, &path);
        check_path(&path, node_count);
        iso_labels_cost(labels, scratch, goals[trip], trip);
    }
    g_assert_cmpuint(iso_labels_costs(labels, scratch, 1, goals, TRIPS, NULL), <=, TRIPS);
    iso_labels_destroy_scratch(scratch);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree uint8_t *bytes = g_memdup2(data, size);
    if (size >= ISO_ARCHIVE_BLOCK) {
        size -= size % ISO_ARCHIVE_BLOCK;
        const uint64_t mended[] = {size, iso_archive_checksum(bytes + ISO_ARCHIVE_BLOCK, size - ISO_ARCHIVE_BLOCK)};
        memcpy(bytes + SIZE_OFFSET, mended, sizeof mended);
    }
    iso_context context = iso_default_context();
    context.cpu = size / ISO_ARCHIVE_BLOCK % 2 == 0 ? context.cpu : ISO_CPU_PORTABLE;
    iso_hierarchy *hierarchy = NULL;
    if (iso_hierarchy_read(bytes, size, ISO_BORROW_BYTES, &context, &hierarchy) == ISO_OK) {
        ask_hierarchy(hierarchy, &context);
    }
    iso_hierarchy_destroy(hierarchy);
    iso_labels *labels = NULL;
    if (iso_labels_read(bytes, size, ISO_BORROW_BYTES, &context, &labels) == ISO_OK) {
        ask_labels(labels, &context);
    }
    iso_labels_destroy(labels);
    return 0;
}
