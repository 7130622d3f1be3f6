// The problem `path`. It is built in, but uses only what a user's own problem can: under another name, this file is a
// plug-in. An answer is its waypoints, as an array of iso_point.
#include "isobench/path.h"
#include "isobench/problem.h"

#include <stdlib.h>

#define LENGTH_TOLERANCE 1e-9 // relative

enum {
    MOST_RECTANGLES = 3,
};

struct path {
    iso_path_query query;
};

static iso_waypoints walk_of(iso_bytes answer) {
    return (iso_waypoints){(const iso_point *)answer.data, answer.size / sizeof(iso_point)};
}

// ---- The judge.

// NULL for a valid walk, or none.
static const char *find_flaw(const iso_mask *mask, const iso_path_query *query, iso_bytes answer) {
    static char flaw[100];
    const iso_waypoints walk = walk_of(answer);
    if (answer.size % sizeof(iso_point) != 0) {
        return "the answer is not a list of waypoints";
    }
    if (walk.count > 0 && (walk.points[0].x != query->from.x || walk.points[0].y != query->from.y)) {
        return "the first waypoint is not the start";
    }
    if (walk.count > 0 && !iso_path_is_open(mask, query, query->from)) {
        return "there is no walk from a blocked start";
    }
    for (size_t i = 1; i < walk.count; i++) {
        const iso_point a = walk.points[i - 1];
        const iso_point b = walk.points[i];
        if (!iso_path_is_clear(mask, query, a, b)) {
            snprintf(flaw, sizeof flaw, "the line from (%d, %d) to (%d, %d) is not clear", a.x, a.y, b.x, b.y);
            return flaw;
        }
    }
    return NULL;
}

static iso_point end_of(iso_waypoints walk, const iso_path_query *query) {
    return walk.count > 0 ? walk.points[walk.count - 1] : query->from;
}

static bool goes_by_steps(iso_waypoints walk) {
    for (size_t i = 1; i < walk.count; i++) {
        const int32_t dx = abs(walk.points[i].x - walk.points[i - 1].x);
        const int32_t dy = abs(walk.points[i].y - walk.points[i - 1].y);
        if (dx != 0 && dy != 0 && dx != dy) {
            return false;
        }
    }
    return true;
}

static double length_by_steps(const iso_mask *mask, iso_path_query query, iso_point end) {
    const iso_context context = iso_default_context();
    iso_path_finder *finder = NULL;
    iso_waypoints walk;
    query.to = end;
    if (iso_path_finder_create(&context, &finder) != ISO_OK ||
        iso_path_jump_steps(finder, mask, &query, &walk) != ISO_OK) {
        fputs("the judge of path is out of memory\n", stderr);
        exit(2);
    }
    const double length = iso_path_length(walk);
    iso_path_finder_destroy(finder);
    return length;
}

static iso_verdict compare_ends(const iso_path_query *query, iso_point end, iso_point right_end) {
    iso_verdict verdict = iso_compare_costs(sqrt((double)iso_squared_distance(end, query->to)),
                                            sqrt((double)iso_squared_distance(right_end, query->to)));
    verdict.why = verdict.kind == ISO_WORSE ? "it ends farther from the goal" : "it ends nearer to the goal";
    return verdict;
}

// Two revisions, whatever their contract: where they end decides, and then their lengths.
static iso_verdict judge_change(const iso_path_query *query, iso_waypoints walk, iso_waypoints old) {
    const iso_verdict ends = compare_ends(query, end_of(walk, query), end_of(old, query));
    iso_verdict lengths = iso_compare_costs(iso_path_length(walk), iso_path_length(old));
    lengths.why = lengths.kind == ISO_WORSE ? "it is longer" : "it is shorter";
    const bool as_long = lengths.error <= LENGTH_TOLERANCE * iso_path_length(old);
    return ends.kind != ISO_TIE ? ends
           : as_long            ? (iso_verdict){ISO_TIE, 0, "other waypoints, as long a walk"}
                                : lengths;
}

