#!/usr/bin/env bash
# isobench.ini, and the history of answers.
# shellcheck source=tests/support/cases.sh disable=SC2016 # backquotes are Markdown's
source "$(dirname "$0")/../../support/cases.sh"
link_quickly

plugin() {
    printf '#include <isobench/function.h>\nISO_FUNCTION(f, in, out) { size_t n = in.size + 1; ISO_WRITE(out, n); }\n' >"$1"
    add_work "$1"
}

project() {
    mkdir tests
    plugin tests/one.c
    plugin tests/two.c
    echo hello >'tests/a b.txt'
    printf '\xef\xbb\xbf; as Windows saves it\r\n[All]\r\nproblem = function\r\nRandom=20\r\nmax_memory_growth = 5%%\r\n' >isobench.ini
    printf '[one]\nplugin = tests/one.c\nquick = no\n\n[two]\nplugin = "tests/two.c"\ninputs = tests/*.txt\nrandom = 30\n' >>isobench.ini
    commit
}

test_one_summary() {
    project
    sed -i 's/+ 1/+ 2/' tests/two.c
    commit change
    cd tests
    exits 1 ab HEAD^
    says <(head -1 "$out/summary.md") '^### Fails: 1 of 2 .*`two`'
    says <(grep -m1 '^| `' "$out/summary.md") '`two` .* 30 random cases'
    says "$out/summary.md" '^\| `one` \| Not reached'
    says "$out/summary.md" 'smallest case'
    says "$out/two/summary.csv" 'a b.txt'
    omits "$out/one/summary.csv" '^function'

    git clone -q .. ../../clone
    cd ../../clone
    exits 1 bash -c "$(grep -m1 '^isobench ab' "$out/summary.md")"
    exits 0 ab HEAD^ one
    says "$out/summary.md" 'reaches none'
    says "$out/summary.md" 'two\.c'
}

test_other_commands() {
    project
    exits 0 isobench verify two --random 7
    says "$log" '\b7 (random )?cases'
    omits "$log" '\[one\]'
    exits 0 isobench verify walkable --variant spiral --random 5
    exits 2 isobench verify three
    says "$log" 'no benchmark \[three\]'
    echo 'no C' >tests/one.c
    exits 2 bench
    says <(head -1 "$out/summary.md") 'Error: 1 of 2'
    says "$out/summary.md" '^\| `two` \| Passes'
}

test_flags_add_up() {
    printf '#include <isobench/function.h>\nISO_FUNCTION(f, in, out) { int n = A + B + C; ISO_WRITE(out, n); }\n' >'p #1.c'
    printf '[p]\nplugin = "p #1.c" # quoted\ncflags = -DB=2\n[all]\nproblem = function\ncflags = -DA=1\n' >isobench.ini
    exits 0 isobench verify --random 5 --cflags -DC=3
}

test_every_switch_is_a_key() {
    plugin p.c
    printf '[p]\nproblem = function\nplugin = p.c\nallow-better\nstrict = no\n[q]\nproblem = function\nplugin = p.c\n' >isobench.ini
    echo 'allow_better = yes' >>isobench.ini
    commit
    exits 0 ab HEAD
    says "$out/q/results.json" '"command": .* --allow-better( --|")'
}

test_list_gives_each_plugin_its_flags() {
    printf '#include <isobench/function.h>\nISO_FUNCTION(NAME, in, out) { ISO_WRITE(out, in.size); }\n' >a.c
    sed 's/NAME/OTHER/' a.c >b.c
    sed -i '1i #if A != 1\n#error\n#endif' a.c
    exits 0 isobench list function --plugin a.c --cflags -DA=1 --plugin b.c --cflags -DA=2
}

test_unread_input_heads_the_summary() {
    mkdir rooms
    isobench generate room --size 32x20 -o rooms/good.png
    head -c 40 rooms/good.png >rooms/cut.png
    exits 2 bench walkable rooms --variant spiral
    says <(head -1 "$out/summary.md") '^### Error: .*cut\.png'
    says "$out/summary.csv" 'good\.png'
}

