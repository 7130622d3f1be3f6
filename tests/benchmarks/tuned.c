// The plug-in of isobench.ini: the library's variant that -DTUNED names, built from the sources that are given with it.
#include <isobench/plugin.h>

#ifndef TUNED
#define TUNED iso_walkable_row_sweep_variant
#endif

extern const iso_variant TUNED; // NOLINT(readability-redundant-declaration): plugin.h does not declare them all

static iso_variant variants[1];

// The built-in one has the name already.
__attribute__((constructor)) static void copy_variant(void) {
    variants[0] = TUNED;
    variants[0].name = "tuned";
}

ISO_PLUGIN(variants)
