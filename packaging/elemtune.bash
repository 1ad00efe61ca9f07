# bash completion for elemtune. It asks the command itself, so it never falls behind.

_elemtune_names() { # "op" or "dtype"
    local column=1
    [[ $2 == dtype ]] && column=2
    "$1" list 2>/dev/null | awk -v column=$column 'NR > 1 && !seen[$column]++ { print $column }'
}

_elemtune() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices=
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$program" --help | awk '/^  [a-z]/ { print $1 }')"
    elif [[ $word == -* ]]; then
        choices=$("$program" "$command" --help 2>/dev/null | awk '/^  --/ { print $1 }')
    elif [[ $previous == --op || $previous == --dtype ]]; then
        local earlier=${word%"${word##*,}"}
        choices=$(_elemtune_names "$program" "${previous#--}" | awk -v earlier="$earlier" '{ print earlier $0 }')
    elif [[ $previous == --tier ]]; then
        choices="accurate fast reproducible"
    elif [[ $previous == --device ]]; then
        choices="cpu cuda offload"
    elif [[ $command == explain ]] && ((COMP_CWORD == 2)); then
        choices=$(_elemtune_names "$program" op)
    elif [[ $command == explain ]] && ((COMP_CWORD == 3)); then
        choices=$(_elemtune_names "$program" dtype)
    fi
    COMPREPLY=()
    local choice
    for choice in $choices; do
        [[ $choice == "$word"* ]] && COMPREPLY+=("$choice")
    done
    return 0
}

complete -o default -F _elemtune elemtune
