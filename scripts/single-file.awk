# Writes the single files of single-file.sh. Run it in algorithms/, with every .c file as an argument, and with `out`
# and `variants` in the environment.
#
# The sources are cut into pieces: one definition, declaration or directive each, with its comment. Pieces are found by
# their layout, which clang-format keeps. From the variants' public names on, a piece is kept if a kept one names it.

function fail(message) {
    print "single-file.sh: " message > "/dev/stderr"
    exit 2
}

# ---- Words

function code_of(line) {
    gsub(/"([^"\\]|\\.)*"|'([^'\\]|\\.)'|\/\/.*/, " ", line)
    return line
}

function last_word(text) {
    sub(/[^A-Za-z0-9_]+$/, "", text)
    sub(/^.*[^A-Za-z0-9_]/, "", text)
    return text
}

# The code paths of a function share its name: V(name) and name_portable.
function stem(word) {
    sub(/_portable$/, "", word)
    return word
}

# Without the members of structures.
function words_of(code,    all, count, i, seen, list) {
    gsub(/(\.|->)[A-Za-z_][A-Za-z0-9_]*/, " ", code)
    count = split(code, all, /[^A-Za-z0-9_]+/)
    for (i = 1; i <= count; i++) {
        if (all[i] ~ /^[A-Za-z_]/ && !seen[stem(all[i])]++) list = list " " stem(all[i])
    }
    return list
}

