#include "harness/cli/settings.h"

#include "datasets/common/source.h"
#include "harness/check/check.h"
#include "harness/problems/problems.h"
#include "harness/worker/revision.h"

#include <math.h>

// Those that take a flag.
enum {
    GATED = PRESET_BENCH | PRESET_AB,
    TIMED = GATED | PRESET_RUN,
    JUDGED = PRESET_VERIFY | GATED,
    CHECKED = PRESET_VERIFY | TIMED,
    OF_A_PROBLEM = PRESET_SOLVE | PRESET_PROFILE | JUDGED,
    OF_GUESTS = OF_A_PROBLEM | PRESET_REPLAY,
    OF_PLUGINS = OF_GUESTS | PRESET_LIST,
    ALL = OF_A_PROBLEM | PRESET_RUN,
};

// What a flag's value is, and so the type of its member.
typedef enum Kind {
    SWITCH,  // bool
    TEXT,    // const char *
    TEXTS,   // Words, with one more each time
    NAMES,   // the same, for a list with commas
    SCALES,  // GArray *, likewise
    THREADS, // GArray *, likewise
    NUMBER,  // double, from `least` to `most`
    PERCENT, // double
    COUNT,   // int64_t
    KINDS,   // unsigned, a set of verdicts
    SEED,
    SHARD,
} Kind;

typedef struct Option {
    const char *name, *placeholder;
    unsigned presets;
    Kind kind;
    size_t member;
    const char *help;
    double least, most;
} Option;

#define AT(member) offsetof(Settings, member)
#define MOST_SECONDS 1e7

