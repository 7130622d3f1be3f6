#include "datasets/maps/map.h"
#include "tests/support/support.h"

// The texts have ' for ".
#define INFO "'info':{'width':8,'height':4}"
#define CELLS                                                                              \
    "'cells':[{'i':0,'v':[0,1,2],'c':[1],'p':[1.5,2],'state':200,'r':7,'routes':{'1':2}}," \
    "{'i':1,'v':[2,1],'c':[0],'p':[6,2.25],'state':1.0}]"
#define VERTICES "'vertices':[{'p':[0,0]},{'p':[4,-1e1],'v':[-1]},{'i':2,'p':[4,5]}]"
#define WITH_CELLS(cells) "{" INFO ",'cells':{'cells':[" cells "],'vertices':[{'p':[0,0]}]}}"

static Map *try_load(const char *text, double side, GError **error) {
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    return map_load(put_text("map.json", json), side, side, error);
}

static Map *load(const char *text, double side) {
    GError *error = NULL;
    Map *map = try_load(text, side, &error);
    g_assert_no_error(error);
    return map;
}

static void assert_sample(const char *text) {
    g_autoptr(Map) map = load(text, 0);
    const iso_diagram *diagram = &map->diagram;
    g_assert_true(diagram->width == 8 && diagram->height == 4);
    g_assert_true(diagram->cell_count == 2 && diagram->vertex_count == 3);
    g_assert_true(diagram->sites[0].x == 1.5 && diagram->sites[1].y == 2.25 && diagram->vertices[1].y == -10);
    g_assert_true(diagram->ring_starts[1] == 3 && diagram->ring_starts[2] == 5 && diagram->rings[3] == 2);
    g_assert_true(diagram->neighbour_starts[2] == 2 && diagram->neighbours[0] == 1);
    g_assert_true(map->data.values[ISO_MAP_STATE][0] == 200 && map->data.values[ISO_MAP_STATE][1] == 1);
    g_assert_true(map->data.values[ISO_MAP_RIVER][0] == 7 && map->data.values[ISO_MAP_RIVER][1] == 0);
    g_assert_null(map->data.values[ISO_MAP_BIOME]);
}

static void test_shapes(void) {
    assert_sample("{" INFO ",'cells':{" CELLS "," VERTICES "}}");
    assert_sample("{" INFO ",'pack':{" CELLS "," VERTICES "},'grid':{'cells':[{'temp':1}],'vertices':[0]}}");
    assert_sample("{" INFO ",'cells':{" CELLS "}," VERTICES "}");
    assert_sample("{'grid':{'boundary':[[1,-3],[11,2],[1,7],[-3,2]]},'pack':{" VERTICES "," CELLS "}}");
    assert_sample("\xef\xbb\xbf{\r\n 'notes':[{'cells':'\\ud800'}],'':0,\r\n\t'pack':{" VERTICES "," CELLS "}," INFO
                  "}\r\n");
    assert_sample("{'cells':{'cells':[{'state':200,'r':7,'p':[1.5,2],'c':[1],'v':[0,1,2],'i':0},"
                  "{'p':[6,2.25],'state':1,'c':[0],'v':[2,1]}]," VERTICES "}," INFO "}");
}

static void test_given_size_wins(void) {
    g_autoptr(Map) sized = load(WITH_CELLS("{'p':[1,1]}"), 20);
    g_autoptr(Map) unsized = load("{'cells':{'cells':[{'p':[1,1]}]}}", 20);
    g_assert_true(sized->diagram.width == 20 && unsized->diagram.height == 20);
}

static void assert_record(const Map *map, iso_map_property property, uint32_t position, iso_map_record expected) {
    g_assert_cmpuint(position, <, map->data.tables[property].count);
    const iso_map_record *record = &map->data.tables[property].records[position];
    g_assert_cmpint(record->id, ==, expected.id);
    g_assert_cmphex(record->colour, ==, expected.colour);
    g_assert_cmpstr(record->name, ==, expected.name);
}

static void test_tables(void) {
    g_autoptr(Map) map =
        load("{" INFO ",'biomesData':{'color':['#010203','#abc'],'name':['Sea','Moor']},'pack':{'cells':[{'p':[0,0]}],"
             "'burgs':[{},{'name':'Él','coa':{'name':'no'}},null,[{'name':'no'}],{'name':'a\\udc00'}],"
             "'states':[{'name':'None','i':0},{'i':1,'color':'rgb(1, 20,255)'},{'i':2,'color':'url(#hatch1)'}],"
             "'features':[0,{'i':1,'type':'ocean'},{'name':'Tarn','type':'lake'}],"
             "'rivers':[{'i':9,'name':'Nine','type':'Fork'},{'name':'Three','i':3}]}}",
             0);
    assert_record(map, ISO_MAP_BIOME, 0, (iso_map_record){0, 0x010203, "Sea"});
    assert_record(map, ISO_MAP_BIOME, 1, (iso_map_record){1, 0xaabbcc, "Moor"});
    assert_record(map, ISO_MAP_BURG, 0, (iso_map_record){1, ISO_MAP_NO_COLOUR, "Él"});
    g_assert_cmpint(map->data.tables[ISO_MAP_BURG].records[1].id, ==, 4);
    g_assert_true(g_utf8_validate(map->data.tables[ISO_MAP_BURG].records[1].name, -1, NULL));
    assert_record(map, ISO_MAP_STATE, 1, (iso_map_record){1, 0x0114ff, ""});
    assert_record(map, ISO_MAP_STATE, 2, (iso_map_record){2, ISO_MAP_NO_COLOUR, ""});
    assert_record(map, ISO_MAP_FEATURE, 0, (iso_map_record){1, ISO_MAP_NO_COLOUR, "ocean"});
    assert_record(map, ISO_MAP_FEATURE, 1, (iso_map_record){2, ISO_MAP_NO_COLOUR, "Tarn"});
    assert_record(map, ISO_MAP_RIVER, 0, (iso_map_record){3, ISO_MAP_NO_COLOUR, "Three"});
    assert_record(map, ISO_MAP_RIVER, 1, (iso_map_record){9, ISO_MAP_NO_COLOUR, "Nine"});
}

