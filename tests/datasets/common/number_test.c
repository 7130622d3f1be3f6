#include "datasets/common/number.h"
#include "datasets/common/random.h"
#include "tests/support/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void assert_like_strtod(const char *text) {
    double value = 0;
    const double expected = strtod(text, NULL);
    if (!parse_double(text, strlen(text), &value) || value != expected || signbit(value) != signbit(expected)) {
        g_error("%s reads as %a, not %a", text, value, expected);
    }
}

static void test_parsing_rounds_correctly(void) {
    static const char *const edges[] = {"0",
                                        "-0",
                                        "-0.0",
                                        ".5",
                                        "5.",
                                        "+1",
                                        "1e-400",
                                        "9999999999999999999",
                                        "18446744073709551616",
                                        ".0000000000000000001",
                                        "1.7976931348623157e308"};
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
        assert_like_strtod(edges[i]);
    }
    Random random = {1};
    char text[32];
    for (int i = 0; i < 200000; i++) {
        const uint32_t length = 2 + random_below(&random, 21);
        for (uint32_t j = 0; j < length; j++) {
            text[j] = (char)('0' + random_below(&random, 10));
        }
        text[random_below(&random, length)] = '.';
        text[length] = '\0';
        assert_like_strtod(text);
    }
    // From 2^52 on, doubles are whole, so these lie on and beside the halfway points.
    for (int i = 0; i < 3000; i++) {
        g_snprintf(text, sizeof text, "%" G_GUINT64_FORMAT ".%d", (UINT64_C(1) << 52) + (random_next(&random) >> 12),
                   499 + i % 3);
        assert_like_strtod(text);
    }
}

static void test_parsing_refuses(void) {
    static const char *const texts[] = {"",   "-",   ".",   "-.",  "1.2.3", "1 ",    " 1",
                                        "1e", "--1", "inf", "nan", "0x1",   "1e999", "1,5"};
    double value = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_assert_false(parse_double(texts[i], strlen(texts[i]), &value));
    }
    g_assert_true(parse_double("125", 2, &value) && value == 12);
}

static void assert_like_printf(double value) {
    char expected[40];
    int digits = 15;
    do {
        g_snprintf(expected, sizeof expected, "%.*g", digits++, value);
    } while (strtod(expected, NULL) != value);
    g_assert_cmpstr(format_double(value).text, ==, expected);
    const float single = (float)value;
    digits = 6;
    do {
        g_snprintf(expected, sizeof expected, "%.*g", digits++, (double)single);
    } while ((float)strtod(expected, NULL) != single);
    g_assert_cmpstr(format_float(single).text, ==, expected);
}

static void assert_neighbours_like_printf(double value) {
    for (int step = -12; step <= 12; step++) {
        assert_like_printf(value * (1 + step * 0x1p-53));
        assert_like_printf(value * (1 + step * 0x1p-24));
    }
}

static void test_formatting_reads_back(void) {
    Random random = {2};
    for (int i = 0; i < 20000; i++) {
        assert_like_printf(ldexp(random_unit(&random) - 0.5, random_between(&random, -20, 60)));
        // Few bits, so that the last digit is often a tie; and few digits.
        assert_like_printf(ldexp(random_below(&random, 1U << 24), random_between(&random, -30, 4)));
        assert_like_printf(random_below(&random, 1000000) / pow(10, random_below(&random, 10)));
    }
    for (int exponent = -30; exponent <= 60; exponent++) {
        assert_neighbours_like_printf(pow(10, exponent));
        assert_neighbours_like_printf(ldexp(1, exponent));
    }
    assert_like_printf(-0.0);
    g_assert_cmpstr(format_double(NAN).text, ==, "nan");
    g_assert_cmpstr(format_integer(INT64_MIN).text, ==, "-9223372036854775808");
    g_assert_cmpstr(format_integer(0).text, ==, "0");
    g_assert_cmpstr(format_integer(1200).text, ==, "1200");
    g_assert_cmpstr(format_double(0.1).text, ==, "0.1");
    g_assert_cmpstr(format_double(1920).text, ==, "1920");
    g_assert_cmpstr(format_float(0.1F).text, ==, "0.1");
}

static void test_formatting_for_people(void) {
    const NumberText texts[] = {format_duration(1250000), format_duration(999.6), format_duration(0),
                                format_bytes(12),         format_bytes(3565158),  format_count(999),
                                format_count(1250000)};
    const char *const expected[] = {"1.25 ms", "1.00 µs", "0 ns", "12 B", "3.40 MiB", "999", "1,250,000"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_assert_cmpstr(texts[i].text, ==, expected[i]);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/number/parsing-rounds-correctly", test_parsing_rounds_correctly);
    g_test_add_func("/number/parsing-refuses", test_parsing_refuses);
    g_test_add_func("/number/formatting-reads-back", test_formatting_reads_back);
    g_test_add_func("/number/formatting-for-people", test_formatting_for_people);
    return g_test_run();
}
