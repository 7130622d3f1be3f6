// From polygons that are neighbours by position to triangles that are neighbours by number.
#include "nav/navmesh/parts.h"

#define FREE_SLOT UINT32_MAX

static iso_status check_mesh(const iso_navmesh *mesh) {
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (!mesh_is_finite(mesh->vertices[vertex])) {
            return ISO_INVALID_ARGUMENT;
        }
    }
    for (uint32_t polygon = 0; polygon < mesh->polygon_count; polygon++) {
        const int64_t size = (int64_t)mesh->polygon_starts[polygon + 1] - mesh->polygon_starts[polygon];
        if (size < 3 || size > ISO_MAX_POLYGON_CORNERS) {
            return size < 3 ? ISO_INVALID_ARGUMENT : ISO_TOO_LARGE;
        }
        for (uint32_t i = mesh->polygon_starts[polygon]; i < mesh->polygon_starts[polygon + 1]; i++) {
            if (mesh->corners[i] >= mesh->vertex_count) {
                return ISO_INVALID_ARGUMENT;
            }
        }
    }
    return mesh_count_triangles(mesh) > ISO_MAX_NODES ? ISO_TOO_LARGE : ISO_OK;
}

iso_status iso_mesh_check(const iso_navmesh_input *input) {
    iso_status status = isfinite(input->weld_distance) && input->weld_distance >= 0 ? ISO_OK : ISO_INVALID_ARGUMENT;
    for (uint32_t world = 0; status == ISO_OK && world < input->world_count; world++) {
        status = check_mesh(&input->meshes[world]);
    }
    return status;
}

// Open addressing, at most half full. The users keep the keys.
typedef struct number_table {
    uint32_t *slots;
    size_t mask;
} number_table;

static number_table new_number_table(iso_arena *arena, uint32_t count) {
    size_t size = 2;
    while (size / 2 < count) {
        size *= 2;
    }
    uint32_t *slots = iso_arena_array(arena, size, sizeof *slots);
    return (number_table){slots != NULL ? memset(slots, 0xff, size * sizeof *slots) : NULL, size - 1};
}

