// isobench bench function FILE.zz... --plugin uncompress.c --cflags '-O2 -lz -ldeflate' -o results
#include <isobench/function.h>
#include <libdeflate.h>
#include <zlib.h>

ISO_FUNCTION(zlib, input, output) {
    uLongf size = 1032 * input.size; // the most that deflate can expand to
    output->rejected = uncompress(iso_reserve(output, size), &size, input.data, input.size) != Z_OK;
    output->size = size;
}

ISO_FUNCTION(libdeflate, input, output) {
    struct libdeflate_decompressor *state = libdeflate_alloc_decompressor();
    size_t size = 1032 * input.size;
    output->rejected =
        libdeflate_zlib_decompress(state, input.data, input.size, iso_reserve(output, size), size, &size);
    output->size = size;
    libdeflate_free_decompressor(state);
}
