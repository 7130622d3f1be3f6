// Starts with their options: seeded ones, and those of query files.
#include "datasets/common/csv_table.h"
#include "harness/problems/walkable/walkable.h"

typedef enum Column {
    COLUMN_X,
    COLUMN_Y,
    COLUMN_LIMITS, // four of them
    COLUMN_RANGE = COLUMN_LIMITS + 4,
    COLUMN_STEP,
    COLUMN_BAR_TOP,
    COLUMN_PLACE,
    COLUMN_RESOLUTION,
    COLUMN_ROOM_WIDTH,
    COLUMN_ROOM_HEIGHT,
    COLUMN_EDGES,                   // four of them
    COLUMN_FILL = COLUMN_EDGES + 4, // a row that has it is an update, of the rectangle from x,y to the next two
    COLUMN_FILL_RIGHT,
    COLUMN_FILL_BOTTOM,
    COLUMN_COUNT,
} Column;

static const char *const column_names[COLUMN_COUNT + 1] = {
    "x",        "y",          "limit_left",  "limit_top",  "limit_right", "limit_bottom", "range",
    "step",     "bar_top",    "place",       "resolution", "room_width",  "room_height",  "edge_left",
    "edge_top", "edge_right", "edge_bottom", "fill",       "fill_right",  "fill_bottom",  NULL,
};

enum {
    // Where fewer than one pixel in so many is blocked, they are listed instead of being guessed.
    RARE_SHARE = 32,
};

static bool list_blocked(const Room *room, Array *blocked, GError **error) {
    const uint8_t *end = room->pixels + room_area(room);
    for (const uint8_t *at = room->pixels; (at = memchr(at, 0, (size_t)(end - at))) != NULL; at++) {
        const uint32_t index = (uint32_t)(at - room->pixels);
        if (!array_append(blocked, &index, 1, error)) {
            return false;
        }
    }
    return true;
}

static iso_point random_point_on(iso_point pixel, int32_t resolution, Random *random) {
    const int32_t x = pixel.x * resolution + random_between(random, 0, resolution - 1);
    const int32_t y = pixel.y * resolution + random_between(random, 0, resolution - 1);
    return (iso_point){MIN(x, ISO_MAX_START), MIN(y, ISO_MAX_START)};
}

// Uniform over the blocked pixels, or over all pixels if none is blocked.
bool walkable_default_queries(const Problem *problem, const void *input, Random *random, size_t count, Array *queries,
                              GError **error) {
    const Room *room = input;
    const uint32_t area = (uint32_t)room_area(room);
    const size_t blocked_count = area - room_count_walkable(room);
    g_auto(Array) blocked = ARRAY_OF(uint32_t);
    if (blocked_count < area / RARE_SHARE && !list_blocked(room, &blocked, error)) {
        return false;
    }
    const WalkableOptions options = walkable_options(problem);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = 0;
        do {
            index = blocked.count > 0 ? ARRAY_AT(&blocked, uint32_t, random_below(random, (uint32_t)blocked.count))
                                      : random_below(random, area);
        } while (blocked_count > 0 && room->pixels[index] != 0);
        const iso_point pixel = {(int32_t)index % room->mask.width, (int32_t)index / room->mask.width};
        iso_walkable_query *query = array_extend(queries, 1, error);
        if (query == NULL) {
            return false;
        }
        walkable_init_query(query, &options, pixel, &room->geometry);
        if (query->place) {
            query->start = random_point_on(pixel, room->geometry.resolution, random);
        }
    }
    return true;
}

typedef struct QueryReader {
    const Room *room;
    Array *queries;
    WalkableOptions options;
} QueryReader;

// An empty field leaves the value as it is.
static bool read_option(const CsvRow *row, Column column, int32_t low, int32_t high, int32_t *value, GError **error) {
    int64_t number = *value;
    const bool fine = *csv_text(row, column) == '\0' || csv_integer(row, column, low, high, &number, error);
    *value = (int32_t)number;
    return fine;
}

