# Views at 720p from pictures of the terrace, also with a knot of few triangles and of many.
# shellcheck shell=bash disable=SC2154 # run sets the variables

terrace=$EXAMPLES/views/terrace.scene
trace -s 1280x720 "$terrace" -o left.gbuffer
trace -s 1280x720 "$terrace" - -o right.gbuffer <<<'set eye pos=0.8,1.25,5.2'
trace -s 1280x720 --layers 3 "$terrace" -o layers.gbuffer

# rate WHAT ARGUMENTS
rate() {
	measure "warp --frames 240 --format ppm $2"
	report "$1" "240 / $WALL" "frames a second"
}

rate "an orbit from one picture" '--move orbit left.gbuffer'
rate "between two pictures" '--at 0:1 left.gbuffer right.gbuffer'
rate "an orbit from three layers" '--move orbit layers.gbuffer'

for rings in 100 10000; do
	awk -v rings=$rings -v sides=50 -f "$BENCH/knot.awk" >knot.obj
	trace -s 1280x720 "$terrace" - -o $rings.gbuffer <<<'model knot file=knot.obj pos=0.8,1.2,1 scale=0.2'
done
measure 'warp --frames 120 --format ppm --move orbit 100.gbuffer'
few=$CPU
measure 'warp --frames 120 --format ppm --move orbit 10000.gbuffer'
report "CPU for a million triangles, over 10,000" "$CPU / $few" times
