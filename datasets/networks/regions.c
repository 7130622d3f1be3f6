#include "datasets/networks/regions.h"

#include <float.h>
#include <math.h>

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

static const MeshTerms usual_terms = {1, 1, 0};

typedef struct Reader {
    GodotProject *project;
    const GodotScene *scene;
    Warnings *warnings;
} Reader;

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
    for (size_t i = 0; i < mesh->regions.count; i++) {
        ARRAY_AT(&mesh->regions, MeshRegion, i).joins_edges &= joins_edges;
    }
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

// Leaves *number alone if the property is absent.
static bool read_number(const GodotScene *scene, uint32_t node, const char *property, double most, double *number,
                        GError **error) {
    const GodotSetting setting = godot_node_property(scene, node, property);
    return setting.value.text == NULL || (godot_numbers(setting.value, number, 1) && *number >= 0 && *number <= most) ||
           GODOT_FAIL(setting.section, setting.value, error, "%s must be a number from 0 to %.10g", property, most);
}

static bool read_terms(const GodotScene *scene, uint32_t node, MeshTerms *terms, GError **error) {
    double numbers[] = {usual_terms.layers, usual_terms.travel_cost, usual_terms.enter_cost};
    if (!read_number(scene, node, "navigation_layers", UINT32_MAX, &numbers[0], error) ||
        !read_number(scene, node, "travel_cost", FLT_MAX, &numbers[1], error) ||
        !read_number(scene, node, "enter_cost", FLT_MAX, &numbers[2], error)) {
        return false;
    }
    *terms = (MeshTerms){(uint32_t)numbers[0], (float)numbers[1], (float)numbers[2]};
    return true;
}

static bool add_region(Mesh *mesh, const GodotSection *resource, const GodotTransform *transform, MeshTerms terms,
                       bool joins_edges, GError **error) {
    const MeshRegion region = {mesh_view(mesh).vertex_count, mesh_view(mesh).polygon_count, terms, joins_edges};
    return mesh_add_resource(mesh, resource, transform, error) &&
           (mesh_view(mesh).polygon_count == region.first_polygon || array_append(&mesh->regions, &region, 1, error));
}

