# A second from each end of a long bake of cloth, as chunks and by -r.
# shellcheck shell=bash disable=SC2154 # run sets the variables

simulate --frames 1800 "$EXAMPLES/flag.scene" >baked.scene
measure 'sceneconv --chunk 30 --lead -o %d.scene baked.scene'
report "cutting a minute of a flag into chunks" "$CPU" "CPU seconds"
for first in 0 1770; do
	measure "trace -s 160x90 -r $first: $first.scene"
	report "30 frames from $first, as a chunk" "1000 * $CPU" "CPU ms"
	measure "trace -s 160x90 -r $first:$((first + 29)) baked.scene"
	report "  and from the whole bake" "1000 * $CPU" "CPU ms"
done
