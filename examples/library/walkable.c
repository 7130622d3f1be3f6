// Sends a character to the walkable pixel nearest to a click, before and after a drawbridge comes down.
#include <isobench/walkable.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 320,
    HEIGHT = 200
};

static uint8_t pixels[HEIGHT][WIDTH]; // 0 is blocked

static void make_walkable(iso_rect area) {
    for (int32_t y = area.top; y <= area.bottom; y++) {
        for (int32_t x = area.left; x <= area.right; x++) {
            pixels[y][x] = 1;
        }
    }
}

static bool walks_to(const iso_tile_index *index, iso_point click, iso_point expected) {
    iso_walkable_query query;
    memset(&query, 0, sizeof query); // no options
    query.start = click;
    iso_point found;
    if (!iso_tile_index_nearest(index, &query, &found)) {
        puts("nothing is walkable");
        return false;
    }
    printf("a click at (%d, %d) leads to (%d, %d)\n", click.x, click.y, found.x, found.y);
    return found.x == expected.x && found.y == expected.y;
}

int main(void) {
    const iso_rect shore = {0, 150, WIDTH - 1, HEIGHT - 1};
    const iso_rect drawbridge = {140, 80, 179, 149};
    const iso_point click = {200, 90};
    const iso_point on_shore = {200, 150};
    const iso_point on_drawbridge = {179, 90};
    make_walkable(shore);

    const iso_mask mask = {.pixels = (const uint8_t *)pixels, .width = WIDTH, .height = HEIGHT};
    const iso_context context = iso_default_context();
    iso_tile_index *index = NULL;
    const iso_status status = iso_tile_index_create(&mask, &context, &index);
    if (status != ISO_OK) {
        fprintf(stderr, "no index: %s\n", iso_status_text(status));
        return EXIT_FAILURE;
    }
    const bool before = walks_to(index, click, on_shore);

    make_walkable(drawbridge);
    iso_tile_index_update(index, drawbridge);
    const bool after = walks_to(index, click, on_drawbridge);

    iso_tile_index_destroy(index);
    return before && after ? EXIT_SUCCESS : EXIT_FAILURE;
}
