#include "nav/packed/arcs.h"

#include "common/allocate.h"
#include "nav/network.h"

// The distinct costs, with an open-addressed hash table of their indices.
typedef struct Dictionary {
    const iso_allocator *allocator;
    double *costs;     // room for half as many as there are buckets
    uint32_t *buckets; // an index plus one, or 0
    uint32_t count, bucket_bits;
} Dictionary;

static void dictionary_release(Dictionary *dictionary) {
    iso_release(dictionary->allocator, dictionary->buckets);
    iso_release(dictionary->allocator, dictionary->costs);
}

// Adds the cost if it is new, for which there must be room.
static uint32_t dictionary_index(Dictionary *dictionary, double cost) {
    uint64_t bits = 0;
    memcpy(&bits, &cost, sizeof bits);
    const uint64_t mask = (UINT64_C(1) << dictionary->bucket_bits) - 1;
    uint64_t at = ((bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - dictionary->bucket_bits);
    while (dictionary->buckets[at] != 0 && dictionary->costs[dictionary->buckets[at] - 1] != cost) {
        at = (at + 1) & mask;
    }
    if (dictionary->buckets[at] == 0) {
        dictionary->costs[dictionary->count++] = cost;
        dictionary->buckets[at] = dictionary->count;
    }
    return dictionary->buckets[at] - 1;
}

static bool dictionary_make_room(Dictionary *dictionary) {
    if (dictionary->count < ((size_t)1 << dictionary->bucket_bits) / 2) {
        return true;
    }
    Dictionary old = *dictionary;
    const size_t buckets = (size_t)1 << ++dictionary->bucket_bits;
    dictionary->count = 0;
    dictionary->costs = iso_allocate(dictionary->allocator, buckets / 2, sizeof(double));
    dictionary->buckets = iso_allocate_zeroed(dictionary->allocator, buckets, sizeof(uint32_t));
    const bool ok = dictionary->costs != NULL && dictionary->buckets != NULL;
    for (uint32_t i = 0; ok && i < old.count; i++) {
        dictionary_index(dictionary, old.costs[i]);
    }
    dictionary_release(&old);
    return ok;
}

// Lays out the slots' ranges of arcs, and gives each arc the index of its cost.
static bool index_costs(iso_packed_arcs *arcs, const iso_network *network, const iso_snapper *snapper,
                        Dictionary *dictionary, uint32_t *cost_indices) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < snapper->slot_count; slot++) {
        const uint32_t node = snapper->nodes[slot];
        arcs->starts[slot] = count;
        if (node == ISO_NO_NODE) {
            continue;
        }
        for (uint32_t arc = network->arc_starts[node]; arc < network->arc_starts[node + 1]; arc++) {
            if (!dictionary_make_room(dictionary)) {
                return false;
            }
            cost_indices[count++] = dictionary_index(dictionary, network->arcs[arc].cost);
        }
    }
    arcs->starts[snapper->slot_count] = count;
    return true;
}

static uint32_t bits_to_tell_apart(uint32_t count) {
    return count > 1 ? (uint32_t)iso_highest_bit(count - 1) + 1 : 1;
}

static bool keep_costs(iso_packed_arcs *arcs, const Dictionary *dictionary) {
    arcs->cost_bits = bits_to_tell_apart(dictionary->count);
    arcs->costs = iso_allocate(dictionary->allocator, dictionary->count, sizeof(double));
    for (uint32_t i = 0; arcs->costs != NULL && i < dictionary->count; i++) {
        arcs->costs[i] = dictionary->costs[i];
    }
    return arcs->costs != NULL;
}

static uint32_t *slots_by_node(const iso_snapper *snapper, uint32_t node_count) {
    uint32_t *slots = iso_allocate(&snapper->allocator, node_count, sizeof *slots);
    for (uint32_t slot = 0; slots != NULL && slot < snapper->slot_count; slot++) {
        if (snapper->nodes[slot] != ISO_NO_NODE) {
            slots[snapper->nodes[slot]] = slot;
        }
    }
    return slots;
}

static bool write_records(iso_packed_arcs *arcs, const iso_network *network, const iso_snapper *snapper,
                          const uint32_t *cost_indices) {
    arcs->target_bits = bits_to_tell_apart(snapper->slot_count);
    arcs->record_bytes = (arcs->target_bits + arcs->cost_bits + 7) / 8;
    arcs->records =
        iso_allocate_zeroed(&snapper->allocator, iso_arc_count(network) + sizeof(uint64_t), arcs->record_bytes);
    uint32_t *slots = arcs->records != NULL ? slots_by_node(snapper, network->node_count) : NULL;
    if (slots == NULL) {
        return false;
    }
    uint8_t *out = arcs->records;
    for (uint32_t slot = 0; slot < snapper->slot_count; slot++) {
        const uint32_t first = arcs->starts[slot];
        for (uint32_t i = first; i < arcs->starts[slot + 1]; i++) {
            const iso_arc *arc = &network->arcs[network->arc_starts[snapper->nodes[slot]] + (i - first)];
            const uint64_t record = slots[arc->to] | (uint64_t)cost_indices[i] << arcs->target_bits;
            for (uint32_t byte = 0; byte < arcs->record_bytes; byte++) {
                *out++ = (uint8_t)(record >> (8 * byte));
            }
        }
    }
    iso_release(&snapper->allocator, slots);
    return true;
}

bool iso_pack_arcs(iso_packed_arcs *arcs, const iso_network *network, const iso_snapper *snapper) {
    const iso_allocator *allocator = &snapper->allocator;
    *arcs = (iso_packed_arcs){.starts = iso_allocate(allocator, snapper->slot_count + (size_t)1, sizeof(uint32_t))};
    uint32_t *cost_indices = iso_allocate(allocator, iso_arc_count(network), sizeof *cost_indices);
    Dictionary dictionary = {.allocator = allocator};
    bool ok = arcs->starts != NULL && cost_indices != NULL &&
              index_costs(arcs, network, snapper, &dictionary, cost_indices) && keep_costs(arcs, &dictionary);
    dictionary_release(&dictionary);
    ok = ok && write_records(arcs, network, snapper, cost_indices);
    iso_release(allocator, cost_indices);
    return ok;
}

void iso_release_packed_arcs(iso_packed_arcs *arcs, const iso_allocator *allocator) {
    iso_release(allocator, arcs->costs);
    iso_release(allocator, arcs->records);
    iso_release(allocator, arcs->starts);
}
