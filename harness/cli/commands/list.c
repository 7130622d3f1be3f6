#include "harness/cli/settings.h"
#include "harness/problems/problems.h"
#include "harness/system/terminal.h"
#include "harness/worker/roster.h"

static const char *role(const GPtrArray *roster, const Variant *variant) {
    return roster_reference_of(roster, variant->contract) == variant ? "reference" : origin_name(variant->origin);
}

static void list_contract(const Contract *contract, const GPtrArray *roster) {
    printf("  contract %s: %s\n", contract->name, contract->summary);
    FOR_EACH (Variant, variant, roster) {
        if (variant->contract == contract) {
            const char *summary = shown(variant->summary != NULL ? variant->summary : "");
            printf("    %-15s %-10s %s\n", shown(variant->name), role(roster, variant), summary);
        }
    }
}

static bool list_problem(const Problem *problem, const Guests *guests, GError **error) {
    GPtrArray *roster = roster_new(problem, guests, error);
    if (roster == NULL) {
        return false;
    }
    roster_add_peers(roster);
    printf("%s%s%s: %s\n", style_code(stdout, STYLE_BOLD), problem->name, style_code(stdout, STYLE_PLAIN),
           problem->summary);
    for (const Contract *contract = problem->contracts; contract->name != NULL; contract++) {
        list_contract(contract, roster);
    }
    list_contract(&no_contract, roster);
    return true;
}

static ExitCode run(Settings *settings, GError **error) {
    const Guests *guests = &settings->guests;
    if (settings->problem != NULL) {
        const Problem *problem = open_problem(settings->problem, guests, error);
        return problem != NULL && list_problem(problem, guests, error) ? EXIT_FINE : EXIT_BAD_INPUT;
    }
    if (guests->plugins != NULL) {
        set_error(error, "--plugin needs a problem to go with, as in: isobench list walkable --plugin FILE");
        return EXIT_BAD_INPUT;
    }
    for (const Problem *const *problem = suite_problems(); *problem != NULL; problem++) {
        if (!list_problem(*problem, guests, error)) {
            return EXIT_BAD_INPUT;
        }
        putchar('\n');
    }
    return list_problem(find_problem("function", NULL), guests, error) ? EXIT_FINE : EXIT_BAD_INPUT;
}

const Command list_command = {
    .name = "list",
    .arguments = "[PROBLEM]",
    .summary = "List the problems with their contracts and variants",
    .example = "isobench list walkable",
    .run = run,
    .count = {0, 1},
    .preset = PRESET_LIST,
};
