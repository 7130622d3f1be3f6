#include "datasets/common/scanner.h"

#include "datasets/common/source.h"

Scanner scan_open(const char *path) {
    Scanner scanner = {.path = path};
    scanner.whole.text = read_bytes(path, &scanner.whole.length, &scanner.error);
    scanner.rest = scanner.whole;
    return scanner;
}

bool scan_close(Scanner *scanner, GError **error) {
    if (scanner->path != NULL) {
        g_free((void *)scanner->whole.text);
    }
    if (scanner->error != NULL) {
        g_propagate_error(error, scanner->error);
    }
    return scanner->error == NULL;
}

void scan_fail(Scanner *scanner, const char *format, ...) {
    if (scanner->error != NULL) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (scanner->path != NULL) {
        set_error(&scanner->error, "%s: line %zu: %s", scanner->path, MAX(scanner->line_number, 1), cause);
    } else {
        set_error(&scanner->error, "byte %td%s%s: %s", scanner->rest.text - scanner->whole.text,
                  scanner->part != NULL ? ", in " : "", scanner->part != NULL ? scanner->part : "", cause);
    }
}

Span scan_bytes(Scanner *scanner, uint64_t count) {
    if (count > scanner->rest.length) {
        scan_fail(scanner, "the file ends too early");
    }
    return span_take(&scanner->rest, scanner->error == NULL ? (size_t)count : 0);
}

uint64_t scan_integer(Scanner *scanner, size_t size) {
    const Span bytes = scan_bytes(scanner, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        value = value << 8 | (uint8_t)bytes.text[scanner->is_big_endian ? i : size - 1 - i];
    }
    return value;
}

void scan_to(Scanner *scanner, uint64_t offset) {
    const uint64_t here = (uint64_t)(scanner->rest.text - scanner->whole.text);
    if (offset < here) {
        scan_fail(scanner, "what follows is said to start at an earlier byte");
    }
    scan_bytes(scanner, offset - here);
}

bool scan_line(Scanner *scanner) {
    if (scanner->rest.length == 0 || scanner->error != NULL) {
        return false;
    }
    scanner->line = take_line(&scanner->rest);
    scanner->line_number++;
    return true;
}

double scan_number(Scanner *scanner, const char *name) {
    const Span word = take_word(&scanner->line);
    const double number = span_number(word);
    if (isnan(number)) {
        scan_fail(scanner, "%s is \"%.*s\", not a number", name, SPAN_EXCERPT(word));
    }
    return scanner->error == NULL ? number : 0;
}

uint32_t scan_whole(Scanner *scanner, const char *name, uint32_t least, uint32_t most) {
    const double number = scan_number(scanner, name);
    if (!is_whole_between(number, least, most)) {
        scan_fail(scanner, "%s is %s, not a whole number from %u to %u", name, format_double(number).text, least, most);
    }
    return scanner->error == NULL ? (uint32_t)number : 0;
}
