// Reports on several runs: the benchmarks of a project, and the commits of a history.
#include "datasets/common/csv_table.h"
#include "datasets/common/output.h"
#include "harness/report/report.h"
#include "harness/report/survey.h"

#include <math.h>

typedef struct Row {
    const NamedRun *entrant;
    const Survey *survey; // NULL after an error
    Digest digest;
} Row;

static int worst_first(const void *first, const void *second) {
    const Digest *a = &(*(Row *const *)first)->digest, *b = &(*(Row *const *)second)->digest;
    const double x = fmin(a->speedup.value, INFINITY), y = fmin(b->speedup.value, INFINITY);
    return a->gravity != b->gravity ? (int)b->gravity - (int)a->gravity : (x > y) - (x < y);
}

static Text project_headline(const GPtrArray *rows) {
    const Row *worst = rows->pdata[0];
    const char *all = counted(rows->len, "benchmark");
    unsigned reached = 0, alike = 0;
    FOR_EACH (Row, row, rows) {
        reached += row->digest.gravity != GRAVITY_UNREACHED;
        alike += row->digest.gravity == worst->digest.gravity;
    }
    if (reached == 0) {
        return textf("The change reaches none of %s", all);
    }
    if (worst->digest.gravity > GRAVITY_OTHER_ANSWERS) {
        return TEXT("{}: {} of {}. {name}: {text}", worst->digest.outcome, count_text(alike), all, worst->entrant->name,
                    worst->digest.claim);
    }
    return textf("Passes: %s%s%s", all, reached < rows->len ? textf(", of which the change reaches %u", reached) : "",
                 worst->digest.gravity == GRAVITY_OTHER_ANSWERS ? textf("; other answers in %u", alike) : "");
}

bool report_project(const GPtrArray *runs, const char *command, const char *folder, FILE *stream, GError **error) {
    GPtrArray *rows = kept_list();
    const Survey *any = NULL;
    FOR_EACH (NamedRun, entrant, runs) {
        Row *row =
            KEPT(Row, entrant, NULL, {GRAVITY_ERROR, "Error", shown(entrant->error), .answers = shown(entrant->error)});
        if (entrant->error == NULL) {
            row->survey = survey_new(entrant->results);
            row->digest = summary_digest(row->survey);
            any = any == NULL || row->digest.gravity != GRAVITY_UNREACHED ? row->survey : any;
        }
        list_add(rows, row);
    }
    g_ptr_array_sort(rows, worst_first);
    Document *document = document_new();
    document_add(document, PART_CLAIM, project_headline(rows), any != NULL ? summary_digest(any).sides : NULL);
    Part *table = TABLE(document, NULL, NULL, "Benchmark", "Outcome", "Answers", "Speed-up", "Coverage");
    FOR_EACH (Row, row, rows) {
        ROW(table, TEXT("{name}", row->entrant->name),
            TEXT(row->digest.gravity > GRAVITY_OTHER_ANSWERS ? "{bad}" : "{}", row->digest.outcome),
            row->digest.answers, row->digest.speed, row->digest.coverage);
    }
    if (any != NULL && ((const Row *)rows->pdata[0])->digest.gravity == GRAVITY_UNREACHED) {
        add_changed_files(document, &any->results->change);
    }
    add_command(document, any != NULL ? &any->results->change : &(Change){0}, command);
    FOR_EACH (Row, row, rows) {
        if (row->survey != NULL && row->digest.gravity >= GRAVITY_REMARK) {
            document_say(document, PART_TOPIC, TEXT("{name}", row->entrant->name));
            add_details(document, row->survey);
        }
    }
    render_console(document, stream);
    return save_markdown(document, folder, "summary.md", error);
}

const char *step_outcome_name(StepOutcome outcome) {
    static const char *const names[] = {"", "unbuilt", "same", "undecided", "faster", "slower", "different"};
    return names[outcome];
}

// A commit that was tried.
typedef struct Place {
    const Trace *trace;
    guint index;
    const Step *step;
} Place;

// The oldest first, with a branch before its merge.
static void list_places(const GPtrArray *traces, const Step *merge, GPtrArray *places) {
    FOR_EACH (Trace, trace, traces) {
        for (guint i = merge != NULL; trace->merge == merge && i < trace->count; i++) {
            if (trace->steps[i].outcome != STEP_UNTRIED) {
                list_places(traces, &trace->steps[i], places);
                list_add(places, KEPT(Place, trace, i, &trace->steps[i]));
            }
        }
    }
}

