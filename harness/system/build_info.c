#include "harness/system/build_info.h"

#include <glib.h>

// In the folder that this program was built in, or else in the installation that it is part of.
static char *find_own(const char *built, const char *installed, const char *name) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program != NULL ? program : "/");
    g_autofree char *worker = g_build_filename(folder, "lib/isobench/worker", NULL);
    g_autofree char *home =
        g_canonicalize_filename(g_file_test(worker, G_FILE_TEST_EXISTS) ? built : installed, folder);
    return g_build_filename(home, name, NULL);
}

char *own_file(const char *name) {
    return find_own("lib/isobench", build_info.library_folder, name);
}

char *include_folder(void) {
    return find_own("include", build_info.include_folder, NULL);
}
