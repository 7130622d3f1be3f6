#include "datasets/networks/regions.h"

// Godot has a navigation map for 3D and another for 2D.
typedef struct Space {
    const char *regions[2], *resources[2]; // in Godot 4 and in Godot 3
    const char *link;
    const char *margin_key, *radius_key, *joining_key;
    double margin, radius;
} Space;

static const Space spatial = {{"NavigationRegion3D", "NavigationMeshInstance"},
                              {"navigation_mesh", "navmesh"},
                              "NavigationLink3D",
                              "3d/default_edge_connection_margin",
                              "3d/default_link_connection_radius",
                              "3d/use_edge_connections",
                              0.25,
                              1};

static const Space flat = {{"NavigationRegion2D", "NavigationPolygonInstance"},
                           {"navigation_polygon", "navpoly"},
                           "NavigationLink2D",
                           "2d/default_edge_connection_margin",
                           "2d/default_link_connection_radius",
                           "2d/use_edge_connections",
                           1,
                           4};

typedef struct Reader {
    GodotProject *project;
    const GodotScene *scene;
    Warnings *warnings;
} Reader;

static void apply_settings(const GodotFile *file, const Space *space, Mesh *mesh) {
    const bool joins_edges = godot_navigation_setting(file->path, space->joining_key, 1) != 0;
    mesh->edge_margin = joins_edges ? (float)godot_navigation_setting(file->path, space->margin_key, space->margin) : 0;
    mesh->link_radius = (float)godot_navigation_setting(file->path, space->radius_key, space->radius);
}

static bool is_off(const GodotScene *scene, uint32_t node, const char *property) {
    return span_is(godot_node_property(scene, node, property).value, "false");
}

static GodotSetting region_resource(const GodotScene *scene, uint32_t node, const Space *space) {
    const GodotSetting setting = godot_node_property(scene, node, space->resources[0]);
    return setting.value.text != NULL ? setting : godot_node_property(scene, node, space->resources[1]);
}

// A node in a model has no type here, but the scene may give it a mesh.
static bool is_region(const GodotScene *scene, uint32_t node, const Space *space) {
    const Span type = godot_node_type(scene, node);
    const GodotSetting resource = type.length == 0 ? region_resource(scene, node, space) : (GodotSetting){0};
    return span_is(type, space->regions[0]) || span_is(type, space->regions[1]) ||
           (resource.value.text != NULL && godot_declaration(resource.section->file, resource.value) != NULL);
}

static bool is_in_space(const GodotScene *scene, uint32_t node, const Space *space) {
    return is_region(scene, node, space) || span_is(godot_node_type(scene, node), space->link);
}

bool is_navigation_node(const GodotScene *scene, uint32_t node) {
    return is_in_space(scene, node, &spatial) || is_in_space(scene, node, &flat);
}

static void warn_unless(const Reader *reader, uint32_t node, const char *property, double usual, WarningKind kind) {
    const GodotSetting setting = godot_node_property(reader->scene, node, property);
    double number = usual;
    if (godot_numbers(setting.value, &number, 1) && number != usual) {
        warnings_add_node(reader->warnings, kind, setting.section);
    }
}

static bool add_region(Mesh *mesh, const GodotSection *resource, const GodotTransform *transform, bool joins_edges,
                       GError **error) {
    const MeshRegion region = {mesh_view(mesh).polygon_count, joins_edges};
    return mesh_add_resource(mesh, resource, transform, error) &&
           (mesh_view(mesh).polygon_count == region.first_polygon || array_append(&mesh->regions, &region, 1, error));
}

static bool read_region(const Reader *reader, uint32_t node, const Space *space, Mesh *mesh, GError **error) {
    const GodotSetting setting = region_resource(reader->scene, node, space);
    GodotSection *resource = NULL;
    if (!godot_follow(reader->project, setting.section, setting.value, GODOT_REQUIRED, &resource, error)) {
        return false;
    }
    if (resource != NULL && !is_navigation_mesh(resource)) {
        return GODOT_FAIL(setting.section, setting.value, error, "%.*s is not a NavigationMesh or NavigationPolygon",
                          SPAN_EXCERPT(setting.value));
    }
    const size_t regions_before = mesh->regions.count;
    GodotTransform transform;
    if (resource != NULL &&
        !(godot_node_transform(reader->scene, node, &transform, error) &&
          add_region(mesh, resource, &transform, !is_off(reader->scene, node, "use_edge_connections"), error))) {
        return false;
    }
    if (mesh->regions.count == regions_before) {
        warnings_add_node(reader->warnings, WARN_UNBAKED_MESH, setting.section);
    }
    return true;
}

static bool read_link_end(const GodotScene *scene, uint32_t node, const char *property, iso_vec3 *end, GError **error) {
    const GodotSetting setting = godot_node_property(scene, node, property);
    iso_vec3 own = {0, 0, 0};
    GodotTransform transform;
    return godot_vector(setting.section, property, &own, error) &&
           godot_node_transform(scene, node, &transform, error) &&
           (godot_transform_point(&transform, (const double[]){own.x, own.y, own.z}, end) ||
            GODOT_FAIL(setting.section, setting.value, error, "the link lies beyond the range of a 32-bit float"));
}

