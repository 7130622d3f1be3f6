// What all of libisobench shares: status codes, the allocator hook and the context.
#ifndef ISOBENCH_BASE_H
#define ISOBENCH_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Whether a call could do its work. Finding no pixel or no path is an answer, not a failure.
typedef enum iso_status {
    ISO_OK = 0,
    ISO_OUT_OF_MEMORY = 1,
    ISO_INVALID_ARGUMENT = 2,
    ISO_TOO_LARGE = 3,
} iso_status;

// Every allocation of the library goes through this. With several threads, both functions must be thread-safe.
typedef struct iso_allocator {
    // Returns NULL on failure. The size is above 0 and the alignment is a power of two.
    void *(*allocate)(void *user, size_t size, size_t alignment);
    // Never called with NULL.
    void (*release)(void *user, void *block);
    void *user;
} iso_allocator;

typedef enum iso_cpu {
    ISO_CPU_PORTABLE = 0,
    ISO_CPU_AVX2 = 1,    // with BMI1, BMI2 and POPCNT
    ISO_CPU_SIMD128 = 2, // SSE4.2 with POPCNT, NEON, or WebAssembly's vectors
} iso_cpu;

// The means that a call may use. No answer depends on them. Objects copy what they need of it.
typedef struct iso_context {
    iso_allocator allocator;
    int32_t threads; // at least 1; ignored in a build without OpenMP
    iso_cpu cpu;     // may be lowered from AVX2 to SIMD128 to PORTABLE, never raised
} iso_context;

// The C library's allocator, one thread and the best code path of this processor, or a lower one if the
// environment says ISOBENCH_CPU=simd128 or ISOBENCH_CPU=portable.
iso_context iso_default_context(void);

// A few words in lower case, such as "out of memory".
const char *iso_status_text(iso_status status);

#ifdef __cplusplus
}
#endif

#endif
