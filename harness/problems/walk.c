// The problem "walk": the shortest way between two positions on one world's mesh.
#include "datasets/common/number.h"
#include "datasets/networks/walk_check.h"
#include "harness/problems/columns.h"
#include "harness/problems/nav.h"

#include <math.h>

enum {
    MOST_POINTS_SHOWN = 12
};

// ---- How a walk is stored, printed and read back

// As many points follow as the answer's size has room for.
typedef struct StoredWalk {
    uint32_t claimed_count;
    iso_vec3 points[];
} StoredWalk;

static size_t stored_size(size_t count) {
    return offsetof(StoredWalk, points) + count * sizeof(iso_vec3);
}

// In a faulty answer, the count is above the capacity.
static iso_line line_of(Answer answer) {
    StoredWalk *stored = (StoredWalk *)answer.bytes;
    return (iso_line){stored->points, (uint32_t)((answer.size - stored_size(0)) / sizeof(iso_vec3)),
                      stored->claimed_count};
}

static uint32_t most_points(const iso_navmesh_input *input, const iso_route_query *query) {
    return 4 * input->meshes[query->from.world].polygon_count;
}

static size_t answer_capacity(const void *view, const void *query) {
    return stored_size(most_points(view, query));
}

static iso_status find_walk(const Prepared *prepared, void *scratch, const void *query, iso_output *output) {
    StoredWalk *stored = (StoredWalk *)output->data;
    const uint32_t capacity = most_points(prepared->view, query);
    iso_line line = {stored->points, capacity, 0};
    ((const iso_walk_calls *)prepared->variant->calls)->walk(prepared->state, scratch, query, &line);
    stored->claimed_count = line.count;
    output->size = stored_size(line.count <= capacity ? line.count : 0);
    return ISO_OK;
}

static bool print_answer(const Workload *workload, size_t query, Answer answer, FILE *stream) {
    const iso_line line = line_of(answer);
    const uint32_t world = ((const iso_route_query *)workload_query(workload, query))->from.world;
    g_autoptr(GString) waypoints = g_string_new(NULL);
    for (uint32_t i = 0; i < line.capacity; i++) {
        append_location(waypoints, workload->input, &(iso_location){world, line.points[i]});
    }
    return line.capacity > 0 && fprintf(stream, "%s,%s", format_double(iso_line_length(&line)).text, waypoints->str);
}

// "world:x:y:z", or just "x:y:z"
static bool parse_waypoint(const char *text, iso_vec3 *point, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ":", -1);
    const guint count = g_strv_length(parts);
    double xyz[3];
    for (guint i = 0; i < 3; i++) {
        if (count < 3 || count > 4 || !parse_double(parts[count - 3 + i], strlen(parts[count - 3 + i]), &xyz[i])) {
            return FAIL(error, "waypoints holds \"%.60s\", not world:x:y:z", text);
        }
    }
    *point = (iso_vec3){(float)xyz[0], (float)xyz[1], (float)xyz[2]};
    return true;
}

// The judge measures the waypoints, so the length is not read.
static bool take_row(const CsvRow *row, void *answers, GError **error) {
    g_auto(GStrv) words = g_strsplit(csv_text(row, 1), " ", -1);
    uint32_t count = 0;
    for (char **word = words; *word != NULL; word++) {
        count += **word != '\0';
    }
    StoredWalk *stored = answers_extend(answers, stored_size(count), error);
    if (stored == NULL) {
        return false;
    }
    stored->claimed_count = 0;
    for (char **word = words; *word != NULL; word++) {
        if (**word != '\0' && !parse_waypoint(*word, &stored->points[stored->claimed_count++], error)) {
            return false;
        }
    }
    return true;
}

static const AnswerColumns columns = {WORDS("length", "waypoints"), 2, print_answer, take_row};

// ---- The judge checks that a walk stays on the mesh, and weighs its length from above against the reference's.

// What an answer is; best first.
typedef enum Standing {
    STANDING_WALK,
    STANDING_NONE,
    STANDING_OTHER_ENDS,
    STANDING_INVALID,
} Standing;

static Standing standing_of(const Workload *workload, size_t query, const iso_line *line) {
    const iso_route_query *ends = workload_query(workload, query);
    const Network *network = workload->input;
    if (line->count != line->capacity || walk_count_sound_points(network, ends->from.world, line) < line->count) {
        return STANDING_INVALID;
    }
    if (line->count == 0) {
        return STANDING_NONE;
    }
    const bool fits = ends->from.world == ends->to.world && walk_may_end_at(network, &ends->from, line->points[0]) &&
                      walk_may_end_at(network, &ends->to, line->points[line->count - 1]);
    return fits ? STANDING_WALK : STANDING_OTHER_ENDS;
}

