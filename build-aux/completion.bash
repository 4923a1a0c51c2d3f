# Completion for Laneway's programs. It reads their --help, so it knows every option and sub-command.

_laneway_options() {
    "$@" --help 2>/dev/null | sed -nE 's/^  (-., |    )(--[[:alnum:]-]+).*/\2/p'
}

_laneway_commands() {
    "$1" --help 2>/dev/null | sed -nE 's/^  ([a-z]+) .*/\1/p'
}

# What may follow a word, where that is not a file.
_laneway_values() {
    case $1 in
    --hosts | --server) compgen -A hostname ;;
    --format) echo perfetto paje csv dot ;;
    --output-format) echo table csv tipsy tipsy-big tipsy-little ;;
    --page) echo overview lanes timeline transfers overhead ;;
    --precision) echo 32 64 ;;
    plot) echo breakdown scaling timeline ;;
    esac
}

_laneway() {
    local current=$2 previous=$3 command=("${1/#\~/$HOME}") words i
    # bash makes three words of --format=csv.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    words=$(_laneway_values "$previous")
    case ${1##*/} in
    laneway-run)
        for ((i = 1; i < COMP_CWORD; i++)); do
            if [[ ${COMP_WORDS[i]} == -- ]] && declare -F _command_offset >/dev/null; then
                _command_offset $((i + 1))
                return
            fi
        done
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

complete -o default -F _laneway laneway-{lanes,nbody,nbody-mpi,nbody-study,run,top,trace}
