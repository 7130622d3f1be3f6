// Where a user's problem runs: its generators, its judge, and what it prints and paints. That is in a worker, unless
// the problem is built in. All that passes to and from here is plain data.
#ifndef HARNESS_PROBLEMS_DRAWN_STAGE_H
#define HARNESS_PROBLEMS_DRAWN_STAGE_H

#include "harness/problems/drawn/choices.h"
#include "harness/worker/fence.h"

// ---- draw.c: what stands behind a generator's iso_draw. It makes up values or takes them from a set, and records
// them.

typedef enum DrawMode {
    DRAW_EXACT, // from a set that must fit
    DRAW_NEAR,  // from a set that the shrinker has changed: values are moved into range, and missing ones filled in
    DRAW_RAW,   // from bytes that a search has made
    DRAW_HARD,  // for checks
    DRAW_EVEN,  // for timings
} DrawMode;

typedef struct Complaint {
    bool of_generator; // or else of the set
    char text[200];    // empty for none; the first is kept
} Complaint;

typedef struct Drawer {
    iso_draw calls;
    DrawMode mode;
    Random random;
    iso_bytes raw;
    const iso_mask *mask; // if the input is a room
    Arena *arena;
    const Turns *dropped; // optional: all that is drawn in them is left out of what was made
    Complaint complaint;

    iso_bytes given;
    iso_bytes unseen; // the rest of it, after the choices that were drawn in its order
    GPtrArray *names; // what is known of each; kept from one set to the next
    guint name_count;
    size_t filled_in;
} Drawer;

// Fill in the members up to `dropped` first, or leave them zero. A drawer may draw one set after another.
void drawer_begin(Drawer *drawer, iso_bytes given);
// Appends what was drawn, unless `made` is NULL.
void drawer_end(Drawer *drawer, GByteArray *made);
// Zeroed, from the arena. Ends the process if there is no memory.
void *drawer_allocate(Drawer *drawer, size_t size);

// ---- stage.c

// The first choice of an input that is not read from a file.
#define SIZE_CHOICE "draw_size"

// A packed input. What a reader has loaded gives the first block, and those after the record.
enum {
    BLOCK_HEADER = 1,
    BLOCK_RECORD, // the input's set, and then any queries'
    BLOCK_MORE_READ,
};

typedef struct InputHeader {
    iso_reader reads;
    uint32_t block_count;
    int64_t size; // of what was read
} InputHeader;

// A query: where its set is in the record.
typedef struct Extent {
    uint32_t offset, size;
} Extent;

// The kind of input, as a problem without answers whose queries are places on it. NULL for none.
const Problem *reader_problem(iso_reader reads);

enum {
    MOST_CONTRACTS = 8,
    MOST_SAMPLES = 16,
};

// A copy of a problem and its lists. Its functions are another process's, so only whether they are NULL counts.
typedef struct Description {
    iso_problem code;
    iso_contract contracts[MOST_CONTRACTS + 1];
    iso_sample samples[MOST_SAMPLES + 1];
} Description;

// The places of its strings, some of which are NULL.
GPtrArray *description_texts(Description *about);

// A call is a block of its own. After CALL_INPUT, the others are about that input, and have three more blocks: sets, an
// answer and the reference's answer.
typedef enum CallKind {
    CALL_DESCRIBE, // -> a Description, and then its strings
    CALL_INPUT,    // with a packed input -> its set
    CALL_QUERIES,  // -> the sets of `count` queries, or of fewer if they are large
    CALL_JUDGE,    // -> why
    CALL_QUALITY,  // -> only the Response's error
    CALL_PRINT,    // with `count` queries, their padded answers, and their sizes for a reference -> a line each
    CALL_PAINT,    // -> four doubles a stroke
    CALL_PARSE,    // with terminated fields for an answer -> the answer
} CallKind;

typedef struct Call {
    CallKind kind;
    DrawMode mode; // with DRAW_RAW, queries have bytes for their sets
    uint64_t seed;
    uint32_t count;
    Turns dropped;
    char contract[64];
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
} Stage;

// Takes the definition from the first of these that has one: `library`, the problem's own library, this program.
bool stage_load(Stage *stage, const Problem *problem, const char *library, GError **error);

void stage_serve(Stage *stage, const Block *blocks, GByteArray *reply);

// InputKind.unpack and the work of Caller.redraw.
void *stage_unpack(const Block *blocks);
bool stage_redraw(Stage *stage, Arena *arena, Arguments *arguments, GError **error);

#endif
