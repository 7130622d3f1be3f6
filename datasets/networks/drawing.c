#include "datasets/networks/drawing.h"

#include "isobench/routing.h"
#include "nav/route_graph.h"

#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(iso_landmarks, iso_landmarks_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(iso_landmarks_scratch, iso_landmarks_destroy_scratch)

enum {
    MAIN_SIDE = 900,
    LEAST_SIDE = 240,
    MOST_FRAMES = 257,       // one large, and 16 by 16
    MOST_MARKED_FRAMES = 10, // and 3 by 3
    MOST_LABELS = 60,
};

#define COLOUR_PLAIN 0xb4b4b4

typedef struct Drawing {
    const Network *network;
    const Marks *marks;
    Colour *islands; // by node; NULL where the network is only the ground for marks
} Drawing;

// The largest island is blue. The others take turns, so that islands with near numbers differ.
static Colour *colour_islands(const iso_network *graph) {
    static const Colour others[] = {COLOUR_ORANGE, COLOUR_GREEN, COLOUR_PURPLE, COLOUR_YELLOW, COLOUR_GREY};
    Colour *colours = g_new0(Colour, graph->node_count + 1); // at first, the numbers of the islands
    const uint32_t count = iso_find_islands(graph, colours);
    g_autofree uint32_t *sizes = g_new0(uint32_t, count);
    uint32_t largest = 0;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        largest = ++sizes[colours[node]] > sizes[largest] ? colours[node] : largest;
    }
    for (uint32_t node = 0; node < graph->node_count; node++) {
        const uint32_t island = colours[node];
        colours[node] = island == largest ? COLOUR_SKY : others[(island - (island > largest)) % G_N_ELEMENTS(others)];
    }
    return colours;
}

static Colour colour_of_node(const Drawing *drawing, uint32_t node) {
    return drawing->islands != NULL ? drawing->islands[node] : COLOUR_PLAIN;
}

// A square around the world, and around the marks on a plain one.
static Box bounds_of(const Drawing *drawing, uint32_t world) {
    const iso_network *graph = &drawing->network->graph;
    const iso_navmesh mesh = network_mesh_of(drawing->network, world);
    Box box = EMPTY_BOX;
    for (uint32_t node = graph->world_starts[world]; node < graph->world_starts[world + 1]; node++) {
        box = box_with(box, spot_of_position(graph->positions[node]));
    }
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        box = box_with(box, spot_of_position(mesh.vertices[i]));
    }
    for (guint i = 0; drawing->islands == NULL && i < drawing->marks->len; i++) {
        box = marks_at(drawing->marks, i)->world == world ? box_with(box, marks_at(drawing->marks, i)->to) : box;
    }
    box = box.left <= box.right ? box : (Box){0, 0, 0, 0};
    const double extent = fmax(box.right - box.left, box.bottom - box.top);
    const double reach = extent > 0 ? 0.55 * extent : 1;
    const Spot middle = {(box.left + box.right) / 2, (box.top + box.bottom) / 2, 0};
    return (Box){middle.x - reach, middle.y - reach, middle.x + reach, middle.y + reach};
}

// A world's first nodes are the middles of its triangles.
static void draw_mesh(const Drawing *drawing, const Frame *frame, uint32_t world, iso_navmesh mesh) {
    const iso_network *graph = &drawing->network->graph;
    for (uint32_t triangle = 0; triangle < MIN(mesh.polygon_count, network_size_of(drawing->network, world));
         triangle++) {
        const Colour colour = colour_of_node(drawing, graph->world_starts[world] + triangle);
        Spot corners[3];
        for (size_t i = 0; i < 3; i++) {
            corners[i] = spot_of_position(mesh.vertices[mesh.corners[3 * (size_t)triangle + i]]);
        }
        frame_triangle(frame, corners, colour_mix(colour, COLOUR_WHITE, 0.5), colour);
    }
}

// Any other arc on a mesh has the middle of one triangle at or next to both of its ends.
static bool is_link(const iso_network *graph, iso_arc arc, uint32_t end_of_middles) {
    if (arc.from < end_of_middles || arc.to < end_of_middles) {
        return false;
    }
    for (uint32_t i = graph->arc_starts[arc.from]; i < graph->arc_starts[arc.from + 1]; i++) {
        const uint32_t middle = graph->arcs[i].to;
        for (uint32_t k = graph->arc_starts[middle]; middle < end_of_middles && k < graph->arc_starts[middle + 1];
             k++) {
            if (graph->arcs[k].to == arc.to) {
                return false;
            }
        }
    }
    return true;
}

