#include "datasets/godot/scene.h"
#include "tests/datasets/godot/godot_text.h"

static void test_values(void) {
    g_autoptr(GodotProject) project = godot_project_new();
    const GodotFile *file = godot_project_add(
        project,
        put_godot("values.tres", "\xef\xbb\xbf; a comment\r\n[gd_resource uid='uid://a' format=4 type='Thing']\r\n\r\n"
                                 "[sub_resource id=7 groups=[\r\n'a]',\r\n] binds= [ 1 ]]\r\n[resource]\r\n"
                                 "code = 'two\r\n[node] ; \\' lines\\\\'\r\n0:0/a = Object(Key,'b':^'c',inf_neg)\r\n"
                                 "'odd name' = Dictionary[int, String]({\r\n1: ')' ; }\r\n})\r\n"
                                 "name = &'a\\'\\u00e9\\U01f600\\t'\r\nat=Vector3( 1,-4.5e-07 , 3.0 ) ; here\r\n"
                                 "list = Array[Resource('res://a].gd')]([SubResource( 7 ),\r\n null, ])"),
        GODOT_REQUIRED);
    g_assert_no_error(project->error);
    g_assert_cmpuint(file->sections->len, ==, 3);
    g_assert_true(span_is(godot_description(file->main, "type"), "Thing"));
    g_assert_nonnull(godot_property(file->main, "odd name").text);
    g_autofree char *name = godot_string(godot_property(file->main, "name"));
    g_assert_cmpstr(name, ==, "a\"é😀\t");
    const iso_vec3 at = godot_vector(file->main, "at");
    g_assert_true(at.x == 1 && at.y == -4.5e-07f && at.z == 3);
    Span items = NO_SPAN;
    Span item = NO_SPAN;
    g_assert_true(godot_list(godot_property(file->main, "list"), &items));
    g_assert_true(godot_next_item(&items, &item) && godot_declaration(file, item) == godot_section(file, 1));
    g_assert_true(godot_next_item(&items, &item) && span_is(item, "null"));
    g_assert_false(godot_next_item(&items, &item));
}

static void assert_scene_fails(const char *path, const char *part) {
    g_autoptr(GodotProject) project = godot_project_new();
    GodotFile *file = godot_project_add(project, path, GODOT_REQUIRED);
    if (file != NULL) {
        godot_scene_free(godot_scene_new(file));
    }
    g_assert_nonnull(project->error);
    assert_contains(project->error->message, part);
}

