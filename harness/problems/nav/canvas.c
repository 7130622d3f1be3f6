#include "harness/problems/nav/canvas.h"

#include "datasets/common/number.h"

#include <math.h>

enum {
    MAIN_SIDE = 800,
    MARGIN = 24,
    MOST_NUMBERED_NODES = 60,
    DIGIT_DOT = 3,
};

#define COLOUR_NETWORK 0xc8c8c8

static WorldView *find_view(Canvas *canvas, uint32_t world) {
    for (size_t i = 0; i < canvas->view_count; i++) {
        if (canvas->views[i].world == world) {
            return &canvas->views[i];
        }
    }
    return NULL;
}

void canvas_include(Canvas *canvas, iso_location location) {
    WorldView *view = find_view(canvas, location.world);
    if (view == NULL && canvas->view_count < CANVAS_MOST_WORLDS) {
        view = &canvas->views[canvas->view_count++];
        *view =
            (WorldView){.world = location.world, .bounds = nav_world_bounds(&canvas->network->graph, location.world)};
    }
    if (view != NULL) {
        nav_bounds_include(&view->bounds, location.position);
    }
}

void canvas_include_route(Canvas *canvas, const Route *route) {
    for (uint32_t i = 0; i < route->length; i++) {
        if (route->nodes[i] < canvas->network->graph.node_count) {
            canvas_include(canvas, nav_location_of(canvas->network, route->nodes[i]));
        }
    }
}

static uint32_t nodes_in(const Canvas *canvas, const WorldView *view) {
    return canvas->network->graph.world_starts[view->world + 1] - canvas->network->graph.world_starts[view->world];
}

static int larger_first(const void *a, const void *b, void *canvas) {
    return (nodes_in(canvas, a) < nodes_in(canvas, b)) - (nodes_in(canvas, a) > nodes_in(canvas, b));
}

static void frame_view(WorldView *view, int32_t left, int32_t top, int32_t width, int32_t height) {
    const double across = ((double)view->bounds.high.x - view->bounds.low.x) / (width - 2 * MARGIN);
    const double down = ((double)view->bounds.high.z - view->bounds.low.z) / (height - 2 * MARGIN);
    *view = (WorldView){view->world, view->bounds, left, top, width, height, 1 / fmax(fmax(across, down), 1e-30)};
}

// The other worlds fill one column of two, or two columns of four. Returns the picture's width.
static int32_t lay_out(Canvas *canvas, int32_t height) {
    const int32_t columns = canvas->view_count <= 3 ? 1 : 2;
    const int32_t side = height / 2 / columns;
    g_qsort_with_data(canvas->views, (int)canvas->view_count, sizeof(WorldView), larger_first, canvas);
    frame_view(&canvas->views[0], 0, 0, height, height);
    for (int32_t i = 0; i + 1 < (int32_t)canvas->view_count; i++) {
        frame_view(&canvas->views[i + 1], height + i % columns * side, i / columns * side, side, side);
    }
    return canvas->view_count > 1 ? height + columns * side : height;
}

static bool project(Canvas *canvas, iso_location at, double *x, double *y) {
    const WorldView *view = find_view(canvas, at.world);
    if (view != NULL) {
        const NavBounds *box = &view->bounds;
        *x = view->left + view->width / 2.0 + (at.position.x - ((double)box->low.x + box->high.x) / 2) * view->scale;
        *y = view->top + view->height / 2.0 + (at.position.z - ((double)box->low.z + box->high.z) / 2) * view->scale;
    }
    return view != NULL;
}

void canvas_disc(Canvas *canvas, iso_location at, double radius, Colour colour) {
    double x = 0;
    double y = 0;
    if (project(canvas, at, &x, &y)) {
        picture_disc(canvas->picture, x, y, radius, colour);
    }
}

void canvas_line(Canvas *canvas, iso_location from, iso_location to, double thickness, Colour colour) {
    double x[2] = {0};
    double y[2] = {0};
    if (from.world == to.world && project(canvas, from, &x[0], &y[0]) && project(canvas, to, &x[1], &y[1])) {
        picture_line(canvas->picture, x[0], y[0], x[1], y[1], thickness, colour);
    }
}