static uint64_t mix_hash(uint64_t hash, uint64_t bits) {
    hash = (hash ^ bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

// Cells are wide enough that most points are near no border, and narrow enough to hold few distinct points.
static double weld_cell_of(double coordinate, double distance) {
    return (distance > 0 ? floor(coordinate / (8 * distance) + 0.37) : coordinate) + 0.0; // -0 becomes 0
}

static uint64_t hash_cell(const double cell[3]) {
    uint64_t bits[3];
    memcpy(bits, cell, sizeof bits);
    return mix_hash(mix_hash(mix_hash(0, bits[0]), bits[1]), bits[2]);
}

static bool is_weldable(iso_vec3 a, iso_vec3 b, double distance) {
    const mesh_point gap = mesh_minus(mesh_widen(a), mesh_widen(b));
    return fabs(gap.x) <= distance && fabs(gap.y) <= distance && fabs(gap.z) <= distance;
}

// Looks in each of the up to eight cells that the box around the point touches.
static uint32_t first_near(const number_table *table, const iso_vec3 *points, uint32_t point, double distance) {
    const double xyz[3] = {points[point].x, points[point].y, points[point].z};
    double bounds[2][3];
    unsigned split_axes = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        bounds[0][axis] = weld_cell_of(xyz[axis] - distance, distance);
        bounds[1][axis] = weld_cell_of(xyz[axis] + distance, distance);
        split_axes |= (unsigned)(bounds[0][axis] != bounds[1][axis]) << axis;
    }
    uint32_t first = point;
    for (unsigned corner = 0; corner < 8; corner++) {
        if ((corner & ~split_axes) != 0) {
            continue;
        }
        const double cell[3] = {bounds[corner & 1][0], bounds[corner >> 1 & 1][1], bounds[corner >> 2][2]};
        for (uint64_t hash = hash_cell(cell); table->slots[hash & table->mask] != FREE_SLOT; hash++) {
            const uint32_t other = table->slots[hash & table->mask];
            first = other < first && is_weldable(points[other], points[point], distance) ? other : first;
        }
    }
    return first;
}

uint32_t *iso_mesh_weld(iso_arena *arena, const iso_vec3 *points, uint32_t count, float distance) {
    const number_table table = new_number_table(arena, count);
    uint32_t *welded = iso_arena_array(arena, count, sizeof *welded);
    for (uint32_t point = 0; welded != NULL && point < count; point++) {
        welded[point] = first_near(&table, points, point, distance);
        if (welded[point] == point) {
            const iso_vec3 p = points[point];
            uint64_t hash = hash_cell(
                (double[]){weld_cell_of(p.x, distance), weld_cell_of(p.y, distance), weld_cell_of(p.z, distance)});
            while (table.slots[hash & table.mask] != FREE_SLOT) {
                hash++;
            }
            table.slots[hash & table.mask] = point;
        }
    }
    iso_arena_release(arena, table.slots);
    return welded;
}

// What is left of a polygon while ears are cut off it.
typedef struct mesh_outline {
    const iso_vec3 *vertices;
    mesh_point normal;
    uint32_t count;
    uint32_t corners[ISO_MAX_POLYGON_CORNERS];
} mesh_outline;

static mesh_point outline_point(const mesh_outline *ring, uint32_t index) {
    return mesh_widen(ring->vertices[ring->corners[index % ring->count]]);
}

// Whether the three corners from `first` on turn the polygon's way and have no other corner between them.
static bool is_ear(const mesh_outline *ring, uint32_t first) {
    const mesh_point ear[3] = {outline_point(ring, first), outline_point(ring, first + 1),
                               outline_point(ring, first + 2)};
    if (!(mesh_dot(mesh_normal(ear[0], ear[1], ear[2]), ring->normal) > 0)) {
        return false;
    }
    for (uint32_t i = 3; i < ring->count; i++) {
        const mesh_point other = outline_point(ring, first + i);
        const bool is_twin = mesh_squared_distance(other, ear[0]) == 0 || mesh_squared_distance(other, ear[1]) == 0 ||
                             mesh_squared_distance(other, ear[2]) == 0;
        if (!is_twin && mesh_covers(ear, ring->normal, other)) {
            return false;
        }
    }
    return true;
}

// A convex polygon becomes a fan about its first corner. So does any rest without ears, which has no area.
static uint32_t *cut_ears(mesh_outline *ring, uint32_t *corners) {
    ring->normal = (mesh_point){0, 0, 0};
    for (uint32_t i = 2; i < ring->count; i++) {
        const mesh_point part = mesh_normal(outline_point(ring, 0), outline_point(ring, i - 1), outline_point(ring, i));
        ring->normal = mesh_along(ring->normal, 1, part);
    }
    for (uint32_t first = 0, misses = 0; ring->count >= 3;) {
        if (ring->count > 3 && misses < ring->count && !is_ear(ring, first)) {
            first = (first + 1) % ring->count;
            misses++;
            continue;
        }
        misses = misses < ring->count ? 0 : misses;
        for (uint32_t i = 0; i < 3; i++) {
            *corners++ = ring->corners[(first + i) % ring->count];
        }
        const uint32_t tip = (first + 1) % ring->count;
        ring->count--;
        memmove(&ring->corners[tip], &ring->corners[tip + 1], (ring->count - tip) * sizeof *ring->corners);
        first -= tip < first;
    }
    return corners;
}

mesh_surface iso_mesh_surface(iso_arena *arena, const iso_navmesh *mesh, float weld_distance) {
    const uint32_t count = mesh_count_triangles(mesh);
    uint32_t *welded = iso_mesh_weld(arena, mesh->vertices, mesh->vertex_count, weld_distance);
    uint32_t *corners = iso_arena_array(arena, count, 3 * sizeof *corners);
    const mesh_surface surface = {mesh->vertices, count, corners};
    mesh_outline ring = {.vertices = mesh->vertices};
    for (uint32_t polygon = 0; surface.corners != NULL && polygon < mesh->polygon_count; polygon++) {
        ring.count = mesh->polygon_starts[polygon + 1] - mesh->polygon_starts[polygon];
        for (uint32_t i = 0; i < ring.count; i++) {
            ring.corners[i] = welded[mesh->corners[mesh->polygon_starts[polygon] + i]];
        }
        corners = cut_ears(&ring, corners);
    }
    iso_arena_release(arena, welded);
    return surface;
}

// The same in both directions.
static uint64_t side_key(const mesh_surface *surface, uint32_t side) {
    const uint64_t a = surface->corners[side];
    const uint64_t b = surface->corners[mesh_next_corner(side)];
    return a < b ? a << 32 | b : b << 32 | a;
}

uint32_t *iso_mesh_match_sides(iso_arena *arena, const mesh_surface *surface) {
    const uint32_t count = 3 * surface->triangle_count;
    const number_table table = new_number_table(arena, count);
    uint32_t *firsts = iso_arena_array(arena, count, sizeof *firsts);
    for (uint32_t side = 0; firsts != NULL && side < count; side++) {
        firsts[side] = side;
        if (surface->corners[side] == surface->corners[mesh_next_corner(side)]) {
            continue; // a mere point, through which nobody can walk
        }
        const uint64_t key = side_key(surface, side);
        uint64_t hash = mix_hash(mix_hash(0, key >> 32), (uint32_t)key);
        while (table.slots[hash & table.mask] != FREE_SLOT &&
               side_key(surface, table.slots[hash & table.mask]) != key) {
            hash++;
        }
        uint32_t *slot = &table.slots[hash & table.mask];
        firsts[side] = *slot = *slot == FREE_SLOT ? side : *slot;
    }
    iso_arena_release(arena, table.slots);
    return firsts;
}

uint32_t *iso_mesh_ring_sides(iso_arena *arena, const mesh_surface *surface) {
    uint32_t *twins = iso_mesh_match_sides(arena, surface);
    for (uint32_t side = 0; twins != NULL && side < 3 * surface->triangle_count; side++) {
        const uint32_t first = twins[side];
        twins[side] = side;
        if (first / 3 != side / 3) {
            twins[side] = twins[first];
            twins[first] = side;
        }
    }
    return twins;
}

bool iso_mesh_repeats(const mesh_surface *surface, const uint32_t *twins, uint32_t triangle) {
    const uint32_t side = 3 * triangle;
    const uint32_t *v = &surface->corners[side];
    bool repeats = v[0] == v[1] || v[1] == v[2] || v[2] == v[0];
    for (uint32_t twin = twins[side]; twin < side && !repeats; twin = twins[twin]) {
        repeats = surface->corners[mesh_previous_corner(twin)] == v[2];
    }
    return repeats;
}

// Within about the rounding of its coordinates.
static bool is_on_the_way(mesh_point before, mesh_point point, mesh_point after) {
    const mesh_point foot = mesh_between(before, after, mesh_clamp(mesh_share(before, after, point)));
    return mesh_squared_distance(point, foot) <= 3e-14 * (mesh_dot(before, before) + mesh_dot(after, after));
}

void iso_mesh_write_line(const iso_vec3 *points, uint32_t count, iso_line *line) {
    line->count = 0;
    mesh_point kept = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const mesh_point point = mesh_widen(points[i]);
        const bool is_last = i + 1 == count;
        if (i == 0 || (is_last ? mesh_squared_distance(kept, point) > 0
                               : !is_on_the_way(kept, point, mesh_widen(points[i + 1])))) {
            kept = point;
            if (line->count++ < line->capacity) {
                line->points[line->count - 1] = points[i];
            }
        }
    }
}
