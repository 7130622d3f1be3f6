// AGS's .crm files and data.xml, and query files with options. Whatever is read must be safe to search with.
#include "datasets/rooms/formats.h"
#include "harness/problems/walkable.h"
#include "tests/fuzz/fuzz.h"

static void search_with(const iso_mask *mask, const iso_walkable_query *query) {
    iso_point scanned = {0, 0};
    iso_point swept = {0, 0};
    g_assert_true(iso_walkable_full_scan(mask, query, &scanned) ==
                  iso_walkable_row_sweep(mask, query, ISO_CPU_PORTABLE, &swept));
    g_assert_true(scanned.x == swept.x && scanned.y == swept.y);
    iso_walkable_ags362(mask, query, &swept);
}

static void try_queries(const Room *room, const uint8_t *data, size_t size) {
    GError *error = NULL;
    Workload workload = {&walkable_problem, room, .queries = ARRAY_OF(Step)};
    fuzz_check_outcome(walkable_problem.queries->read(&workload, fuzz_file("queries.csv", data, size), &error), &error);
    g_auto(Array) queries = workload.queries;
    for (size_t i = 0; i < queries.count; i++) {
        if (!ARRAY_AT(&queries, Step, i).is_update) {
            search_with(&room->mask, &ARRAY_AT(&queries, Step, i).query);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    GError *error = NULL;
    g_autoptr(Room) crm = decode_crm(data, size, &error);
    fuzz_check_outcome(crm != NULL, &error);
    if (crm != NULL && crm->mask.width + crm->mask.height < 256) {
        search_with(&crm->mask, &(iso_walkable_query){.start = {7, 9}, .room = crm->geometry, .place = true});
    }

    g_autoptr(Room) room = room_new(6, 16, NULL);
    room_fill(room, (iso_rect){2, 13, 3, 14}, 1);
    if (size > 0 && data[0] == 'x') {
        try_queries(room, data, size);
    }
    const bool read = decode_room_xml((const char *)data, size, &room->geometry, &error);
    fuzz_check_outcome(read, &error);
    if (read) {
        search_with(&room->mask, &(iso_walkable_query){.start = {7, 9}, .room = room->geometry, .place = true});
    }
    return 0;
}
