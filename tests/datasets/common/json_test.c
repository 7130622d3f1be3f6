#include "datasets/common/json.h"
#include "tests/support/support.h"

#include <math.h>
#include <zlib.h>

// Passes over the value of a key "skip", and arrays at depth 2.
static void trace_value(const Json *value, GString *trace) {
    if (span_is(value->text, "stop")) {
        json_fail(value, "says to stop");
    }
    g_string_append_printf(trace, "%u%c%.*s ", value->depth, "0ft#soa"[value->kind], (int)MIN(value->text.length, 8),
                           value -> text.text);
    if (value->kind == JSON_OBJECT || (value->kind == JSON_ARRAY && value->depth != 2)) {
        for (Json inner = json_enter(value, value->kind); json_next(&inner);) {
            g_string_append(trace, inner.key);
            if (!g_str_equal(inner.key, "skip")) {
                trace_value(&inner, trace);
            }
        }
    }
}

// The trace of the values, or the error.
static void assert_outcome(const char *text, const char *expected) {
    g_autoptr(GString) trace = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    const Json root = json_open(put_text("a.json", text));
    trace_value(&root, trace);
    if (json_close(&root, &error)) {
        g_assert_cmpstr(trace->str, ==, expected);
    } else {
        assert_contains(error->message, expected);
    }
}

static void test_values(void) {
    assert_outcome("\xef\xbb\xbf{\"a\":[-1.5e3,null,true,false,\"\\u00e9\\\"\\/\\n\"]}",
                   "0o a1a 2#-1.5e3 20 2t 2f 2sé\"/\n ");
    assert_outcome("{\"skip\":1,\"skip\":{\"a\":[[],\"stop\"]},\"b\":[[1,[2]],3]}", "0o skipskipb1a 2a 2#3 ");
}

// Also where the reader passes over the value.
static void test_bad_syntax(void) {
    static const char *const values[] = {"[1 2]", "[,1]", "[1}", "{1:2}",   "{\"a\" 1}", "{\"a\":1,}", "NaN",
                                         "truer", "'a'",  "1.",  "\"\\q\"", "\"a\nb\"",  "{\"a\":}"};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        g_autofree char *skipped = g_strconcat("{\"skip\":", values[i], "}", NULL);
        assert_outcome(skipped, "is not valid JSON");
    }
    assert_outcome("[\"\xe9\"]", "UTF8");
    char whole[] = "{\"a\": [true, \"b\\\\\", {}], \"skip\": [-1]}";
    for (size_t length = strlen(whole); length-- > 0;) {
        whole[length] = '\0';
        assert_outcome(whole, "empty or truncated");
    }
}

static void test_errors_name_the_place(void) {
    assert_outcome("[1,\n  \"stop\"]", "a.json: line 2, column 8: [1] says to stop");
    assert_outcome("[1,\r\n2,]", "a.json: line 2, column 3: [2] is not valid JSON");
    assert_outcome("[1,\r\r2,]", "a.json: line 3, column 3: [2] is not valid JSON");
    assert_outcome("{} x", "not valid JSON");
    assert_outcome("[1,", "truncated");
    g_autofree char *lines = g_strnfill(200000, '\n');
    g_autofree char *far_down = g_strconcat("[", lines, "?", NULL);
    assert_outcome(far_down, "line 200001, column 1:");
    g_autofree char *deep = g_strnfill(JSON_MAX_DEPTH + 1, '[');
    assert_outcome(deep, "column 257: [0][0]");
    assert_outcome(deep, "nested deeper than the limit of 256");
}

static void test_surrogates_across_chunks(void) {
    for (int blanks = 65536 - 32; blanks < 65536; blanks++) {
        g_autofree char *text =
            g_strdup_printf("[%*s\"\\ud802A\\ud83d\\ude00\",\"\\\\ud802\",\"\\udc1b\"]", blanks, "");
        assert_outcome(text, "0a 1s\uFFFDA\U0001F600 1s\\ud802 1s\uFFFD ");
    }
}

static void test_long_string(void) {
    g_autofree char *letters = g_strnfill(3000000, 'z');
    g_autofree char *text = g_strconcat("[\"", letters, "\",1]", NULL);
    assert_outcome(text, "0a 1szzzzzzzz 1#1 ");
}

static void test_endless_string(void) {
    g_autofree char *mebibyte = g_strnfill(1 << 20, 'z');
    gzFile file = gzopen("endless.json.gz", "wb1");
    gzputs(file, "[\"");
    for (int i = 0; i < 130; i++) {
        gzputs(file, mebibyte);
    }
    gzclose(file);
    g_autoptr(GError) error = NULL;
    g_assert_null(json_read_tree("endless.json.gz", &error));
    assert_contains(error->message, "limit of 128 MiB");
}

static void test_written_values_read_back(void) {
    FILE *stream = fopen("b.json", "w");
    JsonWriter *writer = json_writer_new(stream, true);
    json_open_object(writer, NULL);
    json_write_string(writer, "text", "\"é\"\n\xff");
    json_write_double(writer, "third", 1.0 / 3);
    json_write_double(writer, "nan", NAN);
    json_write_integer(writer, "large", INT64_MAX);
    json_open_array(writer, "list");
    json_write_bool(writer, NULL, true);
    json_write_float(writer, NULL, 0.1F);
    json_close_array(writer);
    json_close_object(writer);
    yajl_gen_free(writer);
    fclose(stream);

    g_autoptr(JsonValue) tree = json_read_tree("b.json", NULL);
    g_assert_cmpstr(json_member(tree, "text", yajl_t_string)->u.string, ==, "\"é\"\n\ufffd");
    g_assert_true(json_member(tree, "third", yajl_t_number)->u.number.d == 1.0 / 3);
    g_assert_nonnull(json_member(tree, "nan", yajl_t_null));
    g_assert_cmpint(json_member(tree, "large", yajl_t_number)->u.number.i, ==, INT64_MAX);
    g_assert_cmpstr(json_member(tree, "list", yajl_t_array)->u.array.values[1]->u.number.r, ==, "0.1");
    g_assert_null(json_member(tree, "text", yajl_t_number));
    g_assert_null(json_read_tree(put_text("c.json", "{\"a\":"), NULL));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/json/values", test_values);
    g_test_add_func("/json/bad-syntax", test_bad_syntax);
    g_test_add_func("/json/errors-name-the-place", test_errors_name_the_place);
    g_test_add_func("/json/long-string", test_long_string);
    g_test_add_func("/json/endless-string", test_endless_string);
    g_test_add_func("/json/written-values-read-back", test_written_values_read_back);
    g_test_add_func("/json/surrogates-across-chunks", test_surrogates_across_chunks);
    return g_test_run();
}
