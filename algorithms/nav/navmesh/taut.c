// The shortest line through a corridor of triangles, in about linear time. The corridor is unfolded into a plane, so
// slopes and walls count at their true length, and the funnel algorithm (Lee and Preparata, 1984) finds the line there.
#include "nav/navmesh/parts.h"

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
    const mesh_surface *surface;
    gate *gates;
    uint32_t goal; // the last gate
} taut_line;

static mesh_point taut_vertex(const taut_line *line, uint32_t vertex) {
    return mesh_widen(line->surface->vertices[vertex]);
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

static gate end_gate(flat_point point) {
    return (gate){{point, point}, {ISO_NO_NODE, ISO_NO_NODE}};
}

static void unfold_corridor(const taut_line *line, const uint32_t *sides, iso_vec3 from, iso_vec3 to) {
    const uint32_t *corners = line->surface->corners;
    gate last = {.vertices = {corners[sides[0]], corners[mesh_next_corner(sides[0])]}};
    last.ends[1].x = mesh_distance(taut_vertex(line, last.vertices[0]), taut_vertex(line, last.vertices[1]));
    line->gates[0] = end_gate(unfold_point(line, &last, mesh_widen(from), -1));
    line->gates[1] = last;
    for (uint32_t i = 1; i + 1 < line->goal; i++) {
        const uint32_t a = corners[sides[i]];
        const uint32_t b = corners[mesh_next_corner(sides[i])];
        const uint32_t fresh = a == last.vertices[0] || a == last.vertices[1] ? b : a;
        const bool keeps_left = a == last.vertices[0] || b == last.vertices[0];
        last.ends[keeps_left] = unfold_point(line, &last, taut_vertex(line, fresh), 1);
        last.vertices[keeps_left] = fresh;
        line->gates[i + 1] = last;
    }
    line->gates[line->goal] = end_gate(unfold_point(line, &last, mesh_widen(to), 1));
}

static flat_point touch_point(const taut_line *line, gate_touch touch) {
    return line->gates[touch.gate].ends[touch.end];
}

// Where the line bends next: the end of a gate that first hides all of a later gate, or else the goal.
static gate_touch next_touch(const taut_line *line, gate_touch apex) {
    const flat_point eye = touch_point(line, apex);
    gate_touch limits[2] = {{0, 0}, {0, 1}};
    flat_point rays[2] = {{0, 0}, {0, 0}};
    const uint32_t goal = line->goal;
    for (uint32_t i = apex.gate + 1; i <= goal; i++) {
        const flat_point ends[2] = {flat_minus(line->gates[i].ends[0], eye), flat_minus(line->gates[i].ends[1], eye)};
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
            if (line->gates[i].vertices[end] == line->gates[i - 1].vertices[end]) {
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

// Where the line between two touches passes a gate that lies between them, or at one of them.
static mesh_point gate_passage(const taut_line *line, uint32_t index, gate_touch before, gate_touch after) {
    const gate *passed = &line->gates[index];
    const gate_touch touches[2] = {before, after};
    for (size_t i = 0; i < 2; i++) {
        const uint32_t vertex = line->gates[touches[i].gate].vertices[touches[i].end];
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

void iso_mesh_pull_taut(iso_arena *arena, const mesh_surface *surface, const iso_list *sides, iso_vec3 from,
                        iso_vec3 to, iso_list *points) {
    const taut_line line = {surface, iso_arena_array(arena, sides->count + 2, sizeof(gate)),
                            (uint32_t)sides->count + 1};
    mesh_add_point(arena, points, from);
    if (line.gates != NULL && sides->count > 0) {
        unfold_corridor(&line, sides->items, from, to);
        gate_touch touches[2] = {{0, 0}, {0, 0}};
        for (uint32_t i = 1; i < line.goal; i++) {
            if (i > touches[1].gate) {
                touches[0] = touches[1];
                touches[1] = next_touch(&line, touches[0]);
            }
            mesh_add_point(arena, points, mesh_narrow(gate_passage(&line, i, touches[0], touches[1])));
        }
    }
    mesh_add_point(arena, points, to);
    iso_arena_release(arena, line.gates);
}
