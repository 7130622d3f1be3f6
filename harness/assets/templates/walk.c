// A variant of "walk": the way between two positions on a navigation mesh. Put your own search in place of this one,
// which goes breadth first from the middle of one triangle to that of another, by the middles of their sides.
//
// Its walks are valid but long, so it claims no contract. Claim "exact" once yours are the shortest as seen from above.
#include <isobench/plugin.h>

#include <stdlib.h>
#include <string.h>

// There is no `prepare`, so the state is the iso_navmesh_input itself. Add one to build an index. The polygons are
// triangles, and neighbours have two vertex numbers in common.

#define NONE UINT32_MAX

static uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

// Of a side (2 corners) or a triangle (3).
static iso_vec3 middle(const iso_navmesh *mesh, uint32_t corner, int count) {
    double x = 0, y = 0, z = 0;
    for (int i = 0; i < count; i++, corner = next_corner(corner)) {
        const iso_vec3 vertex = mesh->vertices[mesh->corners[corner]];
        x += vertex.x, y += vertex.y, z += vertex.z;
    }
    return (iso_vec3){(float)(x / count), (float)(y / count), (float)(z / count)};
}

static uint32_t nearest_triangle(const iso_navmesh *mesh, iso_vec3 to) {
    uint32_t nearest = 0;
    float least = 0;
    for (uint32_t triangle = 0; triangle < mesh->polygon_count; triangle++) {
        const iso_vec3 at = middle(mesh, 3 * triangle, 3);
        const float distance =
            (at.x - to.x) * (at.x - to.x) + (at.y - to.y) * (at.y - to.y) + (at.z - to.z) * (at.z - to.z);
        if (triangle == 0 || distance < least) {
            nearest = triangle;
            least = distance;
        }
    }
    return nearest;
}

// Gives each triangle that can reach the goal the side by which it is entered from there, which is its neighbour's.
static void search(const iso_navmesh *mesh, uint32_t goal, uint32_t *sides) {
    uint32_t *queue = sides + mesh->polygon_count;
    uint32_t *older = queue + mesh->polygon_count; // by corner: another at the same vertex
    uint32_t *newest = older + 3 * (size_t)mesh->polygon_count;
    for (uint32_t corner = 0; corner < 3 * mesh->polygon_count; corner++) {
        older[corner] = newest[mesh->corners[corner]];
        newest[mesh->corners[corner]] = corner;
    }
    queue[0] = goal;
    sides[goal] = 3 * goal;
    for (uint32_t done = 0, count = 1; done < 3 * count; done++) {
        const uint32_t side = 3 * queue[done / 3] + done % 3;
        const uint32_t end = mesh->corners[next_corner(side)];
        for (uint32_t other = newest[mesh->corners[side]]; other != NONE && end != mesh->corners[side];
             other = older[other]) {
            const uint32_t next = next_corner(other);
            if (sides[other / 3] == NONE && (mesh->corners[next] == end || mesh->corners[next_corner(next)] == end)) {
                sides[other / 3] = side;
                queue[count++] = other / 3;
            }
        }
    }
}

static void walk(const void *state, void *scratch, const iso_route_query *query, iso_line *line) {
    (void)scratch; // with `create_scratch`, each thread has memory of its own here
    const iso_navmesh *mesh = &((const iso_navmesh_input *)state)->meshes[query->from.world];
    const size_t bytes = (5 * (size_t)mesh->polygon_count + mesh->vertex_count) * sizeof(uint32_t);
    uint32_t *sides = query->from.world == query->to.world && mesh->polygon_count > 0 ? malloc(bytes) : NULL;
    line->count = 0;
    if (sides == NULL) {
        return;
    }
    const uint32_t goal = nearest_triangle(mesh, query->to.position);
    search(mesh, goal, memset(sides, 0xff, bytes));
    uint32_t triangle = nearest_triangle(mesh, query->from.position);
    if (sides[triangle] != NONE) {
        line->points[line->count++] = middle(mesh, 3 * triangle, 3);
        for (; triangle != goal; triangle = sides[triangle] / 3) {
            line->points[line->count++] = middle(mesh, sides[triangle], 2);
        }
        line->points[line->count++] = middle(mesh, 3 * goal, 3);
    }
    free(sides);
}

static const iso_walk_calls calls = {.walk = walk};

static const iso_variant variants[] = {{.problem = "walk", .name = "@NAME@", .contract = "none", .calls = &calls}};

ISO_PLUGIN(variants)
