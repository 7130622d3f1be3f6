// Times a whole distance field: the library's, beside feature-map.
#include "harness/problems/walkable/walkable.h"

#include <math.h>

enum {
    CHECKED_PIXELS = 256
};

typedef struct FieldProbe {
    const iso_mask *mask;
    iso_context context;
    float *distances;
} FieldProbe;

static bool is_field_right(const FieldProbe *probe) {
    const iso_mask *mask = probe->mask;
    Random random = {1};
    for (int i = 0; i < CHECKED_PIXELS; i++) {
        iso_walkable_query query = {0};
        query.start.x = random_between(&random, 0, mask->width - 1);
        query.start.y = random_between(&random, 0, mask->height - 1);
        const double given = probe->distances[(size_t)query.start.y * (size_t)mask->width + (size_t)query.start.x];
        iso_point pixel;
        const bool right = iso_walkable_row_sweep(mask, &query, probe->context.cpu, &pixel)
                               ? fabs(given - walkable_distance(&query, pixel)) <= 0.05
                               : given > mask->width + mask->height;
        if (!right) {
            return false;
        }
    }
    return true;
}

void *walkable_field_begin(const Prepared *prepared, size_t *operations) {
    const iso_mask *mask = prepared->view;
    FieldProbe probe = {mask, *prepared->context, NULL};
    probe.context.threads = 1;
    probe.distances = prepared->variant == &iso_walkable_feature_map_variant
                          ? g_try_new0(float, (size_t)mask->width *(size_t)mask->height)
                          : NULL;
    if (probe.distances == NULL) {
        return NULL;
    }
    if (iso_distance_field(mask, &probe.context, probe.distances) != ISO_OK || !is_field_right(&probe)) {
        g_free(probe.distances);
        return NULL;
    }
    *operations = 1;
    return g_memdup2(&probe, sizeof probe);
}

void walkable_field_run(void *data) {
    const FieldProbe *probe = data;
    iso_distance_field(probe->mask, &probe->context, probe->distances);
}

void walkable_field_end(void *data) {
    g_free(((FieldProbe *)data)->distances);
    g_free(data);
}
