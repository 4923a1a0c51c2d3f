# A job in the background, for tests that interfere with it. `load ../support/jobs` after common.
#
#   job_start COMMAND ...        its output goes to the file `said`, and $JOB is its process
#   job_signal NAME RANK ...     signals those ranks, on whichever test host they are
#   job_fails_within SECONDS     the job ends with a $JOB_STATUS other than 0, and all its processes with it

# A shell's background commands would otherwise ignore SIGINT.
job_start() {
    env --default-signal "$@" >said 2>&1 3>&- &
    JOB=$!
    JOB_PROCESSES=
}

descendants() {
    local child
    for child in $(pgrep -P "$1"); do
        echo "$child"
        descendants "$child"
    done
}

job_signal() {
    local process victims=() ranks="${*:2}"
    JOB_PROCESSES=$(descendants "$JOB")
    for process in $JOB_PROCESSES; do
        if grep -qzxE "OMPI_COMM_WORLD_RANK=(${ranks// /|})" "/proc/$process/environ"; then
            victims+=("$process")
        fi
    done
    ((${#victims[@]} == $# - 1))
    kill -s "$1" "${victims[@]}"
}

have_ended() {
    local process
    for process; do
        [[ $(ps -o state= -p "$process") != [RSDT] ]] || return
    done
}

job_fails_within() {
    # shellcheck disable=SC2046,SC2086
    eventually "$1" have_ended "$JOB" $JOB_PROCESSES $(descendants "$JOB") || { cat said && false; }
    cat said
    JOB_STATUS=0
    wait "$JOB" || JOB_STATUS=$?
    ((JOB_STATUS != 0))
}
