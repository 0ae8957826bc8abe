# shellcheck shell=bash
# Completion for loopscope. Commands and options are read from its --help.

_loopscope() {
    local program=$1 word=$2 before=$3 choices
    if [ "$COMP_CWORD" = 1 ]; then
        choices="--help --version $("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
    elif [ "$before" = --data ]; then
        compopt -o dirnames +o default 2>/dev/null
        return 0
    elif [[ $word == -* && " ${COMP_WORDS[*]:0:COMP_CWORD} " != *' -- '* ]]; then
        choices=$("$program" help "${COMP_WORDS[1]}" 2>/dev/null | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    elif [ "${COMP_WORDS[1]}" = tokens ]; then
        choices='view edit'
    else
        return 0
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _loopscope loopscope
