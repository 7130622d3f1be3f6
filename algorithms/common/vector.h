// Vectors of 128 bits (SSE4.2, NEON, WebAssembly) and of 256 (AVX2), from one source. A kernel is written once, in a
// file that common/each_width.h includes for each width. It uses GCC's and Clang's operators on vectors, and the
// operations here for what those lack. Other compilers get only the portable C that stands beside every kernel.
#ifndef ISOBENCH_COMMON_VECTOR_H
#define ISOBENCH_COMMON_VECTOR_H

#include "common/platform.h"
#include "isobench/base.h"

// ISO_128 and ISO_AVX2 mark functions that may run only on that code path.
#if defined(ISO_GNU_C) && defined(__x86_64__)
#include <immintrin.h>
#define ISO_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define ISO_128 __attribute__((target("sse4.2,popcnt")))
#define VEC_BY_UNIT(x86, neon, wasm) x86
#elif defined(ISO_GNU_C) && defined(__AARCH64EL__) && defined(__ARM_NEON)
#include <arm_neon.h>
#define ISO_128
#define VEC_BY_UNIT(x86, neon, wasm) neon
#elif defined(ISO_GNU_C) && defined(__wasm__)
#include <wasm_simd128.h>
#define ISO_128 __attribute__((target("simd128")))
#define VEC_BY_UNIT(x86, neon, wasm) wasm
#endif

// On Windows, GCC may move 32-byte vectors as if the stack were aligned to them (its bug 54412). These assembler macros
// make such moves unaligned ones, which cost the same.
#if defined(ISO_AVX2) && (defined(_WIN32) || defined(__CYGWIN__)) && !defined(__clang__)
__asm__(".ifndef .Liso_unaligned; .set .Liso_unaligned, 1\n"
        ".macro vmovdqa operands:vararg; vmovdqu \\operands; .endm\n"
        ".macro vmovaps operands:vararg; vmovups \\operands; .endm\n"
        ".macro vmovapd operands:vararg; vmovupd \\operands; .endm\n"
        ".endif");
#endif

// ---- Choosing a code path

#if defined(ISO_AVX2)
#define ISO_IF_AVX2(...) __VA_ARGS__
#define ISO_IF_128(...) __VA_ARGS__
#elif defined(ISO_128)
#define ISO_IF_AVX2(...)
#define ISO_IF_128(...) __VA_ARGS__
#else
#define ISO_IF_AVX2(...)
#define ISO_IF_128(...)
#endif

// clang-format off
// The best code path of this processor.
static inline iso_cpu iso_best_cpu(void) {
#ifdef ISO_AVX2
    if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt")) {
        return ISO_CPU_PORTABLE;
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")) {
        return ISO_CPU_AVX2;
    }
#endif
    return ISO_IF_128(true ? ISO_CPU_SIMD128 :) ISO_CPU_PORTABLE;
}

