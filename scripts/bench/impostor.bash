# The flight over the town by each method, beside trace; then faster flights, and other towns.
# shellcheck shell=bash disable=SC2154,SC2034 # run sets and reads the variables

# against WHAT METHOD...: on baked.scene, once each, since they take long.
against() {
	local what=$1 TRIES=1 truth method

	shift
	measure 'trace baked.scene'
	truth=$CPU
	report "$what: trace" "1000 * $truth / $(grep -c '^end' baked.scene)" "CPU ms a frame"
	for method; do
		measure "impostor --method $method baked.scene"
		report "  its CPU over that of $method" "$truth / $CPU" times
	done
}

animate --frames 120 "$EXAMPLES/flyover.scene" >baked.scene
against "120 frames of the flight" hierarchy sprites priority layers
for fps in 8 4; do
	animate --fps $fps "$EXAMPLES/flyover.scene" >baked.scene
	against "all of it at $fps frames a second" hierarchy sprites priority
done
for lots in 4 48; do
	awk -v lots=$lots -f "$EXAMPLES/flyover.awk" | animate --frames 120 >baked.scene
	against "a town of $((lots * lots)) blocks, not 256" hierarchy
done
grep -v '^key eye' "$EXAMPLES/flyover.scene" | animate --frames 60 - "$BENCH/balloons.scene" >baked.scene
against "four balloons over the town, from a fixed camera" hierarchy layers
animate --fps 30 --frames 60 "$EXAMPLES/walk.bvh" | stage >baked.scene
against "a walker on a bare floor, followed" hierarchy sprites priority layers
