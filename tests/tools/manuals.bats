#!/usr/bin/env bats
# The manuals tell the truth: their options are the programs', and their examples run.

load support

COMMON='--(output|threads|seed|quiet|help|options|version)( |$)'

programs() {
	basename -s .c "$ROOT"/tools/*.c | grep -vx pegbar
}

# Both of these print lines such as "-o --output FILE", sorted.
options_in_help() {
	"$1" --help | awk -F '  +' '/^(  -.,|     ) --/ { sub(/,/, "", $2); print $2 }' | sort
}

# The page of impostor refers to that of trace for the options that they share.
own_options() {
	comm -23 <(options_in_help "$1") <([[ $1 != impostor ]] || options_in_help trace)
}

options_in_page() {
	awk '/^\.It Fl .*\\-/ {
		gsub(/\\&/, ""); gsub(/\\-/, "-"); sub(/^\.It /, ""); sub(/ , /, " "); gsub(/Fl /, "-")
		sub(/ (Op|Ar|Cm|Sy|Li) .*/, " VALUE")
		print
	}' "$1" | sort
}

# A page may name or spell out a value as it likes.
hide_values() {
	sed -E 's/(--[^ ]+) .*/\1 VALUE/'
}

# examples PAGE: the literal blocks under EXAMPLES, or in section 7 those after a `.\" run` line.
examples() {
	awk '
		/^\.Sh / { listed = $2 == "EXAMPLES" && FILENAME !~ /\.7$/ }
		/^\.Ed/ { inside = 0 }
		inside && !/^\.\\"/ {
			gsub(/\\&/, ""); gsub(/\\-/, "-"); gsub(/\\\(aq/, "\047"); gsub(/\\\(dq/, "\"")
			gsub(/\\\(ga/, "`"); gsub(/\\\(ha/, "^"); gsub(/\\\(ti/, "~"); gsub(/\\(e|\(rs)/, "\\")
			print
		}
		/^\.Bd .*-literal/ { inside = listed || marked }
		{ marked = $0 == ".\\\" run" }
	' "$1"
}

# run_examples PAGE: runs them as one script, in a folder of their own.
run_examples() (
	cd "$(mktemp -d -p .)" || exit
	cp "$EXAMPLES/walk.bvh" "$EXAMPLES/ball.scene" .
	examples "$1" >../examples.sh
	env -u MAKEFLAGS -u MAKELEVEL bash -e -o pipefail -x ../examples.sh </dev/null >../examples.out
)

@test "every program has a page with examples, and a line in pegbar(1) and the README" {
	diff <(programs | sort) <(basename -s .1 "$ROOT"/man/pegbar-*.1 | sed s/^pegbar-// | sort)
	for program in $(programs); do
		echo "$program"
		grep -qx ".It Xr pegbar-$program 1" "$ROOT/man/pegbar.1"
		grep -qF "(man/pegbar-$program.1)" "$ROOT/README.md"
		[[ -n $(examples "$ROOT/man/pegbar-$program.1") ]]
	done
}

@test "each page lists just the options in its program's help" {
	for program in $(programs); do
		diff -u --label "$program --help" --label "pegbar-$program.1" \
			<(own_options "$program" | grep -vE -e "$COMMON" | hide_values) \
			<(options_in_page "$ROOT/man/pegbar-$program.1")
	done
}

@test "pegbar(1) lists the common options and its own" {
	for program in $(programs); do
		{ options_in_help pegbar && options_in_help "$program" | grep -E -e "$COMMON"; } |
			hide_values | sort -u | diff - <(options_in_page "$ROOT/man/pegbar.1")
	done
}

@test "the pages refer only to pages of ours that exist" {
	local name section

	while read -r _ name section; do
		ls "$ROOT/man/$name.$section"
	done < <(grep -ohE 'Xr pegbar[a-z-]* [1-8]' "$ROOT"/man/*.[1-8] | sort -u)
}

@test "the examples in every page run" {
	local page broken=()

	for page in "$ROOT"/man/*.[1-8]; do
		run_examples "$page" 2>log || { tail log && broken+=("${page##*/}"); }
	done
	echo "broken: ${broken[*]}"
	((${#broken[@]} == 0))
}

@test "examples are picked by section or by mark, and a failure inside a pipeline is noticed" {
	cat >page.1 <<-'EOF'
		.Sh DESCRIPTION
		.Bd -literal
		prose
		.Ed
		.Sh EXAMPLES
		.Bd -literal -offset indent
		printf \(aqa\en\(aq \e
		\&./b
		.Ed
	EOF
	[[ $(examples page.1) == $'printf \'a\\n\' \\\n./b' ]]
	cp page.1 page.7
	printf '%s\n' '.\" run' '.Bd -literal' 'false | cat' true .Ed >>page.7
	[[ $(examples page.7) == $'false | cat\ntrue' ]]
	run -0 run_examples "$PWD/page.1"
	run -1 run_examples "$PWD/page.7"
}
