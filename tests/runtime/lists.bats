# shellcheck disable=SC2154 # bats sets $stderr
load ../support/common
load ../support/simulated

setup() {
    export LANEWAY_TRACE=run LANEWAY_CUDA_LANES=0 LANEWAY_CPU_LANES=2
}

# The carriers of 1,000 tasks that check what StarPU tells them of themselves.
count_carriers() {
    LANEWAY_TRACE=off LANEWAY_CPU_LANES=1 ranks 2 cases carriers "$@"
}

# Prints how many CUDA tasks were launched before the one before them had been seen to end, and how many of
# the slow ones seem shorter than their kernels are.
run_gpu_chains() {
    rm -rf run
    LANEWAY_CUDA_LANES=1 LANEWAY_CPU_LANES=0 ranks 2 cases gpu-chains && laneway-trace check run >&2 || return
    print-events run | awk -F '[ =]' '
        { for (i = 2; i < NF; i += 2) field[$i] = $(i + 1) }
        $1 == "submit" { is_slow[field["task"]] = field["codelet"] == 0 }
        $1 == "done" {
            early += field["launched"] < finished
            short += is_slow[field["task"]] && field["end"] - field["start"] < 30000
            finished = field["finished"]
        }
        END { print early, short }'
}

has_cupti() {
    grep -q 'CUPTI: yes' "$BUILD_DIR/config.log" || skip "needs a build with CUPTI"
}

@test "tasks share their carriers, and each kernel sees its own task" {
    (($(count_carriers) < 500))
    (($(STARPU_SCHED='' count_carriers) < 500))
}

@test "a scheduler that the user names gets every task" {
    for scheduler in lws eager dmda; do
        [[ $(STARPU_SCHED=$scheduler count_carriers) == 1000 ]]
    done
}

@test "tasks with scratch space go to StarPU, and lists resume some time after the last" {
    [[ $(count_carriers 10) == 1000 ]]
    carriers=$(count_carriers 1000)
    ((carriers >= 255 && carriers < 700))
}

@test "simulated: short kernels are launched back to back, and work outside the stream waits for them" {
    simulate_gpus 1
    has_cupti
    run -0 --separate-stderr run_gpu_chains
    ((${output% *} > 1000 && ${output#* } == 0))
    output=$stderr has_no_warning
}

@test "simulated: events time the kernels when another profiler has CUPTI, or a scheduler is named" {
    simulate_gpus 1
    SIMULATED_CUPTI=taken run -0 --separate-stderr run_gpu_chains
    [[ $output == "0 0" ]]
    STARPU_SCHED=eager run -0 --separate-stderr run_gpu_chains
    [[ $output == "0 0" ]]
}

@test "simulated: times that CUPTI loses draw a warning, and the run goes on" {
    simulate_gpus 1
    has_cupti
    SIMULATED_CUPTI=lossy run -0 run_gpu_chains
    [[ $(grep -c 'warning: CUPTI has lost the times' <<<"$output") == 1 ]]
}

@test "short kernels are launched back to back on a GPU, and work outside the stream waits for them" {
    needs_gpu
    has_cupti
    run -0 --separate-stderr run_gpu_chains
    ((${output% *} > 1000 && ${output#* } == 0))
    output=$stderr has_no_warning
    STARPU_SCHED=eager run -0 --separate-stderr run_gpu_chains
    [[ $output == "0 0" ]]
}
