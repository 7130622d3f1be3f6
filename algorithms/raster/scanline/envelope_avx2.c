// The envelope of a row, eight parabolas at a time. In place of a stack, whose branches no processor predicts, each
// pass tests every parabola against its two neighbours and packs the survivors.
//
// This is a filter in front of the doubles of envelope.c. Sites are fixed-point, off by at most half a unit, so that
// their differences are exact; the rest is float. A test decides only what its own error cannot reverse. In units:
//
// - A gap between two sites is off by at most 1.
// - A depth d is off by at most d * 2^-21 + 2^19.1 from the sites' rounding, and by 3 * 2^-24 * d from its own.
// - The trace's tolerance is at most 2^17. With the constant errors of two depths, that is less than DEPTH_MARGIN.
#include "raster/scanline/envelope.h"

#if ISO_HAS_AVX2

#include <string.h>

#define DEPTH_MARGIN 0x1p21F
// Outweighs any gap times any depth, and times a gap it is still finite.
#define SENTINEL_DEPTH 0x1p95F

enum {
    SITE_LANES = 8
};

// ---- Packing the lanes of a mask to the front

// For each mask, a byte for each of its lanes.
#define BITS_IN_BYTE(byte) (((byte)*UINT64_C(0x08040201) >> 3 & 0x11111111) % 15)
#define LANE(mask, lane) ((uint64_t)((mask) >> (lane)&1) * (lane) << 8 * BITS_IN_BYTE((mask) % (1U << (lane))))
#define CHOICE(m) (LANE(m, 1) | LANE(m, 2) | LANE(m, 3) | LANE(m, 4) | LANE(m, 5) | LANE(m, 6) | LANE(m, 7))
#define CHOICES_4(m) CHOICE(m), CHOICE((m) + 1), CHOICE((m) + 2), CHOICE((m) + 3)
#define CHOICES_16(m) CHOICES_4(m), CHOICES_4((m) + 4), CHOICES_4((m) + 8), CHOICES_4((m) + 12)
#define CHOICES_64(m) CHOICES_16(m), CHOICES_16((m) + 16), CHOICES_16((m) + 32), CHOICES_16((m) + 48)
static const uint64_t choices[1 << SITE_LANES] = {CHOICES_64(0U), CHOICES_64(64U), CHOICES_64(128U), CHOICES_64(192U)};

ISO_AVX2 static inline __m256i load_lanes(const void *from) {
    return _mm256_loadu_si256(from);
}

ISO_AVX2 static inline void store_lanes(void *to, __m256i values) {
    _mm256_storeu_si256(to, values);
}

ISO_AVX2 static inline void pack_lanes(void *to, __m256i values, uint32_t mask) {
    store_lanes(to, _mm256_permutevar8x32_epi32(values, _mm256_cvtepu8_epi32(_mm_loadu_si64(&choices[mask]))));
}

ISO_AVX2 static inline uint32_t mask_of(__m256i signs) {
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(signs));
}

// Loops run over whole vectors. This is how many entries the last one has packed from beyond the end.
ISO_AVX2 static inline ptrdiff_t surplus(uint32_t last_mask, ptrdiff_t count) {
    return iso_count_bits(last_mask >> ((size_t)(count - 1) % SITE_LANES + 1));
}

// ---- The steps

// The parabolas of a row.
typedef struct coarse_row {
    int32_t *x;
    float *depth;
    int32_t *tags;
    ptrdiff_t count;
} coarse_row;

static int32_t fixed_row(const iso_trace *trace, int32_t y) {
    return (y - trace->rows.first) << trace->fraction_bits;
}

