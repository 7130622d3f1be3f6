#include "harness/cli/cli.h"

static char *examples_text(const Command *command) {
    g_auto(GStrv) lines = g_strsplit(command->example, "\n", -1);
    g_autofree char *indented = g_strjoinv("\n  ", lines);
    return g_strdup_printf("Example:\n  %s\n", g_strchomp(indented));
}

// GLib leaves a "--" in place when a dash follows it.
static GStrv remaining_arguments(char **argv) {
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    bool past_separator = false;
    for (char **argument = argv + 1; *argument != NULL; argument++) {
        if (!past_separator && g_str_equal(*argument, "--")) {
            past_separator = true;
        } else {
            g_strv_builder_add(arguments, *argument);
        }
    }
    return g_strv_builder_end(arguments);
}

GStrv cli_parse(const Command *command, const GOptionEntry *entries, int argc, char **argv, unsigned least,
                unsigned most, GError **error) {
    return cli_parse_into(NULL, command, entries, argc, argv, least, most, error);
}

GStrv cli_parse_into(void *user, const Command *command, const GOptionEntry *entries, int argc, char **argv,
                     unsigned least, unsigned most, GError **error) {
    g_autofree char *name = g_strconcat("isobench ", command->name, NULL);
    g_autofree char *examples = examples_text(command);
    g_set_prgname(name);
    // GLib's usage line has an [OPTION...] of its own.
    g_autoptr(GString) usage = g_string_new(command->arguments);
    g_string_replace(usage, "[OPTION...]", "", 0);
    g_autoptr(GOptionContext) context = g_option_context_new(g_strstrip(usage->str));
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, examples);
    g_option_context_set_main_group(context, g_option_group_new(NULL, NULL, NULL, user, NULL));
    if (entries != NULL) {
        g_option_context_add_main_entries(context, entries, NULL);
    }
    g_auto(GStrv) words = g_new0(char *, (size_t)argc + 1);
    for (int i = 0; i < argc; i++) {
        words[i] = g_strdup(argv[i]);
    }
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause)) {
        set_error(error, "%s; see %s --help", cause->message, name);
        return NULL;
    }
    g_auto(GStrv) arguments = remaining_arguments(words);
    const unsigned count = g_strv_length(arguments);
    if (count < least) {
        set_error(error, "an argument is missing; usage: %s %s", name, command->arguments);
        return NULL;
    }
    if (count > most) {
        set_error(error, "\"%s\" is one argument too many; usage: %s %s", arguments[most], name, command->arguments);
        return NULL;
    }
    return g_steal_pointer(&arguments);
}
