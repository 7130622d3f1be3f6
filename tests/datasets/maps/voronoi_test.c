#include "datasets/common/random.h"
#include "datasets/maps/map.h"
#include "tests/support/support.h"

#include <math.h>

enum {
    SIDE = 64
};

static Map *build(const iso_vec2 *sites, uint32_t count) {
    GError *error = NULL;
    Map *map = map_from_sites(sites, count, SIDE, SIDE, &error);
    g_assert_no_error(error);
    return map;
}

static uint32_t ring_size(const iso_diagram *diagram, uint32_t cell) {
    return diagram->ring_starts[cell + 1] - diagram->ring_starts[cell];
}

static double distance(iso_vec2 a, iso_vec2 b) {
    return hypot(a.x - b.x, a.y - b.y);
}

static bool is_neighbour(const iso_diagram *diagram, uint32_t cell, uint32_t other) {
    for (uint32_t i = diagram->neighbour_starts[cell]; i < diagram->neighbour_starts[cell + 1]; i++) {
        if (diagram->neighbours[i] == other) {
            return true;
        }
    }
    return false;
}

// No site is nearer to a vertex than the cell's own, the ring winds once round its site, and neighbours are mutual.
static void assert_cell(const iso_diagram *diagram, uint32_t cell) {
    const iso_vec2 site = diagram->sites[cell];
    const uint32_t *ring = diagram->rings + diagram->ring_starts[cell];
    const uint32_t size = ring_size(diagram, cell);
    g_assert_cmpuint(size, >=, 3);
    double winding = 0;
    for (uint32_t i = 0; i < size; i++) {
        const iso_vec2 a = diagram->vertices[ring[i]], b = diagram->vertices[ring[(i + 1) % size]];
        winding += atan2((a.x - site.x) * (b.y - site.y) - (a.y - site.y) * (b.x - site.x),
                         (a.x - site.x) * (b.x - site.x) + (a.y - site.y) * (b.y - site.y));
        for (uint32_t other = 0; other < diagram->cell_count; other++) {
            g_assert_true(distance(a, diagram->sites[other]) > distance(a, site) - 1e-5);
        }
    }
    g_assert_cmpfloat_with_epsilon(winding, 2 * G_PI, 1e-6);
    for (uint32_t i = diagram->neighbour_starts[cell]; i < diagram->neighbour_starts[cell + 1]; i++) {
        g_assert_true(is_neighbour(diagram, diagram->neighbours[i], cell));
    }
}

static void assert_voronoi(const iso_vec2 *sites, uint32_t count) {
    g_autoptr(Map) map = build(sites, count);
    g_assert_cmpuint(map->diagram.cell_count, ==, count);
    for (uint32_t cell = 0; cell < count; cell++) {
        uint32_t first = 0;
        while (first < cell && distance(sites[first], sites[cell]) > 0) {
            first++;
        }
        if (first == cell) {
            assert_cell(&map->diagram, cell);
        } else {
            g_assert_cmpuint(ring_size(&map->diagram, cell), ==, 0);
        }
    }
}

static iso_vec2 awkward_site(Random *random, uint32_t kind) {
    const double a = random_unit(random), b = random_unit(random);
    switch (kind) {
    case 0:
        return (iso_vec2){SIDE * a, SIDE * b};
    case 1: // duplicates, and circles through four sites and more
        return (iso_vec2){4 * floor(16 * a), 4 * floor(16 * b)};
    case 2:
        return (iso_vec2){floor(1000 * a) / 16, 7};
    case 3:
        return (iso_vec2){floor(640 * a) / 10, floor(640 * a) / 30};
    case 4:
        return (iso_vec2){32 + 20 * cos(floor(360 * a)), 32 + 20 * sin(floor(360 * a))};
    default:
        return (iso_vec2){SIDE * (5 * a - 2), SIDE * (5 * b - 2)};
    }
}

// Small counts go without Qhull, large ones through it.
static void test_awkward_sites(void) {
    static const uint32_t counts[] = {1, 2, 3, 4, 7, 30, 100, 250};
    Random random = {1};
    iso_vec2 sites[250];
    for (uint32_t round = 0; round < 18; round++) {
        for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
            for (uint32_t site = 0; site < counts[i]; site++) {
                sites[site] = awkward_site(&random, round % 6);
            }
            assert_voronoi(sites, counts[i]);
        }
    }
}

static void test_cocircular_sites_share_a_vertex(void) {
    iso_vec2 sites[16 * 16];
    for (uint32_t i = 0; i < G_N_ELEMENTS(sites); i++) {
        sites[i] = (iso_vec2){2 + (i & 15) * 4, 2 + (i >> 4) * 4};
    }
    g_autoptr(Map) map = build(sites, G_N_ELEMENTS(sites));
    const iso_diagram *diagram = &map->diagram;
    const uint32_t middle = 5 * 16 + 5;
    g_assert_cmpuint(ring_size(diagram, middle), ==, 4);
    g_assert_cmpuint(diagram->neighbour_starts[middle + 1] - diagram->neighbour_starts[middle], ==, 4);
    uint32_t at_corner = 0;
    for (uint32_t i = 0; i < diagram->vertex_count; i++) {
        at_corner += diagram->vertices[i].x == 20 && diagram->vertices[i].y == 20;
    }
    g_assert_cmpuint(at_corner, ==, 1);
}

static void test_extreme_sites(void) {
    static const double magnitudes[] = {5e-324, 1e-300, 1e-7, 1e9, 1e300, G_MAXDOUBLE};
    Random random = {2};
    iso_vec2 sites[200];
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(magnitudes); i++) {
        const uint32_t count = i % 2 == 0 ? 5 : G_N_ELEMENTS(sites);
        for (uint32_t site = 0; site < count; site++) {
            sites[site].x = magnitudes[i / 2] * (2 * random_unit(&random) - 1);
            sites[site].y = site % 3 == 0 ? site : magnitudes[i / 2] * (2 * random_unit(&random) - 1);
        }
        g_autoptr(Map) map = build(sites, count);
        g_assert_cmpuint(map->diagram.vertex_count, >=, 3);
        for (uint32_t vertex = 0; vertex < map->diagram.vertex_count; vertex++) {
            g_assert_true(isfinite(map->diagram.vertices[vertex].x) && isfinite(map->diagram.vertices[vertex].y));
        }
    }
}

static void test_copy_of_bare_sites(void) {
    const iso_vec2 sites[] = {{1, 2}, {3, 4}};
    g_autoptr(Map) map = map_from_diagram(&(iso_diagram){.width = 5, .height = 6, .cell_count = 2, .sites = sites});
    g_assert_true(map->diagram.sites != sites && map->diagram.sites[1].y == 4);
    g_assert_cmpuint(map->diagram.ring_starts[2] + map->diagram.neighbour_starts[2], ==, 0);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/voronoi/awkward-sites", test_awkward_sites);
    g_test_add_func("/voronoi/cocircular-sites-share-a-vertex", test_cocircular_sites_share_a_vertex);
    g_test_add_func("/voronoi/extreme-sites", test_extreme_sites);
    g_test_add_func("/voronoi/copy-of-bare-sites", test_copy_of_bare_sites);
    return g_test_run();
}
