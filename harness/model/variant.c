#include "harness/model/variant.h"

#include "harness/system/words.h"

void guests_clear(Guests *guests) {
    g_strfreev(guests->plugins);
    g_strfreev(guests->commands);
    g_free(guests->contract);
    g_free(guests->cflags);
    g_free(guests->build);
    g_free(guests->folder);
    *guests = (Guests){0};
}

const char *plugin_file(const char *word) {
    size_t length = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");
    if (length > 0 && word[length] == '@' && word[length + 1] != '=') {
        length += strcspn(word + length, "=");
    }
    return length > 0 && word[length] == '=' && !g_file_test(word, G_FILE_TEST_EXISTS) ? word + length + 1 : word;
}

const Variant *roster_find(const GPtrArray *roster, const char *name, GError **error) {
    g_autofree const char **names = g_new0(const char *, roster->len + 1);
    for (guint i = 0; i < roster->len; i++) {
        names[i] = ((const Variant *)roster->pdata[i])->name;
    }
    size_t index = 0;
    return word_to_choice("variant", name, names, &index, error) ? roster->pdata[index] : NULL;
}

const Variant *roster_reference_of(const GPtrArray *roster, const Contract *contract) {
    for (guint i = 0; contract->reference != NULL && i < roster->len; i++) {
        const Variant *variant = roster->pdata[i];
        if (g_str_equal(contract->reference, FIRST_CLAIMANT) ? variant->contract == contract
                                                             : g_str_equal(variant->name, contract->reference)) {
            return variant;
        }
    }
    return NULL;
}

const Variant *roster_find_reference(const GPtrArray *roster, const char *name, GError **error) {
    const Problem *problem = ((const Variant *)roster->pdata[0])->problem;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) references = g_ptr_array_new();
    for (const Contract *contract = problem->contracts; contract->name != NULL; contract++) {
        const Variant *reference = roster_reference_of(roster, contract);
        if (reference != NULL) {
            g_ptr_array_add(names, (char *)contract->name);
            g_ptr_array_add(references, (Variant *)reference);
        }
    }
    for (guint i = 0; i < roster->len; i++) {
        Variant *variant = roster->pdata[i];
        if (!g_ptr_array_find_with_equal_func(names, variant->name, g_str_equal, NULL)) {
            g_ptr_array_add(names, variant->name);
            g_ptr_array_add(references, variant);
        }
    }
    g_ptr_array_add(names, NULL);
    size_t index = 0;
    const bool found = word_to_choice("contract or variant", name, (const char *const *)names->pdata, &index, error);
    return found ? references->pdata[index] : NULL;
}
