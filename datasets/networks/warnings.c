#include "datasets/networks/warnings.h"

enum {
    MAX_NAMES = 10
};

Warning *warnings_add(Warnings *warnings, const char *place, const char *name, const char *text) {
    GSList **link = &warnings->list;
    while (*link != NULL && !g_str_equal(((Warning *)(*link)->data)->text, text)) {
        link = &(*link)->next;
    }
    if (*link == NULL) {
        const Warning first = {text, g_strdup(place), 0, g_ptr_array_new_with_free_func(g_free)};
        *link = g_slist_prepend(NULL, g_memdup2(&first, sizeof first));
    }
    Warning *warning = (*link)->data;
    warning->count++;
    if (name != NULL && warning->names->len <= MAX_NAMES &&
        !g_ptr_array_find_with_equal_func(warning->names, name, g_str_equal, NULL)) {
        g_ptr_array_add(warning->names, g_strndup(name, GODOT_MAX_STRING));
    }
    return warning;
}

void warnings_add_at(Warnings *warnings, const GodotSection *section, const char *name, const char *text) {
    g_autofree char *own = godot_string(godot_attribute(section, "name"));
    Warning *warning = warnings_add(warnings, NULL, name != NULL ? name : own, text);
    warning->place = warning->place != NULL ? warning->place : godot_place(section, NO_SPAN);
}

char *warning_line(const Warning *warning) {
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s: %s", warning->place, warning->text);
    for (guint i = 0; i < warning->names->len; i++) {
        g_string_append(line, i == 0 ? ": " : ", ");
        g_string_append_printf(line, i < MAX_NAMES ? "\"%s\"" : "...", (char *)warning->names->pdata[i]);
    }
    if (warning->count > 1) {
        g_string_append_printf(line, " (%s in all)", format_count(warning->count).text);
    }
    return g_string_free(line, false);
}

void warnings_show(const Warnings *warnings) {
    for (const GSList *link = warnings->list; link != NULL; link = link->next) {
        g_autofree char *line = warning_line(link->data);
        warn_user("%s", line);
    }
}

static void free_warning(void *warning) {
    g_free(((Warning *)warning)->place);
    g_ptr_array_unref(((Warning *)warning)->names);
    g_free(warning);
}

void warnings_clear(Warnings *warnings) {
    g_clear_slist(&warnings->list, free_warning);
}