static iso_verdict judge_exact(const iso_mask *mask, const iso_path_query *query, iso_waypoints walk,
                               iso_waypoints reference) {
    const iso_point end = end_of(walk, query);
    const iso_point right_end = end_of(reference, query);
    const iso_verdict verdict = compare_ends(query, end, right_end);
    if (verdict.kind != ISO_TIE) {
        return verdict;
    }
    if (walk.count == 0) {
        return (iso_verdict){ISO_TIE, 0, "it has no walk, and none would end nearer to the goal"};
    }
    // An exact reference is no longer than the shortest path by steps, and just as long if it goes by steps.
    const bool same_end = iso_squared_distance(end, right_end) == 0;
    const double length = iso_path_length(walk);
    double allowed = iso_path_length(reference);
    if (!same_end || (length > allowed && !goes_by_steps(reference))) {
        allowed = length_by_steps(mask, *query, end);
    }
    if (length > allowed * (1 + LENGTH_TOLERANCE)) {
        return (iso_verdict){ISO_WORSE, length - allowed, "it is longer than the shortest path by steps"};
    }
    return same_end ? (iso_verdict){ISO_IDENTICAL, 0, NULL}
                    : (iso_verdict){ISO_TIE, 0, "it ends at another pixel, which is as near to the goal"};
}

static iso_verdict judge(const iso_case *compared) {
    const iso_path_query *query = &((const struct path *)compared->query)->query;
    const iso_mask *mask = compared->input;
    const bool is_sound = find_flaw(mask, query, compared->reference) == NULL;
    const char *flaw = find_flaw(mask, query, compared->answer);
    const iso_waypoints walk = walk_of(compared->answer);
    const iso_waypoints reference = walk_of(compared->reference);
    if (compared->is_change && is_sound == (flaw == NULL)) {
        return judge_change(query, walk, reference);
    }
    if (flaw != NULL) {
        return iso_invalid(flaw);
    }
    if (!compared->is_change && strcmp(compared->contract, "ags") == 0) {
        const double error = fabs(iso_path_length(walk) - iso_path_length(reference));
        return (iso_verdict){ISO_WORSE, error > 0 ? error : NAN, "the waypoints differ"};
    }
    if (!is_sound) {
        return (iso_verdict){ISO_BETTER, NAN, "the reference's walk is not valid"};
    }
    return judge_exact(mask, query, walk, reference);
}

static double length_of(const iso_case *answered) {
    return iso_path_length(walk_of(answered->answer));
}

// ---- Answers as text and as pictures.

static void print_walk(const iso_case *answered, iso_output *text) {
    const iso_waypoints walk = walk_of(answered->answer);
    if (walk.count > 0) {
        iso_printf(text, "%.6f", iso_path_length(walk));
    }
    iso_printf(text, ",");
    for (size_t i = 0; i < walk.count; i++) {
        iso_printf(text, "%s%d:%d", i > 0 ? " " : "", walk.points[i].x, walk.points[i].y);
    }
}

// Returns what follows it, or NULL.
static const char *parse_coordinate(const char *text, int32_t *coordinate) {
    char *rest = NULL;
    const long long value = strtoll(text, &rest, 10);
    *coordinate = (int32_t)value;
    return rest != text && value == *coordinate ? rest : NULL;
}

// The length follows from the waypoints, so that field is not read.
static void parse_walk(const char *const *fields, iso_output *answer) {
    for (const char *text = fields[1]; text[strspn(text, " ")] != '\0';) {
        iso_point point = {0, 0};
        text = parse_coordinate(text, &point.x);
        text = text != NULL && *text == ':' ? parse_coordinate(text + 1, &point.y) : NULL;
        if (text == NULL || (*text != ' ' && *text != '\0')) {
            iso_reject(answer);
            return;
        }
        ISO_WRITE(answer, point);
    }
}

static void paint_walk(const iso_case *answered, iso_output *canvas) {
    const iso_waypoints walk = walk_of(answered->answer);
    for (size_t i = 0; i < walk.count; i++) {
        const iso_point before = walk.points[i > 0 ? i - 1 : 0];
        iso_stroke(canvas, before.x, before.y, walk.points[i].x, walk.points[i].y);
    }
}

