// isobench verify function --plugin crc32.c --cflags '-O2 -lz -ldeflate'
#include <isobench/function.h>
#include <libdeflate.h>
#include <zlib.h>

ISO_FUNCTION(zlib, input, output) {
    const uint32_t crc = (uint32_t)crc32_z(0, input.data, input.size);
    ISO_WRITE(output, crc);
}

ISO_FUNCTION(libdeflate, input, output) {
    const uint32_t crc = libdeflate_crc32(0, input.data, input.size);
    ISO_WRITE(output, crc);
}
