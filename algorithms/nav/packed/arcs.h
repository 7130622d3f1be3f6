// The packed layout of the arcs, between the slots of a snapper. Nothing is rounded: each distinct cost is stored once,
// and an arc is its target and the index of its cost, in as few bytes as hold both.
#ifndef ISOBENCH_NAV_PACKED_ARCS_H
#define ISOBENCH_NAV_PACKED_ARCS_H

#include "nav/snapper.h"

typedef struct iso_packed_arcs {
    uint32_t *starts; // slot s has the records from starts[s] up to starts[s + 1]
    uint8_t *records; // little-endian, the target in the low bits; padded, so that eight bytes can always be read
    double *costs;    // in order of first use, which keeps a region's costs together
    uint32_t record_bytes, target_bits, cost_bits;
} iso_packed_arcs;

// Release the arcs after a failure too.
bool iso_pack_arcs(iso_packed_arcs *arcs, const iso_network *network, const iso_snapper *snapper);
void iso_release_packed_arcs(iso_packed_arcs *arcs, const iso_allocator *allocator);

// Compilers make one load of this. The bits above the record's own belong to the next.
static inline uint64_t iso_read_record(const uint8_t *at) {
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
}

#endif