// ---- The problem.

static const iso_contract contracts[] = {
    {"exact", "flood", "to the nearest reachable pixel, and no longer than the shortest path by steps", "jump-steps"},
    {"ags", "ags", "the waypoints of Adventure Game Studio from 3.5.0", "ags-fast"},
    {0},
};

static const iso_sample samples[] = {
    {"floor", 320, 200, .quick = true, .usual = true},
    {"floor", 1280, 720, .usual = true},
    {"floor", 3840, 2160, .left_out = "flood"},
    {"islands", 1280, 720, .usual = false},
    {"paths", 1280, 720, .usual = false},
    {0},
};

ISO_PROBLEM(path, drawn, draw, .summary = "a walk across a room, as waypoints", .reads = ISO_READS_ROOM,
            .unit = "pixels", .judge = judge, .contracts = contracts, .answer_columns = "length,waypoints",
            .print_answer = print_walk, .parse_answer = parse_walk, .paint = paint_walk, .samples = samples,
            .quality_name = "length", .quality = length_of, .classic = {"ags", "ags-fast"}, .most_queries = 4096) {
    iso_path_query *query = &drawn->query;
    query->from = iso_draw_pixel(draw, "from", true);
    query->to = iso_draw_pixel(draw, "to", false);
    query->blocked = iso_draw_rects(draw, "blocked", MOST_RECTANGLES, &query->blocked_count);
}

// ---- The variants. Only `jump` keeps the mask; for the others, the time of a query includes reading it.

// A game's finder has long since grown to the size of its mask, so this one gets a first walk, off the mask.
static iso_status create_finder(iso_path_function *find, bool keeps, const iso_mask *room, const iso_context *context,
                                void **scratch) {
    iso_path_query query = {.to = {-1, -1}};
    for (int32_t i = 0; i < room->width * room->height && !iso_mask_is_walkable(room, query.from); i++) {
        query.from = (iso_point){i % room->width, i / room->width};
    }
    iso_path_finder *finder = NULL;
    iso_waypoints walk;
    iso_status status = iso_path_finder_create(context, &finder);
    status = status == ISO_OK ? iso_path_finder_keep(finder, keeps ? room : NULL) : status;
    status = status == ISO_OK ? find(finder, room, &query, &walk) : status;
    if (status != ISO_OK) {
        iso_path_finder_destroy(finder);
        return status;
    }
    *scratch = finder;
    return status;
}

static void destroy_finder(void *finder) {
    iso_path_finder_destroy(finder);
}

#define PATH_VARIANT(called, find, keeps, ...)                                                         \
    static iso_status create_##called(const void *room, const iso_context *context, void **scratch) {  \
        return create_finder(find, keeps, room, context, scratch);                                     \
    }                                                                                                  \
    ISO_PREPARED_VARIANT(path, called, room, finder, drawn, output, .create_scratch = create_##called, \
                         .release_scratch = destroy_finder, __VA_ARGS__) {                             \
        iso_waypoints walk;                                                                            \
        output->status = find(finder, room, &drawn->query, &walk);                                     \
        iso_write(output, walk.points, walk.count * sizeof *walk.points);                              \
    }

PATH_VARIANT(flood, iso_path_flood, false, .summary = "Dijkstra's search over pixels")
PATH_VARIANT(jump, iso_path_jump, true, .summary = "a string pulled tight round corners, on a mask that it keeps")
PATH_VARIANT(jump_fresh, iso_path_jump, false, .name = "jump-fresh",
             .summary = "the same, reading the mask around each walk")
PATH_VARIANT(jump_steps, iso_path_jump_steps, false, .name = "jump-steps",
             .summary = "jump points on bits, for a shortest path by steps")
PATH_VARIANT(ags, iso_path_ags, false, .contract = "ags", .summary = "the engine's finder, pixel by pixel")
PATH_VARIANT(ags_fast, iso_path_ags_fast, false, .name = "ags-fast", .contract = "ags",
             .summary = "the same waypoints, from bits and spans")
