#include "isobench/base.h"

#include "common/vector.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <malloc.h>
#endif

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

static iso_cpu iso_default_cpu(void) {
    const char *choice = getenv("ISOBENCH_CPU");
    const iso_cpu best = iso_best_cpu();
    if (choice != NULL && strcmp(choice, "portable") == 0) {
        return ISO_CPU_PORTABLE;
    }
    return choice != NULL && strcmp(choice, "simd128") == 0 && best == ISO_CPU_AVX2 ? ISO_CPU_SIMD128 : best;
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