static void draw_nodes(const Drawing *drawing, const Frame *frame, uint32_t world, iso_navmesh mesh) {
    const iso_network *graph = &drawing->network->graph;
    const uint32_t first = graph->world_starts[world];
    const uint32_t end = graph->world_starts[world + 1];
    const double radius = fmin(4, (frame->area.right - frame->area.left) / (8 * sqrt(end - first + 1.0)));
    for (uint32_t node = first; node < end; node++) {
        const Spot from = spot_of_position(graph->positions[node]);
        const Colour colour = mesh.polygon_count > 0 ? COLOUR_BLACK : colour_of_node(drawing, node);
        for (uint32_t arc = graph->arc_starts[node]; arc < graph->arc_starts[node + 1]; arc++) {
            const uint32_t to = graph->arcs[arc].to;
            if (to >= first && to < end &&
                (mesh.polygon_count == 0 || is_link(graph, graph->arcs[arc], first + mesh.polygon_count))) {
                frame_line(frame, from, spot_of_position(graph->positions[to]), 1, colour);
            }
        }
        if (mesh.polygon_count == 0) {
            frame_disc(frame, from, radius, colour);
        }
    }
}

// The numbers of nodes at one spot go above each other.
static void number_nodes(const iso_network *graph, const Frame *frame, uint32_t world) {
    for (uint32_t node = graph->world_starts[world]; node < graph->world_starts[world + 1]; node++) {
        const iso_vec3 at = graph->positions[node];
        int32_t line = 0;
        for (uint32_t other = graph->world_starts[world]; other < node; other++) {
            line -= graph->positions[other].x == at.x && graph->positions[other].z == at.z;
        }
        frame_label(frame, spot_of_position(at), line, format_count(node).text);
    }
}

// A ring where a door starts, with the number of the world that it leads to.
static void draw_doors(const Network *network, const Frame *frame, uint32_t world, bool labelled) {
    const iso_network *graph = &network->graph;
    const iso_arc *first = graph->arcs + graph->arc_starts[graph->world_starts[world]];
    const iso_arc *end = graph->arcs + graph->arc_starts[graph->world_starts[world + 1]];
    size_t doors = 0;
    for (const iso_arc *arc = first; arc < end; arc++) {
        doors += network_world_of(network, arc->to) != world;
    }
    for (const iso_arc *arc = first; arc < end; arc++) {
        const uint32_t beyond = network_world_of(network, arc->to);
        const Spot at = spot_of_position(graph->positions[arc->from]);
        if (beyond != world) {
            frame_disc(frame, at, 4, COLOUR_BLACK);
            frame_disc(frame, at, 2.5, COLOUR_WHITE);
        }
        if (beyond != world && labelled && doors <= MOST_LABELS) {
            frame_label(frame, at, 0, format_count(beyond).text);
        }
    }
}

static void draw_world(const Drawing *drawing, Picture *picture, uint32_t world, Spot corner, int32_t side) {
    const Network *network = drawing->network;
    const double inside = side - FRAME_LEFT - FRAME_RIGHT;
    const Spot first = {corner.x + FRAME_LEFT, corner.y + FRAME_TOP, 0};
    const Frame frame = {picture, bounds_of(drawing, world), {first.x, first.y, first.x + inside, first.y + inside}};
    const bool plain = drawing->islands == NULL;
    draw_mesh(drawing, &frame, world, network_mesh_of(network, world));
    draw_nodes(drawing, &frame, world, network_mesh_of(network, world));
    frame_marks(&frame, drawing->marks, world);
    draw_doors(network, &frame, world, !plain);
    if (plain && network->graph.node_count <= MOST_LABELS) {
        number_nodes(&network->graph, &frame, world);
    }
    const char *name = network->world_names[world];
    g_autofree char *title = plain ? g_strdup(name) : g_strdup_printf("%u: %s", world, name);
    frame_finish(&frame, title, "xz");
}

// The largest is on the left, and the others fill columns beside it.
static Picture *draw_worlds(const Drawing *drawing, const uint32_t *worlds, size_t count, int32_t main_side) {
    const int32_t others = MAX((int32_t)count - 1, 0);
    const int32_t rows = MAX((int32_t)ceil(sqrt(others)), main_side > 2 * LEAST_SIDE ? 2 : 1);
    const int32_t side = MAX(main_side / rows, LEAST_SIDE);
    const int32_t height = rows * side;
    Picture *picture = picture_new(height + (others + rows - 1) / rows * side, height);
    size_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = network_size_of(drawing->network, worlds[i]) > network_size_of(drawing->network, worlds[largest])
                      ? i
                      : largest;
    }
    for (size_t i = 0; i < count; i++) {
        const int32_t place = (int32_t)i - (i > largest);
        const int32_t left = i == largest ? 0 : height + place / rows * side;
        const int32_t top = i == largest ? 0 : place % rows * side;
        draw_world(drawing, picture, worlds[i], (Spot){left, top, 0}, i == largest ? height : side);
    }
    return picture;
}

