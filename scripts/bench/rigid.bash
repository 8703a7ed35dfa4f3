# Stacks of unit boxes at 60 frames a second on one thread, beside Bullet.
# shellcheck shell=bash disable=SC2154 # run sets the variables

# columns SIDE: the centres of boxes that fall into so many columns squared, ten high.
columns() {
	awk -v side="$1" 'BEGIN { srand(1); for (i = 0; i < 10 * side ^ 2; i++)
		print 1.2 * (i % side) + 0.1 * rand(), 1 + 1.2 * int(i / side ^ 2), 1.2 * (int(i / side) % side) + 0.1 * rand() }'
}

# stack NAME FRAMES: simulates the boxes whose centres are in that file.
stack() {
	awk -v frames="$2" 'BEGIN { print "clip fps=60 frames=" frames + 1 "\nplane ground" }
		{ print "box b" NR " pos=" $1 "," $2 "," $3 "\nbody b" NR " mass=1" }' "$1" >"$1.scene"
	measure "simulate --no-sleep -j 1 $1.scene"
	ours=$CPU
	simulate --no-sleep "$1.scene" | probe -r "$2" | tail -n +3 | cut -f 4-6 >ends
}

# judge WHO START ENDS: how far the lowest box has sunk, and the last has strayed from where it should rest.
judge() {
	report "$1: the lowest box's centre sinks" "$(awk 'NR == 1 || $2 < low { low = $2 } END { print 500 - 1000 * low }' "$3")" mm
	[[ $2 != pyramid ]] || report "$1: the top box drifts" \
		"$(tail -n 1 "$3" | awk '{ print 1000 * sqrt($1 ^ 2 + ($2 - 19.5) ^ 2 + $3 ^ 2) }')" mm
}

# rival NAME FRAMES ITERATIONS SUBSTEPS
rival() {
	[[ -x bullet ]] || return 0
	measure "./bullet ${*:2} <$1 >ends"
	judge Bullet "$1" ends
	report "Bullet's CPU over ours" "$CPU / $ours" times
}

# shellcheck disable=SC2046 # the flags are several words
"${CXX:-c++}" -O2 "$BENCH/bullet.cpp" -o bullet $(pkg-config --cflags --libs bullet 2>/dev/null) 2>/dev/null ||
	echo "  (Bullet is not installed, so there is no comparison)"

columns 10 >thousand
stack thousand 300
thousand=$ours
report "1,000 boxes for 5 s, with reading and writing" "1000 * $ours" "CPU ms"
judge simulate thousand ends
rival thousand 300 10 1

columns 32 >many
stack many 300
report "10,240 boxes over 1,000" "$ours / $thousand" times

awk 'BEGIN { for (row = 0; row < 20; row++) for (i = 0; i < 20 - row; i++) print 1.05 * (i - (19 - row) / 2), 0.5 + row, 0 }' >pyramid
stack pyramid 600
report "a pyramid 20 high for 10 s" "1000 * $ours" "CPU ms"
judge simulate pyramid ends
rival pyramid 600 5 4
