#include "harness/problems/inputs/bytes.h"

#include "datasets/common/csv_table.h"
#include "datasets/common/source.h"
#include "harness/problems/drawn/choices.h"
#include "harness/problems/values.h"
#include "harness/system/words.h"
#include "harness/worker/fence.h"

// Even an empty case costs about as much as so many bytes.
#define CASE_OVERHEAD 4096.0

enum {
    LARGEST_CASE = 300000, // past where 16 bits, and the sums of a checksum, overflow
    MOST_MUTATIONS = 4,
    LONGEST_PATCH = 64,
    LONGEST_RUN = 1100, // past the usual limits of 255, 1,000 and 1,024
    STEP_BITS = 5,
    SHORT_EXCERPT = 16,
    EXCERPT_DOUBLINGS = 5,
    // A processor learns the branches of fewer bytes, if they are repeated.
    FRESH_BYTES = 1 << 20,
    MOST_PIECES = 1 << 15,
    PIECE_ALIGNMENT = 16, // as malloc has it
};

// A generated input is many pieces of one size. A query is a size_t: how far past the first its piece begins.
typedef struct Blob {
    iso_bytes first;
    size_t pieces;
    size_t offset; // of the bytes in a worker, past a multiple of FENCE_ALIGNMENT
    uint8_t margin[FENCE_ALIGNMENT];
} Blob;

static size_t stride_of(size_t size) {
    return (size + PIECE_ALIGNMENT - 1) / PIECE_ALIGNMENT * PIECE_ALIGNMENT;
}

// The bytes follow it: a copy of these, or zeros for NULL.
static Blob *blob_new(const void *bytes, size_t size, size_t pieces, size_t offset) {
    Blob *blob = g_malloc0(sizeof *blob + pieces * stride_of(size));
    *blob = (Blob){{bytes != NULL ? memcpy(blob + 1, bytes, size) : blob + 1, size}, pieces, offset, {0}};
    memset(blob->margin, POISON, sizeof blob->margin);
    return blob;
}

static const Blob *blob_of(const Workload *workload) {
    return workload->input;
}

// Those of the first query.
static iso_bytes bytes_of(const Workload *workload) {
    const iso_bytes first = blob_of(workload)->first;
    return (iso_bytes){first.data + (workload->queries.count > 0 ? *(const size_t *)workload_query(workload, 0) : 0),
                       first.size};
}

// Problems that only read such inputs have queries of their own, and know of neither pieces nor offsets.
static bool asks_for_pieces(const Problem *problem) {
    return problem->queries == &piece_queries;
}

// As it is: a packed file may be just what the function wants.
static void *load(const Job *job, GError **error) {
    size_t size = 0;
    g_autofree char *bytes = read_plain_bytes(job->name, &size, error);
    return bytes != NULL ? blob_new(bytes, size, 1, 0) : NULL;
}

static uint64_t input_size(const void *input) {
    return ((const iso_bytes *)input)->size;
}

static const char *describe_input(const void *input) {
    return counted(input_size(input), "byte");
}

static void write_input(const Workload *workload, FILE *stream) {
    fwrite(bytes_of(workload).data, 1, bytes_of(workload).size, stream);
}

static size_t pack(const void *input, Block blocks[MAX_BLOCKS]) {
    const Blob *blob = input;
    const size_t size = (blob->pieces - 1) * stride_of(blob->first.size) + blob->first.size;
    blocks[0] = (Block){blob, offsetof(Blob, margin)};
    blocks[1] = (Block){blob->first.data - blob->offset, blob->offset + size};
    return 2;
}

static void *unpack(const Block *blocks) {
    const Blob *blob = blocks[0].bytes;
    return g_memdup2(&(iso_bytes){(const uint8_t *)blocks[1].bytes + blob->offset, blob->first.size},
                     sizeof(iso_bytes));
}

