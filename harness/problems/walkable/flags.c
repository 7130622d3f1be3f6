// The flags that `solve`, `verify` and `bench` take for this problem. Most end up in the queries.
#include "harness/problems/walkable/walkable.h"
#include "harness/system/words.h"

const Flag walkable_flags[] = {
    {"place", NULL, "Place a character: room coordinates, with the room's resolution and edges", FLAG_FOR_ALL},
    {"limits", "L,T,R,B", "Search only this rectangle, sides included", FLAG_FOR_ALL},
    {"range", "N", "Search at most this far along each axis (default 0: any distance)", FLAG_FOR_ALL},
    {"step", "N", "Let ags362 look at every Nth pixel only (default 1)", FLAG_FOR_ALL},
    {"bar-top", NULL, "Bar the mask's top 14 rows, as older AGS games do", FLAG_FOR_ALL},
    {"invert", NULL, "Swap walkable and blocked in the input", FLAG_FOR_ALL},
    {"max-outside", "N", "Keep the starts of random cases within N pixels of the mask", FLAG_FOR_RANDOM_CASES},
    {0},
};

static bool read_limits(const char *text, iso_rect *limits, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    int64_t sides[4] = {0};
    if (g_strv_length(parts) != G_N_ELEMENTS(sides)) {
        return FAIL(error, "--limits takes four numbers, left,top,right,bottom, such as 0,40,319,199");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        if (!word_to_integer("--limits", g_strstrip(parts[i]), INT32_MIN, INT32_MAX, &sides[i], error)) {
            return false;
        }
    }
    *limits = (iso_rect){(int32_t)sides[0], (int32_t)sides[1], (int32_t)sides[2], (int32_t)sides[3]};
    return true;
}

static bool read_number(const Problem *problem, const char *flag, int32_t least, int32_t *value, GError **error) {
    int64_t number = *value;
    const bool fine =
        word_to_integer(flag, problem_flag(problem, flag + strlen("--")), least, INT32_MAX, &number, error);
    *value = (int32_t)number;
    return fine;
}

static bool read_options(const Problem *problem, WalkableOptions *options, GError **error) {
    memset(options, 0, sizeof *options);
    iso_walkable_query *query = &options->query;
    query->step = 1;
    query->limited = problem_flag(problem, "limits") != NULL;
    query->bar_top = problem_flag(problem, "bar-top") != NULL;
    query->place = problem_flag(problem, "place") != NULL;
    options->max_outside = INT32_MAX;
    return (!query->limited || read_limits(problem_flag(problem, "limits"), &query->limits, error)) &&
           read_number(problem, "--range", 0, &query->range, error) &&
           read_number(problem, "--step", 1, &query->step, error) &&
           read_number(problem, "--max-outside", 0, &options->max_outside, error);
}

bool walkable_check_flags(const Problem *problem, GError **error) {
    WalkableOptions options;
    if (!read_options(problem, &options, error)) {
        return false;
    }
    const iso_walkable_query *query = &options.query;
    if (query->place && (query->limited || query->range > 0 || query->step > 1)) {
        warn_user("--limits, --range and --step have no effect with --place, as in AGS");
    } else if (query->limited && iso_rect_is_empty(query->limits)) {
        warn_user("--limits is empty, so nothing can be found; the order is left,top,right,bottom");
    }
    return true;
}

WalkableOptions walkable_options(const Problem *problem) {
    WalkableOptions options;
    read_options(problem, &options, NULL);
    return options;
}

void walkable_init_query(iso_walkable_query *query, const WalkableOptions *options, iso_point start,
                         const iso_room *geometry) {
    memset(query, 0, sizeof *query);
    query->start = start;
    query->limits = options->query.limits;
    query->range = options->query.range;
    query->step = options->query.step;
    query->room = *geometry;
    query->limited = options->query.limited;
    query->bar_top = options->query.bar_top;
    query->place = options->query.place;
}

iso_point walkable_bound_start(const WalkableOptions *options, const iso_mask *mask, iso_point start) {
    const int32_t reach = MIN(options->max_outside, ISO_MAX_START);
    return (iso_point){CLAMP(start.x, -reach, MIN(mask->width - 1 + reach, ISO_MAX_START)),
                       CLAMP(start.y, -reach, MIN(mask->height - 1 + reach, ISO_MAX_START))};
}
