// All that depends on the compiler or the system, but for vector.h. There are three branches: GCC and Clang, MSVC, and
// plain C11 for any other compiler. -DISO_MSVC and -DISO_PLAIN_C ask for the last two. All give the same answers.
#ifndef ISOBENCH_COMMON_PLATFORM_H
#define ISOBENCH_COMMON_PLATFORM_H

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define ISO_PRAGMA(...) _Pragma(#__VA_ARGS__)

// A single file comes without the project's compiler flags. A fused multiply-add rounds once where the contracts round
// twice, and fast math changes answers at will.
#ifdef ISO_SINGLE_FILE
#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#error "libisobench needs exact arithmetic: build this file without -ffast-math or /fp:fast"
#elif defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)
#elif defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("fp-contract=off")
#else
#pragma STDC FP_CONTRACT OFF
#endif
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function" // helpers of headers, which only other platforms or families call
#endif
#endif

// What each branch defines:
//   ISO_ALWAYS_INLINE, ISO_NEVER_INLINE, ISO_LIKELY(condition), ISO_PREFETCH(address)
//   ISO_UNROLL(times)    before a loop
//   ISO_OPAQUE(integer)  makes the optimiser forget what it knows of a variable
//   iso_lowest_bit, iso_highest_bit  the place of a bit, from 0; one must be set
//   iso_count_bits

#if defined(_MSC_VER) && defined(_WIN64) && !defined(ISO_PLAIN_C) && !defined(ISO_MSVC)
#define ISO_MSVC
#endif

#if defined(__GNUC__) && (__GNUC__ >= 9 || defined(__clang__)) && !defined(ISO_PLAIN_C) && !defined(ISO_MSVC)

#define ISO_GNU_C
#define ISO_ALWAYS_INLINE inline __attribute__((always_inline))
#define ISO_NEVER_INLINE __attribute__((noinline))
#define ISO_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define ISO_PREFETCH(address) __builtin_prefetch(address)
#define ISO_UNROLL(times) ISO_PRAGMA(GCC unroll times)
#define ISO_OPAQUE(integer) __asm__("" : "+r"(integer))

static inline int32_t iso_lowest_bit(uint64_t bits) {
    return __builtin_ctzll(bits);
}

static inline int32_t iso_highest_bit(uint64_t bits) {
    return 63 - __builtin_clzll(bits);
}

static inline int32_t iso_count_bits(uint64_t bits) {
    return __builtin_popcountll(bits);
}

#else

#define ISO_LIKELY(condition) (condition)
#define ISO_PREFETCH(address) ((void)(address))
#define ISO_UNROLL(times)
#define ISO_OPAQUE(integer) ((void)0)

// MSVC's own __popcnt64 does not ask whether the processor has the instruction.
static inline int32_t iso_count_bits(uint64_t bits) {
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (int32_t)(((bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * UINT64_C(0x0101010101010101) >> 56);
}

#ifdef ISO_MSVC

#include <intrin.h>
#undef __forceinline // a keyword, which MinGW's headers hide
#define ISO_ALWAYS_INLINE __forceinline
#define ISO_NEVER_INLINE __declspec(noinline)

static inline int32_t iso_lowest_bit(uint64_t bits) {
    unsigned long place = 0;
    _BitScanForward64(&place, bits);
    return (int32_t)place;
}

static inline int32_t iso_highest_bit(uint64_t bits) {
    unsigned long place = 0;
    _BitScanReverse64(&place, bits);
    return (int32_t)place;
}

#else

#define ISO_ALWAYS_INLINE inline
#define ISO_NEVER_INLINE

static inline int32_t iso_lowest_bit(uint64_t bits) {
    return iso_count_bits(~bits & (bits - 1));
}

static inline int32_t iso_highest_bit(uint64_t bits) {
    for (int32_t shift = 1; shift < 64; shift *= 2) {
        bits |= bits >> shift;
    }
    return iso_count_bits(bits) - 1;
}

#endif
#endif

// Byte order needs no branch: compilers turn these into one load on little-endian processors.
static inline uint32_t iso_load_little_32(const uint8_t *bytes) {
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint64_t iso_load_little_64(const uint8_t *bytes) {
    return iso_load_little_32(bytes) | (uint64_t)iso_load_little_32(bytes + 4) << 32;
}

// Returns false if the product does not fit.
static inline bool iso_multiply_sizes(size_t a, size_t b, size_t *product) {
    *product = a * b;
    return b == 0 || a <= SIZE_MAX / b;
}

// The alignment of malloc. MSVC's C has no max_align_t.
typedef union iso_most_aligned {
    long double real;
    long long integer;
    void *pointer;
} iso_most_aligned;

// A parallel region uses either context->threads threads or one. Any other size makes the runtime drop threads, and
// their replacements are not pinned. Loop counters are signed, for MSVC.
#ifdef _OPENMP
#include <omp.h>
#define ISO_OMP(...) ISO_PRAGMA(omp __VA_ARGS__)
#define ISO_THREAD_NUMBER() omp_get_thread_num()
#define ISO_TEAM_SIZE() omp_get_num_threads()
#else
#define ISO_OMP(...)
#define ISO_THREAD_NUMBER() 0
#define ISO_TEAM_SIZE() 1
#endif

#endif
