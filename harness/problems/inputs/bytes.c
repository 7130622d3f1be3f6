#include "harness/problems/inputs/bytes.h"

#include "datasets/common/number.h"
#include "datasets/common/source.h"
#include "harness/problems/drawn/values.h"

iso_bytes *bytes_input_new(const void *bytes, size_t size, GError **error) {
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

Workload *bytes_workload_new(const Problem *problem, const void *bytes, size_t size) {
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

const InputKind bytes_kind = {
    .size_unit = "byte",
    .file = "input.bin",
    .expand_path = expand_path,
    .load = load,
    .generate = generate,
    .release = g_free,
    .pack = pack,
    .unpack = unpack,
    .size = input_size,
    .describe = describe_input,
    .write = write_input,
};
