# What the tests of particles share. They load scene_support and physics_support too.
# shellcheck shell=bash

# after SECONDS [FPS]: the scene on standard input, simulated for so long, in decimals.
after() {
	local fps=${2-60}

	animate --fps "$fps" --frames "$(calculate "int($1 * $fps + 1.5)")" | simulate --plain
}

# latest NAME KEY [WIDTH]: the last array of that key in a stream, WIDTH numbers to a line.
latest() {
	awk -v name="$1" -v key="$2=" -v width="${3-3}" '
		$2 == name { for (i = 3; i <= NF; i++) if (index($i, key) == 1) text = substr($i, length(key) + 1) }
		END {
			count = text == "\"\"" ? 0 : split(text, numbers, ",")
			for (i = 1; i <= count; i++)
				printf "%s%s", numbers[i], i % width ? " " : "\n"
		}'
}

# points: x, y and z of each of the particles named p, at the end of a stream.
points() {
	latest p points
}

# mean FORMULA: of an awk formula in x, y and z, over such lines.
mean() {
	awk "{ x = \$1; y = \$2; z = \$3; sum += ($1) } END { if (NR) printf \"%.9g\n\", sum / NR }"
}

# extremes FORMULA: its least and greatest.
extremes() {
	awk "{ x = \$1; y = \$2; z = \$3; v = ($1) }
		NR == 1 || v < low { low = v } NR == 1 || v > high { high = v } END { print low, high }"
}

# tank WIDTH DEPTH: a floor and four walls, around the origin.
tank() {
	scene 'plane floor' "plane left pos=-$(calculate "$1 / 2"),0,0 rot=0,0,-90" \
		"plane right pos=$(calculate "$1 / 2"),0,0 rot=0,0,90" \
		"plane back pos=0,0,-$(calculate "$2 / 2") rot=90,0,0" \
		"plane front pos=0,0,$(calculate "$2 / 2") rot=-90,0,0"
}
