// A grid of squares, of which some are missing, and whose vertices are shaken.
#include "datasets/networks/mesh_generate.h"

#include "nav/navmesh/plan.h"

typedef struct Ground {
    uint64_t seed;
    int32_t side;
    double holes, shake, hills;
    double bridges, oddities; // chances, for each square and each triangle
    double steps;             // the share of squares that are raised, with upright sides
    double cosine, sine, offset;
    GArray *vertices;
} Ground;

static bool is_floor(const Ground *ground, int32_t x, int32_t z) {
    return x < ground->side && z < ground->side &&
           (x + z == 0 || random_unit_at(ground->seed, 0, x, z) >= ground->holes);
}

static double wave(int32_t at, int32_t period) {
    const double phase = (double)(at % period) / period;
    return 4 * phase * (1 - phase);
}

static iso_vec3 vertex_at(const Ground *ground, int32_t x, int32_t z, double rise) {
    const double u = x + ground->shake * (random_unit_at(ground->seed, 1, x, z) - 0.5);
    const double v = z + ground->shake * (random_unit_at(ground->seed, 2, x, z) - 0.5);
    const double height = 2 * x > ground->side ? ground->hills * wave(x - ground->side / 2, 11) * wave(z, 7) : 0;
    return (iso_vec3){(float)(ground->offset + ground->cosine * u - ground->sine * v), (float)(height + rise),
                      (float)(ground->sine * u + ground->cosine * v)};
}

static void add_triangle(Ground *ground, Random *random, iso_vec3 a, iso_vec3 b, iso_vec3 c) {
    const iso_vec3 m = mesh_narrow(mesh_between(mesh_widen(a), mesh_widen(b), 0.5));
    const struct {
        guint count;
        iso_vec3 vertices[9];
    } ways[] = {{3, {a, b, c}},          {3, {b, a, c}},          {9, {a, m, c, m, b, c, a, b, m}},
                {6, {a, m, c, m, b, c}}, {6, {a, b, c, c, b, a}}, {6, {a, b, c, a, b, a}}};
    const size_t way = random_chance(random, ground->oddities) ? random_below(random, G_N_ELEMENTS(ways)) : 0;
    g_array_append_vals(ground->vertices, ways[way].vertices, ways[way].count);
}

static void add_quad(Ground *ground, Random *random, const iso_vec3 ring[4]) {
    const uint32_t first = random_below(random, 2);
    add_triangle(ground, random, ring[first], ring[first + 1], ring[first + 2]);
    add_triangle(ground, random, ring[first + 2], ring[(first + 3) % 4], ring[first]);
}

static void add_square(Ground *ground, Random *random, int32_t x, int32_t z, double left, double right) {
    const iso_vec3 ring[] = {vertex_at(ground, x, z, left), vertex_at(ground, x + 1, z, right),
                             vertex_at(ground, x + 1, z + 1, right), vertex_at(ground, x, z + 1, left)};
    add_quad(ground, random, ring);
}

static double rise_at(const Ground *ground, int32_t x, int32_t z) {
    return random_unit_at(ground->seed, 3, x, z) < ground->steps ? 0.25 : 0;
}

static void add_floor(Ground *ground, Random *random, int32_t x, int32_t z) {
    const double rise = rise_at(ground, x, z);
    add_square(ground, random, x, z, rise, rise);
    for (int32_t i = 0; i < 2; i++) {
        const double other = rise_at(ground, x + i, z + 1 - i);
        const iso_vec3 step[] = {vertex_at(ground, x + i, z + 1 - i, rise), vertex_at(ground, x + 1, z + 1, rise),
                                 vertex_at(ground, x + 1, z + 1, other), vertex_at(ground, x + i, z + 1 - i, other)};
        if (other != rise && is_floor(ground, x + i, z + 1 - i)) {
            add_quad(ground, random, step);
        }
    }
    // A bridge goes up over one hole and down over another. An odd one has open floor under its ramps.
    const int32_t length = random_between(random, 3, 6);
    const bool has_ramps = !is_floor(ground, x + 1, z) && !is_floor(ground, x + length, z);
    if (x + length < ground->side && random_chance(random, has_ramps ? ground->bridges : ground->oddities / 2)) {
        const double height = 1 + random_unit(random);
        for (int32_t i = 1; i <= length; i++) {
            add_square(ground, random, x + i, z, i > 1 ? height : 0, i < length ? height : 0);
        }
    }
}

static Network *make_ground(Ground *ground, Random *random, uint32_t most_triangles, GError **error) {
    ground->seed = random_next(random);
    g_autoptr(GArray) vertices = ground->vertices = NEW_GARRAY(iso_vec3);
    for (int32_t i = 0; i < ground->side * ground->side; i++) {
        if (is_floor(ground, i % ground->side, i / ground->side)) {
            add_floor(ground, random, i % ground->side, i / ground->side);
        }
    }
    return mesh_from_triangles("ground", (iso_vec3 *)vertices->data, MIN(vertices->len / 3, most_triangles), error);
}

Network *mesh_generate(uint32_t triangles, uint32_t holes, uint64_t seed, GError **error) {
    Ground ground = {.holes = holes / 100.0, .shake = 0.45, .hills = 1.5, .bridges = 0.2, .cosine = 1};
    ground.side = (int32_t)sqrt(triangles / (2 * (1 - ground.holes))) + 2;
    return make_ground(&ground, &(Random){seed}, triangles, error);
}