static const Option options[] = {
    {"variant", "V,..", OF_GUESTS, NAMES, AT(variants), .help = "The variants to run; see isobench list"},
    {"plugin", "FILE", OF_PLUGINS, TEXTS, AT(guests.plugins),
     .help = "Bring the variants of a .c, .cpp or .so file; may be repeated"},
    {"cflags", "'FLAGS'", OF_PLUGINS, TEXT, AT(guests.cflags),
     .help = "Flags, libraries and further sources; if repeated, for the --plugin before it"},
    {"cc", "'COMPILER'", OF_PLUGINS, TEXT, AT(guests.compiler),
     .help = "The compiler (default: CC or CXX); if repeated, for the --plugin before it"},
    {"build", "'COMMAND'", OF_PLUGINS, TEXT, AT(guests.build),
     .help = "Run this first, to make a plug-in, a program or what they need"},
    {"command", "'PROGRAM ARGS'", OF_GUESTS, TEXTS, AT(guests.commands),
     .help = "Bring a program as the variant \"command\""},
    {"contract", "C", OF_A_PROBLEM, TEXT, AT(guests.contract),
     .help = "The contract that --command claims (default: exact)"},
    {"head", "REV", PRESET_AB, TEXT, AT(head), .help = "The new revision (default: the working tree)"},
    {"queries", "FILE", OF_A_PROBLEM, TEXT, AT(query_file),
     .help = "Take the queries from a file (default: seeded ones)"},
    {"scale", "S,..", OF_A_PROBLEM, SCALES, AT(scales), .help = "Pixels per canvas unit, for raster (default: 1)"},
    {"threads", "N,..", ALL & ~PRESET_PROFILE, THREADS, AT(threads), .help = "The thread counts to run with"},
    {"seed", "N", ALL, SEED, AT(seed), .help = "The seed of all that is random (default: 1)"},
    {"timeout", "SECONDS", ALL | PRESET_REPLAY, NUMBER, AT(timeout),
     "Longest wait for a variant (default: 10, more for large inputs)", 0.001, MOST_SECONDS},

    {"against", "NAME", JUDGED, TEXT, AT(criteria.against),
     .help = "Judge by this contract or variant (default: its own contract)"},
    {"strict", NULL, JUDGED, SWITCH, AT(criteria.strict),
     .help = "Pass only identical answers, not ties or better ones"},
    {"tolerance", "E", JUDGED, NUMBER, AT(criteria.tolerance), "Count errors up to E, in the problem's unit, as ties",
     0, 1e300},
    {"allow", "KINDS", JUDGED, KINDS, AT(criteria.allowed),
     .help = "Show and pass these differences: tie, better, worse, accepts"},
    {"allow-better", NULL, PRESET_AB, KINDS, AT(criteria.allowed), .help = "Short for --allow tie,better"},
    {"random", "N", CHECKED, COUNT, AT(random), .help = "Check N small hard cases"},
    {"sanitize", NULL, JUDGED, SWITCH, AT(sanitize), .help = "Check a build of the source files with ASan and UBSan"},
    {"guided", "SECONDS", JUDGED, NUMBER, AT(guided), "Also search this long, guided by the coverage of source files",
     1, MOST_SECONDS},
    {"shrink", "SECONDS", CHECKED, NUMBER, AT(shrink), "Time for shrinking each failure (default: 10)", 0,
     MOST_SECONDS},

    {"quick", NULL, TIMED, SWITCH, AT(quick), .help = "Measure briefly, with wider intervals"},
    {"full", NULL, PRESET_RUN, SWITCH, AT(full), .help = "Measure at length, up to the largest inputs"},
    {"baseline", "V", PRESET_BENCH, TEXT, AT(baseline), .help = "Compare times with this variant (default: the first)"},
    {"max-slowdown", "PERCENT", GATED, PERCENT, AT(limits.slowdown),
     .help = "Exit with 3 if a variant is confidently slower than that allows"},
    {"max-prepare-slowdown", "PERCENT", GATED, PERCENT, AT(limits.prepare_slowdown),
     .help = "The same for its preparation"},
    {"max-memory-growth", "PERCENT", GATED, PERCENT, AT(limits.memory_growth),
     .help = "The same for its kept and peak memory"},
    {"max-quality-loss", "PERCENT", GATED, PERCENT, AT(limits.quality_loss),
     .help = "Pass other answers, but exit with 3 if their mean quality is that much worse"},
    {"must-decide", NULL, GATED, SWITCH, AT(must_decide),
     .help = "Exit with 4 if the gate cannot tell, whatever its estimate"},
    {"patience", "SECONDS", GATED, NUMBER, AT(patience), "How long a case may sample on while its gate cannot tell",
     0.001, MOST_SECONDS},
    {"instructions", NULL, TIMED, SWITCH, AT(instructions),
     .help = "Count instructions under valgrind too, and gate on them"},
    {"cold", NULL, TIMED, SWITCH, AT(cold), .help = "Empty the caches before each query"},
    {"perf", NULL, PRESET_PROFILE, SWITCH, AT(perf), .help = "Sample with perf (default: count with callgrind)"},
    {"prepare", NULL, PRESET_PROFILE, SWITCH, AT(prepare), .help = "Profile the preparation, not the queries"},
    {"in-process", NULL, PRESET_REPLAY, SWITCH, AT(in_process),
     .help = "Then run the variant in this process, for a debugger"},

    {"output", "FILE", PRESET_SOLVE, TEXT, AT(output), .help = "Write here (default: standard output)"},
    {"output", "FILE", PRESET_PROFILE, TEXT, AT(output), .help = "Write here (default: callgrind.out or perf.data)"},
    {"output", "DIR", PRESET_VERIFY, TEXT, AT(output),
     .help = "Save counterexamples here (default: isobench-counterexamples)"},
    {"output", "DIR", TIMED, TEXT, AT(output), .help = "The results folder"},
    {"json", NULL, PRESET_VERIFY, SWITCH, AT(json), .help = "Print the findings as JSON"},
    {"shard", "I/N", CHECKED, SHARD, AT(shard), .help = "Take only the I-th of every N cases"},
    {"resume", NULL, TIMED, SWITCH, AT(resume), .help = "Complete an interrupted run in that folder"},
    {"force", NULL, TIMED, SWITCH, AT(force), .help = "Replace the results in that folder"},
    {"every", NULL, PRESET_HISTORY, SWITCH, AT(every), .help = "Try every commit, rather than halve ranges"},
};

