#include "datasets/common/number.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_NUMBER_BYTES = 400 // the largest double has 309 digits
};

// The C library's conversions are safe here because the program never sets LC_NUMERIC.

// Up to here, a double holds every whole number.
#define EXACT_INTEGERS (INT64_C(1) << 53)

// All that a double holds exactly.
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// digits / 10^decimals, without zeros at the end of the fraction.
static NumberText format_scaled(bool negative, uint64_t digits, int decimals) {
    for (; decimals > 0 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    char text[2 * sizeof(NumberText)] = {0};
    char *start = text + sizeof(NumberText);
    for (int place = -decimals; place <= 0 || digits > 0; place++, digits /= 10) {
        if (place == 0 && decimals > 0) {
            *--start = '.';
        }
        *--start = (char)('0' + digits % 10);
    }
    if (negative) {
        *--start = '-';
    }
    NumberText number;
    memcpy(number.text, start, sizeof number.text);
    return number;
}

NumberText format_integer(int64_t value) {
    return format_scaled(value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 0);
}

// value * power to the nearest whole number, as printf rounds. fma gives what the product lost.
static int64_t round_product(double value, double power) {
    const double product = value * power;
    const double whole = rint(product);
    return (int64_t)whole + (int64_t)rint(product - whole + fma(value, power, -product));
}

// Readers go through a double, so that is the way back that must hold.
static bool reads_as(double read, double value, bool single) {
    return (single ? (double)(float)read : read) == value;
}

// What "%.*g" prints with the fewest digits that read back. Where that has no exponent, it takes one exact product and
// one correctly rounded quotient, at a tenth of the cost of printing and parsing.
static NumberText format_shortest(double value, bool single) {
    const int fewest = single ? FLT_DIG : DBL_DIG;
    const double size = fabs(value);
    if (size == 0) {
        return format_scaled(signbit(value), 0, 0);
    }
    if (size >= 1e-4 && size < powers_of_ten[fewest]) {
        int decimals = 0;
        while (size * powers_of_ten[decimals] < powers_of_ten[fewest - 1]) {
            decimals++;
        }
        for (;; decimals++) {
            const int64_t digits = round_product(size, powers_of_ten[decimals]);
            // Beyond EXACT_INTEGERS, decimals lie closer together than doubles.
            if (digits > EXACT_INTEGERS || reads_as((double)digits / powers_of_ten[decimals], size, single)) {
                return format_scaled(value < 0, (uint64_t)digits, decimals);
            }
        }
    }
    NumberText number;
    for (int digits = fewest; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (reads_as(strtod(number.text, NULL), value, single)) {
            break;
        }
    }
    return number;
}

NumberText format_double(double value) {
    return format_shortest(value, false);
}

NumberText format_float(float value) {
    return format_shortest(value, true);
}

static NumberText format_in_units(double value, double step, const char *const *units, bool whole_first_unit) {
    size_t unit = 0;
    while (fabs(value) >= 999.5 && units[unit + 1] != NULL) {
        value /= step;
        unit++;
    }
    int decimals = fabs(value) < 9.995 ? 2 : fabs(value) < 99.95 ? 1 : 0;
    if (value == 0 || (unit == 0 && whole_first_unit)) {
        decimals = 0;
    }
    NumberText number;
    g_snprintf(number.text, sizeof number.text, "%.*f %s", decimals, value, units[unit]);
    return number;
}

NumberText format_duration(double nanoseconds) {
    return format_in_units(nanoseconds, 1000, (const char *const[]){"ns", "µs", "ms", "s", NULL}, false);
}

NumberText format_bytes(double bytes) {
    return format_in_units(bytes, 1024, (const char *const[]){"B", "KiB", "MiB", "GiB", "TiB", NULL}, true);
}

NumberText format_count(unsigned long long count) {
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%llu", count);
    NumberText number = {{0}};
    for (int from = 0, to = 0; from < length; from++) {
        if (from > 0 && (length - from) % 3 == 0) {
            number.text[to++] = ',';
        }
        number.text[to++] = digits[from];
    }
    return number;
}

// Up to 15 digits without an exponent are a quotient of two exact doubles, at a fraction of strtod's cost.
static bool parse_short_decimal(const char *text, size_t length, double *value) {
    const size_t start = length > 0 && text[0] == '-';
    int64_t digits = 0;
    size_t count = 0, decimals = 0;
    bool fraction = false;
    for (size_t i = start; i < length; i++) {
        if (text[i] >= '0' && text[i] <= '9' && count < DBL_DIG) {
            digits = digits * 10 + (text[i] - '0');
            decimals += fraction;
            count++;
        } else if (text[i] == '.' && !fraction) {
            fraction = true;
        } else {
            return false;
        }
    }
    const double magnitude = (double)digits / powers_of_ten[decimals];
    *value = start > 0 ? -magnitude : magnitude;
    return count > 0;
}

static bool parse_any_decimal(const char *text, size_t length, double *value) {
    char terminated[MAX_NUMBER_BYTES];
    if (length == 0 || length >= sizeof terminated) {
        return false;
    }
    memcpy(terminated, text, length);
    terminated[length] = '\0';
    char *end = NULL;
    *value = strtod(terminated, &end);
    return end == terminated + length && strspn(terminated, "0123456789+-.eE") == length && isfinite(*value);
}

bool parse_double(const char *text, size_t length, double *value) {
    return parse_short_decimal(text, length, value) || parse_any_decimal(text, length, value);
}

static size_t count_digits(const char *text) {
    size_t count = 0;
    while (g_ascii_isdigit(text[count])) {
        count++;
    }
    return count;
}

// What follows the first group of digits, if it can separate thousands; else "".
static const char *find_group_separator(const char *text, char decimal_mark) {
    const char *const separators[] = {decimal_mark == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    const size_t digits = count_digits(text);
    const bool may_have_groups = *text != '0' && digits >= 1 && digits <= 3 && text[digits] != '\0';
    for (size_t i = 0; may_have_groups && i < G_N_ELEMENTS(separators); i++) {
        if (g_str_has_prefix(text + digits, separators[i])) {
            return separators[i];
        }
    }
    return "";
}

bool parse_written_number(const char *text, char decimal_mark, double *value) {
    static const char minus[] = "\u2212";
    char plain[MAX_NUMBER_BYTES];
    size_t length = 0;
    if (strlen(text) >= sizeof plain) {
        return false;
    }
    if (strncmp(text, minus, strlen(minus)) == 0) {
        plain[length++] = '-';
        text += strlen(minus);
    } else if (*text == '-' || *text == '+') {
        plain[length++] = *text++;
    }
    const char *separator = find_group_separator(text, decimal_mark);
    const size_t gap = strlen(separator);
    while (g_ascii_isdigit(*text)) {
        plain[length++] = *text++;
        if (gap > 0 && strncmp(text, separator, gap) == 0 && count_digits(text + gap) == 3) {
            text += gap;
        }
    }
    for (; *text != '\0'; text++) {
        if (*text == '.' && decimal_mark != '.') {
            return false;
        }
        plain[length++] = (char)(*text == decimal_mark ? '.' : *text);
    }
    return parse_double(plain, length, value);
}
