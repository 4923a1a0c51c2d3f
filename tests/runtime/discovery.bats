load ../support/common

# Prints one compact line: a jq filter over what N ranks discover.
survey() {
    local filter=$1 found
    shift
    found=$(ranks "$@" laneway-lanes --json) && jq -c "$filter" <<<"$found"
}

with_two_gpus() {
    ! has_gpu || skip "needs a host without a real GPU"
    mkdir driver
    ln -s "$BUILD_DIR/tests/runtime/.libs/libnvml-mock.so" driver/libnvidia-ml.so.1
    export LD_LIBRARY_PATH=$PWD/driver${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    unset CUDA_VISIBLE_DEVICES
}

@test "clients divide a host of two sockets, and lanes are numbered in rank order" {
    export LANEWAY_CUDA_LANES=0
    run -0 --separate-stderr survey '.hosts[0].ranks | map([.cores, .numa_nodes, .communication_core, [.lanes[].id]])' \
        5 env -u HWLOC_COMPONENTS HWLOC_THISSYSTEM=0 HWLOC_SYNTHETIC="package:2 numa:1 core:8 pu:2"
    [[ $output == '[["0,2","0",0,[]],["4,6,8,10","0",4,[0,1,2]],["12,14,16,18","0-1",12,[3,4,5]],["20,22,24","1",20,[6,7]],["26,28,30","1",26,[8,9]]]' ]]
}

@test "the tree shows ranks, lanes and the link" {
    LANEWAY_CUDA_LANES=0 LANEWAY_CPU_LANES=1 run -0 --separate-stderr ranks 3 laneway-lanes
    [[ ${lines[0]} == "$(hostname)" && ${lines[1]} == *"rank 0  server"* ]]
    [[ $output == *"lane 1  cpu"* && $output == *"B/s  within $(hostname)"* ]]
}

@test "lanes stay inside the cores that the job was given" {
    local core
    core=$(taskset -pc $$ | grep -o '[0-9]*$')
    run -0 --separate-stderr taskset -c "$core" env LANEWAY_CUDA_LANES=0 laneway-lanes --json
    [[ $(jq -c '.hosts[0].ranks[0] | [.core_count, (.lanes | length)]' <<<"$output") == '[1,1]' ]]
}

@test "mpirun's default binding does not confine a client to one core, but the user's own does" {
    export LANEWAY_CUDA_LANES=0
    local unbound
    unbound=$(survey '.hosts[0].ranks[1].core_count' 2)
    ((unbound > 1)) || skip "needs two cores"
    run -0 --separate-stderr mpirun -np 2 laneway-lanes --json
    if [[ $(mpirun --version) == *" 4."* ]]; then
        [[ $(jq '.hosts[0].ranks[1].core_count' <<<"$output") == "$unbound" ]]
    fi
    run -0 --separate-stderr mpirun -np 2 --bind-to core laneway-lanes --json
    [[ $(jq '.hosts[0].ranks[1].core_count' <<<"$output") == 1 ]]
}

@test "clients whose cores overlap are warned of, with the cure" {
    local cores
    read -ra cores < <(python3 -c 'import os; print(*os.sched_getaffinity(0))')
    ((${#cores[@]} > 1)) || skip "needs two cores"
    LANEWAY_CUDA_LANES=0 run -0 ranks 2 laneway-lanes : -np 1 taskset -c "${cores[0]}" laneway-lanes
    [[ $output == *"ranks 1 and 2 on $(hostname) have some cores in common"*"--bind-to none"* ]]
}

@test "settings reach the clients from the server alone, and Laneway's win over StarPU's" {
    export LANEWAY_CUDA_LANES=0
    run -0 --separate-stderr survey .lane_count 1 env STARPU_NCPU=3 laneway-lanes --json : -np 2
    [[ $output == 6 ]]
    run -0 --separate-stderr survey .lane_count 1 env STARPU_NCPU=3 LANEWAY_CPU_LANES=2 laneway-lanes --json : -np 2
    # shellcheck disable=SC2154 # bats sets stderr
    [[ $output == 4 && $stderr == *"ncpus is ignored, since LANEWAY_CPU_LANES is set"* ]]
}

@test "a bad setting is an error, and an unknown one a warning, each said once" {
    LANEWAY_CPU_LANES=two run -1 ranks 3 laneway-lanes
    [[ $(grep -c 'LANEWAY_CPU_LANES is "two", but must be a whole number' <<<"$output") == 1 ]]
    LANEWAY_CPU_LANE=2 run -0 ranks 3 laneway-lanes
    [[ $(grep -c 'LANEWAY_CPU_LANE is ignored' <<<"$output") == 1 ]]
}

@test "a run with no lanes is refused" {
    LANEWAY_CPU_LANES=0 LANEWAY_CUDA_LANES=0 run -1 ranks 2 laneway-lanes
    [[ $output == *"there are no lanes"* ]]
}

@test "asking for more GPUs than there are says what each rank has" {
    with_two_gpus
    LANEWAY_CUDA_LANES=3 run -1 ranks 2 laneway-lanes : -np 1 env CUDA_VISIBLE_DEVICES=1 laneway-lanes
    [[ $output == *"rank 1 on $(hostname): 3 CUDA lanes are wanted, but the host has 2 GPUs"* ]]
    [[ $output == *"rank 2 on $(hostname): 3 CUDA lanes are wanted, but the host has 1 GPU "* ]]
}

@test "a client with a GPU that it cannot use says so, and lends its cores" {
    with_two_gpus
    LANEWAY_CPU_LANES=1 run -0 ranks 3 laneway-lanes
    [[ $(grep -c 'warning: rank [12] on .* GPU.* cannot use' <<<"$output") == 2 && $output == *"lane 1  cpu"* ]]
    LANEWAY_CUDA_LANES=1 run -1 ranks 2 laneway-lanes
    [[ $output == *"rank 1 on $(hostname): "*CUDA* ]]
}

@test "copies that a foreign launcher started alone notice it" {
    PMI_SIZE=3 run -1 laneway-lanes
    [[ $output == *"3 processes were launched, but MPI sees only this one"* ]]
}

@test "laneway-lanes has help, a version and usage errors" {
    run -0 laneway-lanes --help
    [[ $output == *--json* ]]
    run -0 laneway-lanes --version
    run -2 laneway-lanes extra
}
