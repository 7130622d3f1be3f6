#include "datasets/networks/scenario.h"

#include "datasets/common/number.h"
#include "datasets/common/source.h"
#include "datasets/common/span.h"

#include <limits.h>
#include <math.h>

// A row is a bucket, the map's path and then these numbers.
enum {
    WIDTH,
    HEIGHT,
    START_X,
    START_Y,
    GOAL_X,
    GOAL_Y,
    LENGTH,
    NUMBERS
};

static const char *const number_names[NUMBERS] = {"the width", "the height", "start x",   "start y",
                                                  "goal x",    "goal y",     "the length"};

static char *world_of_map(Span path) {
    size_t name = 0;
    for (size_t i = 0; i < path.length; i++) {
        name = path.text[i] == '/' || path.text[i] == '\\' || (i == name && is_blank(path.text[i])) ? i + 1 : name;
    }
    span_take(&path, name);
    char *world = g_strndup(path.text, MIN(path.length, NAME_MAX));
    char *dot = strrchr(world, '.');
    if (dot != NULL && g_ascii_strcasecmp(dot, ".map") == 0) {
        *dot = '\0';
    }
    return world;
}

static bool check_cells(const double *numbers, GError **error) {
    for (int field = START_X; field <= GOAL_Y; field++) {
        const double value = numbers[field];
        const double size = numbers[field == START_X || field == GOAL_X ? WIDTH : HEIGHT];
        if (value != floor(value) || value < 0 || value >= size || value > ISO_MAX_NODES) {
            return FAIL(error, "%s is %s, which is no cell of this %sx%s map", number_names[field],
                        format_double(value).text, format_double(numbers[WIDTH]).text,
                        format_double(numbers[HEIGHT]).text);
        }
    }
    return true;
}

// Reads from the right, because the map's path may hold spaces, and older files have spaces between the fields too.
static bool read_row(Span line, size_t number, ScenarioHandler handler, void *user, GError **error) {
    Span fields[NUMBERS];
    for (int field = NUMBERS - 1; field >= 0; field--) {
        fields[field] = take_last_word(&line);
    }
    take_word(&line); // the bucket
    const Span map = without_final_blanks(line);
    if (map.length == 0) {
        return FAIL(error,
                    "a row needs 9 fields: bucket, map, width, height, start x, start y, goal x, goal y, length");
    }
    double numbers[NUMBERS];
    for (int field = 0; field < NUMBERS; field++) {
        if (!parse_double(fields[field].text, fields[field].length, &numbers[field])) {
            return FAIL(error, "%s is \"%.*s\", not a number", number_names[field], SPAN_EXCERPT(fields[field]));
        }
    }
    if (!check_cells(numbers, error)) {
        return false;
    }
    g_autofree char *world = world_of_map(map);
    const ScenarioRow row = {.world = world,
                             .start = {(float)numbers[START_X], 0, (float)numbers[START_Y]},
                             .goal = {(float)numbers[GOAL_X], 0, (float)numbers[GOAL_Y]},
                             .width = numbers[WIDTH],
                             .height = numbers[HEIGHT],
                             .line = number,
                             .length = numbers[LENGTH]};
    return handler(&row, user, error);
}

static bool is_version_keyword(Span word) {
    return word.length == strlen("version") && g_ascii_strncasecmp(word.text, "version", word.length) == 0;
}

static bool check_version(Span line, GError **error) {
    const Span number = take_last_word(&line);
    double version = 0;
    if (!is_version_keyword(take_word(&line)) || take_word(&line).length > 0) {
        return FAIL(error, "a Moving AI scenario starts with \"version 1\"");
    }
    return (parse_double(number.text, number.length, &version) && version == 1) ||
           FAIL(error, "version %.*s is not known; only version 1 is", SPAN_EXCERPT(number));
}

bool is_scenario(const char *path) {
    if (has_extension(path, ".scen") || has_extension(path, ".csv")) {
        return has_extension(path, ".scen");
    }
    char start[32];
    Span text = {start, 0};
    g_autoptr(Source) source = source_open(path, NULL);
    if (source == NULL || !source_read(source, start, sizeof start, &text.length, NULL)) {
        return false;
    }
    span_take(&text, byte_order_mark_length(start, text.length));
    return check_version(take_line(&text), NULL);
}

bool scenario_read(const char *path, ScenarioHandler handler, void *user, GError **error) {
    size_t length = 0;
    g_autofree char *text = read_text(path, &length, error);
    if (text == NULL) {
        return false;
    }
    bool has_version = false;
    Span rest = {text, length};
    for (size_t number = 1; rest.length > 0; number++) {
        const Span line = take_line(&rest);
        if (line.length == 0) {
            continue;
        }
        if (!(has_version ? read_row(line, number, handler, user, error) : check_version(line, error))) {
            g_prefix_error(error, "%s: line %zu: ", path, number);
            return false;
        }
        has_version = true;
    }
    return has_version || FAIL(error, "%s: the file is empty", path);
}
