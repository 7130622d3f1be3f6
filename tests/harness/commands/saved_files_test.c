// Files as people have them give the same answers as clean ones, through the commands.
#include "tests/support/support.h"

static const char grid[] = "type octile\nheight 2\nwidth 3\nmap\n..@\n...\n";
static const char scenario[] = "version 1\n0\tmaps/den.map\t3\t2\t0\t0\t2\t1\t2.41421\n";
static const char route[] = "cost,points,nodes\n2.414213562373095,3,0 3 4\n";

static void assert_prints(const char *script, const char *expected) {
    g_autoptr(Run) run = run_shell(script);
    assert_exit(run, 0);
    g_assert_cmpstr(run->out, ==, expected);
    g_assert_cmpstr(run->err, ==, "");
}

static void test_query_files(void) {
    static const char *const files[] = {
        "world,x,y,z\ncafé,1.75,0,0\n",
        "\xef\xbb\xbfsep=;\r\nClicks of May;;;\r\n;;;\r\n Z ; World ;X;Y\r\n\r\n0,0;café;1,75;0\r\n;;;\r\n",
        "note\tWORLD\tx\ty\tz\r\"a, b\"\tcafe\u0301\t1.75\t0.0\t0",
    };
    put_text("Mes cartes/ÉTÉ.JSON", "\xef\xbb\xbf{\r\n\t\"worlds\": [{\"points\": [[0, 0, 0], [2.5, 0, 0]],\r\n"
                                    "\t\"name\": \"café\"}],\r\n\t\"format\": 1.0\r\n}\r\n");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        put_text("Mes cartes/où.CSV", files[i]);
        assert_prints("LC_ALL=C isobench solve snap Mes*/*.JSON --variant scan --queries Mes*/*.CSV",
                      "node,x,y,z\n1,2.5,0,0\n");
    }
}

static void test_gzipped_files(void) {
    put_text("den.map", grid);
    put_text("den.scen", scenario);
    assert_prints("gzip -k den.map den.scen && isobench solve route den.map.gz --variant packed --queries den.scen.gz",
                  route);
    assert_prints("isobench network den.map.gz -o den.json.GZ >/dev/null && gzip -cd <den.json.GZ | grep -c '\"den\"'",
                  "1\n");
    assert_prints("isobench generate room --size 2x1 --style noise -o a.pgm.gz && gzip -cd a.pgm.gz | head -n 1",
                  "P5\n");
}

static void test_byte_order_marks(void) {
    put_text("a.pgm", "\xef\xbb\xbfP2 2 1 1\n0 1\n");
    assert_prints("printf 'x,y\\n0,0\\n' | isobench solve walkable a.pgm --variant spiral --queries -", "x,y\n1,0\n");
    put_text("den.map", grid);
    put_text("den.scen", scenario);
    assert_prints(
        "sed -i '1s/^/\xef\xbb\xbf/' den.* && isobench solve route den.map --variant packed --queries - <den.scen",
        route);
}

static void test_pipes(void) {
    put_text("den.map", grid);
    put_text("den.scen", scenario);
    assert_prints("cat den.scen | isobench solve route den.map --variant packed --queries -", route);
    put_text("game/room1.pgm", "P2 2 1 1\n0 1\n");
    put_text("game/Room2.PGM", "P2 2 1 1\n1 0\n");
    assert_prints("isobench verify walkable game --variant spiral --queries <(printf 'x,y\\n0,0\\n1,0\\n') |"
                  "grep -c '2 of 2 answers identical'",
                  "2\n");
    assert_prints("isobench generate map --cells 20 --size 30x20 -o - |"
                  "isobench verify raster - --variant scanline --scale 1,2 | grep -c 'pixels identical'",
                  "2\n");
}

static void test_locale_with_decimal_commas(void) {
    put_text("commas.def", "LC_CTYPE\nEND LC_CTYPE\nLC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\n"
                           "grouping 3\nEND LC_NUMERIC\n");
    g_autoptr(Run) made =
        run_shell("localedef -c -i commas.def ./commas; LOCPATH=$PWD LC_ALL=commas env printf %.1f 1");
    if (!g_str_equal(made->out, "1,0")) {
        g_test_skip("localedef cannot make a locale here");
        return;
    }
    put_text("den.map", grid);
    put_text("den.scen", scenario);
    assert_prints("LOCPATH=$PWD LC_ALL=commas isobench solve route den.map --variant packed --queries den.scen", route);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/saved-files/query-files", test_query_files);
    g_test_add_func("/saved-files/gzipped-files", test_gzipped_files);
    g_test_add_func("/saved-files/byte-order-marks", test_byte_order_marks);
    g_test_add_func("/saved-files/pipes", test_pipes);
    g_test_add_func("/saved-files/locale-with-decimal-commas", test_locale_with_decimal_commas);
    return g_test_run();
}
