// Netpbm's grey maps, binary (P5) and plain (P2), of up to 16 bits.
#include "datasets/rooms/formats.h"

#include <inttypes.h>

typedef struct PgmText {
    const uint8_t *bytes;
    size_t length, at;
} PgmText;

static void skip_blanks(PgmText *text) {
    bool in_comment = false;
    for (; text->at < text->length; text->at++) {
        const uint8_t byte = text->bytes[text->at];
        in_comment = byte == '#' || (in_comment && byte != '\n' && byte != '\r');
        if (!in_comment && !g_ascii_isspace(byte)) {
            return;
        }
    }
}

static bool read_number(PgmText *text, const char *what, int64_t most, int64_t *value, GError **error) {
    skip_blanks(text);
    const size_t first = text->at;
    for (*value = 0; text->at < text->length && g_ascii_isdigit(text->bytes[text->at]); text->at++) {
        *value = *value * 10 + (text->bytes[text->at] - '0');
        if (*value > most) {
            return FAIL(error, "byte %zu: %s is above %" PRId64, first, what, most);
        }
    }
    if (text->at == first) {
        return FAIL(error, "byte %zu: %s %s", first, first == text->length ? "the file ends before" : "expected", what);
    }
    return true;
}

static bool read_plain_pixels(PgmText *text, int64_t white, Room *room, GError **error) {
    for (size_t i = 0; i < room_area(room); i++) {
        int64_t value = 0;
        if (!read_number(text, "a pixel", white, &value, error)) {
            return false;
        }
        room->pixels[i] = (uint8_t)MIN(value, WALKABLE_COLOUR);
    }
    return true;
}

static void read_binary_pixels(const uint8_t *samples, size_t sample_size, Room *room) {
    if (sample_size == 1) {
        memcpy(room->pixels, samples, room_area(room));
        return;
    }
    for (size_t i = 0; i < room_area(room); i++) {
        room->pixels[i] = samples[2 * i] != 0 ? WALKABLE_COLOUR : samples[2 * i + 1];
    }
}

Room *decode_pgm(const uint8_t *bytes, size_t length, GError **error) {
    PgmText text = {bytes, length, 2};
    int64_t width = 0;
    int64_t height = 0;
    int64_t white = 0;
    if (!read_number(&text, "the width", UINT32_MAX, &width, error) ||
        !read_number(&text, "the height", UINT32_MAX, &height, error) || !check_mask_size(width, height, error) ||
        !read_number(&text, "the largest grey value", UINT16_MAX, &white, error)) {
        return NULL;
    }
    if (white == 0) {
        set_error(error, "byte %zu: the largest grey value is 0", text.at - 1);
        return NULL;
    }
    const bool plain = bytes[1] == '2';
    // A comment may follow the last number, and the end of its line then ends the header.
    const bool has_comment = text.at < length && bytes[text.at] == '#';
    while (has_comment && text.at < length && bytes[text.at] != '\n' && bytes[text.at] != '\r') {
        text.at++;
    }
    if (text.at < length && !g_ascii_isspace(bytes[text.at])) {
        set_error(error, "byte %zu: expected a blank before the pixels", text.at);
        return NULL;
    }
    const size_t sample_size = white > UINT8_MAX && !plain ? 2 : 1;
    const size_t needed = (size_t)(width * height) * sample_size;
    if (length - text.at <= needed) {
        set_error(error, "byte %zu: the file ends before its %" PRId64 "x%" PRId64 " pixels do", length, width, height);
        return NULL;
    }
    // One blank ends the header. A CRLF counts as one where the length of the file says so.
    const bool crlf = length - text.at == needed + 2 && bytes[text.at] == '\r' && bytes[text.at + 1] == '\n';
    g_autoptr(Room) room = room_new(width, height, error);
    if (room == NULL || (plain && !read_plain_pixels(&text, white, room, error))) {
        return NULL;
    }
    if (!plain) {
        read_binary_pixels(bytes + text.at + (crlf ? 2 : 1), sample_size, room);
    }
    return g_steal_pointer(&room);
}

void room_write_pgm(const Room *room, FILE *stream) {
    fprintf(stream, "P5\n%d %d\n255\n", room->mask.width, room->mask.height);
    fwrite(room->pixels, 1, room_area(room), stream);
}
