// AGS room files of every version, AGS 4 folders, and the folders of whole games.
#include "datasets/common/picture.h"
#include "datasets/rooms/formats.h"
#include "tests/support/support.h"

static const iso_room geometry = {2, 8, 6, {-1, 2, 7, 300}};
static const uint8_t pixels[] = {0, 0, 0, 0, 0, 3, 1, 9, 9, 9, 9, 9};

static void put(GByteArray *file, size_t size, int64_t value) {
    for (size_t i = 0; i < size; i++) {
        g_byte_array_append(file, &(uint8_t){(uint8_t)((uint64_t)value >> (8 * MIN(i, 7)))}, 1);
    }
}

static void put_filler(GByteArray *file, size_t size) {
    put(file, size, INT64_C(0x6161616161616161));
}

static void put_array(GByteArray *file, size_t count_size, size_t item_size) {
    put(file, count_size, 1);
    put_filler(file, item_size);
}

static void put_image(GByteArray *file) {
    // A run of 5 over a row's end, one pixel by the code that counts as 0, two literal pixels, and a run of 4.
    static const uint8_t packed[] = {4, 0, 3, 0, 0xfc, 0, 0x80, 3, 1, 1, 9, 0xfd, 9};
    g_byte_array_append(file, packed, sizeof packed);
    put_filler(file, 768);
}

// One of everything: a hotspot, an object, a region, a message.
static GByteArray *main_block(int version) {
    GByteArray *block = g_byte_array_new();
    put(block, 4, 4);
    put_array(block, 2, 2);
    put_array(block, 4, 4);
    if (version >= 31) {
        put_array(block, 4, 1);
        put_array(block, 4, 1);
    } else {
        put(block, 2, 'h');
        put_filler(block, 20);
    }
    put(block, 4, 0);
    const int32_t edges[] = {geometry.edges.top, geometry.edges.bottom, geometry.edges.left, geometry.edges.right};
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
        put(block, 2, edges[i]);
    }
    put_array(block, 2, 10);
    put_array(block, 4, 28);
    put(block, 4, 1);
    for (int table = 0; table < 4; table++) {
        put(block, 4, 1);
        put(block, 2, 'e');
    }
    put_filler(block, 4);
    put(block, 4, geometry.width | geometry.height << 16);
    put_filler(block, 2);
    put(block, 2, geometry.resolution);
    put_array(block, 4, 10 + 21);
    put_array(block, 2, 4 + 2);
    put_array(block, 4, 1);
    put_array(block, 2, 244 + 32 + 6 + 1024 + 4);
    put_array(block, 4, 1);
    put_image(block);
    put_image(block);
    return block;
}

static GByteArray *make_crm(int version) {
    g_autoptr(GByteArray) block = main_block(version);
    GByteArray *file = g_byte_array_new();
    const size_t length_size = version >= 32 ? 8 : 4;
    put(file, 2, version);
    put(file, 1, 0);
    put_filler(file, 16);
    put_array(file, 8, 1);
    put(file, 1, 7);
    put_array(file, length_size, 1);
    put(file, 1, 1);
    put(file, length_size, block->len);
    g_byte_array_append(file, block->data, block->len);
    put(file, 1, 8);
    put_array(file, length_size, 1);
    put(file, 1, 0xff);
    return file;
}

static void assert_room(const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Room) room = room_load(path, &error);
    g_assert_no_error(error);
    g_assert_true(room->mask.width == 4 && room->mask.height == 3 && memcmp(room->pixels, pixels, sizeof pixels) == 0);
    g_assert_true(memcmp(&room->geometry, &geometry, sizeof geometry) == 0);
}

static void assert_unloadable(const char *path, const char *message) {
    g_autoptr(GError) error = NULL;
    g_assert_null(room_load(path, &error));
    assert_contains(error->message, message);
}

static void test_crm_versions(void) {
    static const int versions[] = {29, 30, 31, 32, 33, 36306};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        g_autoptr(GByteArray) file = make_crm(versions[i]);
        assert_room(put_bytes("Salle é 1.CRM", file->data, file->len));
    }
    assert_unloadable(put_bytes("old.crm", "\x1c\0", 2), "old.crm: room file version 28 ");
    assert_unloadable(put_bytes("new.crm", "\x22\0", 2), "version 34 ");
    assert_unloadable(put_bytes("four.crm", "\xff\xff", 2), "AGS 4");
}

