# Large data: the ways that it takes, and the memory that it fills. Every case checks its own values.
load ../support/common
load ../support/simulated

setup() {
    export LANEWAY_TRACE=run LANEWAY_CPU_LANES=1 LANEWAY_CUDA_LANES=0
}

# values EVENT FIELD [PATTERN]: that field of each such event in the last run.
values() {
    print-events run | grep "^$1 .*${3-}" | sed "s/.* $2=\([-0-9]*\).*/\1/"
}

distinct() {
    values "$@" | sort -un | xargs
}

total() {
    values "$@" | jq -s 'add // 0'
}

property_of() {
    print-events run | sed -n "s/^property rank=1 text=$1 text=\([^ ]*\).*/\1/p"
}

# A product of 12 tiles of 2 MiB each, which go in two pieces.
product_on() {
    rm -rf run
    ranks "$1" bulk product 2 512 1 >/dev/null
    laneway-trace check run
}

@test "memory from starpu_malloc is used in place on the server's host, and by a process alone any memory" {
    product_on 3
    [[ $(distinct path path) == 1 && $(distinct transfer bytes) == "0 8" ]]
    BULK_MALLOC=1 product_on 1
    [[ $(total transfer bytes) == 0 && -z $(values allocation bytes) ]]
}

@test "other memory is copied straight between the processes of a host, and by MPI where it uses TCP" {
    LANEWAY_IN_PLACE=0 product_on 3
    [[ $(distinct path path) == 2 ]]
    over_tcp product_on 3
    [[ -z $(values path path) && $(distinct allocation bytes) == "8 2097152" ]]
}

@test "a killed job leaves no shared memory behind, and needs no room in /dev/shm" {
    needs_root
    unshare --mount true || skip "cannot make a mount namespace"
    mkdir segments
    export OMPI_MCA_btl_vader_backing_directory=$PWD/segments
    # shellcheck disable=SC2016
    run -0 --separate-stderr unshare --mount bash -c \
        'mount -t tmpfs -o size=1m none /dev/shm && ! "$@" >&2 && ls -A /dev/shm' - "${MPIRUN[@]}" 2 bulk killed 64
    # shellcheck disable=SC2154
    [[ -z $output && $stderr == *"signal 9"* ]]
}

@test "results start home before the program asks for them" {
    LANEWAY_IN_PLACE=0 BULK_WAITS=1 product_on 2
    # The program waits for all tasks, and only then unregisters. Purpose 1 is an early return.
    [[ $(values transfer purpose 'bytes=2097152 .*route=1' | head -1) == 1 ]]
}

@test "clients keep to their allowance, and last copies move to other clients and to the server" {
    rm -rf run
    BULK_MALLOC=1 LANEWAY_MEMORY=2M ranks 3 bulk product 4 256 1
    laneway-trace check run
    [[ " $(distinct eviction destination) " == " -1 0 "* ]]
    (($(values memory replicas | sort -n | tail -1) <= 2097152))
}

@test "a task that cannot fit in the allowance ends the job with the sizes" {
    BULK_MALLOC=1 LANEWAY_MEMORY=5M run -1 ranks 2 bulk product 1 512 1
    [[ $output == *'a task of "multiply" does not fit in memory: its handles take 6291456 bytes, and rank 1 on '*" may hold 5242880."* ]]
    LANEWAY_TRACE=off LANEWAY_MEMORY=1 run -1 ranks 3 ported custom
    [[ $output == *"does not fit in memory: its handles take "*" may hold 1."* ]]
}

# on_small_host MIB COMMAND...
on_small_host() {
    sed "s/^MemAvailable:.*/MemAvailable: $(($1 * 1024)) kB/" /proc/meminfo >meminfo
    # shellcheck disable=SC2016
    unshare --mount bash -c 'mount --bind meminfo /proc/meminfo && "$@"' - "${@:2}"
}

@test "the server takes over what clients have no room for, and data that fits nowhere ends the job with the sizes" {
    needs_root
    on_small_host 32 true || skip "cannot make a mount namespace"
    on_small_host 32 "${MPIRUN[@]}" 2 bulk hoard 16
    [[ $(distinct eviction destination) == *0 ]]
    LANEWAY_TRACE=off run -1 on_small_host 32 "${MPIRUN[@]}" 2 bulk hoard 40
    [[ $output == *"does not fit in the cluster's memory: the clients hold 12582912 bytes, the server has taken over 9437184 more"* ]]
}

