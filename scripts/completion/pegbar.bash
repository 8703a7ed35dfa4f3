# Completion in bash, from each program's own table of options.
# For the programs' bare names too:  complete -o default -F _pegbar trace animate ...
# shellcheck shell=bash

_pegbar() {
	local command=("$1") first=1 words

	if [[ ${1##*/} == pegbar ]]; then
		command+=("${COMP_WORDS[1]}")
		first=2
	fi
	if ((COMP_CWORD >= first)); then
		words=$("${command[@]}" --options 2>/dev/null </dev/null |
			awk -F '\t' -v word="$2" -v before="$3" -v is_first=$((COMP_CWORD == first)) '
				$3 != "" && $3 !~ /^\[/ && ($1 == before || $2 == before) { valued = 1; choices = $4 }
				$1 ~ /^-/ ? word ~ /^-/ : is_first { names = names " " $1 }
				END { print valued ? choices : names }')
	elif [[ $2 == -* ]]; then
		words='--help --path --share --version'
	else
		words=$(command ls "$("$1" --path)" | grep -vx pegbar)
	fi
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}

complete -o default -F _pegbar pegbar
