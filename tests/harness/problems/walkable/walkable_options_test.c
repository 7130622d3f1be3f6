// The search's options on their way from flags and query files to built-in variants, plug-ins and commands.
#include "datasets/common/random.h"
#include "datasets/rooms/room.h"
#include "tests/support/support.h"

// From the start (4, 12), each option picks another of these.
static void put_room(void) {
    static const iso_point walkable[] = {{4, 10}, {7, 12}, {4, 16}};
    g_autoptr(Room) room = room_new(10, 20, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(walkable); i++) {
        room_row(room, walkable[i].y)[walkable[i].x] = 1;
    }
    FILE *stream = fopen("room.pgm", "wb");
    room_write_pgm(room, stream);
    g_assert_cmpint(fclose(stream), ==, 0);
    put_text("start.csv", "x,y\n4,12\n");
}

// For g_free.
static char *python_example(void) {
    g_autofree char *script = g_shell_quote(source_path("examples/command/nearest_walkable.py"));
    return g_strconcat("python3 ", script, NULL);
}

static void assert_solves(const char *kind, const char *solver, const char *queries, const char *flag,
                          const char *rows) {
    g_autoptr(Run) run = RUN_ISOBENCH("solve", "walkable", "room.pgm", kind, solver, "--queries", queries, flag);
    g_autofree char *wanted = g_strconcat("x,y\n", rows, "\n", NULL);
    assert_exit(run, 0);
    g_assert_cmpstr(run->out, ==, wanted);
}

static void assert_all_solve(const char *queries, const char *flag, const char *rows) {
    g_autofree char *python = python_example();
    assert_solves("--variant", "tile-index", queries, flag, rows);
    assert_solves("--plugin", plugin_path("window_scan"), queries, flag, rows);
    assert_solves("--command", python, queries, flag, rows);
}

static void test_flags(void) {
    assert_all_solve("start.csv", NULL, "4,10");
    assert_all_solve("start.csv", "--limits=5,0,9,19", "7,12");
    assert_all_solve("start.csv", "--range=1", ",");
    assert_all_solve("start.csv", "--bar-top", "4,16");
    assert_all_solve("start.csv", "--step=2", "4,10");
    assert_all_solve("start.csv", "--invert", "4,12");
    assert_solves("--variant", "ags362", "start.csv", "--step=2", ",");
    assert_solves("--variant", "ags362-fast", "start.csv", "--range=3", "7,12");
}

static void test_columns(void) {
    put_text("options.csv", "name,y,x,limit_left,range,bar_top,place,resolution,edge_top,edge_right,edge_bottom\n"
                            "plain,12,4,,,,,,,,\n"
                            "limited,12,4,5,,,,,,,\n"
                            "short,12,4,,1,,,,,,\n"
                            "barred,12,4,,,1,,,,,\n"
                            "placed,25,9,,,,1,2,0,20,40\n"
                            "inside the edges,25,9,,,,1,2,20,14,40\n"
                            "already there,21,9,,,,1,2,20,14,40\n");
    assert_all_solve("options.csv", NULL, "4,10\n7,12\n,\n4,16\n8,20\n8,32\n9,21");
    put_text("override.csv", "x,y,range\n4,12,\n4,12,0\n");
    assert_all_solve("override.csv", "--range=1", ",\n4,10");
}

static void test_commands_see_only_options_in_use(void) {
    const char *echo = "sh -c 'cp \"$1\" seen.csv; echo x,y; echo ,'";
    assert_solves("--command", echo, "start.csv", NULL, ",");
    g_autofree char *plain = get_text("seen.csv");
    g_assert_cmpstr(plain, ==, "x,y\n4,12\n");
    assert_solves("--command", echo, "start.csv", "--step=3", ",");
    g_autofree char *stepped = get_text("seen.csv");
    g_assert_cmpstr(stepped, ==, "x,y,step\n4,12,3\n");
}

static void test_bad_options(void) {
    static const char *const flags[][2] = {{"--limits=1,2,3", "4 numbers"},
                                           {"--limits=1,2,3,x", "--limits"},
                                           {"--range=-1", "--range"},
                                           {"--step=0", "--step"}};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        g_autoptr(Run) run = RUN_ISOBENCH("solve", "walkable", "room.pgm", "--variant", "spiral", flags[i][0]);
        assert_refused(run, flags[i][1]);
    }
    static const char *const files[][2] = {{"x,y\n0,0\n65537,0\n", "bad.csv: line 3"},
                                           {"x,y,step\n0,0,0\n", "step"},
                                           {"x,y,place,resolution\n0,0,1,0\n", "resolution"},
                                           {"x,y,fill,fill_right\n4,4,1,3\n", "query 1: fill_right"},
                                           {"x,y\n1,\n", "bad.csv: line 2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(Run) run = RUN_ISOBENCH("solve", "walkable", "room.pgm", "--variant", "spiral", "--queries",
                                          put_text("bad.csv", files[i][0]));
        assert_refused(run, files[i][1]);
    }
}

