#include "datasets/networks/mesh.h"

#include "datasets/common/source.h"
#include "nav/navmesh/parts.h"

Mesh mesh_new(void) {
    return (Mesh){NEW_GARRAY(iso_vec3),   NEW_GARRAY(uint32_t), g_array_set_size(NEW_GARRAY(uint32_t), 1),
                  NEW_GARRAY(MeshRegion), NEW_GARRAY(MeshLink), {0}};
}

void mesh_clear(Mesh *mesh) {
    g_array_unref(mesh->vertices);
    g_array_unref(mesh->corners);
    g_array_unref(mesh->polygon_starts);
    g_array_unref(mesh->regions);
    g_array_unref(mesh->links);
}

iso_navmesh mesh_view(const Mesh *mesh) {
    return (iso_navmesh){mesh->vertices->len, mesh->polygon_starts->len - 1, (iso_vec3 *)mesh->vertices->data,
                         (uint32_t *)mesh->polygon_starts->data, (uint32_t *)mesh->corners->data};
}

static bool check_size(const Mesh *mesh, GError **error) {
    const size_t triangles = mesh->corners->len - 2 * mesh_view(mesh).polygon_count;
    return (triangles <= ISO_MAX_NODES && mesh->vertices->len <= 3 * ISO_MAX_NODES) ||
           FAIL(error, "the mesh is too large for the limit of %s nodes", format_count(ISO_MAX_NODES).text);
}

static bool add_vertex(Mesh *mesh, const Span coordinates[3], GError **error) {
    float xyz[3];
    for (size_t i = 0; i < 3; i++) {
        if (coordinates[i].length == 0) {
            return FAIL(error, "a vertex has fewer coordinates than it needs");
        }
        xyz[i] = (float)span_number(coordinates[i]) + 0; // not -0
        if (!isfinite(xyz[i])) {
            return FAIL(error, "%.*s is not a finite number in the range of a 32-bit float",
                        SPAN_EXCERPT(coordinates[i]));
        }
    }
    g_array_append_vals(mesh->vertices, &(iso_vec3){xyz[0], xyz[1], xyz[2]}, 1);
    return check_size(mesh, error);
}

// Godot's indices count from the vertex `first`. OBJ's count from 1 or, if negative, back from the latest vertex.
static bool add_corner(Mesh *mesh, Span text, uint32_t first, bool is_obj, GError **error) {
    const uint32_t count = mesh->vertices->len - first;
    double index = span_number(text);
    if (index != floor(index)) {
        return FAIL(error, "\"%.*s\" is not the number of a vertex", SPAN_EXCERPT(text));
    }
    index = !is_obj ? index : index < 0 ? index + count : index - 1;
    if (index < 0 || index >= count) {
        return FAIL(error, "the index %.*s is out of range: there are %u vertices", SPAN_EXCERPT(text), count);
    }
    g_array_append_vals(mesh->corners, &(uint32_t){first + (uint32_t)index}, 1);
    return true;
}

static bool end_polygon(Mesh *mesh, uint32_t first_corner, GError **error) {
    const uint32_t size = mesh->corners->len - first_corner;
    if (size < 3 || size > ISO_MAX_POLYGON_CORNERS) {
        return FAIL(error, "a polygon has %u corners, and must have from 3 to %d", size, ISO_MAX_POLYGON_CORNERS);
    }
    g_array_append_val(mesh->polygon_starts, mesh->corners->len);
    return check_size(mesh, error);
}

bool is_navigation_mesh(const GodotSection *object) {
    const Span type = godot_description(object, "type");
    return object->tag != GODOT_NODE && (span_is(type, "NavigationMesh") || span_is(type, "NavigationPolygon"));
}

static bool add_godot_vertices(Mesh *mesh, Span value, GError **error) {
    Span items = NO_SPAN;
    const bool is_flat =
        godot_call(value, "PackedVector2Array", &items) || godot_call(value, "PoolVector2Array", &items);
    bool ok = value.text == NULL || is_flat || godot_call(value, "PackedVector3Array", &items) ||
              godot_call(value, "PoolVector3Array", &items) ||
              FAIL(error, "vertices must be a PackedVector3Array or a PackedVector2Array");
    for (Span x; ok && godot_next_item(&items, &x);) {
        Span coordinates[3] = {x, {"0", is_flat}, NO_SPAN};
        if (!is_flat) {
            godot_next_item(&items, &coordinates[1]);
        }
        godot_next_item(&items, &coordinates[2]);
        ok = add_vertex(mesh, coordinates, error);
    }
    return ok;
}