static void test_bad_text(void) {
    static const char *const cases[][2] = {
        {"", "bad.tscn: line 1: not a Godot file"},
        {"RSRC", "ends too early"},
        {"[gd_scene format=5]\n[node]", "format 5 is unknown"},
        {TSCN, "without a [node]"},
        {TSCN "[node name='a'", "line 2: expected key=value"},
        {TSCN "[node]\na = 'b\n\n", "line 3: a string is not closed"},
        {TSCN "[node]\na = [1,\n2", "line 3: a [ is not closed"},
        {TSCN "[node]\na = [1,\n2)", "line 4: expected ], not )"},
        {TSCN "[node]\na =\nb = 1", "line 3: a value is missing"},
        {TSCN "[node]\n<<<<<<< HEAD\n", "line 3: expected name = value"},
        {TSCN "[sub_resource id=1]\n[sub_resource id='1']\n[node]", "line 3: the id \"1\" is used twice"},
        {TSCN "[node]\n[node name='a']", "without a parent"},
        {TSCN "[node instance=ExtResource('1')]", "not a resource that this file declares"},
        {TSCN EXTERNAL("1", "bad.tscn") "[node instance=ExtResource('1')]", "circular"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_scene_fails(put_godot("bad.tscn", cases[i][0]), cases[i][1]);
    }
    g_autofree char *brackets = g_strnfill(GODOT_MAX_DEPTH + 1, '[');
    g_autofree char *deep = g_strconcat(TSCN "[node]\na = ", brackets, NULL);
    assert_scene_fails(put_text("bad.tscn", deep), "limit of 256");
}

static void test_instances_cannot_multiply_without_end(void) {
    put_text("level40.tscn", TSCN "[node]");
    for (int level = 0; level < 40; level++) {
        g_autofree char *name = g_strdup_printf("level%d.tscn", level);
        g_autofree char *text =
            g_strdup_printf(TSCN EXTERNAL("1", "level%d.tscn") "[node instance=ExtResource(1)]\n"
                                                               "[node name='a' parent='.' instance=ExtResource(1)]",
                            level + 1);
        put_godot(name, text);
    }
    assert_scene_fails("level0.tscn", "limit of 1,000,000 nodes");
}

// The path of the file that a reference leads to from game/maps/from.tres, when these others are given too.
static void assert_target(const char *attributes, const char *const *given, const char *expected) {
    g_autofree char *text =
        g_strconcat(TRES "[ext_resource id=1 ", attributes, "]\n[resource]\nto = ExtResource(1)", NULL);
    g_autoptr(GodotProject) project = godot_project_new();
    const GodotFile *file = godot_project_add(project, put_godot("game/maps/from.tres", text), GODOT_REQUIRED);
    for (; given != NULL && *given != NULL; given++) {
        g_assert_nonnull(godot_project_add(project, *given, GODOT_REQUIRED));
    }
    const GodotSection *object = godot_follow(file->main, godot_property(file->main, "to"), GODOT_OPTIONAL);
    g_assert_no_error(project->error);
    g_assert_true(expected != NULL ? object != NULL && g_str_has_suffix(object->file->path, expected) : object == NULL);
}

static void test_finding_files(void) {
    const char *const given[] = {put_godot("game/maps/door.tres", "[gd_resource uid='uid://m']\n[resource]"),
                                 put_godot("game/east/door.tres", "[gd_resource uid='uid://e']\n[resource]"),
                                 put_godot("copy/west/door.tres", TRES "[resource]"), NULL};
    put_godot("game/west/door.tres", TRES "[resource]");
    assert_target("path='res://lost/east/door.tres'", NULL, "game/east/door.tres");
    assert_target("path='res://lost/door.tres'", NULL, "game/maps/door.tres");
    assert_target("path='../east/door.tres'", NULL, "east/door.tres");
    assert_target("path='res://gone.tres'", NULL, NULL);
    assert_target("path='res://renamed.tres' uid='uid://e'", given, "game/east/door.tres");
    assert_target("path='res://east/door.tres'", given, "game/east/door.tres");
    assert_target("path='res://west/door.tres'", given, "copy/west/door.tres");
    put_text("game/project.godot", "");
    assert_target("path='res://west/door.tres'", given, "game/west/door.tres");
    g_autofree char *inside = godot_resource_path("game/maps/");
    g_autofree char *outside = godot_resource_path("copy/west");
    g_assert_cmpstr(inside, ==, "res://maps");
    g_assert_cmpstr(outside, ==, "res://west");
}

static void test_instances_and_transforms(void) {
    put_godot("part.tscn",
              TSCN "[node name='Part' type='Node3D']\ntransform = Transform3D(9,0,0, 0,9,0, 0,0,9, 9,9,9)\n"
                   "[node name='Leaf' type='Marker3D' parent='.']\n"
                   "transform = Transform3D(1,0,0, 0,1,0, 0,0,1, 1,0,0)\na = 1\nb = 1");
    put_godot("whole.tscn",
              TSCN EXTERNAL("1", "part.tscn")
                  EXTERNAL("2", "model.glb") "[node name='Whole']\ntransform = Transform(2,0,0, 0,2,0, 0,0,2, 0,10,0)\n"
                                             "[node name='P' parent='.' instance=ExtResource('1')]\ntransform = "
                                             "Transform3D(0,0,1, 0,1,0, -1,0,0, 5,0,0)\n"
                                             "[node name='Leaf' parent='P']\nb = 2\n"
                                             "[node name='M' parent='.' instance=ExtResource('2')]\n[node name='Extra' "
                                             "parent='M/Unknown']");
    g_autoptr(GodotProject) project = godot_project_new();
    g_autoptr(GodotScene) scene = godot_scene_new(godot_project_add(project, "whole.tscn", GODOT_REQUIRED));
    g_assert_cmpuint(scene->nodes->len, ==, 6);
    const GodotNode *leaf = scene->nodes->pdata[2];
    g_assert_true(span_is(godot_node_type(leaf), "Marker3D"));
    g_assert_true(span_is(godot_setting(leaf, "a").value, "1"));
    g_assert_true(span_is(godot_setting(leaf, "b").value, "2"));
    const GodotTransform transform = godot_node_transform(leaf);
    const iso_vec3 at = godot_transform_point(&transform, (iso_vec3){1, 2, 3}, leaf->sections->data);
    g_assert_no_error(project->error);
    g_assert_true(at.x == 16 && at.y == 14 && at.z == -4);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/godot/values", test_values);
    g_test_add_func("/godot/bad-text", test_bad_text);
    g_test_add_func("/godot/instances-cannot-multiply-without-end", test_instances_cannot_multiply_without_end);
    g_test_add_func("/godot/finding-files", test_finding_files);
    g_test_add_func("/godot/instances-and-transforms", test_instances_and_transforms);
    return g_test_run();
}
