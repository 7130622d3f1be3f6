#!/usr/bin/env bash
set -euo pipefail
export LC_ALL=C

usage() {
    cat <<'END'
Usage: scripts/targets.sh DATA DIR [walkable|path|raster|navigation|walk|vectors...]

Measures the project's speed and memory targets on this machine, which should be otherwise idle, and prints each
beside its figure as Markdown. DATA is the folder of real inputs; every run is kept in DIR. It needs a build with peers
and tests, and for `vectors` a processor with AVX2.
END
}

if [[ ${1-} == --help || ${1-} == -h ]]; then
    usage
    exit
fi
if [[ $# -lt 2 ]]; then
    usage >&2
    exit 2
fi
program=$(realpath "$(dirname "$0")/../build/isobench")
data=$(realpath -e "$1")
mkdir -p "$2"
cd "$2"
families=("${@:3}")
[[ ${#families[@]} -gt 0 ]] || families=(walkable path raster navigation walk vectors)
runs=0

# bench ARGUMENT...: starts a table, whose rows are all taken from this one run.
bench() {
    folder=$1-$((++runs))
    "$program" bench "$@" --force -o "$folder" >/dev/null
    local shown="$*"
    # shellcheck disable=SC2016 # the backquotes are Markdown
    printf '\n`isobench bench %s`\n\n| | target | measured | |\n|---|--:|--:|---|\n' "${shown//$data\//}"
}

# row LABEL least|most LIMIT EXPRESSION: the expression is awk, and the functions' second argument is a thread count.
row() {
    awk -F, -v label="$1" -v bound="$2" -v limit="$3" '
        function field(variant, threads, column) { return table[variant, threads ? threads : 1, column] }
        function prepare(variant, threads) { return field(variant, threads, 7) }
        function query(variant, threads) { return field(variant, threads, 8) }
        function total(variant, threads) { return prepare(variant, threads) + query(variant, threads) }
        function kept(variant) { return field(variant, 1, 9) }
        function slowest(variants,    names, i, most) {
            for (i = split(variants, names, " "); i > 0; i--) most = query(names[i]) > most ? query(names[i]) : most
            return most
        }
        # The size is counted from the end of the row, as slowest_query, which comes before it, may hold commas.
        NR == 1 { while ($(NF - after_size) != "size") after_size++ }
        NR > 1 { for (column = 7; column <= 9; column++) table[$4, $5, column] = $column; size = $(NF - after_size) }
        END {
            value = '"$4"'
            met = bound == "least" ? value >= limit : value <= limit
            printf "| %s | at %s %s | " (value < 1000 ? "%.3g" : "%.0f") " | %s |\n", label, bound, limit, value,
                met ? "met" : "**missed**"
        }' "$folder/summary.csv"
}

faster() {
    row "$1 against $2" least "$3" "query(\"$2\") / query(\"$1\")"
}

two_threads() {
    row "$1 queries, two threads against one" least 1.7 "query(\"$1\") / query(\"$1\", 2)"
}

# plain_mask NAME OCTAL_BYTE
plain_mask() {
    {
        printf 'P5 1920 1080 255\n'
        head -c $((1920 * 1080)) /dev/zero | tr '\0' "\\$2"
    } >"$1.pgm"
}

searches_on() {
    local room=$1 variant
    bench walkable "$room" --variant full-scan,spiral,row-sweep,ags362,ags362-fast --threads 1
    faster spiral full-scan 15
    faster row-sweep spiral 25
    faster row-sweep ags362 50
    faster ags362-fast ags362 500

    bench walkable "$room" --variant row-sweep,tile-index,feature-map,nanoflann,opencv --threads 1,2
    faster tile-index nanoflann 3
    row "tile-index preparation against nanoflann" least 5 'prepare("nanoflann") / prepare("tile-index")'
    row "tile-index bytes a pixel" most 0.2 'kept("tile-index") / size'
    row "feature-map preparation against opencv" least 5 'prepare("opencv") / prepare("feature-map")'
    row "feature-map bytes a pixel" most 4.1 'kept("feature-map") / size'
    row "feature-map preparation, two threads against one" least 1.7 'prepare("feature-map") / prepare("feature-map", 2)'
    for variant in row-sweep tile-index feature-map; do
        two_threads "$variant"
    done
}

walkable() {
    local mask
    searches_on "$data/rooms/sparse-4k.png"
    "$program" generate room --size 4096x4096 -o islands.png >/dev/null
    searches_on islands.png

    plain_mask empty 000
    plain_mask full 377
    "$program" generate room --style noise -o noise.pgm >/dev/null
    for mask in empty full noise; do
        bench walkable "$mask.pgm" --variant full-scan,spiral,row-sweep,tile-index,feature-map --threads 1 --quick
        row "time of the slowest exact variant over full-scan's" most 1.5 \
            'slowest("spiral row-sweep tile-index feature-map") / query("full-scan")'
    done
}

# walks_on ROOM AGS_FAST JUMP_FRESH
walks_on() {
    bench path "$1" --variant ags,ags-fast,jump-fresh,jump --threads 1
    faster ags-fast ags "$2"
    faster jump-fresh ags "$3"
    faster jump jump-fresh 2
}

path() {
    "$program" generate room --style floor --size 3840x2160 -o floor.png >/dev/null
    walks_on floor.png 5 25
    walks_on "$data/rooms/rellax_room1.crm" 3 8
}

# scanline_on MAP SPEEDUP_AT_SCALE_1 TIME_OVER_FILL
scanline_on() {
    local map=$data/maps/$1.json.gz
    bench raster "$map" --variant aabb,scanline --scale 0.1 --threads 1
    row "scanline against aabb" least 1.2 'total("aabb") / total("scanline")'
    bench raster "$map" --variant aabb,aabb-fast,scanline --scale 1 --threads 1,2
    row "scanline against aabb" least "$2" 'total("aabb") / total("scanline")'
    row "scanline, two threads against one" least 1.6 'total("scanline") / total("scanline", 2)'
    row "aabb-fast against aabb" least 4 'total("aabb") / total("aabb-fast")'
    bench raster "$map" --variant fill,scanline,scanline-runs --scale 4 --threads 1
    row "time of scanline over fill's" most "$3" 'total("scanline") / total("fill")'
}

raster() {
    scanline_on fmg-10k 25 1.4
    local pixels
    pixels=$(sed -n 's/.* cells, \([0-9]*\)x\([0-9]*\) pixels.*/\1 * \2/p' "$folder/results.json" | head -n 1)
    row "scanline-runs, percent of the bitmap's bytes" most 5 "100 * kept(\"scanline-runs\") / (4 * $pixels)"
    scanline_on fmg-100k-packcells 8 1.8
    "$program" generate map --cells 1000000 -o million.json >/dev/null
    bench raster million.json --variant aabb,scanline --threads 1
    row "scanline against aabb" least 2.5 'total("aabb") / total("scanline")'
}

# routes_on NETWORK PERCENT_OF_NODE_TREE
routes_on() {
    bench route "$1" --variant boost-dijkstra,landmarks,hierarchy --threads 1,2
    faster hierarchy boost-dijkstra 150
    row "hierarchy preparation on two threads, in boost-dijkstra queries" most 1500 \
        'prepare("hierarchy", 2) / query("boost-dijkstra")'
    row "hierarchy bytes a node" most 300 'kept("hierarchy") / size'
    faster landmarks boost-dijkstra 12
    row "landmarks preparation, in boost-dijkstra queries" most 100 'prepare("landmarks") / query("boost-dijkstra")'
    # Beside boost-dijkstra a batch has a dozen queries, and one thread waits while the other ends the last of them.
    bench route "$1" --variant landmarks,hierarchy --threads 1,2
    two_threads hierarchy
    two_threads landmarks
    bench route "$1" --variant node-tree,packed --threads 1
    row "packed, percent of node-tree's bytes" most "$2" '100 * kept("packed") / kept("node-tree")'
    faster packed node-tree 1
    bench snap "$1" --variant nanoflann,packed --threads 1,2
    faster packed nanoflann 1.5
    two_threads packed
}

navigation() {
    routes_on "$data/nav/movingai/ost100d.map" 40
    bench route "$data/nav/movingai/ost100d.map" --queries "$data/nav/movingai/ost100d.map.scen" \
        --variant hierarchy,labels --threads 1
    faster labels hierarchy 4
    "$program" generate network --nodes 250000 --interiors 200 -o network-250k.json >/dev/null
    routes_on network-250k.json 55
}

walk() {
    local mesh
    for mesh in "$data"/nav/navmesh/*.{tscn,tres,res,obj}; do
        bench walk "$mesh" --variant detour,shortest --threads 1
        faster shortest detour 2
    done
    "$program" generate mesh --triangles 30000 -o mesh-30k.json >/dev/null
    bench walk mesh-30k.json --variant detour,shortest --threads 1
    faster shortest detour 5
    row "shortest preparation, in seconds" most 10 'prepare("shortest") / 1e9'
    row "shortest bytes a triangle" most 4000 'kept("shortest") / size'
}

vectors() {
    # shellcheck disable=SC2016 # the backquotes are Markdown
    printf '\n`code_paths`\n\n| time of the 128-bit path over that of AVX2 | target | measured | |\n|---|--:|--:|---|\n'
    "$(dirname "$program")/tests/code_paths" "$data" | awk 'NR > 1 {
        limit = /^scanline/ ? 2.2 : 1.5
        value = $(NF - 1)
        sub(/( +[0-9.]+)( +[0-9.]+)( +[0-9.]+)$/, "")
        gsub(/  +/, ", ")
        printf "| %s | at most %s | %s | %s |\n", $0, limit, value, value <= limit ? "met" : "**missed**"
    }'
}

for family in "${families[@]}"; do
    case $family in
    walkable) walkable ;;
    path) path ;;
    raster) raster ;;
    navigation) navigation ;;
    walk) walk ;;
    vectors) vectors ;;
    *)
        echo "targets.sh: no family \"$family\"; choose from: walkable, path, raster, navigation, walk, vectors" >&2
        exit 2
        ;;
    esac
done
