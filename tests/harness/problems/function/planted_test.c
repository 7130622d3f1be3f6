// Faults in a user's own functions are found among the usual random cases, shrunk to about their smallest, and
// replayed.
#include "tests/support/findings.h"

#include <glib/gstdio.h>

typedef struct Planted {
    const char *problem, *against, *variant, *verdict;
    long least, most;    // of a function: the bytes of its counterexample
    const char *queries; // of a drawn problem: a pattern for its queries.csv
} Planted;

static const Planted planted[] = {
    {"function", "sum", "dropped_tail", "worse", 33, 33, NULL},
    {"function", "sum", "sign_extension", "worse", 1, 1, NULL},
    {"function", "sum", "narrow_total", "worse", 258, 258, NULL},
    {"function", "sum", "narrow_length", "worse", 65536, 65540, NULL},
    {"function", "sum", "reads_past_the_end", "crashed", 1, 1, NULL},
    {"function", "sum", "stops_at_zero", "worse", 2, 2, NULL},
    {"function", "sum", "crashes", "crashed", 2, 2, NULL},
    {"function", "sum", "hangs", "timeout", 3, 3, NULL},
    {"function", "sum", "rejects_more", "worse", 10, 10, NULL},
    {"function", "adler", "late_modulo", "worse", 5553, 5900, NULL},
    {"function", "lower", "wide_range", "worse", 1, 1, NULL},
    {"function", "lower", "unwritten_tail", "worse", 9, 9, NULL},
    {"function", "lower", "writes_past_the_end", "crashed", 0, 0, NULL},
    {"function", "lower", "works_in_place", "invalid", 1, 1, NULL},
    {"function", "unpack", "short_runs", "worse", 2, 2, NULL},
    {"copy", "right", "wrong_pitch", "worse", .queries = "^width,height,padding,offset,pixels\n1,2,1,0,[01 ]{11}\n$"},
    {"copy", "right", "assumes_alignment", "worse", .queries = "\n16,1,0,1,"},
    {"copy", "right", "narrow_offset", "worse", .queries = "\n\\d+,\\d+,\\d+,0,(?:.{49152}){4}.{0,9000}\n$"},
    {"middle", "right", "overflows", "worse", .queries = "\n(-?\\d{10},-?\\d+|\\d+,\\d{10})\n$"},
    {"middle", "right", "shifts", "worse", .queries = "\n-1,0\n$"},
    {"largest", "right", "starts_at_zero", "worse", .queries = "\n1,-1\n$"},
    {"largest", "right", "dropped_lane", "worse", .queries = "\n9,0 0 0 0 0 0 0 0 1\n$"},
    {"sight", "right", "skips", "invalid", .queries = "^from_x,from_y,length\n0,0,2\n$"},
};

// Shrinking and answering get more time, as this machine may be busy. The cases are the first of the default ones.
static void test_planted(const void *data) {
    const Planted *fault = data;
    const char *plugin = plugin_path(fault->queries != NULL ? "planted_arguments" : "planted_functions");
    const bool hangs = g_str_equal(fault->verdict, "timeout");
    g_autoptr(Run) run =
        RUN_ISOBENCH("verify", fault->problem, "--plugin", plugin, "--against", fault->against, "--variant",
                     fault->variant, "--json", "--random", "300", "--shrink", "100", "--timeout", hangs ? "2" : "100");
    assert_exit(run, 1);
    g_autoptr(JsonValue) findings = parse_findings(run);
    JsonValue *finding = finding_of(findings, fault->variant);
    g_assert_cmpstr(finding_text(finding, "verdict"), ==, fault->verdict);
    const char *folder = finding_text(finding, "counterexample");
    if (fault->queries != NULL) {
        g_autofree char *queries = counterexample_file(finding, "queries.csv");
        if (!g_regex_match_simple(fault->queries, queries, 0, 0)) {
            g_error("not the smallest case: %.200s (%zu bytes)", queries, strlen(queries));
        }
    } else {
        g_autofree char *path = g_build_filename(folder, "input.bin", NULL);
        GStatBuf status;
        g_assert_cmpint(g_stat(path, &status), ==, 0);
        g_assert_cmpint(status.st_size, >=, fault->least);
        g_assert_cmpint(status.st_size, <=, fault->most);
    }
    g_autoptr(Run) replayed = RUN_ISOBENCH("replay", folder, "--timeout", hangs ? "2" : "100");
    assert_exit(replayed, 1);
    assert_contains(replayed->out, fault->verdict);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(planted); i++) {
        g_autofree char *name = g_strconcat("/planted/", planted[i].variant, NULL);
        g_test_add_data_func(name, &planted[i], test_planted);
    }
    return g_test_run();
}
