#include "path/plane.h"

static inline bool path_line_fails_at(const path_plane *rows, const path_line *line, int32_t step) {
    const iso_point before = path_line_pixel(line, step - 1);
    const iso_point pixel = path_line_pixel(line, step);
    return !path_plane_has(rows, pixel.y, pixel.x) ||
           !(path_plane_has(rows, pixel.y, before.x) || path_plane_has(rows, before.y, pixel.x));
}

// The step at which the line comes level with the pixel.
static inline int32_t path_step_beside(const path_line *line, iso_point pixel) {
    const int32_t along = abs(line->stride.x) == PATH_UNIT ? (pixel.x - line->from.x) * (line->stride.x / PATH_UNIT)
                                                           : (pixel.y - line->from.y) * (line->stride.y / PATH_UNIT);
    return path_clamp(along, 0, line->steps);
}

bool iso_path_plane_is_clear_near(const path_plane *rows, iso_point from, iso_point to, iso_point pixel) {
    const path_line line = path_line_between(from, to);
    const int32_t middle = path_step_beside(&line, pixel);
    for (int32_t step = path_max(middle - 1, 1); step <= path_min(middle + 1, line.steps); step++) {
        if (path_line_fails_at(rows, &line, step)) {
            return false;
        }
    }
    return true;
}

bool iso_path_plane_is_clear(const path_plane *rows, iso_point from, iso_point to, iso_point *obstacle) {
    const path_line line = path_line_between(from, to);
    int32_t behind = path_step_beside(&line, *obstacle);
    for (int32_t ahead = behind + 1; behind > 0 || ahead <= line.steps; behind--, ahead++) {
        if (behind > 0 && path_line_fails_at(rows, &line, behind)) {
            *obstacle = path_line_pixel(&line, behind);
            return false;
        }
        if (ahead <= line.steps && path_line_fails_at(rows, &line, ahead)) {
            *obstacle = path_line_pixel(&line, ahead);
            return false;
        }
    }
    return true;
}
