// fill.c's streaming stores.

static VEC_TARGET void V(fill_memory)(int32_t *cells, size_t count, int32_t cell) {
    size_t k = 0;
    for (; k < count && (uintptr_t)(cells + k) % VEC_BYTES != 0; k++) {
        cells[k] = cell;
    }
    for (; k + VEC_LANES <= count; k += VEC_LANES) {
        vec_stream(cells + k, vec_all(vec_i32, cell));
    }
    fill_memory_portable(cells + k, count - k, cell);
    iso_finish_streaming();
}
