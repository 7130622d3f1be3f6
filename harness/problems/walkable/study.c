// Exhibits about the ags362 contract: what a step above 1 saves and loses, and where its answers go wrong.
#include "harness/measure/study.h"

#include "datasets/common/number.h"
#include "harness/problems/walkable/walkable.h"

#include <math.h>

enum {
    STEP_PIXEL_BUDGET = 200 * 1000 * 1000, // queries times the area of the room
    FEWEST_STEP_QUERIES = 16,
    MOST_STEP_QUERIES = 400,
    HEAT_MAP_STARTS = 40000,
};

static Workload *with_step(const Workload *workload, int32_t step) {
    const size_t wanted = CLAMP(STEP_PIXEL_BUDGET / room_area(workload->input), FEWEST_STEP_QUERIES, MOST_STEP_QUERIES);
    Workload *stepped = workload_slice(workload, 0, MIN(wanted, workload->queries.count));
    for (size_t i = 0; i < stepped->queries.count; i++) {
        ARRAY_AT(&stepped->queries, iso_walkable_query, i).step = step;
    }
    return stepped;
}

static void add_step_row(Exhibit *table, int32_t step, double time, double unstepped_time,
                         const Comparison *comparison) {
    Tally all = {0};
    size_t misses = 0;
    const size_t count = comparison->workload->queries.count;
    for (size_t i = 0; i < count; i++) {
        Tally one = {0};
        walkable_judge(comparison, i, &one);
        tally_merge(&all, &one);
        misses += tally_verdict(&one) == VERDICT_WORSE && (one.sized == 0 || one.error_max > 2 * step);
    }
    g_autofree char *speedup = g_strdup_printf("%.1f×", unstepped_time / time);
    g_autofree char *farther = g_strdup_printf("%.1f%%", 100.0 * (double)all.counts[VERDICT_WORSE] / (double)count);
    g_autofree char *missed = g_strdup_printf("%zu of %zu", misses, count);
    g_autofree char *largest = g_strdup_printf("%.1f pixels", all.error_max);
    exhibit_add_row(table, format_count((unsigned)step).text, format_duration(time).text, speedup, farther, missed,
                    largest, NULL);
}

static Exhibit *step_table(Study *study, const Workload *workload) {
    static const int32_t steps[] = {1, 2, 3, 5, 8};
    g_autoptr(Exhibit) table = exhibit_new(
        EXHIBIT_TABLE, "What a step saves, and what it misses",
        "ags362 at each step against itself at step 1. A wide area moves an answer by a step or so. An answer that is "
        "lost, or over two steps farther, counts as a thin area missed.");
    exhibit_add_row(table, "Step", "Query", "Speed-up", "Worse answers", "Thin areas missed", "Largest error", NULL);
    g_autoptr(Answers) unstepped = NULL;
    double unstepped_time = NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autoptr(Workload) stepped = with_step(workload, steps[i]);
        g_autoptr(Answers) answers = study_answers(study, "ags362", stepped);
        const double time = study_time(study, "ags362", stepped);
        if (answers == NULL || isnan(time)) {
            return NULL;
        }
        unstepped_time = i == 0 ? time : unstepped_time;
        const Comparison comparison = {
            .workload = stepped, .answers = answers, .reference = i == 0 ? answers : unstepped};
        add_step_row(table, steps[i], time, unstepped_time, &comparison);
        if (i == 0) {
            unstepped = g_steal_pointer(&answers);
        }
    }
    return g_steal_pointer(&table);
}

// Starts on an even grid, without options.
static Workload *grid_of_starts(const Workload *workload) {
    const Room *room = workload->input;
    const int32_t spacing = (int32_t)ceil(sqrt((double)room_area(room) / HEAT_MAP_STARTS));
    Array queries = ARRAY_OF(iso_walkable_query);
    for (int32_t y = 0; y < room->mask.height; y += spacing) {
        for (int32_t x = 0; x < room->mask.width; x += spacing) {
            iso_walkable_query *query = array_extend(&queries, 1, NULL);
            g_assert(query != NULL);
            memset(query, 0, sizeof *query);
            query->start = (iso_point){x, y};
        }
    }
    return workload_with_queries(workload, queries);
}

static Exhibit *heat_map(Study *study, const Workload *workload) {
    g_autoptr(Workload) grid = grid_of_starts(workload);
    g_autoptr(Answers) legacy = study_answers(study, "ags362-fast", grid);
    g_autoptr(Answers) exact = study_answers(study, "tile-index", grid);
    if (legacy == NULL || exact == NULL) {
        return NULL;
    }
    const Comparison comparison = {.workload = grid, .answers = legacy, .reference = exact};
    Tally tally = {0};
    for (size_t i = 0; i < grid->queries.count; i++) {
        walkable_judge(&comparison, i, &tally);
    }
    g_autofree char *summary = tally_describe(&tally, walkable_problem.answer_noun, walkable_problem.error_unit);
    g_autoptr(Picture) picture = walkable_picture(&comparison, NULL);
    Exhibit *exhibit = exhibit_new(EXHIBIT_PICTURES, "Where ags362 misses the nearest pixel",
                                   "Grey is walkable. From blue starts ags362 gives the exact answer and from green "
                                   "ones a tie; yellow to red is a growing error, and from purple it finds nothing.");
    exhibit_add_picture(exhibit, summary, picture);
    return exhibit;
}

void walkable_study(Study *study, const Workload *workload) {
    if (workload->queries.count == 0 || !study_includes(study, "ags362")) {
        return;
    }
    if (!((const iso_walkable_query *)workload_query(workload, 0))->place) {
        study_add(study, step_table(study, workload));
    }
    study_add(study, heat_map(study, workload));
}
