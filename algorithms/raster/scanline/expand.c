// A loop over the pixels of each run would mispredict once a run, which costs more than its stores.
#include "raster/scanline/expand.h"

#include "common/platform.h"

#include <string.h>

enum {
    LINE_PIXELS = 16, // pixels in a cache line
};

// Run k is not later than the run of pixel x.
static void expand_singly(const iso_row_runs *runs, ptrdiff_t k, ptrdiff_t x, ptrdiff_t end, int32_t *row) {
    for (; x < end; x++) {
        while (runs->ends[k] <= x) {
            k++;
        }
        row[x] = runs->cells[k];
    }
}

// Each run stores whole blocks, mostly one, and the next run overwrites the excess.
static void expand_portable(const iso_row_runs *runs, int32_t *row) {
    const int32_t *cells = runs->cells;
    const int32_t *ends = runs->ends;
    const ptrdiff_t width = ends[runs->count - 1];
    ptrdiff_t k = 0;
    ptrdiff_t x = 0;
    for (; ends[k] + LINE_PIXELS <= width; k++) {
        const int32_t cell = cells[k];
        const ptrdiff_t end = ends[k];
        do {
            for (ptrdiff_t i = 0; i < LINE_PIXELS; i++) {
                row[x + i] = cell;
            }
            x += LINE_PIXELS;
        } while (x < end);
        x = end;
    }
    expand_singly(runs, k, x, width, row);
}

#if ISO_HAS_AVX2

enum {
    RUN_LANES = 8,
    RUN_STRETCH = 512, // pixels at a time: few enough to drain to memory while the next are made
};

// With AVX2, every run stores one vector at its start, in a buffer of negative marks. A pixel that is still a mark is
// then at least eight pixels into its run, and so equals the same lane of the vector before it.

// Run k is not later than the run of pixel `first`. Returns the run of the stretch's last pixel.
ISO_AVX2 static inline ptrdiff_t store_starts(const iso_row_runs *runs, ptrdiff_t k, ptrdiff_t first, ptrdiff_t length,
                                              int32_t *starts) {
    const int32_t *cells = runs->cells;
    const int32_t *ends = runs->ends;
    while (ends[k] <= first) {
        k++;
    }
    for (ptrdiff_t x = 0; x < length; x = ends[k++] - first) {
        _mm256_storeu_si256((__m256i *)(starts + x), _mm256_set1_epi32(cells[k]));
    }
    return k - 1;
}

// Fills the gaps in a vector of starts from the vector before it, and makes it marks again.
ISO_AVX2 static inline __m256 next_vector(__m256 previous, int32_t *starts) {
    const __m256 given = _mm256_load_ps((const float *)starts);
    _mm256_store_si256((__m256i *)starts, _mm256_set1_epi32(-1));
    return _mm256_blendv_ps(given, previous, given);
}

// Streaming stores must fill whole cache lines, so the pixels before the first line and after the last go singly.
ISO_AVX2 static ISO_ALWAYS_INLINE void expand_vectors(const iso_row_runs *runs, int32_t *row, bool streaming) {
    const ptrdiff_t width = runs->ends[runs->count - 1];
    const ptrdiff_t unaligned = (ptrdiff_t)(-(uintptr_t)row / sizeof *row % (streaming ? LINE_PIXELS : RUN_LANES));
    const ptrdiff_t head = unaligned < width ? unaligned : width;
    const ptrdiff_t last = width - (width - head) % LINE_PIXELS;
    // Those go last, when their lines have arrived: a store that waits for memory holds up all later ones.
    if (head > 0) {
        ISO_PREFETCH(row);
    }
    if (last < width) {
        ISO_PREFETCH(row + last);
    }
    ptrdiff_t k = 0;
    _Alignas(64) int32_t starts[RUN_STRETCH + RUN_LANES];
    memset(starts, 0xff, (size_t)(width < RUN_STRETCH ? width : RUN_STRETCH) * sizeof *starts);
    for (ptrdiff_t first = head; first < last; first += RUN_STRETCH) {
        const ptrdiff_t length = last - first < RUN_STRETCH ? last - first : RUN_STRETCH;
        k = store_starts(runs, k, first, length, starts);
        float *pixels = (float *)(row + first);
        __m256 high = _mm256_setzero_ps();
        for (ptrdiff_t x = 0; x < length; x += LINE_PIXELS) {
            const __m256 low = next_vector(high, starts + x);
            high = next_vector(low, starts + x + RUN_LANES);
            if (streaming) {
                _mm256_stream_ps(pixels + x, low);
                _mm256_stream_ps(pixels + x + RUN_LANES, high);
            } else {
                ISO_PREFETCH((const void *)((uintptr_t)(pixels + x) + RUN_STRETCH * sizeof *row));
                _mm256_store_ps(pixels + x, low);
                _mm256_store_ps(pixels + x + RUN_LANES, high);
            }
        }
    }
    expand_singly(runs, 0, 0, head, row);
    expand_singly(runs, k, last, width, row);
}

ISO_AVX2 static void expand_avx2(const iso_row_runs *runs, int32_t *row) {
    expand_vectors(runs, row, false);
}

ISO_AVX2 static void expand_streaming(const iso_row_runs *runs, int32_t *row) {
    expand_vectors(runs, row, true);
}

#endif

void iso_finish_expanding(void) {
#if ISO_HAS_AVX2
    _mm_sfence();
#endif
}

iso_expander *iso_choose_expander(iso_cpu cpu, iso_rows rows) {
#if ISO_HAS_AVX2
    if (cpu == ISO_CPU_AVX2) {
        return iso_outgrows_caches(rows) ? expand_streaming : expand_avx2;
    }
#endif
    (void)cpu;
    (void)rows;
    return expand_portable;
}