// One of name_avx2, name_128 and name_portable.
#define ISO_FOR_CPU(cpu, name) \
    ((void)(cpu), ISO_IF_AVX2((cpu) == ISO_CPU_AVX2 ? name##_avx2 :) \
                  ISO_IF_128((cpu) == ISO_CPU_SIMD128 ? name##_128 :) name##_portable)

// Defines those three from `name`, which is always inlined and takes the code path, a constant, before the arguments.
#define ISO_COMPILE_FOR_EACH_CPU(name, parameters, ...) \
    ISO_IF_AVX2(static ISO_AVX2 void name##_avx2 parameters { name(ISO_CPU_AVX2, __VA_ARGS__); }) \
    ISO_IF_128(static ISO_128 void name##_128 parameters { name(ISO_CPU_SIMD128, __VA_ARGS__); }) \
    static void name##_portable parameters { name(ISO_CPU_PORTABLE, __VA_ARGS__); }

// A thread calls this after its last vec_stream, so that other threads see what it has written.
static inline void iso_finish_streaming(void) {
    ISO_IF_AVX2(_mm_sfence();)
}

// ---- Within a kernel. Where there are three forms, they are for x86, NEON and WebAssembly.

// A kernel's functions are VEC_TARGET or VEC_INLINE, and V gives them a name for each width.
#define V(name) VEC_BY_WIDTH(name##_avx2, name##_128)
#define VEC_TARGET VEC_BY_WIDTH(ISO_AVX2, ISO_128)
#define VEC_INLINE ISO_ALWAYS_INLINE VEC_TARGET

#define VEC_BYTES VEC_BY_WIDTH(32, 16)
#define VEC_SHORTS VEC_BY_WIDTH(16, 8)
#define VEC_LANES VEC_BY_WIDTH(8, 4)
#define VEC_DOUBLES VEC_BY_WIDTH(4, 2)

#define VEC_OF(type) __typeof__(__typeof__(type) __attribute__((vector_size(VEC_BYTES))))
#define vec_u8 VEC_OF(uint8_t)
#define vec_i16 VEC_OF(int16_t)
#define vec_u16 VEC_OF(uint16_t)
#define vec_i32 VEC_OF(int32_t)
#define vec_u32 VEC_OF(uint32_t)
#define vec_i64 VEC_OF(int64_t)
#define vec_f32 VEC_OF(float)
#define vec_f64 VEC_OF(double)

#define vec_raw VEC_BY_UNIT(VEC_BY_WIDTH(__m256i, __m128i), uint8x16_t, v128_t)
#define VEC_X86(name) VEC_BY_WIDTH(_mm256_##name, _mm_##name)
#define VEC_PAIR(x86, neon, wasm, a, b) \
    VEC_BY_UNIT(VEC_X86(x86)((vec_raw)(a), (vec_raw)(b)), neon(a, b), wasm((vec_raw)(a), (vec_raw)(b)))

// The vector at any address, to read or to assign. Operations may evaluate their arguments more than once.
#define vec_at(type, address) (((struct __attribute__((packed, may_alias)) { __typeof__(type) value; } *)(address))->value)
#define vec_all(type, value) ((value) - (type){0})
#define vec_lane_numbers() VEC_BY_WIDTH(((vec_u32){0, 1, 2, 3, 4, 5, 6, 7}), ((vec_u32){0, 1, 2, 3}))

// 16 bytes for the low half of a wide vector, and 16 for the high half. A narrow one has only the first.
#define vec_load_halves(type, low, high) \
    VEC_BY_WIDTH((type)_mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)(low))), \
                                               _mm_loadu_si128((const __m128i *)(high)), 1), vec_at(type, low))

// Each reads half a vector's bytes.
#define VEC_X86_HALF(address) VEC_BY_WIDTH(_mm_loadu_si128, _mm_loadl_epi64)((const __m128i *)(address))
#define vec_widen_i8(address) ((vec_i16)VEC_BY_UNIT(VEC_X86(cvtepi8_epi16)(VEC_X86_HALF(address)), \
    vmovl_s8(vld1_s8((const int8_t *)(address))), wasm_i16x8_load8x8(address)))
#define vec_widen_u16(address) ((vec_u32)VEC_BY_UNIT(VEC_X86(cvtepu16_epi32)(VEC_X86_HALF(address)), \
    vmovl_u16(vld1_u16(address)), wasm_u32x4_load16x4(address)))

// Stores past the caches, at an aligned address. ARM's processors notice such a stream by themselves.
#define vec_stream(address, values) VEC_BY_UNIT(VEC_X86(stream_ps)((float *)(address), (vec_f32)(values)), \
    vec_at(vec_i32, address) = (values), vec_at(vec_i32, address) = (values))

// ---- Arithmetic

#define vec_min_i16(a, b) ((vec_i16)VEC_PAIR(min_epi16, vminq_s16, wasm_i16x8_min, a, b))
#define vec_max_i16(a, b) ((vec_i16)VEC_PAIR(max_epi16, vmaxq_s16, wasm_i16x8_max, a, b))
#define vec_min_i32(a, b) ((vec_i32)VEC_PAIR(min_epi32, vminq_s32, wasm_i32x4_min, a, b))
#define vec_max_i32(a, b) ((vec_i32)VEC_PAIR(max_epi32, vmaxq_s32, wasm_i32x4_max, a, b))
#define vec_min_u32(a, b) ((vec_u32)VEC_PAIR(min_epu32, vminq_u32, wasm_u32x4_min, a, b))
#define vec_saturated_difference(a, b) ((vec_i16)VEC_PAIR(subs_epi16, vqsubq_s16, wasm_i16x8_sub_sat, a, b))

