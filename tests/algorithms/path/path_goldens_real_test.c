// Every variant against the waypoints of AGS itself, and the ends and lengths that SciPy found.
#include "datasets/common/csv_table.h"
#include "datasets/rooms/room.h"
#include "tests/algorithms/path/walks.h"

typedef struct Replay {
    const iso_mask *mask;
    iso_path_finder *finder;
    size_t rows;
    double ags_length, jump_length; // over the walks that end at the same pixel
} Replay;

static iso_point point_at(const CsvRow *row, size_t column) {
    int64_t x = 0;
    int64_t y = 0;
    g_assert_true(csv_integer(row, column, INT32_MIN, INT32_MAX, &x, NULL));
    g_assert_true(csv_integer(row, column + 1, INT32_MIN, INT32_MAX, &y, NULL));
    return (iso_point){(int32_t)x, (int32_t)y};
}

static bool check_row(const CsvRow *row, void *user, GError **error) {
    (void)error;
    Replay *replay = user;
    replay->rows++;
    const iso_path_query query = {.from = point_at(row, 0), .to = point_at(row, 2)};
    assert_walk(walk_with(iso_path_ags, replay->finder, replay->mask, &query), csv_text(row, 7));
    const iso_waypoints legacy = walk_with(iso_path_ags_fast, replay->finder, replay->mask, &query);
    assert_walk(legacy, csv_text(row, 7));
    if (*csv_text(row, 4) == '\0') {
        assert_walk(walk_with(iso_path_flood, replay->finder, replay->mask, &query), "");
        assert_walk(walk_with(iso_path_jump, replay->finder, replay->mask, &query), "");
        return true;
    }
    const iso_point end = point_at(row, 4);
    const bool same_end = legacy.count > 0 && iso_squared_distance(legacy.points[legacy.count - 1], end) == 0;
    replay->ags_length += same_end ? iso_path_length(legacy) : 0;
    const double by_steps = g_ascii_strtod(csv_text(row, 6), NULL);
    if (replay->rows % 4 == 0 || g_test_slow()) { // a flood takes many times as long as the rest
        const iso_waypoints plain = walk_with(iso_path_flood, replay->finder, replay->mask, &query);
        assert_exact(replay->mask, &query, plain, end, by_steps + 1e-6);
        g_assert_cmpfloat(iso_path_length(plain), >=, by_steps - 1e-6);
    }
    const iso_waypoints tight = walk_with(iso_path_jump, replay->finder, replay->mask, &query);
    assert_exact(replay->mask, &query, tight, end, by_steps + 1e-6);
    replay->jump_length += same_end ? iso_path_length(tight) : 0;
    return true;
}

static void test_goldens(const void *data) {
    const char *name = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(Room) room =
        room_load(real_data_path("%s/%s.mask.png", g_str_equal(name, "rubble") ? "paths" : "rooms", name), &error);
    g_assert_no_error(error);
    g_autoptr(iso_path_finder) finder = new_finder(ISO_CPU_AVX2);
    Replay replay = {.mask = &room->mask, .finder = finder};
    const char *const columns[] = {"from_x", "from_y",      "to_x",          "to_y", "end_x",
                                   "end_y",  "step_length", "ags_waypoints", NULL};
    csv_read_file(real_data_path("paths/%s.paths.csv", name), &(CsvLayout){columns, 8, false, check_row}, &replay,
                  &error);
    g_assert_no_error(error);
    g_assert_cmpuint(replay.rows, >, 100);
    g_assert_cmpfloat(replay.jump_length, <=, replay.ags_length);
}

static void test_unchecked_cut(void) {
    g_autoptr(Room) room = room_load(real_data_path("paths/cut.pgm"), NULL);
    g_assert_nonnull(room);
    g_autoptr(iso_path_finder) finder = new_finder(ISO_CPU_AVX2);
    const iso_path_query query = {.from = {10, 10}, .to = {2, 6}};
    assert_walk(walk_with(iso_path_ags, finder, &room->mask, &query), "10:10 3:6");
    assert_walk(walk_with(iso_path_ags_fast, finder, &room->mask, &query), "10:10 3:6");
    g_assert_false(is_clear(&room->mask, &query, query.from, (iso_point){3, 6}));
}

int main(int argc, char **argv) {
    require_real_data();
    test_init(&argc, &argv);
    static const char *const names[] = {"agstest_room3",  "controlz_room1",  "foxy_room1",       "gotfired_room1",
                                        "nineverb_room2", "pinksky_room11",  "pinksky_room35",   "rellax_room1",
                                        "sammy_room2",    "synthcity_room1", "tumbleweed_room2", "rubble"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_strconcat("/path/goldens/", names[i], NULL);
        g_test_add_data_func(path, names[i], test_goldens);
    }
    g_test_add_func("/path/goldens/unchecked-cut", test_unchecked_cut);
    return g_test_run();
}
