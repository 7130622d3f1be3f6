#include "harness/worker/lane.h"

#include "harness/model/fault.h"
#include "harness/system/heap.h"

#include <glib.h>
#include <stdlib.h>

#define MARGIN ((size_t)FENCE_ALIGNMENT)
// A decompressor may reserve a thousand times its input, and never touch it.
#define MOST_POISONED ((size_t)1 << 22)

static size_t room(const Lane *lane) {
    return lane->buffer.size - 2 * MARGIN - lane->kept;
}

static bool is_poisoned(const uint8_t *margin) {
    return margin[0] == POISON && memcmp(margin, margin + 1, MARGIN - 1) == 0;
}

static void check_margins(Lane *lane) {
    const iso_output *output = &lane->output;
    lane->overran = lane->overran || output->size > output->capacity || !is_poisoned(output->data - MARGIN) ||
                    !is_poisoned(output->data + output->capacity);
}

static bool move_output(Lane *lane, size_t capacity) {
    Fence buffer;
    const bool opened = capacity < SIZE_MAX / 4 && fence_open(&buffer, lane->kept + capacity + 2 * MARGIN);
    if (opened) {
        heap_overlook_pages(buffer.pages, buffer.pages_size);
        memset(buffer.bytes, POISON, MARGIN);
        if (lane->output.data != NULL) {
            memcpy(buffer.bytes + MARGIN, lane->output.data - lane->kept, lane->kept + lane->output.size);
        }
        fence_close(&lane->buffer);
        lane->buffer = buffer;
        lane->output.data = (uint8_t *)buffer.bytes + MARGIN + lane->kept;
    }
    return opened;
}

static void grow(iso_output *output, size_t more) {
    Lane *lane = (Lane *)output;
    if (lane->watched) {
        check_margins(lane);
    }
    const size_t wanted = output->size + MIN(more, SIZE_MAX / 2);
    if (wanted > room(lane) && !move_output(lane, MAX(wanted, 2 * room(lane)))) {
        g_printerr("there is no memory for an answer of %zu bytes\n", wanted);
        abort();
    }
    if (lane->watched) {
        memset(output->data + output->size, POISON, MIN(more, MOST_POISONED));
        memset(output->data + wanted, POISON, MARGIN);
    }
    output->capacity = lane->watched ? wanted : room(lane);
}

bool lane_open(Lane *lane, size_t capacity) {
    *lane = (Lane){.output = {.capacity = capacity, .grow = grow}, .promised = capacity};
    if (!move_output(lane, capacity)) {
        return false;
    }
    memset(lane->output.data, POISON, capacity + MARGIN);
    return true;
}

bool lane_widen(Lane *lane, size_t answer, size_t spare) {
    const size_t wanted = MAX(answer, lane->promised) + spare;
    if (wanted > room(lane)) {
        lane->output.size = 0;
        if (!move_output(lane, wanted)) {
            return false;
        }
        memset(lane->output.data, POISON, wanted + MARGIN);
    }
    lane->output.capacity = room(lane);
    return true;
}

uint8_t *lane_rewind(Lane *lane) {
    lane->output.data -= lane->kept;
    lane->kept = 0;
    lane->output.capacity = room(lane);
    return lane->output.data;
}

void lane_watch(Lane *lane, size_t capacity, bool whole) {
    const size_t first = whole ? 0 : capacity;
    memset(lane->output.data + first, POISON, capacity - first + MARGIN);
    lane->output.capacity = capacity;
    lane->watched = true;
}

void lane_reject(Lane *lane) {
    const Answer rejection = fault_answer(FAULT_REJECTED);
    lane->output.rejected = false;
    lane->output.size = 0;
    iso_write(&lane->output, rejection.bytes, rejection.size);
}

bool lane_stayed_inside(Lane *lane) {
    check_margins(lane);
    lane->watched = false;
    lane->output.capacity = room(lane);
    return !lane->overran;
}
