#include "harness/problems/inputs/bytes.h"

#include "datasets/common/number.h"
#include "datasets/common/source.h"
#include "harness/problems/drawn/edits.h"
#include "harness/problems/drawn/elements.h"
#include "harness/problems/values.h"

enum {
    LARGEST_CASE = 300000, // past where 16 bits, and the sums of a checksum, overflow
    MOST_MUTATIONS = 4,
    LONGEST_PATCH = 64,
};

// With a copy of these bytes, or with zeros for NULL.
static iso_bytes *bytes_input_new(const void *bytes, size_t size, GError **error) {
    iso_bytes *input = try_allocate(sizeof *input + size, 1, error);
    if (input != NULL) {
        *input = (iso_bytes){bytes != NULL ? memcpy(input + 1, bytes, size) : input + 1, size};
    }
    return input;
}

// As it is: a packed file may be just what the function wants.
static void *load(const Problem *problem, const char *path, double scale, GError **error) {
    (void)problem;
    (void)scale;
    g_autofree char *bytes = NULL;
    gsize size = 0;
    return g_file_get_contents(g_str_equal(path, "-") ? "/dev/stdin" : path, &bytes, &size, error)
               ? bytes_input_new(bytes, size, error)
               : NULL;
}

static uint64_t input_size(const void *input) {
    return ((const iso_bytes *)input)->size;
}

static char *describe_input(const void *input) {
    return g_strdup_printf("%s byte%s", format_count(input_size(input)).text, input_size(input) == 1 ? "" : "s");
}

static void write_input(const void *input, FILE *stream) {
    fwrite(((const iso_bytes *)input)->data, 1, input_size(input), stream);
}

static size_t pack(const void *input, Block blocks[MAX_BLOCKS]) {
    blocks[0] = (Block){input, sizeof(iso_bytes)};
    blocks[1] = (Block){((const iso_bytes *)input)->data, input_size(input)};
    return 2;
}

static void *unpack(const Block *blocks) {
    return g_memdup2(&(iso_bytes){blocks[1].bytes, blocks[1].size}, sizeof(iso_bytes));
}

// NULL for want of memory.
static Workload *bytes_workload_new(const Problem *problem, const void *bytes, size_t size) {
    iso_bytes *input = bytes_input_new(bytes, size, NULL);
    return input != NULL ? workload_new(problem, input, 1, (Array){g_malloc0(1), 1, 1, 1}) : NULL;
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
    (void)problem;
    iso_bytes *input = bytes_input_new(NULL, *(const size_t *)entry->recipe, error);
    if (input != NULL) {
        random_even_bytes(&(Random){seed}, (uint8_t *)input->data, input->size);
    }
    return input;
}

static void sketch(const void *input, const Marks *marks, GString *text) {
    (void)marks;
    elements_sketch_input(input, text);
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

static bool seeded_queries(const Problem *problem, const void *input, Random *random, size_t count, Array *queries,
                           GError **error) {
    (void)problem, (void)input, (void)random, (void)count;
    return array_append(queries, "", 1, error);
}

static char *describe_query(const void *input, const void *query) {
    (void)input, (void)query;
    return g_strdup("the whole input");
}

const QueryKind whole_input = {1, .seeded = seeded_queries, .describe = describe_query};

// ---- Random cases

static const iso_bytes *bytes_of(const Workload *workload) {
    return workload->input;
}

static Workload *draw(const Problem *problem, Random *random, uint32_t number) {
    const int64_t largest = number == 0 ? 0 : random_case_size(random, number, LARGEST_CASE);
    const size_t size = (size_t)(largest < 100 ? largest : random_integer(random, HABIT_MIXED, largest / 4, largest));
    Workload *workload = bytes_workload_new(problem, NULL, size);
    if (workload != NULL) {
        random_hard_bytes(random, (uint8_t *)bytes_of(workload)->data, size);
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
    const iso_bytes *input = bytes_of(given);
    g_autoptr(GArray) bytes =
        g_array_append_vals(g_array_new(TRUE, FALSE, 1), input->data, (guint)MIN(input->size, INT32_MAX));
    for (int32_t left = random_chance(random, 0.6) ? 1 : random_between(random, 2, MOST_MUTATIONS); left > 0; left--) {
        mutate_once(bytes, random);
    }
    return bytes_workload_new(given->problem, bytes->data, bytes->len);
}

static Workload *from_bytes(const Problem *problem, const uint8_t *bytes, size_t size) {
    return bytes_workload_new(problem, bytes, size);
}

// ---- The bytes shrink as drawn ones do.

static GPtrArray *sets_of(const Workload *workload) {
    GPtrArray *sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Choices *choices = choices_new();
    g_array_append_vals(choices_add(choices, "input", CHOICE_BYTE)->values, bytes_of(workload)->data,
                        (guint)bytes_of(workload)->size);
    g_ptr_array_add(sets, choices);
    return sets;
}

// The shrinker asks about one workload many times over. Holding on to it keeps its address from being used again.
static const GArray *edits_of(const Workload *workload) {
    static Workload *last;
    static GArray *edits;
    if (last == NULL || last->input != workload->input) {
        workload_free(last);
        last = workload_slice(workload, 0, 0);
        edits = edits != NULL ? g_array_set_size(edits, 0) : g_array_new(FALSE, FALSE, sizeof(ChoiceEdit));
        g_autoptr(GPtrArray) sets = sets_of(workload);
        edits_complete(edits, sets);
    }
    return edits;
}

static Workload *apply_edit(const Workload *workload, const ChoiceEdit *edit) {
    g_autoptr(GPtrArray) sets = sets_of(workload);
    edit_apply(edit, sets);
    const GArray *bytes = ((const Choice *)((const Choices *)sets->pdata[0])->pdata[0])->values;
    g_autoptr(GPtrArray) before = bytes->len == bytes_of(workload)->size ? sets_of(workload) : NULL;
    return before == NULL || choices_are_simpler(sets, before)
               ? bytes_workload_new(workload->problem, bytes->data, bytes->len)
               : NULL;
}

DEFINE_EDIT_REDUCTIONS(bytes_reductions, edits_of, apply_edit);

const CaseKind bytes_cases = {draw, mutate, from_bytes, bytes_reductions};
