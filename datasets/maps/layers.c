#include "datasets/maps/layers.h"

#include "datasets/common/array.h"
#include "datasets/common/picture.h"

#include <png.h>

enum {
    STRIP_LINES = 16 // a cache line's worth of columns
};

// The factor is odd, so no two ids below 2^24 share a colour.
static Colour colour_of_id(int32_t id) {
    return ((uint32_t)id + 1) * UINT32_C(0x9e3779) & 0xffffff;
}

static Colour colour_of_cell(const iso_map *map, int32_t cell, size_t layer) {
    if (layer == MAP_LAYER_CELLS) {
        return colour_of_id(cell);
    }
    const iso_map_property property = (iso_map_property)layer;
    const int32_t value = iso_map_get(map, cell, property);
    if (property == ISO_MAP_HEIGHT) {
        return colour_mix(COLOUR_BLACK, COLOUR_WHITE, value / 100.0);
    }
    if (value == 0 && property != ISO_MAP_BIOME) {
        return COLOUR_BLACK;
    }
    if (property == ISO_MAP_BURG || property == ISO_MAP_RIVER) {
        return COLOUR_WHITE;
    }
    const iso_map_record *record = iso_map_find(map, property, value);
    return record != NULL && record->colour != ISO_MAP_NO_COLOUR ? record->colour : colour_of_id(value);
}

// Not a Picture, as cairo stops at 32,767 pixels a side.
bool map_write_layer(const iso_map *map, uint32_t cell_count, size_t layer, FILE *stream, GError **error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)iso_map_width(map),
                       .height = (png_uint_32)iso_map_height(map),
                       .format = PNG_FORMAT_RGB};
    const size_t pixels = (size_t)image.width * image.height;
    g_autofree Colour *colours = try_allocate(cell_count, sizeof *colours, error);
    g_autofree uint8_t *rgb = colours != NULL ? try_allocate(pixels, 3, error) : NULL;
    if (rgb == NULL) {
        return false;
    }
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        colours[cell] = GUINT32_TO_BE(colour_of_cell(map, (int32_t)cell, layer) << 8);
    }
    const int32_t *cells = iso_map_bitmap(map);
    for (size_t i = 0; i < pixels; i++) {
        memcpy(rgb + 3 * i, &colours[cells[i]], 3);
    }
    // The stream's own error tells more.
    return png_image_write_to_stdio(&image, stream, 0, rgb, 0, NULL) || ferror(stream) ||
           FAIL(error, "cannot encode the picture: %s", image.message);
}

bool map_write_bitmap(const iso_map *map, bool by_columns, FILE *stream, GError **error) {
    const size_t width = (size_t)iso_map_width(map), height = (size_t)iso_map_height(map);
    const size_t lines = by_columns ? width : height, line_step = by_columns ? 1 : width;
    const size_t length = by_columns ? height : width, step = by_columns ? width : 1;
    const size_t strip_lines = by_columns ? MIN(STRIP_LINES, lines) : 1;
    g_autofree int32_t *strip = try_allocate(strip_lines * length, sizeof *strip, error);
    if (strip == NULL) {
        return false;
    }
    const int32_t *cells = iso_map_bitmap(map);
    for (size_t first = 0; first < lines && !ferror(stream); first += strip_lines) {
        const size_t count = MIN(strip_lines, lines - first);
        for (size_t along = 0; along < length; along++) {
            for (size_t line = 0; line < count; line++) {
                strip[line * length + along] = GINT32_TO_LE(cells[(first + line) * line_step + along * step]);
            }
        }
        fwrite(strip, sizeof *strip, count * length, stream);
    }
    return true;
}
