# Particles through a pipe: free, born and dying over a floor, and as a liquid.
# shellcheck shell=bash disable=SC2154 # run sets the variables

# frames_a_second WHAT RECORD...
frames_a_second() {
	printf '%s\n' 'clip frames=48' "${@:2}" >particles.scene
	measure 'simulate particles.scene | probe -q -n p'
	report "$1" "48 / $WALL" "frames a second"
}

for count in 250000 1000000 4000000; do
	frames_a_second "$count free particles" 'particles p drag=0.5 life=9' \
		"emitter e to=p burst=$count spread=180 speed-spread=1"
done
frames_a_second "1000000 in eddies, with births and ages" 'plane floor' \
	'particles p gravity=-0.2 turbulence=1 life=1 preroll=1 opacities=1,0' \
	'emitter e to=p pos=0,1,0 rate=1000000'
for count in 5000 20000; do
	frames_a_second "$count as a liquid" 'plane floor' 'particles p liquid=1' \
		"emitter e to=p pos=0,1,0 burst=$count speed=0"
done
