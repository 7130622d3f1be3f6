#include "harness/system/build_info.h"

#include <glib.h>

// In the folder that this program was built in, or else in the installation that it is part of.
static const char *find_own(const char *built, const char *installed, const char *name) {
    const char *program = keep_text(g_file_read_link("/proc/self/exe", NULL));
    const char *folder = folder_of(program != NULL ? program : "/");
    const char *worker = PATH(folder, "lib/isobench/worker");
    return PATH(path_from(g_file_test(worker, G_FILE_TEST_EXISTS) ? built : installed, folder), name);
}

const char *own_file(const char *name) {
    return find_own("lib/isobench", build_info.library_folder, name);
}

const char *include_folder(void) {
    return find_own("include", build_info.include_folder, NULL);
}
