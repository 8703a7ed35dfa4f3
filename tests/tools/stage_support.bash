# What the tests of stage share.
# shellcheck shell=bash disable=SC2016 # the quoted $ are awk's

WALK=$EXAMPLES/walk.bvh

# measure OPTION...: stages standard input into `staged`, and measures it into `table`.
measure() {
	stage "$@" >staged
	probe staged | awk -f "$BATS_TEST_DIRNAME/stage.awk" staged - >table
}

# every CONDITION: the table has rows, and all meet it.
every() {
	awk "!($1) { print; bad = 1 } END { exit bad || NR == 0 }" table
}

# value NAME KEY: as first given in `staged`.
value() {
	awk -v name="$1" -v key="$2=" '$2 == name || $1 == name {
		for (i = 2; i <= NF; i++)
			if (index($i, key) == 1) {
				print substr($i, length(key) + 1)
				exit
			}
	}' staged | tr , ' '
}

# paint JOINT: the materials of the capsules that hang from it.
paint() {
	grep "^capsule .* parent=$1 " staged | grep -o 'material=[^ ]*' | sort -u | cut -d/ -f2 | xargs
}

kinds() {
	awk '$1 != "set" && $2 ~ /^stage\// { print $1 }' | sort -u | xargs
}

# The walker, in a world with z up that does not say so.
walk_on_z() {
	animate --fps 15 "$WALK" | sed -e '/^world/s/.*/node tip rot=90,0,0/' \
		-e '/^joint Hips/s/$/ parent=tip/'
}

# The walker after one frame with its arms out, sunk into the ground far away.
walk_after_t_pose() {
	awk '/^Frames:/ { $2++ } { print } /^Frame Time:/ {
		getline row
		count = split(row, cells)
		printf "500 20 -300"
		for (i = 4; i <= count; i++)
			printf " 0"
		print "\n" row
	}' "$WALK"
}