Picture *network_draw_marks(const Network *network, const Marks *marks) {
    uint32_t worlds[MOST_MARKED_FRAMES];
    size_t count = 0;
    for (Ink ink = INKS; ink-- > INK_TIE;) {
        for (guint i = 0; i < marks->len && count < MOST_MARKED_FRAMES; i++) {
            bool is_new = marks_at(marks, i)->ink == ink;
            for (size_t known = 0; known < count; known++) {
                is_new = is_new && worlds[known] != marks_at(marks, i)->world;
            }
            worlds[count] = marks_at(marks, i)->world;
            count += is_new;
        }
    }
    const bool is_small = network->graph.node_count <= MOST_LABELS;
    return draw_worlds(&(Drawing){network, marks, NULL}, worlds, count, is_small ? MAIN_SIDE / 2 : MAIN_SIDE);
}

static bool mark_route(const Network *network, const iso_route_query *query, const iso_path *path, Marks *marks) {
    iso_location last = query->from;
    iso_walk walk = {0};
    if (network->walker != NULL &&
        iso_walker_straighten(network->walker, query, path, network->walk_sides, &walk) != ISO_OK) {
        return false;
    }
    for (uint32_t i = 0; i < (network->walker != NULL ? walk.count : path->length); i++) {
        const iso_location next =
            network->walker != NULL ? walk.waypoints[i].location : network_location_of(network, path->nodes[i]);
        mark_step(marks, INK_VARIANT, i > 0 ? last : next, next);
        last = next;
    }
    if (network->walker != NULL) {
        iso_walker_destroy_walk(network->walker, &walk);
    }
    mark_location(marks, INK_QUERY, query->from, 'S');
    mark_location(marks, INK_QUERY, query->to, 'G');
    return true;
}

static bool mark_routes(const Network *network, const iso_route_query *queries, size_t count, Marks *marks,
                        GError **error) {
    const iso_network *graph = &network->graph;
    const iso_context context = iso_default_context();
    g_autoptr(iso_landmarks) router = NULL;
    g_autoptr(iso_landmarks_scratch) scratch = NULL;
    g_autofree uint32_t *nodes = g_new(uint32_t, graph->node_count + 1);
    bool ok = iso_landmarks_create(graph, &context, &router) == ISO_OK &&
              iso_landmarks_create_scratch(router, &context, &scratch) == ISO_OK;
    size_t without_route = 0;
    for (size_t i = 0; ok && i < count; i++) {
        const iso_route_query moved = network_move_ends(network, queries[i]);
        iso_path path = {.nodes = nodes};
        iso_landmarks_route(router, scratch, &moved, ISO_START_FIRST, &path);
        without_route += path.length == 0;
        ok = mark_route(network, &queries[i], &path, marks);
    }
    if (ok && without_route > 0) {
        warn_user("there is no route for %zu of the %zu queries; only their ends are drawn", without_route, count);
    }
    return ok || FAIL(error, "out of memory");
}

Picture *network_draw(const Network *network, const iso_route_query *queries, size_t count, GError **error) {
    const iso_network *graph = &network->graph;
    g_autofree Colour *islands = colour_islands(graph);
    g_autoptr(Marks) marks = marks_new();
    if (count > 0 && !mark_routes(network, queries, count, marks, error)) {
        return NULL;
    }
    // The largest world is never left out.
    uint32_t worlds[MOST_FRAMES];
    for (uint32_t world = 0; world < graph->world_count; world++) {
        if (world < MOST_FRAMES ||
            network_size_of(network, world) > network_size_of(network, worlds[MOST_FRAMES - 1])) {
            worlds[MIN(world, MOST_FRAMES - 1)] = world;
        }
    }
    if (graph->world_count > MOST_FRAMES) {
        warn_user("the picture shows %d of the %s worlds", MOST_FRAMES, format_count(graph->world_count).text);
    }
    return draw_worlds(&(Drawing){network, marks, islands}, worlds, MIN(graph->world_count, MOST_FRAMES), MAIN_SIDE);
}
