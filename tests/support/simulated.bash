# Simulated GPUs, under the CUDA build's own StarPU. `load ../support/simulated` after common, and call
# `simulate_gpus COUNT` in a test. It skips in a build without CUDA. See tests/simulated/simulator.h.
#
#   SIMULATED_MEMORY=48        MiB in each GPU. StarPU calibrates with a quarter of it, so less starts sooner.
#   SIMULATED_SLICES=N         MIG has divided each GPU into N slices
#   SIMULATED_ONLY_GPU=G       a control group lets the process open only that GPU
#   SIMULATED_EARLY_START=1    CUDA has started before main
#   SIMULATED_NVML_ERROR=N     NVML does not start, and gives that error
#   SIMULATED_CUDA_AWARE=1     MPI says that it takes GPU memory
#   SIMULATED_CUPTI=HOW        `taken` by another profiler, or `lossy`: it gives no records
#   gpu_use FILTER             a jq filter over an array of {rank, gpu, kept, peer_copies}, one for each context that a
#                              rank has had since the last call

simulate_gpus() {
    local library=$BUILD_DIR/tests/simulated/.libs/libsimulator.so driver=$BATS_TEST_TMPDIR/driver
    [[ -e $library ]] || skip "needs a CUDA build"
    export SIMULATED_GPUS=$1 SIMULATED_REPORT=$BATS_TEST_TMPDIR/gpu-use
    [[ ! -d $driver ]] || return 0
    mkdir "$driver"
    ln -s "$library" "$driver/libcuda.so.1"
    ln -s "$library" "$driver/libcupti.so.$(ldd "$BUILD_DIR/runtime/.libs/liblaneway.so" | sed -n 's/^.libcudart.so.\([0-9]*\) .*/\1/p')"
    ln -s "$library" "$driver/libnvidia-ml.so.1"
    export LD_PRELOAD=$library LD_LIBRARY_PATH=$driver${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    unset CUDA_VISIBLE_DEVICES
}

gpu_use() {
    jq -sc "sort_by(.rank, .gpu) | $1" "$SIMULATED_REPORT" && rm "$SIMULATED_REPORT"
}
