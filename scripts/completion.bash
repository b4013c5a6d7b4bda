# shellcheck shell=bash
# Bash completion for lkctl and lkd. Commands, kinds and options come from --help, and names from the daemon.
# The helpers share _lkd_complete's variables.

# Offers the lines of standard input that fit. Not through `compgen -W`, which would expand what they hold.
_lkd_offer() {
    local line
    while IFS= read -r line; do
        [[ -z $line || $line != "$current"* ]] || COMPREPLY+=("$line")
    done
}

# _lkd_syntax HEADING: the lines under a heading of lkctl's help, without their summaries.
_lkd_syntax() {
    sed -En "/^$1:/,/^\$/ s/^  (([^ ]+ )*[^ ]+).*/\\1/p" <<<"$help"
}

# _lkd_names_before KEY COMMAND...: the names that lkctl lists just before that key, from the daemon that the line
# speaks of.
_lkd_names_before() {
    timeout 2 "$program" "${daemon[@]}" --json "${@:2}" 2>/dev/null | grep -o '"name": *"[^"\]*", *"'"$1" | cut -d '"' -f 4
}

_lkd_names() {
    _lkd_names_before '' "$@"
}

# Fills `placeholders`: for each option, what stands for its value, or nothing.
_lkd_read_options() {
    local line name pattern='^  (-., | {4})(--[a-z-]+(, --[a-z-]+)*)(=([^ ]+))?'
    while IFS= read -r line; do
        [[ $line =~ $pattern ]] || continue
        for name in ${BASH_REMATCH[1]//,/} ${BASH_REMATCH[2]//,/}; do
            placeholders[$name]=${BASH_REMATCH[5]}
        done
    done <<<"$help"
}

# Sorts the words before the cursor into `operands` and `daemon`, and leaves in `option` one that awaits its value.
# Bash has split --name=value into three words.
_lkd_read_words() {
    local word
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $word == = ]]; then
            continue
        elif [[ $option ]]; then
            [[ $option != --socket && $option != --gpu ]] || daemon+=("$option" "$word")
            option=
        elif [[ $word == -[!-]* || $word == --?* ]]; then
            [[ -z ${placeholders[$word]:-} ]] || option=$word
        else
            operands+=("$word")
        fi
    done
}

_lkd_values() {
    if [[ $option == --partition && $program == *lkctl ]]; then
        _lkd_names partition list
    else
        tr '|' '\n' <<<"${placeholders[$option]}" | grep -x '[a-z][a-z0-9-]*'
    fi
}

_lkd_operands() {
    local typed=${operands[*]:+${operands[*]} } syntax next
    case $typed in
    '-- ') compgen -c -- "$current" ;;
    'partition resize ' | 'partition delete ') _lkd_names partition list | grep -vx shared ;;
    'drop ') _lkd_names objects ;;
    'module unload ') _lkd_names_before file module list ;;
    'submit kernel ' | 'latency kernel ') _lkd_names_before axes kinds ;;
    *)
        _lkd_syntax Commands | while read -r syntax; do
            [[ $syntax == "$typed"* ]] || continue
            read -r next _ <<<"${syntax#"$typed"}"
            case $next in
            *KIND) _lkd_syntax Kinds | cut -d ' ' -f 1 ;;
            [[:lower:]]*) echo "$next" ;;
            esac
        done | sort -u
        ;;
    esac
}

_lkd_complete() {
    local program=${1/#\~\//$HOME/} current=$2 help option='' operands=() daemon=()
    local -A placeholders=()
    COMPREPLY=()
    help=$("$program" --help 2>/dev/null) || return 0
    _lkd_read_options
    _lkd_read_words
    if [[ ${operands[0]:-} == -- ]]; then
        _lkd_offer < <(_lkd_operands)
    elif [[ $option ]]; then
        _lkd_offer < <(_lkd_values)
    elif [[ $current == -* ]]; then
        _lkd_offer < <(printf '%s\n' "${!placeholders[@]}" | grep '^--' | sort)
    else
        _lkd_offer < <(_lkd_operands)
    fi
}

# Where nothing is offered, Bash offers files.
complete -o default -F _lkd_complete lkctl lkd
