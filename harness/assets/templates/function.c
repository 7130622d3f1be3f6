// Old against new, for a function from bytes to bytes. Put your own code in place of these two.
//
//     isobench verify function [FILE...] --plugin @NAME@.c
//     isobench bench function [FILE...] --plugin @NAME@.c -o results
//
// Other sources and libraries go into --cflags, as in --cflags 'src/unpack.c -Isrc -lz'.
#include <isobench/function.h>

// The first is the reference. Both count lines.
ISO_FUNCTION(old_code, input, output) {
    uint64_t lines = 0;
    for (size_t i = 0; i < input.size; i++) {
        lines += input.data[i] == '\n';
    }
    // iso_write takes bytes and their number, iso_reserve gives room to write into, and iso_reject refuses the input.
    ISO_WRITE(output, lines);
}

ISO_FUNCTION(new_code, input, output) {
    uint64_t lines = 0;
    const uint8_t *end = input.data + input.size;
    for (const uint8_t *at = input.data; (at = (const uint8_t *)memchr(at, '\n', (size_t)(end - at))) != NULL; at++) {
        lines++;
    }
    ISO_WRITE(output, lines);
}
