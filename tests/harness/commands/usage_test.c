#include "tests/support/support.h"

static void test_every_command_has_an_example(void) {
    g_autoptr(Run) overview = RUN_ISOBENCH("--help");
    assert_exit(overview, 0);
    g_autoptr(GRegex) row = g_regex_new("^  ([a-z]+)(?: ([a-z]+))?  +[A-Z]", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    size_t commands = 0;
    for (g_regex_match(row, overview->out, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) words = g_match_info_fetch_all(match);
        g_autoptr(Run) help = RUN_ISOBENCH(words[1], words[2] != NULL ? words[2] : "--help", "--help");
        g_autofree char *example = g_strconcat("Example:\n  isobench ", words[1], NULL);
        assert_exit(help, 0);
        assert_contains(help->out, example);
        commands++;
    }
    g_assert_cmpuint(commands, ==, 19);
}

static void test_refusals(void) {
    const char *room = put_text("room.pgm", "P2 2 1 1\n0 1\n");
    const struct {
        const char *words[9];
        const char *message;
    } refusals[] = {
        {{NULL}, "a command is missing"},
        {{"verfy"}, "verify, replay"},
        {{"generate", "rom"}, "generate room"},
        {{"list", "stroll"}, "walkable, raster, snap, route"},
        {{"verify", "walkable", "--variant", "spirl"}, "full-scan, spiral"},
        {{"verify", "walkable", "--variant", ""}, "unknown variant"},
        {{"verify", "walkable", "--against", "ags"}, "exact, ags361, ags362"},
        {{"verify", "walkable", "--strct"}, "--strct"},
        {{"verify", "walkable", "--shard", "3/2"}, "--shard"},
        {{"verify", "walkable", "--threads", "0"}, "--threads"},
        {{"verify", "walkable", "--timeout", "nan"}, "--timeout"},
        {{"verify", "walkable", "--contract", "ags362"}, "--contract goes with --command"},
        {{"verify", "walkable", "--queries", "q.csv"}, "needs an input"},
        {{"verify", "walkable", room, "--queries", put_text("none.csv", "x,y\n")}, "none.csv: there are no queries"},
        {{"verify", "route", "--place"}, "--place does not apply to route"},
        {{"verify", "walkable", "--command", "no-such-program"}, "no-such-program"},
        {{"verify", "walkable", "--plugin", "missing.so"}, "missing.so: no such file"},
        {{"verify", "walkable", "--plugin", room}, "cannot be loaded"},
        {{"verify", "walkable", "--plugin", plugin_path("future_version")},
         "version 3, but this isobench has version 2"},
        {{"verify", "route", "--plugin", plugin_path("no_options")}, "no variant for route, but one for walkable"},
        {{"solve", "walkable", room}, "--variant"},
        {{"solve", "walkable", "line\nbreak.png", "--variant", "spiral"}, "line\\nbreak.png"},
        {{"solve", "raster", "map.json", "--variant", "aabb", "--scale", "0"}, "--scale"},
        {{"solve", "walkable", room, "--variant", "spiral", "-o", "/dev/full"}, "No space left"},
        {{"bench", "walkable", room}, "-o DIR"},
        {{"new", "walkable", "../up"}, "cannot be a variant's name"},
        {{"new", "walkable", "spiral"}, "already has a variant"},
        {{"verify", "route", "--straighten"}, "--straighten does not apply to verify, only to solve"},
        {{"solve", "walkable", room, "--variant", "spiral", "--max-outside", "3"}, "only to verify, bench and ab"},
        {{"bench", "walkable", "--max-outside", "3", "-o", "out"}, "add --random N"},
        {{"verify", "walkable", "--cold"}, "only to bench, ab and run"},
        {{"verify", "walkable", "--random", "0"}, "nothing to check"},
        {{"run", "--plugin", "mine.c"}, "--plugin does not apply to run"},
        {{"run", "--quick", "--full"}, "not both"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        const char *argv[10] = {program_path()};
        memcpy(argv + 1, refusals[i].words, sizeof refusals[i].words);
        g_autoptr(Run) run = run_program(argv);
        assert_refused(run, refusals[i].message);
    }
}

static void test_full_standard_output(void) {
    g_autoptr(Run) run = run_program((const char *const[]){"sh", "-c", "\"$0\" list >/dev/full", program_path(), NULL});
    assert_refused(run, "standard output");
}

static void test_version_and_plain_pipes(void) {
    g_autoptr(Run) version = RUN_ISOBENCH("--version");
    g_assert_true(g_regex_match_simple("^isobench \\d+\\.\\d+\\.\\d+\n$", version->out, 0, 0));
    g_autoptr(Run) list = RUN_ISOBENCH("list");
    assert_contains(list->out, "scanline");
    g_assert_null(strchr(list->out, '\033'));
}

// script(1) provides the terminal.
static void test_terminal(void) {
    g_autofree char *program = g_shell_quote(program_path());
    g_autofree char *line = g_strconcat(program, " verify snap --variant scan --random 3", NULL);
    const char *argv[] = {"env", "TERM=xterm", "NO_COLOR=", "script", "-qec", line, "/dev/null", NULL};
    g_autoptr(Run) coloured = run_program(argv);
    assert_contains(coloured->out, "\033[32mok");
    assert_contains(coloured->out, "snap: random case 1");
    argv[2] = "NO_COLOR=1";
    g_autoptr(Run) plain = run_program(argv);
    assert_exit(plain, 0);
    g_assert_null(strstr(plain->out, "\033[32m"));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/usage/every-command-has-an-example", test_every_command_has_an_example);
    g_test_add_func("/usage/refusals", test_refusals);
    g_test_add_func("/usage/full-standard-output", test_full_standard_output);
    g_test_add_func("/usage/version-and-plain-pipes", test_version_and_plain_pipes);
    g_test_add_func("/usage/terminal", test_terminal);
    return g_test_run();
}
