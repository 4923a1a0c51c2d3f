load ../support/common
load ../support/hosts

SMALL=(--bodies 1600 --steps 2 --cpu-lanes 1 --output study)

setup() {
    needs laneway-nbody-study
}

@test "the study writes its CSV, table and plots" {
    laneway-nbody-study "${SMALL[@]}" --clients 1,2 --repeats 1 >table
    cmp table study/table.txt
    [[ $(cut -d, -f2,4,5 study/runs.csv | xargs) == \
        'engine,clients,cpu_lanes Laneway,1,1 StarPU-MPI,1,1 Laneway,2,2 StarPU-MPI,2,2' ]]
    # Speed follows from the time, the server counts as a node, and only Laneway has causes.
    awk -F, 'NR > 1 { ours = $2 == "Laneway"
        if ((1600 ^ 2 * 2 / $10 / $14 - 1) ^ 2 > 1e-12 || ($15 * 3600 / $13 - $4 - ours) ^ 2 > 1e-12) exit 1
        if (($16 + 0 > 0) != ours) exit 1 }' study/runs.csv
    local ratio
    ratio=$(awk -F, 'NR == 4 { ours = $10 } NR == 5 { printf "%.3f", ours / $10 }' study/runs.csv)
    grep -E "^ *1,600 +2 .* $ratio " table
    for plot in time speedup ratio startup overhead node-hours; do
        grep -q '1,600' "study/$plot.svg"
        [[ $(tail -n 1 "study/$plot.svg") == *'</svg>' ]]
    done

    run -1 laneway-nbody-study "${SMALL[@]}"
    [[ $output == *"cannot make the new directory study"* ]]
    cmp table study/table.txt
}

@test "the study runs across hosts" {
    hosts_start 2
    on_host alpha laneway-nbody-study "${SMALL[@]}" --hosts "$HOSTS" --clients 2 --repeats 1
    [[ $(cut -d, -f2,5 study/runs.csv | xargs) == 'engine,cpu_lanes Laneway,2 StarPU-MPI,2' ]]
    [[ $(laneway-trace report study/traces/1600-2-1 --json | jq -r '.lanes[].host' | xargs) == 'alpha beta' ]]
    hosts_stop
}

@test "the study refuses what it cannot run" {
    run -2 laneway-nbody-study --clients 2,1
    run -2 laneway-nbody-study --hosts 'a;b'
    run -1 laneway-nbody-study --hosts a,b --clients 3
    [[ $output == *"3 clients need as many hosts"* ]]
}