static bool add_godot_polygon(Mesh *mesh, uint32_t first_vertex, Span value, GError **error) {
    Span items = NO_SPAN;
    bool ok = godot_call(value, "PackedInt32Array", &items) || godot_call(value, "PoolIntArray", &items) ||
              FAIL(error, "a polygon must be a PackedInt32Array");
    const uint32_t first_corner = mesh->corners->len;
    for (Span item; ok && godot_next_item(&items, &item);) {
        ok = add_corner(mesh, item, first_vertex, false, error);
    }
    if (mesh->corners->len - first_corner < 3) {
        g_array_set_size(mesh->corners, first_corner); // Godot passes over such a polygon too
        return ok;
    }
    return ok && end_polygon(mesh, first_corner, error);
}

bool mesh_add_region(Mesh *mesh, const GodotSection *resource, const GodotTransform *transform, MeshRegion region) {
    region.first_vertex = mesh->vertices->len;
    region.first_polygon = mesh_view(mesh).polygon_count;
    g_autoptr(GError) fault = NULL;
    const Span vertices = godot_property(resource, "vertices");
    const Span polygons = godot_property(resource, "polygons");
    Span items = NO_SPAN;
    if (!add_godot_vertices(mesh, vertices, &fault)) {
        godot_fail(resource, vertices, "%s", fault->message);
    } else if (polygons.text != NULL && !godot_list(polygons, &items)) {
        godot_fail(resource, polygons, "polygons must be an array");
    }
    for (guint i = region.first_vertex; i < mesh->vertices->len; i++) {
        iso_vec3 *vertex = &g_array_index(mesh->vertices, iso_vec3, i);
        *vertex = godot_transform_point(transform, *vertex, resource);
    }
    size_t number = 0;
    for (Span polygon; fault == NULL && godot_next_item(&items, &polygon); number++) {
        if (!add_godot_polygon(mesh, region.first_vertex, polygon, &fault)) {
            godot_fail(resource, polygon, "polygon %zu: %s", number, fault->message);
        }
    }
    const bool is_baked = mesh_view(mesh).polygon_count > region.first_polygon;
    g_array_append_vals(mesh->regions, &region, is_baked);
    return is_baked;
}

static bool add_obj_line(Span line, G_GNUC_UNUSED size_t number, void *user, GError **error) {
    Mesh *mesh = user;
    Span words = take_until(&line, '#');
    const Span keyword = take_word(&words);
    if (span_is(keyword, "v")) {
        Span coordinates[3];
        for (size_t i = 0; i < 3; i++) {
            coordinates[i] = take_word(&words);
        }
        return add_vertex(mesh, coordinates, error);
    }
    const uint32_t first_corner = mesh->corners->len;
    bool ok = true;
    for (Span word; ok && span_is(keyword, "f") && (word = take_word(&words)).length > 0;) {
        ok = add_corner(mesh, take_until(&word, '/'), 0, true, error);
    }
    return !span_is(keyword, "f") || (ok && end_polygon(mesh, first_corner, error));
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
        const mesh_point first = mesh_widen(view.vertices[corners[0]]);
        mesh_point normal = {0, 0, 0};
        for (uint32_t i = 2; i < count; i++) {
            const mesh_point before = mesh_widen(view.vertices[corners[i - 1]]);
            normal = mesh_along(normal, 1, mesh_normal(first, before, mesh_widen(view.vertices[corners[i]])));
        }
        const double area = sqrt(mesh_dot(normal, normal));
        total += area;
        walls += fabs(normal.y) < steepest_floor * area ? area : 0;
    }
    return walls > most_walls * total;
}

bool mesh_read_obj(Mesh *mesh, const char *path, GError **error) {
    if (!read_lines(path, add_obj_line, mesh, error)) {
        return false;
    }
    if (mesh->corners->len == 0) {
        return FAIL(error, "%s: no mesh in OBJ text: no line starts with \"f\"", path);
    }
    return !has_walls(mesh) ||
           FAIL(error,
                "%s: this has walls (y is up), so it is level geometry and not a navigation mesh; bake it in a Godot "
                "navigation region, and give that scene or the network that the add-on's builder makes of it",
                path);
}
