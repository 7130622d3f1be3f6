# shellcheck shell=bash
# Sourced by the tests here, whose argument is the build folder. Makes a scratch folder the working folder.
set -euo pipefail
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
export PATH=$1:$PATH ISOBENCH_CHECKOUT=$checkout
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=test,EMAIL=test@example.org}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# blocks LANGUAGE PAGE
blocks() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/d; p}" "$checkout/$2"
}

# run_page PAGE [SED_SCRIPT]: runs a page's shell blocks in order, into output.txt. A line that ends in "# exits 1" must
# do so. The script may make sizes and budgets smaller.
run_page() {
    # shellcheck disable=SC2016 # the dollar signs are meant for the page
    blocks sh "$1" | sed "${2:-}" |
        sed 's/^\(.*[^ ]\) *# exits 1$/status=0; \1 || status=$?; [[ $status -eq 1 ]]/' >page.sh
    bash -eux page.sh >output.txt
}
