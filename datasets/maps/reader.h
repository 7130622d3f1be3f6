// What a JSON export holds, each part checked only by itself.
#ifndef DATASETS_MAPS_READER_H
#define DATASETS_MAPS_READER_H

#include "datasets/maps/draft.h"
#include "datasets/maps/schema.h"

#define WHICH_EXPORT "in Fantasy Map Generator, export the map as JSON, choosing Full or PackCells"

typedef struct MapExport {
    MapDraft draft;
    uint64_t roles_seen; // a bit for each; ROLE_SITE and ROLE_VERTEX_POINT tell of the latest cell and vertex
    double width, height;
    char version[16];
    iso_vec2 boundary_low, boundary_high;
    Array grid_sites; // iso_vec2
    uint32_t cells_with_site;
    Array biome_colours; // iso_map_record without names, which old files list apart
} MapExport;

static inline uint64_t role_bit(Role role) {
    return UINT64_C(1) << role;
}

static inline bool has_seen(const MapExport *found, Role role) {
    return (found->roles_seen & role_bit(role)) != 0;
}

// Clear `found` also after a failure.
bool map_export_read(MapExport *found, const char *path, GError **error);

void map_export_clear(MapExport *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MapExport, map_export_clear)

#endif