static void test_exports_without_usable_vertices(void) {
    const char *const texts[] = {
        "{" INFO ",'cells':{" CELLS "}}",
        "{'info':{'version':'1.93.04','width':8,'height':4},'pack':{" CELLS ",'vertices':[{'p':[0,0]}]}}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_test_expect_message(NULL, G_LOG_LEVEL_MESSAGE, "map.json: *no usable vertices*");
        g_autoptr(Map) map = load(texts[i], 0);
        g_test_assert_expected_messages();
        g_assert_true(map->diagram.cell_count == 2 && map->diagram.ring_starts[2] == 0);
    }
}

static void test_bad_files(void) {
    static const char *const cases[][2] = {
        {"", "empty or truncated"},
        {"{" INFO ",'cells':{'cells':[{'p':[1,1]},{'p':[1,", "cells[1].p[1] ends too early"},
        {"[1]", "no map export"},
        {"1.99.01|File can be loaded in", "a .map save; in Fantasy Map Generator, export"},
        {"{'type':'FeatureCollection'}", "no map cells"},
        {"{" INFO ",'pack':{'states':[]}}", "Minimal export"},
        {WITH_CELLS("{'i':0,'v':[0],'temp':-4}"), "1 cells, but 0 points for their sites \"p\""},
        {"{" INFO ",'cells':{'cells':[{},{}],'points':[[1,1]]}}", "there are 2 cells, but 1 points"},
        {WITH_CELLS(""), "the list of cells is empty"},
        {WITH_CELLS("{'p':[1,1]},{'i':1}"), "cells[1].p is missing"},
        {WITH_CELLS("{'p':[1]}"), "p must be a list of 2 numbers"},
        {WITH_CELLS("{'p':[1,2,3]}"), "p must be a list of 2 numbers"},
        {WITH_CELLS("{'p':[1,null]}"), "line 1, column 61: cells.cells[0].p[1] must be a finite number"},
        {WITH_CELLS("{'p':[1,NaN]}"), "not valid JSON"},
        {WITH_CELLS("{'p':[1,1e999]}"), "p[1] must be a finite number"},
        {WITH_CELLS("{'p':[1,1],'p':[2,2]}"), "p appears twice"},
        {WITH_CELLS("{'p':[1,1],'i':4}"), "i is not the position"},
        {WITH_CELLS("{'p':[1,1],'v':[1]}"), "cell 0: vertex 1 is out of range"},
        {WITH_CELLS("{'p':[1,1],'c':[1]}"), "cell 0: neighbour 1 is out of range"},
        {WITH_CELLS("{'p':[1,1],'c':[-1]}"), "c[0] must be a whole number"},
        {WITH_CELLS("{'p':[1,1],'v':[4294967296]}"), "v[0] must be a whole number"},
        {WITH_CELLS("{'p':[1,1],'state':1.5}"), "state must be a whole number"},
        {WITH_CELLS("{'p':[1,1],'state':'1'}"), "state must be a whole number"},
        {WITH_CELLS("7"), "cells[0] must be an object"},
        {"{'pack':{'vertices':[{'p':[0,0]},{}]}}", "vertices[1].p is missing"},
        {"{'pack':{" CELLS "},'cells':{" CELLS "}}", "a second list of cells"},
        {"{'cells':{'cells':[{'p':[1,1]}]}}", "add --size WxH"},
        {"{'info':{'width':0,'height':4},'cells':{'cells':[{'p':[1,1]}]}}", "the canvas size is 0 x 4"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(try_load(cases[i][0], 0, &error));
        g_assert_true(g_str_has_prefix(error->message, "map.json: "));
        assert_contains(error->message, cases[i][1]);
    }
    g_autoptr(GError) error = NULL;
    g_assert_null(map_load(put_text("SAVE.MAP", "MS45OSUyMEZpbGU="), 0, 0, &error));
    assert_contains(error->message, "a .map save cannot be read");
}

static void test_endless_table(void) {
    g_autoptr(GString) text = g_string_new("{'biomes':{'name':[");
    for (int i = 0; i <= 1000000; i++) {
        g_string_append_len(text, "'',", 3);
    }
    g_autoptr(GError) error = NULL;
    g_assert_null(try_load(text->str, 0, &error));
    assert_contains(error->message, "limit of 1 million");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/map-reader/shapes", test_shapes);
    g_test_add_func("/map-reader/given-size-wins", test_given_size_wins);
    g_test_add_func("/map-reader/tables", test_tables);
    g_test_add_func("/map-reader/exports-without-usable-vertices", test_exports_without_usable_vertices);
    g_test_add_func("/map-reader/bad-files", test_bad_files);
    g_test_add_func("/map-reader/endless-table", test_endless_table);
    return g_test_run();
}
