// A plug-in of an interface version that does not exist yet.
#include <isobench/plugin.h>

__attribute__((constructor)) static void enter(void) {
    static iso_entry entry = {.version = ISO_PLUGIN_VERSION + 1};
    isobench_registry = &entry;
}
