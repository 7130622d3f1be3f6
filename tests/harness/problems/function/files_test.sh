#!/usr/bin/env bash
# Files as the inputs of a function: too large, from a pipe, and many.
# shellcheck source=tests/support/cases.sh
source "$(dirname "$0")/../../../support/cases.sh"

write_copiers() {
    cat >p.c <<'END'
#include <isobench/function.h>
ISO_FUNCTION(old, in, out) { iso_write(out, in.data, in.size); }
ISO_FUNCTION(new, in, out) { iso_write(out, in.data, in.size); }
END
    add_work p.c
}

test_file_past_the_limit() {
    truncate -s 3G large
    exits 2 isobench solve function large --command cat
    says "$log" 'large: .* 2 GiB'
}

test_pipe_is_kept() {
    write_copiers
    exits 0 isobench bench function - --plugin p.c --quick --threads 1 -o measured < <(printf 12345)
    says measured/report.md '5 bytes'
}

bytes_stored() {
    awk '/^write_bytes/ { print $2 }' "/proc/$1/io"
}

# The results are not written anew after each file, and files get no plots of their own.
test_many_files() {
    write_copiers
    mkdir samples
    for i in $(seq 30); do seq "$i" >"samples/$i"; done
    local shell=$BASHPID before
    cc -shared -fPIC -I"$(dirname "$(command -v isobench)")/include" p.c -o p.so
    before=$(bytes_stored "$shell")
    exits 0 isobench bench function samples --plugin p.so --quick --threads 1 -o measured
    exits 0 test $(($(bytes_stored "$shell") - before)) -lt $((5 * $(du -sB1 measured | cut -f1)))
    exits 0 test "$(find measured -type f | wc -l)" -lt 30
}

run_tests
