#include "harness/check/guided.h"

#include "datasets/common/number.h"
#include "datasets/common/output.h"
#include "datasets/common/source.h"
#include "harness/check/search.h"
#include "harness/system/assets.h"
#include "harness/system/build_info.h"
#include "harness/system/clock.h"
#include "harness/system/terminal.h"
#include "harness/worker/build.h"
#include "harness/worker/sanitizer.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

// For one case, unless --timeout says otherwise. A worker then tells whether it really hangs.
#define CASE_SECONDS 3.0
// For a process to start, and to name places in the code.
#define GRACE_SECONDS 60.0

// Sends comparisons of so many bytes through assets/mutator.c.
#define WATCHED(width) ("-Wl,--wrap=__sanitizer_cov_trace_const_cmp" #width)

enum {
    FIRST_CASE_BYTES = 160,
    USUAL_CASE_BYTES = 4096,
    MOST_CASE_BYTES = 1 << 20,
    MOST_PLACES_LISTED = 12,
};

struct Guide {
    Checker *checker;
    GHashTable *libraries; // the instrumented one, by the one that workers load
    GArray *trials;        // of the variants that have one
    const char *folder, *preloaded;
    size_t longest_case;
    GPtrArray *cases; // paths: the failures, and in the end the whole corpus
    Reach reach;
};

// AddressSanitizer's runtime is there in any case: it shows libFuzzer what memcmp compares, and names places.
static bool link_engine(Guide *guide, GError **error) {
    const char *archive = clang_runtime("fuzzer_no_main", ".a");
    const char *runtime = clang_runtime("asan", ".so");
    if (archive == NULL || runtime == NULL) {
        return FAIL(error, "--guided needs clang with libFuzzer; on Debian: apt install clang libclang-rt-dev");
    }
    const char *engine = PATH(guide->folder, "libfuzzer.so");
    guide->preloaded = JOIN(engine, ":", runtime);
    const char *source = PATH(guide->folder, "mutator.c");
    const char *const argv[] = {"clang++", "-O2",
                                "-shared", "-fPIC",
                                "-o",      engine,
                                "-xc",     source,
                                "-xnone",  "-Wl,--whole-archive",
                                archive,   "-Wl,--no-whole-archive",
                                NULL};
    return write_file(source, asset_text("mutator.c"), strlen(asset_text("mutator.c")), error) &&
           process_run(argv, NULL, NULL, error);
}

static bool instrument(Guide *guide, bool sanitize, GError **error) {
    const Guests *guests = &guide->checker->selection->guests;
    Guests instrumented = *guests;
    instrumented.sanitize = sanitize;
    instrumented.as_library = true;
    instrumented.c_compiler = "clang";
    instrumented.cxx_compiler = "clang++";
    // Unoptimised, each condition that the user wrote is a branch, and so a step that the search can take.
    instrumented.extra_flags =
        WORDS("-O0", "-gdwarf-4", "-w", "-fsanitize=fuzzer-no-link", WATCHED(1), WATCHED(2), WATCHED(4), WATCHED(8));
    for (size_t place = 0; place < words_count(guests->plugins); place++) {
        if (is_source_file(guests->plugins[place])) {
            const Plugin *usual = plugin_build(guests, place, error);
            const Plugin *guiding = usual != NULL ? plugin_build(&instrumented, place, error) : NULL;
            if (guiding == NULL) {
                return false;
            }
            g_hash_table_insert(guide->libraries, (void *)usual->library, (void *)guiding->library);
        }
    }
    return true;
}

static bool plan_trials(Guide *guide, GError **error) {
    const GPtrArray *variants = guide->checker->selection->variants;
    FOR_EACH (Variant, variant, variants) {
        Trial trial;
        if (variant->plugin == NULL || !variant->plugin->is_program) {
            continue;
        }
        if (!check_plan(guide->checker, variant, INFINITY, &trial, error)) {
            return false;
        }
        g_array_append_val(guide->trials, trial);
    }
    return guide->trials->len > 0 ||
           FAIL(error, "--guided follows the code of a variant, which --plugin must give as a source file");
}

