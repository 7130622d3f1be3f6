// Netpbm's grey maps, binary (P5) and plain (P2), of up to 16 bits.
#include "datasets/rooms/formats.h"

// Leaves the end of the line.
static void skip_comment(Span *rest) {
    const bool has_comment = span_starts_with(*rest, "#");
    while (has_comment && rest->length > 0 && rest->text[0] != '\n' && rest->text[0] != '\r') {
        span_take(rest, 1);
    }
}

static uint32_t take_number(Scanner *file, const char *what, uint32_t most) {
    Span *rest = &file->rest;
    for (skip_comment(rest); rest->length > 0 && g_ascii_isspace(rest->text[0]); skip_comment(rest)) {
        span_take(rest, 1);
    }
    if (rest->length == 0 || !g_ascii_isdigit(rest->text[0])) {
        scan_fail(file, "%s %s", rest->length == 0 ? "the file ends before" : "expected", what);
    }
    uint64_t value = 0;
    while (rest->length > 0 && g_ascii_isdigit(rest->text[0]) && value <= most) {
        value = value * 10 + (uint64_t)(span_take(rest, 1).text[0] - '0');
    }
    if (value > most) {
        scan_fail(file, "%s is above %u", what, most);
    }
    return (uint32_t)value;
}

Room *decode_pgm(Scanner *file) {
    const bool is_plain = span_is(scan_bytes(file, 2), "P2");
    const uint32_t width = take_number(file, "the width", UINT32_MAX);
    const uint32_t height = take_number(file, "the height", UINT32_MAX);
    const uint32_t white = take_number(file, "the largest grey value", UINT16_MAX);
    if (white == 0) {
        scan_fail(file, "the largest grey value is 0");
    }
    // One blank ends the header, after any comment. A CRLF counts as one where the length of the file says so.
    const size_t area = (size_t)width * height, needed = white > UINT8_MAX && !is_plain ? 2 * area : area;
    skip_comment(&file->rest);
    const bool is_crlf = file->rest.length == needed + 2 && span_skip(&file->rest, "\r\n");
    if (!is_crlf && !g_ascii_isspace(scan_integer(file, 1))) {
        scan_fail(file, "expected a blank before the pixels");
    }
    Room *room = room_for_pixels(file, width, height, needed);
    if (room != NULL && !is_plain && needed == area) {
        memcpy(room->pixels, file->rest.text, area);
        return room;
    }
    const uint8_t *pairs = (const uint8_t *)file->rest.text;
    for (size_t i = 0; room != NULL && i < area && file->error == NULL; i++) {
        const uint32_t grey = is_plain ? take_number(file, "a pixel", white) : pairs[2 * i] * 256U + pairs[2 * i + 1];
        room->pixels[i] = (uint8_t)MIN(grey, WALKABLE_COLOUR);
    }
    return room;
}

void room_write_pgm(const Room *room, FILE *stream) {
    fprintf(stream, "P5\n%d %d\n255\n", room->mask.width, room->mask.height);
    fwrite(room->pixels, 1, room_area(room), stream);
}
