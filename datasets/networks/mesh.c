#include "datasets/networks/mesh.h"

#include "datasets/common/number.h"
#include "datasets/common/source.h"

#include <math.h>

void mesh_clear(Mesh *mesh) {
    array_clear(&mesh->vertices);
    array_clear(&mesh->corners);
    array_clear(&mesh->polygon_starts);
    array_clear(&mesh->regions);
    array_clear(&mesh->links);
}

iso_navmesh mesh_view(const Mesh *mesh) {
    return (iso_navmesh){(uint32_t)mesh->vertices.count, (uint32_t)MAX(mesh->polygon_starts.count, 1) - 1,
                         mesh->vertices.items, mesh->polygon_starts.items, mesh->corners.items};
}

bool mesh_has_costs(const Mesh *mesh) {
    bool has_costs = false;
    for (size_t i = 0; i < mesh->regions.count + mesh->links.count; i++) {
        const MeshTerms terms = i < mesh->regions.count
                                    ? ARRAY_AT(&mesh->regions, MeshRegion, i).terms
                                    : ARRAY_AT(&mesh->links, MeshLink, i - mesh->regions.count).terms;
        has_costs |= terms.travel_cost != 1 || terms.enter_cost != 0;
    }
    return has_costs;
}

static bool refuse_size(GError **error) {
    return FAIL(error, "the mesh is too large for the limit of %s nodes", format_count(ISO_MAX_NODES).text);
}

static bool add_vertex(Mesh *mesh, const Span coordinates[3], const GodotTransform *transform, GError **error) {
    double xyz[3];
    for (size_t i = 0; i < 3; i++) {
        if (coordinates[i].length == 0) {
            return FAIL(error, "a vertex has fewer coordinates than it needs");
        }
        if (!parse_double(coordinates[i].text, coordinates[i].length, &xyz[i])) {
            return FAIL(error, "the coordinate %.*s is not a finite number", SPAN_EXCERPT(coordinates[i]));
        }
    }
    iso_vec3 vertex;
    if (!godot_transform_point(transform, xyz, &vertex)) {
        return FAIL(error, "a coordinate is beyond the range of a 32-bit float");
    }
    return mesh->vertices.count < 3 * (size_t)ISO_MAX_NODES ? array_append(&mesh->vertices, &vertex, 1, error)
                                                            : refuse_size(error);
}

static bool parse_index(Span text, double *index, GError **error) {
    return (parse_double(text.text, text.length, index) && *index == floor(*index)) ||
           FAIL(error, "\"%.*s\" is not the number of a vertex", SPAN_EXCERPT(text));
}

// `index` counts from the vertex `first`, and `text` is how the file spells it.
static bool add_corner(Mesh *mesh, size_t first, double index, Span text, GError **error) {
    const size_t count = mesh->vertices.count - first;
    if (index < 0 || index >= (double)count) {
        return FAIL(error, "the index %.*s is out of range: there are %zu vertices", SPAN_EXCERPT(text), count);
    }
    const uint32_t corner = (uint32_t)(first + (size_t)index);
    return array_append(&mesh->corners, &corner, 1, error);
}

static bool end_polygon(Mesh *mesh, GError **error) {
    Array *starts = &mesh->polygon_starts;
    if (starts->count == 0 && !array_append(starts, &(uint32_t){0}, 1, error)) {
        return false;
    }
    const size_t size = mesh->corners.count - ARRAY_AT(starts, uint32_t, starts->count - 1);
    if (size < 3 || size > ISO_MAX_POLYGON_CORNERS) {
        return FAIL(error, "a polygon has %zu corners, and must have from 3 to %d", size, ISO_MAX_POLYGON_CORNERS);
    }
    const size_t triangles = mesh->corners.count - 2 * starts->count;
    return triangles <= ISO_MAX_NODES ? array_append(starts, &(uint32_t){(uint32_t)mesh->corners.count}, 1, error)
                                      : refuse_size(error);
}

bool is_navigation_polygon(const GodotSection *object) {
    return object->tag != GODOT_NODE && span_is(godot_description(object, "type"), "NavigationPolygon");
}

bool is_navigation_mesh(const GodotSection *object) {
    return is_navigation_polygon(object) ||
           (object->tag != GODOT_NODE && span_is(godot_description(object, "type"), "NavigationMesh"));
}

static bool add_godot_vertices(Mesh *mesh, Span value, const GodotTransform *transform, GError **error) {
    Span items = NO_SPAN;
    const bool is_flat =
        godot_call(value, "PackedVector2Array", &items) || godot_call(value, "PoolVector2Array", &items);
    if (value.text != NULL && !is_flat && !godot_call(value, "PackedVector3Array", &items) &&
        !godot_call(value, "PoolVector3Array", &items)) {
        return FAIL(error, "vertices must be a PackedVector3Array or a PackedVector2Array");
    }
    for (Span x; godot_next_item(&items, &x);) {
        Span coordinates[3] = {x, {"0", is_flat}, NO_SPAN};
        if (!is_flat) {
            godot_next_item(&items, &coordinates[1]);
        }
        godot_next_item(&items, &coordinates[2]);
        if (!add_vertex(mesh, coordinates, transform, error)) {
            return false;
        }
    }
    return true;
}

