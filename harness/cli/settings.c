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
    TEXT,    // char *
    TEXTS,   // GStrv, with one more each time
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
    {0},
};

Settings settings_new(Preset preset) {
    return (Settings){.preset = preset,
                      .flags = g_ptr_array_new_with_free_func(g_free),
                      .inputs = g_new0(char *, 1),
                      .problem_flags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                      .scales = g_array_new(FALSE, FALSE, sizeof(double)),
                      .threads = g_array_new(FALSE, FALSE, sizeof(int32_t)),
                      .seed = DEFAULT_SEED,
                      .random = -1,
                      .shrink = DEFAULT_SHRINK_SECONDS,
                      .limits = {NAN, NAN, NAN, NAN},
                      .shard = {1, 1}};
}

void settings_clear(Settings *settings) {
    for (const Option *option = options; option->name != NULL; option++) {
        void *member = (char *)settings + option->member;
        if (option->kind == TEXT) {
            g_clear_pointer((char **)member, g_free);
        } else if (option->kind == TEXTS || option->kind == NAMES) {
            g_clear_pointer((GStrv *)member, g_strfreev);
        } else if (option->kind == SCALES || option->kind == THREADS) {
            g_clear_pointer((GArray **)member, g_array_unref);
        }
    }
    guests_clear(&settings->guests);
    g_free(settings->command);
    g_clear_pointer(&settings->flags, g_ptr_array_unref);
    g_free(settings->base);
    g_free(settings->problem);
    g_strfreev(settings->inputs);
    g_clear_pointer(&settings->problem_flags, g_hash_table_unref);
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

static void append_text(GStrv *texts, const char *text) {
    const guint count = *texts != NULL ? g_strv_length(*texts) : 0;
    *texts = g_renew(char *, *texts, count + 2);
    (*texts)[count] = g_strdup(text);
    (*texts)[count + 1] = NULL;
}

static bool take_item(const Option *option, const char *text, void *member, GError **error) {
    g_autofree char *flag = g_strconcat("--", option->name, NULL);
    switch (option->kind) {
    case SWITCH:
        *(bool *)member = true;
        return true;
    case TEXT:
        g_free(*(char **)member);
        *(char **)member = g_strdup(text);
        return true;
    case TEXTS:
    case NAMES:
        append_text(member, text);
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
        fine = take_item(option, g_strstrip(*item), member, error);
    }
    return fine;
}

// The table's rows, and then the flags of the problems, which have no member.
static GArray *list_options(void) {
    GArray *all = g_array_append_vals(g_array_new(TRUE, TRUE, sizeof(Option)), options, G_N_ELEMENTS(options) - 1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Problem *const *problem = built_in_problems(); *problem != NULL; problem++) {
        const Flag *flag = NULL;
        for (size_t at = 0; (flag = problem_flag_at(*problem, at)) != NULL; at++) {
            g_autofree char *help = g_strdup_printf("%s (%s)", flag->help, (*problem)->name);
            const unsigned presets = flag->use == FLAG_FOR_SOLVE          ? PRESET_SOLVE
                                     : flag->use == FLAG_FOR_RANDOM_CASES ? JUDGED
                                                                          : OF_A_PROBLEM;
            const Option option = {flag->name,        flag->placeholder,
                                   presets,           flag->placeholder ? TEXT : SWITCH,
                                   AT(problem_flags), .help = g_intern_string(help)};
            if (g_hash_table_add(seen, (char *)flag->name)) {
                g_array_append_val(all, option);
            }
        }
    }
    return all;
}

static const char *const preset_names[] = {"solve", "profile", "verify", "bench", "ab",
                                           "run",   "history", "replay", "list"};

// Such as "verify, bench and ab". For g_free.
static char *name_presets(unsigned presets) {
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
    return g_string_free(text, FALSE);
}

// A place is the number of plug-ins before the flag, and 0 is for all. Flags add up, and a compiler replaces another.
static void put_in_place(Guests *guests, bool is_compiler, guint place, const char *text) {
    GStrv *own = is_compiler ? &guests->own_compilers : &guests->own_cflags;
    for (guint count = *own != NULL ? g_strv_length(*own) : 0; count < place; count++) {
        append_text(own, "");
    }
    char **slot = place > 0 ? &(*own)[place - 1] : is_compiler ? &guests->compiler : &guests->cflags;
    g_autofree char *before = *slot;
    *slot = is_compiler || before == NULL || *before == '\0' ? g_strdup(text) : g_strjoin(" ", before, text, NULL);
}

// Given once, --cc or --cflags is for all plug-ins. So the first moves to its own place when a second comes.
static void take_for_plugin(Settings *settings, bool is_compiler, const char *text) {
    Guests *guests = &settings->guests;
    const guint place = guests->plugins != NULL && settings->preset != PRESET_AB ? g_strv_length(guests->plugins) : 0;
    guint *first_place = &settings->first_places[is_compiler];
    char **for_all = is_compiler ? &guests->compiler : &guests->cflags;
    const bool is_first = *for_all == NULL && (is_compiler ? guests->own_compilers : guests->own_cflags) == NULL;
    if (*first_place > 0) {
        g_autofree char *first = g_steal_pointer(for_all);
        put_in_place(guests, is_compiler, *first_place, first);
    }
    *first_place = is_first ? place : 0;
    put_in_place(guests, is_compiler, is_first ? 0 : place, text);
}

// The flag's row for a preset, or NULL. `takers` gets all the presets that have one.
static const Option *find_option(const GArray *all, const char *flag, unsigned preset, unsigned *takers) {
    const Option *found = NULL;
    for (const Option *option = &g_array_index(all, Option, 0); option->name != NULL; option++) {
        if (g_str_equal(option->name, flag)) {
            *takers |= option->presets;
            found = found == NULL && (option->presets & preset) != 0 ? option : found;
        }
    }
    return found;
}

unsigned flag_presets(const char *flag, bool *is_switch) {
    g_autoptr(GArray) all = list_options();
    unsigned takers = 0;
    const Option *option = find_option(all, flag, G_MAXUINT, &takers);
    *is_switch = option != NULL && option->placeholder == NULL;
    return takers;
}

bool settings_set(Settings *settings, const char *flag, const char *value, GError **error) {
    g_autoptr(GArray) all = list_options();
    unsigned takers = 0;
    const Option *option = find_option(all, flag, settings->preset, &takers);
    if (option == NULL) {
        g_autofree char *own = name_presets(settings->preset), *others = name_presets(takers);
        return FAIL(error, "--%s does not apply to %s, only to %s", flag, own, others);
    }
    g_ptr_array_add(settings->flags, g_strdup(flag));
    g_ptr_array_add(settings->flags, g_strdup(value));
    if (option->member == AT(problem_flags)) {
        g_hash_table_insert(settings->problem_flags, g_strdup(flag), g_strdup(value != NULL ? value : ""));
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

static void add_word(GStrvBuilder *words, const char *word, const char *top) {
    g_autoptr(GString) text = g_string_new(word);
    if (top != NULL) {
        g_autofree char *up = relative_path(top, "."), *inside = g_strconcat(top, "/", NULL);
        g_autofree char *from_here = g_strconcat(up, "/", NULL);
        g_string_replace(text, inside, from_here, 0);
    }
    g_strv_builder_add(words, text->str);
}

char *settings_line(const Settings *settings, const char *base, const char *head, const char *top) {
    static const char *const of_a_place[] = {"output", "resume", "force", "shard", NULL};
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "isobench", preset_names[g_bit_nth_msf(settings->preset, -1)], base, NULL);
    g_strv_builder_add_many(words, settings->problem, NULL);
    for (char **input = settings->inputs; *input != NULL; input++) {
        g_autofree char *word = g_strconcat(**input == '-' && (*input)[1] != '\0' ? "./" : "", *input, NULL);
        add_word(words, word, top);
    }
    for (guint i = 0; i < settings->flags->len; i += 2) {
        const char *name = settings->flags->pdata[i], *value = settings->flags->pdata[i + 1];
        g_autofree char *flag = g_strconcat("--", name, NULL);
        if (g_strv_contains(of_a_place, name) || (head != NULL && g_str_equal(name, "head")) ||
            (settings->preset == PRESET_AB && g_str_equal(name, "every"))) {
            continue;
        }
        g_strv_builder_add(words, flag);
        if (value != NULL) {
            // A build may change its folder, so its paths stay as they are.
            add_word(words, value, g_str_equal(name, "build") ? NULL : top);
        }
    }
    g_strv_builder_add_many(words, head != NULL ? "--head" : NULL, head, NULL);
    g_auto(GStrv) all = g_strv_builder_end(words);
    g_autofree char *line = quote_words((const char *const *)all);
    return g_utf8_make_valid(line, -1); // as it will be stored
}

char *portable_line(const Settings *settings, const Change *change) {
    g_autofree char *top = repository_root(NULL, NULL), *below = top != NULL ? relative_path(".", top) : g_strdup(".");
    g_autofree char *base = g_strndup(change->base, 12), *head = change->modified ? NULL : g_strndup(change->head, 12);
    g_autofree char *line = settings_line(settings, base, head, top);
    g_autofree char *enter = quote_words((const char *[]){"cd", below, NULL});
    return !g_str_equal(below, ".") ? g_strconcat(enter, " && ", line, NULL) : g_steal_pointer(&line);
}

bool settings_parse(Settings *settings, const Command *command, int argc, char **argv, unsigned least, unsigned most,
                    GError **error) {
    g_autoptr(GArray) all = list_options();
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, all->len + 1);
    for (guint i = 0; i < all->len; i++) {
        const Option *option = &g_array_index(all, Option, i);
        // Other commands' flags are hidden, and are here to be refused with a reason.
        const int traits = (option->placeholder == NULL ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME) |
                           ((option->presets & settings->preset) == 0 ? G_OPTION_FLAG_HIDDEN : 0);
        const bool is_output = option->member == AT(output) && (option->presets & settings->preset) != 0;
        entries[i] = (GOptionEntry){
            option->name, is_output ? 'o' : 0, traits, G_OPTION_ARG_CALLBACK, G_GNUC_EXTENSION(void *) take_flag,
            option->help, option->placeholder};
    }
    g_auto(GStrv) arguments = cli_parse_into(settings, command, entries, argc, argv, least, most, error);
    if (arguments == NULL) {
        return false;
    }
    char **next = arguments;
    settings->base = (settings->preset & PRESET_AB) != 0 && *next != NULL ? g_strdup(*next++) : NULL;
    settings->problem = settings->preset != PRESET_REPLAY && *next != NULL ? g_strdup(*next++) : NULL;
    g_strfreev(settings->inputs);
    settings->inputs = g_strdupv(next);
    settings->command = settings_line(settings, settings->base, NULL, NULL);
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
