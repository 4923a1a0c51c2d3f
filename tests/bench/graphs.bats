load ../support/common

compare() {
    "$SOURCE_DIR/tests/bench/compare" --clients 2 --lanes 1 --width 4 --steps 10 --repeats 1 --rounds 1 --lengths 0 50 "$@"
}

@test "every graph gives the sequential result on Laneway, over shared memory and TCP" {
    run -0 compare --parts shm tcp --engines Laneway
    [ "$(grep -c ' Laneway .*%' <<<"$output")" = 8 ]
}

@test "every graph gives the sequential result on StarPU-MPI" {
    needs graphs-starpu-mpi
    SCRATCH_DIR=$PWD run -0 compare --parts shm --engines StarPU-MPI
    [ "$(grep -c ' StarPU-MPI .*%' <<<"$output")" = 4 ]
    # Each of the two ranks has a calibration of its own.
    [ "$(find . -name '*.config' -printf '%f\n' | sort -u | wc -l)" = 2 ]
}

@test "every graph gives the sequential result on hand-written MPI, with small and large messages" {
    for bytes in 8 100000; do
        run -0 compare --parts shm --engines MPI --clients 3 --width 7 --bytes "$bytes"
        [ "$(grep -c ' MPI .*%' <<<"$output")" = 4 ]
    done
}

@test "the stencil gives the sequential result on a CUDA lane" {
    needs_gpu
    run -0 compare --parts cuda --engines Laneway
    [[ $output == *"1 x 1 CUDA lanes"* ]]
}
