// The shortest line through a corridor of triangles. The corridor is unfolded into a plane, so slopes and walls count
// at their true length, and the funnel algorithm (Lee and Preparata, 1984) finds the line there. Where that bends at a
// vertex with floor all around, the corridor is laid along the vertex's other side, and all is done again (Xin and
// Wang, 2007). A round takes about linear time. A line across open floor takes a round for each row of triangles that
// it moves.
#include "nav/navmesh/walker.h"

// Relative lengths and sines below this are rounding.
#define TAUT_SLACK 1e-9

// A crossed side, unfolded. The ends are left and right. The first and the last gate are the ends of the line.
typedef struct gate {
    flat_point ends[2];
    uint32_t vertices[2];
} gate;

// The line touches this end of this gate.
typedef struct gate_touch {
    uint32_t gate, end;
} gate_touch;

typedef struct taut_line {
    const mesh_floor *ground;
    mesh_list *corridor; // step i crosses gate i + 1
    mesh_point from, to;
    mesh_list gates, touches, spare;
} taut_line;

static mesh_point taut_vertex(const taut_line *line, uint32_t vertex) {
    return mesh_widen(line->ground->plan->tree.surface.vertices[vertex]);
}

static gate *gate_at(const taut_line *line, uint32_t index) {
    return (gate *)line->gates.items + index;
}

static mesh_crossing step_at(const mesh_list *corridor, uint32_t index) {
    return ((const mesh_crossing *)corridor->items)[index];
}

void iso_mesh_cross(const mesh_floor *ground, mesh_list *corridor, mesh_crossing step) {
    if (corridor->count > 0 &&
        ground->side_nodes[step_at(corridor, corridor->count - 1).in] == ground->side_nodes[step.out]) {
        step.out = step_at(corridor, --corridor->count).out;
    }
    if (step.out / 3 != step.in / 3) {
        iso_mesh_append(corridor, &step);
    }
}

// Where a point of the triangle beyond a gate (direction 1) or before it (-1) comes to lie.
static flat_point unfold_point(const taut_line *line, const gate *hinge, mesh_point point, double direction) {
    const mesh_point left = taut_vertex(line, hinge->vertices[0]);
    const mesh_point right = taut_vertex(line, hinge->vertices[1]);
    const mesh_point normal = mesh_normal(left, right, point);
    const double along = mesh_share(left, right, point);
    const double away = direction * sqrt(mesh_dot(normal, normal)) / mesh_squared_distance(left, right);
    const flat_point side = flat_minus(hinge->ends[1], hinge->ends[0]);
    return (flat_point){hinge->ends[0].x + along * side.x - away * side.y,
                        hinge->ends[0].y + along * side.y + away * side.x};
}

static void add_end_gate(taut_line *line, flat_point point) {
    iso_mesh_append(&line->gates, &(gate){{point, point}, {ISO_NO_NODE, ISO_NO_NODE}});
}

static void unfold_corridor(taut_line *line) {
    const uint32_t *corners = line->ground->plan->tree.surface.corners;
    const uint32_t first = step_at(line->corridor, 0).out;
    gate last = {.vertices = {corners[first], corners[mesh_next_corner(first)]}};
    last.ends[1].x = mesh_distance(taut_vertex(line, last.vertices[0]), taut_vertex(line, last.vertices[1]));
    line->gates.count = 0;
    add_end_gate(line, unfold_point(line, &last, line->from, -1));
    iso_mesh_append(&line->gates, &last);
    for (uint32_t i = 1; i < line->corridor->count; i++) {
        const uint32_t side = step_at(line->corridor, i).out;
        const uint32_t a = corners[side];
        const uint32_t b = corners[mesh_next_corner(side)];
        const uint32_t fresh = a == last.vertices[0] || a == last.vertices[1] ? b : a;
        const bool keeps_left = a == last.vertices[0] || b == last.vertices[0];
        last.ends[keeps_left] = unfold_point(line, &last, taut_vertex(line, fresh), 1);
        last.vertices[keeps_left] = fresh;
        iso_mesh_append(&line->gates, &last);
    }
    add_end_gate(line, unfold_point(line, &last, line->to, 1));
}

static flat_point touch_point(const taut_line *line, gate_touch touch) {
    return gate_at(line, touch.gate)->ends[touch.end];
}

