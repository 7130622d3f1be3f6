#include "harness/model/problem.h"

#include "harness/system/words.h"

const Contract *find_contract(const Problem *problem, const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Contract *contract = problem->contracts; contract->name != NULL; contract++) {
        g_ptr_array_add(names, (char *)contract->name);
    }
    g_ptr_array_add(names, NULL);
    size_t index = 0;
    return word_to_choice("contract", name, (const char *const *)names->pdata, &index, error)
               ? &problem->contracts[index]
               : NULL;
}
