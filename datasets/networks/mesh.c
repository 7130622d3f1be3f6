// Gathers the polygons of one world: from an OBJ file, or from the navigation regions and links of a Godot scene.
// Refuses whatever else steers the engine's routes.
#include "datasets/common/scanner.h"
#include "datasets/common/source.h"
#include "datasets/networks/levels.h"
#include "nav/navmesh/parts.h"

#include <float.h>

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

static bool add_obj_line(Mesh *mesh, Span line, GError **error) {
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
    Scanner file = scan_open(path);
    for (g_autoptr(GError) cause = NULL; scan_line(&file);) {
        if (!add_obj_line(mesh, file.line, &cause)) {
            scan_fail(&file, "%s", cause->message);
        }
    }
    if (!scan_close(&file, error)) {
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

// Adds either kind of resource as this region, and returns whether it is baked. One that is not adds nothing.
static bool mesh_add_region(Mesh *mesh, const GodotSection *resource, const GodotTransform *transform,
                            MeshRegion region) {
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

// Godot has a navigation map for 3D and another for 2D.
typedef struct Space {
    const char *regions[2], *resources[2]; // in Godot 4 and in Godot 3
    const char *link;
    const char *settings; // the start of their keys
    MeshMap defaults;
} Space;

static const Space spatial = {{"NavigationRegion3D", "NavigationMeshInstance"},
                              {"navigation_mesh", "navmesh"},
                              "NavigationLink3D",
                              "3d/",
                              {false, 0.25F, 0.25F, 0.1F, 0.25F, 1}};

static const Space flat = {{"NavigationRegion2D", "NavigationPolygonInstance"},
                           {"navigation_polygon", "navpoly"},
                           "NavigationLink2D",
                           "2d/",
                           {true, 1, 1, 0.1F, 1, 4}};

static float setting_of(const GodotFile *file, const Space *space, const char *name, float usual) {
    g_autofree char *key = g_strconcat(space->settings, name, NULL);
    return (float)godot_navigation_setting(file->path, key, usual);
}

// With the engine's own limits.
static void apply_settings(const GodotFile *file, const Space *space, Mesh *mesh) {
    MeshMap *map = &mesh->map;
    *map = space->defaults;
    map->cell_size = fmaxf(setting_of(file, space, "default_cell_size", map->cell_size), 0.01F);
    map->cell_height = fmaxf(setting_of(file, space, "default_cell_height", map->cell_height), 0.01F);
    map->merge_scale = fmaxf(fminf(setting_of(file, space, "merge_rasterizer_cell_scale", 1), 0.1F), 0.01F);
    map->edge_margin = setting_of(file, space, "default_edge_connection_margin", map->edge_margin);
    map->link_radius = setting_of(file, space, "default_link_connection_radius", map->link_radius);
    const bool joins_edges = setting_of(file, space, "use_edge_connections", 1) != 0;
    for (size_t i = 0; i < mesh->regions->len; i++) {
        g_array_index(mesh->regions, MeshRegion, i).joins_edges &= joins_edges;
    }
}

static const char unbaked[] = "a navigation mesh is not baked: it has no polygons";

static bool is_off(const GodotNode *node, const char *property) {
    return span_is(godot_setting(node, property).value, "false");
}

static GodotSetting region_resource(const GodotNode *node, const Space *space) {
    const GodotSetting setting = godot_setting(node, space->resources[0]);
    return setting.value.text != NULL ? setting : godot_setting(node, space->resources[1]);
}

// A node in a model has no type here, but the scene may give it a mesh.
static bool is_region(const GodotNode *node, const Space *space) {
    const Span type = godot_node_type(node);
    const GodotSetting resource = type.length == 0 ? region_resource(node, space) : (GodotSetting){0};
    return span_is(type, space->regions[0]) || span_is(type, space->regions[1]) ||
           (resource.value.text != NULL && godot_declaration(resource.section->file, resource.value) != NULL);
}

static bool is_in_space(const GodotNode *node, const Space *space) {
    return is_region(node, space) || span_is(godot_node_type(node), space->link);
}

bool is_navigation_node(const GodotNode *node) {
    return is_in_space(node, &spatial) || is_in_space(node, &flat);
}

static double read_number(const GodotNode *node, const char *property, double usual, double most) {
    const GodotSetting setting = godot_setting(node, property);
    const double number = setting.value.text != NULL ? span_number(setting.value) : usual;
    if (!(number >= 0 && number <= most)) {
        godot_fail(setting.section, setting.value, "%s must be a number from 0 to %.10g", property, most);
        return usual;
    }
    return number;
}

static MeshTerms read_terms(const GodotNode *node) {
    return (MeshTerms){(uint32_t)read_number(node, "navigation_layers", 1, UINT32_MAX),
                       (float)read_number(node, "travel_cost", 1, FLT_MAX),
                       (float)read_number(node, "enter_cost", 0, FLT_MAX)};
}

static void read_region(Mesh *mesh, const GodotNode *node, GodotSetting setting, Warnings *warnings) {
    const GodotSection *resource = godot_follow(setting.section, setting.value, GODOT_REQUIRED);
    if (resource != NULL && !is_navigation_mesh(resource)) {
        godot_fail(setting.section, setting.value, "%.*s is not a NavigationMesh or NavigationPolygon",
                   SPAN_EXCERPT(setting.value));
    }
    const GodotTransform transform = resource != NULL ? godot_node_transform(node) : GODOT_IDENTITY;
    const MeshRegion region = {.terms = read_terms(node), .joins_edges = !is_off(node, "use_edge_connections")};
    if (resource == NULL || !mesh_add_region(mesh, resource, &transform, region)) {
        warnings_add_at(warnings, setting.section, NULL, unbaked);
    }
}

static iso_vec3 read_link_end(const GodotNode *node, const char *property) {
    const GodotSection *section = godot_setting(node, property).section;
    const GodotTransform transform = godot_node_transform(node);
    return godot_transform_point(&transform, godot_vector(section, property), section);
}

// The viewport whose navigation map the node is on, or NULL for the game's own.
static const GodotNode *viewport_of(const GodotNode *node, const Space *space) {
    while (node != NULL && !(godot_node_is(node, "*Viewport Window Popup* *Dialog") &&
                             (space == &flat || span_is(godot_setting(node, "own_world_3d").value, "true") ||
                              span_is(godot_setting(node, "own_world").value, "true") ||
                              godot_setting(node, "world_3d").value.text != NULL))) {
        node = node->parent;
    }
    return node;
}

static void read_space(Mesh *mesh, const GodotScene *scene, const Space *space, Warnings *warnings) {
    const GodotNode *viewport = NULL;
    for (guint i = 0; i < scene->nodes->len; i++) {
        const GodotNode *node = scene->nodes->pdata[i];
        if (godot_has_failed(node->sections->data) || !is_in_space(node, space)) {
            continue;
        }
        const GodotSetting resource = region_resource(node, space);
        const GodotNode *own = viewport_of(node, space);
        viewport = mesh->regions->len + mesh->links->len == 0 ? own : viewport;
        if (is_off(node, "enabled")) {
            warnings_add_at(warnings, godot_setting(node, "enabled").section, NULL,
                            "a navigation region or link is not enabled, and is left out");
            godot_follow(resource.section, resource.value, GODOT_OPTIONAL); // marks its file as a part of this scene
        } else if (own != viewport) {
            godot_refuse((own != NULL ? own : viewport)->sections->data, "has a navigation map of its own");
        } else if (is_region(node, space)) {
            read_region(mesh, node, resource, warnings);
        } else {
            const MeshLink link = {read_link_end(node, "start_position"), read_link_end(node, "end_position"),
                                   read_terms(node), !is_off(node, "bidirectional")};
            g_array_append_val(mesh->links, link);
        }
    }
}

// Whether a tile has a polygon. Godot 4 keeps those in the sources of a tile set, and Godot 3 in the set itself.
static bool has_polygons(const GodotSection *tiles, bool is_source) {
    bool is_found = false;
    const GodotEntry *entry = NULL;
    for (uint32_t i = 0; tiles != NULL && !is_found && (entry = godot_property_at(tiles, i)) != NULL; i++) {
        g_autofree char *name = g_strndup(entry->name.text, entry->name.length);
        is_found = !is_source && g_str_has_prefix(name, "sources/")
                       ? has_polygons(godot_follow(tiles, entry->value, GODOT_OPTIONAL), true)
                       : strstr(name, "/nav") != NULL && memmem(entry->value.text, entry->value.length, "Resource(", 9);
    }
    return is_found;
}

static bool has_navigable_tiles(const GodotNode *node) {
    if (!godot_node_is(node, "TileMap*") || is_off(node, "navigation_enabled") || is_off(node, "enabled")) {
        return false;
    }
    const GodotSetting tiles = godot_setting(node, "tile_set");
    return has_polygons(godot_follow(tiles.section, tiles.value, GODOT_OPTIONAL), false);
}

static bool head_has(const char *path, const char *word) {
    const size_t bytes = 1 << 20; // a glTF file names its nodes first
    g_autofree char *head = g_malloc(bytes);
    return memmem(head, read_start(path, head, bytes), word, strlen(word)) != NULL;
}

static bool imports_navigation(const char *model) {
    g_autofree char *settings = g_strconcat(model, ".import", NULL);
    return head_has(model, "-navmesh") || head_has(model, "_navmesh") ||
           head_has(settings, "\"generate/navmesh\": 1") || head_has(settings, "\"generate/navmesh\": 2");
}

// Many nodes instance one model, which is looked into once.
static void check_closed_instances(const GodotScene *scene, Warnings *warnings) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < scene->closed->len; i++) {
        const GodotSection *node = scene->closed->pdata[i];
        GodotSection *declaration = godot_declaration(node->file, godot_attribute(node, "instance"));
        g_autofree char *path = declaration != NULL && g_hash_table_add(seen, declaration)
                                    ? godot_string(godot_attribute(declaration, "path"))
                                    : NULL;
        g_autofree char *found = path != NULL ? godot_locate(node->file->path, path) : NULL;
        if (path != NULL && found == NULL && godot_is_path(path)) {
            warnings_add_at(warnings, node, path, "an instanced scene was not found, so whatever it holds is left out");
        } else if (found != NULL && !godot_is_path(path) && imports_navigation(found)) {
            godot_refuse(node, "is a model from which Godot imports a navigation mesh");
        }
    }
}

void mesh_read_scene(Mesh *mesh, const GodotScene *scene, Warnings *warnings) {
    read_space(mesh, scene, &spatial, warnings);
    const Space *space = mesh->regions->len > 0 ? &spatial : &flat;
    if (space == &flat) {
        mesh_clear(mesh);
        *mesh = mesh_new();
        read_space(mesh, scene, &flat, warnings);
    }
    if (mesh->regions->len > 0) {
        apply_settings(((GodotInstance *)scene->instances->pdata[0])->file, space, mesh);
    }
    for (guint i = 0; i < scene->nodes->len; i++) {
        const GodotNode *node = scene->nodes->pdata[i];
        const bool has_tiles = has_navigable_tiles(node);
        if (space != &flat && (is_region(node, &flat) || has_tiles)) {
            warnings_add_at(warnings, node->sections->data, NULL,
                            "2D navigation is left out of a scene that also has 3D navigation");
        } else if (has_tiles ||
                   (godot_node_is(node, "GridMap") && span_is(godot_setting(node, "bake_navigation").value, "true"))) {
            godot_refuse(node->sections->data, "is a tile map or grid map with navigation");
        }
    }
    for (guint i = 0; i < scene->orphans->len; i++) {
        const GodotSection *orphan = scene->orphans->pdata[i];
        if (mesh->regions->len > 0 && godot_attribute(orphan, "type").text == NULL &&
            godot_attribute(orphan, "unique_id").text != NULL) {
            godot_refuse(orphan, "has been renamed or moved in the scene that it comes from");
        }
        warnings_add_at(warnings, orphan, NULL, "a node, or its parent, is no longer in the scene that it refers to");
    }
    check_closed_instances(scene, warnings);
}

void mesh_read_resource(Mesh *mesh, const GodotFile *file, Warnings *warnings) {
    if (!mesh_add_region(mesh, file->main, &GODOT_IDENTITY, (MeshRegion){.terms = {1, 1, 0}, .joins_edges = true})) {
        warnings_add_at(warnings, file->main, NULL, unbaked);
    }
    apply_settings(file, span_is(godot_description(file->main, "type"), "NavigationPolygon") ? &flat : &spatial, mesh);
}
