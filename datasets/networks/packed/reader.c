// Nothing in the file is trusted: it may have been edited as text.
#include "datasets/networks/packed/packed.h"

#include "datasets/common/number.h"

#include <float.h>
#include <math.h>

// The first fault sticks, and every number is then 0.
typedef struct Reader {
    const GodotSection *section;
    GError *error;
} Reader;

bool packed_is_network(const GodotFile *file) {
    return span_is(godot_script_name(file, godot_property(file->main, "script")), "iso_network.gd");
}

static bool require(Reader *reader, bool holds, const char *name) {
    if (!holds && reader->error == NULL) {
        (void)GODOT_FAIL(reader->section, godot_property(reader->section, name), &reader->error,
                         "%s is damaged; build the network again", name);
    }
    return reader->error == NULL;
}

// The numbers of a packed array that are not yet taken. Godot saves no array that is as the script declares it.
typedef struct Column {
    const char *name;
    Span items;
} Column;

static Column column(Reader *reader, const char *name, const char *type, const char *declared) {
    const Span value = godot_property(reader->section, name);
    Column result = {name, {declared, strlen(declared)}};
    require(reader, value.text == NULL || godot_call(value, type, &result.items), name);
    return result;
}

static double take(Reader *reader, Column *column, double least, double most) {
    Span item;
    double number = 0;
    const bool is_number = godot_next_item(&column->items, &item) && parse_double(item.text, item.length, &number);
    return require(reader, is_number && number >= least && number <= most, column->name) ? number : 0;
}

static uint32_t take_index(Reader *reader, Column *column, double least, double most) {
    return (uint32_t)(int64_t)take(reader, column, least, most);
}

static iso_vec3 take_point(Reader *reader, Column *column) {
    float xyz[3];
    for (size_t i = 0; i < 3; i++) {
        xyz[i] = (float)take(reader, column, -FLT_MAX, FLT_MAX);
    }
    return (iso_vec3){xyz[0], xyz[1], xyz[2]};
}

static bool has_more(const Reader *reader, Column column) {
    godot_skip_space(&column.items);
    return reader->error == NULL && column.items.length > 0;
}

static MeshTerms take_terms(Reader *reader, Column *layers, Column *costs) {
    MeshTerms terms = {take_index(reader, layers, INT32_MIN, INT32_MAX), (float)take(reader, costs, 0, FLT_MAX), 0};
    terms.enter_cost = (float)take(reader, costs, 0, FLT_MAX);
    return terms;
}

static void add(Reader *reader, Array *array, const void *item) {
    if (reader->error == NULL) {
        array_append(array, item, 1, &reader->error);
    }
}

static void read_setting(Reader *reader, const char *name, float *setting) {
    Column value = {name, godot_property(reader->section, name)};
    *setting = value.items.text != NULL ? (float)take(reader, &value, 0, FLT_MAX) : *setting;
}

static void read_regions(Reader *reader, Mesh *mesh) {
    Column layers = column(reader, "region_layers", "PackedInt32Array", "");
    Column costs = column(reader, "region_costs", "PackedVector2Array", "");
    Column joins = column(reader, "region_joins", "PackedInt32Array", "");
    Column vertex_starts = column(reader, "vertex_starts", "PackedInt32Array", "0");
    Column vertices = column(reader, "vertices", "PackedVector3Array", "");
    Column polygon_starts = column(reader, "polygon_starts", "PackedInt32Array", "0");
    Column corner_starts = column(reader, "corner_starts", "PackedInt32Array", "0");
    Column corners = column(reader, "corners", "PackedInt32Array", "");
    take(reader, &vertex_starts, 0, 0);
    take(reader, &polygon_starts, 0, 0);
    add(reader, &mesh->polygon_starts, &(uint32_t){take_index(reader, &corner_starts, 0, 0)});
    while (has_more(reader, layers)) {
        const iso_navmesh before = mesh_view(mesh);
        const MeshTerms terms = take_terms(reader, &layers, &costs);
        add(reader, &mesh->regions,
            &(MeshRegion){before.vertex_count, before.polygon_count, terms, take(reader, &joins, 0, 1) != 0});
        const uint32_t vertex_end = take_index(reader, &vertex_starts, before.vertex_count, INT32_MAX);
        while (mesh->vertices.count < vertex_end && reader->error == NULL) {
            const iso_vec3 vertex = take_point(reader, &vertices);
            add(reader, &mesh->vertices, &vertex);
        }
        const uint32_t polygon_end = take_index(reader, &polygon_starts, before.polygon_count, INT32_MAX);
        while (mesh_view(mesh).polygon_count < polygon_end && reader->error == NULL) {
            const double first = (double)mesh->corners.count;
            const uint32_t end = take_index(reader, &corner_starts, first + 3, first + ISO_MAX_POLYGON_CORNERS);
            while (mesh->corners.count < end && reader->error == NULL) {
                const uint32_t corner = take_index(reader, &corners, 0, vertex_end - before.vertex_count - 1.0);
                add(reader, &mesh->corners, &(uint32_t){before.vertex_count + corner});
            }
            add(reader, &mesh->polygon_starts, &end);
        }
    }
}

