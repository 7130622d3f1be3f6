// A network from navigation meshes: a node in each triangle and on each shared side, joined within the triangle. A
// triangle is flat and convex, so no edge leaves the mesh. About 2.5 nodes and 6 edges a triangle, in linear time.
#include "nav/navmesh/parts.h"

// The nodes that one triangle joins: its middle and its three sides, with ISO_NO_NODE for a side that is not shared.
typedef struct triangle_nodes {
    uint32_t nodes[4];
} triangle_nodes;

// End e belongs to door e / 2, and is its far one if e is odd. The links count as further doors.
typedef struct door_end {
    uint32_t next; // of the same world
    uint32_t node;
    uint32_t triangle; // counted over all worlds; ISO_NO_NODE if there is none, or an earlier end has this node
} door_end;

typedef struct mesh_builder {
    const iso_allocator *allocator;
    iso_arena arena; // of all but the network
    const iso_navmesh_input *input;
    const iso_door *links;
    uint32_t link_count, end_count, triangle_count, node_count;
    triangle_nodes *triangles;
    door_end *ends;
    uint32_t *first_ends; // by world
    uint32_t *world_starts;
    iso_vec3 *positions;
    uint32_t *arc_starts;
    iso_arc *arcs;
} mesh_builder;

static const iso_location *end_location(const mesh_builder *b, uint32_t end) {
    const uint32_t doors = b->input->door_count;
    const iso_door *door = end / 2 < doors ? &b->input->doors[end / 2] : &b->links[end / 2 - doors];
    return end % 2 == 0 ? &door->from : &door->to;
}

static iso_status check_mesh_input(const mesh_builder *b, size_t *triangle_count) {
    const iso_navmesh_input *input = b->input;
    const iso_status status =
        (uint64_t)input->door_count + b->link_count > ISO_MAX_NODES ? ISO_TOO_LARGE : iso_mesh_check(input);
    if (status != ISO_OK) {
        return status;
    }
    for (uint32_t world = 0; world < input->world_count; world++) {
        *triangle_count += mesh_count_triangles(&input->meshes[world]);
        if (*triangle_count > ISO_MAX_NODES) {
            return ISO_TOO_LARGE;
        }
    }
    for (uint32_t end = 0; end < b->end_count; end++) {
        const iso_location *location = end_location(b, end);
        const bool strays = end / 2 >= input->door_count && location->world != end_location(b, end ^ 1)->world;
        if (location->world >= input->world_count || !mesh_is_finite(location->position) || strays) {
            return ISO_INVALID_ARGUMENT;
        }
    }
    return ISO_OK;
}

static bool allocate_mesh_nodes(mesh_builder *b, size_t triangle_count) {
    const size_t worlds = b->input->world_count;
    const size_t most_nodes = triangle_count + 3 * triangle_count / 2 + b->end_count;
    b->triangles = iso_arena_array(&b->arena, triangle_count, sizeof *b->triangles);
    b->ends = iso_arena_array(&b->arena, b->end_count, sizeof *b->ends);
    b->first_ends = iso_arena_array(&b->arena, worlds, sizeof *b->first_ends);
    if (b->arena.failed ||
        (b->world_starts = iso_allocate_zeroed(b->allocator, worlds + 1, sizeof *b->world_starts)) == NULL ||
        (b->positions = iso_allocate(b->allocator, most_nodes, sizeof *b->positions)) == NULL) {
        return false;
    }
    memset(b->first_ends, 0xff, worlds * sizeof *b->first_ends);
    for (uint32_t end = b->end_count; end-- > 0;) {
        uint32_t *first = &b->first_ends[end_location(b, end)->world];
        b->ends[end] = (door_end){*first, ISO_NO_NODE, ISO_NO_NODE};
        *first = end;
    }
    return true;
}

static uint32_t add_mesh_node(mesh_builder *b, iso_vec3 position) {
    b->positions[b->node_count] = position;
    return b->node_count++;
}