@test "producers do not outrun their consumer" {
    ranks 3 bulk stream 400 500
    # The most blocks that were ever produced and not consumed. Each client may be 64 MiB ahead.
    print-events run | awk '/^dispatch / { split($4, task, "="); ahead += task[2] % 2 ? 1 : -1; if (ahead > most) most = ahead }
        END { print most; exit most > 140 }'
}

@test "the program's lead counts the bytes of arguments" {
    ranks 2 bulk arguments 48 8
    [[ -n $(values wait start 'reason=4') ]]
}

@test "laneway-lanes shows each client's allowance, and what it uses in place" {
    LANEWAY_MEMORY=3G ranks 2 laneway-lanes --json |
        jq -e '.hosts[0].ranks[1] | .allowance_bytes == 3 * 1024 * 1024 * 1024 and .in_place and (.cuda_aware_mpi | not)'
    LANEWAY_IN_PLACE=0 ranks 2 laneway-lanes --json | jq -e '.hosts[0].ranks[1] | .allowance_bytes > 0 and (.in_place | not)'
}

simulate() {
    simulate_gpus 2
    unset LANEWAY_CUDA_LANES
    export LANEWAY_CPU_LANES=0
}

@test "simulated: a client pins the server's memory once, and its GPU reads it in place" {
    simulate
    product_on 3
    [[ $(total transfer bytes) == 0 && $(distinct allocation bytes memory=3) == 25165824 ]]
}

# A simulated GPU has room for three such tiles in open transfers, so the others wait for their turn.
@test "simulated: the server does not share what it allocates for unpacking, so no client pins it" {
    simulate
    LANEWAY_BULK_SIZE=8 LANEWAY_CPU_LANES=1 ranks 2 ported custom
    [[ $(distinct path path) == 16 && -z $(values allocation bytes 'memory=3') ]]
}

@test "simulated: large handles are staged between the network and the GPU, with no replica on the host" {
    simulate
    BULK_MALLOC=1 product_on 3
    [[ $(distinct path path rank=1) == 6 && -z $(values copy bytes) ]]
    over_tcp product_on 3
    [[ $(distinct path path) == 4 && $(distinct allocation bytes memory=1) == 16777216 ]]
}

@test "simulated: a CUDA-aware MPI is given the GPU's memory, unless a setting turns that off" {
    simulate
    export SIMULATED_CUDA_AWARE=1 BULK_MALLOC=1 LANEWAY_CUDA_AWARE=1
    ranks 3 bulk relay 3000 4
    [[ $(distinct path path 'rank=1.*sending=1') == 8 && -z $(values copy bytes) ]]
    ranks 3 laneway-lanes | grep "goes straight to a CUDA-aware MPI"
    LANEWAY_CUDA_AWARE=0 ranks 3 laneway-lanes | grep "is staged through pinned buffers"
}

@test "simulated: discovery tries a CUDA-aware MPI within a host, and data takes the route that it shows" {
    simulate
    export SIMULATED_CUDA_AWARE=1 BULK_MALLOC=1
    SIMULATED_MEMORY=256 ranks 3 bulk relay 3000 4
    local paths=(8 6)
    [[ $(distinct path path 'rank=1.*sending=1') == "${paths[$(property_of stages_within_host)]}" ]]
    # A trial that finds no room on the GPU fails.
    SIMULATED_MEMORY=12 ranks 3 laneway-lanes | grep "but is staged within the host"
    # A client with several GPUs must ask.
    ranks 2 laneway-lanes | grep "is staged through pinned buffers"
}

@test "simulated: a scalar that a loop reads leaves the GPU as a message, and its vectors stay in place" {
    simulate
    ranks 2 bulk loop 200
    laneway-trace check run
    [[ $(values transfer bytes destination=0 | grep -c '^8$') == 400 && $(distinct transfer bytes) == "0 8" ]]
}

@test "a real GPU gets large handles in place, staged and over TCP" {
    needs_gpu
    export LANEWAY_CUDA_LANES=1 LANEWAY_CPU_LANES=0
    product_on 1
    product_on 3
    [[ $(total transfer bytes) == 0 ]]
    BULK_MALLOC=1 product_on 3
    over_tcp product_on 3
    [[ $(distinct path path) == 4 ]]
}
