# laneway-run --top, with the real dashboard in tmux.
# shellcheck disable=SC2016,SC2154
load ../support/common

setup() {
    # It talks until it is told to end.
    install /dev/stdin talker <<'END'
#!/bin/sh
echo "early result"
echo "early complaint" >&2
echo $$ >talker.pid
until [ -e finish ]; do sleep 0.05; done
echo "late result"
exit 3
END
}

teardown() {
    touch finish
    [ ! -e socket ] || terminal kill-server || true
}

terminal() {
    tmux -S socket -f /dev/null "$@"
}

shows() {
    terminal capture-pane -p | grep -q "$1"
}

in_dashboard() {
    [ "$(terminal display-message -p '#{alternate_on}')" = 1 ]
}

has_ended() {
    [[ $(ps -o state= -p "$(<talker.pid)") != [RSD] ]]
}

start() {
    needs tmux
    terminal new-session -d -x 100 -y 30 bash -c "trap : INT; $1"'; echo "status $?"; sleep 100'
    eventually 30 test -s talker.pid
    eventually 30 in_dashboard
}

@test "the program's output waits for the dashboard to close, and stays in the run directory" {
    mkdir run
    touch run/traces.otf2
    start "laneway-run --clients 0 --top --trace run ./talker"
    run ! shows early
    touch finish
    eventually 30 shows "status 3"
    run ! in_dashboard
    shows "early result"
    shows "early complaint"
    [ "$(<run-2/program.stdout)" = $'early result\nlate result' ]
}

@test "quitting the dashboard leaves the job running, and its streams apart" {
    start "laneway-run --clients 0 --top ./talker >results"
    terminal send-keys q
    eventually 30 shows "early complaint"
    run ! has_ended
    touch finish
    eventually 30 shows "status 3"
    [ "$(<results)" = $'early result\nlate result' ]
}

@test "Ctrl-C ends the job and keeps its output" {
    start "laneway-run --top ./talker"
    eventually 30 grep -qr "early result" --include program.stdout .
    terminal send-keys C-c
    eventually 30 shows "status [1-9]"
    shows "early result"
    eventually 30 has_ended
}

@test "losing the terminal ends the job" {
    start "laneway-run --top ./talker"
    terminal kill-server
    eventually 30 has_ended
}

@test "without a terminal the job runs all the same" {
    run -0 --separate-stderr setsid --wait laneway-run --clients 0 --top echo result
    [ "$output" = result ]
    [[ $stderr == *"--top needs a terminal"* ]]
}