Guide *guide_new(Checker *checker, GError **error) {
    Guide *guide = KEPT(Guide, checker, kept_table(), KEPT_ARRAY(Trial), process_scratch_folder(error),
                        .longest_case = USUAL_CASE_BYTES, kept_list());
    const Problem *problem = checker->selection->problem;
    const bool ready =
        guide->folder != NULL &&
        (problem->cases->from_bytes != NULL || FAIL(error, "--guided does not apply to %s", problem->name)) &&
        plan_trials(guide, error) && link_engine(guide, error) &&
        instrument(guide, checker->selection->guests.sanitize, error);
    return ready ? guide : NULL;
}

// Under the name that libFuzzer would give it.
static bool add_to_corpus(Guide *guide, const void *bytes, size_t size, GError **error) {
    size = MIN(size, MOST_CASE_BYTES);
    guide->longest_case = MAX(guide->longest_case, size);
    const char *name = keep_text(g_compute_checksum_for_data(G_CHECKSUM_SHA1, bytes, size));
    return write_file(PATH(guide->folder, "corpus", name), bytes, size, error);
}

static bool begin_corpus(Guide *guide, GError **error) {
    const char *corpus = PATH(guide->folder, "corpus");
    // Zeros make the simplest case, and among bytes that all differ a compared value is soon found.
    uint8_t first[2][FIRST_CASE_BYTES] = {{0}};
    for (size_t i = 0; i < FIRST_CASE_BYTES; i++) {
        first[1][i] = (uint8_t)(i + 1);
    }
    const GPtrArray *given = checker_given(guide->checker, error);
    bool begun = given != NULL && make_folder(corpus, error) &&
                 add_to_corpus(guide, first[0], FIRST_CASE_BYTES, error) &&
                 add_to_corpus(guide, first[1], FIRST_CASE_BYTES, error);
    for (guint i = 0; begun && i < given->len; i++) {
        const Workload *workload = given->pdata[i];
        g_autofree char *bytes = NULL;
        size_t size = 0;
        FILE *stream = open_memstream(&bytes, &size);
        workload->problem->kind->write(workload, stream);
        fclose(stream);
        begun = add_to_corpus(guide, bytes, size, error);
    }
    return begun;
}

static const char *library_for_search(const Guide *guide, const char *usual) {
    const char *instrumented = usual != NULL ? g_hash_table_lookup(guide->libraries, usual) : "";
    return instrumented != NULL ? instrumented : usual;
}

static const char *write_plan(const Guide *guide, const GArray *trials, bool judges) {
    g_auto(GVariantBuilder) flags = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a{ss}"));
    g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" SEARCH_TRIAL));
    const Problem *problem = guide->checker->selection->problem;
    const Flag *flag = NULL;
    for (size_t at = 0; (flag = problem_flag_at(problem, at)) != NULL; at++) {
        if (problem_flag(problem, flag->name) != NULL) {
            g_variant_builder_add(&flags, "{ss}", flag->name, problem_flag(problem, flag->name));
        }
    }
    FOR_VALUES (Trial, trial, trials) {
        const Variant *variant = trial->variant;
        const Standard *standard = &trial->standard;
        const Variant *reference = standard->reference;
        g_variant_builder_add(&list, SEARCH_TRIAL, library_for_search(guide, variant->plugin->library),
                              variant->own_name,
                              library_for_search(guide, reference->plugin != NULL ? reference->plugin->library : NULL),
                              reference->origin != ORIGIN_COMMAND ? reference->own_name : "",
                              variant_is_guest(reference) && reference != variant, standard->same_bytes,
                              judges ? standard->allowed : ~0U, standard->tolerance);
    }
    g_autoptr(GVariant) plan = g_variant_ref_sink(g_variant_new(SEARCH_PLAN, &flags, &list));
    return keep_text(g_variant_print(plan, FALSE));
}