static bool write_table(const GPtrArray *places, const char *folder, GError **error) {
    g_autoptr(Output) output = output_open(PATH(folder, "history.csv"), error);
    if (output == NULL) {
        return false;
    }
    FILE *stream = output_stream(output);
    fputs("commit,subject,benchmark,outcome,speedup,low,high\n", stream);
    FOR_EACH (Place, place, places) {
        const Estimate speedup = place->step->speedup;
        fprintf(stream, "%s,", place->trace->ids[place->index]);
        csv_write_label(stream, place->trace->subjects[place->index]);
        fputc(',', stream);
        csv_write_label(stream, place->trace->name);
        fprintf(stream, ",%s,%s\n", step_outcome_name(place->step->outcome),
                isnan(speedup.value) ? ",," : textf("%.4g,%.4g,%.4g", speedup.value, speedup.low, speedup.high));
    }
    return output_commit(output, error);
}

// Each step is measured against the one before it, so their product is the speed against the first.
static void add_speed_plot(Document *document, const GPtrArray *traces) {
    Plot *plot =
        document_add_plot(document, "speed", NULL,
                          (Plot){PLOT_LINES, "Speed over the commits", "A mark is a commit that was tried",
                                 .values = {"Speed against the first that builds", UNIT_RATIO, SPACING_FITTING}});
    FOR_EACH (Trace, trace, traces) {
        if (trace->merge != NULL) {
            continue;
        }
        plot->places = (Axis){textf("Commits after %.12s", trace->ids[0]), UNIT_NUMBER, SPACING_LINEAR};
        Series *series = plot_series(plot, trace->name, nth_look(plot->series->len));
        double speed = 1;
        for (guint i = 0; i < trace->count; i++) {
            if (trace->steps[i].outcome > STEP_UNBUILT && !isnan(trace->steps[i].speedup.value)) {
                speed *= trace->steps[i].speedup.value;
                plot_add_mark(plot, series, i, (Estimate){speed, speed, speed});
            }
        }
    }
}

// The commit, or one of those just before it that do not build.
static Text culprit_text(const Place *place) {
    guint unbuilt = 0;
    while (unbuilt < place->index && (place->step - 1 - unbuilt)->outcome == STEP_UNBUILT) {
        unbuilt++;
    }
    return TEXT("{name}{aside}", textf("%.12s", place->trace->ids[place->index]),
                unbuilt > 0 ? textf("or %s before it that did not build", counted(unbuilt, "commit")) : NULL);
}

static void add_changes(Document *document, const GPtrArray *traces, const GPtrArray *places, bool tried_all) {
    Part *claim = document_say(document, PART_CLAIM, NULL);
    Part *table = TABLE(document, NULL, NULL, "Commit", "Benchmark", "Outcome", "Speed-up", "Subject");
    unsigned counts[STEP_DIFFERENT + 1] = {0};
    FOR_EACH (Place, place, places) {
        counts[place->step->outcome]++;
        if (place->step->outcome >= STEP_UNDECIDED) {
            ROW(table, culprit_text(place), TEXT("{name}", place->trace->name), step_outcome_name(place->step->outcome),
                speedup_text(place->step->speedup), TEXT("{name}", place->trace->subjects[place->index]));
        }
    }
    FOR_EACH (Trace, trace, traces) {
        if (trace->merge == NULL) {
            ROW(table, "All together", TEXT("{name}", trace->name), step_outcome_name(trace->ends.outcome),
                speedup_text(trace->ends.speedup));
        }
    }
    claim->text = textf(
        "Found in %s: %s of answers and %s of speed", counted(((const Trace *)traces->pdata[0])->count - 1, "commit"),
        counted(counts[STEP_DIFFERENT], "change"), counted(counts[STEP_FASTER] + counts[STEP_SLOWER], "change"));
    claim->note = textf("Of %s, %u failed. Each change was confirmed by a second run against its parent.%s",
                        counted(places->len, "build"), counts[STEP_UNBUILT],
                        tried_all ? ""
                                  : " Halving cannot see a change that a later commit undid, and cannot place a drift "
                                    "of small steps; --every tries each commit.");
}

bool report_history(const GPtrArray *traces, const char *command, bool tried_all, const char *folder, FILE *stream,
                    GError **error) {
    Document *document = document_new();
    GPtrArray *places = kept_list();
    list_places(traces, NULL, places);
    add_changes(document, traces, places, tried_all);
    add_speed_plot(document, traces);
    add_command(document, &(Change){0}, command);
    FOR_EACH (Place, place, places) {
        if (place->step->outcome > STEP_UNDECIDED) {
            document_say(document, PART_TOPIC, TEXT("{name} at {text}", place->trace->name, culprit_text(place)));
            add_details(document, survey_new(place->step->results));
        }
    }
    render_console(document, stream);
    return write_table(places, folder, error) && plot_folder_write(document, folder, false, error) &&
           save_markdown(document, folder, "summary.md", error) && save_html(document, folder, "report.html", error);
}
