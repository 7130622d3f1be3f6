// Variants that answer wrongly unless their threads are where they should be.
#include <isobench/plugin.h>

#include <sched.h>

static bool on_second_core(const void *mask, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)scratch;
    return sched_getcpu() == 1 && iso_walkable_spiral(mask, query, found);
}

// Threads that it started would inherit these processors. Right for a map of one cell.
static iso_status on_the_teams_cores(const void *state, void *scratch, iso_rows rows, const iso_context *context,
                                     int32_t *cells) {
    (void)state, (void)scratch;
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    for (int32_t i = 0; i < rows.width * rows.count; i++) {
        cells[i] = CPU_COUNT(&mask) == context->threads ? 0 : -1;
    }
    return ISO_OK;
}

static const iso_variant variants[] = {
    {"walkable", "second-core", "exact", .calls = &(const iso_walkable_calls){.nearest = on_second_core}},
    {"raster", "teams-cores", "exact", .calls = &(const iso_raster_calls){.render = on_the_teams_cores}},
};
ISO_PLUGIN(variants)
