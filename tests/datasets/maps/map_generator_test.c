#include "datasets/maps/map.h"
#include "tests/support/support.h"

#include <stdlib.h>

static Map *generate(uint32_t cells, int32_t width, int32_t height, uint64_t seed) {
    GError *error = NULL;
    Map *map = map_generate(cells, width, height, seed, &error);
    g_assert_no_error(error);
    return map;
}

static char *json_of(const Map *map) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    map_write_json(map, stream);
    fclose(stream);
    return text;
}

static void test_same_bytes_everywhere(void) {
    g_autoptr(Map) map = generate(1000, 1920, 1080, 1);
    g_autoptr(Map) other = generate(1000, 1920, 1080, 2);
    g_autofree char *text = json_of(map);
    g_autofree char *other_text = json_of(other);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_assert_cmpstr(checksum, ==, "7611673fee9265a44cfe6ad99a9359618f01dff17383861f95ec78a4636cb21e");
    g_assert_true(strcmp(text, other_text) != 0);
}

static void test_file_reads_back(void) {
    g_autoptr(Map) map = generate(500, 300, 200, 3);
    g_autofree char *text = json_of(map);
    g_autoptr(Map) loaded = map_load(put_text("map.json", text), 0, 0, NULL);
    g_autofree char *again = json_of(loaded);
    g_assert_cmpstr(again, ==, text);
    for (uint32_t i = 0; i < map->diagram.vertex_count; i++) {
        g_assert_true(loaded->diagram.vertices[i].x == map->diagram.vertices[i].x);
    }
}

static void test_any_count_and_shape(void) {
    static const int32_t cases[][3] = {{1, 1, 1}, {2, 9, 9}, {77, 4000, 1}, {300, 2, 4000}, {3001, 64, 64}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Map) map = generate((uint32_t)cases[i][0], cases[i][1], cases[i][2], i);
        const iso_diagram *diagram = &map->diagram;
        g_assert_cmpuint(diagram->cell_count, ==, (uint32_t)cases[i][0]);
        for (uint32_t cell = 0; cell < diagram->cell_count; cell++) {
            g_assert_cmpuint(diagram->ring_starts[cell + 1] - diagram->ring_starts[cell], >=, 3);
        }
    }
    g_autoptr(GError) error = NULL;
    g_assert_null(map_generate(100000, 20, 20, 1, &error));
    assert_contains(error->message, "too small for 100000 cells");
}

static void test_plausible_world(void) {
    g_autoptr(Map) map = generate(4000, 400, 300, 5);
    const iso_context context = iso_default_context();
    iso_map *world = NULL;
    g_assert_cmpint(iso_map_create(&map->diagram, &map->data, 1, &context, &world), ==, ISO_OK);
    uint32_t land_cells = 0, land_pixels = 0, used[ISO_MAP_PROPERTY_COUNT] = {0};
    for (int32_t cell = 0; cell < 4000; cell++) {
        const bool land = iso_map_get(world, cell, ISO_MAP_HEIGHT) >= MAP_SEA_LEVEL;
        land_cells += land;
        for (iso_map_property property = 0; property < ISO_MAP_PROPERTY_COUNT; property++) {
            const int32_t value = iso_map_get(world, cell, property);
            used[property] += value > 0;
            g_assert_cmpint(value, <=, iso_map_packed_limit(property));
            if (value > 0 && property != ISO_MAP_HEIGHT) {
                g_assert_nonnull(iso_map_find(world, property, value));
                g_assert_true(land || property == ISO_MAP_FEATURE);
            }
        }
    }
    for (int32_t i = 0; i < 400 * 300; i++) {
        land_pixels += iso_map_get(world, iso_map_bitmap(world)[i], ISO_MAP_HEIGHT) >= MAP_SEA_LEVEL;
    }
    for (size_t property = 0; property < ISO_MAP_PROPERTY_COUNT; property++) {
        g_assert_cmpuint(used[property], >, 100);
    }
    // Most cells are land, and most of the canvas is sea.
    g_assert_cmpuint(land_cells, >, 4000 * 2 / 3);
    g_assert_cmpuint(land_pixels, <, 400 * 300 / 2);
    iso_map_destroy(world);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/map-generator/same-bytes-everywhere", test_same_bytes_everywhere);
    g_test_add_func("/map-generator/file-reads-back", test_file_reads_back);
    g_test_add_func("/map-generator/any-count-and-shape", test_any_count_and_shape);
    g_test_add_func("/map-generator/plausible-world", test_plausible_world);
    return g_test_run();
}
