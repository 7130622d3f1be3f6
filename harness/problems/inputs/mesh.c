#include "datasets/common/number.h"
#include "datasets/networks/mesh_generate.h"
#include "harness/problems/inputs/network.h"

enum {
    MOST_TRIANGLES_LISTED = 16,
    TRIPS_PER_CASE = 8,
};

enum {
    BLOCK_COUNTS, // of each world's vertices and triangles
    BLOCK_VERTICES,
    BLOCK_CORNERS,
    BLOCK_STARTS, // which serve every world
    BLOCK_COUNT
};

typedef struct Meshes {
    Network network; // borrowed from the owner
    Network *owner;
    GArray *blocks[BLOCK_COUNT];
} Meshes;

static void free_input(void *input) {
    Meshes *meshes = input;
    for (size_t i = 0; i < BLOCK_COUNT; i++) {
        g_array_unref(meshes->blocks[i]);
    }
    network_free(meshes->owner);
    g_free(meshes);
}

// Takes over a network, which may be NULL. Gives NULL unless it has meshes.
static Meshes *meshes_new(Network *network) {
    if (network == NULL || network->meshes == NULL) {
        network_free(network);
        return NULL;
    }
    const Meshes meshes = {
        *network, network, {NEW_GARRAY(uint32_t), NEW_GARRAY(iso_vec3), NEW_GARRAY(uint32_t), NEW_GARRAY(uint32_t)}};
    GArray *const *blocks = meshes.blocks;
    for (const iso_navmesh *mesh = network->meshes; mesh < network->meshes + network->graph.world_count; mesh++) {
        g_array_append_vals(blocks[BLOCK_COUNTS], (const uint32_t[]){mesh->vertex_count, mesh->polygon_count}, 2);
        g_array_append_vals(blocks[BLOCK_VERTICES], mesh->vertices, mesh->vertex_count);
        g_array_append_vals(blocks[BLOCK_CORNERS], mesh->corners, 3 * mesh->polygon_count);
        while (blocks[BLOCK_STARTS]->len <= mesh->polygon_count) {
            g_array_append_vals(blocks[BLOCK_STARTS], &(uint32_t){3 * blocks[BLOCK_STARTS]->len}, 1);
        }
    }
    return g_memdup2(&meshes, sizeof meshes);
}

static void *load(const Job *job, GError **error) {
    Network *network = network_kind.load(job, error);
    if (network != NULL && network->meshes == NULL) {
        set_error(error, "%s: there is no navigation mesh to walk on; a network without one is an input of route",
                  job->name);
    }
    return meshes_new(network);
}

static void *generate(const Job *job, uint64_t seed, GError **error) {
    return meshes_new(mesh_generate(*(const uint32_t *)job->generated->recipe, MESH_USUAL_HOLES, seed, error));
}

static uint64_t input_size(const void *input) {
    return ((const Meshes *)input)->blocks[BLOCK_CORNERS]->len / 3;
}

static const char *describe_input(const void *input) {
    return JOIN(counted(input_size(input), "triangle"), " in ",
                counted(((const Network *)input)->graph.world_count, "world"));
}

static void write_input(const Workload *workload, FILE *stream) {
    network_write_json(workload->input, stream);
}

static void sketch(const Workload *workload, const Marks *marks, GString *text) {
    (void)marks;
    const Network *network = workload->input;
    if (input_size(network) > MOST_TRIANGLES_LISTED || network->graph.world_count > 1) {
        g_string_append_printf(text, "%s: too many to list\n", describe_input(network));
        return;
    }
    for (uint32_t corner = 0; corner < 3 * network->meshes->polygon_count; corner++) {
        const char *position = describe_position(network, network->meshes->vertices[network->meshes->corners[corner]]);
        g_string_append_printf(text, "%s %s%s", corner % 3 == 0 ? "triangle" : "", position,
                               corner % 3 == 2 ? "\n" : "");
    }
}

static size_t pack(const void *input, Block blocks[MAX_BLOCKS]) {
    for (size_t i = 0; i < BLOCK_COUNT; i++) {
        GArray *array = ((const Meshes *)input)->blocks[i];
        blocks[i] = (Block){array->data, (size_t)array->len * g_array_get_element_size(array)};
    }
    return BLOCK_COUNT;
}

static void *unpack(const Block *blocks) {
    const uint32_t count = (uint32_t)(blocks[BLOCK_COUNTS].size / (2 * sizeof(uint32_t)));
    iso_navmesh_input *view = g_malloc(sizeof *view + count * sizeof(iso_navmesh));
    iso_navmesh *meshes = (iso_navmesh *)(view + 1);
    *view = (iso_navmesh_input){count, 0, meshes, NULL, ISO_DEFAULT_WELD_DISTANCE};
    const uint32_t *counts = blocks[BLOCK_COUNTS].bytes;
    const iso_vec3 *vertices = blocks[BLOCK_VERTICES].bytes;
    const uint32_t *corners = blocks[BLOCK_CORNERS].bytes;
    for (uint32_t world = 0; world < count; world++, counts += 2) {
        meshes[world] = (iso_navmesh){counts[0], counts[1], vertices, blocks[BLOCK_STARTS].bytes, corners};
        vertices += counts[0];
        corners += 3 * (size_t)counts[1];
    }
    return view;
}

