#!/usr/bin/env bash
# The problem "walk": what solve prints, and what the judge makes of other people's walks.
# shellcheck source=tests/support/cases.sh
source "$(dirname "$0")/../../../support/cases.sh"

# A floor around a hole from (1, 1) to (3, 3), and apart from it a gallery above one side.
put_yard() {
    printf 'v %s\n' '0 0 0' '5 0 0' '5 0 4' '0 0 4' '1 0 1' '3 0 1' '3 0 3' '1 0 3' '0 2 0' '5 2 0' '0 2 1' >yard.obj
    printf 'f %s\n' '1 2 6 5' '2 3 7 6' '3 4 8 7' '4 1 5 8' '9 10 11' >>yard.obj
    printf '%s\n' from_world,from_x,from_y,from_z,to_world,to_x,to_y,to_z yard,0,0,1,yard,3,0,4 >trips.csv
}

# judged VERDICT WAYPOINTS
judged() {
    printf 'length,waypoints\n0,%s\n' "$2" >answer.csv
    exits '0 1' isobench verify walk yard.obj --queries trips.csv --command "sh -c 'cat answer.csv' {input}" \
        --contract exact --random 0 -o "$out"
    says "$log" " $1  +against exact"
}

test_solve() {
    put_yard
    printf '%s\n' yard,0,0.5,1,yard,0,0,1 yard,0,0,1,yard,1,2,0.5 >>trips.csv
    for variant in visibility interval shortest; do
        isobench solve walk yard.obj --variant $variant --queries trips.csv >walks.csv
        diff walks.csv - <<END
length,waypoints
4.47213595499958,yard:0:0:1 yard:1:0:3 yard:3:0:4
0,yard:0:0:1
,
END
    done
}

test_verdicts() {
    put_yard
    judged identical 'yard:0:0:1 yard:0.5:0:2 1:0:3 yard:3:0:4'
    judged worse '0:0:1 3:0:1 3:0:4'
    judged worse '0:0:1 1:0:3'
    says "$log" 'its ends are not the nearest points'
    judged worse ''
    judged invalid '0:0:1 3:0:4'
    says "$log" 'leaves the mesh on the way to waypoint'
    judged invalid '0:0:1 0:2:0.5 1:0:3 3:0:4'
    judged invalid '0:0:1 1e39:0:3 3:0:4'
}

test_random_cases() {
    exits 0 isobench verify walk --variant interval,shortest --random 200 -o "$out"
    says "$log" 'shortest +identical'
}

test_a_wrong_claim_is_shrunk_and_replayed() {
    isobench new walk mine -o mine >/dev/null
    sed -i 's/contract = "none"/contract = "exact"/' mine/mine.c
    exits 1 isobench verify walk --plugin mine/mine.c --random 50 -o "$out"
    [[ $(grep -c 'triangle (' "$log") == 1 ]] || fail "the case does not have one triangle"
    exits 1 isobench replay "$(dirname "$(find "$out" -name case.json)")" --plugin mine/mine.c
    says "$log" 'its ends are not the nearest points'
}

test_without_a_mesh() {
    echo '{"format":1,"worlds":[{"name":"a","points":[[0,0,0]]}]}' >bare.json
    exits 2 isobench verify walk bare.json
    says "$log" 'bare.json: there is no navigation mesh'
}

run_tests
