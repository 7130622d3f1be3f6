#include "datasets/networks/drawing.h"

#include "datasets/common/number.h"
#include "datasets/networks/survey.h"
#include "isobench/routing.h"

#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(iso_landmarks, iso_landmarks_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(iso_landmarks_scratch, iso_landmarks_destroy_scratch)

enum {
    MAIN_SIDE = 900,
    LEAST_SIDE = 180,
    MOST_FRAMES = 257, // one large, and 16 by 16
    MARGIN = 30,
    DOT = 2, // of the lettering
    MOST_LABELLED_DOORS = 60,
};

typedef struct Point {
    double x, y;
} Point;

typedef struct Frame {
    int32_t left, top, side; // the side is 0 for a world that is left out
    Point middle;            // in the world
    double scale;
} Frame;

typedef struct Drawing {
    const Network *network;
    Frame *frames;   // by world
    Colour *colours; // by node
    Picture *picture;
} Drawing;

static uint32_t size_of(const iso_network *graph, uint32_t world) {
    return graph->world_starts[world + 1] - graph->world_starts[world];
}

static iso_navmesh mesh_of(const Network *network, uint32_t world) {
    return network->meshes != NULL ? network->meshes[world] : (iso_navmesh){0};
}

// The largest island is blue. The others take turns, so that islands with near numbers differ.
static bool colour_islands(const iso_network *graph, Colour *colours, GError **error) {
    static const Colour others[] = {COLOUR_ORANGE, COLOUR_GREEN, COLOUR_PURPLE, COLOUR_YELLOW, COLOUR_GREY};
    g_autofree uint32_t *sizes = try_allocate(graph->node_count, 2 * sizeof *sizes, error);
    if (sizes == NULL) {
        return false;
    }
    uint32_t *islands = sizes + graph->node_count;
    network_find_islands(graph, islands);
    uint32_t largest = 0;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        largest = ++sizes[islands[node]] > sizes[largest] ? islands[node] : largest;
    }
    for (uint32_t node = 0, turn = 0; node < graph->node_count; node++) {
        colours[node] = islands[node] != node ? colours[islands[node]]
                        : node == largest     ? COLOUR_SKY
                                              : others[turn++ % G_N_ELEMENTS(others)];
    }
    return true;
}

static Frame frame_world(const Network *network, uint32_t world, int32_t left, int32_t top, int32_t side) {
    const iso_navmesh mesh = mesh_of(network, world);
    const iso_network *graph = &network->graph;
    const size_t count = mesh.polygon_count > 0 ? mesh.vertex_count : size_of(graph, world);
    Point low = {INFINITY, INFINITY};
    Point high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        const iso_vec3 at =
            mesh.polygon_count > 0 ? mesh.vertices[i] : graph->positions[graph->world_starts[world] + i];
        low = (Point){fmin(low.x, at.x), fmin(low.y, at.z)};
        high = (Point){fmax(high.x, at.x), fmax(high.y, at.z)};
    }
    const double extent = fmax(high.x - low.x, high.y - low.y);
    const Point middle = count > 0 ? (Point){(low.x + high.x) / 2, (low.y + high.y) / 2} : (Point){0, 0};
    return (Frame){left, top, side, middle, (side - 2 * MARGIN) / (extent > 0 ? extent : 1)};
}

// The largest world is on the left, and the others fill columns beside it.
static Picture *lay_out(const Network *network, Frame *frames, GError **error) {
    const iso_network *graph = &network->graph;
    const int32_t others = (int32_t)CLAMP(graph->world_count, 1, MOST_FRAMES) - 1;
    const int32_t rows = MAX((int32_t)ceil(sqrt(others)), 1);
    const int32_t side = MAX(MAIN_SIDE / rows, LEAST_SIDE);
    const int32_t height = rows * side;
    uint32_t largest = 0;
    for (uint32_t world = 0; world < graph->world_count; world++) {
        largest = size_of(graph, world) > size_of(graph, largest) ? world : largest;
    }
    int32_t placed = 0;
    for (uint32_t world = 0; world < graph->world_count; world++) {
        if (world == largest) {
            frames[world] = frame_world(network, world, 0, 0, height);
        } else if (placed < others) {
            frames[world] = frame_world(network, world, height + placed / rows * side, placed % rows * side, side);
            placed++;
        }
    }
    if (graph->world_count > MOST_FRAMES) {
        warn_user("the picture shows %d of the %s worlds", MOST_FRAMES, format_count(graph->world_count).text);
    }
    return picture_new(height + (others + rows - 1) / rows * side, height, COLOUR_WHITE, error);
}

