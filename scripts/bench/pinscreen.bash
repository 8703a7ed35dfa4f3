# The pin screen on 48 frames of a render at 720p, beside x264; and with ten times the pins.
# shellcheck shell=bash disable=SC2154 # run sets the variables

animate --fps 24 --frames 48 "$EXAMPLES/walk.bvh" | stage >walk.scene
trace -s 1280x720 walk.scene >clip.ppm

measure 'pinscreen --pins 424x238 --remanence 0.3 -s 1280x720 clip.ppm'
few=$CPU
report "100,000 pins at 720p" "1000 * $few / 48" "CPU ms a frame"
measure 'ffmpeg -v error -f ppm_pipe -i clip.ppm -pix_fmt yuv420p -c:v libx264 -f null -'
report "x264's CPU on the same frames, over ours" "$CPU / $few" times
measure 'pinscreen --pins 1341x753 --remanence 0.3 -s 4048x2278 clip.ppm'
report "a million at the same pixels a pin, over 100,000" "$CPU / $few" times

# Reading pictures does not grow with the pins, but all the work on a scene does.
measure 'pinscreen --pins 424x238 --remanence 0.3 -s 1280x720 walk.scene'
few=$CPU
report "100,000 pressed by a scene" "1000 * $few / 48" "CPU ms a frame"
measure 'pinscreen --pins 1341x753 --remanence 0.3 -s 4048x2278 walk.scene'
report "  a million, over that" "$CPU / $few" times
measure 'pinscreen --pins 424x238 --preset water -s 1280x720 clip.ppm'
report "100,000 as water" "1000 * $CPU / 48" "CPU ms a frame"
