// Times a variant's `update` as a game would use it: an area is switched on or off, and the index is told.
#include "harness/problems/walkable/walkable.h"

enum {
    AREA_COUNT = 256,
    AREA_SEED = 1,
};

typedef struct UpdateProbe {
    const iso_variant *variant;
    Room *room; // a copy, as a worker's mask is read-only
    void *state;
    iso_rect areas[AREA_COUNT];
    size_t area_count;
} UpdateProbe;

static void end(void *data) {
    UpdateProbe *probe = data;
    if (probe->state != NULL && probe->variant->release != NULL) {
        probe->variant->release(probe->state);
    }
    room_free(probe->room);
    g_free(probe);
}

static void *begin(const Prepared *prepared, int32_t side, size_t area_count, size_t *operations) {
    const iso_variant *variant = prepared->variant;
    const iso_mask *mask = prepared->view;
    if (((const iso_walkable_calls *)variant->calls)->update == NULL || variant->prepare == NULL ||
        side > MIN(mask->width, mask->height)) {
        return NULL;
    }
    UpdateProbe *probe = g_new0(UpdateProbe, 1);
    *probe = (UpdateProbe){variant, room_new(mask->width, mask->height, NULL), .area_count = area_count};
    if (probe->room != NULL) {
        memcpy(probe->room->pixels, mask->pixels, room_area(probe->room));
    }
    if (probe->room == NULL || variant->prepare(&probe->room->mask, prepared->context, &probe->state) != ISO_OK) {
        probe->state = NULL;
        end(probe);
        return NULL;
    }
    Random random = {AREA_SEED};
    for (size_t i = 0; i < area_count; i++) {
        const int32_t x = random_between(&random, 0, mask->width - side);
        const int32_t y = random_between(&random, 0, mask->height - side);
        probe->areas[i] = (iso_rect){x, y, x + side - 1, y + side - 1};
    }
    *operations = 2 * area_count;
    return probe;
}

static void flip(UpdateProbe *probe, iso_rect area) {
    for (int32_t y = area.top; y <= area.bottom; y++) {
        uint8_t *row = room_row(probe->room, y);
        for (int32_t x = area.left; x <= area.right; x++) {
            row[x] = row[x] == 0;
        }
    }
    ((const iso_walkable_calls *)probe->variant->calls)->update(probe->state, area);
}

// Flips each area there and back, so that every round meets the same room.
static void run(void *data) {
    UpdateProbe *probe = data;
    for (size_t i = 0; i < probe->area_count; i++) {
        flip(probe, probe->areas[i]);
        flip(probe, probe->areas[i]);
    }
}

static void *begin_small(const Prepared *prepared, size_t *operations) {
    return begin(prepared, 64, AREA_COUNT, operations);
}

static void *begin_large(const Prepared *prepared, size_t *operations) {
    return begin(prepared, 512, AREA_COUNT / 16, operations);
}

const Probe walkable_probes[] = {
    {"update of 64x64 pixels", begin_small, run, end},
    {"update of 512x512 pixels", begin_large, run, end},
    {"whole distance field", walkable_field_begin, walkable_field_run, walkable_field_end},
    {0},
};
