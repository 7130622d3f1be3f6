#include "harness/model/problem.h"

#include "harness/system/words.h"

const Contract no_contract = {.name = "none", .summary = "approximations and limits: measured, never failed"};

const Contract *find_contract(const Problem *problem, const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Contract *contract = problem->contracts; contract->name != NULL; contract++) {
        g_ptr_array_add(names, (char *)contract->name);
    }
    const size_t own = names->len;
    g_ptr_array_add(names, (char *)no_contract.name);
    g_ptr_array_add(names, NULL);
    size_t index = 0;
    if (!word_to_choice("contract", name, (const char *const *)names->pdata, &index, error)) {
        return NULL;
    }
    return index < own ? &problem->contracts[index] : &no_contract;
}
