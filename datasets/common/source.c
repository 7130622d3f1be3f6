#include "datasets/common/source.h"

#include "datasets/common/array.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#define MAX_UNPACKED_BYTES (UINT64_C(2) << 30)

enum {
    CHUNK_BYTES = 1 << 16
};

static const char lfs_start[] = "version https://git-lfs";

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

struct Source {
    char *path;
    gzFile file;
    uint64_t unpacked;
};

static bool refuse_size(const char *path, GError **error) {
    return FAIL(error, "%s: larger than the limit of 2 GiB unpacked", path);
}

static bool refuse_access(const char *path, GError **error) {
    return FAIL(error, "%s: %s", path, g_strerror(errno));
}

static bool copy_pipe(const char *path, FILE *pipe, FILE *copy, GError **error) {
    char chunk[CHUNK_BYTES];
    for (uint64_t copied = 0; !feof(pipe);) {
        const size_t length = fread(chunk, 1, sizeof chunk, pipe);
        if (ferror(pipe)) {
            return refuse_access(path, error);
        }
        copied += length;
        if (copied > MAX_UNPACKED_BYTES) {
            return refuse_size(path, error);
        }
        if (fwrite(chunk, 1, length, copy) != length || fflush(copy) != 0) {
            return FAIL(error, "%s: cannot keep a temporary copy: %s", path, g_strerror(errno));
        }
    }
    return true;
}

// A pipe can be read only once, but a query file is read for each input, and bench reads everything twice. So a pipe is
// copied to a file without a name, which lasts until exit. Returns a path to that.
static const char *keep_pipe(const char *path, GError **error) {
    static GData *copies;
    if (g_datalist_get_data(&copies, path) != NULL) {
        return g_datalist_get_data(&copies, path);
    }
    g_autoptr(FILE) pipe = g_str_equal(path, "-") ? fdopen(dup(STDIN_FILENO), "rb") : fopen(path, "rbe");
    g_autoptr(FILE) copy = pipe != NULL ? tmpfile() : NULL;
    const int kept = copy != NULL ? fcntl(fileno(copy), F_DUPFD_CLOEXEC, 0) : -1;
    if (kept < 0) {
        refuse_access(path, error);
        return NULL;
    }
    if (!copy_pipe(path, pipe, copy, error)) {
        close(kept);
        return NULL;
    }
    g_datalist_set_data(&copies, path, g_strdup_printf("/dev/fd/%d", kept));
    return g_datalist_get_data(&copies, path);
}

static const char *find_bytes(const char *path, GError **error) {
    GStatBuf status = {0};
    if (g_str_equal(path, "-") || (g_stat(path, &status) == 0 && S_ISFIFO(status.st_mode))) {
        return keep_pipe(path, error);
    }
    return (uint64_t)status.st_size <= MAX_UNPACKED_BYTES || refuse_size(path, error) ? path : NULL;
}

Source *source_open(const char *path, GError **error) {
    const char *bytes = find_bytes(path, error);
    if (bytes == NULL) {
        return NULL;
    }
    gzFile file = gzopen(bytes, "rbe");
    if (file == NULL) {
        refuse_access(path, error);
        return NULL;
    }
    gzbuffer(file, CHUNK_BYTES);
    return g_memdup2(&(Source){.path = g_strdup(path), .file = file}, sizeof(Source));
}

static bool check_not_lfs_start(const char *path, Span start, GError **error) {
    return !span_starts_with(start, lfs_start) ||
           FAIL(error, "%s: this is a Git LFS pointer, not the file itself; run git lfs pull", path);
}

bool check_not_lfs_pointer(const char *path, GError **error) {
    g_autoptr(FILE) file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    char start[sizeof lfs_start];
    return file == NULL || check_not_lfs_start(path, (Span){start, fread(start, 1, sizeof start, file)}, error);
}

