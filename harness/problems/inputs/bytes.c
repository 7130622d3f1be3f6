#include "harness/problems/inputs/bytes.h"

#include "datasets/common/csv_table.h"
#include "datasets/common/source.h"
#include "harness/problems/drawn/edits.h"
#include "harness/problems/drawn/elements.h"
#include "harness/problems/values.h"
#include "harness/system/words.h"
#include "harness/worker/fence.h"

#include <errno.h>
#include <sys/stat.h>

enum {
    LARGEST_CASE = 300000, // past where 16 bits, and the sums of a checksum, overflow
    MOST_MUTATIONS = 4,
    LONGEST_PATCH = 64,
    // A processor learns the branches of fewer bytes, if they are repeated.
    FRESH_BYTES = 1 << 20,
    MOST_PIECES = 1 << 15,
    PIECE_ALIGNMENT = 16, // as malloc has it
    READ_BYTES = 1 << 16,
};

#define LARGEST_FILE ((size_t)1 << 31)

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

// The bytes follow it.
static Blob *blob_init(Blob *blob, size_t size, size_t pieces, size_t offset) {
    if (blob != NULL) {
        *blob = (Blob){{(const uint8_t *)(blob + 1), size}, pieces, offset, {0}};
        memset(blob->margin, POISON, sizeof blob->margin);
    }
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
static void *load(const Problem *problem, const char *path, double scale, GError **error) {
    (void)problem;
    (void)scale;
    FILE *file = fopen(g_str_equal(path, "-") ? "/dev/stdin" : path, "rb");
    struct stat status;
    bool fine = file != NULL && fstat(fileno(file), &status) == 0;
    bool fits = !fine || (size_t)status.st_size <= LARGEST_FILE;
    g_auto(Array) bytes = ARRAY_OF(uint8_t);
    size_t size = 0;
    // A pipe has no size beforehand.
    for (size_t more = fine ? sizeof(Blob) + (size_t)status.st_size + 1 : 0; fine && fits && !feof(file);
         more = READ_BYTES) {
        if (array_extend(&bytes, more, error) == NULL) {
            fclose(file);
            return NULL;
        }
        size += fread((uint8_t *)bytes.items + sizeof(Blob) + size, 1, bytes.count - sizeof(Blob) - size, file);
        fine = !ferror(file);
        fits = size <= LARGEST_FILE;
    }
    if (!fine || !fits) {
        set_error(error, "%s: %s", path, fits ? g_strerror(errno) : "it is larger than the limit of 2 GiB");
    }
    if (file != NULL) {
        fclose(file);
    }
    return fine && fits ? blob_init(array_steal(&bytes), size, 1, 0) : NULL;
}

static uint64_t input_size(const void *input) {
    return ((const iso_bytes *)input)->size;
}

static char *describe_input(const void *input) {
    return g_strdup_printf("%s byte%s", format_count(input_size(input)).text, input_size(input) == 1 ? "" : "s");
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

static void add_files(GPtrArray *files, const char *path, GError **error) { // NOLINT(misc-no-recursion)
    g_autoptr(GPtrArray) entries = list_folder(path, error);
    for (guint i = 0; entries != NULL && i < entries->len && *error == NULL; i++) {
        if (g_file_test(entries->pdata[i], G_FILE_TEST_IS_REGULAR)) {
            g_ptr_array_add(files, g_strdup(entries->pdata[i]));
        } else if (g_file_test(entries->pdata[i], G_FILE_TEST_IS_DIR) &&
                   !g_file_test(entries->pdata[i], G_FILE_TEST_IS_SYMLINK)) {
            add_files(files, entries->pdata[i], error);
        }
    }
}

static GPtrArray *expand_path(const char *path, GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    GError *cause = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        add_files(files, path, &cause);
    } else {
        g_ptr_array_add(files, g_strdup(path));
    }
    if (cause == NULL && files->len == 0) {
        set_error(&cause, "%s: the folder has no files", path);
    }
    if (cause != NULL) {
        g_propagate_error(error, cause);
        return NULL;
    }
    return g_steal_pointer(&files);
}

static void *generate(const Problem *problem, const SuiteInput *entry, uint64_t seed, GError **error) {
    const size_t size = *(const size_t *)entry->recipe;
    const size_t pieces = asks_for_pieces(problem) ? CLAMP(FRESH_BYTES / size, 1, MOST_PIECES) : 1;
    Blob *blob = blob_init(try_allocate(sizeof *blob + pieces * stride_of(size), 1, error), size, pieces, 0);
    if (blob != NULL) {
        random_even_bytes(&(Random){seed}, (uint8_t *)(blob + 1), pieces * stride_of(size));
    }
    return blob;
}

static void sketch(const Workload *workload, const Marks *marks, GString *text) {
    (void)marks;
    elements_sketch_input(bytes_of(workload), text);
    if (blob_of(workload)->offset > 0) {
        g_string_append_printf(
            text, "Its address is %zu past a multiple of %d. If yours are always aligned, say so with --align N.\n",
            blob_of(workload)->offset, FENCE_ALIGNMENT);
    }
}

#define NOISE(size, efforts)                                                                \
    {                                                                                       \
        "noise-" #size, "noise", (efforts) | EFFORT_FULL, 1, false, NULL, &(const size_t) { \
            size                                                                            \
        }                                                                                   \
    }