// a < b ? a : b and a > b ? a : b, also for NaN.
#define vec_min_f32(a, b) ((vec_f32)VEC_BY_UNIT(VEC_X86(min_ps)(a, b), vbslq_f32(vcltq_f32(a, b), a, b), \
    wasm_f32x4_pmin((vec_raw)(b), (vec_raw)(a))))
#define vec_max_f32(a, b) ((vec_f32)VEC_BY_UNIT(VEC_X86(max_ps)(a, b), vbslq_f32(vcgtq_f32(a, b), a, b), \
    wasm_f32x4_pmax((vec_raw)(b), (vec_raw)(a))))
#define vec_min_f64(a, b) ((vec_f64)VEC_BY_UNIT(VEC_X86(min_pd)(a, b), vbslq_f64(vcltq_f64(a, b), a, b), \
    wasm_f64x2_pmin((vec_raw)(b), (vec_raw)(a))))
#define vec_max_f64(a, b) ((vec_f64)VEC_BY_UNIT(VEC_X86(max_pd)(a, b), vbslq_f64(vcgtq_f64(a, b), a, b), \
    wasm_f64x2_pmax((vec_raw)(b), (vec_raw)(a))))

#define vec_magnitude(a) ((vec_f32)((vec_i32)(a) & INT32_MAX))
#define vec_root(a) ((vec_f32)VEC_BY_UNIT(VEC_X86(sqrt_ps)(a), vsqrtq_f32(a), wasm_f32x4_sqrt((vec_raw)(a))))
// From signed integers, and to the nearest. Past their range the result is some integer.
#define vec_to_float(a) __builtin_convertvector((vec_i32)(a), vec_f32)
#define vec_round(a) ((vec_u32)VEC_BY_UNIT(VEC_X86(cvtps_epi32)(a), vcvtnq_s32_f32(a), \
    wasm_i32x4_trunc_sat_f32x4(wasm_f32x4_nearest((vec_raw)(a)))))

// x * x + y * y, for the two signed halves of each 32-bit lane.
#define VEC_NEON_DOT(a, b) vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b))
#define vec_sums_of_squares(a) ((vec_u32)VEC_PAIR(madd_epi16, VEC_NEON_DOT, wasm_i32x4_dot_i16x8, a, a))

// ---- Tests

// signs < 0 ? a : b.
#define VEC_SELECT(mask, a, b) ((b) ^ (((a) ^ (b)) & (mask)))
#define vec_if_negative_i32(signs, a, b) ((vec_i32)VEC_BY_UNIT( \
    VEC_X86(blendv_ps)((vec_f32)(b), (vec_f32)(a), (vec_f32)(signs)), \
    VEC_SELECT((signs) >> 31, a, b), VEC_SELECT((signs) >> 31, a, b)))
#define vec_if_negative_i64(signs, a, b) ((vec_i64)VEC_BY_UNIT( \
    VEC_X86(blendv_pd)((vec_f64)(b), (vec_f64)(a), (vec_f64)(signs)), \
    VEC_SELECT((signs) >> 63, a, b), VEC_SELECT((signs) >> 63, a, b)))

#define vec_is_zero(a) VEC_BY_UNIT(VEC_BY_WIDTH(_mm256_testz_si256, _mm_testz_si128)((vec_raw)(a), (vec_raw)(a)), \
    (vmaxvq_u32((uint32x4_t)(a)) == 0), !wasm_v128_any_true((vec_raw)(a)))

// A bit for each 32-bit lane of a comparison, and for each byte of one.
#define vec_lane_bits(a) ((uint32_t)VEC_BY_UNIT(VEC_X86(movemask_ps)((vec_f32)(a)), \
    vaddvq_u32((vec_u32)(a) & 1 << vec_lane_numbers()), wasm_i32x4_bitmask((vec_raw)(a))))
#define vec_powers_of_two() ((vec_u8)vec_all(VEC_OF(uint64_t), UINT64_C(0x8040201008040201)))
#define VEC_NEON_BITS(a) vaddvq_u16((uint16x8_t)vzip1q_u8(a, vextq_u8(a, a, 8)))
#define vec_byte_bits(a) ((uint32_t)VEC_BY_UNIT(VEC_X86(movemask_epi8)((vec_raw)(a)), \
    VEC_NEON_BITS((vec_u8)(a) & vec_powers_of_two()), wasm_i8x16_bitmask((vec_raw)(a))))

