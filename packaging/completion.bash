# Completes commands, options and their choices from the program's own help; anything else is a file.
_bonetrack() {
  local word=$2 before=$3 words=
  if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
    words=$("$1" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z][a-z]*\).*/\1/p')
  elif [[ $word == -* ]]; then
    words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-h,\)\{0,1\}\(--[a-z-]*\).*/\2/p')
  elif [[ $before =~ ^--[a-z-]+$ ]]; then
    words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n "s/^  $before [^{ ]*{\([^}]*\)}.*/\1/p" | tr , ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _bonetrack bonetrack