static bool add_godot_polygon(Mesh *mesh, size_t first_vertex, Span value, GError **error) {
    Span items;
    if (!godot_call(value, "PackedInt32Array", &items) && !godot_call(value, "PoolIntArray", &items)) {
        return FAIL(error, "a polygon must be a PackedInt32Array");
    }
    const size_t first_corner = mesh->corners.count;
    for (Span item; godot_next_item(&items, &item);) {
        double index = 0;
        if (!parse_index(item, &index, error) || !add_corner(mesh, first_vertex, index, item, error)) {
            return false;
        }
    }
    // Godot passes over such a polygon too.
    if (mesh->corners.count - first_corner < 3) {
        mesh->corners.count = first_corner;
        return true;
    }
    return end_polygon(mesh, error);
}

bool mesh_add_resource(Mesh *mesh, const GodotSection *resource, const GodotTransform *transform, GError **error) {
    const size_t first_vertex = mesh->vertices.count;
    const Span vertices = godot_property(resource, "vertices");
    if (!add_godot_vertices(mesh, vertices, transform, error)) {
        godot_prefix_error(resource, vertices, error);
        return false;
    }
    const Span polygons = godot_property(resource, "polygons");
    Span items = NO_SPAN;
    if (polygons.text != NULL && !godot_list(polygons, &items)) {
        return GODOT_FAIL(resource, polygons, error, "polygons must be an array");
    }
    size_t number = 0;
    for (Span polygon; godot_next_item(&items, &polygon); number++) {
        if (!add_godot_polygon(mesh, first_vertex, polygon, error)) {
            g_prefix_error(error, "polygon %zu: ", number);
            godot_prefix_error(resource, polygon, error);
            return false;
        }
    }
    return true;
}

// Indices count from 1 or, if negative, back from the latest vertex.
static bool add_obj_face(Mesh *mesh, Span words, GError **error) {
    for (Span word; (word = take_word(&words)).length > 0;) {
        const Span text = take_until(&word, '/');
        double index = 0;
        if (!parse_index(text, &index, error) ||
            !add_corner(mesh, 0, index < 0 ? index + (double)mesh->vertices.count : index - 1, text, error)) {
            return false;
        }
    }
    return end_polygon(mesh, error);
}

static bool add_obj_line(Span line, size_t number, void *user, GError **error) {
    (void)number;
    Mesh *mesh = user;
    Span words = take_until(&line, '#');
    const Span keyword = take_word(&words);
    if (!span_is(keyword, "v")) {
        return !span_is(keyword, "f") || add_obj_face(mesh, words, error);
    }
    Span coordinates[3];
    for (size_t i = 0; i < 3; i++) {
        coordinates[i] = take_word(&words);
    }
    return add_vertex(mesh, coordinates, &GODOT_IDENTITY, error);
}

static bool has_walls(const Mesh *mesh) {
    const double steepest_floor = cos(75 * G_PI / 180);
    const double most_walls = 0.1; // baking leaves a few upright slivers
    const iso_navmesh view = mesh_view(mesh);
    double walls = 0;
    double total = 0;
    for (uint32_t polygon = 0; polygon < view.polygon_count; polygon++) {
        const uint32_t *corners = &view.corners[view.polygon_starts[polygon]];
        const uint32_t count = view.polygon_starts[polygon + 1] - view.polygon_starts[polygon];
        double normal[3] = {0, 0, 0};
        for (uint32_t i = 0; i < count; i++) {
            const iso_vec3 a = view.vertices[corners[i]];
            const iso_vec3 b = view.vertices[corners[(i + 1) % count]];
            normal[0] += (double)a.y * b.z - (double)a.z * b.y;
            normal[1] += (double)a.z * b.x - (double)a.x * b.z;
            normal[2] += (double)a.x * b.y - (double)a.y * b.x;
        }
        const double area = hypot(hypot(normal[0], normal[1]), normal[2]);
        total += area;
        walls += fabs(normal[1]) < steepest_floor * area ? area : 0;
    }
    return walls > most_walls * total;
}

bool mesh_read_obj(Mesh *mesh, const char *path, GError **error) {
    if (!read_lines(path, add_obj_line, mesh, error)) {
        return false;
    }
    if (mesh->corners.count == 0) {
        return FAIL(error, "%s: no mesh in OBJ text: no line starts with \"f\"", path);
    }
    return !has_walls(mesh) ||
           FAIL(error,
                "%s: this has walls (y is up), so it is level geometry and not a navigation mesh; bake it in a Godot "
                "navigation region, and give that scene or the network that the add-on's builder makes of it",
                path);
}