test_summary_shows_text_as_text() {
    printf '#include <isobench/function.h>\nISO_FUNCTION(f, in, out) { iso_write(out, "[\\"é\\", -0]\\n", 11); }\n' >p.c
    add_work p.c
    commit
    sed -i 's/-0/+0/' p.c
    exits 1 ab main function p.c --plugin p.c --random 5
    grep -qF 'base: "[\"é\", -0]\n"' "$out/summary.md" || fail "the answer is not shown as text"
}

test_report_knows_the_random_cases() {
    plugin p.c
    commit
    sed -i 's/in.size + 1/in.size + 1 + (in.size == 0)/' p.c
    exits 1 ab main function p.c --plugin p.c --random 200
    says "$out/report.md" '^### Fails'
    says "$out/report.md" '^\| `base` \| .*fails.* worse \| `head` '
    says "$out/report.md" 'smallest case'
}

test_mistakes() {
    local mistake
    for mistake in 'max-slodown = 5' 'max-slowdown = five' 'quick = perhaps' 'plugin' 'output = x' '[a' '[../a]' '[a]'; do
        printf '# A comment\n[a]\nproblem = function\n%s\n' "$mistake" >isobench.ini
        exits 2 isobench verify
        says "$log" 'isobench.ini: line 4: '
    done
    exits 0 isobench verify walkable --variant spiral --random 5
}

test_new_offers_a_section() {
    exits 0 isobench new function mine
    sed -n '/^\[/,/^$/p' "$log" >isobench.ini
    exits 0 isobench verify mine --random 5
}

test_history_of_answers() {
    plugin p.c
    commit first
    for number in {1..12}; do
        echo "$number" >notes.txt
        ((number != 6)) || echo 'no C' >>p.c
        ((number != 7)) || plugin p.c
        ((number != 9)) || sed -i 's/+ 1/+ 2/' p.c
        commit "=commit, $number"
    done
    local history=(isobench history HEAD~12..HEAD function notes.txt --plugin p.c --quick --random 20 -o "$out")
    exits 0 "${history[@]}"
    [[ $(grep -cE ',(different|slower|faster),' "$out/history.csv") == 1 ]] || fail "not one change"
    says "$out/history.csv" "^$(git rev-parse HEAD~3),\"'=commit, 9\",function,different,"
    says "$out/history.csv" "^$(git rev-parse HEAD~6),.*,unbuilt,,,$"
    between "$(wc -l <"$out/history.csv")" 4 9
    says "$out/summary.md" 'smallest case'
    says "$out/plots/speed.svg" '</svg>'

    # Nothing is timed again, so the figures stay.
    cp "$out/history.csv" first.csv
    exits 0 "${history[@]}"
    cmp first.csv "$out/history.csv"
    exits 0 "${history[@]}" --every
    between "$(wc -l <"$out/history.csv")" 14 14
}

test_history_of_the_same_code() {
    plugin p.c
    commit first
    echo more >notes.txt && commit second
    exits 0 isobench history HEAD^.. function notes.txt --plugin p.c --max-slowdown 0 -o "$out"
    omits "$out/history.csv" undecided
}

test_history_enters_a_merge() {
    plugin p.c
    commit first
    git checkout -qb side
    sed -i 's/+ 1/+ 2/' p.c && commit culprit
    echo side >side.txt && commit innocent
    git checkout -q main
    echo main >main.txt && commit meanwhile
    git merge -q --no-edit side
    exits 0 isobench history HEAD~2.. function main.txt --plugin p.c --quick --random 5 -o "$out"
    [[ $(grep ',different,' "$out/history.csv" | cut -d, -f2) == culprit ]] || fail "not the branch's commit alone"
    exits 2 isobench history HEAD..HEAD~2 function main.txt --plugin p.c -o "$out"
    exits 2 isobench history HEAD~2.. function absent.txt --plugin p.c --force -o "$out"
    says "$log" 'absent.txt'
}

run_tests
