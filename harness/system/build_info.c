#include "harness/system/build_info.h"

#include <glib.h>

char *beside_program(const char *relative) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program != NULL ? program : "/");
    return g_canonicalize_filename(relative, folder);
}

char *include_folder(void) {
    g_autofree char *installed = beside_program(build_info.include_folder);
    g_autofree char *header = g_build_filename(installed, "isobench/plugin.h", NULL);
    return g_file_test(header, G_FILE_TEST_EXISTS) ? g_steal_pointer(&installed) : g_strdup(build_info.source_headers);
}
