// What runs beside a variant: rendering into an answer, and looking pixels up.
#include "harness/problems/raster/raster.h"

#include <string.h>

enum {
    GUARD_BYTE = 0xA5,
    GUARD_BYTES = 256,
    LOOKUPS = 1 << 14,
};

static iso_bitmap_size size_for_variant(const Prepared *prepared) {
    const bool rounds = g_str_equal(prepared->variant->contract, iso_raster_aabb_godot_variant.contract);
    return ((const MapView *)prepared->view)->sizes[rounds ? ISO_SIZE_ROUNDED : ISO_SIZE_TRUNCATED];
}

size_t raster_answer_capacity(const void *view, const void *query) {
    return bitmap_bytes(rows_of_band(*(const Band *)query, ((const MapView *)view)->sizes[ISO_SIZE_ROUNDED])) +
           GUARD_BYTES;
}

static bool is_guard_intact(const uint8_t *bytes, size_t length) {
    return bytes[0] == GUARD_BYTE && memcmp(bytes, bytes + 1, length - 1) == 0;
}

// Guards on both sides of the pixels catch the commonest fault of vector code, a store that runs over the end.
iso_status raster_answer(const Prepared *prepared, void *scratch, const void *query, iso_output *output) {
    const iso_raster_calls *calls = prepared->variant->calls;
    const iso_rows rows = rows_of_band(*(const Band *)query, size_for_variant(prepared));
    Bitmap *bitmap = (Bitmap *)output->data;
    output->size = bitmap_bytes(rows);
    const uint8_t *before = memset(bitmap, GUARD_BYTE, sizeof *bitmap);
    const uint8_t *after = memset(output->data + output->size, GUARD_BYTE, GUARD_BYTES);
    iso_status status = ISO_OK;
    if (rows.width > 0 && rows.count > 0) {
        status = calls->render(prepared->state, scratch, rows, prepared->context, bitmap->cells);
    }
    const bool intact = is_guard_intact(before, sizeof *bitmap) && is_guard_intact(after, GUARD_BYTES);
    *bitmap = (Bitmap){.rows = rows, .overran = !intact};
    return status;
}

// ---- Lookups: through `cell_at`, or else in the variant's exact bitmap.

typedef struct Lookups {
    const Prepared *prepared;
    iso_bitmap_size size;
    int32_t *bitmap;
    Random random; // every run asks for other pixels, so that the caches hold no more than they would in a game
    volatile uint32_t sum;
} Lookups;

static int32_t *render_rows(const Prepared *prepared, iso_rows rows) {
    const iso_variant *variant = prepared->variant;
    void *scratch = NULL;
    g_autofree int32_t *cells = try_allocate((size_t)rows.width * (size_t)rows.count, sizeof *cells, NULL);
    if (cells == NULL || (variant->create_scratch != NULL &&
                          variant->create_scratch(prepared->state, prepared->context, &scratch) != ISO_OK)) {
        return NULL;
    }
    const iso_raster_calls *calls = variant->calls;
    const iso_status status = calls->render(prepared->state, scratch, rows, prepared->context, cells);
    if (variant->create_scratch != NULL && variant->release_scratch != NULL) {
        variant->release_scratch(scratch);
    }
    return status == ISO_OK ? g_steal_pointer(&cells) : NULL;
}

// Only rendering has been checked so far.
static bool lookups_match_rendering(const Prepared *prepared, iso_bitmap_size size) {
    const iso_raster_calls *calls = prepared->variant->calls;
    for (int32_t quarter = 0; quarter <= 4; quarter++) {
        const int32_t y = (size.height - 1) * quarter / 4;
        g_autofree int32_t *row = render_rows(prepared, (iso_rows){size.width, y, 1});
        if (row == NULL) {
            return false;
        }
        for (int32_t x = 0; x < size.width; x++) {
            if (calls->cell_at(prepared->state, x, y) != row[x]) {
                warn_user("%s: cell_at differs from render at (%d, %d), so it is not timed", prepared->variant->name, x,
                          y);
                return false;
            }
        }
    }
    return true;
}

static void *begin_lookups(const Prepared *prepared, size_t *operations) {
    const iso_raster_calls *calls = prepared->variant->calls;
    Lookups lookups = {.prepared = prepared, .size = size_for_variant(prepared)};
    const int64_t pixels = count_pixels(lookups.size);
    bool ready = false;
    if (pixels > 0 && calls->cell_at != NULL) {
        ready = lookups_match_rendering(prepared, lookups.size);
    } else if (pixels > 0 && pixels <= MOST_WHOLE_PIXELS && g_str_equal(prepared->variant->contract, "exact")) {
        lookups.bitmap = render_rows(prepared, (iso_rows){lookups.size.width, 0, lookups.size.height});
        ready = lookups.bitmap != NULL;
    }
    *operations = LOOKUPS;
    return ready ? g_memdup2(&lookups, sizeof lookups) : NULL;
}

static void run_lookups(void *probe) {
    Lookups *lookups = probe;
    const iso_raster_calls *calls = lookups->prepared->variant->calls;
    const uint64_t width = (uint64_t)lookups->size.width;
    const uint64_t height = (uint64_t)lookups->size.height;
    Random random = lookups->random;
    uint32_t sum = 0;
    for (int32_t i = 0; i < LOOKUPS; i++) {
        const uint64_t bits = random_next(&random);
        const uint64_t x = (bits >> 32) * width >> 32;
        const uint64_t y = (bits & UINT32_MAX) * height >> 32;
        sum += (uint32_t)(lookups->bitmap != NULL ? lookups->bitmap[y * width + x]
                                                  : calls->cell_at(lookups->prepared->state, (int32_t)x, (int32_t)y));
    }
    lookups->random = random;
    lookups->sum = sum;
}

static void end_lookups(void *probe) {
    g_free(((Lookups *)probe)->bitmap);
    g_free(probe);
}

const Probe raster_probes[] = {{"lookup of a random pixel", begin_lookups, run_lookups, end_lookups}, {0}};