// What lies outside its world stays at the edge of the frame.
static Point project(const Frame *frame, iso_vec3 at) {
    const double half = frame->side / 2.0;
    return (Point){frame->left + half + CLAMP((at.x - frame->middle.x) * frame->scale, -half, half),
                   frame->top + half + CLAMP((at.z - frame->middle.y) * frame->scale, -half, half)};
}

static void draw_line(const Drawing *drawing, uint32_t world, iso_vec3 from, iso_vec3 to, double thickness,
                      Colour colour) {
    const Frame *frame = &drawing->frames[world];
    if (frame->side > 0) {
        const Point a = project(frame, from);
        const Point b = project(frame, to);
        picture_line(drawing->picture, a.x, a.y, b.x, b.y, thickness, colour);
    }
}

static void draw_disc(const Drawing *drawing, iso_location at, double width, Colour colour) {
    draw_line(drawing, at.world, at.position, at.position, width, colour);
}

// A world's first nodes are the middles of its triangles.
static void draw_mesh(const Drawing *drawing, uint32_t world, iso_navmesh mesh) {
    const Colour *colours = drawing->colours + drawing->network->graph.world_starts[world];
    const uint32_t count = MIN(mesh.polygon_count, size_of(&drawing->network->graph, world));
    for (size_t triangle = 0; triangle < count; triangle++) {
        double x[3];
        double y[3];
        for (size_t i = 0; i < 3; i++) {
            const Point corner = project(&drawing->frames[world], mesh.vertices[mesh.corners[3 * triangle + i]]);
            x[i] = corner.x;
            y[i] = corner.y;
        }
        picture_triangle(drawing->picture, x, y, colour_mix(colours[triangle], COLOUR_WHITE, 0.5));
        for (size_t i = 0; i < 3; i++) {
            picture_line(drawing->picture, x[i], y[i], x[(i + 1) % 3], y[(i + 1) % 3], 1, colours[triangle]);
        }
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

static void draw_world(const Drawing *drawing, uint32_t world) {
    const iso_network *graph = &drawing->network->graph;
    const Frame *frame = &drawing->frames[world];
    picture_fill(drawing->picture, frame->left, frame->top, frame->side, frame->side, COLOUR_PALE);
    picture_fill(drawing->picture, frame->left + 1, frame->top + 1, frame->side - 2, frame->side - 2, COLOUR_WHITE);
    g_autofree char *name = g_str_to_ascii(drawing->network->world_names[world], "C");
    g_autofree char *title = g_strdup_printf("%u %s", world, name);
    title[MIN(strlen(title), (size_t)(frame->side / (PICTURE_LETTER_DOTS * DOT) - 1))] = '\0';
    picture_text(drawing->picture, frame->left + 3 * DOT, frame->top + 3 * DOT, DOT, title);

    const iso_navmesh mesh = mesh_of(drawing->network, world);
    draw_mesh(drawing, world, mesh);
    const uint32_t first = graph->world_starts[world];
    const uint32_t end = graph->world_starts[world + 1];
    const double width = fmin(8, frame->side / (4 * sqrt(end - first + 1.0)));
    for (uint32_t node = first; node < end; node++) {
        const iso_vec3 from = graph->positions[node];
        const Colour colour = mesh.polygon_count > 0 ? COLOUR_BLACK : drawing->colours[node];
        for (uint32_t arc = graph->arc_starts[node]; arc < graph->arc_starts[node + 1]; arc++) {
            const uint32_t to = graph->arcs[arc].to;
            if (to >= first && to < end &&
                (mesh.polygon_count == 0 || is_link(graph, graph->arcs[arc], first + mesh.polygon_count))) {
                draw_line(drawing, world, from, graph->positions[to], 1, colour);
            }
        }
        if (mesh.polygon_count == 0) {
            draw_disc(drawing, (iso_location){world, from}, width, colour);
        }
    }
}

// A ring where a door starts, with the number of the world that it leads to.
static void draw_doors(const Drawing *drawing, uint32_t world) {
    const iso_network *graph = &drawing->network->graph;
    const iso_arc *first = graph->arcs + graph->arc_starts[graph->world_starts[world]];
    const iso_arc *end = graph->arcs + graph->arc_starts[graph->world_starts[world + 1]];
    size_t doors = 0;
    for (const iso_arc *arc = first; arc < end; arc++) {
        doors += network_world_of(drawing->network, arc->to) != world;
    }
    for (const iso_arc *arc = first; arc < end; arc++) {
        const uint32_t beyond = network_world_of(drawing->network, arc->to);
        if (beyond == world) {
            continue;
        }
        const Point at = project(&drawing->frames[world], graph->positions[arc->from]);
        picture_disc(drawing->picture, at.x, at.y, 5, COLOUR_BLACK);
        picture_disc(drawing->picture, at.x, at.y, 3, COLOUR_WHITE);
        if (doors <= MOST_LABELLED_DOORS) {
            picture_text(drawing->picture, (int32_t)at.x + 4 * DOT, (int32_t)at.y - 5 * DOT, DOT,
                         format_double(beyond).text);
        }
    }
}

static void draw_step(const Drawing *drawing, iso_location from, iso_location to) {
    if (from.world == to.world) {
        draw_line(drawing, to.world, from.position, to.position, 3, COLOUR_VERMILION);
    } else {
        draw_disc(drawing, from, 16, COLOUR_VERMILION);
        draw_disc(drawing, to, 16, COLOUR_VERMILION);
    }
}

static bool draw_route(const Drawing *drawing, const iso_route_query *query, const iso_path *path) {
    const Network *network = drawing->network;
    iso_location last = query->from;
    iso_walk walk = {0};
    if (network->walker != NULL &&
        iso_walker_straighten(network->walker, query, path, ISO_SHORTER_SIDES, &walk) != ISO_OK) {
        return false;
    }
    for (uint32_t i = 0; i < (network->walker != NULL ? walk.count : path->length); i++) {
        const iso_location next = network->walker != NULL ? walk.waypoints[i].location
                                                          : (iso_location){network_world_of(network, path->nodes[i]),
                                                                           network->graph.positions[path->nodes[i]]};
        draw_step(drawing, i > 0 ? last : next, next);
        last = next;
    }
    if (network->walker != NULL) {
        iso_walker_destroy_walk(network->walker, &walk);
    }
    draw_disc(drawing, query->from, 14, COLOUR_GREEN);
    draw_disc(drawing, query->to, 10, COLOUR_BLACK);
    return true;
}

static bool draw_routes(const Drawing *drawing, const iso_route_query *queries, size_t count, GError **error) {
    const iso_network *graph = &drawing->network->graph;
    const iso_context context = iso_default_context();
    g_autoptr(iso_landmarks) router = NULL;
    g_autoptr(iso_landmarks_scratch) scratch = NULL;
    g_autofree uint32_t *nodes = try_allocate(graph->node_count, sizeof *nodes, NULL);
    bool ok = nodes != NULL && iso_landmarks_create(graph, &context, &router) == ISO_OK &&
              iso_landmarks_create_scratch(router, &context, &scratch) == ISO_OK;
    size_t without_route = 0;
    for (size_t i = 0; ok && i < count; i++) {
        const iso_route_query moved = network_move_ends(drawing->network, queries[i]);
        iso_path path = {.nodes = nodes};
        iso_landmarks_route(router, scratch, &moved, ISO_START_FIRST, &path);
        without_route += path.length == 0;
        ok = draw_route(drawing, &queries[i], &path);
    }
    if (ok && without_route > 0) {
        warn_user("there is no route for %zu of the %zu queries; only their ends are drawn", without_route, count);
    }
    return ok || FAIL(error, "out of memory");
}

Picture *network_draw(const Network *network, const iso_route_query *queries, size_t count, GError **error) {
    const iso_network *graph = &network->graph;
    g_autofree Frame *frames = try_allocate(graph->world_count, sizeof *frames, error);
    g_autofree Colour *colours = frames != NULL ? try_allocate(graph->node_count, sizeof *colours, error) : NULL;
    g_autoptr(Picture) picture =
        colours != NULL && colour_islands(graph, colours, error) ? lay_out(network, frames, error) : NULL;
    if (picture == NULL) {
        return NULL;
    }
    const Drawing drawing = {network, frames, colours, picture};
    for (uint32_t world = 0; world < graph->world_count; world++) {
        if (frames[world].side > 0) {
            draw_world(&drawing, world);
        }
    }
    if (count > 0 && !draw_routes(&drawing, queries, count, error)) {
        return NULL;
    }
    for (uint32_t world = 0; world < graph->world_count; world++) {
        if (frames[world].side > 0) {
            draw_doors(&drawing, world);
        }
    }
    return g_steal_pointer(&picture);
}