static void judge(const Comparison *comparison, size_t query, Tally *tally) {
    const Answer answers[] = {answers_at(comparison->answers, query), answers_at(comparison->reference, query)};
    const iso_line line = line_of(answers[0]);
    const iso_line reference = line_of(answers[1]);
    const Standing own = standing_of(comparison->workload, query, &line);
    if (own == STANDING_INVALID || count_differing_bytes(answers[0], answers[1]) == 0) {
        tally_add(tally, own == STANDING_INVALID ? VERDICT_INVALID : VERDICT_IDENTICAL, NAN);
        return;
    }
    const Standing other = standing_of(comparison->workload, query, &reference);
    if (own != STANDING_WALK || other != STANDING_WALK) {
        tally_add(tally, verdict_of_costs(own, other), NAN);
        return;
    }
    const double length = iso_line_length_from_above(&reference);
    const double excess = iso_line_length_from_above(&line) - length;
    const bool as_long = fabs(excess) <= 1e-5 * length + rounding_at(reference.points[0]);
    const Verdict if_as_long = comparison->same_bytes ? VERDICT_TIE : VERDICT_IDENTICAL;
    tally_add(tally, as_long ? if_as_long : verdict_of_costs(excess, 0), fabs(excess));
}

static void mark(const Comparison *comparison, size_t query, Marks *marks) {
    const iso_route_query *ends = workload_query(comparison->workload, query);
    mark_location(marks, INK_QUERY, ends->from, 'S');
    mark_location(marks, INK_QUERY, ends->to, 'G');
    for (Ink ink = INK_REFERENCE; ink <= INK_VARIANT; ink++) {
        const iso_line line =
            side_of(comparison, ink) != NULL ? line_of(answers_at(side_of(comparison, ink), query)) : (iso_line){0};
        for (uint32_t i = 0; i < line.capacity && isfinite(rounding_at(line.points[i])); i++) {
            mark_step(marks, ink, (iso_location){ends->from.world, line.points[i > 0 ? i - 1 : 0]},
                      (iso_location){ends->from.world, line.points[i]});
        }
    }
}

static const char *describe_answer(const Workload *workload, Answer answer) {
    const iso_line line = line_of(answer);
    GString *text = g_string_new(line.capacity == 0 ? "no walk" : "");
    for (uint32_t i = 0; i < line.capacity; i++) {
        if (line.capacity > MOST_POINTS_SHOWN && i == MOST_POINTS_SHOWN / 2) {
            g_string_append(text, " ...");
            i = line.capacity - MOST_POINTS_SHOWN / 2;
        }
        g_string_append_printf(text, "%s%s", i > 0 ? " " : "", describe_position(workload->input, line.points[i]));
    }
    if (line.capacity > 0) {
        g_string_append_printf(text, ", %.7g long from above", iso_line_length_from_above(&line));
    }
    const uint32_t world = ((const iso_route_query *)workload_query(workload, 0))->from.world;
    const Standing standing = standing_of(workload, 0, &line);
    if (line.count != line.capacity) {
        g_string_append_printf(text, ", but it claims %u waypoints, more than there is room for", line.count);
    } else if (standing == STANDING_INVALID) {
        g_string_append_printf(text, ", but it leaves the mesh on the way to waypoint %u",
                               walk_count_sound_points(workload->input, world, &line) + 1);
    } else if (standing == STANDING_OTHER_ENDS) {
        g_string_append(text, ", but its ends are not the nearest points of the mesh");
    }
    return keep_string(text);
}

static double difficulty(const void *query, Answer answer) {
    (void)query;
    const iso_line line = line_of(answer);
    return line.capacity > 0 ? iso_line_length_from_above(&line) : NAN;
}

static double quality(const Workload *workload, const Answers *answers, size_t query) {
    return difficulty(workload_query(workload, query), answers_at(answers, query));
}

static const Contract contracts[] = {
    {"exact", "visibility", "any walk that is shortest as seen from above"},
    {NULL, NULL, NULL},
};

static const iso_variant *const variants[] = {&iso_walk_visibility_variant, &iso_walk_interval_variant,
                                              &iso_walk_shortest_variant, NULL};

const Problem walk_problem = {
    .name = "walk",
    .summary = "the shortest way between two positions on a mesh",
    .kind = &mesh_kind,
    .queries = &mesh_trips,
    .calls = {.answer_capacity = answer_capacity, .answer = find_walk},
    .answers = {.noun = "walks",
                .error_unit = "in length",
                .write = columns_write_answers,
                .read = columns_read_answers,
                .columns = &columns,
                .judge = judge,
                .mark = mark,
                .describe = describe_answer,
                .difficulty_label = "length from above",
                .difficulty = difficulty,
                .quality_name = "length",
                .quality = quality},
    .cases = &mesh_cases,
    .suite = mesh_suite,
    .contracts = contracts,
    .variants = variants,
    .deputies = WORDS("interval"),
    .classic = {"interval", "shortest"},
};
