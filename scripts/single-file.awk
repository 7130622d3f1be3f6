# Joins sources of libisobench, for single-file.sh. Run it in algorithms/, with every .c file as an argument.
# It prints the files of `family` and what they include, each once and after what it needs: the public headers if
# `wanted` is "public", and otherwise the rest.
#
# Several files may each have a private `prepare`. All but the first then get their path as a prefix. Definitions are
# found by their layout, which clang-format keeps.

function last_word(text) {
    sub(/[^A-Za-z0-9_]+$/, "", text)
    sub(/^.*[^A-Za-z0-9_]/, "", text)
    return text
}

# The name that a line defines at file scope, if any.
function defined_by(line, in_enum) {
    sub(/ *\/\/.*/, "", line)
    if (in_enum && match(line, /^    [A-Za-z0-9_]+/)) return last_word(substr(line, 1, RLENGTH))
    if (match(line, /^#define [A-Za-z0-9_]+/)) return last_word(substr(line, 1, RLENGTH))
    if (line !~ /^((ISO_[A-Z0-9_]+ )*static |typedef |[}] [A-Za-z0-9_]+;)/) return ""
    sub(/_Alignas\([^)]*\)/, "", line)
    sub(/\(\*(const )?/, " ", line)
    sub(/[(=;{[].*/, "", line)
    line = last_word(line)
    return line ~ /^(struct|union|enum)$/ ? "" : line
}

function note_definition(path, name,    prefix) {
    if (!(name in owner)) owner[name] = path
    if (owner[name] == path || path ~ /^include\//) return
    prefix = path
    sub(/\.[ch]$/, "", prefix)
    gsub(/\//, "_", prefix)
    renamed[path, name] = (name ~ /[a-z]/ ? prefix : toupper(prefix)) "_" name
}

function inherit_names(path, header,    key, part, found) {
    for (key in renamed) {
        split(key, part, SUBSEP)
        if (part[1] == header) found[part[2]] = renamed[key]
    }
    for (key in found) renamed[path, key] = found[key]
}

function load(path,    line, status, part, header, in_enum, name) {
    if (path in length_of) return
    length_of[path] = 0
    while ((status = (getline line < path)) > 0) {
        if (line ~ /^#include "/) {
            split(line, part, "\"")
            header = (part[2] ~ /^isobench\// ? "include/" : "") part[2]
            load(header)
            inherit_names(path, header)
            needs[path] = needs[path] " " header
            continue
        }
        lines[path, ++length_of[path]] = line
        name = defined_by(line, in_enum)
        if (name != "") note_definition(path, name)
        if (line ~ /^[^ ]/) in_enum = line ~ /^(typedef )?enum .*[{]$/
    }
    if (status < 0) {
        print "cannot read algorithms/" path > "/dev/stderr"
        exit 1
    }
    close(path)
}

# Comments, strings and members of structures keep their words.
function rename_words(path, line, in_struct,    done, word, is_member) {
    while (match(line, /\/\/.*|"([^"\\]|\\.)*"|[A-Za-z0-9_]+/)) {
        done = done substr(line, 1, RSTART - 1)
        word = substr(line, RSTART, RLENGTH)
        line = substr(line, RSTART + RLENGTH)
        is_member = done ~ /(\.|->)$/ || (in_struct && (line ~ /^([;,[]|\)\()/ || done ~ /offsetof\(.*, $/))
        done = done ((path, word) in renamed && !is_member ? renamed[path, word] : word)
    }
    return done line
}

function write(path,    count, headers, i, line, in_struct) {
    if (path in written) return
    written[path] = 1
    count = split(needs[path], headers, " ")
    for (i = 1; i <= count; i++) write(headers[i])
    if ((path ~ /^include\//) != (wanted == "public")) return
    printf "\n// ======== algorithms/%s\n\n", path
    for (i = 1; i <= length_of[path]; i++) {
        line = lines[path, i]
        if (line ~ /^[^ ]/) in_struct = line ~ /^(typedef )?(struct|union) .*[{]$/
        print rename_words(path, line, in_struct || line ~ /offsetof/)
    }
}

BEGIN {
    load("include/isobench/isobench.h")
    for (n = 1; n < ARGC; n++) load(ARGV[n])
    # Every family has its own copy of base.c, so that any of them can be linked together.
    split("default_allocate default_release default_cpu default_context status_text", shared, " ")
    for (n in shared) renamed["common/base.c", "iso_" shared[n]] = "iso_" family "_" shared[n]
    for (n = 1; n < ARGC; n++) {
        if (index(ARGV[n], "common/") == 1 || index(ARGV[n], family "/") == 1) write(ARGV[n])
    }
}