const SuiteInput bytes_suite[] = {
    NOISE(16, EFFORT_NORMAL),
    NOISE(256, EFFORT_NORMAL),
    NOISE(4096, EFFORT_NORMAL | EFFORT_QUICK),
    NOISE(65536, EFFORT_NORMAL),
    NOISE(1048576, EFFORT_NORMAL),
    NOISE(16777216, 0),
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

static bool seeded_queries(const Problem *problem, const void *input, Random *random, size_t count, Array *queries,
                           GError **error) {
    (void)problem, (void)random;
    const Blob *blob = input;
    bool fine = true;
    for (size_t i = 0; fine && i < CLAMP(count, 1, blob->pieces); i++) {
        fine = array_append(queries, &(size_t){i * stride_of(blob->first.size)}, 1, error);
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
static bool read_queries(const Problem *problem, const void *input, const char *path, Array *queries, GError **error) {
    const CsvLayout layout = {(const char *const[]){"offset", NULL}, 1, .on_row = read_offset};
    return csv_read_file(path, &layout, (void *)input, error) &&
           seeded_queries(problem, input, NULL, 1, queries, error);
}

static void write_queries(const Workload *workload, FILE *stream) {
    fprintf(stream, "offset\n%zu\n", blob_of(workload)->offset);
}

static char *describe_query(const void *input, const void *query) {
    const Blob *blob = input;
    return blob->pieces == 1 ? g_strdup("the whole input")
                             : g_strdup_printf("piece %zu", *(const size_t *)query / stride_of(blob->first.size) + 1);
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

// With a copy of these bytes, or with zeros for NULL. NULL for want of memory.
static Workload *bytes_workload_new(const Problem *problem, const void *bytes, size_t size, size_t offset) {
    int64_t alignment = 1;
    read_alignment(problem, &alignment, NULL);
    Blob *blob = blob_init(try_allocate(sizeof *blob + size, 1, NULL), size, 1, offset & -(size_t)alignment);
    if (blob != NULL && bytes != NULL) {
        memcpy(blob + 1, bytes, size);
    }
    return blob != NULL ? workload_new(problem, blob, 1, (Array){g_new0(size_t, 1), 1, 1, sizeof(size_t)}) : NULL;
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
    if (workload != NULL) {
        random_hard_bytes(random, (uint8_t *)bytes_of(workload).data, size);
    }
    return workload;
}

// Headers are at the start and checksums at the end, and a place near either is likelier than another.
static void mutate_once(GArray *bytes, Random *random) {
    const guint at = (guint)random_integer(random, HABIT_MIXED, 0, bytes->len);
    const guint rest = bytes->len - at;
    const guint length = (guint)random_integer(random, HABIT_MIXED, 1, LONGEST_PATCH);
    uint8_t patch[LONGEST_PATCH];
    random_hard_bytes(random, patch, length);
    const uint32_t kind = rest > 0 ? random_below(random, 8) : 0;
    if (kind == 0) {
        g_array_insert_vals(bytes, at, patch, length);
    } else if (kind == 1) {
        g_array_set_size(bytes, at);
    } else if (kind == 2) {
        g_array_remove_range(bytes, at, MIN(length, rest));
    } else if (kind == 3) {
        memcpy(patch, bytes->data + at, MIN(length, rest));
        g_array_insert_vals(bytes, random_below(random, bytes->len), patch, MIN(length, rest));
    } else if (kind < 6) {
        memcpy(bytes->data + at, patch, kind == 4 ? 1 : MIN(length, rest));
    } else {
        g_array_index(bytes, uint8_t, at) ^= (uint8_t)(1U << random_below(random, 8));
    }
}

static Workload *mutate(const Workload *given, Random *random) {
    const iso_bytes input = bytes_of(given);
    g_autoptr(GArray) bytes =
        g_array_append_vals(g_array_new(TRUE, FALSE, 1), input.data, (guint)MIN(input.size, INT32_MAX));
    for (int32_t left = random_chance(random, 0.6) ? 1 : random_between(random, 2, MOST_MUTATIONS); left > 0; left--) {
        mutate_once(bytes, random);
    }
    return bytes_workload_new(given->problem, bytes->data, bytes->len, any_offset(random));
}

// The size decides the offset, so that every byte is the input's.
static Workload *from_bytes(const Problem *problem, const uint8_t *bytes, size_t size) {
    return bytes_workload_new(problem, bytes, size, size % 2 * (size / 2 % FENCE_ALIGNMENT));
}

// ---- The bytes shrink as drawn ones do.

static GPtrArray *sets_of(const Workload *workload) {
    GPtrArray *sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Choices *choices = choices_new();
    g_array_append_vals(choices_add(choices, "input", CHOICE_BYTE)->values, bytes_of(workload).data,
                        (guint)bytes_of(workload).size);
    g_array_append_vals(choices_add(choices, "offset", CHOICE_INTEGER)->values,
                        &(int64_t){(int64_t)blob_of(workload)->offset}, 1);
    g_ptr_array_add(sets, choices);
    return sets;
}

// The shrinker asks about one workload many times over. Holding on to it keeps its address from being used again.
static const GArray *edits_of(const Workload *workload) {
    static Workload *last;
    static GArray *edits;
    if (last == NULL || bytes_of(last).data != bytes_of(workload).data) {
        workload_free(last);
        last = workload_slice(workload, 0, 1);
        edits = edits != NULL ? g_array_set_size(edits, 0) : g_array_new(FALSE, FALSE, sizeof(ChoiceEdit));
        g_autoptr(GPtrArray) sets = sets_of(workload);
        edits_complete(edits, sets);
    }
    return edits;
}

static Workload *apply_edit(const Workload *workload, const ChoiceEdit *edit) {
    g_autoptr(GPtrArray) sets = sets_of(workload);
    edit_apply(edit, sets);
    const Choices *choices = sets->pdata[0];
    const GArray *bytes = ((const Choice *)choices->pdata[0])->values;
    g_autoptr(GPtrArray) before = bytes->len == bytes_of(workload).size ? sets_of(workload) : NULL;
    return before == NULL || choices_are_simpler(sets, before)
               ? bytes_workload_new(workload->problem, bytes->data, bytes->len,
                                    (size_t)choice_integer(choices->pdata[1], 0))
               : NULL;
}

DEFINE_EDIT_REDUCTIONS(bytes_reductions, edits_of, apply_edit);

const CaseKind bytes_cases = {draw, mutate, from_bytes, bytes_reductions};
