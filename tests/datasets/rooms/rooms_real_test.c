// Real rooms: what the readers make of them, and every variant against the answers of AGS itself.
#include "datasets/common/csv_table.h"
#include "harness/problems/walkable.h"
#include "tests/support/support.h"

#include <zlib.h>

static int32_t integer(const CsvRow *row, size_t column) {
    int64_t value = 0;
    g_assert_true(csv_integer(row, column, INT32_MIN, INT32_MAX, &value, NULL));
    return (int32_t)value;
}

typedef struct Replay {
    const Room *room;
    const iso_variant *variant;
    void *state;
    bool place;
    size_t rows;
} Replay;

static bool check_answer(const CsvRow *row, void *user, GError **error) {
    Replay *replay = user;
    // The full scan takes too long for every row.
    if (replay->rows++ % 16 != 0 && replay->variant == &iso_walkable_full_scan_variant) {
        return true;
    }
    const iso_walkable_query query = {
        .start = {integer(row, 0), integer(row, 1)}, .room = replay->room->geometry, .place = replay->place};
    iso_point pixel = {0, 0};
    const bool found =
        ((const iso_walkable_calls *)replay->variant->calls)->nearest(replay->state, NULL, &query, &pixel);
    const bool wanted = *csv_text(row, 2) != '\0';
    if (found != wanted || (found && (pixel.x != integer(row, 2) || pixel.y != integer(row, 3)))) {
        return FAIL(error, "%s found %d (%d, %d)", replay->variant->name, found, pixel.x, pixel.y);
    }
    return true;
}

static void check_golden(const Room *room, const char *path, const iso_variant *variant, bool place) {
    g_autofree char *x = g_strconcat(variant->contract, "_x", NULL);
    g_autofree char *y = g_strconcat(variant->contract, "_y", NULL);
    const CsvLayout layout = {(const char *const[]){"x", "y", x, y, NULL}, 4, false, check_answer};
    const iso_context context = iso_default_context();
    Replay replay = {room, variant, (void *)&room->mask, place, 0};
    g_assert_true(variant->prepare == NULL || variant->prepare(&room->mask, &context, &replay.state) == ISO_OK);
    g_autoptr(GError) error = NULL;
    csv_read_file(path, &layout, &replay, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(replay.rows, >, 100);
    if (variant->release != NULL) {
        variant->release(replay.state);
    }
}

static const char *const room_columns[] = {
    "name",      "file",     "mask_file",  "mask_crc32",  "mask_width",      "room_width", "room_height",
    "edge_left", "edge_top", "edge_right", "edge_bottom", "mask_resolution", NULL,
};

static Room *load_checked(const CsvRow *row, size_t file_column) {
    g_autoptr(GError) error = NULL;
    Room *room = room_load(real_data_path("rooms/%s", csv_text(row, file_column)), &error);
    g_assert_no_error(error);
    g_assert_cmphex(crc32_z(0, room->pixels, room_area(room)), ==, g_ascii_strtoull(csv_text(row, 3), NULL, 16));
    g_assert_cmpint(room->mask.width, ==, integer(row, 4));
    return room;
}

static bool check_room(const CsvRow *row, void *count, GError **error) {
    (void)error;
    g_autoptr(Room) room = load_checked(row, 1);
    room_free(load_checked(row, 2));
    const bool has_geometry = *csv_text(row, 5) != '\0';
    if (has_geometry) {
        const iso_room wanted = {integer(row, 11),
                                 integer(row, 5),
                                 integer(row, 6),
                                 {integer(row, 7), integer(row, 8), integer(row, 9), integer(row, 10)}};
        g_assert_true(memcmp(&room->geometry, &wanted, sizeof wanted) == 0);
    }
    for (const iso_variant *const *variant = walkable_problem.variants; *variant != NULL; variant++) {
        check_golden(room, real_data_path("rooms/%s.expected.csv", csv_text(row, 0)), *variant, false);
        if (has_geometry && strcmp((*variant)->contract, "exact") != 0) {
            check_golden(room, real_data_path("rooms/%s.place.csv", csv_text(row, 0)), *variant, true);
        }
    }
    ++*(size_t *)count;
    return true;
}

static void test_goldens(void) {
    const CsvLayout layout = {room_columns, G_N_ELEMENTS(room_columns) - 1, false, check_room};
    size_t count = 0;
    g_assert_true(csv_read_file(real_data_path("rooms/rooms.csv"), &layout, &count, NULL));
    g_assert_cmpuint(count, >=, 15);
}

static void test_shipped_spiral_misses(void) {
    g_autoptr(Run) run = RUN_ISOBENCH("verify", "walkable", real_data_path("rooms/synthcity_room1.mask.png"),
                                      "--variant", "ags362", "--against", "exact");
    assert_exit(run, 1);
    assert_contains(run->out, "worse");
    assert_contains(run->out, "pixels on average");
}

int main(int argc, char **argv) {
    require_real_data();
    test_init(&argc, &argv);
    g_test_add_func("/rooms/goldens", test_goldens);
    g_test_add_func("/rooms/shipped-spiral-misses", test_shipped_spiral_misses);
    return g_test_run();
}
