# Real runs. A busy machine stretches any row, so each planted delay is only asserted to be there.

load ../support/common
load ../support/hosts
load checks

setup() {
    needs workload
}

# record DIR CLIENTS PROGRAM...
record() {
    laneway-run --clients "$2" --cpu-lanes 1 --cuda-lanes 0 --trace "$1" -- "${@:3}"
}

# record_delayed SETTING PROGRAM...: a sanitizer's library would have to come first.
record_delayed() {
    record run 1 env ASAN_OPTIONS="${ASAN_OPTIONS-}:verify_asan_link_order=0" \
        LD_PRELOAD="$BUILD_DIR/tests/analysis/.libs/delays.so" "$@"
}

# has DIR CAUSE SECONDS: the row of the critical path has at least 90% of them.
has() {
    report_holds "$1" ".steady.critical_path_s | .$2 >= 0.9 * $3"
}

@test "a delay in the program is application time" {
    record run 1 workload --steps 10 --wait 1 --think 50000
    has run application 0.5
    report_holds run 'any(.findings[]; .name == "starved") and (.iterations | length) == 10'
}

@test "a delay where nothing watches is unexplained, and says before which task" {
    record_delayed DELAY_LANE=200000 workload --steps 5
    # Of that second, a stall of the client's communication thread at the same time would take its share.
    has run unexplained 0.3
    report_holds run 'any(.findings[]; .name == "unexplained" and .object.kind == "task"
        and (.source.label | startswith("workload.c:")))'
}

@test "a delay in sending commands is dispatch time, which whatif can take away" {
    record_delayed DELAY_DISPATCH=50000 workload --steps 10 --wait 1
    # Where a client waits for its core meanwhile, that has its share.
    report_holds run '.steady.critical_path_s | .dispatch + .throttle >= 0.45 and .dispatch >= 0.25'
    laneway-trace whatif --json --free-dispatch run | holds '.replayed_s - .predictions[0].makespan_s >= 0.45'
}

@test "a slow lane is compute time, and is named" {
    record run 2 workload --steps 12 --pin 1 --slow 100000
    has run compute 0.6
    # shellcheck disable=SC2016
    report_holds run '.makespan_s as $length | (.critical_path_s | add | near($length)) and (.lane_time_s | add | near(2 * $length))
        and any(.findings[]; .name == "straggler" and (.evidence | startswith("Lane 0 ")))
        and .bytes.client_to_client == 11 * 1024'
}

# In the next two, one chain of kernels runs from the first task to the last.
@test "the critical path leads through results that start home unasked" {
    record run 2 workload --steps 10 --width 2 --pin 1 --kernel 20000 --bytes 4000000
    has run compute 0.2
    report_holds run '.data.purposes.early.bytes >= 4000000'
}

@test "the critical path leads through the work that a full client waited for" {
    LANEWAY_MEMORY=48M record run 1 gallery-program too_large faulty
    has run compute 0.8
    report_holds run '.ranks[1] | .evictions == 39 and .shortages.count > 0
        and .memory.peak.replica_bytes <= .memory.allowance_bytes'
    # The replay has to send the evicted blocks again, so that only free transfers make it much shorter.
    laneway-trace whatif --json run | holds '[.predictions[].steady_s] | .[1] < .[0]'
}

@test "a limited link is network time" {
    hosts_start 2
    hosts_limit 40mbit
    on_host alpha laneway-run --hosts "$HOSTS" --cpu-lanes 1 --cuda-lanes 0 --trace run -- \
        workload --steps 4 --pin 1 --bytes 1000000
    hosts_stop
    has run network 0.8
    report_holds run 'any(.findings[]; .name == "slow_link") and .clock_error_s > 0'
}

@test "a delay in host-GPU copies is device_copy time" {
    needs_gpu
    laneway-run --clients 1 --cpu-lanes 1 --cuda-lanes 1 --trace run -- env DELAY_COPY=50000 DELAY_COPY_BYTES=100000 \
        LD_PRELOAD="$BUILD_DIR/tests/analysis/.libs/delays.so" workload --steps 10 --pin 1 --bytes 100000
    has run device_copy 0.45
}

@test "more lanes than cores are found" {
    taskset -c "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" \
        laneway-run --clients 2 --cpu-lanes 2 --cuda-lanes 0 --trace run -- workload --steps 4 --width 8 --kernel 20000
    report_holds run 'any(.findings[]; .name == "oversubscribed" and (.evidence | contains("4 lanes on 1 core,")))'
}

@test "the cores of clients that divide a host add up, and those that they share count once" {
    for clients in 2 3; do
        env -u HWLOC_COMPONENTS HWLOC_THISSYSTEM=0 HWLOC_SYNTHETIC="core:2 pu:1" laneway-run --clients "$clients" \
            --cpu-lanes 3 --cuda-lanes 0 --trace "run$clients" -- workload --steps 4 --width 9 --kernel 20000
        report_holds "run$clients" "any(.findings[].evidence; contains(\"$((3 * clients)) lanes on 2 cores,\"))"
    done
}

@test "a program that runs alone is reported and replayed" {
    LANEWAY_TRACE=run LANEWAY_CPU_LANES=1 LANEWAY_CUDA_LANES=0 workload --steps 10 --width 3
    report_holds run '.tasks == 30 and .lane_time_s.compute >= 0.059'
    report_holds run '.critical_path_s.compute >= 0.03'
    laneway-trace whatif --json --speedup 2 run | holds '.replayed_s - .predictions[0].makespan_s >= 0.01'
    run -1 laneway-trace whatif --clients 2 run
    said "ran without clients"
}
