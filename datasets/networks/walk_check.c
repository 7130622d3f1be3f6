#include "datasets/networks/walk_check.h"

#include "nav/navmesh/plan.h"

double rounding_at(iso_vec3 point) {
    return 1e-6 * network_distance(point, (iso_vec3){0});
}

static double slack_at(iso_vec3 point) {
    return 2 * ISO_DEFAULT_WELD_DISTANCE + rounding_at(point);
}

static double distance_from_above(flat_point point, flat_point a, flat_point b) {
    const flat_point line = flat_minus(b, a);
    const double share =
        flat_dot(line, line) > 0 ? mesh_clamp(flat_dot(flat_minus(point, a), line) / flat_dot(line, line)) : 0;
    return flat_distance(point, (flat_point){a.x + share * line.x, a.y + share * line.y});
}

static bool lines_meet(const flat_point ends[4], double slack) {
    double turns[4];
    for (size_t i = 0; i < 4; i++) {
        const flat_point *other = &ends[i < 2 ? 2 : 0];
        if (distance_from_above(ends[i], other[0], other[1]) <= slack) {
            return true;
        }
        turns[i] = flat_cross(flat_minus(other[1], other[0]), flat_minus(ends[i], other[0]));
    }
    return turns[0] * turns[1] < 0 && turns[2] * turns[3] < 0;
}

static void add_triangle(void *triangles, uint32_t triangle) {
    g_array_append_val(triangles, triangle);
}

// Adds all that can be reached through sides that the leg meets.
static void spread_along(const mesh_plan *plan, GArray *triangles, iso_vec3 from, iso_vec3 to) {
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < triangles->len; i++) {
        g_hash_table_add(passed, GUINT_TO_POINTER(g_array_index(triangles, uint32_t, i)));
    }
    for (guint i = 0; i < 3 * triangles->len; i++) {
        const uint32_t side = 3 * g_array_index(triangles, uint32_t, i / 3) + i % 3;
        const flat_point ends[] = {flat_from_above(from), flat_from_above(to),
                                   mesh_flat_corner(&plan->tree.surface, side),
                                   mesh_flat_corner(&plan->tree.surface, mesh_next_corner(side))};
        const bool meets = lines_meet(ends, MAX(slack_at(from), slack_at(to)));
        for (uint32_t twin = plan->twins[side]; meets && twin != side; twin = plan->twins[twin]) {
            if (g_hash_table_add(passed, GUINT_TO_POINTER(twin / 3))) {
                add_triangle(triangles, twin / 3);
            }
        }
    }
}

uint32_t walk_count_sound_points(const Network *network, uint32_t world, const iso_line *line) {
    const mesh_plan *plan = iso_walker_plan(network->walker, world);
    g_autoptr(GArray) triangles = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t count = 0;
    for (; count < line->count && plan->side_count > 0 && mesh_is_finite(line->points[count]); count++) {
        const iso_vec3 point = line->points[count];
        if (count == 0) {
            iso_mesh_visit_near(&plan->tree, mesh_widen(point), mesh_widen(point), slack_at(point), add_triangle,
                                triangles);
        } else {
            spread_along(plan, triangles, line->points[count - 1], point);
        }
        for (guint i = triangles->len; i-- > 0;) {
            if (iso_mesh_distance(&plan->tree, g_array_index(triangles, uint32_t, i), point) > slack_at(point)) {
                g_array_remove_index_fast(triangles, i);
            }
        }
        if (triangles->len == 0) {
            break;
        }
    }
    return count;
}

bool walk_may_end_at(const Network *network, const iso_location *asked, iso_vec3 end) {
    const mesh_plan *plan = iso_walker_plan(network->walker, asked->world);
    const iso_vec3 nearest = iso_mesh_stand(&plan->tree, plan->bears, plan->weld_distance, asked->position).position;
    return network_distance(asked->position, end) <=
           network_distance(asked->position, nearest) + slack_at(asked->position);
}
