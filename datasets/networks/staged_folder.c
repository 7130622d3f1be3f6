// The files are written to a hidden folder inside the target, and then moved up. So the target itself stays in place,
// also if it is a mount point, a link or the working folder.
#include "datasets/networks/staged_folder.h"

#include "datasets/common/output.h"
#include "datasets/common/source.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

static const char seal_name[] = ".isobench-checksum";
static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

struct StagedFolder {
    char *path;
    char *stage, *fresh, *former; // the hidden folder, and those in it for the new and the old files
    bool is_new;
    FILE *stream;
    sigset_t signal_mask;
};

static bool cannot_write(const StagedFolder *folder, GError **error) {
    return FAIL(error, "%s: cannot write: %s", folder->path, g_strerror(errno));
}

static bool hash_file(GChecksum *checksum, const char *path) {
    FILE *stream = fopen(path, "rbe");
    if (stream == NULL) {
        return false;
    }
    guchar block[16384];
    while (!feof(stream) && !ferror(stream)) {
        g_checksum_update(checksum, block, (gssize)fread(block, 1, sizeof block, stream));
    }
    const bool ok = !ferror(stream);
    fclose(stream);
    return ok;
}

static guint count_entries(const char *path) {
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    guint count = 0;
    while (listing != NULL && g_dir_read_name(listing) != NULL) {
        count++;
    }
    return count;
}

// Returns false at anything that we would not have written: a link, a device, or a hidden entry of a subfolder.
static bool hash_folder(GChecksum *checksum, const char *path, bool is_top) {
    g_autoptr(GPtrArray) entries = list_folder(path, NULL);
    bool ok = entries != NULL && (is_top || entries->len == count_entries(path));
    for (guint i = 0; ok && i < entries->len; i++) {
        const char *entry = g_ptr_array_index(entries, i);
        const char *name = strrchr(entry, '/');
        g_checksum_update(checksum, (const guchar *)name, (gssize)strlen(name) + 1);
        GStatBuf status;
        ok = g_lstat(entry, &status) == 0 &&
             (S_ISDIR(status.st_mode) ? hash_folder(checksum, entry, false)
                                      : S_ISREG(status.st_mode) && hash_file(checksum, entry));
    }
    g_checksum_update(checksum, (const guchar *)"", 1);
    return ok;
}

static char *seal_of(const char *path) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    return hash_folder(checksum, path, true) ? g_strdup(g_checksum_get_string(checksum)) : NULL;
}

bool staged_folder_is_unchanged(const char *path) {
    g_autofree char *seal_path = g_build_filename(path, seal_name, NULL);
    g_autofree char *stored = NULL;
    g_autofree char *actual = g_file_get_contents(seal_path, &stored, NULL, NULL) ? seal_of(path) : NULL;
    return actual != NULL && g_str_equal(actual, stored);
}

static bool check_replaceable(const char *path, GError **error) {
    g_autoptr(GPtrArray) entries = list_folder(path, error);
    if (entries == NULL || entries->len == 0) {
        return entries != NULL;
    }
    return staged_folder_is_unchanged(path) ||
           FAIL(error,
                "%s: the folder holds files that isobench did not write, or that have changed since; choose a "
                "new or empty one",
                path);
}

StagedFolder *staged_folder_open(const char *path, GError **error) {
    g_autoptr(StagedFolder) folder = g_new0(StagedFolder, 1);
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
        sigaddset(&held, ending_signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, &held, &folder->signal_mask);
    folder->path = g_strdup(path);
    folder->is_new = !g_file_test(path, G_FILE_TEST_EXISTS);
    if (!make_folder(path, error) || !check_replaceable(path, error)) {
        return NULL;
    }
    g_autofree char *stage = g_build_filename(path, ".isobench-XXXXXX", NULL);
    if (g_mkdtemp(stage) == NULL) {
        cannot_write(folder, error);
        return NULL;
    }
    folder->stage = g_steal_pointer(&stage);
    folder->fresh = g_build_filename(folder->stage, "new", NULL);
    folder->former = g_build_filename(folder->stage, "old", NULL);
    return make_folder(folder->fresh, error) && make_folder(folder->former, error) ? g_steal_pointer(&folder) : NULL;
}

// A signal that is ignored, as under nohup, is pending all the same while it is blocked.
static bool is_interrupted(void) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
        struct sigaction action;
        if (sigismember(&pending, ending_signals[i]) && sigaction(ending_signals[i], NULL, &action) == 0 &&
            action.sa_handler != SIG_IGN) {
            return true;
        }
    }
    return false;
}

static bool end_file(StagedFolder *folder, GError **error) {
    FILE *stream = g_steal_pointer(&folder->stream);
    const bool had_failed = stream != NULL && ferror(stream);
    if (stream != NULL && (fclose(stream) != 0 || had_failed)) {
        return cannot_write(folder, error);
    }
    return !is_interrupted() || FAIL(error, "%s: interrupted", folder->path);
}

FILE *staged_folder_next_file(StagedFolder *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder->fresh, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (end_file(folder, error) && make_folder(parent, error) && (folder->stream = fopen(path, "wbxe")) == NULL) {
        set_error(error, "%s: cannot write %s: %s", folder->path, name, g_strerror(errno));
    }
    return folder->stream;
}

static bool move_entries(const char *from, const char *to) {
    g_autoptr(GPtrArray) entries = list_folder(from, NULL);
    bool ok = entries != NULL;
    for (guint i = 0; ok && i < entries->len; i++) {
        const char *entry = g_ptr_array_index(entries, i);
        g_autofree char *target = g_build_filename(to, strrchr(entry, '/'), NULL);
        ok = g_rename(entry, target) == 0;
    }
    return ok;
}

bool staged_folder_commit(StagedFolder *folder, GError **error) {
    // Checked again, as writing takes a while.
    if (!end_file(folder, error) || !check_replaceable(folder->path, error)) {
        return false;
    }
    g_autofree char *seal = seal_of(folder->fresh);
    g_autofree char *seal_path = g_build_filename(folder->path, seal_name, NULL);
    const bool is_cleared = seal != NULL && move_entries(folder->path, folder->former);
    if (is_cleared && move_entries(folder->fresh, folder->path) && write_file(seal_path, seal, strlen(seal), NULL)) {
        return true;
    }
    cannot_write(folder, error);
    if (is_cleared) {
        move_entries(folder->path, folder->fresh);
    }
    move_entries(folder->former, folder->path);
    return false;
}

void staged_folder_free(StagedFolder *folder) {
    if (folder->stream != NULL) {
        fclose(folder->stream);
    }
    if (folder->stage != NULL) {
        remove_folder(folder->stage);
    }
    if (folder->is_new) {
        rmdir(folder->path); // which only an empty one allows
    }
    pthread_sigmask(SIG_SETMASK, &folder->signal_mask, NULL);
    g_free(folder->path);
    g_free(folder->stage);
    g_free(folder->fresh);
    g_free(folder->former);
    g_free(folder);
}