// Searches for so long; or for 0 seconds, runs the corpus and lists what it reaches. Returns libFuzzer's log.
static const char *run_engine(const Guide *guide, const GArray *trials, double seconds, uint32_t seed, GError **error) {
    const Selection *selection = guide->checker->selection;
    const double patience = ceil(selection->timeout > 0 ? selection->timeout : CASE_SECONDS);
    const char *plan = write_plan(guide, trials, seconds > 0);
    const char *options = textf(
        "-seed=%u\n-timeout=%.0f\n-max_len=%zu\n-len_control=20\n-use_value_profile=1\n"
        "-entropic_scale_per_exec_time=1\n-reload=0\n-detect_leaks=0\n"
        "-close_fd_mask=3\n-verbosity=0\n-report_slow_units=86400\n-print_final_stats=1\n-artifact_prefix=%s/ended-\n"
        "%s%.0f\n%s/corpus",
        MAX(seed, 1), patience, guide->longest_case, guide->folder,
        seconds > 0 ? "-max_total_time=" : "-print_coverage=1\n-runs=", seconds > 0 ? fmax(ceil(seconds) - 1, 1) : 0,
        guide->folder);
    Words argv = WORDS(own_file("worker"), SEARCH_FLAG, selection->problem->name,
                       library_for_search(guide, selection->problem->library), plan);
    words_add(&argv, keep(g_strsplit(options, "\n", -1)));
    g_auto(GStrv) environment = sanitizer_environment(g_get_environ(), true, guide->preloaded, seconds <= 0);
    const char *path = PATH(guide->folder, "log");
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    const pid_t process = process_start(argv, (Words)environment, file, file, error);
    close(file);
    const double end = clock_seconds() + seconds;
    while (process != 0 && !process_has_ended(process) && clock_seconds() < end + patience + GRACE_SECONDS) {
        progress_show("%s: guided search, %.0f s left", selection->problem->name, fmax(end - clock_seconds(), 0));
        g_usleep(G_USEC_PER_SEC / 100);
    }
    if (process == 0) {
        return NULL;
    }
    process_stop(process);
    const char *log = file_text(path);
    return log != NULL ? log : "";
}

static Workload *load_case(const Selection *selection, const char *path, GError **error) {
    const Problem *problem = selection->problem;
    g_autofree char *bytes = NULL;
    gsize size = 0;
    return g_file_get_contents(path, &bytes, &size, error) ? problem->cases->from_bytes(problem, (uint8_t *)bytes, size)
                                                           : NULL;
}

// Takes the variants that fail on this case out of the search, and returns whether there were any.
static bool confirm(const Guide *guide, const char *path, GArray *trials) {
    const Selection *selection = guide->checker->selection;
    const guint before = trials->len;
    g_autoptr(Workload) workload = load_case(selection, path, NULL);
    g_autoptr(Referee) referee = referee_new(selection->roster, PURPOSE_CHECK);
    referee_turn_to(referee, workload, INFINITY, selection->timeout);
    for (guint i = trials->len; workload != NULL && i-- > 0;) {
        const Trial *trial = &g_array_index(trials, Trial, i);
        g_autoptr(Worker) worker = worker_new(trial->variant, PURPOSE_CHECK);
        g_auto(Finding) finding = trial_begin(trial, path, 1);
        if (trial_run(trial, worker, referee, &finding, NULL, NULL) && finding_fails(&finding)) {
            g_array_remove_index(trials, i);
        }
    }
    return trials->len < before;
}

// The log names the case that ended a process, if one did.
static void follow_up(Guide *guide, const char *log, GArray *trials) {
    const char *written = strstr(log, "Test unit written to ");
    if (written == NULL) {
        return;
    }
    written += strlen("Test unit written to ");
    const char *path = text_start(written, strcspn(written, "\n"));
    unlink(PATH(guide->folder, "corpus", strrchr(path, '-') + 1));
    if (confirm(guide, path, trials)) {
        list_add(guide->cases, path);
    } else if (!guide->checker->selection->guests.sanitize) {
        warn_user("the guided search was stopped by cases that fail no check; --sanitize may show why");
    }
}

static bool search(Guide *guide, double seconds, GError **error) {
    g_autoptr(GArray) trials = g_array_copy(guide->trials);
    Random seeds = {guide->checker->selection->seed};
    for (const double end = clock_seconds() + seconds; trials->len > 0 && seconds > 0;
         seconds = end - clock_seconds()) {
        const char *log = run_engine(guide, trials, seconds, (uint32_t)(random_next(&seeds) >> 33), error);
        const char *runs = log != NULL ? strstr(log, "stat::number_of_executed_units:") : NULL;
        if (runs == NULL) {
            return log != NULL &&
                   FAIL(error, "the guided search ended after printing: %.300s", keep_text(g_strstrip(g_strdup(log))));
        }
        guide->reach.runs += g_ascii_strtoull(strchr(runs, ' '), NULL, 10);
        follow_up(guide, log, trials);
    }
    return true;
}

static void add_place(GPtrArray *places, const char *line) {
    const char *slash = strrchr(line, '/');
    if (slash != NULL && !g_str_has_suffix(line, ":0")) {
        list_add_new(places, slash + 1);
    }
}

