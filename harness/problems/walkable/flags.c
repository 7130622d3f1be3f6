// The flags that `solve`, `verify` and `bench` take for this problem. All but --invert end up in the queries.
#include "harness/problems/walkable/walkable.h"
#include "harness/system/words.h"

static struct {
    gboolean place, bar_top, invert;
    bool limited;
    iso_rect limits;
    int64_t range, step;
} flags;

static gboolean parse_limits(const char *flag, const char *text, void *user, GError **error) {
    (void)user;
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    int64_t sides[4] = {0};
    if (g_strv_length(parts) != G_N_ELEMENTS(sides)) {
        return FAIL(error, "%s takes four numbers, left,top,right,bottom, such as 0,40,319,199", flag);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        if (!word_to_integer(flag, g_strstrip(parts[i]), INT32_MIN, INT32_MAX, &sides[i], error)) {
            return false;
        }
    }
    flags.limits = (iso_rect){(int32_t)sides[0], (int32_t)sides[1], (int32_t)sides[2], (int32_t)sides[3]};
    flags.limited = true;
    return true;
}

static gboolean parse_range(const char *flag, const char *text, void *user, GError **error) {
    (void)user;
    return word_to_integer(flag, text, 0, INT32_MAX, &flags.range, error);
}

static gboolean parse_step(const char *flag, const char *text, void *user, GError **error) {
    (void)user;
    return word_to_integer(flag, text, 1, INT32_MAX, &flags.step, error);
}

const GOptionEntry walkable_flags[] = {
    {"place", 0, 0, G_OPTION_ARG_NONE, &flags.place,
     "Place a character: room coordinates, with the room's resolution and edges", NULL},
    {"limits", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, parse_limits,
     "Search only this rectangle, sides included", "L,T,R,B"},
    {"range", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, parse_range,
     "Search at most this far along each axis (default 0: any distance)", "N"},
    {"step", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, parse_step,
     "Let ags362 look at every Nth pixel only (default 1)", "N"},
    {"bar-top", 0, 0, G_OPTION_ARG_NONE, &flags.bar_top, "Bar the mask's top 14 rows, as older AGS games do", NULL},
    {"invert", 0, 0, G_OPTION_ARG_NONE, &flags.invert, "Swap walkable and blocked in the input", NULL},
    G_OPTION_ENTRY_NULL,
};

bool walkable_inverts(void) {
    return flags.invert;
}

void walkable_init_query(iso_walkable_query *query, iso_point start, const iso_room *geometry) {
    memset(query, 0, sizeof *query);
    query->start = start;
    query->limits = flags.limits;
    query->range = (int32_t)flags.range;
    query->step = (int32_t)MAX(flags.step, 1);
    query->room = *geometry;
    query->limited = flags.limited;
    query->bar_top = flags.bar_top;
    query->place = flags.place;
}

void walkable_check_flags(void) {
    static bool checked = false;
    if (!checked && flags.place && (flags.limited || flags.range > 0 || flags.step > 1)) {
        warn_user("--limits, --range and --step have no effect with --place, as in AGS");
    } else if (!checked && flags.limited && iso_rect_is_empty(flags.limits)) {
        warn_user("--limits is empty, so nothing can be found; the order is left,top,right,bottom");
    }
    checked = true;
}
