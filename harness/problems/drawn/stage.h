// Where a user's problem runs: its generators, its judge, and what it prints and paints. That is in a worker, unless
// the problem is built in. All that passes to and from here is plain data.
#ifndef HARNESS_PROBLEMS_DRAWN_STAGE_H
#define HARNESS_PROBLEMS_DRAWN_STAGE_H

#include "harness/model/problem.h"
#include "harness/problems/drawn/draw.h"

// The first choice of an input that is not read from a file.
#define SIZE_CHOICE "draw_size"

// A packed input. What a reader has loaded gives the first block, and those after the record.
enum {
    BLOCK_HEADER = 1,
    BLOCK_RECORD, // the input's packed choices, and then any queries'
    BLOCK_MORE_READ,
};

typedef struct InputHeader {
    iso_reader reads;
    uint32_t block_count;
    int64_t size; // of what was read
} InputHeader;

// A query: where its choices are in the record.
typedef struct Record {
    uint32_t offset, size;
} Record;

// The kind of input, as a problem without answers whose queries are places on it. NULL for none.
const Problem *reader_problem(iso_reader reads);

enum {
    MOST_CONTRACTS = 8,
    MOST_SAMPLES = 16,
};

typedef char Name[64];
typedef char Sentence[256];

// An iso_problem without its code. The lists end with an empty name.
typedef struct Description {
    Sentence summary, answer_columns;
    Name unit, quality_name, classic[2];
    iso_reader reads;
    iso_element element;
    int64_t largest_size;
    uint32_t most_queries;
    double tolerance;
    bool draws_input, judges, prints, parses, paints;
    struct {
        Name name, reference, deputy;
        Sentence summary;
    } contracts[MOST_CONTRACTS + 1];
    struct {
        Name style;
        int32_t width, height;
        bool quick, usual;
        Sentence left_out;
    } samples[MOST_SAMPLES + 1];
} Description;

// A call is a block of its own. After CALL_INPUT, the others are about that input, and have three more blocks: packed
// choices, an answer and the reference's answer.
typedef enum CallKind {
    CALL_DESCRIBE, // -> a Description
    CALL_INPUT,    // with a packed input -> its choices
    CALL_QUERIES,  // -> the choices of `count` queries, or of fewer if they are large
    CALL_STEADY,   // complains if the same choices give other arguments each time
    CALL_JUDGE,    // -> why
    CALL_QUALITY,  // -> only the Response's error
    CALL_PRINT,    // with `count` queries, their padded answers, and their sizes for a reference -> a line each
    CALL_PAINT,    // -> four doubles a stroke
    CALL_PARSE,    // with terminated fields for an answer -> the answer
} CallKind;

typedef struct Call {
    CallKind kind;
    DrawMode mode; // with DRAW_RAW, queries have bytes for their choices
    uint64_t seed;
    uint32_t count;
    Turns dropped;
    Name contract;
    bool same_bytes;
} Call;

static inline size_t padded_size(size_t size) {
    return (size + FENCE_ALIGNMENT - 1) / FENCE_ALIGNMENT * FENCE_ALIGNMENT;
}

// The end of every reply.
typedef struct Response {
    Complaint complaint;
    size_t used; // bytes that generators asked for
    iso_verdict_kind verdict;
    double error;
} Response;

typedef struct Stage {
    iso_problem code; // `name` is NULL until it is loaded
    Drawer drawer;
    Arena arena;
    void *view; // of what was read
    Block record;
} Stage;

// Takes the definition from the first of these that has one: `library`, the problem's own library, this program.
bool stage_load(Stage *stage, const Problem *problem, const char *library, GError **error);

void stage_serve(Stage *stage, const Block *blocks, GByteArray *reply);

// InputKind.unpack and the work of Caller.redraw.
void *stage_unpack(const Block *blocks);
bool stage_redraw(Stage *stage, Arena *arena, Arguments *arguments, GError **error);

#endif
