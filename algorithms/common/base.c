#include "isobench/base.h"

#include "common/vector.h"

#include <stdlib.h>
#include <string.h>

static void *iso_default_allocate(void *user, size_t size, size_t alignment) {
    (void)user;
#ifdef _WIN32
    return _aligned_malloc(size, alignment);
#else
    // C11 wants a multiple of the alignment.
    const size_t rounded = (size + alignment - 1) & ~(alignment - 1);
    return alignment <= alignof(max_align_t) ? malloc(size) : rounded < size ? NULL : aligned_alloc(alignment, rounded);
#endif
}

static void iso_default_release(void *user, void *block) {
    (void)user;
#ifdef _WIN32
    _aligned_free(block);
#else
    free(block);
#endif
}

iso_context iso_default_context(void) {
    const char *choice = getenv("ISOBENCH_CPU");
    iso_cpu cpu = iso_best_cpu();
    if (choice != NULL && strcmp(choice, "portable") == 0) {
        cpu = ISO_CPU_PORTABLE;
    } else if (choice != NULL && strcmp(choice, "simd128") == 0 && cpu == ISO_CPU_AVX2) {
        cpu = ISO_CPU_SIMD128;
    }
    return (iso_context){.allocator = {iso_default_allocate, iso_default_release, NULL}, .threads = 1, .cpu = cpu};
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
