# Completion for Laneway's programs. It reads their --help, so it knows every option and sub-command.

_laneway_options() {
    "$@" --help 2>/dev/null | sed -nE 's/^ +(-., )?(--[a-z0-9-]+).*/\2/p'
}

_laneway_commands() {
    "$1" --help 2>/dev/null | sed -nE 's/^  ([a-z]+) .*/\1/p'
}

_laneway() {
    local current=$2 command=("${1/#\~/$HOME}") words='' i
    case ${1##*/} in
    laneway-run)
        for ((i = 1; i < COMP_CWORD; i++)); do
            if [[ ${COMP_WORDS[i]} == -- ]] && declare -F _command_offset >/dev/null; then
                _command_offset $((i + 1))
                return
            fi
        done
        [[ $3 != --hosts && $3 != --server ]] || words=$(compgen -A hostname)
        ;;
    laneway-trace)
        if ((COMP_CWORD == 1)); then
            words=$(_laneway_commands "${command[0]}")
        else
            command+=("${COMP_WORDS[1]}")
        fi
        ;;
    esac
    [[ $current != -* ]] || words=$(_laneway_options "${command[@]}")
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _laneway laneway-{lanes,nbody,nbody-mpi,run,top,trace}