// Where the line bends next: the end of a gate that first hides all of a later gate, or else the goal.
static gate_touch next_touch(const taut_line *line, gate_touch apex) {
    const flat_point eye = touch_point(line, apex);
    gate_touch limits[2] = {{0, 0}, {0, 1}};
    flat_point rays[2] = {{0, 0}, {0, 0}};
    const uint32_t goal = line->gates.count - 1;
    for (uint32_t i = apex.gate + 1; i <= goal; i++) {
        const flat_point ends[2] = {flat_minus(gate_at(line, i)->ends[0], eye),
                                    flat_minus(gate_at(line, i)->ends[1], eye)};
        if (limits[0].gate == 0) {
            // A gate on which the eye lies hides nothing.
            const double width = flat_dot(flat_minus(ends[0], ends[1]), flat_minus(ends[0], ends[1]));
            if (flat_cross(ends[1], ends[0]) > TAUT_SLACK * width || flat_dot(ends[0], ends[1]) > TAUT_SLACK * width) {
                limits[0].gate = limits[1].gate = i;
                rays[0] = ends[0];
                rays[1] = ends[1];
            }
            continue;
        }
        for (uint32_t end = 0; end < 2; end++) {
            const double inward = end == 0 ? -1 : 1;
            if (gate_at(line, i)->vertices[end] == gate_at(line, i - 1)->vertices[end]) {
                continue;
            }
            if (inward * flat_cross(rays[end], ends[end]) >= 0) {
                const flat_point across = rays[1 - end];
                const double overshoot = inward * flat_cross(across, ends[end]);
                // In a funnel that is closed to a ray, a point of that ray behind the limit is hidden too.
                if (overshoot > 0 ||
                    (overshoot == 0 && i < goal && flat_dot(across, ends[end]) >= flat_dot(across, across))) {
                    return limits[1 - end];
                }
                limits[end].gate = i;
                rays[end] = ends[end];
            }
        }
    }
    return (gate_touch){goal, 0};
}

// Fills the touches, both ends included, and returns the length.
static double find_touches(taut_line *line) {
    double length = 0;
    gate_touch apex = {0, 0};
    line->touches.count = 0;
    iso_mesh_append(&line->touches, &apex);
    while (apex.gate + 1 < line->gates.count) {
        const gate_touch next = next_touch(line, apex);
        length += flat_distance(touch_point(line, next), touch_point(line, apex));
        apex = next;
        iso_mesh_append(&line->touches, &apex);
    }
    return length;
}

// The other side of this side's triangle that meets the vertex.
static uint32_t other_side_at(const mesh_surface *surface, uint32_t side, uint32_t vertex) {
    const uint32_t next = mesh_next_corner(side);
    return surface->corners[side] == vertex ? mesh_next_corner(next) : next;
}

// An angle that is added up from those of triangles, as its cosine and sine at any length.
typedef struct swept_angle {
    flat_point turn;
    mesh_point centre, last;
} swept_angle;

// Whether the angle is still below a half turn once it reaches as far as this point.
static bool sweep_to(swept_angle *angle, mesh_point point) {
    const mesh_point normal = mesh_normal(angle->centre, angle->last, point);
    const double scale = mesh_distance(angle->centre, angle->last) * mesh_distance(angle->centre, point);
    const flat_point by = {mesh_dot(mesh_minus(angle->last, angle->centre), mesh_minus(point, angle->centre)) / scale,
                           sqrt(mesh_dot(normal, normal)) / scale};
    angle->turn =
        (flat_point){angle->turn.x * by.x - angle->turn.y * by.y, angle->turn.x * by.y + angle->turn.y * by.x};
    angle->last = point;
    return angle->turn.y > TAUT_SLACK || (angle->turn.y >= 0 && angle->turn.x > 0);
}

// Where the line between two touches passes a gate that lies between them, or at one of them.
static mesh_point gate_passage(const taut_line *line, uint32_t index, gate_touch before, gate_touch after) {
    const gate *passed = gate_at(line, index);
    if (passed->vertices[0] == ISO_NO_NODE) {
        return index == 0 ? line->from : line->to;
    }
    const gate_touch touches[2] = {before, after};
    for (size_t i = 0; i < 2; i++) {
        const uint32_t vertex = gate_at(line, touches[i].gate)->vertices[touches[i].end];
        if (vertex == passed->vertices[touches[i].end]) {
            return taut_vertex(line, vertex);
        }
    }
    const flat_point eye = touch_point(line, before);
    const flat_point leg = flat_minus(touch_point(line, after), eye);
    const flat_point side = flat_minus(passed->ends[1], passed->ends[0]);
    const flat_point offset = flat_minus(eye, passed->ends[0]);
    const double slant = flat_cross(side, leg);
    const bool runs_along = slant * slant <= TAUT_SLACK * TAUT_SLACK * flat_dot(side, side) * flat_dot(leg, leg);
    const double share = runs_along ? flat_dot(offset, side) / flat_dot(side, side) : flat_cross(offset, leg) / slant;
    return mesh_between(taut_vertex(line, passed->vertices[0]), taut_vertex(line, passed->vertices[1]),
                        mesh_clamp(share));
}