// ---- Moving lanes. Unless a comment says otherwise, each half of a wide vector acts as a narrow one.

// The bytes of `table` at places from 0 to 15, and zero for places from 128.
#define vec_look_up(table, places) ((vec_u8)VEC_PAIR(shuffle_epi8, vqtbl1q_u8, wasm_i8x16_swizzle, table, places))

// 32-bit lanes by number: a's, and then b's.
#ifdef __clang__
#define VEC_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define VEC_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (vec_i32){__VA_ARGS__})
#endif

#define vec_even_lanes(a, b) ((vec_i32)VEC_BY_WIDTH(_mm256_shuffle_ps((vec_f32)(a), (vec_f32)(b), 0x88), \
    VEC_SHUFFLE((vec_f32)(a), (vec_f32)(b), 0, 2, 4, 6)))
#define vec_odd_lanes(a, b) ((vec_i32)VEC_BY_WIDTH(_mm256_shuffle_ps((vec_f32)(a), (vec_f32)(b), 0xdd), \
    VEC_SHUFFLE((vec_f32)(a), (vec_f32)(b), 1, 3, 5, 7)))

// Pairs of a's and b's 16-bit lanes, from the first four and from the last four.
#define VEC_WASM_ZIP_LOW(a, b) wasm_i16x8_shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11)
#define VEC_WASM_ZIP_HIGH(a, b) wasm_i16x8_shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15)
#define vec_zip_low(a, b) ((vec_i16)VEC_PAIR(unpacklo_epi16, vzip1q_s16, VEC_WASM_ZIP_LOW, a, b))
#define vec_zip_high(a, b) ((vec_i16)VEC_PAIR(unpackhi_epi16, vzip2q_s16, VEC_WASM_ZIP_HIGH, a, b))

// Two comparisons as one of half as wide lanes. The first undoes the order that zipping makes; the second has all of
// a before b.
#define VEC_NEON_NARROW(a, b) vuzp1q_u8((vec_raw)(a), (vec_raw)(b))
#define vec_narrow_32(a, b) ((vec_i16)VEC_PAIR(packs_epi32, VEC_NEON_NARROW, wasm_i16x8_narrow_i32x4, a, b))
#define vec_narrow_16(a, b) \
    ((vec_u8)VEC_BY_WIDTH(_mm256_permute4x64_epi64(_mm256_packs_epi16((vec_raw)(a), (vec_raw)(b)), 0xd8), \
                          VEC_PAIR(packs_epi16, VEC_NEON_NARROW, wasm_i8x16_narrow_i16x8, a, b)))

// The last lane of `before`, and then all but the last of the whole vector.
#define vec_previous_lanes(before, a) \
    VEC_BY_WIDTH(VEC_SHUFFLE(before, a, 7, 8, 9, 10, 11, 12, 13, 14), VEC_SHUFFLE(before, a, 3, 4, 5, 6))

// Sets every lane of a vec_u32 to the least of the whole vector.
#define VEC_FOLD(a, w, x, y, z) (a) = vec_min_u32(a, \
    VEC_BY_WIDTH(VEC_SHUFFLE(a, a, w, x, y, z, (w) ^ 4, (x) ^ 4, (y) ^ 4, (z) ^ 4), VEC_SHUFFLE(a, a, w, x, y, z)))
#define vec_spread_least(a) \
    (VEC_FOLD(a, 1, 0, 3, 2), VEC_FOLD(a, 2, 3, 0, 1), VEC_BY_WIDTH(VEC_FOLD(a, 4, 5, 6, 7), (void)0))

// The lanes of a whole vec_u32 in an order: 8 bytes that number them if it is wide, or else 16 that number its bytes.
#define vec_reorder(a, order) ((vec_u32)VEC_BY_WIDTH( \
    _mm256_permutevar8x32_epi32((vec_raw)(a), _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(order)))), \
    vec_look_up((vec_u8)(a), vec_at(vec_u8, order))))
// clang-format on

#endif