static void test_damaged_crm(void) {
    g_autoptr(GByteArray) file = make_crm(30);
    for (guint at = 0; at < file->len; at++) {
        g_assert_null(decode_crm(file->data, at, NULL));
        g_autoptr(GError) error = NULL;
        file->data[at] ^= 0xc0;
        g_autoptr(Room) room = decode_crm(file->data, file->len, &error);
        g_assert_true((room == NULL) == (error != NULL));
        file->data[at] ^= 0xc0;
    }
    const guint after_mask = 768 + 7; // its palette, a block and the end mark
    file->data[file->len - after_mask - 2] = 0xfc;
    assert_unloadable(put_bytes("run.crm", file->data, file->len), "in the walkable mask: a run goes past the end");
    assert_unloadable(put_bytes("bare.crm", "\x21\0\xff", 3), "no main block");
}

static void put_mask(const char *path) {
    g_autoptr(Room) room = room_new(4, 3, NULL);
    memcpy(room->pixels, pixels, sizeof pixels);
    FILE *stream = fopen(put_text(path, ""), "wb");
    g_assert_true(write_pixels_as_png(room->pixels, room->mask.width, room->mask.height, false, stream, NULL));
    fclose(stream);
}

static void test_ags4_folder(void) {
    put_mask("7/WalkableAreas.PNG");
    assert_unloadable("7", "no data.xml");
    put_text("7/data.xml", "\xef\xbb\xbf<?xml version=\"1.0\" encoding=\"utf-8\"?>\r\n<Room Version=\"1\">\r\n"
                           "<Width> 8 </Width><Height>6</Height><MaskResolution>2</MaskResolution>\r\n"
                           "<LeftEdgeX>-1</LeftEdgeX><TopEdgeY>2</TopEdgeY><RightEdgeX>7</RightEdgeX>\r\n"
                           "<BottomEdgeY>300</BottomEdgeY><Objects><Width>99</Width></Objects></Room>\r\n");
    assert_room("7");
    assert_room("7/data.xml");
    static const char *const faults[][2] = {
        {"<Room><Width>8</Width></Room>", "7/data.xml: <Room> has no Height"},
        {"<Room>\n<MaskResolution>0</MaskResolution>", "line 2"},
        {"<Game/>", "not <Room>"},
        {"<Room><Width>", "7/data.xml: "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        put_text("7/data.xml", faults[i][0]);
        assert_unloadable("7", faults[i][1]);
    }
}

static void assert_found(const char *path, const char *wanted) {
    g_autoptr(GPtrArray) paths = room_find_all(path, NULL);
    g_ptr_array_add(paths, NULL);
    g_autofree char *joined = g_strjoinv(" ", (char **)paths->pdata);
    g_assert_cmpstr(joined, ==, wanted);
}

static void test_game_folders(void) {
    static const char *const files[] = {
        "three/room10.crm",
        "three/room2.CRM",
        "three/_blank.crm",
        "three/icon.png",
        "masks/b.bmp",
        "masks/a.png",
        "four/room1.crm",
        "four/Rooms/1/walkableareas.png",
        "four/Rooms/12/walkableareas.png",
        "none/notes.txt",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        put_text(files[i], "");
    }
    assert_found("three", "three/room2.CRM three/room10.crm");
    assert_found("four", "four/Rooms/1 four/Rooms/12");
    assert_found("four/Rooms", "four/Rooms/1 four/Rooms/12");
    assert_found("four/Rooms/1", "four/Rooms/1");
    assert_found("masks", "masks/a.png masks/b.bmp");
    g_autoptr(GError) error = NULL;
    g_assert_null(room_find_all("none", &error));
    assert_contains(error->message, "none: the folder has no .crm file");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/rooms/crm-versions", test_crm_versions);
    g_test_add_func("/rooms/damaged-crm", test_damaged_crm);
    g_test_add_func("/rooms/ags4-folder", test_ags4_folder);
    g_test_add_func("/rooms/game-folders", test_game_folders);
    return g_test_run();
}
