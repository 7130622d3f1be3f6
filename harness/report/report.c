#include "harness/report/report.h"

#include "datasets/common/output.h"
#include "harness/report/plot_folder.h"
#include "harness/report/render.h"
#include "harness/report/sections.h"
#include "harness/results/store.h"

typedef void AddForProblem(Document *document, const Survey *survey, const ProblemView *problem);

static void add_section(Document *document, const Survey *survey, Depth depth, const char *title, Text *introduction,
                        AddForProblem *add) {
    document->depth = depth;
    document_add(document, PART_SECTION, TEXT("{}", title), introduction);
    for (guint i = 0; i < survey->problems->len; i++) {
        const ProblemView *problem = survey->problems->pdata[i];
        if (survey->problems->len > 1) {
            document_add(document, PART_SUBSECTION, TEXT("{}", problem->sample->problem), NULL);
        }
        add(document, survey, problem);
    }
    document->depth = DEPTH_ESSENTIAL;
}

static void add_conclusions(Document *document, const Survey *survey) {
    bool several = survey->problems->len > 1;
    document_add(document, PART_SECTION, TEXT("Conclusions"), NULL);
    add_classics(document, survey);
    if (several) {
        add_exact_winners(document, survey);
        add_overview_plot(document, survey);
    }
    for (guint i = 0; i < survey->problems->len; i++) {
        add_classic_plot(document, survey, survey->problems->pdata[i]);
    }
    if (several) {
        document_add(document, PART_SECTION, TEXT("Who wins where"), NULL);
    }
    for (guint i = 0; i < survey->problems->len; i++) {
        const ProblemView *problem = survey->problems->pdata[i];
        document_add(document, PART_SUBSECTION,
                     TEXT("{}: {}", problem->sample->problem, problem->sample->problem_summary), NULL);
        add_winners(document, survey, problem);
        add_answers(document, problem);
    }
}

static void add_every_measurement(Document *document, const Survey *survey, Depth depth) {
    add_section(document, survey, depth, "Every measurement",
                TEXT("Medians over rounds, with 95% intervals. A speed-up is undecided if its interval includes 1, or "
                     "if it is within {} of 1.",
                     format_share(NOISE_MARGIN).text),
                add_measurements);
}

static Document *compose(const Survey *survey) {
    Document *document = document_new();
    add_opening(document, survey);
    add_conclusions(document, survey);
    // In a small run the figures are the point; in a large one they are an appendix.
    bool small = survey_is_small(survey);
    if (small) {
        add_every_measurement(document, survey, DEPTH_ESSENTIAL);
    }
    add_section(document, survey, DEPTH_DETAIL, "Scaling with size",
                TEXT("Points are medians, and bars their 95% intervals."), add_size_scaling);
    add_section(document, survey, DEPTH_DETAIL, "Scaling with threads", NULL, add_thread_scaling);
    add_section(document, survey, DEPTH_DETAIL, "What speed costs",
                TEXT("In the plots, lower and farther left is better. An index has paid for itself when the time that "
                     "it saves on queries makes up for its extra preparation. It is set against the fastest variant "
                     "with the same answers and no index or, if there is none, the one that prepares fastest."),
                add_tradeoffs);
    if (!small) {
        add_section(document, survey, DEPTH_DETAIL, "Slowest queries",
                    TEXT("Queries timed one by one, on one thread. A slow variant gets through fewer of them, so its "
                         "worst case may be worse still."),
                    add_slowest_queries);
    }
    add_section(document, survey, DEPTH_DETAIL, "Pictures and studies", NULL, add_exhibits);
    add_losses(document, survey);
    if (!small) {
        add_every_measurement(document, survey, DEPTH_APPENDIX);
    }
    add_provenance(document, survey);
    return document;
}

static bool save(GString *content, const char *folder, const char *name, GError **error) {
    g_autoptr(GString) owned = content;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return write_file(path, owned->str, owned->len, error);
}

bool report_write(const Results *results, const char *folder, GError **error) {
    g_autoptr(Survey) survey = survey_new(results);
    g_autoptr(Document) document = compose(survey);
    return plot_folder_write(document, folder, error) &&
           save(render_html(document, survey->palette), folder, "report.html", error) &&
           save(render_markdown(document), folder, "report.md", error);
}

void report_print(const Results *results, FILE *stream) {
    g_autoptr(Survey) survey = survey_new(results);
    g_autoptr(Document) document = document_new();
    for (guint i = 0; i < survey->problems->len; i++) {
        const ProblemView *problem = survey->problems->pdata[i];
        for (guint j = 0; j < problem->cases->len; j++) {
            add_console_case(document, survey, problem->cases->pdata[j]);
        }
    }
    render_console(document, stream);
}

bool report_publish(const Results *results, const char *folder, GError **error) {
    return results_export(results, folder, error) && report_write(results, folder, error);
}
