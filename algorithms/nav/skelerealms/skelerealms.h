// What both skelerealms variants keep: the network, and the unbalanced trees that Skelerealms grows over it.
#ifndef ISOBENCH_NAV_SKELEREALMS_H
#define ISOBENCH_NAV_SKELEREALMS_H

#include "nav/network_copy.h"

// Node numbers, or ISO_NO_NODE.
typedef struct iso_skelerealms_links {
    uint32_t parent, children[2];
    uint32_t axis;
} iso_skelerealms_links;

typedef struct iso_skelerealms {
    iso_network_copy network;
    iso_skelerealms_links *links; // by node; the root of a world is its first node
} iso_skelerealms;

// Makes an iso_skelerealms, as an iso_variant's state. Only routing needs the arcs.
iso_status iso_skelerealms_create(const iso_network *network, bool connected, const iso_context *context, void **state);
void iso_skelerealms_free(void *state);

// What Skelerealms takes for the nearest node, or ISO_NO_NODE.
uint32_t iso_skelerealms_nearest(const iso_skelerealms *trees, const iso_location *location);

#endif
