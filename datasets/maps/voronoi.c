// Voronoi polygons that depend on the sites alone. The sites are snapped to a fine lattice, where the circle test is
// exact in 128 bits. Qhull proposes neighbours; each cell is then wrapped by that test, from its nearest neighbour
// round. Sites on one empty circle share one vertex, so no tie is left to break.
#include "datasets/common/array.h"
#include "datasets/maps/map.h"

#include <float.h>
#include <libqhull_r/qhull_ra.h>
#include <math.h>

enum {
    LATTICE_BITS = 27,       // sites lie within +-2^27, and with the boundary within +-2^29
    MAX_BOUNDARY_STEPS = 32, // along a side
    FEW_POINTS = 96, // up to here, trying all points is quicker than Qhull, and no degenerate input can upset it
};

#define NO_POINT UINT32_MAX

__extension__ typedef __int128 Wide;

typedef struct LatticePoint {
    int32_t x, y;
} LatticePoint;

typedef struct Lattice {
    iso_vec2 centre;
    int exponent; // a step is 2^exponent canvas units
    LatticePoint *points;
    uint32_t site_count, count; // the boundary follows the sites
} Lattice;

typedef struct Builder {
    const Lattice *lattice;
    const uint32_t *candidates; // the points that may be neighbours of the current cell, up to a NO_POINT
    GArray *vertices, *rings, *neighbours;
    GArray *spokes; // uint32_t, beside `rings`: the neighbour, or boundary point, that precedes each vertex
    uint32_t *ring_starts;
} Builder;

static LatticePoint snap(const Lattice *lattice, iso_vec2 point) {
    return (LatticePoint){(int32_t)round(ldexp(point.x - lattice->centre.x, -lattice->exponent)),
                          (int32_t)round(ldexp(point.y - lattice->centre.y, -lattice->exponent))};
}

// A ring about one mean site spacing outside the box, as Fantasy Map Generator has it.
static void add_boundary(Lattice *lattice, LatticePoint low, LatticePoint high) {
    const double area = ((double)high.x - low.x) * ((double)high.y - low.y);
    const int32_t margin = MAX((int32_t)sqrt(area / lattice->site_count), 1 << (LATTICE_BITS - 10));
    const int32_t left = low.x - margin, right = high.x + margin, top = low.y - margin, bottom = high.y + margin;
    const int32_t across = CLAMP((right - left) / (2 * margin), 2, MAX_BOUNDARY_STEPS);
    const int32_t down = CLAMP((bottom - top) / (2 * margin), 2, MAX_BOUNDARY_STEPS);
    for (int32_t i = 0; i < across; i++) {
        const int32_t along = (right - left) / across * i;
        lattice->points[lattice->count++] = (LatticePoint){left + along, top};
        lattice->points[lattice->count++] = (LatticePoint){right - along, bottom};
    }
    for (int32_t i = 0; i < down; i++) {
        const int32_t along = (bottom - top) / down * i;
        lattice->points[lattice->count++] = (LatticePoint){right, top + along};
        lattice->points[lattice->count++] = (LatticePoint){left, bottom - along};
    }
}

static Lattice lay_lattice(const iso_vec2 *sites, uint32_t count, iso_vec2 canvas, LatticePoint *points) {
    iso_vec2 low = {0, 0}, high = canvas;
    for (uint32_t i = 0; i < count; i++) {
        low = (iso_vec2){MIN(low.x, sites[i].x), MIN(low.y, sites[i].y)};
        high = (iso_vec2){MAX(high.x, sites[i].x), MAX(high.y, sites[i].y)};
    }
    Lattice lattice = {.points = points, .site_count = count, .count = count};
    // Halves first, so that nothing overflows.
    frexp(MAX(high.x / 2 - low.x / 2, high.y / 2 - low.y / 2), &lattice.exponent);
    lattice.exponent -= LATTICE_BITS;
    // A centre on the lattice keeps sites with few binary digits exact.
    lattice.centre.x = ldexp(trunc(ldexp(low.x / 2 + high.x / 2, -lattice.exponent)), lattice.exponent);
    lattice.centre.y = ldexp(trunc(ldexp(low.y / 2 + high.y / 2, -lattice.exponent)), lattice.exponent);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = snap(&lattice, sites[i]);
    }
    add_boundary(&lattice, snap(&lattice, low), snap(&lattice, high));
    return lattice;
}