// Each function has a line such as "COVERED_FUNC: hits: 12 edges: 4/7 unpack /src/unpack.c:3". Its missed branches
// follow. Returns what there is to say, or NULL if the log names no function.
static const char *read_coverage(const char *log, Reach *reach) {
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    g_autoptr(GPtrArray) missed = g_ptr_array_new();
    GPtrArray *idle_functions = g_ptr_array_new();
    uint64_t in_entered = 0;
    bool is_users = false;
    for (char **line = lines; *line != NULL; line++) {
        char *edges = strstr(*line, "COVERED_FUNC: ") != NULL ? strstr(*line, "edges: ") : NULL;
        if (edges != NULL) {
            const uint64_t reached = g_ascii_strtoull(edges + strlen("edges: "), &edges, 10);
            const uint64_t all = g_ascii_strtoull(edges + 1, &edges, 10);
            is_users = !matches("/include/isobench/|/include/c\\+\\+/|^ iso_(answer|complete|enter|query)_", edges);
            reach->reached += is_users ? reached : 0;
            reach->branches += is_users ? all : 0;
            in_entered += is_users && reached > 0 ? all : 0;
        }
        if (is_users && strstr(*line, "UNCOVERED_") != NULL) {
            add_place(edges != NULL ? idle_functions : missed, *line);
        }
    }
    g_ptr_array_extend_and_steal(missed, idle_functions);
    if (reach->branches == 0) {
        return NULL;
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "The cases that pass reach %s of the %s branches in your source (%u%%)",
                    count_text(reach->reached), count_text(reach->branches),
                    (unsigned)(100 * reach->reached / reach->branches));
    if (in_entered > 0 && in_entered < reach->branches) {
        g_string_append_printf(text, ", and %u%% in the functions that they enter",
                               (unsigned)(100 * reach->reached / in_entered));
    }
    for (guint i = 0; i < MIN(missed->len, MOST_PLACES_LISTED); i++) {
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : ". Not reached: ", (const char *)missed->pdata[i]);
    }
    g_string_append(text, missed->len > MOST_PLACES_LISTED ? " and more." : ".");
    return keep_string(text);
}

static Workload *make_case(const Checker *checker, const void *paths, Random *random, uint32_t number, GError **error) {
    (void)random;
    return load_case(checker->selection, ((const GPtrArray *)paths)->pdata[number], error);
}

bool guide_recheck(const Guide *guide, const Checker *checker, GError **error) {
    Checker whole = *checker;
    whole.shard = (Shard){1, 1};
    const char *origin = textf(", kept from a search of %s", count_text(guide->reach.runs));
    return check_cases(
        &whole, &(Cases){"guided", origin, guide->cases->len, true, make_case, guide->cases, guide->reach}, error);
}

static bool check_kept_cases(Guide *guide, GError **error) {
    GPtrArray *corpus = list_folder(PATH(guide->folder, "corpus"), error);
    if (corpus == NULL) {
        return false;
    }
    g_ptr_array_extend_and_steal(guide->cases, corpus);
    if (guide->cases->len == 0) {
        return FAIL(error, "the guided search died on every case, though none fails a check");
    }
    Checker checker = *guide->checker;
    Selection selection = *checker.selection;
    GPtrArray *variants = selection.variants = kept_list();
    FOR_VALUES (Trial, trial, guide->trials) {
        list_add(variants, trial->variant);
    }
    checker.selection = &selection;
    return guide_recheck(guide, &checker, error);
}

bool check_guided(Guide *guide, double seconds, GError **error) {
    // A sanitizer's checks would count as branches that are never taken.
    const bool searched =
        begin_corpus(guide, error) && search(guide, seconds, error) && instrument(guide, false, error);
    const char *log = searched ? run_engine(guide, guide->trials, 0, 1, error) : NULL;
    const char *coverage = log != NULL ? read_coverage(log, &guide->reach) : NULL;
    if (log == NULL || !check_kept_cases(guide, error)) {
        return false;
    }
    if (coverage == NULL) {
        warn_user("what the search reached is unknown; on Debian, the package llvm has the program that tells");
    } else if (guide->checker->text != NULL) {
        fprintf(guide->checker->text, "  %s\n", shown(coverage));
    }
    return true;
}
