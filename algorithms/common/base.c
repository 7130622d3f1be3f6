#include "isobench/base.h"

#include "common/platform.h"

#include <stdlib.h>
#include <string.h>

static void *iso_default_allocate(void *user, size_t size, size_t alignment) {
    (void)user;
    return iso_system_allocate(size, alignment);
}

static void iso_default_release(void *user, void *block) {
    (void)user;
    iso_system_release(block);
}

static iso_cpu iso_default_cpu(void) {
#if ISO_HAS_AVX2
    const char *choice = getenv("ISOBENCH_CPU");
    const bool forced_portable = choice != NULL && strcmp(choice, "portable") == 0;
    if (!forced_portable && iso_cpu_has_avx2()) {
        return ISO_CPU_AVX2;
    }
#endif
    return ISO_CPU_PORTABLE;
}

iso_context iso_default_context(void) {
    return (iso_context){
        .allocator = {iso_default_allocate, iso_default_release, NULL}, .threads = 1, .cpu = iso_default_cpu()};
}

const char *iso_status_text(iso_status status) {
    switch (status) {
    case ISO_OK:
        return "success";
    case ISO_OUT_OF_MEMORY:
        return "out of memory";
    case ISO_INVALID_ARGUMENT:
        return "invalid argument";
    case ISO_TOO_LARGE:
        return "input too large";
    }
    return "unknown status";
}
