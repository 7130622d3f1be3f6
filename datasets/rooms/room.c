#include "datasets/rooms/room.h"

#include "datasets/common/array.h"
#include "datasets/common/source.h"
#include "datasets/rooms/formats.h"

#include <inttypes.h>

static bool check_mask_size(int64_t width, int64_t height, GError **error) {
    if (width < 1 || height < 1) {
        return FAIL(error, "a mask of %" PRId64 "x%" PRId64 " has no pixels", width, height);
    }
    if (width > ISO_MAX_MASK_SIDE || height > ISO_MAX_MASK_SIDE) {
        return FAIL(error, "a mask of %" PRId64 "x%" PRId64 " is past the limit of 32,768 pixels a side", width,
                    height);
    }
    return true;
}

Room *room_new(int64_t width, int64_t height, GError **error) {
    uint8_t *pixels = check_mask_size(width, height, error) ? try_allocate((size_t)(width * height), 1, error) : NULL;
    if (pixels == NULL) {
        return NULL;
    }
    const iso_mask mask = {.pixels = pixels, .width = (int32_t)width, .height = (int32_t)height};
    Room *room = g_new(Room, 1);
    *room = (Room){mask, {1, mask.width, mask.height, {0, 0, mask.width, mask.height}}, pixels};
    return room;
}

Room *room_for_pixels(Scanner *file, int64_t width, int64_t height, size_t least_bytes) {
    if (file->error == NULL && check_mask_size(width, height, &file->error) && least_bytes > file->rest.length) {
        scan_to(file, file->whole.length);
        scan_fail(file, "the file ends before its %" PRId64 "x%" PRId64 " pixels do", width, height);
    }
    return file->error == NULL ? room_new(width, height, &file->error) : NULL;
}

Room *room_copy(const Room *room, GError **error) {
    Room *copy = room_new(room->mask.width, room->mask.height, error);
    if (copy != NULL) {
        memcpy(copy->pixels, room->pixels, room_area(room));
        copy->geometry = room->geometry;
    }
    return copy;
}

void room_free(Room *room) {
    if (room != NULL) {
        g_free(room->pixels);
        g_free(room);
    }
}

size_t room_count_walkable(const Room *room) {
    const size_t area = room_area(room);
    uint32_t count = 0;
    for (size_t i = 0; i < area; i++) {
        count += room->pixels[i] != 0;
    }
    return count;
}

void room_invert(Room *room) {
    uint8_t *pixels = room->pixels;
    const size_t area = room_area(room);
    for (size_t i = 0; i < area; i++) {
        pixels[i] = pixels[i] == 0 ? WALKABLE_COLOUR : 0;
    }
}

void room_fill(Room *room, iso_rect rect, uint8_t value) {
    rect = iso_rect_intersect(rect, iso_mask_bounds(&room->mask));
    const int32_t width = rect.right - rect.left + 1;
    for (int32_t y = rect.top; y <= rect.bottom && width > 0; y++) {
        memset(room_row(room, y) + rect.left, value, (size_t)width);
    }
}

static bool fits(int32_t mask_side, int32_t room_side, int32_t resolution) {
    return mask_side >= room_side / resolution && mask_side <= (room_side + resolution - 1) / resolution;
}

static bool has_area_within_edges(const Room *room) {
    const iso_rect edges = room->geometry.edges;
    const int32_t resolution = room->geometry.resolution;
    const iso_rect within = iso_rect_intersect((iso_rect){edges.left / resolution, edges.top / resolution,
                                                          edges.right / resolution, edges.bottom / resolution},
                                               iso_mask_bounds(&room->mask));
    for (int32_t y = within.top; y <= within.bottom; y++) {
        for (int32_t x = within.left; x <= within.right; x++) {
            if (room->pixels[(size_t)y * (size_t)room->mask.width + (size_t)x] != 0) {
                return true;
            }
        }
    }
    return false;
}

void room_warn_of_geometry(const Room *room, const char *path) {
    const iso_room *geometry = &room->geometry;
    if (!fits(room->mask.width, geometry->width, geometry->resolution) ||
        !fits(room->mask.height, geometry->height, geometry->resolution)) {
        warn_user("%s: the mask of %dx%d does not fit its room of %dx%d at a mask resolution of %d", path,
                  room->mask.width, room->mask.height, geometry->width, geometry->height, geometry->resolution);
    }
    if (!has_area_within_edges(room) && room_count_walkable(room) > 0) {
        warn_user("%s: all of the walkable area lies beyond the room's edges (left %d, top %d, right %d, bottom %d)",
                  path, geometry->edges.left, geometry->edges.top, geometry->edges.right, geometry->edges.bottom);
    }
}

Room *decode_image(const uint8_t *bytes, size_t length, GError **error) {
    Scanner file = scanner_of(bytes, length);
    g_autoptr(Room) room = NULL;
    if (span_starts_with(file.whole, "\x89PNG")) {
        room = decode_png(&file);
    } else if (span_starts_with(file.whole, "BM")) {
        room = decode_bmp(&file);
    } else if (span_starts_with(file.whole, "P5") || span_starts_with(file.whole, "P2")) {
        room = decode_pgm(&file);
    } else if (span_starts_with(file.whole, "CLIB") || span_starts_with(file.whole, "MZ")) {
        set_error(&file.error, "this looks like " COMPILED_GAME);
    } else {
        set_error(&file.error,
                  "%s; a room is a PNG, BMP or PGM image, a .crm file, an AGS 4 room folder or a Moving AI .map",
                  length == 0 ? "the file is empty" : "unknown kind of file");
    }
    return scan_close(&file, error) ? g_steal_pointer(&room) : NULL;
}

Room *room_load(const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return load_room_folder(path, error);
    }
    if (has_extension(path, ".map")) {
        return room_read_moving_ai(path, error);
    }
    size_t length = 0;
    g_autofree uint8_t *bytes = (uint8_t *)read_bytes(path, &length, error);
    if (bytes == NULL) {
        return NULL;
    }
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (has_extension(absolute, "/data.xml")) {
        g_autofree char *folder = g_path_get_dirname(path);
        return load_room_folder(folder, error);
    }
    Room *room = has_extension(path, ".crm") ? decode_crm(bytes, length, error) : decode_image(bytes, length, error);
    g_prefix_error(error, "%s: ", path);
    return room;
}