Network *mesh_generate_awkward(Random *random, int32_t most_side, GError **error) {
    static const double shares[] = {0, 0, 0.1, 0.3};
    static const double shakes[] = {0, 0, 0, 1e-6, 0.45, 0.45, 1.5};
    static const double turns[][3] = {{1, 0, 0}, {1, 0, 0}, {0.8, 0.6, 0}, {96, 28, -5000}, {0.28, 0.96, 300}};
    Ground ground = {.side = random_between(random, 1, most_side), .bridges = 0.5};
    ground.holes = 0.4 * random_unit(random);
    ground.shake = RANDOM_PICK(random, shakes);
    ground.hills = 5 * RANDOM_PICK(random, shares);
    ground.oddities = RANDOM_PICK(random, shares);
    ground.steps = RANDOM_PICK(random, shares);
    const double *turn = RANDOM_PICK(random, turns);
    ground.cosine = turn[0];
    ground.sine = turn[1];
    ground.offset = turn[2];
    return make_ground(&ground, random, UINT32_MAX, error);
}

iso_location mesh_awkward_place(const iso_navmesh *mesh, Random *random) {
    const uint32_t *corners = &mesh->corners[3 * (size_t)random_below(random, mesh->polygon_count)];
    const uint32_t kind = random_below(random, 6);
    double sums[4] = {0};
    for (size_t i = 0; i < 3; i++) {
        const double weight =
            kind < 3 ? random_below(random, 3) + (i == kind) : random_unit(random) - (kind == 5) * 0.1;
        const iso_vec3 v = mesh->vertices[corners[i]];
        const double parts[] = {v.x, v.y + (kind == 5) * 0.3, v.z, 1};
        for (size_t axis = 0; axis < 4; axis++) {
            sums[axis] += weight * parts[axis];
        }
    }
    return (iso_location){0, {(float)(sums[0] / sums[3]), (float)(sums[1] / sums[3]), (float)(sums[2] / sums[3])}};
}

Network *mesh_from_triangles(const char *name, const iso_vec3 *vertices, uint32_t count, GError **error) {
    const iso_context context = iso_default_context();
    g_autofree iso_vec3 *distinct = g_new(iso_vec3, 3 * (size_t)count);
    g_autofree uint32_t *starts = g_new0(uint32_t, (size_t)count + 1);
    g_auto(Pool) pool = pool_new();
    uint32_t *corners = iso_mesh_weld(&(iso_arena){.allocator = pool}, vertices, 3 * count, ISO_DEFAULT_WELD_DISTANCE);
    iso_navmesh mesh = {0, count, distinct, starts, corners};
    for (uint32_t i = 0; i < 3 * count; i++) {
        distinct[mesh.vertex_count] = vertices[i];
        corners[i] = corners[i] == i ? mesh.vertex_count++ : corners[corners[i]];
        starts[i / 3 + 1] = i + 1;
    }
    const iso_navmesh_input input = {1, 0, &mesh, NULL, ISO_DEFAULT_WELD_DISTANCE};
    iso_network graph = {0};
    const iso_status status = iso_navmesh_build_linked_network(&context, &input, NULL, 0, &graph);
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    const bool ok = (status == ISO_OK || FAIL(error, "%s", iso_status_text(status))) &&
                    network_add_graph(builder, &graph, &name, &mesh, error);
    iso_navmesh_destroy_network(&context, &graph);
    return ok ? network_builder_finish(builder, error) : NULL;
}

// ---- Trips

enum {
    ISLAND_TRIES = 100
};

typedef struct Patch {
    double area_so_far;
    uint32_t world, triangle;
} Patch;

static const Patch *random_patch(const GArray *patches, Random *random) {
    const Patch *first = (const void *)patches->data;
    const double area = random_unit(random) * first[patches->len - 1].area_so_far;
    for (size_t count = patches->len; count > 1; count -= count / 2) {
        first += first[count / 2 - 1].area_so_far <= area ? count / 2 : 0;
    }
    return first;
}

static iso_location random_location(const mesh_surface *surface, const Patch *patch, Random *random) {
    const uint32_t first = 3 * patch->triangle;
    const mesh_point on_side =
        mesh_between(mesh_corner(surface, first), mesh_corner(surface, first + 1), random_unit(random));
    return (iso_location){
        patch->world, mesh_narrow(mesh_between(mesh_corner(surface, first + 2), on_side, sqrt(random_unit(random))))};
}

bool mesh_random_trips(const Network *network, Random *random, size_t count, Array *queries, GError **error) {
    g_autoptr(GArray) patches = NEW_GARRAY(Patch);
    for (Patch patch = {0}; patch.world < network->graph.world_count; patch.world++) {
        const mesh_surface *surface = &iso_walker_plan(network->walker, patch.world)->tree.surface;
        for (patch.triangle = 0; patch.triangle < surface->triangle_count; patch.triangle++) {
            patch.area_so_far += fabs(mesh_flat_area(surface, patch.triangle));
            g_array_append_val(patches, patch);
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && patches->len > 0 && i < count; i++) {
        const Patch *from = random_patch(patches, random);
        const mesh_plan *plan = iso_walker_plan(network->walker, from->world);
        const Patch *to = from;
        for (int tries = 0; tries < ISLAND_TRIES; tries++) {
            const Patch *other = random_patch(patches, random);
            if (other->world == from->world && plan->islands[other->triangle] == plan->islands[from->triangle]) {
                to = other;
                break;
            }
        }
        iso_route_query query = {.from = random_location(&plan->tree.surface, from, random)};
        query.to = random_location(&plan->tree.surface, to, random);
        ok = array_append(queries, &query, 1, error);
    }
    return ok;
}
