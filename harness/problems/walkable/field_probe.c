// Times a whole distance field: the library's beside feature-map, and that of a plug-in which exports one.
#include "harness/problems/walkable/walkable.h"

#include <dlfcn.h>
#include <math.h>

enum {
    CHECKED_PIXELS = 256
};

typedef iso_status FieldWriter(const iso_mask *mask, const iso_context *context, float *distances);

typedef struct FieldProbe {
    FieldWriter *write;
    const iso_mask *mask;
    iso_context context;
    float *distances;
} FieldProbe;

static iso_status write_own_field(const iso_mask *mask, const iso_context *context, float *distances) {
    const iso_area_mask areas = iso_area_mask_of(mask->pixels, mask->width, mask->height, mask->width);
    return iso_distance_field(&areas, context, distances);
}

// iso_variant cannot grow, so the function is looked up in the file that holds the variant's query.
static FieldWriter *writer_of(const iso_variant *variant) {
    if (variant == &iso_walkable_feature_map_variant) {
        return write_own_field;
    }
    FieldWriter *write = NULL;
    Dl_info place;
    void *file = dladdr(variant->calls, &place) != 0 ? dlopen(place.dli_fname, RTLD_NOW | RTLD_NOLOAD) : NULL;
    if (file != NULL) {
        *(void **)&write = dlsym(file, "isobench_distance_field");
        dlclose(file);
    }
    return write;
}

// The slack is for libraries that work in floats.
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
    FieldProbe probe = {writer_of(prepared->variant), mask, *prepared->context, NULL};
    probe.context.threads = 1;
    probe.distances = probe.write != NULL ? g_try_new0(float, (size_t)mask->width *(size_t)mask->height) : NULL;
    if (probe.distances == NULL) {
        return NULL;
    }
    if (probe.write(mask, &probe.context, probe.distances) != ISO_OK || !is_field_right(&probe)) {
        g_free(probe.distances);
        return NULL;
    }
    *operations = 1;
    return g_memdup2(&probe, sizeof probe);
}

void walkable_field_run(void *data) {
    const FieldProbe *probe = data;
    probe->write(probe->mask, &probe->context, probe->distances);
}

void walkable_field_end(void *data) {
    g_free(((FieldProbe *)data)->distances);
    g_free(data);
}
