# Drives programs in a tmux server of the test's own, and runs the payload for them to watch.

export LC_ALL=C.UTF-8
unset NO_COLOR COLUMNS LINES

terminal() {
    tmux -u -f /dev/null -S "$BATS_TEST_TMPDIR/tmux" "$@"
}

# open_screen WIDTH HEIGHT COMMAND ...: the command's id goes to the file `pid`, its status to `status`, and
# the terminal's modes to `modes-before` and `modes-after`.
open_screen() {
    rm -f pid status
    # A server that ended with its last session could still be there for the next, and take it along.
    # shellcheck disable=SC2016
    terminal set-option -s exit-empty off \; new-session -d -s top -x "$1" -y "$2" env TERM=xterm-256color bash -c '
        stty -g >modes-before
        bash -c "echo \$\$ >pid; exec \"\$@\"" - "$@"
        result=$?
        stty -g >modes-after
        echo $result >status
        exec sleep 600' - "${@:3}"
}

close_screen() {
    terminal kill-session -t top
}

screen() {
    terminal capture-pane -p -t top
}

press() {
    terminal send-keys -t top "$@"
}

resize() {
    terminal resize-window -t top -x "$1" -y "$2"
}

is_shown() {
    screen | grep -qE -- "$1"
}

# Waits until a line of the screen matches.
sees() {
    eventually 30 is_shown "$1" || {
        screen | grep . >&2
        return 1
    }
}

exits_with() {
    eventually 30 test -s status
    [[ $(<status) == "$1" ]]
}

is_gone() {
    [[ $(ps -o stat= -p "$1") != [^Z]* ]]
}

needs_runtime() {
    needs tui-payload
}

# Starts the payload's steps on one client with two lanes, into the directory `run`.
start_run() {
    needs_runtime
    LANEWAY_TRACE=run LANEWAY_CPU_LANES=2 LANEWAY_CUDA_LANES=0 "${MPIRUN[@]}" 2 tui-payload "$@" >run.log 2>&1 3>&- &
    job=$!
}

# signal_ranks SIGNAL [-n]: all of the run's ranks, or only the client.
signal_ranks() {
    pgrep -P "$job" "${@:2}" | xargs kill "-$1"
}

finish_run() {
    touch stop
    wait "$job"
}

# is_true EXPRESSION FILE ...: Python, with the files' JSON as a, b and so on.
is_true() {
    python3 -c 'import json, sys
names = dict(zip("abc", (json.load(open(path)) for path in sys.argv[2:])))
sys.exit(0 if eval(sys.argv[1], names) else f"not true: {sys.argv[1]} of {[names[n] for n in names if len(n) == 1]}")' "$@"
}

teardown() {
    terminal kill-server 2>/dev/null || true
    if [[ -n ${job-} ]] && kill "$job" 2>/dev/null; then
        wait "$job" || true
    fi
}
