#include "harness/system/build_info.h"

#include <glib.h>

char *beside_program(const char *relative) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program != NULL ? program : "/");
    return g_canonicalize_filename(relative, folder);
}
