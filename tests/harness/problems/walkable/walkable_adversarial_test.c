// The adversarial cases must expose the faults of real searches at any seed, not by luck. These searches run in this
// process and only until they fail; those of the wrong_walkable plug-in go through `verify`.
#include "harness/problems/walkable.h"
#include "tests/support/support.h"

#include <math.h>

typedef enum Fault {
    FIRST_ROW,      // `> 0` for `>= 0`
    TILE_TAIL,      // rows that do not fill a tile of 256 are lost
    LOW_BITS,       // only the low four bits of a pixel count
    OWN_PIXEL,      // rings begin at 1
    CAPPED_COLUMNS, // gives up beyond 4,096 columns inside the mask
    CAPPED_ROWS,    // or as many rows
    SHORT_SPIRAL,   // as many rings as the longer side, which do not reach from a start outside
    ROUND_SPIRAL,   // a radius of the longer side, which does not reach across the diagonal
    INNER_BORDER,   // only pixels beside a blocked one, though the start may be outside
    NEXT_TILES,     // stops two rings of tiles after the first with a pixel
    TIES_DOWNWARDS, // within a column, the row below is tried first
    TIES_BY_RING,   // a spiral that stops at `>=` for `>`
    WHOLE_DISTANCE, // the root is truncated
    UNSIGNED_32,    // squared distances in 32 unsigned bits
    SATURATED_16,   // or in a table of 16 bits, for starts in the mask
    SHORT_OFFSETS,  // offsets in 16 bits
    NEVER_EMPTY,    // answers the start where there is no pixel
    PROPAGATED,     // see Propagation
    NO_FAULT,
} Fault;

enum {
    TILE_SHIFT = 5,
    CAP = 4096,
    DEFAULT_CASES = 1000, // of `verify`
};

static int32_t ring_of(iso_point start, iso_point pixel) {
    return MAX(abs(pixel.x - start.x), abs(pixel.y - start.y));
}

static int32_t tile_ring_of(iso_point start, iso_point pixel) {
    return MAX(abs((pixel.x >> TILE_SHIFT) - (start.x >> TILE_SHIFT)),
               abs((pixel.y >> TILE_SHIFT) - (start.y >> TILE_SHIFT)));
}

static bool is_inside(const iso_mask *mask, iso_point point) {
    return iso_rect_contains(iso_mask_bounds(mask), point);
}

