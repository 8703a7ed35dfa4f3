# Flocks and a herd through a pipe, for 120 frames at 24 a second.
# shellcheck shell=bash disable=SC2154 # run sets the variables

# fly WHAT RECORD...
fly() {
	printf '%s\n' 'clip fps=24 frames=121' "${@:2}" >flock.scene
	measure 'simulate flock.scene | cat'
	report "$1" "120 / $WALL" "frames a second"
	report "  in CPU time" "120 / $CPU" "frames a second"
}

fly "10,000 birds" 'flock birds count=10000 radius=0.25'
few=$CPU
fly "100,000 birds" 'flock birds count=100000 radius=0.25'
report "100,000 over 10,000" "$CPU / $few" times
fly "10,000 crammed together" 'flock birds count=10000 radius=0.25 size=1 separation=0 cohesion=10'
fly "10,000 with a tower, a hawk and a wind" 'plane ground' 'cylinder tower radius=3 length=80' \
	'wind breeze velocity=2,0,0 turbulence=0.5' 'flock hawk pos=0,30,40 count=1 radius=0.5 goal=birds' \
	'flock birds pos=0,30,0 count=10000 radius=0.25 predators=hawk'
fly "10,000 sheep" 'plane ground' 'flock sheep count=10000 radius=0.5 ground=1'
