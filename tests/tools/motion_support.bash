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

# walk_as_points [FACTOR [UP]]: the example walk as nodes that never turn, with its numbers
# multiplied by the factor and its true size kept.
walk_as_points() {
	sceneconv "$EXAMPLES/walk.bvh" | awk '$1 == "joint" || $1 == "node"' >tree
	animate --fps 30 "$EXAMPLES/walk.bvh" | probe | awk -v factor="${1:-1}" -v up="${2:-y}" '
		BEGIN { print "world unit=" 0.01 / factor, "up=" up; print "clip fps=30" }
		NR == FNR { if ($3 ~ /^parent=/) parent[$2] = substr($3, 8); next }
		FNR > 1 {
			p = parent[$3]; x[$3] = factor * $4
			y[$3] = factor * (up == "y" ? $5 : -$6); z[$3] = factor * (up == "y" ? $6 : $5)
			pos = sprintf("pos=%.9g,%.9g,%.9g", x[$3] - x[p], y[$3] - y[p], z[$3] - z[p])
			if ($1 == 0) print "node", $3, pos, p ? "parent=" p : ""
			print "key", $3, "time=" $2, pos, "interp=linear"
		}' tree -
}