typedef struct Offset {
    int64_t x, y;
} Offset;

static Offset offset(const Lattice *lattice, uint32_t from, uint32_t to) {
    const LatticePoint a = lattice->points[from], b = lattice->points[to];
    return (Offset){(int64_t)b.x - a.x, (int64_t)b.y - a.y};
}

static int64_t cross(Offset a, Offset b) {
    return a.x * b.y - a.y * b.x;
}

static int64_t square(Offset a) {
    return a.x * a.x + a.y * a.y;
}

// Negative if d lies inside the circle through the origin, b and c, where cross(b, c) > 0; zero if it lies on it.
static Wide circle_side(Offset b, Offset c, Offset d) {
    return (Wide)square(b) * cross(c, d) + (Wide)square(c) * cross(d, b) + (Wide)square(d) * cross(b, c);
}

static iso_vec2 circle_centre(const Lattice *lattice, uint32_t cell, Offset b, Offset c) {
    const double denominator = 2 * (double)cross(b, c);
    const double dx = (double)((Wide)square(b) * c.y - (Wide)square(c) * b.y) / denominator;
    const double dy = (double)((Wide)square(c) * b.x - (Wide)square(b) * c.x) / denominator;
    const double x = lattice->centre.x + ldexp(lattice->points[cell].x + dx, lattice->exponent);
    const double y = lattice->centre.y + ldexp(lattice->points[cell].y + dy, lattice->exponent);
    return (iso_vec2){CLAMP(x, -DBL_MAX, DBL_MAX), CLAMP(y, -DBL_MAX, DBL_MAX)};
}

static uint32_t nearest_candidate(const Builder *builder, uint32_t cell) {
    uint32_t nearest = NO_POINT;
    int64_t least = INT64_MAX;
    for (size_t i = 0; builder->candidates[i] != NO_POINT; i++) {
        const uint32_t point = builder->candidates[i];
        const int64_t distance = square(offset(builder->lattice, cell, point));
        if (point != cell && (distance < least || (distance == least && point < nearest))) {
            nearest = point;
            least = distance;
        }
    }
    return nearest;
}

// The empty circle through a cell's site and two neighbours that follow each other.
typedef struct Corner {
    uint32_t cell, spoke, next_spoke;
    uint32_t lowest; // of all points on the circle
} Corner;

static Corner next_corner(const Builder *builder, uint32_t cell, uint32_t spoke) {
    const Offset b = offset(builder->lattice, cell, spoke);
    Offset c = {0, 0};
    Corner corner = {cell, spoke, NO_POINT, NO_POINT};
    for (size_t i = 0; builder->candidates[i] != NO_POINT; i++) {
        const uint32_t point = builder->candidates[i];
        const Offset d = offset(builder->lattice, cell, point);
        if (cross(b, d) <= 0) {
            continue;
        }
        const Wide side = corner.next_spoke == NO_POINT ? -1 : circle_side(b, c, d);
        if (side <= 0) {
            corner.lowest = side < 0 ? point : MIN(corner.lowest, point);
        }
        if (side < 0 || (side == 0 && cross(c, d) > 0)) {
            corner.next_spoke = point;
            c = d;
        }
    }
    corner.lowest = MIN(corner.lowest, MIN(cell, spoke));
    return corner;
}