ISO_AVX2 static void locate_avx2(const iso_trace *trace, const iso_located_list *shared) {
    const iso_located_list list = *shared;
    if (list.count == 0) {
        return;
    }
    const iso_vec2 *sites = trace->diagram->sites;
    const __m256d scale = _mm256_set1_pd(trace->scale);
    const __m256d top = _mm256_set1_pd(trace->rows.first);
    const __m256d units = _mm256_set1_pd(1 << trace->fraction_bits);
    // The last vector needs cells that exist.
    store_lanes(list.cells + list.count, _mm256_set1_epi32(list.cells[list.count - 1]));
    for (ptrdiff_t k = 0; k < list.count; k += 4) {
        const int32_t *cells = list.cells + k;
        const __m256d even = _mm256_mul_pd(_mm256_loadu2_m128d(&sites[cells[2]].x, &sites[cells[0]].x), scale);
        const __m256d odd = _mm256_mul_pd(_mm256_loadu2_m128d(&sites[cells[3]].x, &sites[cells[1]].x), scale);
        const __m256d y = _mm256_sub_pd(_mm256_unpackhi_pd(even, odd), top);
        _mm_storeu_si128((__m128i *)(list.x + k),
                         _mm256_cvtpd_epi32(_mm256_mul_pd(_mm256_unpacklo_pd(even, odd), units)));
        _mm_storeu_si128((__m128i *)(list.y + k), _mm256_cvtpd_epi32(_mm256_mul_pd(y, units)));
    }
}

ISO_AVX2 static inline coarse_row project_row(const iso_trace *trace, iso_cross_section section,
                                              const iso_workspace *work) {
    const iso_located_list list = *section.list;
    const coarse_row all = {work->coarse_x, work->coarse_depth, work->tags, list.count};
    const __m256i row = _mm256_set1_epi32(fixed_row(trace, section.y));
    __m256i places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    for (ptrdiff_t k = 0; k < all.count; k += SITE_LANES) {
        const __m256 below = _mm256_cvtepi32_ps(_mm256_sub_epi32(load_lanes(list.y + k), row));
        store_lanes(all.x + k, load_lanes(list.x + k));
        _mm256_storeu_ps(all.depth + k, _mm256_mul_ps(below, below));
        store_lanes(all.tags + k, section.splits ? places : load_lanes(list.cells + k));
        places = _mm256_add_epi32(places, _mm256_set1_epi32(SITE_LANES));
    }
    return all;
}

ISO_AVX2 static inline void place_sentinels(const iso_trace *trace, coarse_row row) {
    const double units = 1 << trace->fraction_bits;
    row.x[-1] = (int32_t)(trace->low.x * units) - 1;
    row.depth[-1] = SENTINEL_DEPTH;
    store_lanes(row.x + row.count, _mm256_set1_epi32((int32_t)(trace->high.x * units) + 1));
    _mm256_storeu_ps(row.depth + row.count, _mm256_set1_ps(SENTINEL_DEPTH));
}

// The opposite of envelope.c's is_hidden, for eight parabolas from k. Both gaps are taken at their largest, which
// adds at most twice the depth to each product. Lowering the depth by 2^-18 of itself covers all relative errors.
ISO_AVX2 static inline uint32_t may_show(coarse_row row, ptrdiff_t k) {
    const __m256i one = _mm256_set1_epi32(1);
    const __m256i x = load_lanes(row.x + k);
    const __m256 before = _mm256_cvtepi32_ps(_mm256_sub_epi32(_mm256_add_epi32(x, one), load_lanes(row.x + k - 1)));
    const __m256 after = _mm256_cvtepi32_ps(_mm256_sub_epi32(_mm256_add_epi32(load_lanes(row.x + k + 1), one), x));
    const __m256 depth = _mm256_loadu_ps(row.depth + k);
    const __m256 lowered = depth * (1 - 0x1p-18F) - DEPTH_MARGIN;
    const __m256 excess = after * (lowered - _mm256_loadu_ps(row.depth + k - 1)) +
                          before * (lowered - _mm256_loadu_ps(row.depth + k + 1));
    const __m256 allowed = before * after * (before + after) + 4 * depth;
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(excess, allowed, _CMP_LE_OQ));
}