// A flag of a problem or of a command has no member.
static void add_option(GArray *all, const Flag *flag, unsigned presets, const char *help) {
    const Option option = {flag->name, flag->placeholder, presets, .member = AT(other_flags), .help = help};
    g_array_append_val(all, option);
}

// The table's rows, and then the flags of the problems.
static const GArray *list_options(void) {
    static GArray *all;
    if (all != NULL) {
        return all;
    }
    all = g_array_append_vals(KEPT_ARRAY(Option), options, G_N_ELEMENTS(options));
    GPtrArray *seen = kept_list();
    for (const Problem *const *problem = built_in_problems(); *problem != NULL; problem++) {
        const Flag *flag = NULL;
        for (size_t at = 0; (flag = problem_flag_at(*problem, at)) != NULL; at++) {
            static const unsigned presets[] = {
                [FLAG_FOR_ALL] = OF_A_PROBLEM, [FLAG_FOR_SOLVE] = PRESET_SOLVE, [FLAG_FOR_RANDOM_CASES] = JUDGED};
            if (list_add_new(seen, flag->name)) {
                add_option(all, flag, presets[flag->use], textf("%s (%s)", flag->help, (*problem)->name));
            }
        }
    }
    return all;
}

Settings settings_new(Preset preset) {
    return (Settings){.preset = preset,
                      .options = list_options(),
                      .flags = kept_list(),
                      .inputs = KEPT(const char *, NULL),
                      .other_flags = kept_table(),
                      .scales = KEPT_ARRAY(double),
                      .threads = KEPT_ARRAY(int32_t),
                      .seed = DEFAULT_SEED,
                      .random = -1,
                      .shrink = DEFAULT_SHRINK_SECONDS,
                      .limits = {NAN, NAN, NAN, NAN},
                      .shard = {1, 1}};
}