static bool add_files(GPtrArray *files, const char *path, GError **error) { // NOLINT(misc-no-recursion)
    g_autoptr(GPtrArray) entries = list_folder(path, error);
    bool fine = entries != NULL;
    for (guint i = 0; fine && i < entries->len; i++) {
        if (g_file_test(entries->pdata[i], G_FILE_TEST_IS_REGULAR)) {
            list_add(files, g_strdup(entries->pdata[i]));
        } else if (g_file_test(entries->pdata[i], G_FILE_TEST_IS_DIR) &&
                   !g_file_test(entries->pdata[i], G_FILE_TEST_IS_SYMLINK)) {
            fine = add_files(files, entries->pdata[i], error);
        }
    }
    return fine;
}

static GPtrArray *expand_path(const char *path, GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        list_add(files, g_strdup(path));
    } else if (!add_files(files, path, error)) {
        return NULL;
    }
    return files->len > 0 || FAIL(error, "%s: the folder has no files", path) ? g_steal_pointer(&files) : NULL;
}

static void *generate(const Job *job, uint64_t seed, GError **error) {
    const size_t size = *(const size_t *)job->generated->recipe;
    const size_t pieces = asks_for_pieces(job->problem) ? CLAMP(FRESH_BYTES / size, 1, MOST_PIECES) : 1;
    (void)error;
    Blob *blob = blob_new(NULL, size, pieces, 0);
    random_even_bytes(&(Random){seed}, (uint8_t *)(blob + 1), pieces * stride_of(size));
    return blob;
}

static void sketch(const Workload *workload, const Marks *marks, GString *text) {
    (void)marks;
    describe_bytes(bytes_of(workload), g_string_append(text, "input: "));
    if (blob_of(workload)->offset > 0) {
        g_string_append_printf(
            text, "Its address is %zu past a multiple of %d. If yours are always aligned, say so with --align N.\n",
            blob_of(workload)->offset, FENCE_ALIGNMENT);
    }
}

const SuiteInput bytes_suite[] = {
    {"noise-16", "noise", USUAL_EFFORTS, 1, .recipe = &(const size_t){16}},
    {"noise-256", "noise", USUAL_EFFORTS, 1, .recipe = &(const size_t){256}},
    {"noise-4096", "noise", USUAL_EFFORTS | EFFORT_QUICK, 1, .recipe = &(const size_t){4096}},
    {"noise-65536", "noise", USUAL_EFFORTS, 1, .recipe = &(const size_t){65536}},
    {"noise-1048576", "noise", USUAL_EFFORTS, 1, .recipe = &(const size_t){1048576}},
    {"noise-16777216", "noise", EFFORT_FULL, 1, .recipe = &(const size_t){16777216}},
    {0},
};

const InputKind bytes_kind = {
    .size_unit = "byte",
    .file = "input.bin",
    .expand_path = expand_path,
    .sketch = sketch,
    .load = load,
    .generate = generate,
    .release = g_free,
    .pack = pack,
    .unpack = unpack,
    .size = input_size,
    .describe = describe_input,
    .write = write_input,
};

// ---- Queries

static bool seeded_queries(Workload *workload, Random *random, size_t count, GError **error) {
    (void)random;
    const Blob *blob = workload->input;
    bool fine = true;
    for (size_t i = 0; fine && i < CLAMP(count, 1, blob->pieces); i++) {
        fine = array_append(&workload->queries, &(size_t){i * stride_of(blob->first.size)}, 1, error);
    }
    return fine;
}

static bool read_offset(const CsvRow *row, void *blob, GError **error) {
    int64_t offset = 0;
    const bool fine = csv_integer(row, 0, 0, FENCE_ALIGNMENT - 1, &offset, error);
    ((Blob *)blob)->offset = (size_t)offset;
    return fine;
}

// A counterexample keeps its offset in the place of queries. The input has just been loaded, and nothing shares it yet.
static bool read_queries(Workload *workload, const char *path, GError **error) {
    const CsvLayout layout = {WORDS("offset"), 1, .on_row = read_offset};
    return csv_read_file(path, &layout, (void *)workload->input, error) && seeded_queries(workload, NULL, 1, error);
}