# The names that a piece of C declares.
function names_in(code,    names, parts, count, i) {
    if (code ~ /^(typedef )?enum /) {
        count = split(code, parts, /[{,]/)
        for (i = 2; i <= count; i++) {
            if (match(parts[i], /^ *[A-Z][A-Za-z0-9_]*/)) names = names " " last_word(substr(parts[i], 1, RLENGTH))
        }
    }
    while (gsub(/[{][^{}]*[}]|\[[^][]*\]/, " ", code)) continue
    while (match(code, /[^A-Za-z0-9_]V\([A-Za-z0-9_]+\)/) || (code ~ /^typedef [^(]*\(\*/ && match(code, /\(\*[^()]*\)/))) {
        code = substr(code, 1, RSTART - 1) " " last_word(substr(code, RSTART, RLENGTH)) substr(code, RSTART + RLENGTH)
    }
    while (gsub(/\([^()]*\)/, " ", code)) continue
    gsub(/=[^,;]*/, "", code)
    count = split(code, parts, ",")
    for (i = 1; i <= count; i++) {
        if (last_word(parts[i]) !~ /^(enum|_Static_assert|__asm__)?$/) names = names " " stem(last_word(parts[i]))
    }
    return names
}

# ---- Reading. A file's pieces are numbered in a row. Those within an #if have its piece as their parent.

function add_piece(file, text, code,    p) {
    p = ++piece_count
    pieces[file] = pieces[file] " " p
    file_of[p] = file
    text_of[p] = text
    uses[p] = words_of(code)
    parent[p] = open_if[file]
    comment_of[p] = comment[file]
    after_blank[p] = blank[file]
    comment[file] = blank[file] = ""
    return p
}

function name_piece(p, names,    each, count, i, at, group) {
    count = split(names, each, " ")
    for (i = 1; i <= count; i++) {
        named[each[i]] = named[each[i]] " " p
        at = index(uses[p] " ", " " each[i] " ")
        if (at) uses[p] = substr(uses[p], 1, at - 1) substr(uses[p], at + 1 + length(each[i]))
    }
    names_of[p] = names
    for (group = parent[p]; group && count > 0; group = parent[group]) has_names[group] = 1
}

# The body of a macro, with the names that it pastes from its arguments in this code.
function pasted(macro, code,    arguments, parameters, count, i, body) {
    body = macro_body[macro]
    count = split(substr(body, 1, index(body, ")") - 1), parameters, /[(,] */)
    split(substr(code, index(code, macro "(")), arguments, /[(,)] */)
    for (i = 2; i <= count; i++) gsub("(##)?" parameters[i] "##|##" parameters[i], last_word(arguments[i]), body)
    return body
}

# A macro that defines functions for its first argument belongs to that name, or else to the variant that it defines.
function name_macro_call(p, code,    part, body) {
    split(code, part, /[(,)]/)
    body = pasted(part[1], code)
    is_global[p] = match(body, /const iso_variant [a-z0-9_]+/)
    name_piece(p, last_word(is_global[p] ? substr(body, RSTART, RLENGTH) : part[2]))
}

function add_code(file, text, code,    p, macro, bodies) {
    for (macro in pastes) if (index(code, macro "(")) bodies = bodies " " pasted(macro, code)
    p = add_piece(file, text, code bodies)
    if (code ~ /^ISO_[A-Z_]+\(/) return name_macro_call(p, code)
    is_function[p] = code !~ /^typedef/ && code ~ /^[^={]*\) *[{;]/
    if (code !~ /^((ISO_[A-Z0-9_]+ )*static|typedef|struct|union|enum|_Static_assert|__asm__)[ (]/) {
        if (code ~ /[{=]/) is_global[p] = 1
        else is_declaration[p] = 1
    }
    name_piece(p, names_in(code))
}

function add_directive(file, text, code, is_inlined,    p, part) {
    p = add_piece(file, text, code)
    if (code ~ /^#if/) {
        open_if[file] = p
        is_if[p] = 1
    } else if (code ~ /^#endif/) {
        open_if[file] = parent[open_if[file]]
    } else if (code ~ /^#define/ && !is_inlined) {
        split(code, part, /[ (,)]/)
        macro_body[part[2]] = code
        if (code ~ /##/ && file !~ /^common\//) pastes[part[2]] = 1
        name_piece(p, part[2])
    }
}

function include(file, header,    each, count, i) {
    load(header)
    includes[file] = includes[file] " " header
    count = split(seen_by[header], each, " ")
    for (i = 1; i <= count; i++) {
        if (!sees[file, each[i]]++) seen_by[file] = seen_by[file] " " each[i]
    }
}

# Adds the pieces of `path` to `file`. They differ for what each_width.h includes; of that, only one copy has comments.
function read(file, path,    line, status, part, text, code, depth, guard, is_copy) {
    is_copy = was_read[path]++ || path == "common/each_width.h"
    while ((status = (getline line < path)) > 0) {
        if (line ~ /^ *\/\/ clang-format/ || (is_copy && line ~ /^ *\/\//)) continue
        if (text == "") {
            if (line ~ /^#/) split(line, part, /["<>]/)
            if (line ~ /^\/\//) {
                comment[file] = comment[file] line "\n"
                continue
            } else if (line == "" || line ~ /^#(include "|ifndef ISOBENCH_.*_H$)/ || (line ~ /^#include </ && !open_if[file])) {
                if (comment[file] != "") is_heading[add_piece(file, "", "")] = 1
                if (line == "") blank[file] = 1
                else if (line ~ /^#ifndef/) guard_of[file] = guard = last_word(line)
                else if (line ~ /^#include </) system_headers[file] = system_headers[file] " " part[2]
                else if (part[2] == "common/each_width.h") read(file, part[2])
                else include(file, (part[2] ~ /^isobench\// ? "include/" : "") part[2])
                continue
            } else if (line ~ /^#[a-z]+ ISO_KERNELS/) {
                if (line ~ /^#define/) kernels = part[2]
                if (line ~ /^#include/) read(file, kernels)
                continue
            } else if (guard != "" && (line == "#define " guard || (line == "#endif" && !open_if[file]))) {
                continue
            } else if (line == "#ifdef __cplusplus") { # the output has one `extern "C"` around all
                while ((getline line < path) > 0 && line != "#endif") continue
                continue
            }
        }
        text = text line "\n"
        line = code_of(line)
        code = code line " "
        depth += gsub(/[({]/, "&", line) - gsub(/[)}]/, "&", line)
        if (text ~ /^#/ ? line ~ /\\$/ : depth > 0 || !(line ~ /[;}] *$/ || code ~ /^ISO_[A-Z_]+\(/)) continue
        if (text ~ /^#/) add_directive(file, text, code, path != file)
        else add_code(file, text, code)
        text = code = ""
    }
    if (status < 0 || text != "") fail("cannot read algorithms/" path)
    close(path)
}

function load(file) {
    if (sees[file, file]++) return
    seen_by[file] = file
    read(file, file)
}

# ---- Choosing

function is_public(p) {
    return file_of[p] ~ /^include\//
}

function keep_name(file, name,    each, count, i, is_external) {
    count = split(named[name], each, " ")
    for (i = 1; i <= count; i++) {
        if ((file, file_of[each[i]]) in sees) {
            is_external = is_external || is_declaration[each[i]]
            keep(each[i])
        }
    }
    for (i = 1; i <= count && is_external; i++) {
        if (is_global[each[i]]) keep(each[i])
    }
}

# With a file come its pieces that have no name, and likewise with an #if. So do the structures that a .c file completes,
# as a header may know them by another name.
function keep_nameless(file, group,    each, count, i, p) {
    count = split(pieces[file], each, " ")
    for (i = 1; i <= count; i++) {
        p = each[i]
        if (parent[p] != group || has_names[p]) continue
        if (names_of[p] == "" || (file ~ /\.c$/ && text_of[p] ~ /^struct [a-z_]+ [{]/)) keep(p)
    }
}

function keep(p,    file, each, count, i) {
    if (p in kept) return
    kept[p] = 1
    file = file_of[p]
    if (!is_live[file]++) keep_nameless(file, "")
    if (parent[p]) keep(parent[p])
    if (is_if[p]) keep_nameless(file, p)
    count = split(uses[p] (is_global[p] ? names_of[p] : ""), each, " ")
    for (i = 1; i <= count; i++) keep_name(file, each[i])
}

function keep_public(name) {
    keep_name(file_of[declaration_of[name]], name)
}

function needs_nothing_new(p,    words, count, i, each) {
    count = split(uses[p], words, " ")
    for (i = 1; i <= count; i++) {
        if (split(named[words[i]], each, " ") && is_public(each[1]) && !(each[1] in kept)) return 0
    }
    return 1
}

function definition_file(name) {
    return file_of[definition_of[name]]
}

function list_public_names(    p, each, count, i, name) {
    for (p = 1; p <= piece_count; p++) {
        count = split(names_of[p], each, " ")
        for (i = 1; i <= count; i++) {
            if (is_global[p]) definition_of[each[i]] = p
            if (is_declaration[p] && is_public(p)) declaration_of[each[i]] = p
        }
    }
    for (name in declaration_of) {
        if (name in definition_of) offered[name] = 1
    }
}

function forget_kept() {
    split("", kept)
    split("", is_live)
}

# Adds the public names that a variant stands for to `roots`. If its file has none, that is the variant itself.
function add_roots(variant, roots,    name, has_own) {
    keep_public(variant)
    for (name in offered) {
        if (name == variant || !(definition_of[name] in kept)) continue
        roots[name] = 1
        has_own = has_own || definition_file(name) == definition_file(variant)
    }
    if (!has_own) roots[variant] = 1
    forget_kept()
}

# Variant x-y is iso_PROBLEM_x_y_variant, iso_FAMILY_x_y, iso_x_y or iso_x_y_create. With it come the public functions
# that no other variant stands for: those in its files that need no further type, and those named iso_x_y_*.
function choose(wanted,    count, each, i, given, name, family, found, roots, of_variant, beside) {
    count = split(wanted, each, " ")
    for (i = 1; i <= count; i++) {
        given = each[i]
        gsub(/-/, "_", each[i])
        found = 0
        for (name in offered) {
            family = definition_file(name)
            sub(/\/.*/, "", family)
            if (given !~ /^[a-z0-9_-]+$/) break
            if (name ~ "^iso_[a-z]+_" each[i] "_variant$" && ++found) add_roots(name, roots)
            if (name ~ "^(iso_" family "_|iso_)?" each[i] "(_create)?$" && ++found) roots[name] = 1
        }
        if (!found) fail("the library has no variant \"" given "\"; `isobench list` names them")
    }
    for (name in offered) if (name ~ /_variant$/) keep_public(name)
    for (name in offered) if (definition_of[name] in kept) of_variant[name] = 1
    forget_kept()
    roots["iso_default_context"] = 1
    for (name in roots) keep_public(name)
    for (name in offered) {
        if (definition_file(name) in is_live && needs_nothing_new(declaration_of[name])) beside[name] = 1
        for (i = 1; i <= count; i++) if (index(name, "iso_" each[i] "_") == 1) beside[name] = 1
    }
    for (name in beside) if (!(name in of_variant)) keep_public(name)
}

# ---- Renaming. Private names of different files must not meet, nor may a variable hide one.

function rename_clashes(    p, words, count, i, each, k, q, prefix) {
    for (p = 1; p <= piece_count; p++) {
        count = p in kept ? split(uses[p] " " names_of[p], words, " ") : 0
        for (i = 1; i <= count; i++) {
            for (k = split(named[words[i]], each, " "); k > 0; k--) {
                q = each[k]
                if (!(q in kept) || (file_of[p], file_of[q]) in sees || is_public(q)) continue
                if (is_global[q] || is_declaration[q] || text_of[q] ~ /^struct [a-z_]+ [{]/) continue
                if (is_function[q] && !index(" " names_of[p] " ", " " words[i] " ")) continue
                if (is_public(p) && !index(names_of[p] " ", " " words[i] " ")) continue # headers come first
                prefix = file_of[q]
                gsub(/^[a-z]+\/|\.[ch]$/, "", prefix)
                gsub(/\//, "_", prefix)
                new_name[file_of[q], words[i]] = (words[i] ~ /[a-z]/ ? prefix : toupper(prefix)) "_"
                is_renamed[words[i]] = 1
            }
        }
    }
}

function renamed(file, word,    each, k) {
    if (file == "common/base.c" && word ~ /^iso_(default_|status_text)/) return "iso_" family substr(word, 4)
    for (k = stem(word) in is_renamed ? split(named[stem(word)], each, " ") : 0; k > 0; k--) {
        if ((file, file_of[each[k]]) in sees && (file_of[each[k]], stem(word)) in new_name) {
            return new_name[file_of[each[k]], stem(word)] word
        }
    }
    return word
}

# Comments, strings and members of structures keep their words.
function with_new_names(p,    text, done, word, is_struct, is_member) {
    text = text_of[p]
    is_struct = text ~ /^(typedef )?(struct|union) /
    while (match(text, /\/\/[^\n]*|"([^"\\]|\\.)*"|(\.|->)?[A-Za-z0-9_]+/)) {
        done = done substr(text, 1, RSTART - 1)
        word = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        is_member = is_struct ? text ~ /^([;,[]|\)\()/ && text != ";\n" : text ~ /^\)/ && done ~ /offsetof\([^()]*, $/
        done = done (is_member ? word : renamed(file_of[p], word))
    }
    return done text
}

# ---- Writing

function put(text) {
    printf "%s", text > target
}

function put_pieces(file,    each, count, i, p, heading, comments, gap, is_edge) {
    count = split(pieces[file], each, " ")
    for (i = 1; i <= count; i++) {
        p = each[i]
        gap = gap || after_blank[p]
        # A comment may speak for several declarations, and a heading for all up to the next. Those of common/ speak of
        # much that is left out.
        if (after_blank[p] || comment_of[p] != "" || !is_declaration[p]) comments = comment_of[p]
        if (is_heading[p]) heading = file ~ /^common\// || !(p in kept) ? "" : (i > 1 ? "\n" : "") comment_of[p]
        if (is_heading[p] || !(p in kept)) continue
        if (text_of[p] ~ /^#(endif|else|elif|undef)/) {
            put(text_of[p])
        } else {
            put(heading (heading != "" || gap && !is_edge ? "\n" : "") comments with_new_names(p))
            heading = ""
        }
        is_edge = text_of[p] ~ /^#(if|else|elif)/
        gap = comments = ""
    }
}

# Lists a file after those that it includes.
function order(file,    each, count, i) {
    if (is_ordered[file]++) return
    count = split(includes[file], each, " ")
    for (i = 1; i <= count; i++) order(each[i])
    ordered[++ordered_count] = file
}

function put_files(public,    i, file, each, k, is_guarded) {
    for (i = 1; i <= ordered_count; i++) {
        for (k = split(system_headers[ordered[i]], each, " "); k > 0; k--) {
            if ((ordered[i] ~ /^include\//) == public && !has_header[family, each[k]]++) put("#include <" each[k] ">\n")
        }
    }
    if (public) put("\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n")
    for (i = 1; i <= ordered_count; i++) {
        file = ordered[i]
        if (!(file in is_live) || (file ~ /^include\//) != public) continue
        put("\n// ======== algorithms/" file "\n")
        # What families share is guarded, so that they can be concatenated.
        is_guarded = public || (family_count > 1 && file ~ /^common\/.*\.h$/)
        if (is_guarded) put("#ifndef " guard_of[file] "\n#define " guard_of[file] "\n")
        put_pieces(file)
        if (is_guarded) put("#endif\n")
    }
    if (public) put("\n#ifdef __cplusplus\n}\n#endif\n")
}

function begin_file(ending) {
    target = ENVIRON["out"] "/isobench_" family ending
    print target
    put("// From the " family " family of libisobench, written by its scripts/single-file.sh.\n")
}

function write_family(    n, line) {
    split("", is_ordered)
    ordered_count = 0
    for (n = 1; n < ARGC; n++) {
        if (ARGV[n] in is_live && ARGV[n] ~ "^(common|" family ")/") order(ARGV[n])
    }
    begin_file(".h")
    put("// Its licence is in isobench_" family ".c. Families can be linked together, as each has its own copy of these:\n")
    put("#ifndef iso_default_context\n#define iso_default_context iso_" family "_default_context\n")
    put("#define iso_status_text iso_" family "_status_text\n#endif\n\n")
    put_files(1)
    begin_file(".c")
    put("// Build it as C11 or later, best with -O3, and link with -lm. For threads, add -fopenmp.\n//\n")
    while ((getline line < "../LICENSE") > 0) put("//" (line == "" ? "" : " ") line "\n")
    close("../LICENSE")
    put("\n#define ISO_SINGLE_FILE\n#include \"isobench_" family ".h\"\n\n")
    put_files(0)
}

BEGIN {
    for (n = 1; n < ARGC; n++) load(ARGV[n])
    list_public_names()
    if (ENVIRON["variants"] != "") choose(ENVIRON["variants"])
    else for (name in offered) keep_public(name)
    # Users also need the limits and helpers of what they get.
    for (p = 1; p <= piece_count; p++) {
        if (is_public(p) && file_of[p] in is_live && names_of[p] != "" && !is_declaration[p]) {
            if (ENVIRON["variants"] == "" || (text_of[p] ~ /^(#define|static)/ && needs_nothing_new(p))) keep(p)
        }
    }
    rename_clashes()
    for (n = 1; n < ARGC; n++) {
        family = substr(ARGV[n], 1, index(ARGV[n], "/") - 1)
        if (family != "common" && ARGV[n] in is_live && !is_listed[family]++) families[++family_count] = family
    }
    for (n = 1; n <= family_count; n++) {
        family = families[n]
        write_family()
    }
}
