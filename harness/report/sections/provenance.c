// What was run, where, and how to run it again.
#include "harness/report/sections.h"

#include <math.h>

static void add_missing_cases(Document *document, const Results *results) {
    guint first = 0;
    while (first < results->cases->len && ((const Case *)results->cases->pdata[first])->number == first) {
        first++;
    }
    if (first < results->plan->len) {
        const Text remedy = results->shard_count > 1
                                ? TEXT("It is shard {} of {}; {name} joins the shards.", count_text(results->shard),
                                       count_text(results->shard_count), "isobench merge")
                                : TEXT("The same command with {name} completes it.", "--resume");
        document_say(document, PART_NOTICE,
                     TEXT("{strong} It lacks {} of {}, first {name}. {text}", "This run is incomplete.",
                          count_text(results->plan->len - results->cases->len), counted(results->plan->len, "case"),
                          results->plan->pdata[first], remedy));
    }
}

void add_notices(Document *document, const Survey *survey) {
    const Results *results = survey->results;
    // After a failure on random cases, nothing is meant to be timed.
    if (results->cases->len > 0 || results->checks->len == 0) {
        add_missing_cases(document, results);
    }
    Text warnings = NULL;
    if (results->format == 1) {
        warnings =
            "this run is in format 1, whose old estimator took the wall time of too few queries to see rare ones";
    }
    if (results->machines->len > 1) {
        warnings = text_join(warnings, "; ", "the run spans several machines, so compare times only within one");
    }
    g_autoptr(GHashTable) warned = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Machine, machine, results->machines) {
        FOR_EACH (char, warning, machine->warnings) {
            warnings = text_join(warnings, "; ", g_hash_table_add(warned, (void *)warning) ? shown(warning) : NULL);
        }
    }
    const Case *trivial = NULL;
    unsigned trivial_count = 0;
    FOR_EACH (Case, measured, results->cases) {
        trivial = measured->trivial != NULL && trivial_count++ == 0 ? measured : trivial;
        FOR_EACH (Measurement, variant, measured->measurements) {
            FOR_EACH (char, warning, variant->warnings) {
                // Once for all cases, which differ only in its figures.
                const char *kind = words("%s %.*s", variant->variant, (int)strcspn(warning, G_CSET_DIGITS), warning);
                if (g_hash_table_add(warned, (void *)kind)) {
                    warnings = text_join(warnings, "; ", TEXT("{variant} {}", variant->variant, warning));
                }
            }
        }
    }
    if (trivial != NULL) {
        warnings = text_join(warnings, "; ",
                             TEXT("the conclusions leave out {}, first {name}{aside}",
                                  counted(trivial_count, "trivial case"), trivial->input, trivial->trivial));
    }
    if (!text_is_empty(warnings)) {
        document_say(document, PART_NOTICE, TEXT("{strong} {text}.", "Warning:", warnings));
    }
}

void add_provenance(Document *document, const Survey *survey) {
    const Results *results = survey->results;
    document_say(document, PART_SECTION, "Machine and command");
    for (guint i = 0; i < results->machines->len; i++) {
        const Machine *machine = results->machines->pdata[i];
        document_say(document, PART_ITEM,
                     TEXT("{strong} {}; {}; {} of memory; {}. Usable: {}, {}. Code path: {}.{}",
                          results->machines->len > 1 ? words("Machine %u:", i + 1) : "Machine:", machine->processor,
                          machine->topology, format_bytes((double)machine->memory_bytes).text, machine->system,
                          counted((uint64_t)machine->usable_cores, "core"),
                          counted((uint64_t)machine->usable_threads, "thread"), machine->code_path,
                          isnan(machine->load) ? NULL : words(" Load at the start: %.2f.", machine->load)));
    }
    const Build *build = &results->build;
    document_say(document, PART_ITEM,
                 TEXT("{strong} isobench {}, commit {name}, {}, {name}.", "Build:", build->version, build->commit,
                      build->compiler, build->flags));
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (ProblemView, problem, survey->problems) {
        FOR_EACH (Measurement, variant, problem->variants) {
            const PluginBuild *plugin = &variant->plugin;
            if (plugin->recipe != NULL && (plugin->checksum == NULL || g_hash_table_add(listed, plugin->checksum))) {
                document_say(document, PART_ITEM,
                             TEXT("{strong} {variant}, by {name}{aside}.", "Plug-in:", variant->variant, plugin->recipe,
                                  plugin->compiler));
            }
        }
    }
    document_say(document, PART_ITEM,
                 TEXT("{strong} started {}, with seed {name}. To repeat it:", "Run:", results->started,
                      words("%" G_GUINT64_FORMAT, results->seed)));
    document_say(document, PART_VERBATIM, TEXT("{} -o repeated", results->command));
}
