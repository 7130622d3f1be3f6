// The parts of the walkable problem's adapter. An input is a Room and a query is an iso_walkable_query.
#ifndef HARNESS_PROBLEMS_WALKABLE_WALKABLE_H
#define HARNESS_PROBLEMS_WALKABLE_WALKABLE_H

#include "harness/problems/columns.h"
#include "harness/problems/inputs/room.h"

extern const Problem walkable_problem;

// An answer, in the coordinates of its query. All zero if nothing was found.
typedef struct Nearest {
    int32_t found;
    iso_point pixel;
} Nearest;

static inline const Nearest *nearest_at(const Answers *answers, size_t index) {
    return answers_at(answers, index).bytes;
}

// An answer in mask coordinates, and its distance from the start there. Any point will do, however wild.
iso_point walkable_on_mask(const iso_walkable_query *query, iso_point answer);
double walkable_distance(const iso_walkable_query *query, iso_point answer);

// updates.c. An update has the size of a query, with its rectangle in `limits` and its value in `range`.
#define WALKABLE_UPDATE_STEP (-1)
static inline bool walkable_is_update(const iso_walkable_query *query) {
    return query->step == WALKABLE_UPDATE_STEP;
}
void walkable_init_update(iso_walkable_query *update, iso_rect area, uint8_t value);
extern const Updates walkable_updates;

// flags.c
typedef struct WalkableOptions {
    iso_walkable_query query; // without a start or a room
    int32_t max_outside;
} WalkableOptions;

extern const Flag walkable_flags[];
bool walkable_check_flags(const Problem *problem, GError **error);
WalkableOptions walkable_options(const Problem *problem);
// Fills in a query, padding included.
void walkable_init_query(iso_walkable_query *query, const WalkableOptions *options, iso_point start,
                         const iso_room *geometry);
// Moves a made-up start to where --max-outside allows.
iso_point walkable_bound_start(const WalkableOptions *options, const iso_mask *mask, iso_point start);

// queries.c
bool walkable_default_queries(const Problem *problem, const void *input, Random *random, size_t count, Array *queries,
                              GError **error);
bool walkable_read_queries(const Problem *problem, const void *input, const char *path, Array *queries, GError **error);
void walkable_write_queries(const Workload *workload, FILE *stream);
char *walkable_describe_query(const void *input, const void *query);

// answers.c
extern const AnswerColumns walkable_answer_columns;
void walkable_judge(const Comparison *comparison, size_t query, Tally *tally);
// What is wrong with an answer whatever the distance, such as "blocked"; NULL if nothing is.
const char *walkable_flaw(const iso_mask *mask, const iso_walkable_query *query, iso_point answer);

// adversarial.c and reductions.c
Workload *walkable_adversarial(const Problem *problem, Random *random, uint32_t number);
Workload *walkable_from_bytes(const Problem *problem, const uint8_t *bytes, size_t size);
uint8_t walkable_any_area(Random *random);
extern const Reduction walkable_reductions[];

// sketch.c and heat_map.c
char *walkable_sketch(const Comparison *comparison);
Picture *walkable_picture(const Comparison *comparison, GError **error);
extern const char walkable_picture_legend[];

// update_probe.c and study.c
extern const Probe walkable_probes[];
void walkable_study(Study *study, const Workload *workload);

// field_probe.c
void *walkable_field_begin(const Prepared *prepared, size_t *operations);
void walkable_field_run(void *data);
void walkable_field_end(void *data);

#endif
