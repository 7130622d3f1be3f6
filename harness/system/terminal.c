#include "harness/system/terminal.h"

#include "datasets/common/output.h"

#include <stdbool.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static bool progress_visible;
static const char *progress_stage = "";

static bool takes_escapes(FILE *stream) {
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void progress_set_stage(const char *stage) {
    progress_stage = stage;
}

void progress_show(const char *format, ...) {
    if (!takes_escapes(stderr)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    const char *line = shown(JOIN(progress_stage, keep_text(g_strdup_vprintf(format, arguments))));
    va_end(arguments);
    // A line that wraps could not be erased.
    struct winsize window = {0};
    const long room = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1 ? window.ws_col - 1 : 79;
    const char *end = g_utf8_offset_to_pointer(line, MIN(g_utf8_strlen(line, -1), room));
    output_flush(stdout);
    fprintf(stderr, ERASE_LINE "%.*s", (int)(end - line), line);
    progress_visible = true;
}

void progress_clear(void) {
    if (progress_visible) {
        fputs(ERASE_LINE, stderr);
        progress_visible = false;
    }
}

const char *style_code(FILE *stream, Style style) {
    static const char *const codes[] = {
        [STYLE_PLAIN] = "\033[0m", [STYLE_BOLD] = "\033[1m", [STYLE_GOOD] = "\033[32m", [STYLE_BAD] = "\033[1;31m"};
    const char *no_colour = g_getenv("NO_COLOR");
    return takes_escapes(stream) && (no_colour == NULL || *no_colour == '\0') ? codes[style] : "";
}

const char *shown(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text != NULL ? text : "", -1);
    GString *line = g_string_new(NULL);
    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (character == '\n') {
            g_string_append(line, "\\n");
        } else if (g_unichar_iscntrl(character)) {
            g_string_append_printf(line, "\\x%02x", character);
        } else {
            g_string_append_unichar(line, character);
        }
    }
    return keep_string(line);
}

void print_notice(const char *kind, const char *message) {
    progress_clear();
    output_flush(stdout);
    fprintf(stderr, "isobench: %s: %s\n", kind, shown(message));
}

GPtrArray *deferred_errors(void) {
    static GPtrArray *messages;
    return messages = messages != NULL ? messages : kept_list();
}

void print_deferred_error(const char *message) {
    print_notice("error", message);
    list_add(deferred_errors(), shown(message));
}