// Tests and packing are separate loops, so that no load has to wait for the address of a store that a test decides.
ISO_AVX2 static inline coarse_row sift_row(coarse_row row, uint8_t *masks) {
    const size_t vectors = ((size_t)row.count + SITE_LANES - 1) / SITE_LANES;
    for (size_t v = 0; v < vectors; v++) {
        masks[v] = (uint8_t)may_show(row, (ptrdiff_t)v * SITE_LANES);
    }
    ptrdiff_t kept = 0;
    for (size_t v = 0; v < vectors; v++) {
        const uint32_t shown = masks[v];
        const __m256i x = load_lanes(row.x + v * SITE_LANES);
        const __m256i depth = load_lanes(row.depth + v * SITE_LANES);
        const __m256i tags = load_lanes(row.tags + v * SITE_LANES);
        pack_lanes(row.x + kept, x, shown);
        pack_lanes(row.depth + kept, depth, shown);
        pack_lanes(row.tags + kept, tags, shown);
        kept += iso_count_bits(shown);
    }
    row.count = kept - surplus(masks[vectors - 1], row.count);
    return row;
}

ISO_AVX2 static inline __m256 magnitude(__m256 values) {
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), values);
}

// The first pixel after each of eight edges from k. `uncertain` marks the edges that are within their error of a
// pixel, as all are across a gap of a few units. The error has the depths' and the gap's part in the offset; the limit
// leaves two units for the middle's.
ISO_AVX2 static inline __m256i pixels_after(coarse_row row, ptrdiff_t k, int32_t bits, __m256i *uncertain) {
    const int32_t pixel = 1 << bits;
    const __m256i x = load_lanes(row.x + k);
    const __m256i gap = _mm256_sub_epi32(load_lanes(row.x + k + 1), x);
    const __m256 slope = 0.5F / (float)pixel / _mm256_cvtepi32_ps(_mm256_max_epi32(gap, _mm256_set1_epi32(1)));
    const __m256 left = _mm256_loadu_ps(row.depth + k);
    const __m256 right = _mm256_loadu_ps(row.depth + k + 1);
    const __m256 offset = (right - left) * slope;
    const __m256 error =
        ((left + right) * 0x1p-19F + 2 * DEPTH_MARGIN + magnitude(offset) * (4 * (float)pixel)) * slope;
    // Half a pixel on, the nearest integer is the ceiling. Whole pixels stay out of the floats.
    const __m256i middle =
        _mm256_add_epi32(_mm256_add_epi32(x, _mm256_set1_epi32(pixel / 2)), _mm256_srli_epi32(gap, 1));
    const __m256 fraction = _mm256_cvtepi32_ps(_mm256_and_si256(middle, _mm256_set1_epi32(pixel - 1)));
    const __m256 rest = fraction * (1 / (float)pixel) + offset;
    const __m256 nearest = _mm256_round_ps(rest, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
    const __m256 limit = _mm256_set1_ps(0.5F - 2 / (float)pixel);
    *uncertain = _mm256_castps_si256(_mm256_cmp_ps(magnitude(rest - nearest) + error, limit, _CMP_NLT_UQ));
    return _mm256_add_epi32(_mm256_srav_epi32(middle, _mm256_set1_epi32(bits)), _mm256_cvttps_epi32(nearest));
}

ISO_AVX2 static inline int32_t list_set_bits(const uint8_t *masks, ptrdiff_t bit_count, int32_t *places) {
    int32_t count = 0;
    for (ptrdiff_t first = 0; first < bit_count; first += 64) {
        uint64_t word = 0;
        memcpy(&word, masks + first / 8, sizeof word);
        for (word = _bzhi_u64(word, (uint32_t)(bit_count - first < 64 ? bit_count - first : 64)); word != 0;
             word &= word - 1) {
            places[count++] = (int32_t)first + iso_lowest_bit(word);
        }
    }
    return count;
}

// Sets the edges and counts the suspects. Sets `clear` to -1 where an edge is only a guess.
ISO_AVX2 static inline int32_t cut_avx2(const iso_trace *trace, coarse_row row, const iso_workspace *work) {
    int32_t *ends = work->ends;
    int32_t *clear = work->clear;
    uint8_t *masks = work->masks;
    const int32_t bits = trace->fraction_bits;
    const __m256i width = _mm256_set1_epi32(trace->rows.width);
    const __m256i one_lane_on = _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6);
    __m256i carried = _mm256_setzero_si256();
    const ptrdiff_t last = row.count - 1;
    for (ptrdiff_t k = 0; k < last; k += SITE_LANES) {
        __m256i uncertain;
        const __m256i pixels = pixels_after(row, k, bits, &uncertain);
        const __m256i edges = _mm256_min_epi32(_mm256_max_epi32(pixels, _mm256_setzero_si256()), width);
        store_lanes(ends + k, edges);
        store_lanes(clear + k, _mm256_or_si256(edges, uncertain));
        const __m256i moved = _mm256_permutevar8x32_epi32(edges, one_lane_on);
        const __m256i out_of_order = _mm256_cmpgt_epi32(_mm256_blend_epi32(moved, carried, 1), edges);
        masks[(size_t)k / SITE_LANES] = (uint8_t)mask_of(_mm256_or_si256(out_of_order, uncertain));
        carried = moved;
    }
    ends[last] = clear[last] = trace->rows.width;
    return list_set_bits(masks, last, work->suspects);
}

