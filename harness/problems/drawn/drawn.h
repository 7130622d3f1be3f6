// The adapter of a problem that is written on isobench/problem.h. It knows a case only as the choices that were drawn
// for it, and asks the stage for all else.
#ifndef HARNESS_PROBLEMS_DRAWN_DRAWN_H
#define HARNESS_PROBLEMS_DRAWN_DRAWN_H

#include "datasets/rooms/room.h"
#include "harness/problems/drawn/stage.h"
#include "harness/worker/channel.h"

typedef struct Definition {
    Problem problem;
    InputKind kind;
    const char *source; // the plug-in as the user named it
    Description description;
    const iso_problem *about; // that description's
    const Problem *reader;    // may be NULL
    Contract contracts[MOST_CONTRACTS + 1];
    const char *deputies[MOST_CONTRACTS + 1];
    SuiteInput suite[MOST_SAMPLES + 1];
    RoomRecipe rooms[MOST_SAMPLES];

    bool is_here; // the code may run in this process
    Stage stage, variants_stage;
    Channel channel;
    uint64_t inputs_made, input_on_stage;
} Definition;

typedef struct DrawnInput {
    Definition *definition;
    uint64_t number;
    InputHeader header;
    Workload *read;     // of the reader_problem; NULL for none
    GByteArray *record; // grows as queries are drawn
    guint own_size;     // of the input's part of that
    int64_t size;
    size_t used;
} DrawnInput;

static inline const DrawnInput *drawn_input(const Workload *workload) {
    return workload->input;
}

// NULL unless the input is a room.
static inline const Room *drawn_room(const DrawnInput *input) {
    return input->header.reads == ISO_READS_ROOM ? input->read->input : NULL;
}

// That of a query, or with NULL of the input.
static inline iso_bytes drawn_set(const DrawnInput *input, const Extent *query) {
    return query != NULL ? (iso_bytes){input->record->data + query->offset, query->size}
                         : (iso_bytes){input->record->data, input->own_size};
}

// adapter.c. With `is_here`, as in a worker, the problem is good for running variants and for serving.
Definition *definition_new(const char *name, const char *library, bool is_here);
// Asks what the problem is like, which makes it good for all else.
bool definition_complete(Definition *definition, GError **error);

// calls.c. What goes with a call about an input.
typedef struct Operands {
    iso_bytes sets;
    Answer answer, reference;
} Operands;

// They return the reply without its Response, or NULL with an error that blames the part that failed.
GByteArray *definition_call(Definition *definition, const Block *blocks, size_t count, Response *response,
                            GError **error);
GByteArray *drawn_call(const DrawnInput *input, Call call, Operands operands, Response *response, GError **error);
// For hooks that cannot fail: nothing that follows a broken generator or judge would be true.
G_NORETURN void drawn_give_up(const GError *error);

// The first two take over an input that was read. Given NULL, one draws from the set, and one passes on the error.
DrawnInput *drawn_input_new(Definition *definition, Workload *read, DrawMode mode, uint64_t seed, iso_bytes set,
                            GError **error);
DrawnInput *drawn_input_read(Definition *definition, Workload *read, GError **error);
DrawnInput *drawn_input_of_size(Definition *definition, int64_t size, DrawMode mode, uint64_t seed, GError **error);
void drawn_input_free(void *data);
size_t drawn_pack(const void *data, Block blocks[MAX_BLOCKS]);
// Appends `call.count` queries, or fewer once `*room` bytes are used up. A complaint about `given` comes after its
// query.
bool drawn_add_queries(Workload *workload, Call call, iso_bytes given, int64_t *room, GError **error);

// cases.c
extern const CaseKind drawn_cases;

// tables.c
void *drawn_read_input(Definition *definition, const char *path, GError **error);
void drawn_write_input(const Workload *workload, FILE *stream);
bool drawn_read_queries(Workload *workload, const char *path, GError **error);
void drawn_write_queries(const Workload *workload, FILE *stream);

// answers.c
extern const AnswerKind drawn_answers; // with every optional function
const char *drawn_describe_query(const void *input, const void *query);
void drawn_sketch_input(const Workload *workload, const Marks *marks, GString *text);

#endif
