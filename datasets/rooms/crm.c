// Room files of Adventure Game Studio 3.0.3 to 3.6.3. Nothing in them says where the mask is, so the reader steps over
// every field before it.
#include "datasets/rooms/formats.h"

#include <inttypes.h>

enum {
    VERSION_OLDEST = 29,
    VERSION_COUNTED_NAMES = 31,
    VERSION_LONG_BLOCKS = 32,
    VERSION_350 = 33,
    VERSION_363 = 36306,
    VERSION_AGS4_MARK = 0xffff,
    BLOCK_NAMED = 0,
    BLOCK_MAIN = 1,
    BLOCK_END = 0xff,
    PIXELS_PER_PACKED_BYTE = 64, // at best
};

static int32_t take_short(Scanner *file) {
    return (int16_t)scan_integer(file, 2);
}

static uint64_t take_count(Scanner *file, size_t size) {
    const uint64_t count = scan_integer(file, size);
    if (count >> (8 * size - 1) != 0) {
        scan_fail(file, "a count is negative");
        return 0;
    }
    return count;
}

// Returns the count.
static uint64_t skip_array(Scanner *file, const char *part, size_t count_size, size_t item_size) {
    file->part = part;
    const uint64_t count = take_count(file, count_size);
    scan_bytes(file, count * item_size);
    return count;
}

static void skip_counted_strings(Scanner *file, uint64_t count) {
    for (uint64_t i = 0; i < count && file->error == NULL; i++) {
        scan_bytes(file, take_count(file, 4));
    }
}

static void skip_terminated_strings(Scanner *file, uint64_t count) {
    for (uint64_t i = 0; i < count && file->error == NULL; i++) {
        scan_bytes(file, strnlen(file->rest.text, file->rest.length) + 1);
    }
}

// Narrows the scanner to the payload of the main block. The later blocks are walked too, or a cut there would not show.
static void enter_main_block(Scanner *file, uint64_t version) {
    file->part = "the list of blocks";
    Span payload = NO_SPAN;
    for (uint64_t id; (id = scan_integer(file, 1)) != BLOCK_END && file->error == NULL;) {
        scan_bytes(file, id == BLOCK_NAMED ? 16 : 0);
        const uint64_t length = take_count(file, id == BLOCK_NAMED || version >= VERSION_LONG_BLOCKS ? 8 : 4);
        const Span block = scan_bytes(file, length);
        payload = id == BLOCK_MAIN && payload.text == NULL ? block : payload;
    }
    if (payload.text == NULL) {
        scan_fail(file, "there is no main block");
    } else {
        file->rest = payload;
    }
}

// Returns the number of hotspots.
static uint64_t skip_to_edges(Scanner *file, uint64_t version) {
    file->part = "the main block";
    scan_bytes(file, 4);
    skip_array(file, "the walk-behinds", 2, 2);
    const uint64_t hotspots = skip_array(file, "the hotspots", 4, 4);
    if (version >= VERSION_COUNTED_NAMES) {
        skip_counted_strings(file, 2 * hotspots);
    } else {
        skip_terminated_strings(file, hotspots);
        scan_bytes(file, 20 * hotspots);
    }
    if ((int32_t)scan_integer(file, 4) > 0) {
        scan_fail(file, "the room has polygon areas, which AGS refuses too");
    }
    return hotspots;
}

// Returns the number of regions.
static uint64_t read_geometry(Scanner *file, uint64_t hotspots, iso_room *geometry) {
    file->part = "the edges";
    geometry->edges.top = take_short(file);
    geometry->edges.bottom = take_short(file);
    geometry->edges.left = take_short(file);
    geometry->edges.right = take_short(file);
    file->part = "the objects";
    const uint64_t objects = scan_integer(file, 2);
    scan_bytes(file, 10 * objects);
    skip_array(file, "the variables", 4, 28);
    file->part = "the event tables";
    const uint64_t regions = take_count(file, 4);
    for (uint64_t table = 0; table < 1 + hotspots + objects + regions && file->error == NULL; table++) {
        skip_terminated_strings(file, take_count(file, 4));
    }
    file->part = "the room's size";
    scan_bytes(file, 4 * objects);
    geometry->width = take_short(file);
    geometry->height = take_short(file);
    scan_bytes(file, 2 * objects);
    geometry->resolution = take_short(file);
    if (geometry->width < 1 || geometry->height < 1 || geometry->resolution < 1) {
        scan_fail(file, "the width, the height or the mask resolution is below 1");
    }
    return regions;
}

static void skip_to_masks(Scanner *file, uint64_t regions) {
    skip_array(file, "the settings of walkable areas", 4, 10);
    file->part = "the messages";
    scan_bytes(file, 21);
    const uint64_t messages = take_count(file, 2);
    scan_bytes(file, 4 + 2 * messages);
    skip_counted_strings(file, messages);
    skip_array(file, "the animations", 2, 244);
    file->part = "the background";
    scan_bytes(file, 32 + 6 * regions + 1024 + 4);
    scan_bytes(file, take_count(file, 4));
}

// Its pixels are kept only where `is_wanted`.
static Room *read_mask(Scanner *file, const char *part, bool is_wanted) {
    file->part = part;
    const int64_t width = (int64_t)take_count(file, 2);
    const int64_t height = (int64_t)take_count(file, 2);
    const size_t area = (size_t)(width * height);
    Room *room = is_wanted ? room_for_pixels(file, width, height, area / PIXELS_PER_PACKED_BYTE) : NULL;
    for (size_t done = 0; done < area && file->error == NULL;) {
        const uint64_t code = scan_integer(file, 1);
        const bool repeats = code > 128;
        const size_t count = repeats ? 257 - code : code % 128 + 1;
        if (count > area - done) {
            scan_fail(file, "a run goes past the end of the image");
        }
        const char *source = scan_bytes(file, repeats ? 1 : count).text;
        if (room != NULL && file->error == NULL) {
            repeats ? memset(room->pixels + done, *source, count) : memcpy(room->pixels + done, source, count);
        }
        done += count;
    }
    scan_bytes(file, 768);
    return room;
}

Room *decode_crm(const uint8_t *bytes, size_t length, GError **error) {
    Scanner file = scanner_of(bytes, length);
    file.part = "the version";
    const uint64_t version = scan_integer(&file, 2);
    if (version == VERSION_AGS4_MARK) {
        set_error(&file.error, "room file version 65535 (0xFFFF) is compiled by AGS 4 and cannot be read; give the "
                               "project's Rooms folder instead");
    } else if (file.error == NULL && (version < VERSION_OLDEST || version > VERSION_350) && version != VERSION_363) {
        set_error(&file.error,
                  "room file version %" PRIu64 " cannot be read, only 29 to 33 and 36306 (AGS 3.0.3 to 3.6.3); "
                  "export the walkable mask from the editor instead",
                  version);
    }
    enter_main_block(&file, version);
    iso_room geometry = {0};
    const uint64_t hotspots = skip_to_edges(&file, version);
    const uint64_t regions = read_geometry(&file, hotspots, &geometry);
    skip_to_masks(&file, regions);
    read_mask(&file, "the mask of regions", false);
    g_autoptr(Room) room = read_mask(&file, "the walkable mask", true);
    if (room != NULL) {
        room->geometry = geometry;
    }
    return scan_close(&file, error) ? g_steal_pointer(&room) : NULL;
}