const InputKind mesh_kind = {
    .size_unit = "triangle",
    .file = "input.json",
    .sketch = sketch,
    .load = load,
    .generate = generate,
    .release = free_input,
    .pack = pack,
    .unpack = unpack,
    .size = input_size,
    .describe = describe_input,
    .write = write_input,
};

const SuiteInput mesh_suite[] = {
    {"mesh-300", "mesh", USUAL_EFFORTS, 1, false, NULL, &(uint32_t){300}},
    {"mesh-3k", "mesh", EFFORT_QUICK | USUAL_EFFORTS, 1, false, NULL, &(uint32_t){3000}},
    {"mesh-30k", "mesh", EFFORT_FULL, 1, false, "visibility", &(uint32_t){30000}},
    {.name = NULL},
};

static bool seeded(Workload *workload, Random *random, size_t count, GError **error) {
    return mesh_random_trips(workload->input, random, count, &workload->queries, error);
}

const QueryKind mesh_trips = {sizeof(iso_route_query), .seeded = seeded, .read = read_locations,
                              .write = write_locations, .describe = describe_trip};

// ---- Cases

// NULL if the network has no mesh.
static Workload *make_case(const Problem *problem, Network *network, const iso_route_query *trips, size_t count) {
    Meshes *meshes = meshes_new(network);
    const size_t size = sizeof *trips;
    return meshes != NULL
               ? workload_new(problem, meshes, 1, (Array){g_memdup2(trips, count * size), count, count, size})
               : NULL;
}

static Workload *draw(const Problem *problem, Random *random, uint32_t number) {
    Network *network = mesh_generate_awkward(random, 1 + (int32_t)MIN(number / 10, 7), NULL);
    iso_route_query trips[TRIPS_PER_CASE];
    for (size_t i = 0; network != NULL && i < TRIPS_PER_CASE; i++) {
        trips[i].from = mesh_awkward_place(network->meshes, random);
        trips[i].to = mesh_awkward_place(network->meshes, random);
    }
    return make_case(problem, network, trips, TRIPS_PER_CASE);
}

// A byte is a point of a small lattice. Two are the ends, and each three that follow are a triangle.
static Workload *from_bytes(const Problem *problem, const uint8_t *bytes, size_t size) {
    iso_vec3 points[2 + 3 * 64];
    size = MIN(size, G_N_ELEMENTS(points));
    for (size_t i = 0; i < size; i++) {
        points[i] = (iso_vec3){(float)(bytes[i] & 7), (float)(bytes[i] >> 7), (float)(bytes[i] >> 3 & 7)};
    }
    return size < 5 ? NULL
                    : make_case(problem, mesh_from_triangles("ground", points + 2, (uint32_t)(size - 2) / 3, NULL),
                                &(iso_route_query){{0, points[0]}, {0, points[1]}}, 1);
}

// Those of the one world that the queries are in.
static size_t count_triangles(const Workload *workload, unsigned way) {
    (void)way;
    const iso_location *ends = workload->queries.items;
    for (size_t i = 0; i < 2 * workload->queries.count; i++) {
        if (ends[i].world != ends[0].world) {
            return 0;
        }
    }
    return workload->queries.count > 0 ? ((const Network *)workload->input)->meshes[ends->world].polygon_count : 0;
}

static Workload *remove_triangles(const Workload *workload, unsigned way, size_t first, size_t count) {
    (void)way;
    const Network *network = workload->input;
    const uint32_t world = ARRAY_AT(&workload->queries, iso_location, 0).world;
    const iso_navmesh *mesh = &network->meshes[world];
    g_autofree iso_vec3 *vertices = g_new(iso_vec3, 3 * (size_t)mesh->polygon_count);
    uint32_t kept = 0;
    for (size_t corner = 0; corner < 3 * (size_t)mesh->polygon_count; corner++) {
        vertices[kept] = mesh->vertices[mesh->corners[corner]];
        kept += corner / 3 - first >= count;
    }
    Workload *smaller =
        make_case(workload->problem, mesh_from_triangles(network->world_names[world], vertices, kept / 3, NULL),
                  workload->queries.items, workload->queries.count);
    for (size_t i = 0; smaller != NULL && i < 2 * smaller->queries.count; i++) {
        ARRAY_AT(&smaller->queries, iso_location, i).world = 0;
    }
    return smaller;
}

const CaseKind mesh_cases = {
    .draw = draw, .from_bytes = from_bytes, .reductions = &(const Reductions){1, count_triangles, remove_triangles}};
