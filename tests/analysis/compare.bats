# laneway-trace whatif and diff on synthetic runs.

load ../support/common
load checks

# predicts TOLERANCE DIR CHANGE...: the steady state that whatif predicts for `base` is DIR's.
predicts() {
    local tolerance=$1 real
    real=$(laneway-trace report --json "$2" | jq '.steady | .end_s - .start_s')
    laneway-trace whatif --json base "${@:3}" |
        holds "(.predictions[0].steady_s / $real - 1 | fabs) <= $tolerance and (.replayed_s / .measured_s - 1 | fabs) < 0.001"
}

@test "whatif predicts free dispatch" {
    synthesize base --barrier 4 --serve 1e5 --deliver 3e5
    synthesize free --barrier 4 --serve 0 --deliver 0
    predicts 0.001 free --free-dispatch
}

@test "whatif predicts another bandwidth and latency" {
    synthesize base --shape chain --bytes 1e6
    synthesize wide --shape chain --bytes 1e6 --bandwidth 1.25e10
    synthesize far --shape chain --bytes 1e6 --latency 3e6
    predicts 0.001 wide --bandwidth 100Gbit/s
    predicts 0.001 wide --bandwidth '12.5 GB/s'
    predicts 0.001 far --latency 3ms
}

@test "whatif predicts faster kernels, of all codelets or of one" {
    synthesize base --codelets 2 --name 'a=b'
    synthesize fast --codelets 2 --kernel 2.5e5
    synthesize half --codelets 2 --kernel 7.5e5
    predicts 0.001 fast --speedup 4x
    predicts 0.001 half --speedup 'a=b=2'
}

@test "whatif predicts another number of clients, up to the graph's width" {
    synthesize base --shape independent --clients 4 --tasks 800
    synthesize one --shape independent --clients 1 --tasks 800
    predicts 0.01 one --clients 1
    predicts 0.02 base --clients 16
}

@test "whatif tries a few changes by itself, and says how well it replays" {
    synthesize run
    run -0 laneway-trace whatif run
    said "replayed unchanged"
    said "free dispatch"
    said "tasks placed anew"
    said "4 clients"
    said "misses the measured steady state by"
}

@test "whatif refuses what it cannot answer" {
    synthesize run
    synthesize killed --killed 1e8
    synthesize empty --tasks 0
    run -1 laneway-trace whatif run --speedup wrok=2
    said 'has no codelet "wrok"'
    run -1 laneway-trace whatif killed
    said "cut short"
    run -1 laneway-trace whatif empty
    said "no tasks"
    for change in --clients=0 --clients=1.5 --speedup=0 --speedup=nan --bandwidth=10 --latency=-1us; do
        run -2 laneway-trace whatif run "$change"
        said "${change%=*} takes"
    done
}

@test "diff explains a difference by cause" {
    synthesize before --shape chain --tasks 100 --barrier 1
    synthesize after --shape chain --tasks 100 --barrier 1 --serve 1001000 --kernel 8e5
    laneway-trace diff --json before after | holds '.change | (.makespan_s | near(0.08))
        and (.critical_path_s | (.dispatch | near(0.1)) and (.compute | near(-0.02)) and (add | near(0.08)))'
    run -0 laneway-trace diff before after
    said "80.0 ms longer"
    said "most of all from dispatch"
    said "work 100 100 1.00 ms 800 us -200 us -20.0 ms"
    run -0 laneway-trace diff after before
    said "80.0 ms shorter"
    said "most of all from dispatch"
    run -0 laneway-trace diff before before
    said "None in the makespan"
}

@test "diff fails a script past a limit" {
    synthesize before --startup 0 --shutdown 0
    synthesize after --startup 0 --shutdown 0 --launch 205000
    synthesize killed --killed 1e8
    run -0 laneway-trace diff before after --max-slowdown 21 --max-overhead-rise 17
    run -0 laneway-trace diff after before --max-slowdown 0 --max-overhead-rise 0
    run -1 laneway-trace diff before after --max-slowdown 19%
    said "over the limit of 19%"
    run -1 laneway-trace diff before after --max-overhead-rise 16
    run -1 laneway-trace diff before killed --max-slowdown 10
    run -2 laneway-trace diff before
}