static bool read_switch(const CsvRow *row, Column column, bool *value, GError **error) {
    int32_t number = *value;
    const bool fine = read_option(row, column, 0, 1, &number, error);
    *value = number != 0;
    return fine;
}

static bool read_rect(const CsvRow *row, Column first, int32_t low, int32_t high, iso_rect *rect, GError **error) {
    return read_option(row, first, low, high, &rect->left, error) &&
           read_option(row, first + 1, low, high, &rect->top, error) &&
           read_option(row, first + 2, low, high, &rect->right, error) &&
           read_option(row, first + 3, low, high, &rect->bottom, error);
}

// A side that neither the row nor --limits gives is the mask's.
static bool read_limits(const CsvRow *row, const iso_mask *mask, iso_walkable_query *query, GError **error) {
    for (size_t side = 0; side < 4 && !query->limited; side++) {
        if (*csv_text(row, COLUMN_LIMITS + side) != '\0') {
            query->limited = true;
            query->limits = iso_mask_bounds(mask);
        }
    }
    return read_rect(row, COLUMN_LIMITS, INT32_MIN, INT32_MAX, &query->limits, error);
}

static bool read_room(const CsvRow *row, iso_room *room, GError **error) {
    return read_option(row, COLUMN_RESOLUTION, 1, ISO_MAX_RESOLUTION, &room->resolution, error) &&
           read_option(row, COLUMN_ROOM_WIDTH, 1, ISO_MAX_MASK_SIDE, &room->width, error) &&
           read_option(row, COLUMN_ROOM_HEIGHT, 1, ISO_MAX_MASK_SIDE, &room->height, error) &&
           read_rect(row, COLUMN_EDGES, -ISO_MAX_START, ISO_MAX_START, &room->edges, error);
}

static bool read_update(const CsvRow *row, iso_point corner, Array *queries, GError **error) {
    iso_rect area = {corner.x, corner.y, corner.x, corner.y};
    int32_t value = 0;
    if (!read_option(row, COLUMN_FILL, 0, UINT8_MAX, &value, error) ||
        !read_option(row, COLUMN_FILL_RIGHT, corner.x, ISO_MAX_START, &area.right, error) ||
        !read_option(row, COLUMN_FILL_BOTTOM, corner.y, ISO_MAX_START, &area.bottom, error)) {
        return false;
    }
    iso_walkable_query update;
    walkable_init_update(&update, area, (uint8_t)value);
    return array_append(queries, &update, 1, error);
}

static bool read_query(const CsvRow *row, void *user, GError **error) {
    const QueryReader *reader = user;
    int64_t x = 0;
    int64_t y = 0;
    if (!csv_integer(row, COLUMN_X, -ISO_MAX_START, ISO_MAX_START, &x, error) ||
        !csv_integer(row, COLUMN_Y, -ISO_MAX_START, ISO_MAX_START, &y, error)) {
        return false;
    }
    if (*csv_text(row, COLUMN_FILL) != '\0') {
        return read_update(row, (iso_point){(int32_t)x, (int32_t)y}, reader->queries, error);
    }
    iso_walkable_query query;
    walkable_init_query(&query, &reader->options, (iso_point){(int32_t)x, (int32_t)y}, &reader->room->geometry);
    return read_limits(row, &reader->room->mask, &query, error) &&
           read_option(row, COLUMN_RANGE, 0, INT32_MAX, &query.range, error) &&
           read_option(row, COLUMN_STEP, 1, INT32_MAX, &query.step, error) &&
           read_switch(row, COLUMN_BAR_TOP, &query.bar_top, error) &&
           read_switch(row, COLUMN_PLACE, &query.place, error) &&
           (!query.place || read_room(row, &query.room, error)) && array_append(reader->queries, &query, 1, error);
}