static int compare_counts(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static bool add_thread_count(const char *text, GArray *counts, GError **error) {
    int64_t value = 0;
    if (!word_to_integer("--threads", text, 1, MOST_THREADS, &value, error)) {
        return false;
    }
    const int32_t threads = (int32_t)value;
    if (!g_array_binary_search(counts, &threads, compare_counts, NULL)) {
        g_array_sort(g_array_append_val(counts, threads), compare_counts);
    }
    return true;
}

static bool parse_shard(const char *text, Shard *shard, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    int64_t number = 0;
    int64_t count = 0;
    if (g_strv_length(parts) != 2 || !word_to_integer("--shard", parts[1], 1, 100000, &count, NULL) ||
        !word_to_integer("--shard", parts[0], 1, count, &number, NULL)) {
        return FAIL(error, "--shard: \"%s\" is not I/N with I from 1 to N, such as 2/8", text);
    }
    *shard = (Shard){(uint32_t)number, (uint32_t)count};
    return true;
}

static bool take_item(const Option *option, const char *text, void *member, GError **error) {
    const char *flag = JOIN("--", option->name);
    switch (option->kind) {
    case SWITCH:
        *(bool *)member = true;
        return true;
    case TEXT:
        *(const char **)member = text;
        return true;
    case TEXTS:
    case NAMES:
        ADD_WORDS(member, text);
        return true;
    case SCALES: {
        GArray *scales = g_array_append_vals(*(GArray **)member, &(double){0}, 1);
        return word_to_number(flag, text, LEAST_SCALE, MOST_SCALE, &g_array_index(scales, double, scales->len - 1),
                              error);
    }
    case THREADS:
        return add_thread_count(text, *(GArray **)member, error);
    case NUMBER:
        return word_to_number(flag, text, option->least, option->most, member, error);
    case PERCENT:
        return gate_parse_limit(flag, text, member, error);
    case COUNT:
        return word_to_integer(flag, text, 0, INT32_MAX, member, error);
    case KINDS:
        return verdicts_parse(text != NULL ? text : "tie,better", member, error);
    case SEED:
        return word_to_seed(text, member, error);
    case SHARD:
        return parse_shard(text, member, error);
    }
    return false;
}

static bool take_value(const Option *option, const char *value, void *member, GError **error) {
    if ((option->kind != NAMES && option->kind != SCALES && option->kind != THREADS) || *value == '\0') {
        return take_item(option, value, member, error);
    }
    g_auto(GStrv) items = g_strsplit(value, ",", -1);
    bool fine = true;
    for (char **item = items; fine && *item != NULL; item++) {
        fine = take_item(option, keep_copy(g_strstrip(*item)), member, error);
    }
    return fine;
}

static const char *const preset_names[] = {"solve", "profile", "verify", "bench", "ab",
                                           "run",   "history", "replay", "list"};

// Such as "verify, bench and ab".
static const char *name_presets(unsigned presets) {
    GString *text = g_string_new(NULL);
    for (unsigned bit = 0; bit < G_N_ELEMENTS(preset_names); bit++) {
        if ((presets >> bit & 1) != 0) {
            g_string_append_printf(text, "%s%s",
                                   text->len == 0       ? ""
                                   : presets >> bit > 1 ? ", "
                                                        : " and ",
                                   preset_names[bit]);
        }
    }
    return keep_string(text);
}

// A place is the number of plug-ins before the flag, and 0 is for all. Flags add up, and a compiler replaces another.
static void put_in_place(Guests *guests, bool is_compiler, guint place, const char *text) {
    Words *own = is_compiler ? &guests->own_compilers : &guests->own_cflags;
    while (words_count(*own) < place) {
        ADD_WORDS(own, "");
    }
    const char **slot = place > 0     ? (const char **)&(*own)[place - 1]
                        : is_compiler ? &guests->compiler
                                      : &guests->cflags;
    *slot = is_compiler || *slot == NULL || **slot == '\0' ? text : JOIN(*slot, " ", text);
}

// Given once, --cc or --cflags is for all plug-ins. So the first moves to its own place when a second comes.
static void take_for_plugin(Settings *settings, bool is_compiler, const char *text) {
    Guests *guests = &settings->guests;
    const guint place = settings->preset != PRESET_AB ? (guint)words_count(guests->plugins) : 0;
    guint *first_place = &settings->first_places[is_compiler];
    const char **for_all = is_compiler ? &guests->compiler : &guests->cflags;
    const bool is_first = *for_all == NULL && (is_compiler ? guests->own_compilers : guests->own_cflags) == NULL;
    if (*first_place > 0) {
        put_in_place(guests, is_compiler, *first_place, g_steal_pointer(for_all));
    }
    *first_place = is_first ? place : 0;
    put_in_place(guests, is_compiler, is_first ? 0 : place, text);
}

// The flag's row for a preset, or NULL. `takers` gets all the presets that have one.
static const Option *find_option(const GArray *all, const char *flag, unsigned preset, unsigned *takers) {
    const Option *found = NULL;
    FOR_VALUES (Option, option, all) {
        if (g_str_equal(option->name, flag)) {
            *takers |= option->presets;
            found = found == NULL && (option->presets & preset) != 0 ? option : found;
        }
    }
    return found;
}

unsigned flag_presets(const char *flag, bool *is_switch) {
    unsigned takers = 0;
    const Option *option = find_option(list_options(), flag, G_MAXUINT, &takers);
    *is_switch = option != NULL && option->placeholder == NULL;
    return takers;
}

bool settings_set(Settings *settings, const char *flag, const char *value, GError **error) {
    unsigned takers = 0;
    const Option *option = find_option(settings->options, flag, settings->preset, &takers);
    if (option == NULL) {
        const char *own = name_presets(settings->preset), *others = name_presets(takers);
        return FAIL(error, "--%s does not apply to %s, only to %s", flag, own, others);
    }
    value = keep_copy(value);
    list_add(settings->flags, option->name);
    list_add(settings->flags, value);
    if (option->member == AT(other_flags)) {
        g_hash_table_insert(settings->other_flags, (void *)option->name, (void *)(value != NULL ? value : ""));
    } else if (option->member == AT(guests.cflags) || option->member == AT(guests.compiler)) {
        take_for_plugin(settings, option->member == AT(guests.compiler), value);
    } else {
        return take_value(option, value, (char *)settings + option->member, error);
    }
    return true;
}

static gboolean take_flag(const char *word, const char *value, void *settings, GError **error) {
    return settings_set(settings, g_str_equal(word, "-o") ? "output" : word + strlen("--"), value, error);
}

bool settings_has(const Settings *settings, const char *flag) {
    bool has = false;
    for (guint i = 0; i < settings->flags->len; i += 2) {
        has = has || g_str_equal(settings->flags->pdata[i], flag);
    }
    return has;
}

static void add_word(GPtrArray *words, const char *word, const char *top) {
    GString *text = g_string_new(word);
    if (top != NULL) {
        g_string_replace(text, JOIN(top, "/"), JOIN(keep_text(relative_path(top, ".")), "/"), 0);
    }
    list_add(words, keep_string(text));
}

const char *settings_line(const Settings *settings, const char *base, const char *head, const char *top) {
    GPtrArray *words = kept_list();
    for (Words input = settings->inputs; *input != NULL; input++) {
        add_word(words, JOIN(**input == '-' && (*input)[1] != '\0' ? "./" : "", *input), top);
    }
    for (guint i = 0; i < settings->flags->len; i += 2) {
        const char *name = settings->flags->pdata[i], *value = settings->flags->pdata[i + 1];
        if (g_strv_contains(WORDS("output", "resume", "force", "shard", head != NULL ? "head" : NULL), name) ||
            (settings->preset == PRESET_AB && g_str_equal(name, "every"))) {
            continue;
        }
        list_add(words, JOIN("--", name));
        if (value != NULL) {
            // A build may change its folder, so its paths stay as they are.
            add_word(words, value, g_str_equal(name, "build") ? NULL : top);
        }
    }
    Words all = WORDS("isobench", preset_names[g_bit_nth_msf(settings->preset, -1)], base);
    ADD_WORDS(&all, settings->problem);
    words_add(&all, words_of(words));
    ADD_WORDS(&all, head != NULL ? "--head" : NULL, head);
    return keep_text(g_utf8_make_valid(quote_words(all), -1)); // as it will be stored
}

const char *portable_line(const Settings *settings, const Change *change) {
    const char *top = repository_root(NULL, NULL), *below = top != NULL ? keep_text(relative_path(".", top)) : ".";
    const char *base = text_start(change->base, 12), *head = change->modified ? NULL : text_start(change->head, 12);
    const char *line = settings_line(settings, base, head, top);
    return !g_str_equal(below, ".") ? JOIN(quote_words(WORDS("cd", below)), " && ", line) : line;
}

static GOptionContext *describe_command(Settings *settings, const Command *command) {
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, settings->options->len + 1);
    GOptionEntry *entry = entries;
    FOR_VALUES (Option, option, settings->options) {
        // Other commands' flags are hidden, and are here to be refused with a reason. A file name's bytes stay as they
        // are.
        const bool applies = (option->presets & settings->preset) != 0;
        const int traits = (option->placeholder == NULL ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME) |
                           (applies ? 0 : G_OPTION_FLAG_HIDDEN);
        *entry++ = (GOptionEntry){option->name,
                                  applies && g_str_equal(option->name, "output") ? 'o' : 0,
                                  traits,
                                  G_OPTION_ARG_CALLBACK,
                                  G_GNUC_EXTENSION(void *) take_flag,
                                  option->help,
                                  option->placeholder};
    }
    g_autoptr(GString) usage = g_string_new(command->arguments),
                       examples = g_string_new(JOIN("Example:\n", command->example));
    g_string_replace(usage, "[OPTION...]", "", 0); // GLib's usage line has one of its own
    g_string_replace(examples, "\n", "\n  ", 0);
    GOptionContext *context = g_option_context_new(g_strstrip(usage->str));
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, JOIN(examples->str, "\n"));
    g_option_context_set_main_group(context, g_option_group_new(NULL, NULL, NULL, settings, NULL));
    g_option_context_add_main_entries(context, entries, NULL);
    return context;
}

