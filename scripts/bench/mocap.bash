# Motion capture to a film, beside POV-Ray on the same figure. CLIP=FILE measures your own.
# shellcheck shell=bash disable=SC2154 # run sets the variables

frames=150
clip=${CLIP:-$EXAMPLES/walk.bvh}
staged="animate --fps 30 --frames $frames ${clip@Q} | stage"

measure "$staged | trace -s 640x360 | movie -o film.mp4"
report "file to MP4, 640x360" "$frames / $WALL" "frames a second"
measure "$staged | trace -s 640x360"
ours="$CPU / $frames"
report "animate | stage | trace" "1000 * $ours" "CPU ms a frame"

if has_peer povray; then
	bash -c "$staged" >staged.scene
	probe -r 40 staged.scene | awk -f "$BENCH/povray.awk" staged.scene - >frame.pov
	measure "povray -D -V +W640 +H360 +A0.1 +FP +Oframe.ppm frame.pov"
	report "POV-Ray" "1000 * $CPU" "CPU ms a frame"
	report "POV-Ray's time over ours" "$CPU / ($ours)" times
fi