static void read_world(Reader *reader, Mesh *mesh) {
    MeshMap *map = &mesh->map;
    *map = (MeshMap){span_is(godot_property(reader->section, "is_2d"), "true"), 0.25F, 0.25F, 0.1F, 0.25F, 1};
    read_setting(reader, "cell_size", &map->cell_size);
    read_setting(reader, "cell_height", &map->cell_height);
    read_setting(reader, "merge_scale", &map->merge_scale);
    read_setting(reader, "edge_margin", &map->edge_margin);
    read_setting(reader, "link_radius", &map->link_radius);
    read_regions(reader, mesh);
    Column layers = column(reader, "link_layers", "PackedInt32Array", "");
    Column costs = column(reader, "link_costs", "PackedVector2Array", "");
    Column two_way = column(reader, "link_two_way", "PackedInt32Array", "");
    Column ends = column(reader, "link_ends", "PackedVector3Array", "");
    while (has_more(reader, layers)) {
        MeshLink link = {take_point(reader, &ends), .terms = take_terms(reader, &layers, &costs)};
        link.end = take_point(reader, &ends);
        link.is_two_way = take(reader, &two_way, 0, 1) != 0;
        add(reader, &mesh->links, &link);
    }
}

// Interned.
static const char *take_name(Reader *reader, Column *names) {
    Span item = NO_SPAN;
    g_autofree char *name = godot_next_item(&names->items, &item) ? godot_string(item) : NULL;
    return g_intern_string(require(reader, name != NULL, names->name) ? name : "");
}

static void read_doors(Reader *reader, Level *const *levels, size_t count) {
    Column worlds = column(reader, "door_worlds", "PackedInt32Array", "");
    Column positions = column(reader, "door_positions", "PackedVector3Array", "");
    Column names = column(reader, "door_names", "PackedStringArray", "");
    while (has_more(reader, worlds)) {
        LevelExit way;
        uint32_t sides[2];
        for (size_t i = 0; i < 2; i++) {
            sides[i] = take_index(reader, &worlds, 0, (double)count - 1);
            way.positions[i] = take_point(reader, &positions);
            way.names[i] = take_name(reader, &names);
        }
        if (reader->error == NULL) {
            way.far_world = g_intern_string(levels[sides[1]]->name);
            add(reader, &levels[sides[0]]->exits, &way);
        }
    }
}

bool packed_read(const GodotFile *file, GPtrArray *levels, GError **error) {
    const GodotSection *main = file->main;
    const Span format = godot_property(main, "format");
    if (!span_is(format, "1") && !span_is(format, G_STRINGIFY(PACKED_FORMAT))) {
        return GODOT_FAIL(main, format, error, "this network is not of a format up to %d; a newer isobench may read it",
                          PACKED_FORMAT);
    }
    Reader reader = {main, NULL};
    Column names = column(&reader, "world_names", "PackedStringArray", "");
    Span worlds = NO_SPAN;
    godot_list(godot_property(main, "worlds"), &worlds);
    const guint first = levels->len;
    while (has_more(&reader, names)) {
        Span world = NO_SPAN;
        reader.section = godot_next_item(&worlds, &world) ? godot_declaration(file, world) : NULL;
        if (reader.section == NULL || reader.section->tag != GODOT_SUB_RESOURCE) {
            return FAIL(error, "%s: this network was packed for the add-on alone; give what it was packed from",
                        file->path);
        }
        Level *level = level_new(file->path);
        g_ptr_array_add(levels, level);
        read_world(&reader, &level->mesh);
        reader.section = main;
        g_free(level->name);
        level->name = g_strdup(take_name(&reader, &names));
    }
    if (levels->len > first) {
        read_doors(&reader, (Level **)levels->pdata + first, levels->len - first);
    }
    if (reader.error != NULL) {
        g_propagate_error(error, reader.error);
    }
    return reader.error == NULL;
}
