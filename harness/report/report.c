#include "harness/report/report.h"

#include "datasets/common/output.h"
#include "harness/report/sections.h"
#include "harness/results/exports.h"

static void add_section(Document *document, const Survey *survey, Text title, Text introduction, ProblemSection *add) {
    document_add(document, PART_SECTION, title, introduction);
    FOR_EACH (ProblemView, problem, survey->problems) {
        if (survey->problems->len > 1) {
            document_say(document, PART_SUBSECTION, shown(problem->main->measured->problem));
        }
        add(document, survey, problem);
    }
}

static void add_every_measurement(Document *document, const Survey *survey) {
    document->in_appendix = !survey->small;
    add_section(document, survey, "Every measurement",
                TEXT("A speed-up is undecided if its 95% interval comes within {} of 1.", share_text(NOISE_MARGIN)),
                add_measurements);
    document->in_appendix = false;
}

static Document *compose(const Survey *survey) {
    Document *document = document_new();
    const Results *results = survey->results;
    const ProblemView *only = survey->problems->len == 1 ? survey->problems->pdata[0] : NULL;
    const Case *main = only != NULL ? only->main->measured : &(Case){0};
    const Text extent = TEXT("{} · {}", counted(results->cases->len, "case"), words("%.10s", results->started));
    document_add(document, PART_TITLE, text_join("isobench report", ": ", shown(main->problem)),
                 text_join(shown(main->problem_summary), " · ", extent));
    if (results->cases->len == 0 && results->checks->len > 0) {
        add_summary(document, survey, false);
    } else {
        add_notices(document, survey);
    }
    add_failures(document, survey);
    add_headlines(document, survey);
    // In a small run the figures are the point; in a large one they are an appendix.
    if (survey->small) {
        add_every_measurement(document, survey);
    }
    add_section(document, survey, "Who wins where", "Only variants that give the same answers compete.", add_winners);
    add_section(document, survey, "How the answers differ", NULL, add_answers);
    add_section(document, survey, "Scaling with size", NULL, add_size_scaling);
    add_section(document, survey, "Scaling with threads", NULL, add_thread_scaling);
    add_section(document, survey, "What speed costs", "In the plots, lower and farther left is better.", add_costs);
    add_section(document, survey, "Slowest queries and other operations",
                "A slow variant gets through fewer queries, so its worst case may be worse still.",
                add_slowest_queries);
    add_section(document, survey, "Pictures and studies", NULL, add_exhibits);
    add_section(document, survey, "Losing cases", NULL, add_losses);
    if (!survey->small) {
        add_every_measurement(document, survey);
    }
    add_provenance(document, survey);
    return document;
}

static bool save(GString *content, const char *folder, const char *name, GError **error) {
    g_autoptr(GString) owned = content;
    return write_file(keep(g_build_filename(folder, name, NULL)), owned->str, owned->len, error);
}

bool report_write(const Results *results, const char *folder, bool trimmed, GError **error) {
    g_autoptr(Survey) survey = survey_new(results);
    g_autoptr(Document) document = compose(survey);
    g_autoptr(Document) summary = document_new();
    add_summary(summary, survey, false);
    return plot_folder_write(document, folder, trimmed, error) &&
           save(render_html(document, survey->palette), folder, "report.html", error) &&
           save(render_markdown(document), folder, "report.md", error) &&
           save(render_markdown(summary), folder, "summary.md", error);
}

void report_print(const Results *results, const char *folder, FILE *stream) {
    g_autoptr(Survey) survey = survey_new(results);
    g_autoptr(Document) document = document_new();
    FOR_EACH (ProblemView, problem, survey->problems) {
        FOR_EACH (CaseView, view, problem->cases) {
            add_console_case(document, survey, view);
        }
    }
    document_say(document, PART_PARAGRAPH, TEXT("Report: {}", keep(g_build_filename(folder, "report.html", NULL))));
    add_summary(document, survey, true);
    render_console(document, stream);
}

bool report_publish(const Results *results, const char *folder, GError **error) {
    return results_export(results, folder, error) && report_write(results, folder, false, error);
}