bool settings_parse(Settings *settings, const Command *command, int argc, char **argv, GError **error) {
    *settings = settings_new(command->flags != NULL ? PRESET_OTHER : command->preset);
    GArray *own = KEPT_ARRAY(Option);
    for (const Flag *flag = command->flags; flag != NULL && flag->name != NULL; flag++) {
        add_option(own, flag, PRESET_OTHER, flag->help);
        settings->options = own;
    }
    const char *name = JOIN("isobench ", command->name);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = describe_command(settings, command);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &cause)) {
        return FAIL(error, "%s; see %s --help", cause->message, name);
    }
    GPtrArray *arguments = kept_list();
    // GLib leaves a "--" in place when a dash follows it.
    for (int i = 1, separators = 0; i < argc; i++) {
        if (!g_str_equal(argv[i], "--") || separators++ > 0) {
            list_add(arguments, argv[i]);
        }
    }
    if (arguments->len < command->count.least) {
        return FAIL(error, "an argument is missing; usage: %s %s", name, command->arguments);
    }
    if (arguments->len > command->count.most) {
        return FAIL(error, "\"%s\" is one argument too many; usage: %s %s",
                    (const char *)arguments->pdata[command->count.most], name, command->arguments);
    }
    Words next = settings->arguments = words_of(arguments);
    settings->base = (settings->preset & PRESET_AB) != 0 && *next != NULL ? *next++ : NULL;
    settings->problem = *next != NULL ? *next++ : NULL;
    settings->inputs = next;
    settings->command = command->flags == NULL ? settings_line(settings, settings->base, NULL, NULL) : NULL;
    return true;
}