// `firsts` is from iso_mesh_match_sides.
static void add_surface_nodes(mesh_builder *b, const mesh_surface *surface, const uint32_t *firsts) {
    triangle_nodes *triangles = &b->triangles[b->triangle_count];
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        triangles[t] =
            (triangle_nodes){{add_mesh_node(b, mesh_middle(surface, 3 * t, 3)), ISO_NO_NODE, ISO_NO_NODE, ISO_NO_NODE}};
    }
    for (uint32_t side = 0; side < 3 * surface->triangle_count; side++) {
        const uint32_t first = firsts[side];
        if (first / 3 != side / 3) {
            uint32_t *shared = &triangles[first / 3].nodes[1 + first % 3];
            *shared = *shared != ISO_NO_NODE ? *shared : add_mesh_node(b, mesh_middle(surface, side, 2));
            triangles[side / 3].nodes[1 + side % 3] = *shared;
        }
    }
}

// The ends of doors at one place share a node, so that a door and its way back make an edge.
static void add_door_nodes(mesh_builder *b, uint32_t world, const mesh_surface *surface, iso_arena *arena) {
    iso_vec3 *places = &b->positions[b->node_count]; // the nodes overwrite these from the front
    uint32_t count = 0;
    for (uint32_t end = b->first_ends[world]; end != ISO_NO_NODE; end = b->ends[end].next) {
        places[count++] = end_location(b, end)->position;
    }
    if (count == 0) {
        return;
    }
    uint32_t *welded = iso_mesh_weld(arena, places, count, b->input->weld_distance);
    const mesh_tree tree = iso_mesh_tree(arena, surface);
    for (uint32_t i = 0, end = b->first_ends[world]; !arena->failed && i < count; i++, end = b->ends[end].next) {
        const bool is_first = welded[i] == i;
        if (is_first && surface->triangle_count > 0) {
            b->ends[end].triangle = b->triangle_count + iso_mesh_project(&tree, &places[i]);
        }
        b->ends[end].node = welded[i] = is_first ? add_mesh_node(b, places[i]) : welded[welded[i]];
    }
}

static iso_status add_mesh_world(mesh_builder *b, uint32_t world) {
    iso_arena arena = {.allocator = *b->allocator};
    const mesh_surface surface = iso_mesh_surface(&arena, &b->input->meshes[world], b->input->weld_distance);
    const uint32_t *firsts = iso_mesh_match_sides(&arena, &surface);
    if (!arena.failed) {
        add_surface_nodes(b, &surface, firsts);
        add_door_nodes(b, world, &surface, &arena);
    }
    iso_arena_free(arena);
    b->triangle_count += surface.triangle_count;
    b->world_starts[world + 1] = b->node_count;
    return arena.failed ? ISO_OUT_OF_MEMORY : b->node_count > ISO_MAX_NODES ? ISO_TOO_LARGE : ISO_OK;
}

// Before there is an array of arcs, this counts them.
static void add_mesh_arc(mesh_builder *b, uint32_t from, uint32_t to, double cost) {
    if (from == to) {
        return;
    }
    if (b->arcs == NULL) {
        b->arc_starts[from + 2]++;
    } else {
        b->arcs[b->arc_starts[from + 1]++] = (iso_arc){from, to, cost};
    }
}

static double mesh_node_distance(const mesh_builder *b, uint32_t from, uint32_t to) {
    return mesh_distance(mesh_widen(b->positions[from]), mesh_widen(b->positions[to]));
}

static void join_to_each(mesh_builder *b, uint32_t node, const uint32_t *others, size_t count) {
    for (size_t i = 0; node != ISO_NO_NODE && i < count; i++) {
        if (others[i] != ISO_NO_NODE) {
            const double length = mesh_node_distance(b, node, others[i]);
            add_mesh_arc(b, node, others[i], length);
            add_mesh_arc(b, others[i], node, length);
        }
    }
}

