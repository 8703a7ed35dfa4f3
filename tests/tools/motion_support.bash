# What the tests of paths, clips and formulas share.
# shellcheck shell=bash

# moved FIELDS NAME ARGUMENT...: those columns of probe's rows for the node, after animate.
moved() {
	animate "${@:3}" | cells "$1" -n "$2"
}

# fails WORDS RECORD...: animate fails on this scene, s, with one line holding WORDS.
fails() {
	scene "${@:2}" >s
	refuses 1 "$1" animate s -o out
	[[ ! -e out ]]
}

# axis X,Y,Z NAME FILE: where that axis of the node points in the world, a number a line.
axis() {
	cells 4-6 -n tip "$3" <(scene "node tip parent=$2 pos=$1") >tips
	cells 4-6 -n "$2" "$3" | cat tips - | awk '
		NR == 1 { split($0, tip) } NR == 2 { for (i = 1; i <= NF; i++) print tip[i] - $i }'
}

# spread: how far the greatest of the numbers that it reads is above the least, as a share of it.
spread() {
	sort -g | awk 'NR == 1 { least = $1 } END { print $1 / least - 1 }'
}
