#include "path/plane.h"

static inline bool path_line_fails_at(const path_plane *rows, const path_line *line, int32_t step) {
    const iso_point before = path_line_pixel(line, step - 1);
    const iso_point pixel = path_line_pixel(line, step);
    return !path_plane_has(rows, pixel.y, pixel.x) ||
           !(path_plane_has(rows, pixel.y, before.x) || path_plane_has(rows, before.y, pixel.x));
}

bool iso_path_plane_is_clear(const path_plane *rows, iso_point from, iso_point to, iso_point *obstacle) {
    const path_line line = path_line_between(from, to);
    const iso_point heading = path_heading(from, to);
    const int32_t likeliest =
        abs(line.stride.x) == PATH_UNIT ? (obstacle->x - from.x) * heading.x : (obstacle->y - from.y) * heading.y;
    int32_t behind = path_clamp(likeliest, 0, line.steps);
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
