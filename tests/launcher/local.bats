# laneway-run on one host.
# shellcheck disable=SC2016,SC2154
load ../support/common

AWKWARD=('two words' '' : --mca x y --help -- "it's" '"quoted"' '$HOME `id` \n *' $'line\nend' é $'\xff' ';' -np)

# Puts a program of that name and script first on PATH.
stand_in() {
    mkdir -p bin
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
    PATH=$PWD/bin:$PATH
}

@test "it starts a server and one client, or as many as asked for" {
    run -0 laneway-run printenv OMPI_COMM_WORLD_SIZE
    [ "$output" = $'2\n2' ]
    run -0 laneway-run --clients 4 -- printenv OMPI_COMM_WORLD_RANK
    [ "$(sort <<<"$output" | xargs)" = "0 1 2 3 4" ]
}

@test "ranks are unbound" {
    run -0 laneway-run -- grep Cpus_allowed_list /proc/self/status
    [ "$(uniq <<<"$output")" = "$(grep Cpus_allowed_list /proc/self/status)" ]
}

@test "one host uses shared memory only, unless the user chooses" {
    run -0 env -u OMPI_MCA_btl laneway-run printenv OMPI_MCA_btl
    [ "${lines[0]}" = self,vader ]
    OMPI_MCA_btl=self,tcp run -0 laneway-run printenv OMPI_MCA_btl
    [ "${lines[0]}" = self,tcp ]
}

@test "with no clients the program runs without mpirun, and keeps its input" {
    run -0 laneway-run --clients 0 -- sh -c 'echo "${OMPI_COMM_WORLD_SIZE-alone} $(cat)"' <<<input
    [ "$output" = "alone input" ]
}

@test "options become settings, and win over the environment" {
    LANEWAY_CPU_LANES=9 LANEWAY_GPU_SHARE=30 run -0 laneway-run --cpu-lanes 3 --cuda-lanes 0 --trace "my 'run'" -- \
        sh -c 'echo "$LANEWAY_CPU_LANES $LANEWAY_CUDA_LANES $LANEWAY_GPU_SHARE $LANEWAY_TRACE"'
    [ "${lines[0]}" = "3 0 30 my 'run'" ]
}

@test "arguments arrive whole, also through the command of --dry-run" {
    stand_in 'a=b program' 'printf "[%s]" "$@" >"seen${OMPI_COMM_WORLD_RANK-}"'
    printf '[%s]' "${AWKWARD[@]}" >expected
    laneway-run 'a=b program' "${AWKWARD[@]}"
    laneway-run --clients 0 'a=b program' "${AWKWARD[@]}"
    laneway-run --clients 2 --dry-run -- 'a=b program' "${AWKWARD[@]}" >plan
    cmp expected seen
    cmp expected seen0
    [ ! -e seen2 ]
    sh plan
    cmp expected seen2
}

@test "the program's exit status comes back" {
    run -7 laneway-run -- sh -c 'exit 7'
}

@test "clients are spread over the hosts, with the server on the first" {
    run -0 laneway-run --dry-run --hosts a,b,c true
    [[ $output == "mpirun -np 4 --host a,a,b,c "* ]]
    run -0 laneway-run --dry-run --hosts $'\xef\xbb\xbfa\r\nb\r\n' --clients 5 --server login true
    [[ $output == "mpirun -np 6 --host login,a,a,a,b,b "* ]]
    run -0 --separate-stderr laneway-run --dry-run --hosts a,b,c --clients 1 true
    [[ $output == "mpirun -np 2 --host a,a "* && $stderr == *"2 of the 3 hosts get no client, from b on"* ]]
}

@test "a Slurm allocation gives the hosts" {
    stand_in scontrol '[ "$*" = "show hostnames gpu[1-2]" ] && printf "gpu1\ngpu2\n"'
    SLURM_JOB_NODELIST='gpu[1-2]' run -0 laneway-run --dry-run true
    [[ $output == "mpirun -np 3 --host gpu1,gpu1,gpu2 "* ]]
    SLURM_JOB_NODELIST='gpu[' run -1 laneway-run --dry-run true
    [[ $output == *"scontrol could not list the allocation gpu["* ]]
    SLURM_STEP_NUM_TASKS=2 run -1 laneway-run true
    [[ $output == *"not under mpirun or srun"* ]]
}

@test "usage errors exit with 2 and name the cause" {
    while IFS='|' read -r options cause; do
        read -ra words <<<"$options"
        run -2 laneway-run "${words[@]}"
        [[ $output == *"$cause"* ]]
    done <<'END'
--clients 2|name a program
--clients two true|--clients takes a number
--cpu-lanes -1 true|--cpu-lanes takes a number
--cuda-lanes 99999999999999999999 true|--cuda-lanes takes a number
--hosts , true|names no host
--hosts a:2 true|repeat it or use --clients
--hosts a;b true|not a host name
--server=-oProxy true|not a host name
--clients 0 --hosts a true|takes no hosts
--trace= true|takes a directory
--top --trace off true|which is off
END
}

@test "a missing program, or a missing or foreign mpirun, is named" {
    run -1 laneway-run no-such-program
    [ "$output" = "laneway-run: no-such-program is not on PATH" ]
    touch data
    run -1 laneway-run ./data
    [ "$output" = "laneway-run: ./data is not an executable file" ]
    stand_in mpirun 'echo "HYDRA build details:"'
    run -1 laneway-run true
    [[ $output == *"/bin/mpirun is not Open MPI's"* ]]
    run -1 env PATH=/usr/lib "$BUILD_DIR/laneway-run" /bin/true
    [[ $output == *"mpirun is not on PATH"* ]]
}

@test "a job across hosts fails if mpirun has lost one, whatever mpirun's own status" {
    stand_in mpirun '[ "$1" != --version ] || exec echo "mpirun (Open MPI) 5.0"; echo "$SAYS" >&2; exit $STATUS'
    SAYS="PRTE has lost communication with a remote daemon." STATUS=0 run -1 --separate-stderr \
        laneway-run --no-check --hosts a true
    [ "$stderr" = "PRTE has lost communication with a remote daemon." ]
    SAYS="has lost nothing" STATUS=0 run -0 laneway-run --no-check --hosts a true
    SAYS="" STATUS=7 run -7 laneway-run --no-check --hosts a true
}

@test "a job across hosts keeps its terminal, and gets each signal once" {
    needs script
    stand_in mpirun '[ "$1" != --version ] || exec echo "mpirun (Open MPI) 5.0"
        trap "echo ended >>signals" INT TERM
        [ ! -t 2 ] || echo "on a terminal" >&2
        touch ready
        until [ -e signals ]; do sleep 0.05; done
        sleep 0.3'
    { eventually 20 test -e ready && printf '\3'; } |
        script --quiet --command "exec env --default-signal laneway-run --no-check --hosts a true" screen
    grep "on a terminal" screen
    [ "$(<signals)" = ended ]

    rm ready signals
    laneway-run --no-check --hosts a true 3>&- &
    eventually 20 test -e ready
    kill $!
    wait $!
    [ "$(<signals)" = ended ]
}
