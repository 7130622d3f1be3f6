#include "harness/cli/selection.h"

#include "harness/problems/problems.h"
#include "harness/worker/roster.h"

// Where GLib stores one of the problems' flags.
typedef struct FlagValue {
    char *text;
    gboolean is_on;
} FlagValue;

static void flag_value_free(void *value) {
    g_free(((FlagValue *)value)->text);
    g_free(value);
}

typedef struct Flags {
    GHashTable *of_problems; // FlagValues by name
    GStrv variants, scales, threads;
    char *seed, *timeout;
} Flags;

static void flags_clear(Flags *flags) {
    g_clear_pointer(&flags->of_problems, g_hash_table_unref);
    g_strfreev(flags->variants);
    g_strfreev(flags->scales);
    g_strfreev(flags->threads);
    g_free(flags->seed);
    g_free(flags->timeout);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static bool has_flag(const GOptionEntry *entries, const char *name) {
    for (; entries != NULL && entries->long_name != NULL; entries++) {
        if (g_str_equal(entries->long_name, name)) {
            return true;
        }
    }
    return false;
}

static void add_entries(GArray *all, const GOptionEntry *entries) {
    for (; entries != NULL && entries->long_name != NULL; entries++) {
        if (!has_flag((const GOptionEntry *)(void *)all->data, entries->long_name)) {
            g_array_append_vals(all, entries, 1);
        }
    }
}

static void add_problem_flags(GArray *all, const Problem *problem, GHashTable *values) {
    for (const Flag *flag = problem->flags; flag != NULL && flag->name != NULL; flag++) {
        if (g_hash_table_contains(values, flag->name)) {
            continue;
        }
        FlagValue *value = g_new0(FlagValue, 1);
        g_hash_table_insert(values, (char *)flag->name, value);
        g_autofree char *help = g_strdup_printf("%s (%s)", flag->help, problem->name);
        const bool is_switch = flag->placeholder == NULL;
        const GOptionEntry entry = {flag->name,
                                    0,
                                    0,
                                    is_switch ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME,
                                    is_switch ? (void *)&value->is_on : (void *)&value->text,
                                    g_intern_string(help),
                                    flag->placeholder};
        g_array_append_val(all, entry);
    }
}

static bool takes_flag(const Problem *problem, const char *name) {
    for (const Flag *flag = problem->flags; flag != NULL && flag->name != NULL; flag++) {
        if (g_str_equal(flag->name, name)) {
            return true;
        }
    }
    return false;
}

static bool pass_flags(Selection *selection, GHashTable *values, GError **error) {
    const Problem *problem = selection->problem;
    GHashTableIter all;
    g_hash_table_iter_init(&all, values);
    for (void *name = NULL, *stored = NULL; g_hash_table_iter_next(&all, &name, &stored);) {
        const FlagValue *value = stored;
        if (value->text == NULL && !value->is_on) {
            continue;
        }
        if (!takes_flag(problem, name)) {
            return FAIL(error, "--%s does not apply to %s", (char *)name, problem->name);
        }
        if (selection->with_flags == NULL) {
            selection->problem = selection->with_flags = g_memdup2(problem, sizeof *problem);
            selection->with_flags->flag_values = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
        }
        g_hash_table_insert(selection->with_flags->flag_values, name, g_strdup(value->is_on ? "" : value->text));
    }
    return problem->check_flags == NULL || problem->check_flags(selection->problem, error);
}

static GStrv parse_flags(Selection *selection, Flags *flags, const Command *command, const GOptionEntry *own_flags,
                         int argc, char **argv, unsigned least, unsigned most, GError **error) {
    const GOptionArg one = G_OPTION_ARG_FILENAME;
    const GOptionArg many = G_OPTION_ARG_FILENAME_ARRAY;
    Guests *guests = &selection->guests;
    const GOptionEntry shared[] = {
        {"variant", 0, 0, many, &flags->variants, "The variants to run; see isobench list", "V,.."},
        PLUGIN_ENTRIES(guests, "Bring the variants of a .c, .cpp or .so file; may be repeated"),
        {"command", 0, 0, many, &guests->commands, "Bring a program as the variant \"command\"", "'PROGRAM ARGS'"},
        {"contract", 0, 0, one, &guests->contract, "The contract that --command claims (default: exact)", "C"},
        {"queries", 0, 0, one, &selection->query_file, "Take the queries from a file (default: seeded ones)", "FILE"},
        {"scale", 0, 0, many, &flags->scales, "Pixels per canvas unit, for raster (default: 1)", "S,.."},
        {"threads", 0, 0, many, &flags->threads, "The thread counts to run with", "N,.."},
        {"seed", 0, 0, one, &flags->seed, "The seed of all that is random (default: 1)", "N"},
        {"timeout", 0, 0, one, &flags->timeout, "Longest wait for a variant (default: 10, more for large inputs)",
         "SECONDS"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GArray) all = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    g_array_set_size(all, 0); // gives it its terminator
    add_entries(all, own_flags);
    add_entries(all, shared);
    flags->of_problems = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, flag_value_free);
    for (const Problem *const *problem = suite_problems(); *problem != NULL; problem++) {
        add_problem_flags(all, *problem, flags->of_problems);
    }
    return cli_parse(command, (const GOptionEntry *)(void *)all->data, argc, argv, least, most, error);
}

static bool refuse_foreign_flags(const Selection *selection, const Flags *flags, GError **error) {
    const Problem *chosen = selection->problem;
    if (selection->query_file != NULL && chosen->read_queries == NULL) {
        return FAIL(error, "--queries does not apply to %s", chosen->name);
    }
    if (flags->scales != NULL && !chosen->kind->scaled) {
        return FAIL(error, "--scale does not apply to %s", chosen->name);
    }
    if ((selection->guests.cflags != NULL || selection->guests.build != NULL) && selection->guests.plugins == NULL) {
        return FAIL(error, "--cflags and --build go with --plugin");
    }
    return selection->guests.contract == NULL || selection->guests.commands != NULL ||
           FAIL(error, "--contract goes with --command; to compare with a contract, use verify --against");
}

// The items of a flag that takes a list and may be repeated.
static GStrv split_list(GStrv values) {
    g_autofree char *joined = values != NULL ? g_strjoinv(",", values) : g_strdup("");
    if (values != NULL && *joined == '\0') {
        return g_strdupv(values); // one empty item, which is an error, and not none
    }
    GStrv items = g_strsplit(joined, ",", -1);
    for (char **item = items; *item != NULL; item++) {
        g_strstrip(*item);
    }
    return items;
}

static int compare_counts(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static bool parse_numbers(Selection *selection, const Flags *flags, GError **error) {
    g_auto(GStrv) scales = split_list(flags->scales);
    for (char **text = scales; *text != NULL; text++) {
        double scale = 0;
        if (!word_to_number("--scale", *text, LEAST_SCALE, MOST_SCALE, &scale, error)) {
            return false;
        }
        g_array_append_val(selection->scales, scale);
    }
    g_auto(GStrv) counts = split_list(flags->threads);
    for (char **text = counts; *text != NULL; text++) {
        int64_t value = 0;
        if (!word_to_integer("--threads", *text, 1, MOST_THREADS, &value, error)) {
            return false;
        }
        const int32_t threads = (int32_t)value;
        if (!g_array_binary_search(selection->threads, &threads, compare_counts, NULL)) {
            g_array_sort(g_array_append_val(selection->threads, threads), compare_counts);
        }
    }
    return word_to_seed(flags->seed, &selection->seed, error) &&
           word_to_number("--timeout", flags->timeout, 0.001, 1e7, &selection->timeout, error);
}

static bool choose_variants(Selection *selection, GStrv named, GError **error) {
    selection->roster = roster_new(selection->problem, &selection->guests, error);
    if (selection->roster == NULL) {
        return false;
    }
    if (selection->roster->len == 0) {
        return FAIL(error, "%s has no variants yet: bring them with --plugin or --command; see isobench new",
                    selection->problem->name);
    }
    g_auto(GStrv) names = split_list(named);
    for (char **name = names; *name != NULL; name++) {
        const Variant *variant = roster_find(selection->roster, *name, error);
        if (variant == NULL) {
            return false;
        }
        g_ptr_array_add(selection->variants, (Variant *)variant);
    }
    selection->variants_named = named != NULL;
    const bool only_guests = selection->guests.plugins != NULL || selection->guests.commands != NULL;
    for (guint i = 0; named == NULL && i < selection->roster->len; i++) {
        if (!only_guests || variant_is_guest(selection->roster->pdata[i])) {
            g_ptr_array_add(selection->variants, selection->roster->pdata[i]);
        }
    }
    return true;
}

static void selection_init(Selection *selection, uint64_t seed) {
    *selection = (Selection){.variants = g_ptr_array_new(),
                             .jobs = jobs_new(),
                             .scales = g_array_new(FALSE, FALSE, sizeof(double)),
                             .threads = g_array_new(FALSE, FALSE, sizeof(int32_t)),
                             .seed = seed};
}

static bool settle(Selection *selection, const Flags *flags, char *const *arguments, GError **error) {
    selection->problem = open_problem(arguments[0], &selection->guests, error);
    if (selection->problem == NULL || !refuse_foreign_flags(selection, flags, error) ||
        !pass_flags(selection, flags->of_problems, error)) {
        return false;
    }
    if (selection->query_file != NULL && arguments[1] == NULL) {
        return FAIL(error, "--queries needs an input to go with");
    }
    return parse_numbers(selection, flags, error) && choose_variants(selection, flags->variants, error) &&
           jobs_add_files(selection->jobs, selection->problem, arguments + 1, selection->scales, error);
}

bool selection_parse(Selection *selection, const Command *command, const GOptionEntry *own_flags, int argc, char **argv,
                     unsigned least_inputs, unsigned most_inputs, GError **error) {
    selection_init(selection, DEFAULT_SEED);
    g_auto(Flags) flags = {0};
    g_auto(GStrv) arguments =
        parse_flags(selection, &flags, command, own_flags, argc, argv, 1 + least_inputs, 1 + most_inputs, error);
    return arguments != NULL && settle(selection, &flags, arguments, error);
}

bool selection_parse_after(Selection *selection, const Command *command, const GOptionEntry *own_flags, int argc,
                           char **argv, GuestEditor *edit, void *user, GError **error) {
    selection_init(selection, DEFAULT_SEED);
    g_auto(Flags) flags = {0};
    g_auto(GStrv) arguments = parse_flags(selection, &flags, command, own_flags, argc, argv, 2, G_MAXINT, error);
    return arguments != NULL && edit(&selection->guests, arguments[0], user, error) &&
           settle(selection, &flags, arguments + 1, error);
}

bool selection_of_all(Selection *selection, const Problem *problem, uint64_t seed, GError **error) {
    selection_init(selection, seed);
    selection->problem = problem;
    return choose_variants(selection, NULL, error);
}

void selection_add_unnamed_guests(Selection *selection, const Variant *used) {
    bool any_named = used != NULL && variant_is_guest(used);
    for (guint i = 0; i < selection->variants->len; i++) {
        any_named = any_named || variant_is_guest(selection->variants->pdata[i]);
    }
    for (guint i = 0; !any_named && i < selection->roster->len; i++) {
        if (variant_is_guest(selection->roster->pdata[i])) {
            g_ptr_array_add(selection->variants, selection->roster->pdata[i]);
        }
    }
}

void selection_clear(Selection *selection) {
    guests_clear(&selection->guests);
    g_free(selection->query_file);
    g_clear_pointer(&selection->roster, g_ptr_array_unref);
    g_clear_pointer(&selection->variants, g_ptr_array_unref);
    g_clear_pointer(&selection->jobs, g_ptr_array_unref);
    g_clear_pointer(&selection->scales, g_array_unref);
    g_clear_pointer(&selection->threads, g_array_unref);
    if (selection->with_flags != NULL) {
        g_hash_table_unref(selection->with_flags->flag_values);
        g_clear_pointer(&selection->with_flags, g_free);
    }
}

bool parse_shard(const char *text, Shard *shard, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text != NULL ? text : "1/1", "/", -1);
    int64_t number = 0;
    int64_t count = 0;
    if (g_strv_length(parts) != 2 || !word_to_integer("--shard", parts[1], 1, 100000, &count, NULL) ||
        !word_to_integer("--shard", parts[0], 1, count, &number, NULL)) {
        return FAIL(error, "--shard: \"%s\" is not I/N with I from 1 to N, such as 2/8", text);
    }
    *shard = (Shard){(uint32_t)number, (uint32_t)count};
    return true;
}
