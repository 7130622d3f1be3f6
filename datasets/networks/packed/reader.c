// Nothing in the file is trusted: it may have been edited as text.
#include "datasets/networks/packed/packed.h"

#include <float.h>

bool packed_is_network(const GodotFile *file) {
    return span_is(godot_script_name(file, godot_property(file->main, "script")), "iso_network.gd");
}

// The items of a packed array that are not yet taken. After a fault, every number is 0.
typedef struct Column {
    const GodotSection *section;
    const char *name;
    Span items;
} Column;

static bool require(const Column *column, bool holds) {
    if (!holds) {
        godot_fail(column->section, godot_property(column->section, column->name),
                   "%s is damaged; build the network again", column->name);
    }
    return !godot_has_failed(column->section);
}

// Godot saves no array that is as the script declares it.
static Column column(const GodotSection *section, const char *name, const char *type, const char *declared) {
    const Span value = godot_property(section, name);
    Column result = {section, name, span_of(declared)};
    require(&result, value.text == NULL || godot_call(value, type, &result.items));
    return result;
}

static bool has_more(Column column) {
    godot_skip_space(&column.items);
    return !godot_has_failed(column.section) && column.items.length > 0;
}

static double take(Column *column, double least, double most) {
    const double number = godot_next_number(&column->items);
    return require(column, number >= least && number <= most) ? number : 0;
}

static uint32_t take_index(Column *column, double least, double most) {
    return (uint32_t)(int64_t)take(column, least, most);
}

static iso_vec3 take_point(Column *column) {
    const float x = (float)take(column, -FLT_MAX, FLT_MAX);
    const float y = (float)take(column, -FLT_MAX, FLT_MAX);
    return (iso_vec3){x, y, (float)take(column, -FLT_MAX, FLT_MAX)};
}

static MeshTerms take_terms(Column *layers, Column *costs) {
    const float travel_cost = (float)take(costs, 0, FLT_MAX);
    return (MeshTerms){take_index(layers, INT32_MIN, INT32_MAX), travel_cost, (float)take(costs, 0, FLT_MAX)};
}

// Interned.
static const char *take_name(Column *names) {
    Span item = NO_SPAN;
    g_autofree char *name = godot_next_item(&names->items, &item) ? godot_string(item) : NULL;
    return g_intern_string(require(names, name != NULL) ? name : "");
}

static float read_setting(const GodotSection *world, const char *name, float declared) {
    Column value = {world, name, godot_property(world, name)};
    return value.items.text != NULL ? (float)take(&value, 0, FLT_MAX) : declared;
}

static void read_regions(const GodotSection *world, Mesh *mesh) {
    Column layers = column(world, "region_layers", "PackedInt32Array", "");
    Column costs = column(world, "region_costs", "PackedVector2Array", "");
    Column joins = column(world, "region_joins", "PackedInt32Array", "");
    Column vertex_starts = column(world, "vertex_starts", "PackedInt32Array", "0");
    Column vertices = column(world, "vertices", "PackedVector3Array", "");
    Column polygon_starts = column(world, "polygon_starts", "PackedInt32Array", "0");
    Column corner_starts = column(world, "corner_starts", "PackedInt32Array", "0");
    Column corners = column(world, "corners", "PackedInt32Array", "");
    take(&vertex_starts, 0, 0);
    take(&polygon_starts, 0, 0);
    take(&corner_starts, 0, 0);
    while (has_more(layers)) {
        const MeshRegion region = {mesh->vertices->len, mesh_view(mesh).polygon_count, take_terms(&layers, &costs),
                                   take(&joins, 0, 1) != 0};
        g_array_append_val(mesh->regions, region);
        const uint32_t vertex_end = take_index(&vertex_starts, region.first_vertex, INT32_MAX);
        while (mesh->vertices->len < vertex_end && !godot_has_failed(world)) {
            const iso_vec3 vertex = take_point(&vertices);
            g_array_append_val(mesh->vertices, vertex);
        }
        const uint32_t polygon_end = take_index(&polygon_starts, region.first_polygon, INT32_MAX);
        while (mesh_view(mesh).polygon_count < polygon_end && !godot_has_failed(world)) {
            const double first = mesh->corners->len;
            const uint32_t end = take_index(&corner_starts, first + 3, first + ISO_MAX_POLYGON_CORNERS);
            while (mesh->corners->len < end) {
                const uint32_t corner = take_index(&corners, 0, vertex_end - region.first_vertex - 1.0);
                g_array_append_vals(mesh->corners, &(uint32_t){region.first_vertex + corner}, 1);
            }
            g_array_append_val(mesh->polygon_starts, end);
        }
    }
}

static void read_world(const GodotSection *world, Mesh *mesh) {
    mesh->map = (MeshMap){span_is(godot_property(world, "is_2d"), "true"), read_setting(world, "cell_size", 0.25F),
                          read_setting(world, "cell_height", 0.25F),       read_setting(world, "merge_scale", 0.1F),
                          read_setting(world, "edge_margin", 0.25F),       read_setting(world, "link_radius", 1)};
    read_regions(world, mesh);
    Column layers = column(world, "link_layers", "PackedInt32Array", "");
    Column costs = column(world, "link_costs", "PackedVector2Array", "");
    Column two_way = column(world, "link_two_way", "PackedInt32Array", "");
    Column ends = column(world, "link_ends", "PackedVector3Array", "");
    while (has_more(layers)) {
        const iso_vec3 start = take_point(&ends);
        const MeshLink link = {start, take_point(&ends), take_terms(&layers, &costs), take(&two_way, 0, 1) != 0};
        g_array_append_val(mesh->links, link);
    }
}

static void read_doors(const GodotSection *resource, Level *const *levels, size_t count) {
    Column worlds = column(resource, "door_worlds", "PackedInt32Array", "");
    Column positions = column(resource, "door_positions", "PackedVector3Array", "");
    Column names = column(resource, "door_names", "PackedStringArray", "");
    while (has_more(worlds)) {
        const Level *near = levels[take_index(&worlds, 0, (double)count - 1)];
        const Level *far = levels[take_index(&worlds, 0, (double)count - 1)];
        Door door = {.near.name = take_name(&names), .position = take_point(&positions)};
        door.far = (DoorSide){far->name, take_name(&names), take_point(&positions), NULL};
        g_array_append_val(near->doors, door);
    }
}

void packed_read(const GodotFile *file, GPtrArray *levels) {
    const Span format = godot_property(file->main, "format");
    if (!span_is(format, "1") && !span_is(format, G_STRINGIFY(PACKED_FORMAT))) {
        godot_fail(file->main, format, "this network is not of a format up to %d; a newer isobench may read it",
                   PACKED_FORMAT);
    }
    Column names = column(file->main, "world_names", "PackedStringArray", "");
    Span worlds = NO_SPAN;
    godot_list(godot_property(file->main, "worlds"), &worlds);
    const guint first = levels->len;
    while (has_more(names)) {
        Span item = NO_SPAN;
        const GodotSection *world = godot_next_item(&worlds, &item) ? godot_declaration(file, item) : NULL;
        if (world == NULL || world->tag != GODOT_SUB_RESOURCE) {
            godot_fail(file->main, NO_SPAN,
                       "this network was packed for the add-on alone; give what it was packed from");
            return;
        }
        Level *level = level_add(levels, file->path);
        level->name = take_name(&names);
        read_world(world, &level->mesh);
    }
    if (levels->len > first) {
        read_doors(file->main, (Level **)levels->pdata + first, levels->len - first);
    }
}
