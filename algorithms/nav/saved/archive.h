// The bytes of a saved router: a header, and then numbers and arrays as they lie in memory, all little-endian.
//
//   0  "isoroute"    8  version    12  kind    16  size of the whole    24  checksum of all from 64 on    32  zeros
//
// Each array starts at a multiple of 64, and so ends the whole. One list of calls measures, writes or reads them, so
// that the three cannot disagree.
#ifndef ISOBENCH_NAV_SAVED_ARCHIVE_H
#define ISOBENCH_NAV_SAVED_ARCHIVE_H

#include "isobench/base.h"

enum {
    ISO_ARCHIVE_VERSION = 1,
    ISO_ARCHIVE_BLOCK = 64,
};

typedef enum iso_archive_kind {
    ISO_ARCHIVE_HIERARCHY = 1,
    ISO_ARCHIVE_LABELS = 2,
} iso_archive_kind;

// With neither `in` nor `out`, it only measures.
typedef struct iso_archive {
    const uint8_t *in;
    uint8_t *out;
    uint64_t size, used;
    bool failed; // it sticks: numbers are then 0, and arrays NULL
} iso_archive;

static inline iso_archive iso_archive_writer(void *bytes) {
    return (iso_archive){.out = bytes, .used = ISO_ARCHIVE_BLOCK};
}

// Writes the header, unless it only measures, and returns the size; or 0 if that is too large, or on a big-endian
// processor.
size_t iso_archive_finish(iso_archive *archive, iso_archive_kind kind);

// Has failed already unless the header and the checksum are right, and the bytes start at a multiple of 8.
iso_archive iso_archive_reader(const void *bytes, size_t size, iso_archive_kind kind);

// Whether nothing failed and nothing is left over.
bool iso_archive_was_read(const iso_archive *archive);

// Each returns what it was given, or when reading, what it found. An array then points into the bytes.
uint32_t iso_archive_number(iso_archive *archive, uint32_t number);
double iso_archive_real(iso_archive *archive, double real);
void *iso_archive_array(iso_archive *archive, void *array, uint64_t count, uint32_t item_size);

// Of a whole number of blocks.
uint64_t iso_archive_checksum(const uint8_t *bytes, size_t size);

#endif