bool walkable_read_queries(const Problem *problem, const void *input, const char *path, Array *queries,
                           GError **error) {
    static const CsvLayout layout = {.columns = column_names, .required = 2, .on_row = read_query};
    QueryReader reader = {input, queries, walkable_options(problem)};
    return csv_read_file(path, &layout, &reader, error);
}

static bool uses_column(const iso_walkable_query *query, Column column) {
    if (column > COLUMN_Y && (column >= COLUMN_FILL || walkable_is_update(query))) {
        return column >= COLUMN_FILL && walkable_is_update(query);
    }
    switch (column) {
    case COLUMN_X:
    case COLUMN_Y:
        return true;
    case COLUMN_RANGE:
        return query->range > 0;
    case COLUMN_STEP:
        return query->step > 1;
    case COLUMN_BAR_TOP:
        return query->bar_top;
    default:
        return column < COLUMN_RANGE ? query->limited : query->place;
    }
}

static void write_query(const iso_walkable_query *query, const bool written[COLUMN_COUNT], FILE *stream) {
    const iso_rect limits = query->limits;
    const iso_room room = query->room;
    const iso_point first = walkable_is_update(query) ? (iso_point){limits.left, limits.top} : query->start;
    const int32_t values[COLUMN_COUNT] = {
        first.x,          first.y,           limits.left,  limits.top,      limits.right,
        limits.bottom,    query->range,      query->step,  query->bar_top,  query->place,
        room.resolution,  room.width,        room.height,  room.edges.left, room.edges.top,
        room.edges.right, room.edges.bottom, query->range, limits.right,    limits.bottom,
    };
    fprintf(stream, "%d", values[COLUMN_X]);
    for (Column column = COLUMN_Y; column < COLUMN_COUNT; column++) {
        if (uses_column(query, column)) {
            fprintf(stream, ",%d", values[column]);
        } else if (written[column]) {
            fputc(',', stream);
        }
    }
    fputc('\n', stream);
}

// Only the options that are in use get columns, so that a simple command sees x and y alone.
void walkable_write_queries(const Workload *workload, FILE *stream) {
    bool written[COLUMN_COUNT] = {[COLUMN_X] = true, [COLUMN_Y] = true};
    for (Column column = COLUMN_Y; column < COLUMN_COUNT; column++) {
        for (size_t i = 0; i < workload->queries.count && !written[column]; i++) {
            written[column] = uses_column(workload_query(workload, i), column);
        }
    }
    columns_write_header(column_names, written, stream);
    for (size_t i = 0; i < workload->queries.count; i++) {
        write_query(workload_query(workload, i), written, stream);
    }
}

static void append_rect(GString *text, const char *name, iso_rect rect) {
    g_string_append_printf(text, ", %s %d,%d,%d,%d", name, rect.left, rect.top, rect.right, rect.bottom);
}

char *walkable_describe_query(const void *input, const void *query) {
    (void)input;
    const iso_walkable_query *asked = query;
    if (walkable_is_update(asked)) {
        return g_strdup_printf("update: the pixels from (%d, %d) to (%d, %d) become %d, which is %s",
                               asked->limits.left, asked->limits.top, asked->limits.right, asked->limits.bottom,
                               asked->range, asked->range != 0 ? "walkable" : "blocked");
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "start (%d, %d)", asked->start.x, asked->start.y);
    if (asked->place) {
        g_string_append_printf(text, " in a room of %dx%d, resolution %d", asked->room.width, asked->room.height,
                               asked->room.resolution);
        append_rect(text, "edges", asked->room.edges);
    }
    if (asked->limited) {
        append_rect(text, "limits", asked->limits);
    }
    if (asked->range > 0) {
        g_string_append_printf(text, ", range %d", asked->range);
    }
    if (asked->step > 1) {
        g_string_append_printf(text, ", step %d", asked->step);
    }
    if (asked->bar_top) {
        g_string_append(text, ", top rows barred");
    }
    return g_string_free(text, FALSE);
}
