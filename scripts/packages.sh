# shellcheck shell=bash
# Sourced by the other scripts: installs Debian packages that are missing, and says which. It never removes one.

# A package that is named after its program is not needed where that program has come another way.
is_present() {
    command -v "${1%-nox}" >/dev/null ||
        dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian; make sure that you have the equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        is_present "$package" || missing+=("$package")
    done
    if [[ ${#missing[@]} -eq 0 ]]; then
        return
    fi
    local install=(apt-get install -y -qq --no-remove --no-install-recommends "${missing[@]}")
    [[ $EUID -eq 0 ]] || as_root=(sudo)
    echo "Installing: ${missing[*]}" >&2
    if ! { "${as_root[@]}" apt-get update -qq && "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive "${install[@]}"; } >&2; then
        echo "Could not install them. As root, run: ${install[*]}" >&2
        return 1
    fi
}
