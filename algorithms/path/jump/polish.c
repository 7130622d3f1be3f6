// A line may pass half a pixel closer to an obstacle than the string does. This takes up some of that slack: it drops
// the waypoints that a line can skip, and slides the others along their legs.
#include "path/jump/jump.h"

#include <math.h>

enum {
    JUMP_MOST_SLIDE = 24, // only the slightest bends allow more, and they have next to nothing to gain
};

static double jump_detour(iso_point before, iso_point turn, iso_point after) {
    return sqrt((double)iso_squared_distance(before, turn)) + sqrt((double)iso_squared_distance(turn, after));
}

// Slides a turn towards `ahead`, as far as the line from `behind` gets past the corner. `forwards` says which of them
// comes first in the walk.
static iso_point jump_slide(const path_plane *rows, iso_point behind, iso_point turn, iso_point ahead, bool forwards) {
    const path_line leg = path_line_between(turn, ahead);
    int32_t reach = 0;
    for (; reach + 1 < path_min(leg.steps, JUMP_MOST_SLIDE); reach++) {
        const iso_point pixel = path_line_pixel(&leg, reach + 1);
        if (!iso_path_plane_is_clear_near(rows, forwards ? behind : pixel, forwards ? pixel : behind, turn)) {
            break;
        }
    }
    const double length = jump_detour(behind, turn, ahead) - 1e-9;
    const iso_point ends[2] = {forwards ? behind : ahead, forwards ? ahead : behind};
    iso_point obstacles[2] = {turn, turn};
    for (; reach > 0; reach--) {
        const iso_point pixel = path_line_pixel(&leg, reach);
        if (jump_detour(behind, pixel, ahead) < length &&
            iso_path_plane_is_clear(rows, ends[0], pixel, &obstacles[0]) &&
            iso_path_plane_is_clear(rows, pixel, ends[1], &obstacles[1])) {
            return pixel;
        }
    }
    return turn;
}

static void jump_skip_waypoints(path_points *waypoints, const path_plane *rows) {
    iso_point *points = path_array(waypoints);
    size_t kept = 0;
    for (size_t i = 0; i < waypoints->count; i++) {
        for (; kept >= 2; kept--) {
            iso_point obstacle = points[kept - 1];
            if (!iso_path_plane_is_clear(rows, points[kept - 2], points[i], &obstacle)) {
                break;
            }
        }
        points[kept++] = points[i];
    }
    waypoints->count = kept;
}

void iso_jump_polish(path_points *waypoints, const path_plane *rows) {
    iso_point *points = path_array(waypoints);
    jump_skip_waypoints(waypoints, rows);
    for (size_t i = 1; i + 1 < waypoints->count; i++) {
        const iso_point before = points[i - 1];
        const iso_point after = points[i + 1];
        const iso_point later = jump_slide(rows, before, points[i], after, true);
        const iso_point sooner = jump_slide(rows, after, points[i], before, false);
        points[i] = jump_detour(before, later, after) <= jump_detour(before, sooner, after) ? later : sooner;
    }
    jump_skip_waypoints(waypoints, rows);
}
