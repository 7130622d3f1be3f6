// Runs to pixels. A loop over the pixels of each run would mispredict once a run, which costs more than its stores.
// So every run stores RUN_START pixels, in a buffer of negative marks. A pixel that is still a mark is then at least
// that far into its run, and so equals the pixel that far before it.

// Run k is not later than the run of pixel `first`. Returns the run of the stretch's last pixel.
static VEC_INLINE ptrdiff_t V(store_starts)(const iso_row_runs *runs, ptrdiff_t k, ptrdiff_t first, ptrdiff_t length,
                                            int32_t *starts) {
    const int32_t *cells = runs->cells;
    const int32_t *ends = runs->ends;
    while (ends[k] <= first) {
        k++;
    }
    for (ptrdiff_t x = 0; x < length; x = ends[k++] - first) {
        const vec_i32 cell = vec_all(vec_i32, cells[k]);
        for (ptrdiff_t i = 0; i < RUN_START; i += VEC_LANES) {
            vec_at(vec_i32, starts + x + i) = cell;
        }
    }
    return k - 1;
}

// Fills the gaps among the starts, and makes them marks again.
static VEC_INLINE void V(write_stretch)(int32_t *starts, ptrdiff_t length, int32_t *pixels, bool streaming) {
    vec_i32 recent[RUN_START / VEC_LANES] = {{0}};
    for (ptrdiff_t x = 0; x < length; x += LINE_PIXELS) {
        if (!streaming) {
            ISO_PREFETCH((const void *)((uintptr_t)(pixels + x) + RUN_STRETCH * sizeof *pixels));
        }
        vec_i32 line[LINE_PIXELS / VEC_LANES];
        ISO_UNROLL(4)
        for (ptrdiff_t i = 0; i < LINE_PIXELS; i += VEC_LANES) {
            const vec_i32 given = vec_at(vec_i32, starts + x + i);
            vec_at(vec_i32, starts + x + i) = vec_all(vec_i32, -1);
            vec_i32 *before = &recent[i % RUN_START / VEC_LANES];
            line[i / VEC_LANES] = *before = vec_if_negative_i32(given, *before, given);
        }
        ISO_UNROLL(4)
        for (ptrdiff_t i = 0; i < LINE_PIXELS; i += VEC_LANES) {
            if (streaming) {
                vec_stream(pixels + x + i, line[i / VEC_LANES]);
            } else {
                vec_at(vec_i32, pixels + x + i) = line[i / VEC_LANES];
            }
        }
    }
}

// Streaming stores must fill whole cache lines, so the pixels before the first line and after the last go singly.
static VEC_TARGET void V(expand_row)(const iso_row_runs *runs, int32_t *row, bool streaming) {
    const ptrdiff_t width = runs->ends[runs->count - 1];
    const ptrdiff_t unaligned = (ptrdiff_t)(-(uintptr_t)row / sizeof *row % (streaming ? LINE_PIXELS : VEC_LANES));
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
    _Alignas(64) int32_t starts[RUN_STRETCH + RUN_START];
    memset(starts, 0xff, (size_t)(width < RUN_STRETCH ? width : RUN_STRETCH) * sizeof *starts);
    for (ptrdiff_t first = head; first < last; first += RUN_STRETCH) {
        const ptrdiff_t length = last - first < RUN_STRETCH ? last - first : RUN_STRETCH;
        k = V(store_starts)(runs, k, first, length, starts);
        if (streaming) {
            V(write_stretch)(starts, length, row + first, true);
        } else {
            V(write_stretch)(starts, length, row + first, false);
        }
    }
    expand_singly(runs, 0, 0, head, row);
    expand_singly(runs, k, last, width, row);
}
