#include "datasets/common/output.h"
#include "harness/cli/settings.h"
#include "harness/system/build_info.h"
#include "harness/system/process.h"
#include "harness/system/terminal.h"
#include "harness/system/topology.h"

#include <locale.h>
#include <signal.h>
#include <stdlib.h>

extern const Command run_command, list_command, solve_command, verify_command, replay_command, bench_command,
    ab_command, history_command, profile_command, report_command, compare_command, merge_command, generate_room_command,
    generate_map_command, generate_network_command, generate_mesh_command, new_command, map_command, network_command;

static const Command *const commands[] = {
    &run_command,           &list_command,  &solve_command,         &verify_command,       &replay_command,
    &bench_command,         &ab_command,    &history_command,       &profile_command,      &report_command,
    &compare_command,       &merge_command, &generate_room_command, &generate_map_command, &generate_network_command,
    &generate_mesh_command, &new_command,   &map_command,           &network_command,
};

// Lists the commands whose names start with `prefix`.
static void print_help(const char *prefix) {
    puts("Usage: isobench COMMAND [ARGUMENT...]\n\n"
         "Checks that implementations of game-map algorithms give the same answers, and measures them.\n\n"
         "Commands:");
    const char *example = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_has_prefix(commands[i]->name, prefix)) {
            printf("  %-18s %s\n", commands[i]->name, commands[i]->summary);
            example = example != NULL ? example : commands[i]->example;
        }
    }
    example = example != NULL ? example : "";
    printf("\nOptions:\n"
           "  --help             Show this help; after a command, show that command's\n"
           "  --version          Show the version\n\n"
           "Example:\n  %.*s\n\n"
           "Exit codes: 0 fine; 1 a variant failed its check, crashed or timed out; 2 bad usage or input;\n"
           "3 slower or larger than allowed; 4 likely slower, or with --must-decide the gate could not tell.\n",
           (int)strcspn(example, "\n"), example);
}

static bool asks_for_help(const char *word) {
    return g_strv_contains(WORDS("--help", "-h", "help"), word);
}

// "generate " for a word that starts commands of two words, else "".
static const char *group_prefix(const char *word) {
    const char *prefix = JOIN(word, " ");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_has_prefix(commands[i]->name, prefix)) {
            return prefix;
        }
    }
    return "";
}

static ExitCode dispatch(int argc, char **argv, GError **error) {
    if (argc > 1 && g_str_equal(argv[1], "--version")) {
        printf("isobench %s\n", build_info.version);
        return EXIT_FINE;
    }
    const char *prefix = group_prefix(argc > 1 ? argv[1] : "");
    const int last_word = *prefix != '\0' ? 2 : 1;
    if (argc <= last_word) {
        set_error(error, "a command is missing; see isobench %s--help", prefix);
        return EXIT_BAD_INPUT;
    }
    if (asks_for_help(argv[last_word])) {
        print_help(prefix);
        return EXIT_FINE;
    }
    const char *names[G_N_ELEMENTS(commands) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        names[i] = commands[i]->name;
    }
    size_t index = 0;
    Settings settings;
    return word_to_choice("command", JOIN(prefix, argv[last_word]), names, &index, error) &&
                   settings_parse(&settings, commands[index], argc - last_word, argv + last_word, error)
               ? commands[index]->run(&settings, error)
               : EXIT_BAD_INPUT;
}

// An input may be loaded more than once, as for each scale; its warnings are shown once.
static void print_warning(const char *domain, GLogLevelFlags level, const char *message, void *printed) {
    (void)domain;
    (void)level;
    if (set_add(printed, keep_copy(message))) {
        print_notice("warning", message);
    }
}

// GLib aborts when one of its own allocations fails, as for a copy of very many queries.
static void refuse_on_exhaustion(const char *domain, GLogLevelFlags level, const char *message, void *unused) {
    if (strstr(message, "failed to allocate") != NULL) {
        print_notice("error", "out of memory");
        exit(EXIT_BAD_INPUT);
    }
    g_log_default_handler(domain, level, message, unused);
}

static bool flush_results(GError **error) {
    g_autoptr(Output) output = output_open(NULL, error);
    return output_commit(output, error);
}

int main(int argc, char **argv) {
    topology_restore_mask();
    process_guard_descendants();
    setlocale(LC_CTYPE, "");
    // A closed pipe or a file size limit then shows as a failed write, which is reported.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    g_log_set_handler(NULL, G_LOG_LEVEL_MESSAGE, print_warning, kept_table());
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, refuse_on_exhaustion, NULL);

    g_autoptr(GError) error = NULL;
    const ExitCode code = dispatch(argc, argv, &error);
    progress_clear();
    if (error != NULL || !flush_results(&error)) {
        print_notice("error", error->message);
        return EXIT_BAD_INPUT;
    }
    return (int)(deferred_errors()->len > 0 ? EXIT_BAD_INPUT : code);
}
