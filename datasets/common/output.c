#include "datasets/common/output.h"

#include "datasets/common/source.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

struct Output {
    char *name;       // for messages
    char *target;     // with links resolved, so that a link stays one
    char *unfinished; // NULL when writing in place
    FILE *stream;
    Output *next;
};

static Output *volatile open_outputs;
static int early_flush_failure; // an errno

static ssize_t write_packed(void *file, const char *bytes, size_t length) {
    return (ssize_t)gzfwrite(bytes, 1, length, file);
}

static int close_packed(void *file) {
    return gzclose(file) == Z_OK ? 0 : EOF;
}

static FILE *open_packed(int descriptor) {
    gzFile file = gzdopen(descriptor, "wb");
    const cookie_io_functions_t functions = {.write = write_packed, .close = close_packed};
    return file != NULL ? fopencookie(file, "w", functions) : NULL;
}

static FILE *open_beside_target(Output *output, const GStatBuf *existing) {
    g_autofree char *folder = g_path_get_dirname(output->target);
    g_autofree char *unfinished = g_build_filename(folder, ".isobench-XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(unfinished, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return NULL;
    }
    output->unfinished = g_steal_pointer(&unfinished);
    if (existing != NULL) {
        fchmod(descriptor, existing->st_mode & 0777);
    }
    return has_extension(output->name, ".gz") ? open_packed(descriptor) : fdopen(descriptor, "wb");
}

Output *output_open(const char *path, GError **error) {
    g_autoptr(Output) output = g_new0(Output, 1);
    output->next = open_outputs;
    open_outputs = output;
    if (path == NULL || g_str_equal(path, "-")) {
        output->name = g_strdup("standard output");
        output->stream = stdout;
        return g_steal_pointer(&output);
    }
    output->name = g_strdup(path);
    GStatBuf status;
    const bool exists = g_stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        output->stream = fopen(path, "wbe");
    } else {
        output->target = exists ? realpath(path, NULL) : g_strdup(path);
        output->stream = output->target != NULL ? open_beside_target(output, exists ? &status : NULL) : NULL;
    }
    if (output->stream == NULL) {
        set_error(error, "%s: cannot write: %s", path, g_strerror(errno));
        return NULL;
    }
    return g_steal_pointer(&output);
}

FILE *output_stream(Output *output) {
    return output->stream;
}

void output_flush(FILE *stream) {
    if (fflush(stream) != 0 && stream == stdout) {
        early_flush_failure = errno;
    }
}

bool output_commit(Output *output, GError **error) {
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    if (written && output->stream != stdout) {
        written = fclose(g_steal_pointer(&output->stream)) == 0;
    }
    if (written && output->unfinished != NULL) {
        written = g_rename(output->unfinished, output->target) == 0;
    }
    if (!written) {
        const int cause = output->stream == stdout && early_flush_failure != 0 ? early_flush_failure : errno;
        return FAIL(error, "%s: cannot write: %s", output->name, g_strerror(cause));
    }
    g_clear_pointer(&output->unfinished, g_free);
    return true;
}

void output_free(Output *output) {
    if (output->stream != NULL && output->stream != stdout) {
        fclose(output->stream);
    }
    if (output->unfinished != NULL) {
        unlink(output->unfinished);
    }
    Output *volatile *link = &open_outputs;
    while (*link != output) {
        link = &(*link)->next;
    }
    *link = output->next;
    g_free(output->name);
    g_free(output->target);
    g_free(output->unfinished);
    g_free(output);
}

void output_abandon_all(void) {
    for (const Output *output = open_outputs; output != NULL; output = output->next) {
        if (output->unfinished != NULL) {
            unlink(output->unfinished);
        }
    }
}

bool check_not_overwritten(const char *input, const char *output, GError **error) {
    GStatBuf read;
    GStatBuf written;
    const bool same = input != NULL && output != NULL && g_stat(input, &read) == 0 && g_stat(output, &written) == 0 &&
                      S_ISREG(read.st_mode) && read.st_dev == written.st_dev && read.st_ino == written.st_ino;
    return !same || FAIL(error, "%s: this is also an input, which would be lost; write to another file", output);
}

bool write_file(const char *path, const void *bytes, size_t length, GError **error) {
    g_autoptr(Output) output = output_open(path, error);
    if (output == NULL) {
        return false;
    }
    if (length > 0) {
        fwrite(bytes, 1, length, output->stream);
    }
    return output_commit(output, error);
}

bool make_folder(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           FAIL(error, "%s: cannot make the folder: %s", path, g_strerror(errno));
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *place) {
    remove(path);
    return 0;
}

void remove_folder(const char *path) {
    const int open_folders = 16;
    nftw(path, remove_entry, open_folders, FTW_DEPTH | FTW_PHYS);
}
