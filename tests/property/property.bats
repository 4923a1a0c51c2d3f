load ../support/common

setup() {
    export LANEWAY_TRACE=off LANEWAY_CUDA_LANES=0
}

# matches_model CLIENTS FIRST COUNT [OPTIONS]
matches_model() {
    run -0 ranks $(($1 + 1)) property "${@:2}"
    [[ $output == *"$3 seeds match the model"* ]]
    has_no_warning
}

unexercised_features() {
    sed -n 's/: 0$//p' <<<"$output" | xargs
}

@test "random programs match the model without clients, and exercise every feature" {
    matches_model 0 1 400
    [[ $(unexercised_features) == "" ]]
}

@test "random programs match the model with 1, 2, 3 and 5 clients" {
    for clients in 1 2 3 5; do
        matches_model "$clients" "${clients}000" 60
    done
}

@test "random programs match the model with the smallest window" {
    for clients in 0 2; do
        LANEWAY_WINDOW=1 matches_model "$clients" "1${clients}000" 60
    done
}

# With so small a bulk size, most handles are used in place, or go in several pieces.
@test "random programs match the model with their data in place, in pieces and over TCP" {
    export LANEWAY_BULK_SIZE=32
    matches_model 3 30000 40 --without large
    LANEWAY_SERVER_LANES=1 matches_model 1 31000 40 --without large
    over_tcp matches_model 2 32000 20 --without large
}

@test "random programs match the model with an allowance of a few handles" {
    export LANEWAY_MEMORY=1600 LANEWAY_BULK_SIZE=256
    LANEWAY_TRACE=run LANEWAY_IN_PLACE=0 matches_model 1 40000 60 --without large
    print-events run | grep -q '^eviction .* destination=0$'
    matches_model 2 41000 40 --without large
}

# The other tests have lists carry most tasks, and StarPU those around one with scratch space.
@test "random programs match the model with only lists, and with only StarPU's scheduler" {
    for clients in 0 3; do
        matches_model "$clients" "5${clients}000" 100 --without scratch
        STARPU_SCHED=lws matches_model "$clients" "6${clients}000" 60
    done
}

@test "a deferred task reads its part, though the program has since acquired a neighbour for writing" {
    matches_model 2 500395 1 --without scratch
}

@test "the trace of random programs is consistent" {
    LANEWAY_TRACE=run matches_model 2 20000 20
    laneway-trace check run
}

@test "features that are left out are not exercised" {
    matches_model 0 1 30 --without pin,plan
    [[ " $(unexercised_features) " == *" plan "*" pin "* ]]
    run -2 property 1 1 --without pins
    [[ $output == usage:* ]]
}
