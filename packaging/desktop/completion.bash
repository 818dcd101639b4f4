# Completes commands, kinds of figure and options from the program's own help, and otherwise file names.
_tourlab() {
  local word=${COMP_WORDS[COMP_CWORD]} command=() help offered
  if ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} != -* ]]; then command=("${COMP_WORDS[1]}"); fi
  if ((COMP_CWORD > 2)) && [[ ${COMP_WORDS[1]} == figure ]]; then command+=("${COMP_WORDS[2]}"); fi
  help=$("$1" "${command[@]}" --help 2> /dev/null)
  if [[ $word == -* ]]; then
    offered=$(sed -En 's/^ {1,10}(-h, +)?(--[a-z-]+).*/\2/p' <<< "$help")
  else
    offered=$(sed -En '/^SUBCOMMANDS/,$ s/^  ([a-z-]+) .*/\1/p' <<< "$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offered" -- "$word")
}
complete -o default -F _tourlab tourlab