bool settings_check(const Settings *settings, GError **error) {
    const Guests *guests = &settings->guests;
    const GArray *threads = settings->threads;
    const bool has_inputs = settings->inputs[0] != NULL;
    const bool only_random = settings->preset == PRESET_VERIFY && !has_inputs;
    const struct {
        bool holds;
        const char *message;
    } faults[] = {
        {guests->plugins == NULL && (guests->cflags != NULL || (guests->compiler != NULL && guests->build == NULL)),
         "--cflags and --cc go with --plugin"},
        {guests->build != NULL && guests->plugins == NULL && guests->commands == NULL,
         "--build goes with --plugin or --command"},
        {guests->contract != NULL && guests->commands == NULL,
         "--contract goes with --command; to compare with a contract, use verify --against"},
        {settings->query_file != NULL && !has_inputs, "--queries needs an input to go with"},
        {only_random && settings->scales->len > 0,
         "--scale needs an input to go with; the random cases have scales of their own"},
        {only_random && settings->random == 0 && settings->guided == 0,
         "--random 0 leaves nothing to check; give an input"},
        {(settings->must_decide || settings->patience > 0) && !gate_has_limits(&settings->limits),
         "--must-decide and --patience go with a limit, such as --max-slowdown 5"},
        {(settings->cold || settings->instructions) && threads->len > 0 &&
             g_array_index(threads, int32_t, threads->len - 1) > 1,
         "--cold and --instructions measure one thread; leave out --threads"},
        {settings->quick && settings->full, "give --quick or --full, not both"},
        {settings->resume && settings->force,
         "--resume keeps the results and --force replaces them; give one of the two"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        if (faults[i].holds) {
            return FAIL(error, "%s", faults[i].message);
        }
    }
    return true;
}
