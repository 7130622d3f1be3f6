#include "datasets/common/csv_table.h"
#include "datasets/common/number.h"
#include "tests/support/support.h"

static bool describe_row(const CsvRow *row, void *description, GError **error) {
    double x = 0;
    int64_t y = 0;
    if (!csv_number(row, 0, &x, error) || !csv_integer(row, 1, -9000000, 9000000, &y, error)) {
        return false;
    }
    g_string_append_printf(description, "[%s %d %s]", format_double(x).text, (int)y, csv_text(row, 2));
    return true;
}

static const char *const columns[] = {"x", "y", "to_world", NULL};

// The rows as "[x y world]", or the error.
static char *outcome(const char *text) {
    const CsvLayout layout = {.columns = columns, .required = 2, .on_row = describe_row};
    g_autoptr(GString) description = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    return g_strdup(csv_read_file(put_text("q.csv", text), &layout, description, &error) ? description->str
                                                                                         : error->message);
}

static void test_as_people_save_it(void) {
    static const char *const texts[] = {
        "x,y,to_world\n1.5,12,Île\n-2,0,b\n",
        "\xef\xbb\xbfx,y,to_world\r\n1.5,12,Île\r\n-2,0,b",
        "x,y,to_world\r1.5,12,Île\r-2,0,b\r",
        "x;y;to_world\n1,5;12,0;Île\n-2;0;b\n",
        "x;y;to_world\n1.5;12.0;Île\n-2;0;b\n",
        "x\ty\tto_world\t\n1,5\t12\tÎle\t\n-2\t0\tb\n",
        "x,y,to_world\n\"1,5\",\"12\",\"Île\"\n-2,0,b\n",
        " X , Y\u00a0,To World\n 1.5\u00a0, 1.2E+01 , Île \n\u22122,+0,b\n",
        "note,to_world,y,x\n\"a,\nb\",Île,12,1.5\n,b,0,-2\n",
        "x,y,to_world\n1.5,12,Île\n-2,0,b\nTotal,12,\n",
        "note,x,y,to_world\n,1.5,12,Île\n,-2,0,b\nGrand total:,-0.5,12,\n",
        "Queries, x; 3 May\n\nsep=;\nx;y;to_world\n\n1,5;12;Île\n;;\n \n-2;0;b\n;;\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *rows = outcome(texts[i]);
        g_assert_cmpstr(rows, ==, "[1.5 12 Île][-2 0 b]");
    }
}

static void test_thousands_and_decimals(void) {
    static const char *const cases[][2] = {
        {"x,y\n1.234,5\n", "[1.234 5 ]"},
        {"x;y\n0,234;5\n", "[0.234 5 ]"},
        {"x;y\n1234,567;5\n", "[1234.567 5 ]"},
        {"x;y\n1,2340;5\n", "[1.234 5 ]"},
        {"x;y\n1.234,5;1.000.000\n", "[1234.5 1000000 ]"},
        {"x\ty\n1,234.5\t1,000\n", "[1234.5 1000 ]"},
        {"x;y\n1\u202f234,567;-1'000\n", "[1234.567 -1000 ]"},
        // A later row settles an earlier one.
        {"x;y\n1,234;1.000\n2,5;0\n", "[1.234 1000 ][2.5 0 ]"},
        {"x;y\n1,234;1.000\n2.5;0\n", "[1234 1 ][2.5 0 ]"},
        {"x,y\n1.234,0\n\"2,5\",0\n", "[1234 0 ][2.5 0 ]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *rows = outcome(cases[i][0]);
        g_assert_cmpstr(rows, ==, cases[i][1]);
    }
}

static void test_refusals(void) {
    static const char *const cases[][2] = {
        {"x;y\n1;1\n1.234;5\n", "q.csv: line 3: x is \"1.234\", which is ambiguous: it may be 1.234 or 1234"},
        {"x;y\n1,234;5\n", "ambiguous"},
        {"x\ty\n1\t12.000\n", "ambiguous"},
        {"x,y\n\"1,234\",5\n", "ambiguous"},
        {"x;y\n1,5;0\n2.5;0\n1,234;0\n", "line 4: x is \"1,234\", which is ambiguous"},
        {"x,y\n1,5,2,0\n", "line 2: 4 fields, but the header has 2; with decimal commas"},
        {"x;y\n1.23.4;0\n", "not a finite number"},
        {"x;y\n1 2;0\n", "not a finite number"},
        {"x;y\n1 234.567,8;0\n", "not a finite number"},
        {"x,y\n12€,0\n", "not a finite number"},
        {"x,y\nnan,0\n", "not a finite number"},
        {"x,y\n0x10,0\n", "not a finite number"},
        {"x,y\n1,2.5\n", "y is \"2.5\", not a whole number"},
        {"x,y\n1,1e30\n", "not a whole number from -9000000 to 9000000"},
        {"x,y\r\n\r\n1\r\n", "line 3: y is empty"},
        {"x,y,note\n1,2,\"a\n3,4,b\n", "line 2: a quote is never closed"},
        {"x,z\n1,2\n", "lacks the column y"},
        {"x,y,X\n", "the column x twice"},
        {"1,2\n", "no header row"},
        {"", "no header row"},
        {"x,y,to_world\n1,2,\xce"
         "le\n",
         "line 2: not UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *message = outcome(cases[i][0]);
        assert_contains(message, cases[i][1]);
    }
}

static void test_limits(void) {
    g_autofree char *titles = g_strnfill(1000, '\n');
    g_autofree char *late = g_strconcat(titles, "x,y\n", NULL);
    g_autofree char *too_late = outcome(late);
    assert_contains(too_late, "no header row");
    g_autofree char *in_time = outcome(late + 1);
    g_assert_cmpstr(in_time, ==, "");

    g_autofree char *commas = g_strnfill(65536, ',');
    g_autofree char *wide = g_strconcat("x,y\n", commas, NULL);
    g_autofree char *too_wide = outcome(wide);
    assert_contains(too_wide, "line 2: more fields than the limit of 65,536");
}

static bool collect_text(const CsvRow *row, void *texts, GError **error) {
    (void)error;
    g_string_append_printf(texts, "[%s]", csv_text(row, 0));
    return true;
}

static void test_written_fields_read_back(void) {
    g_autofree char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    fputs("x,y\n", stream);
    for (const char *const *field = (const char *const[]){"a,b", "\"q\"", " pad ", "", "l\nf", NULL}; *field; field++) {
        csv_write_field(stream, *field);
        fputs(",\n", stream);
    }
    csv_write_label(stream, "=cmd()");
    fclose(stream);
    const CsvLayout layout = {.columns = columns, .required = 2, .keep_empty_rows = true, .on_row = collect_text};
    g_autoptr(GString) texts = g_string_new(NULL);
    g_assert_true(csv_read_text("text", text, length, &layout, texts, NULL));
    g_assert_cmpstr(texts->str, ==, "[a,b][\"q\"][ pad ][][l\nf]['=cmd()]");

    static const char binary[] = "x,y\n1\0z,2\n";
    g_assert_false(csv_read_text("text", binary, sizeof binary - 1, &layout, texts, NULL));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/csv/as-people-save-it", test_as_people_save_it);
    g_test_add_func("/csv/thousands-and-decimals", test_thousands_and_decimals);
    g_test_add_func("/csv/refusals", test_refusals);
    g_test_add_func("/csv/limits", test_limits);
    g_test_add_func("/csv/written-fields-read-back", test_written_fields_read_back);
    return g_test_run();
}