// Gates `first` to `last` fan out from the vertex of touches[1]. Goes round its other side, from the triangle before
// them to the one after, and says whether that is possible and shorter. With a `detour`, the steps are added to it.
static bool go_round(const taut_line *line, const gate_touch touches[3], uint32_t first, uint32_t last,
                     mesh_list *detour) {
    const mesh_surface *surface = &line->ground->plan->tree.surface;
    const uint32_t vertex = gate_at(line, first)->vertices[touches[1].end];
    const uint32_t goal = step_at(line->corridor, last - 1).in / 3;
    swept_angle angle = {{1, 0}, taut_vertex(line, vertex), gate_passage(line, first - 1, touches[0], touches[1])};
    uint32_t side = step_at(line->corridor, first - 1).out;
    // Each triangle is met at most once; the count guards against meshes that fold onto themselves.
    for (uint32_t turns = 0; side / 3 != goal; turns++) {
        const uint32_t out = other_side_at(surface, side, vertex);
        const uint32_t tip = surface->corners[out] == vertex ? mesh_next_corner(out) : out;
        side = line->ground->plan->twins[out];
        if (side == out || turns > surface->triangle_count || !sweep_to(&angle, mesh_corner(surface, tip))) {
            return false;
        }
        if (detour != NULL) {
            iso_mesh_cross(line->ground, detour, (mesh_crossing){out, side});
        }
    }
    return sweep_to(&angle, gate_passage(line, last + 1, touches[1], touches[2]));
}

// Makes `spare` the corridor with a detour at each touch that gains by one. False if there is none.
static bool find_detours(taut_line *line) {
    const gate_touch *touches = line->touches.items;
    uint32_t copied = 0;
    bool found = false;
    line->spare.count = 0;
    for (uint32_t i = 1; i + 1 < line->touches.count; i++) {
        const uint32_t end = touches[i].end;
        const uint32_t vertex = gate_at(line, touches[i].gate)->vertices[end];
        uint32_t first = touches[i].gate;
        uint32_t last = first;
        while (gate_at(line, first - 1)->vertices[end] == vertex) {
            first--;
        }
        while (gate_at(line, last + 1)->vertices[end] == vertex) {
            last++;
        }
        if (first > copied + found && go_round(line, &touches[i - 1], first, last, NULL)) {
            while (copied + 1 < first) {
                iso_mesh_cross(line->ground, &line->spare, step_at(line->corridor, copied++));
            }
            found = go_round(line, &touches[i - 1], first, last, &line->spare);
            copied = last;
        }
    }
    while (found && copied < line->corridor->count) {
        iso_mesh_cross(line->ground, &line->spare, step_at(line->corridor, copied++));
    }
    return found;
}

static void list_passages(const taut_line *line, mesh_list *points) {
    const gate_touch *touch = line->touches.items;
    for (uint32_t i = 1; i + 1 < line->gates.count; i++) {
        touch += i > touch[1].gate;
        const iso_vec3 passage = mesh_narrow(gate_passage(line, i, touch[0], touch[1]));
        iso_mesh_append(points, &passage);
    }
}

bool iso_mesh_pull_taut(const mesh_floor *ground, mesh_list *corridor, iso_vec3 from, iso_vec3 to, mesh_list *points) {
    const iso_allocator *allocator = corridor->allocator;
    taut_line line = {.ground = ground, .corridor = corridor, .from = mesh_widen(from), .to = mesh_widen(to)};
    line.gates = MESH_LIST_OF(gate, allocator);
    line.touches = MESH_LIST_OF(gate_touch, allocator);
    line.spare = MESH_LIST_OF(mesh_crossing, allocator);
    double previous = INFINITY;
    iso_mesh_append(points, &from);
    while (corridor->count > 0 && !corridor->failed) {
        unfold_corridor(&line);
        const double length = line.gates.failed ? 0 : find_touches(&line);
        if (line.gates.failed || line.touches.failed) {
            break;
        }
        if (!(length < previous) || !find_detours(&line)) {
            list_passages(&line, points);
            break;
        }
        previous = length;
        const mesh_list shorter = line.spare;
        line.spare = *corridor;
        *corridor = shorter;
    }
    iso_mesh_append(points, &to);
    iso_release(allocator, line.gates.items);
    iso_release(allocator, line.touches.items);
    iso_release(allocator, line.spare.items);
    return !corridor->failed && !line.gates.failed && !line.touches.failed && !points->failed;
}