static void write_queries(const Workload *workload, FILE *stream) {
    fprintf(stream, "offset\n%zu\n", blob_of(workload)->offset);
}

static const char *describe_query(const void *input, const void *query) {
    const Blob *blob = input;
    return blob->pieces == 1 ? "the whole input"
                             : textf("piece %zu", *(const size_t *)query / stride_of(blob->first.size) + 1);
}

static bool read_alignment(const Problem *problem, int64_t *alignment, GError **error) {
    *alignment = asks_for_pieces(problem) ? 1 : FENCE_ALIGNMENT;
    return word_to_integer("--align", problem_flag(problem, "align"), 1, FENCE_ALIGNMENT, alignment, error) &&
           ((*alignment & (*alignment - 1)) == 0 || FAIL(error, "--align takes a power of two"));
}

static bool check_flags(const Problem *problem, GError **error) {
    return read_alignment(problem, &(int64_t){0}, error);
}

static const QueryField fields[] = {
    {.flag = {"align", "N", "Start random inputs at multiples of N bytes only (default 1)", FLAG_FOR_RANDOM_CASES}},
    {0},
};

const QueryKind piece_queries = {sizeof(size_t), fields,        check_flags,    seeded_queries,
                                 read_queries,   write_queries, describe_query, .implied = true};

// ---- Random cases

// With a copy of these bytes, or with zeros for NULL.
static Workload *bytes_workload_new(const Problem *problem, const void *bytes, size_t size, size_t offset) {
    int64_t alignment = 1;
    read_alignment(problem, &alignment, NULL);
    Blob *blob = blob_new(bytes, size, 1, offset & -(size_t)alignment);
    return workload_new(problem, blob, 1, (Array){g_new0(size_t, 1), 1, 1, sizeof(size_t)});
}

static size_t any_offset(Random *random) {
    return random_chance(random, 0.4) ? 0 : (size_t)random_integer(random, HABIT_MIXED, 1, FENCE_ALIGNMENT - 1);
}

static Workload *draw(const Problem *problem, Random *random, uint32_t number) {
    const int64_t classic = classic_case_size(number, LARGEST_CASE);
    const int64_t largest = number == 0 ? 0 : random_case_size(random, number, LARGEST_CASE);
    const size_t size = (size_t)(classic > 0     ? classic
                                 : largest < 100 ? largest
                                                 : random_integer(random, HABIT_MIXED, largest / 4, largest));
    Workload *workload = bytes_workload_new(problem, NULL, size, any_offset(random));
    random_hard_bytes(random, (uint8_t *)bytes_of(workload).data, size);
    return workload;
}

// Each input gets about the same time, so that a large one does not crowd out the many cases that a small one affords.
static iso_bytes pick_input(const GPtrArray *given, Random *random) {
    for (;;) {
        const iso_bytes input = bytes_of(given->pdata[random_below(random, given->len)]);
        if (random_chance(random, CASE_OVERHEAD / (CASE_OVERHEAD + (double)input.size))) {
            return input;
        }
    }
}

// A few bytes, often from the start of a line. All of them, if there are as few.
static iso_bytes excerpt_of(iso_bytes input, Random *random) {
    const uint32_t most = (uint32_t)SHORT_EXCERPT << random_below(random, EXCERPT_DOUBLINGS + 1);
    if (input.size <= most) {
        return input;
    }
    const size_t size = most - random_below(random, most / 2);
    const uint8_t *start = input.data + random_next(random) % (input.size - size + 1);
    const uint8_t *line_end = random_chance(random, 0.5) ? memchr(start, '\n', size) : NULL;
    start = line_end != NULL ? line_end + 1 : start;
    return (iso_bytes){start, MIN(size, input.size - (size_t)(start - input.data))};
}

