# Completion of grouser's commands and options for bash. They are read from its --help, so they cannot go stale.

_grouser() {
    local program=$1 word=$2 before=$3 command=${COMP_WORDS[1]} choices=
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        choices="$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p') --help --version"
    elif [[ $before == --up ]]; then
        choices="x y z -x -y -z"
    elif [[ $word == -* ]]; then
        choices=$("$program" help "$command" 2>/dev/null | sed -n 's/^  [-a-zA-Z, ]\{4\}\(--[a-z-]*\).*/\1/p')
    elif [[ $command == scene && $COMP_CWORD == 2 ]]; then
        choices="new add set move remove rename focus"
    elif [[ $command == query && $COMP_CWORD == 3 ]]; then
        choices="ray sweep overlap"
    fi
    # With no match, bash goes on to file names.
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _grouser grouser