bool source_read(Source *source, void *buffer, size_t capacity, size_t *length, GError **error) {
    *length = gzfread(buffer, 1, capacity, source->file);
    const int cause = errno;
    const Span start = {buffer, source->unpacked == 0 ? *length : 0};
    // What Windows programs call "Unicode". No input format starts with these bytes, or with UTF-8's mark.
    if (span_starts_with(start, "\xff\xfe") || span_starts_with(start, "\xfe\xff")) {
        return FAIL(error, "%s: this is UTF-16 text; save the file as UTF-8", source->path);
    }
    if (!check_not_lfs_start(source->path, start, error)) {
        return false;
    }
    if (span_starts_with(start, "\xef\xbb\xbf")) {
        memmove(buffer, (char *)buffer + 3, *length -= 3);
        *length += gzfread((char *)buffer + *length, 1, 3, source->file);
    }
    source->unpacked += *length;
    int status = Z_OK;
    gzerror(source->file, &status);
    if (status == Z_ERRNO || status == Z_MEM_ERROR) {
        return FAIL(error, "%s: %s", source->path, status == Z_ERRNO ? g_strerror(cause) : "out of memory");
    }
    if (status != Z_OK) {
        return FAIL(error, "%s: byte %lld: the gzip data is %s", source->path, (long long)gzoffset(source->file),
                    status == Z_BUF_ERROR ? "truncated" : "corrupt");
    }
    return source->unpacked <= MAX_UNPACKED_BYTES || refuse_size(source->path, error);
}

void source_close(Source *source) {
    gzclose(source->file);
    g_free(source->path);
    g_free(source);
}

char *read_bytes(const char *path, size_t *length, GError **error) {
    g_autoptr(Source) source = source_open(path, error);
    if (source == NULL) {
        return NULL;
    }
    g_auto(Array) bytes = ARRAY_OF(char);
    for (size_t got = CHUNK_BYTES; got == CHUNK_BYTES;) {
        char *room = array_extend(&bytes, CHUNK_BYTES, error);
        if (room == NULL) {
            g_prefix_error(error, "%s: ", path);
            return NULL;
        }
        if (!source_read(source, room, CHUNK_BYTES, &got, error)) {
            return NULL;
        }
        bytes.count -= CHUNK_BYTES - got;
    }
    *length = bytes.count;
    ARRAY_AT(&bytes, char, bytes.count++) = '\0'; // the last chunk was not full
    return g_realloc(g_steal_pointer(&bytes.items), bytes.count);
}

char *read_plain_bytes(const char *path, size_t *length, GError **error) {
    const char *place = (g_file_test(path, G_FILE_TEST_IS_REGULAR) ? find_bytes : keep_pipe)(path, error);
    char *bytes = NULL;
    return place != NULL && g_file_get_contents(place, &bytes, length, error) ? bytes : NULL;
}

size_t read_start(const char *path, void *buffer, size_t capacity) {
    g_autoptr(Source) source = source_open(path, NULL);
    size_t length = 0;
    return source != NULL && source_read(source, buffer, capacity, &length, NULL) ? length : 0;
}

char *read_text(const char *path, size_t *length, GError **error) {
    g_autofree char *text = read_bytes(path, length, error);
    const char *valid_end = NULL;
    if (text != NULL && !g_utf8_validate_len(text, *length, &valid_end)) {
        set_error(error, "%s: line %zu: not UTF-8 text; save the file as UTF-8", path, line_number(text, valid_end));
        return NULL;
    }
    return g_steal_pointer(&text);
}

bool has_extension(const char *path, const char *extension) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(lower, ".gz") && !g_str_equal(extension, ".gz")) {
        lower[strlen(lower) - strlen(".gz")] = '\0';
    }
    return g_str_has_suffix(lower, extension);
}

char *absolute_path(const char *path) {
    char *real = realpath(path, NULL);
    return real != NULL ? real : g_canonicalize_filename(path, NULL);
}

char *relative_path(const char *path, const char *folder) {
    g_autofree char *to = absolute_path(path), *from = absolute_path(folder);
    g_auto(GStrv) down = g_strsplit(to + 1, "/", -1), up = g_strsplit(from + 1, "/", -1);
    size_t shared = 0;
    while (up[shared] != NULL && g_strcmp0(up[shared], down[shared]) == 0) {
        shared++;
    }
    GString *way = g_string_new(NULL);
    for (char **name = up + shared; *name != NULL; name++) {
        g_string_append(way, way->len > 0 ? "/.." : "..");
    }
    for (char **name = down + shared; *name != NULL; name++) {
        g_string_append_printf(way, "%s%s", way->len > 0 ? "/" : "", *name);
    }
    return g_string_free(way->len > 0 ? way : g_string_append_c(way, '.'), FALSE);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *list_folder(const char *path, GError **error) {
    DIR *folder = opendir(path);
    if (folder == NULL) {
        refuse_access(path, error);
        return NULL;
    }
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
        if (entry->d_name[0] != '.') {
            g_ptr_array_add(paths, g_build_filename(path, entry->d_name, NULL));
        }
    }
    closedir(folder);
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}
