#!/usr/bin/env bash
# Stands before the compiler, under its name. It adds isobench's flags, keeps objects in a cache, and holds a build of a
# revision to its own files. worker/site.c sets the variables.
PATH=$ISOBENCH_PATH
compiler=("${0##*/}") first=() last=()
[[ ${compiler[0]} != cc ]] || eval "compiler=($ISOBENCH_CC)"
[[ ${0##*/} != c++ ]] || eval "compiler=($ISOBENCH_CXX)"
eval "first=($ISOBENCH_FIRST) last=($ISOBENCH_LAST)"
version=$("${compiler[@]}" --version)
[[ $version != *clang* ]] || first+=(-Qunused-arguments)

refuse() {
    echo "$*" >"$ISOBENCH_NOTES/refusal"
    exit 1
}

output='' headers='' lists_headers='' previous=''
for word; do
    case $previous in -o) output=$word ;; -MF) headers=$word ;; esac
    case $word in -o?*) output=${word#-o} ;; -M* | -Wp,-M*) lists_headers=yes ;; esac
    previous=$word
done
[[ -z $output ]] || echo "${version%%$'\n'*}" >"$ISOBENCH_NOTES/compiler"

if [[ $ISOBENCH_TREE ]]; then
    place=$(realpath -m -- "${output:-.}")
    [[ $place == "$ISOBENCH_SCRATCH"/* || $place == /dev/* ]] ||
        refuse "it would write to $place, which is outside its copy of the repository"
    [[ $lists_headers ]] || first+=(-MD -MT object -MF "${headers:=$ISOBENCH_NOTES/$$.d}")
fi

cache=${XDG_CACHE_HOME:-$HOME/.cache}/isobench
if [[ " ${last[*]} " == *" --coverage "* ]]; then
    # Each compiler's counts need its own reader.
    if [[ $version == *clang* ]]; then
        reader=("$("${compiler[@]}" -print-prog-name=llvm-cov)" gcov)
        echo "$PWD" >>"$ISOBENCH_NOTES/folders"
    else
        reader=("$(command -v "gcov-$("${compiler[@]}" -dumpversion)" || echo gcov)")
        last+=(-fprofile-abs-path)
        echo / >>"$ISOBENCH_NOTES/folders"
    fi
    printf '%q ' "${reader[@]}" >"$ISOBENCH_NOTES/reader"
elif command -v ccache >/dev/null && mkdir -p "$cache" 2>/dev/null && [[ -w $cache ]]; then
    # The key is the preprocessor's whole output, the flags and the compiler. No date of a file is trusted.
    unset "${!CCACHE_@}"
    export CCACHE_DIR=$cache CCACHE_CONFIGPATH=/dev/null CCACHE_MAXSIZE=2G CCACHE_NODIRECT=1 CCACHE_NOHASHDIR=1 \
        CCACHE_COMPILERCHECK=content CCACHE_BASEDIR=$ISOBENCH_HOME CCACHE_NAMESPACE
    CCACHE_NAMESPACE=$(sha256sum <<<"$version ${ISOBENCH_TREE:-$PWD}") # it must be short
    compiler=(ccache "${compiler[@]}")
fi
"${compiler[@]}" "${first[@]}" "$@" "${last[@]}" || exit
[[ $ISOBENCH_TREE ]] || exit 0

# Every path in the flags, and every header that was read, but for isobench's own.
headers=${headers:-${output%.*}.d}
while IFS= read -r path; do
    [[ $path/ != "$ISOBENCH_TREE"/* || $path/ == "$ISOBENCH_SCRATCH"/* ]] ||
        refuse "it reads $path in your working tree, and not that of its revision"
done < <({
    printf '%s\n' "$@" | sed -E 's/^-(I|L|isystem|iquote|idirafter|include)//; /^-Wl,/s/[,=]/\n/g'
    [[ ! -f $headers ]] || sed -E 's/([^\\]) +/\1\n/g; s/\\ / /g; s/^ +//' "$headers"
} | grep -vF -e "$ISOBENCH_INCLUDE_DIR" -e "$ISOBENCH_WORKER" | xargs -d '\n' realpath -qe --)