// The vertex that the lowest cell on this corner's circle has made for it.
static uint32_t earlier_vertex(const Builder *builder, Corner corner) {
    if (corner.lowest == corner.cell) {
        return NO_POINT;
    }
    const Lattice *lattice = builder->lattice;
    const Offset b = offset(lattice, corner.cell, corner.spoke), c = offset(lattice, corner.cell, corner.next_spoke);
    const uint32_t *starts = &builder->ring_starts[corner.lowest];
    const uint32_t *spokes = (const void *)builder->spokes->data;
    for (uint32_t i = starts[0]; i < starts[1]; i++) {
        const uint32_t next = i + 1 < starts[1] ? i + 1 : starts[0];
        if (circle_side(b, c, offset(lattice, corner.cell, spokes[i])) == 0 &&
            circle_side(b, c, offset(lattice, corner.cell, spokes[next])) == 0) {
            return g_array_index(builder->rings, uint32_t, i);
        }
    }
    return NO_POINT;
}

static void add_corner(Builder *builder, Corner corner) {
    const Lattice *lattice = builder->lattice;
    uint32_t vertex = earlier_vertex(builder, corner);
    if (vertex == NO_POINT) {
        vertex = builder->vertices->len;
        const iso_vec2 centre = circle_centre(lattice, corner.cell, offset(lattice, corner.cell, corner.spoke),
                                              offset(lattice, corner.cell, corner.next_spoke));
        g_array_append_val(builder->vertices, centre);
    }
    g_array_append_val(builder->rings, vertex);
    g_array_append_val(builder->spokes, corner.spoke);
    if (corner.spoke < lattice->site_count) {
        g_array_append_val(builder->neighbours, corner.spoke);
    }
}

static void wrap_cell(Builder *builder, uint32_t cell) {
    const uint32_t first = nearest_candidate(builder, cell);
    uint32_t spoke = first;
    for (size_t i = 0; builder->candidates[i] != NO_POINT && (i == 0 || spoke != first); i++) {
        const Corner corner = next_corner(builder, cell, spoke);
        if (corner.next_spoke == NO_POINT) {
            break;
        }
        add_corner(builder, corner);
        spoke = corner.next_spoke;
    }
}

static int compare_points(const void *left, const void *right, void *points) {
    const LatticePoint a = ((const LatticePoint *)points)[*(const uint32_t *)left];
    const LatticePoint b = ((const LatticePoint *)points)[*(const uint32_t *)right];
    return a.y != b.y ? a.y - b.y : a.x - b.x;
}

// The numbers of the points by rows. The sort is stable, so of equal points the first stays.
static GArray *find_distinct(const Lattice *lattice) {
    GArray *distinct = g_array_set_size(NEW_GARRAY(uint32_t), lattice->count);
    uint32_t *numbers = (void *)distinct->data;
    for (uint32_t i = 0; i < lattice->count; i++) {
        numbers[i] = i;
    }
    g_array_sort_with_data(distinct, compare_points, lattice->points);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < lattice->count; i++) {
        if (compare_points(&numbers[i], &numbers[kept - 1], lattice->points) != 0) {
            numbers[kept++] = numbers[i];
        }
    }
    return g_array_set_size(distinct, kept);
}

// Lists the points that share a Delaunay face with each point: point i has those from hints[firsts[i]] up to a
// NO_POINT. Where rounding leaves Qhull in doubt it merges faces, so the true neighbours are among them.
static void copy_hints(qhT *qh, const uint32_t *numbers, GArray *hints, uint32_t *firsts) {
    vertexT *vertex, *other, **otherp;
    facetT *neighbor, **neighborp;
    FORALLvertices {
        firsts[numbers[qh_pointid(qh, vertex->point)]] = hints->len;
        vertex->visitid = ++qh->vertex_visit;
        FOREACHneighbor_(vertex) {
            FOREACHsetelement_(vertexT, neighbor->vertices, other) {
                if (other->visitid != vertex->visitid) {
                    other->visitid = vertex->visitid;
                    g_array_append_val(hints, numbers[qh_pointid(qh, other->point)]);
                }
            }
        }
        g_array_append_vals(hints, &(uint32_t){NO_POINT}, 1);
    }
}