static iso_bytes pick_clue(const GPtrArray *clues, Random *random) {
    const char *clue = clues->pdata[random_below(random, clues->len)];
    return excerpt_of((iso_bytes){(const uint8_t *)clue, strlen(clue)}, random);
}

static iso_bytes pick_excerpt(const GPtrArray *given, const GPtrArray *clues, Random *random) {
    return given->len > 0 ? excerpt_of(bytes_of(given->pdata[random_below(random, given->len)]), random)
                          : pick_clue(clues, random);
}

typedef enum Mutation {
    ADD_PATCH,
    ADD_CHARACTER,
    ADD_EXCERPT,
    CUT_OFF,
    REMOVE,
    REPEAT,
    RUN,
    SET_BYTE,
    SET_PATCH,
    FLIP_BIT,
    STEP
} Mutation;

// Those that are listed twice are twice as likely. Past the last byte, one can only add.
static Mutation pick_mutation(Random *random, bool is_at_end) {
    static const Mutation adding[] = {ADD_PATCH, ADD_CHARACTER, ADD_CHARACTER, ADD_EXCERPT, ADD_EXCERPT};
    static const Mutation others[] = {CUT_OFF,   REMOVE,   REPEAT,   RUN,  SET_BYTE,
                                      SET_PATCH, FLIP_BIT, FLIP_BIT, STEP, STEP};
    const size_t pick = random_below(random, G_N_ELEMENTS(adding) + (is_at_end ? 0 : G_N_ELEMENTS(others)));
    return pick < G_N_ELEMENTS(adding) ? adding[pick] : others[pick - G_N_ELEMENTS(adding)];
}

// Headers are at the start and checksums at the end, and a place near either is likelier than another.
static void mutate_once(GArray *bytes, const GPtrArray *given, const GPtrArray *clues, Random *random) {
    const guint at = (guint)random_integer(random, HABIT_MIXED, 0, bytes->len);
    const guint rest = bytes->len - at;
    const guint length = (guint)random_integer(random, HABIT_MIXED, 1, LONGEST_PATCH);
    uint8_t patch[LONGEST_PATCH];
    random_hard_bytes(random, patch, length);
    const Mutation kind = pick_mutation(random, rest == 0);
    if (kind == ADD_PATCH) {
        g_array_insert_vals(bytes, at, patch, length);
    } else if (kind == ADD_CHARACTER) {
        g_array_insert_vals(bytes, at, &(char){(char)random_between(random, ' ', '~')}, 1);
    } else if (kind == ADD_EXCERPT) {
        const iso_bytes excerpt = pick_excerpt(given, clues, random);
        g_array_insert_vals(bytes, at, excerpt.data, (guint)MIN(length, excerpt.size));
    } else if (kind == CUT_OFF) {
        g_array_set_size(bytes, at);
    } else if (kind == REMOVE) {
        g_array_remove_range(bytes, at, MIN(length, rest));
    } else if (kind == REPEAT) {
        memcpy(patch, bytes->data + at, MIN(length, rest));
        g_array_insert_vals(bytes, random_below(random, bytes->len), patch, MIN(length, rest));
    } else if (kind == RUN) {
        const guint period = (guint)random_between(random, 1, (int32_t)MIN(rest, 3));
        const guint added = period * (guint)random_integer(random, HABIT_MIXED, 1, LONGEST_RUN);
        char *run = g_array_set_size(bytes, bytes->len + added)->data + at;
        memmove(run + added, run, rest);
        for (guint i = period; i < added; i++) {
            run[i] = run[i - period];
        }
    } else if (kind == SET_BYTE || kind == SET_PATCH) {
        memcpy(bytes->data + at, patch, kind == SET_BYTE ? 1 : MIN(length, rest));
    } else if (kind == FLIP_BIT) {
        g_array_index(bytes, uint8_t, at) ^= (uint8_t)(1U << random_below(random, 8));
    } else {
        // The edge of a range, which changes often move, is near a value that real inputs have.
        const int32_t step = random_between(random, 1, 1 << random_below(random, STEP_BITS + 1));
        g_array_index(bytes, uint8_t, at) += (uint8_t)(random_chance(random, 0.5) ? step : -step);
    }
}