static void add_mesh_arcs(mesh_builder *b) {
    for (uint32_t t = 0; t < b->triangle_count; t++) {
        for (size_t i = 1; i < 4; i++) {
            join_to_each(b, b->triangles[t].nodes[i], b->triangles[t].nodes, i);
        }
    }
    for (uint32_t end = 0; end < b->end_count; end++) {
        if (b->ends[end].triangle != ISO_NO_NODE) {
            join_to_each(b, b->ends[end].node, b->triangles[b->ends[end].triangle].nodes, 4);
        }
    }
    for (uint32_t end = 0; end < b->end_count; end += 2) {
        const uint32_t from = b->ends[end].node;
        const uint32_t to = b->ends[end + 1].node;
        add_mesh_arc(b, from, to, end / 2 < b->input->door_count ? 0 : mesh_node_distance(b, from, to));
    }
}

// A triangle or a door that is given twice repeats arcs. `last_origins` is zeroed scratch, an entry per node.
static void drop_repeated_mesh_arcs(mesh_builder *b, uint32_t *last_origins) {
    uint32_t kept = 0;
    for (uint32_t node = 0, arc = 0; node < b->node_count; node++) {
        for (; arc < b->arc_starts[node + 1]; arc++) {
            if (last_origins[b->arcs[arc].to] != node + 1) {
                last_origins[b->arcs[arc].to] = node + 1;
                b->arcs[kept++] = b->arcs[arc];
            }
        }
        b->arc_starts[node + 1] = kept;
    }
}

static bool connect_mesh_nodes(mesh_builder *b) {
    uint32_t *scratch = iso_arena_zeroed(&b->arena, b->node_count, sizeof *scratch);
    if (scratch == NULL ||
        (b->arc_starts = iso_allocate_zeroed(b->allocator, (size_t)b->node_count + 2, sizeof(uint32_t))) == NULL) {
        return false;
    }
    add_mesh_arcs(b);
    for (uint32_t node = 0; node < b->node_count; node++) {
        b->arc_starts[node + 2] += b->arc_starts[node + 1];
    }
    if ((b->arcs = iso_allocate(b->allocator, b->arc_starts[b->node_count + 1], sizeof *b->arcs)) == NULL) {
        return false;
    }
    add_mesh_arcs(b);
    drop_repeated_mesh_arcs(b, scratch);
    return true;
}

iso_status iso_navmesh_build_linked_network(const iso_context *context, const iso_navmesh_input *input,
                                            const iso_door *links, uint32_t link_count, iso_network *network) {
    mesh_builder b = {.allocator = &context->allocator,
                      .arena.allocator = context->allocator,
                      .input = input,
                      .links = links,
                      .link_count = link_count,
                      .end_count = 2 * (input->door_count + link_count)};
    size_t triangle_count = 0;
    iso_status status = check_mesh_input(&b, &triangle_count);
    if (status == ISO_OK && !allocate_mesh_nodes(&b, triangle_count)) {
        status = ISO_OUT_OF_MEMORY;
    }
    for (uint32_t world = 0; status == ISO_OK && world < input->world_count; world++) {
        status = add_mesh_world(&b, world);
    }
    if (status == ISO_OK && !connect_mesh_nodes(&b)) {
        status = ISO_OUT_OF_MEMORY;
    }
    iso_arena_free(b.arena);
    *network = (iso_network){input->world_count, b.node_count, b.world_starts, b.positions, b.arc_starts, b.arcs};
    if (status != ISO_OK) {
        iso_navmesh_destroy_network(context, network);
    }
    return status;
}

void iso_navmesh_destroy_network(const iso_context *context, iso_network *network) {
    iso_release(&context->allocator, (void *)network->world_starts);
    iso_release(&context->allocator, (void *)network->positions);
    iso_release(&context->allocator, (void *)network->arc_starts);
    iso_release(&context->allocator, (void *)network->arcs);
    *network = (iso_network){0};
}