ISO_AVX2 static iso_row_draft draft_avx2(const iso_trace *trace, iso_cross_section section, iso_workspace *work) {
    if (section.list->count == 0) {
        return iso_draft_closely(trace, section, work);
    }
    coarse_row row = project_row(trace, section, work);
    place_sentinels(trace, row);
    for (int32_t hidden = section.hidden; !iso_are_few(hidden, (int32_t)row.count);) {
        const ptrdiff_t count = row.count;
        row = sift_row(row, work->masks);
        place_sentinels(trace, row);
        hidden = (int32_t)(count - row.count) / 8; // about what the next pass would find
    }
    const int32_t count = (int32_t)row.count;
    const int32_t suspect_count = cut_avx2(trace, row, work);
    // Sites that are too close together for the filter.
    if (suspect_count > SITE_LANES + count / 4) {
        return iso_draft_closely(trace, section, work);
    }
    const iso_row_draft found = {section.y, iso_cells_of_tags(section, work, row.tags, count), count, suspect_count};
    for (int32_t i = 0; i < suspect_count; i++) {
        const int32_t k = work->suspects[i];
        if (work->clear[k] < 0) {
            const iso_edge edge = iso_edge_between(trace, &found, k, k + 1);
            work->ends[k] = edge.first;
            work->clear[k] = edge.end;
        }
    }
    return found;
}

ISO_AVX2 static inline void pack_sites(iso_located_list *to, __m256i cells, __m256i x, __m256i y, uint32_t mask) {
    pack_lanes(to->cells + to->count, cells, mask);
    pack_lanes(to->x + to->count, x, mask);
    pack_lanes(to->y + to->count, y, mask);
    to->count += iso_count_bits(mask);
}

// A site that rounds onto the row goes both ways.
ISO_AVX2 static void split_avx2(const iso_trace *trace, int32_t y, const int8_t *shown, iso_located_list *list,
                                iso_located_list *upper) {
    const iso_located_list whole = *list;
    iso_located_list up = {upper->cells, upper->x, upper->y, 0};
    iso_located_list down = {whole.cells, whole.x, whole.y, 0};
    const __m256i just_above = _mm256_set1_epi32(fixed_row(trace, y) - 1);
    const __m256i just_below = _mm256_set1_epi32(fixed_row(trace, y) + 1);
    uint32_t upwards = 0;
    uint32_t downwards = 0;
    for (ptrdiff_t k = 0; k < whole.count; k += SITE_LANES) {
        const __m256i cells = load_lanes(whole.cells + k);
        const __m256i xs = load_lanes(whole.x + k);
        const __m256i ys = load_lanes(whole.y + k);
        const uint32_t both = (uint32_t)_mm_movemask_epi8(_mm_loadu_si64(shown + k));
        upwards = both | mask_of(_mm256_cmpgt_epi32(just_below, ys));
        downwards = both | mask_of(_mm256_cmpgt_epi32(ys, just_above));
        pack_sites(&up, cells, xs, ys, upwards);
        pack_sites(&down, cells, xs, ys, downwards);
    }
    upper->count = up.count - (int32_t)surplus(upwards, whole.count);
    list->count = down.count - (int32_t)surplus(downwards, whole.count);
}

const iso_envelope_steps iso_avx2_envelope_steps = {locate_avx2, draft_avx2, split_avx2};

#endif
