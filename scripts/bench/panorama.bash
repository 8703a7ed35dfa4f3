# Views and conversions of a 4096x2048 panorama beside ffmpeg's v360, a stitch and a walk.
# shellcheck shell=bash disable=SC2154 # run sets the variables

square=$EXAMPLES/views/square.scene
trace --projection equirectangular -s 4096x2048 "$square" >world.ppm
for ((i = 0; i < 12; i++)); do cat world.ppm; done >film.ppm

# beside WHAT FRAMES FILE OPTIONS FILTER
beside() {
	measure "panorama view $4 $3"
	local ours=$CPU

	report "$1" "1000 * $ours / $2" "CPU ms a frame"
	measure "ffmpeg -v error -f ppm_pipe -i $3 -vf v360=$5 -f image2pipe -c:v ppm -"
	report "  v360's CPU, over that" "$CPU / $ours" times
}

beside "720p views of a film" 12 film.ppm '--fov 60' e:flat:w=1280:h=720:h_fov=91.5:v_fov=60
beside "a still as a cube" 1 world.ppm '--to cube' e:c3x2
beside "a film as cubes" 12 film.ppm '--to cube' e:c3x2
measure 'panorama view --yaw 0:90 --frames 48 world.ppm'
report "a 720p pan over a still" "1000 * $CPU / 48" "CPU ms a frame"

# pamfunc drops the tags, which would give the focal length away.
panorama view --yaw 0:330 --frames 12 --fov 50 -s 1600x1200 world.ppm | pamsplit -quiet - shot%d.ppm
for ((i = 0; i < 12; i++)); do pamfunc -multiplier "0.$((7 + i % 3))" "shot$i.ppm"; done >shots.ppm
measure 'panorama stitch shots.ppm'
report "a turn of 12 photographs at 1600x1200" "$CPU" "CPU seconds"

for place in -1,1.6,-1 1,1.6,-1 -1,1.6,1 1,1.6,1; do
	echo "camera map pos=$place projection=cube" |
		trace --camera map -s 1152x768 --format gbuffer - "$square"
done >maps.gbuffer
measure 'panorama walk --at -1,1.6,1:1,1.6,-1 --frames 24 maps.gbuffer'
report "a 720p walk among four G-buffers" "1000 * $CPU / 24" "CPU ms a frame"