static bool ask_qhull(const Lattice *lattice, const GArray *distinct, GArray *hints, uint32_t *firsts, GError **error) {
    const uint32_t *numbers = (const void *)distinct->data;
    g_autofree coordT *coordinates = g_new(coordT, 2 * (size_t)distinct->len);
    for (size_t i = 0; i < distinct->len; i++) {
        coordinates[2 * i] = lattice->points[numbers[i]].x;
        coordinates[2 * i + 1] = lattice->points[numbers[i]].y;
    }
    FILE *messages = fopen("/dev/null", "we");
    qhT qh;
    qh_zero(&qh, messages);
    // Voronoi; scale the paraboloid; skip the closing measurement of errors; put up with wide merged faces.
    char options[] = "qhull v Qbb Q5 Q12";
    const int failure = qh_new_qhull(&qh, 2, (int)distinct->len, coordinates, False, options, NULL, messages);
    if (failure == qh_ERRnone) {
        copy_hints(&qh, numbers, hints, firsts);
    }
    qh_freeqhull(&qh, !qh_ALL);
    qh_memfreeshort(&qh, &(int){0}, &(int){0});
    g_clear_pointer(&messages, fclose);
    return failure == qh_ERRnone ||
           FAIL(error, "%s the Voronoi diagram of %u points",
                failure == qh_ERRmem ? "out of memory for" : "Qhull cannot make", distinct->len);
}

static bool find_hints(const Lattice *lattice, GArray *hints, uint32_t *firsts, GError **error) {
    g_autoptr(GArray) distinct = find_distinct(lattice);
    g_array_append_vals(hints, &(uint32_t){NO_POINT}, 1); // the empty list, for a later duplicate
    if (distinct->len > FEW_POINTS) {
        return ask_qhull(lattice, distinct, hints, firsts, error);
    }
    for (uint32_t i = 0; i < distinct->len; i++) {
        firsts[g_array_index(distinct, uint32_t, i)] = hints->len;
    }
    g_array_append_vals(hints, distinct->data, distinct->len);
    g_array_append_vals(hints, &(uint32_t){NO_POINT}, 1);
    return true;
}

Map *map_from_sites(const iso_vec2 *sites, uint32_t count, double width, double height, GError **error) {
    g_assert(count > 0);
    g_autofree LatticePoint *points = g_new(LatticePoint, (size_t)count + 4 * MAX_BOUNDARY_STEPS);
    const Lattice lattice = lay_lattice(sites, count, (iso_vec2){width, height}, points);
    g_autoptr(GArray) hints = NEW_GARRAY(uint32_t);
    g_autofree uint32_t *firsts = g_new0(uint32_t, lattice.count);
    if (!find_hints(&lattice, hints, firsts, error)) {
        return NULL;
    }
    GArray *vertices = NEW_GARRAY(iso_vec2), *rings = NEW_GARRAY(uint32_t), *neighbours = NEW_GARRAY(uint32_t);
    g_autoptr(GArray) spokes = NEW_GARRAY(uint32_t);
    uint32_t *ring_starts = g_new0(uint32_t, count + 1);
    uint32_t *neighbour_starts = g_new0(uint32_t, count + 1);
    Builder builder = {&lattice, NULL, vertices, rings, neighbours, spokes, ring_starts};
    for (uint32_t cell = 0; cell < count; cell++) {
        builder.candidates = &g_array_index(hints, uint32_t, firsts[cell]);
        wrap_cell(&builder, cell);
        ring_starts[cell + 1] = rings->len;
        neighbour_starts[cell + 1] = neighbours->len;
    }
    Map *map = g_new0(Map, 1);
    map->diagram = (iso_diagram){.width = width,
                                 .height = height,
                                 .cell_count = count,
                                 .vertex_count = vertices->len,
                                 .ring_starts = ring_starts,
                                 .neighbour_starts = neighbour_starts};
    map->diagram.sites = g_memdup2(sites, count * sizeof *sites);
    map->diagram.vertices = garray_finish(vertices);
    map->diagram.rings = garray_finish(rings);
    map->diagram.neighbours = garray_finish(neighbours);
    return map;
}