void canvas_route(Canvas *canvas, const Route *route, double thickness, Colour colour) {
    const iso_network *graph = &canvas->network->graph;
    for (uint32_t i = 0; i < route->length && route->nodes[i] < graph->node_count; i++) {
        const iso_location from = nav_location_of(canvas->network, route->nodes[i > 0 ? i - 1 : 0]);
        const iso_location to = nav_location_of(canvas->network, route->nodes[i]);
        canvas_line(canvas, from, to, thickness, colour);
        if (from.world != to.world) {
            canvas_disc(canvas, from, thickness / 2 + 4, colour);
            canvas_disc(canvas, to, thickness / 2 + 4, colour);
        }
    }
}

void canvas_route_ends(Canvas *canvas, const iso_route_query *ends) {
    canvas_disc(canvas, ends->from, 10, COLOUR_GREEN);
    canvas_disc(canvas, ends->to, 7, COLOUR_BLACK);
}

static void draw_world(Canvas *canvas, const WorldView *view) {
    const iso_network *graph = &canvas->network->graph;
    const uint32_t first = graph->world_starts[view->world];
    const uint32_t end = graph->world_starts[view->world + 1];
    const double node_radius = fmin(5, view->width / (8 * sqrt(end - first + 1.0)));
    picture_fill(canvas->picture, view->left, view->top, view->width, view->height, COLOUR_GREY);
    picture_fill(canvas->picture, view->left + 1, view->top + 1, view->width - 2, view->height - 2, COLOUR_WHITE);
    for (const iso_arc *arc = &graph->arcs[graph->arc_starts[first]]; arc < &graph->arcs[graph->arc_starts[end]];
         arc++) {
        if (nav_world_has(graph, view->world, arc->to)) {
            canvas_line(canvas, (iso_location){view->world, graph->positions[arc->from]},
                        (iso_location){view->world, graph->positions[arc->to]}, node_radius < 5 ? 1 : 2,
                        COLOUR_NETWORK);
        }
    }
    for (uint32_t node = first; node < end; node++) {
        canvas_disc(canvas, (iso_location){view->world, graph->positions[node]}, node_radius,
                    node_radius < 1.5 ? COLOUR_NETWORK : COLOUR_GREY);
    }
}

bool canvas_open(Canvas *canvas, GError **error) {
    const int32_t height = canvas->network->graph.node_count <= MOST_NUMBERED_NODES ? MAIN_SIDE / 2 : MAIN_SIDE;
    canvas->picture = picture_new(lay_out(canvas, height), height, COLOUR_WHITE, error);
    for (size_t i = 0; canvas->picture != NULL && i < canvas->view_count; i++) {
        draw_world(canvas, &canvas->views[i]);
    }
    return canvas->picture != NULL;
}

// The numbers of nodes that are drawn at one spot go below each other.
static void number_nodes(Canvas *canvas) {
    double x[MOST_NUMBERED_NODES] = {0};
    double y[MOST_NUMBERED_NODES] = {0};
    for (uint32_t node = 0; node < canvas->network->graph.node_count; node++) {
        if (!project(canvas, nav_location_of(canvas->network, node), &x[node], &y[node])) {
            continue;
        }
        const int32_t left = (int32_t)x[node] + 4 * DIGIT_DOT;
        int32_t top = (int32_t)y[node] - 7 * DIGIT_DOT;
        for (uint32_t other = 0; other < node; other++) {
            top += hypot(x[other] - x[node], y[other] - y[node]) < 3 * DIGIT_DOT ? 6 * DIGIT_DOT : 0;
        }
        picture_text(canvas->picture, left - (node >= 10) * PICTURE_LETTER_DOTS * DIGIT_DOT, top, DIGIT_DOT,
                     format_double(node).text);
    }
}

Picture *canvas_close(Canvas *canvas) {
    if (canvas->network->graph.node_count <= MOST_NUMBERED_NODES) {
        number_nodes(canvas);
    }
    return g_steal_pointer(&canvas->picture);
}
