#!/usr/bin/env bash
# Usage: export.sh REPOSITORY REVISION COPY SCRATCH
# Writes a revision's files, or with "." those of the working tree, and those of its submodules. It goes through an
# index of its own. `git archive` would leave out what is marked export-ignore, as tests often are.
set -eo pipefail
index=$4/index

# A split index, a monitor or a hook would write to the repository.
git() { command git -c core.splitIndex=false -c core.fsmonitor=false -c core.hooksPath="$index.hooks" "$@"; }

refuse() {
    echo "$*"
    exit 1
}

# copy GIT_FOLDER WORKING_FOLDER REVISION COPY
copy() (
    mkdir -p "$4"
    cd "$4"
    [[ ! -d $2 ]] || cd "$2"
    export GIT_DIR=$1 GIT_WORK_TREE=$PWD
    if [[ $3 == . ]]; then
        git ls-files -z --cached --others --exclude-standard |
            tar -c --null --no-recursion --ignore-failed-read --warning=none -T - | tar -x -C "$4"
    else
        git cat-file -e "$3^{tree}" 2>/dev/null ||
            refuse "the submodule $2 lacks the commit $3; in a shallow clone, run there: git fetch origin $3"
        export GIT_INDEX_FILE=$index
        rm -f "$index"
        git read-tree "$3"
        git checkout-index --all --prefix="$4/"
    fi
    list=$index.$BASHPID
    git ls-files -z --stage | { grep -z ^160000 || true; } >"$list"
    modules=$(git rev-parse --git-path modules)
    unset GIT_INDEX_FILE GIT_DIR GIT_WORK_TREE
    while IFS=$'\t' read -rd '' entry path; do
        read -r _ commit _ <<<"$entry"
        [[ $3 != . ]] || commit=.
        # One that the head has dropped, or made part of itself, is still known to git by its name.
        name=$(git config -f "$4/.gitmodules" --name-only --fixed-value --get-regexp '\.path$' "$path" || true)
        name=${name#submodule.}
        if [[ -e $2/$path/.git ]]; then
            copy "$(git -C "$2/$path" rev-parse --absolute-git-dir)" "$2/$path" "$commit" "$4/$path"
        elif [[ $3 != . && $name && -d $modules/${name%.path} ]]; then
            copy "$modules/${name%.path}" "$2/$path" "$commit" "$4/$path"
        elif [[ $3 != . && $(ls -A "$2/$path" 2>/dev/null) ]]; then
            refuse "$path is a submodule in it, whose repository this clone does not have"
        fi
    done <"$list"
)

copy "$(git -C "$1" rev-parse --absolute-git-dir)" "$1" "$2" "$3"