static bool read_link(const GodotScene *scene, uint32_t node, Mesh *mesh, GError **error) {
    MeshLink link = {.is_two_way = !is_off(scene, node, "bidirectional")};
    return read_link_end(scene, node, "start_position", &link.start, error) &&
           read_link_end(scene, node, "end_position", &link.end, error) && array_append(&mesh->links, &link, 1, error);
}

static bool read_node(const Reader *reader, uint32_t node, const Space *space, Mesh *mesh, GError **error) {
    const bool is_link = !is_region(reader->scene, node, space);
    if (is_off(reader->scene, node, "enabled")) {
        warnings_add_node(reader->warnings, WARN_DISABLED_REGION,
                          godot_node_property(reader->scene, node, "enabled").section);
        // Following the mesh marks its file as a part of this scene.
        const GodotSetting setting = region_resource(reader->scene, node, space);
        GodotSection *resource = NULL;
        return godot_follow(reader->project, setting.section, setting.value, GODOT_OPTIONAL, &resource, error);
    }
    warn_unless(reader, node, "travel_cost", 1, WARN_REGION_COSTS);
    warn_unless(reader, node, "enter_cost", 0, WARN_REGION_COSTS);
    warn_unless(reader, node, "navigation_layers", 1, WARN_REGION_LAYERS);
    return is_link ? read_link(reader->scene, node, mesh, error) : read_region(reader, node, space, mesh, error);
}

static bool read_space(const Reader *reader, const Space *space, Mesh *mesh, GError **error) {
    for (uint32_t node = 0; node < godot_node_count(reader->scene); node++) {
        if (is_in_space(reader->scene, node, space) && !read_node(reader, node, space, mesh, error)) {
            return false;
        }
    }
    return true;
}

static bool has_navigable_tiles(const Reader *reader, uint32_t node) {
    const Span type = godot_node_type(reader->scene, node);
    if (span_is(type, "GridMap")) {
        return span_is(godot_node_property(reader->scene, node, "bake_navigation").value, "true");
    }
    if ((!span_is(type, "TileMap") && !span_is(type, "TileMapLayer")) ||
        is_off(reader->scene, node, "navigation_enabled")) {
        return false;
    }
    const GodotSetting setting = godot_node_property(reader->scene, node, "tile_set");
    GodotSection *tiles = NULL;
    godot_follow(reader->project, setting.section, setting.value, GODOT_OPTIONAL, &tiles, NULL);
    return tiles != NULL && strstr(tiles->file->text, "NavigationPolygon") != NULL;
}

// Many nodes instance one model, which is looked into once.
static void warn_of_closed_instances(const GodotScene *scene, Warnings *warnings) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Array *closed = godot_closed_instances(scene);
    for (size_t i = 0; i < closed->count; i++) {
        const GodotSection *node = ARRAY_AT(closed, GodotSection *, i);
        GodotSection *declaration = godot_declaration(node->file, godot_attribute(node, "instance"));
        g_autofree char *path = declaration != NULL && g_hash_table_add(seen, declaration)
                                    ? godot_string(godot_attribute(declaration, "path"))
                                    : NULL;
        g_autofree char *found = path != NULL ? godot_locate(node->file->path, path) : NULL;
        if (path != NULL && (godot_is_path(path) ? found == NULL : found != NULL && godot_imports_navigation(found))) {
            const WarningKind kind = found == NULL ? WARN_MISSING_SCENE : WARN_MODEL;
            warnings_add_at(warnings, kind, node);
            warnings_name_world(warnings, kind, path);
        }
    }
}

static void warn_of_the_rest(const Reader *reader, const Space *space) {
    for (uint32_t node = 0; node < godot_node_count(reader->scene); node++) {
        const bool is_flat = space != &flat && is_region(reader->scene, node, &flat);
        if (is_flat || has_navigable_tiles(reader, node)) {
            const GodotSetting setting = region_resource(reader->scene, node, &flat);
            warnings_add_node(reader->warnings, is_flat ? WARN_FLAT_BESIDE_SPATIAL : WARN_TILES, setting.section);
        }
    }
    const Array *orphans = godot_orphans(reader->scene);
    for (size_t i = 0; i < orphans->count; i++) {
        warnings_add_node(reader->warnings, WARN_VANISHED_NODE, ARRAY_AT(orphans, GodotSection *, i));
    }
    warn_of_closed_instances(reader->scene, reader->warnings);
}

bool regions_read_scene(GodotProject *project, const GodotFile *file, const GodotScene *scene, Mesh *mesh,
                        Warnings *warnings, GError **error) {
    const Reader reader = {project, scene, warnings};
    if (!read_space(&reader, &spatial, mesh, error)) {
        return false;
    }
    const Space *space = mesh->regions.count > 0 ? &spatial : &flat;
    if (space == &flat) {
        mesh_clear(mesh);
        if (!read_space(&reader, &flat, mesh, error)) {
            return false;
        }
    }
    if (mesh->regions.count > 0) {
        apply_settings(file, space, mesh);
    }
    warn_of_the_rest(&reader, space);
    return true;
}

bool regions_read_resource(const GodotFile *file, Mesh *mesh, Warnings *warnings, GError **error) {
    if (!add_region(mesh, file->main, &GODOT_IDENTITY, true, error)) {
        return false;
    }
    if (mesh->regions.count == 0) {
        warnings_add_at(warnings, WARN_UNBAKED_MESH, file->main);
    }
    apply_settings(file, is_navigation_polygon(file->main) ? &flat : &spatial, mesh);
    return true;
}
