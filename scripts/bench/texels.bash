# A frame of the lawn as texels, beside its real blades at the same error; and with 100 times as many.
# shellcheck shell=bash disable=SC2154 # run sets the variables

simulate --frames 13 "$EXAMPLES/lawn.scene" -o lawn.scene
shot='trace -s 320x180 -r 12 --format ppm'

# error_of OPTION...: the root of the mean square difference from truth.ppm, in codes.
error_of() {
	$shot "$@" lawn.scene | tail -c $((3 * 320 * 180)) | od -An -v -w1 -tu1 | paste - truth |
		awk '{ sum += ($1 - $2) ^ 2 } END { print sqrt(sum / NR) }'
}

$shot --texels geometry --samples 256 lawn.scene | tail -c $((3 * 320 * 180)) | od -An -v -w1 -tu1 >truth
ours=$(error_of --samples 1)
report "error at one ray a pixel" "$ours" codes
report "  that of the blades" "$(error_of --texels geometry --samples 1)" codes

# The most rays that still leave the blades with more error, so that the ratio is not flattered.
rays=1
for more in 2 4 6 8 12 16 24 32; do
	awk -v theirs="$(error_of --texels geometry --samples "$more")" -v ours="$ours" 'BEGIN { exit theirs < ours }' || break
	rays=$more
done
report "rays at which the blades are still worse" "$rays" "a pixel"
measure "$shot --samples 1 lawn.scene"
texels=$CPU
report "a frame at 320x180" "1000 * $texels" "CPU ms"
measure "$shot --texels geometry --samples $rays lawn.scene"
report "the blades at those rays, over that" "$CPU / $texels" times

measure 'trace -s 1280x720 -r 12 --samples 1 lawn.scene'
texels=$CPU
report "a frame at 1280x720" "$texels" "CPU s"
sed '/^texels/s/height=0.14/height=0.014 size=0.0082/' "$EXAMPLES/lawn.scene" | simulate --frames 13 -o fine.scene
measure 'trace -s 1280x720 -r 12 --samples 1 fine.scene'
report "100 times the blades, a tenth as long, over that" "$CPU / $texels" times
sed '/^texels/s/$/ size=0.0082/' "$EXAMPLES/lawn.scene" | simulate --frames 13 -o dense.scene
measure 'trace -s 1280x720 -r 12 --samples 1 dense.scene'
report "  as long as before" "$CPU / $texels" times
sed 's/steps=220/steps=1024/; /^texels/s/height=0.14/height=0.03/' "$EXAMPLES/lawn.scene" | simulate --frames 1 -o many.scene
measure 'trace -s 1280x720 --samples 1 many.scene'
report "  22 times, each texel on its own quad" "$CPU / $texels" times