static bool has_blocked_neighbour(const iso_mask *mask, iso_point pixel) {
    static const iso_point steps[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    for (size_t i = 0; i < 4; i++) {
        const iso_point neighbour = {pixel.x + steps[i].x, pixel.y + steps[i].y};
        if (is_inside(mask, neighbour) && !iso_mask_is_walkable(mask, neighbour)) {
            return true;
        }
    }
    return false;
}

// Of a walkable pixel.
static bool is_seen(Fault fault, const iso_mask *mask, iso_point start, iso_point pixel) {
    const int64_t longer_side = MAX(mask->width, mask->height);
    switch (fault) {
    case FIRST_ROW:
        return pixel.y > 0 || start.y <= 0;
    case TILE_TAIL:
        return mask->height < 256 || pixel.y < mask->height / 256 * 256;
    case LOW_BITS:
        return (iso_mask_row(mask, pixel.y)[pixel.x] & 15) != 0;
    case OWN_PIXEL:
        return ring_of(start, pixel) > 0;
    case CAPPED_COLUMNS:
        return !is_inside(mask, start) || abs(pixel.x - start.x) <= CAP;
    case CAPPED_ROWS:
        return !is_inside(mask, start) || abs(pixel.y - start.y) <= CAP;
    case SHORT_SPIRAL:
        return ring_of(start, pixel) <= longer_side;
    case ROUND_SPIRAL:
        return !is_inside(mask, start) || iso_squared_distance(start, pixel) <= longer_side * longer_side;
    case INNER_BORDER:
        return ring_of(start, pixel) == 0 || has_blocked_neighbour(mask, pixel);
    default:
        return true;
    }
}

static int64_t score(Fault fault, const iso_mask *mask, iso_point start, iso_point pixel) {
    const int64_t d2 = iso_squared_distance(start, pixel);
    switch (fault) {
    case TIES_DOWNWARDS:
        return (d2 * ISO_MAX_MASK_SIDE + pixel.x) * 2 + (pixel.y < start.y);
    case TIES_BY_RING:
        return d2 * 2 + (pixel.x == start.x || pixel.y == start.y);
    case WHOLE_DISTANCE:
        return (int64_t)sqrt((double)d2);
    case UNSIGNED_32:
        return (uint32_t)d2;
    case SATURATED_16:
        return is_inside(mask, start) && d2 > UINT16_MAX ? UINT16_MAX : d2;
    case SHORT_OFFSETS:
        return iso_squared_distance((iso_point){(int16_t)(pixel.x - start.x), (int16_t)(pixel.y - start.y)},
                                    (iso_point){0, 0});
    default:
        return d2;
    }
}

static int32_t first_tile_ring(const iso_mask *mask, iso_point start) {
    int32_t first = INT32_MAX / 2;
    for (iso_point pixel = {0, 0}; pixel.y < mask->height; pixel.y++) {
        for (pixel.x = 0; pixel.x < mask->width; pixel.x++) {
            if (iso_mask_is_walkable(mask, pixel) && tile_ring_of(start, pixel) < first) {
                first = tile_ring_of(start, pixel);
            }
        }
    }
    return first;
}

static Nearest scan(Fault fault, const iso_mask *mask, iso_point start) {
    const int32_t last_tile_ring = fault == NEXT_TILES ? first_tile_ring(mask, start) + 2 : INT32_MAX;
    Nearest nearest = {fault == NEVER_EMPTY, start};
    int64_t best = INT64_MAX;
    for (iso_point pixel = {0, 0}; pixel.x < mask->width; pixel.x++) {
        for (pixel.y = 0; pixel.y < mask->height; pixel.y++) {
            if (iso_mask_row(mask, pixel.y)[pixel.x] != 0 && score(fault, mask, start, pixel) < best &&
                tile_ring_of(start, pixel) <= last_tile_ring && is_seen(fault, mask, start, pixel)) {
                best = score(fault, mask, start, pixel);
                nearest = (Nearest){true, pixel};
            }
        }
    }
    return nearest;
}

// A table in which each pixel takes the best answer of its eight neighbours, in two sweeps over the rows. That is
// nearly always right, but fails where a pixel's region narrows to less than a pixel.
typedef struct Propagation {
    const iso_mask *mask;
    iso_point *answers;
} Propagation;

static const iso_point unknown = {1 << 20, 1 << 20};

static void adopt(Propagation *table, iso_point pixel, int32_t dx, int32_t dy) {
    if (!is_inside(table->mask, (iso_point){pixel.x + dx, pixel.y + dy})) {
        return;
    }
    iso_point *own = &table->answers[pixel.y * table->mask->width + pixel.x];
    const iso_point other = own[dy * table->mask->width + dx];
    const int64_t gain = iso_squared_distance(pixel, *own) - iso_squared_distance(pixel, other);
    if (gain > 0 || (gain == 0 && (other.x < own->x || (other.x == own->x && other.y < own->y)))) {
        *own = other;
    }
}

static void propagate_row(Propagation *table, int32_t y, int32_t dy) {
    for (iso_point pixel = {0, y}; pixel.x < table->mask->width; pixel.x++) {
        for (int32_t dx = -1; dx <= 1; dx++) {
            adopt(table, pixel, dx, dy);
        }
        adopt(table, pixel, -1, 0);
    }
    for (iso_point pixel = {table->mask->width - 1, y}; pixel.x >= 0; pixel.x--) {
        adopt(table, pixel, 1, 0);
    }
}

// For g_free.
static iso_point *propagate(const iso_mask *mask) {
    const int32_t area = mask->width * mask->height;
    Propagation table = {mask, g_new0(iso_point, (size_t)area)};
    for (int32_t i = 0; i < area; i++) {
        table.answers[i] = mask->pixels[i] != 0 ? (iso_point){i % mask->width, i / mask->width} : unknown;
    }
    for (int32_t y = 0; y < mask->height; y++) {
        propagate_row(&table, y, -1);
    }
    for (int32_t y = mask->height - 1; y >= 0; y--) {
        propagate_row(&table, y, 1);
    }
    return table.answers;
}

static bool exposes(const Workload *workload, Fault fault) {
    const iso_mask *mask = &((const Room *)workload->input)->mask;
    g_autofree iso_point *table = fault == PROPAGATED ? propagate(mask) : NULL;
    for (size_t i = 0; i < workload->queries.count; i++) {
        const iso_walkable_query *query = workload_query(workload, i);
        Nearest wanted = {.pixel = query->start};
        wanted.found = iso_walkable_row_sweep(mask, query, ISO_CPU_PORTABLE, &wanted.pixel);
        const Nearest got = table != NULL && wanted.found && is_inside(mask, query->start)
                                ? (Nearest){true, table[query->start.y * mask->width + query->start.x]}
                                : scan(fault, mask, query->start);
        if (memcmp(&got, &wanted, sizeof got) != 0) {
            return true;
        }
    }
    return false;
}

static bool is_caught(Fault fault, uint64_t seed) {
    Random seeds = {seed};
    for (uint32_t number = 0; number < DEFAULT_CASES; number++) {
        Random random = {random_next(&seeds)};
        g_autoptr(Workload) workload = walkable_problem.cases->draw(&walkable_problem, &random, number);
        if (exposes(workload, fault)) {
            return true;
        }
    }
    return false;
}

static void test_faults_are_caught(void) {
    for (uint64_t seed = 1; seed <= (g_test_thorough() ? 100 : 4); seed++) {
        for (Fault fault = 0; fault < NO_FAULT; fault++) {
            if (!is_caught(fault, seed)) {
                g_error("fault %d escapes at seed %d", fault, (int)seed);
            }
        }
    }
}

static void test_sound_search_passes(void) {
    g_assert_false(is_caught(NO_FAULT, 1));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/walkable/adversarial/faults-are-caught", test_faults_are_caught);
    g_test_add_func("/walkable/adversarial/sound-search-passes", test_sound_search_passes);
    return g_test_run();
}