static bool read_region(const Reader *reader, uint32_t node, const Space *space, MeshTerms terms, Mesh *mesh,
                        GError **error) {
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
          add_region(mesh, resource, &transform, terms, !is_off(reader->scene, node, "use_edge_connections"), error))) {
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

static bool read_link(const GodotScene *scene, uint32_t node, MeshTerms terms, Mesh *mesh, GError **error) {
    MeshLink link = {.terms = terms, .is_two_way = !is_off(scene, node, "bidirectional")};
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
    MeshTerms terms;
    return read_terms(reader->scene, node, &terms, error) &&
           (is_link ? read_link(reader->scene, node, terms, mesh, error)
                    : read_region(reader, node, space, terms, mesh, error));
}

// The viewport whose navigation map the node is on, or GODOT_NO_NODE for the game's own.
static uint32_t viewport_of(const GodotScene *scene, uint32_t node, const Space *space) {
    while (node != GODOT_NO_NODE &&
           !(godot_node_is(scene, node, "*Viewport Window Popup* *Dialog") &&
             (space == &flat || span_is(godot_node_property(scene, node, "own_world_3d").value, "true") ||
              span_is(godot_node_property(scene, node, "own_world").value, "true") ||
              godot_node_property(scene, node, "world_3d").value.text != NULL))) {
        node = godot_node_parent(scene, node);
    }
    return node;
}

static bool read_space(const Reader *reader, const Space *space, Mesh *mesh, GError **error) {
    const GodotScene *scene = reader->scene;
    uint32_t viewport = GODOT_NO_NODE;
    for (uint32_t node = 0; node < godot_node_count(scene); node++) {
        if (!is_in_space(scene, node, space)) {
            continue;
        }
        const uint32_t own = viewport_of(scene, node, space);
        viewport = mesh->regions.count + mesh->links.count == 0 ? own : viewport;
        if (own != viewport && !is_off(scene, node, "enabled")) {
            return godot_refuse_node(scene, own != GODOT_NO_NODE ? own : viewport, "has a navigation map of its own",
                                     error);
        }
        if (!read_node(reader, node, space, mesh, error)) {
            return false;
        }
    }
    return true;
}

// Whether a property whose name matches refers to a resource.
static bool has_reference(const GodotSection *section, const char *pattern) {
    Span name;
    Span value;
    for (uint32_t i = 0; section != NULL && godot_property_at(section, i, &name, &value); i++) {
        g_autofree char *text = g_strndup(name.text, name.length);
        if (g_pattern_match_simple(pattern, text) && memmem(value.text, value.length, "Resource(", 9) != NULL) {
            return true;
        }
    }
    return false;
}

// Godot 4 keeps a tile's polygons in the sources of its tile set, and Godot 3 in the set itself.
static bool has_navigable_tiles(const Reader *reader, uint32_t node) {
    const GodotScene *scene = reader->scene;
    if (godot_node_is(scene, node, "GridMap")) {
        return span_is(godot_node_property(scene, node, "bake_navigation").value, "true");
    }
    if (!godot_node_is(scene, node, "TileMap*") || is_off(scene, node, "navigation_enabled") ||
        is_off(scene, node, "enabled")) {
        return false;
    }
    const GodotSetting setting = godot_node_property(scene, node, "tile_set");
    GodotSection *tiles = NULL;
    godot_follow(reader->project, setting.section, setting.value, GODOT_OPTIONAL, &tiles, NULL);
    bool is_navigable = has_reference(tiles, "*/nav*");
    Span name;
    Span value;
    for (uint32_t i = 0; tiles != NULL && !is_navigable && godot_property_at(tiles, i, &name, &value); i++) {
        GodotSection *source = NULL;
        if (span_is(take_until(&name, '/'), "sources")) {
            godot_follow(reader->project, tiles, value, GODOT_OPTIONAL, &source, NULL);
        }
        is_navigable = has_reference(source, "*/navigation_layer_*");
    }
    return is_navigable;
}

// Many nodes instance one model, which is looked into once.
static bool check_closed_instances(const GodotScene *scene, Warnings *warnings, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Array *closed = godot_closed_instances(scene);
    for (size_t i = 0; i < closed->count; i++) {
        const GodotSection *node = ARRAY_AT(closed, GodotSection *, i);
        GodotSection *declaration = godot_declaration(node->file, godot_attribute(node, "instance"));
        g_autofree char *path = declaration != NULL && g_hash_table_add(seen, declaration)
                                    ? godot_string(godot_attribute(declaration, "path"))
                                    : NULL;
        g_autofree char *found = path != NULL ? godot_locate(node->file->path, path) : NULL;
        if (path != NULL && found == NULL && godot_is_path(path)) {
            warnings_add_at(warnings, WARN_MISSING_SCENE, node);
            warnings_name_world(warnings, WARN_MISSING_SCENE, path);
        } else if (found != NULL && !godot_is_path(path) && godot_imports_navigation(found)) {
            return godot_refuse(node, "is a model from which Godot imports a navigation mesh", error);
        }
    }
    return true;
}

static bool check_the_rest(const Reader *reader, const Space *space, const Mesh *mesh, GError **error) {
    for (uint32_t node = 0; node < godot_node_count(reader->scene); node++) {
        const bool has_tiles = has_navigable_tiles(reader, node);
        if (space != &flat &&
            (is_region(reader->scene, node, &flat) || (has_tiles && !godot_node_is(reader->scene, node, "GridMap")))) {
            warnings_add_node(reader->warnings, WARN_FLAT_BESIDE_SPATIAL,
                              region_resource(reader->scene, node, &flat).section);
        } else if (has_tiles) {
            return godot_refuse_node(reader->scene, node, "is a tile map or grid map with navigation", error);
        }
    }
    const Array *orphans = godot_orphans(reader->scene);
    for (size_t i = 0; i < orphans->count; i++) {
        const GodotSection *orphan = ARRAY_AT(orphans, GodotSection *, i);
        if (mesh->regions.count > 0 && godot_attribute(orphan, "type").text == NULL &&
            godot_attribute(orphan, "unique_id").text != NULL) {
            return godot_refuse(orphan, "has been renamed or moved in the scene that it comes from", error);
        }
        warnings_add_node(reader->warnings, WARN_VANISHED_NODE, orphan);
    }
    return check_closed_instances(reader->scene, reader->warnings, error);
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
    return check_the_rest(&reader, space, mesh, error);
}

bool regions_read_resource(const GodotFile *file, Mesh *mesh, Warnings *warnings, GError **error) {
    if (!add_region(mesh, file->main, &GODOT_IDENTITY, usual_terms, true, error)) {
        return false;
    }
    if (mesh->regions.count == 0) {
        warnings_add_at(warnings, WARN_UNBAKED_MESH, file->main);
    }
    apply_settings(file, is_navigation_polygon(file->main) ? &flat : &spatial, mesh);
    return true;
}
