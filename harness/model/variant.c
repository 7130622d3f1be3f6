#include "harness/model/variant.h"

const char *plugin_file(const char *word) {
    size_t length = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");
    if (length > 0 && word[length] == '@' && word[length + 1] != '=') {
        length += strcspn(word + length, "=");
    }
    return length > 0 && word[length] == '=' && !g_file_test(word, G_FILE_TEST_EXISTS) ? word + length + 1 : word;
}

const char *guests_own(Words list, size_t place) {
    return place < words_count(list) ? list[place] : "";
}
