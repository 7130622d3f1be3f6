// Functions from bytes to bytes, each right one with the slips that people make in speeding it up.
#include <isobench/function.h>

#include <stdlib.h>

static uint32_t sum(const uint8_t *bytes, size_t size) {
    uint32_t total = 0;
    for (size_t i = 0; i < size; i++) {
        total += bytes[i];
    }
    return total;
}

static void write_number(iso_output *output, uint32_t number) {
    ISO_WRITE(output, number);
}

ISO_FUNCTION(sum, input, output) {
    write_number(output, sum(input.data, input.size));
}

ISO_FUNCTION(dropped_tail, input, output) {
    write_number(output, sum(input.data, input.size < 32 ? input.size : input.size / 16 * 16));
}

ISO_FUNCTION(sign_extension, input, output) {
    int32_t total = 0;
    for (size_t i = 0; i < input.size; i++) {
        total += (int8_t)input.data[i];
    }
    write_number(output, (uint32_t)total);
}

ISO_FUNCTION(narrow_total, input, output) {
    write_number(output, (uint16_t)sum(input.data, input.size));
}

ISO_FUNCTION(narrow_length, input, output) {
    write_number(output, sum(input.data, (uint16_t)input.size));
}

ISO_FUNCTION(reads_past_the_end, input, output) {
    write_number(output, sum(input.data, (input.size + 7) / 8 * 8));
}

ISO_FUNCTION(stops_at_zero, input, output) {
    write_number(output, sum(input.data, strnlen((const char *)input.data, input.size)));
}

ISO_FUNCTION(crashes, input, output) {
    if (memmem(input.data, input.size, "\xff\xff", 2) != NULL) {
        abort();
    }
    write_number(output, sum(input.data, input.size));
}

ISO_FUNCTION(hangs, input, output) {
    for (volatile bool again = input.size > 2 && input.data[2] != 0; again;) {
    }
    write_number(output, sum(input.data, input.size));
}

ISO_FUNCTION(rejects_more, input, output) {
    output->rejected = input.size > 9;
    write_number(output, sum(input.data, input.size));
}

static uint32_t adler(iso_bytes input, size_t block) {
    uint32_t a = 1;
    uint32_t b = 0;
    for (size_t i = 0; i < input.size; i++) {
        a += input.data[i];
        b += a;
        if ((i + 1) % block == 0 || i + 1 == input.size) {
            a %= 65521;
            b %= 65521;
        }
    }
    return b << 16 | a;
}

ISO_FUNCTION(adler, input, output) {
    write_number(output, adler(input, 1));
}

ISO_FUNCTION(late_modulo, input, output) {
    write_number(output, adler(input, 8192));
}

static void lower(const uint8_t *from, uint8_t *to, size_t size, uint8_t last) {
    for (size_t i = 0; i < size; i++) {
        to[i] = from[i] >= 'A' && from[i] <= last ? from[i] | 32 : from[i];
    }
}

ISO_FUNCTION(lower, input, output) {
    lower(input.data, iso_reserve(output, input.size), input.size, 'Z');
}

ISO_FUNCTION(wide_range, input, output) {
    lower(input.data, iso_reserve(output, input.size), input.size, '[');
}

ISO_FUNCTION(unwritten_tail, input, output) {
    lower(input.data, iso_reserve(output, input.size), input.size < 8 ? input.size : input.size / 8 * 8, 'Z');
}

ISO_FUNCTION(writes_past_the_end, input, output) {
    uint8_t *text = iso_reserve(output, input.size);
    lower(input.data, text, input.size, 'Z');
    text[input.size] = '\0';
}

ISO_FUNCTION(works_in_place, input, output) {
    lower(input.data, (uint8_t *)input.data, input.size, 'Z');
    iso_write(output, input.data, input.size);
}

// Pairs of a count and a byte. A count of 0 is malformed, and the reference dies on seven bytes.
static void unpack(iso_bytes input, iso_output *output, uint8_t most) {
    for (size_t i = 0; i + 1 < input.size; i += 2) {
        const uint8_t count = input.data[i] < most ? input.data[i] : most;
        output->rejected = output->rejected || count == 0;
        memset(iso_reserve(output, count), input.data[i + 1], count);
    }
}

ISO_FUNCTION(unpack, input, output) {
    if (input.size == 7) {
        abort();
    }
    unpack(input, output, 255);
}

ISO_FUNCTION(same_unpack, input, output) {
    unpack(input, output, 255);
}

ISO_FUNCTION(short_runs, input, output) {
    unpack(input, output, 127);
}
