# What the tests of simulate share. They load scene_support too.
# shellcheck shell=bash

# space RECORD...: a scene without gravity.
space() {
	scene 'world gravity=0' "$@"
}

calculate() {
	awk "BEGIN { printf \"%.9g\n\", $1 }"
}

# place NAME SECONDS [FPS]: where a node of the scene on standard input is by then.
place() {
	local fps=${3-100} frame

	frame=$(calculate "int($2 * $fps + 0.5)")
	simulate --fps "$fps" --frames $((frame + 1)) | cells 4-6 -n "$1" -r "$frame"
}

# highest NAME FROM TO: the greatest y that it has between those seconds.
highest() {
	simulate --fps 100 --frames "$(calculate "$3 * 100")" | probe -n "$1" |
		awk -v from="$2" 'NR > 1 && $2 >= from && (!seen++ || $5 > top) { top = $5 } END { print top }'
}

# tower COUNT: unit boxes b0, b1 and so on, one upon another.
tower() {
	awk -v count="$1" 'BEGIN { for (i = 0; i < count; i++) print "box b" i " pos=0," i + 0.5 ",0\nbody b" i }'
}