// At the start, like a signature, or anywhere. Half the time in the place of a word of about its length.
static void add_clue(GArray *bytes, iso_bytes clue, Random *random) {
    const guint at = random_chance(random, 0.1) ? 0 : (guint)random_integer(random, HABIT_EVEN, 0, bytes->len);
    const guint replaced = random_chance(random, 0.5) ? 0 : random_below(random, (guint)clue.size + 8);
    g_array_remove_range(bytes, at, MIN(replaced, bytes->len - at));
    g_array_insert_vals(bytes, at, clue.data, (guint)clue.size);
}

// An excerpt of a text is often valid alone. It runs quickly, and any mutation of it is near whatever it holds. That of
// another format costs little, as it is rejected at once.
static Workload *mutate(const Problem *problem, const GPtrArray *given, const GPtrArray *clues, Random *random) {
    enum {
        FROM_CLUE,
        WITH_CLUE,
        WITHOUT = 6 // so that a third of the mutations of inputs use a clue
    };
    const uint32_t use = clues->len > 0 ? random_below(random, given->len > 0 ? WITHOUT : WITH_CLUE + 1) : WITHOUT;
    const iso_bytes input = use == FROM_CLUE                                  ? pick_clue(clues, random)
                            : use == WITH_CLUE || random_below(random, 3) > 0 ? pick_excerpt(given, clues, random)
                                                                              : pick_input(given, random);
    g_autoptr(GArray) bytes =
        g_array_append_vals(g_array_new(TRUE, FALSE, 1), input.data, (guint)MIN(input.size, INT32_MAX));
    for (int32_t left = random_chance(random, 0.6) ? 1 : random_between(random, 2, MOST_MUTATIONS); left > 0; left--) {
        if (use == WITH_CLUE && (left == 1 || random_chance(random, 0.5))) {
            add_clue(bytes, pick_clue(clues, random), random);
        } else {
            mutate_once(bytes, given, clues, random);
        }
    }
    return bytes_workload_new(problem, bytes->data, bytes->len, any_offset(random));
}

// The size decides the offset, so that every byte is the input's.
static Workload *from_bytes(const Problem *problem, const uint8_t *bytes, size_t size) {
    return bytes_workload_new(problem, bytes, size, size % 2 * (size / 2 % FENCE_ALIGNMENT));
}

// ---- The bytes shrink as drawn ones do.

static void record_workload(const Workload *workload, GByteArray *record) {
    int64_t offset = (int64_t)blob_of(workload)->offset;
    choice_pack(
        (Choice){"input", strlen("input"), CHOICE_BYTE, bytes_of(workload).size, (uint8_t *)bytes_of(workload).data},
        record);
    choice_pack((Choice){"offset", strlen("offset"), CHOICE_INTEGER, 1, (uint8_t *)&offset}, record);
    choice_pack((Choice){.kind = CHOICE_END}, record);
}

static size_t count_parts(const Workload *workload, unsigned way) {
    return edits_count(workload, record_workload, way);
}

static Workload *reduce(const Workload *workload, unsigned way, size_t first, size_t count) {
    g_autoptr(GByteArray) record = edits_apply(workload, record_workload, way, first, count, NULL);
    if (record == NULL) {
        return NULL;
    }
    const Choice input = choices_find(bytes_of_array(record), "input");
    const Choice offset = choices_find(bytes_of_array(record), "offset");
    g_autoptr(Workload) reduced =
        bytes_workload_new(workload->problem, input.values, input.count, (size_t)choice_integer(&offset, 0));
    const bool helps = input.count < bytes_of(workload).size || is_simpler(reduced, workload, record_workload);
    return helps ? g_steal_pointer(&reduced) : NULL;
}

const CaseKind bytes_cases = {draw, mutate, from_bytes, &(const Reductions){EDIT_BANDS, count_parts, reduce}};