static void test_idle_flags_draw_a_warning(void) {
    g_autoptr(Run) placed = RUN_ISOBENCH("solve", "walkable", "room.pgm", "--variant=spiral", "--place", "--range=3");
    assert_contains(placed->err, "no effect with --place");
    g_autoptr(Run) empty = RUN_ISOBENCH("solve", "walkable", "room.pgm", "--variant=spiral", "--limits=5,0,4,9");
    assert_contains(empty->err, "--limits is empty");
}

static void test_verify_and_bench_apply_flags(void) {
    static const char *const flags[] = {"--limits=2,2,6,6", "--range=2", "--bar-top", "--place"};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        g_autoptr(Run) run = RUN_ISOBENCH("verify", "walkable", "--plugin", plugin_path("no_options"), "--random=40",
                                          "--threads=1", "--shrink=0", flags[i]);
        assert_exit(run, 1);
    }
    g_autoptr(Run) run = RUN_ISOBENCH("bench", "walkable", "room.pgm", "--plugin", plugin_path("no_options"),
                                      "--bar-top", "--quick", "--threads=1", "-o", "barred");
    assert_exit(run, 1);
    assert_contains(run->out, "invalid");
}

// One run over many queries, as Python is slow to start.
static void test_python_example_is_exact(void) {
    static const iso_point bounds[] = {{-10, 60}, {-10, 60}, {-2, 25}, {15, 45}, {0, 20},
                                       {0, 1},    {0, 1},    {1, 3},   {-4, 30}, {20, 70}};
    g_autoptr(GString) queries =
        g_string_new("x,y,limit_left,limit_bottom,range,bar_top,place,resolution,edge_top,edge_right\n");
    Random random = {1};
    for (int row = 0; row < 2000; row++) {
        for (size_t column = 0; column < G_N_ELEMENTS(bounds); column++) {
            if (column < 2 || random_chance(&random, 0.6)) {
                g_string_append_printf(queries, "%d", random_between(&random, bounds[column].x, bounds[column].y));
            }
            g_string_append_c(queries, column + 1 < G_N_ELEMENTS(bounds) ? ',' : '\n');
        }
    }
    g_autoptr(Run) generated = RUN_ISOBENCH("generate", "room", "--style=paths", "--size=40x40", "-o", "paths.png");
    assert_exit(generated, 0);
    g_autofree char *python = python_example();
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "walkable", "paths.png", "--command", python, "--strict", "--queries",
                                      put_text("mixed.csv", queries->str));
    assert_exit(run, 0);
    assert_contains(run->out, "2,000");
}

// The counterexample is a single walkable pixel, and keeps the one option that matters.
static void test_replay_keeps_options(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "walkable", "--plugin", plugin_path("no_options"), "--random=20",
                                      "--threads=1", "--bar-top", "--step=2", "-o", "found");
    assert_exit(run, 1);
    g_autoptr(GDir) found = g_dir_open("found", 0, NULL);
    g_autofree char *folder = g_build_filename("found", g_dir_read_name(found), NULL);
    g_autoptr(Run) again = RUN_ISOBENCH("replay", folder);
    assert_exit(again, 1);
    assert_contains(again->out, "1x1 pixels, 100.0% walkable");
    assert_contains(again->out, "), bar_top = 1\n");
    g_assert_cmpstr(again->err, ==, "");
}

static void test_uniform_mask_draws_a_warning(void) {
    g_autoptr(Run) run =
        RUN_ISOBENCH("solve", "walkable", put_text("white.pgm", "P2 2 1 1\n1 1\n"), "--variant=spiral");
    assert_exit(run, 0);
    assert_contains(run->err, "the mask is all walkable");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    put_room();
    g_test_add_func("/walkable/options/flags", test_flags);
    g_test_add_func("/walkable/options/columns", test_columns);
    g_test_add_func("/walkable/options/commands-see-only-options-in-use", test_commands_see_only_options_in_use);
    g_test_add_func("/walkable/options/bad-options", test_bad_options);
    g_test_add_func("/walkable/options/idle-flags-draw-a-warning", test_idle_flags_draw_a_warning);
    g_test_add_func("/walkable/options/verify-and-bench-apply-flags", test_verify_and_bench_apply_flags);
    g_test_add_func("/walkable/options/python-example-is-exact", test_python_example_is_exact);
    g_test_add_func("/walkable/options/replay-keeps-options", test_replay_keeps_options);
    g_test_add_func("/walkable/options/uniform-mask-draws-a-warning", test_uniform_mask_draws_a_warning);
    return g_test_run();
}
