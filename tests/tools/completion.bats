#!/usr/bin/env bats
# What the tab key offers, in bash and in zsh.

load support

# in_bash WORD...: the offers for the last word.
in_bash() {
	local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMPREPLY

	# shellcheck source=../../scripts/completion/pegbar.bash
	source "$ROOT/scripts/completion/pegbar.bash"
	_pegbar "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}

# in_zsh LINE...: each as a real zsh leaves it after a tab.
in_zsh() {
	cat >setup.zsh <<-'EOF'
		fpath=($COMPLETION $fpath)
		autoload compinit && compinit -u -D
		keep() { print -r -- $BUFFER >>lines; BUFFER= }
		zle -N keep && bindkey -e '^T' keep
	EOF
	COMPLETION=$ROOT/scripts/completion timeout 60 zsh -f -s "$@" <<-'EOF'
		zmodload zsh/zpty
		zpty shell zsh -f -i
		zpty -w shell 'source setup.zsh; echo set$[1 + 1]'
		zpty -r shell text '*set2*'
		for line; do zpty -w -n shell "$line"$'\t\C-T'; done
		zpty -w shell 'echo done$[1 + 1]'
		zpty -r shell text '*done2*'
	EOF
	cat lines
}

@test "bash offers programs, verbs, options and their words, and leaves files to itself" {
	[[ $(in_bash pegbar ga) == 'gamma gamut' && $(in_bash pegbar --p) == --path ]]
	[[ $(in_bash pegbar npr p) == 'paint pencil' || $(in_bash pegbar npr p) == 'pencil paint' ]]
	[[ $(in_bash pegbar trace --sh) == --shutter && $(in_bash trace -s 9x9 --sh) == --shutter ]]
	[[ $(in_bash pegbar trace --mode '') == 'direct path cel flat wireframe' ]]
	[[ -z $(in_bash pegbar trace -o '')$(in_bash pegbar npr paint p)$(in_bash pegbar nothing --) ]]
}

@test "zsh completes the same, and files" {
	touch only.scene
	diff <(in_zsh 'pegbar tra' 'pegbar npr cart' 'pegbar trace --shu' 'pegbar trace --mode wi' 'pegbar trace -r 1:2 on') \
		<(printf 'pegbar %s \n' trace 'npr cartoon' 'trace --shutter' 'trace --mode wireframe' 'trace -r 1:2 only.scene')
}

@test "zsh can read the table of every program" {
	local lines

	mapfile -t lines < <(pegbar | awk '{ print "pegbar " $1 " --versi" }')
	diff <(in_zsh "${lines[@]}") <(printf '%son \n' "${lines[@]}")
}
