load ../support/common

setup() {
    export LANEWAY_TRACE=run LANEWAY_CUDA_LANES=0 LANEWAY_CPU_LANES=1
}

@test "a kernel that crashes is named, with its lane, rank and host" {
    run ! ranks 3 cases signal "$(kill -l SEGV)"
    [[ $output == *"task 3 (doomed) crashed with a segmentation fault on cpu lane 1, rank 2 on $(hostname)"* ]]
}

@test "a client that is killed ends the job" {
    run ! ranks 3 cases signal "$(kill -l KILL)"
    [[ $output == *"rank 2"* ]]
}

@test "a frozen client is named, and the timeout ends the job with its trace" {
    LANEWAY_TIMEOUT=2 run ! ranks 3 cases signal "$(kill -l STOP)"
    [[ $output == *"warning: rank 2 on $(hostname) has been silent"* ]]
    [[ $output == *"error: rank 2 on $(hostname) has been silent for 2 s"* ]]
    laneway-trace recover run
    laneway-trace check run
}

@test "a kernel that merely runs long is no fault" {
    LANEWAY_TIMEOUT=2 run -0 ranks 2 cases long-task 3
    [[ $output != *error* ]]
}

@test "a program that ends without laneway_shutdown leaves a whole archive" {
    run -0 ranks 3 cases no-shutdown
    [[ $output == *"ended without calling laneway_shutdown"* ]]
    laneway-trace check run
}

@test "lanes that have rested take up work again" {
    run -0 --separate-stderr ranks 3 cases idle 1
    [[ $output == $'2 lanes\n2 lanes' ]]
}
