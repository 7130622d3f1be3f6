#include "harness/model/variant.h"

void guests_clear(Guests *guests) {
    g_strfreev(guests->plugins);
    g_strfreev(guests->commands);
    g_free(guests->contract);
    g_free(guests->cflags);
    g_free(guests->compiler);
    g_strfreev(guests->own_cflags);
    g_strfreev(guests->own_compilers);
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

const char *guests_own(const Guests *guests, GStrv list, const char *word) {
    for (size_t i = 0; list != NULL && list[i] != NULL && guests->plugins != NULL && guests->plugins[i] != NULL; i++) {
        if (guests->plugins[i] == word) {
            return list[i];
        }
    }
    return "";
}
