#include "harness/cli/cli.h"

GStrv cli_parse(const Command *command, const GOptionEntry *entries, int argc, char **argv, unsigned least,
                unsigned most, GError **error) {
    return cli_parse_into(NULL, command, entries, argc, argv, least, most, error);
}

GStrv cli_parse_into(void *user, const Command *command, const GOptionEntry *entries, int argc, char **argv,
                     unsigned least, unsigned most, GError **error) {
    g_autofree char *name = g_strconcat("isobench ", command->name, NULL);
    g_autoptr(GString) examples = g_string_append(g_string_new("Example:\n"), command->example);
    g_string_replace(examples, "\n", "\n  ", 0);
    g_set_prgname(name);
    // GLib's usage line has an [OPTION...] of its own.
    g_autoptr(GString) usage = g_string_new(command->arguments);
    g_string_replace(usage, "[OPTION...]", "", 0);
    g_autoptr(GOptionContext) context = g_option_context_new(g_strstrip(usage->str));
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, g_string_append_c(examples, '\n')->str);
    g_option_context_set_main_group(context, g_option_group_new(NULL, NULL, NULL, user, NULL));
    if (entries != NULL) {
        g_option_context_add_main_entries(context, entries, NULL);
    }
    // GLib takes the flags out of this copy, and frees no word.
    g_autofree char **words = g_memdup2(argv, (size_t)argc * sizeof *argv);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, &argc, &words, &cause)) {
        set_error(error, "%s; see %s --help", cause->message, name);
        return NULL;
    }
    g_auto(GStrv) arguments = g_new0(char *, (size_t)argc);
    unsigned count = 0;
    // GLib leaves a "--" in place when a dash follows it.
    for (int i = 1, separators = 0; i < argc; i++) {
        if (!g_str_equal(words[i], "--") || separators++ > 0) {
            arguments[count++] = g_strdup(words[i]);
        }
    }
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
