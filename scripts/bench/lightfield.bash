# Views at 720p from a 5x5 light field of the chess scene, beside tracing them; and packing it.
# shellcheck shell=bash disable=SC2154 # run sets the variables

scene=$EXAMPLES/views/chess.scene
lightfield cameras --grid 5x5 --spacing 0.06 "$scene" | trace -s 1280x720 --format gbuffer >views
echo 'camera eye pos=3.03,1.72,8 look=0.35,0.62,0 fov=22' >ahead.scene

measure 'lightfield pack --grid 5x5 --ratio 118 -o chess.lf views'
report "packing 25 G-buffers at 118:1" "$CPU" "CPU seconds"
measure 'lightfield view --at 0.2,0.4:3.8,3.1 --frames 240 chess.lf'
report "a move across the grid, decoding included" "240 / $WALL" "frames a second"
report "  which is" "1000 * $CPU / 240" "CPU ms a frame"
view=$CPU
measure "trace -s 1280x720 '$scene'"
report "  and tracing one takes" "$CPU / ($view / 240)" "times that"
measure 'lightfield view --path ahead.scene --frames 120 chess.lf'
report "a camera in front of the grid" "1000 * $CPU / 120" "CPU ms a frame"
measure 'lightfield view --aperture 0.2 --focus 6:11 --frames 6 chess.lf'
report "a focus pull, at 64 rays a pixel" "1000 * $CPU / 6" "CPU ms a frame"
measure 'lightfield view --at 1,1 chess.lf'
report "one view from a cold start" "1000 * $CPU" "CPU ms"
