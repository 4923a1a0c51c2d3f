load ../support/common
load helpers

RUN=(--bodies 40001 --steps 3 --dt 0.01 --json)

setup_file() {
    has_gpu || return 0
    LANEWAY_CPU_LANES=2 laneway-nbody "${RUN[@]}" --precision 64 --output cpu >cpu.json
}

setup() {
    needs_gpu
}

# matches_cpu TOLERANCE: compares the files `end` and `result`.
matches_cpu() {
    agree "$BATS_FILE_TMPDIR/cpu" end "$1"
    holds result ".energy_end | near($(jq .energy_end "$BATS_FILE_TMPDIR/cpu.json"); $1)"
}

@test "a CUDA lane matches the CPU in both precisions" {
    export LANEWAY_CUDA_LANES=1
    clients 1 "${RUN[@]}" --precision 64 --output end >result
    holds result '.cuda_lanes == 1 and .blocks == 1'
    matches_cpu 1e-13
    clients 1 "${RUN[@]}" --precision 32 --output end >result
    matches_cpu 1e-6
}

@test "two clients that share the GPU match the CPU" {
    LANEWAY_TRACE=trace LANEWAY_CPU_LANES=0 LANEWAY_CUDA_LANES=1 \
        clients 2 "${RUN[@]}" --precision 64 --blocks 4 --cyclic --output end >result
    matches_cpu 1e-13
    laneway-trace report trace --json >traced
    holds traced '[.lanes[] | select(.kind == "cuda" and .tasks >= 5 * 4)] | length == 2'
}

@test "CPU and CUDA lanes mixed match the CPU" {
    # Each of three lanes has 5 of the 15 pairs in each of 4 force evaluations.
    LANEWAY_TRACE=trace LANEWAY_CPU_LANES=2 LANEWAY_CUDA_LANES=1 \
        clients 1 "${RUN[@]}" --precision 32 --blocks 5 --cyclic --output end >result
    matches_cpu 1e-6
    laneway-trace report trace --json >traced
    holds traced '.codelets[] | select(.name == "force_fp32").kinds | .cpu.tasks == 40 and .cuda.tasks == 20'
}

@test "compute-sanitizer finds nothing" {
    needs compute-sanitizer
    for tool in memcheck racecheck initcheck; do
        compute-sanitizer --tool "$tool" --error-exitcode 1 force_test
    done
    LANEWAY_CPU_LANES=0 LANEWAY_CUDA_LANES=1 compute-sanitizer --error-exitcode 1 --report-api-errors no \
        laneway-nbody --bodies 1001 --steps 2 --blocks 3
}
