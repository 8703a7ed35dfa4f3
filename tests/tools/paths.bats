#!/usr/bin/env bats
# Paths, eased and steady keys, and drives. tests/lib/test_spline.c has the shape of paths.

load support
load scene_support
load motion_support

# circle RADIUS ORDER: 36 points about the origin, as the sine, 0 and the cosine in this order.
circle() {
	awk -v r="$1" -v order="$2" 'BEGIN {
		for (i = 0; i < 36; i++) {
			p[1] = r * sin(i * atan2(0, -1) / 18); p[2] = 0; p[3] = r * cos(i * atan2(0, -1) / 18)
			for (j = 1; j <= 3; j++)
				printf "%s%.9g", (i + j > 1 ? "," : ""), p[substr(order, j, 1)]
		}
	}'
}

# turns FILE: half the small angle through which node a turns from each frame to the next.
turns() {
	probe -n a "$1" | awk '
		NR > 2 { s = $7 * w + $8 * x + $9 * y + $10 * z < 0 ? -1 : 1
			print sqrt(($7 - s * w) ^ 2 + ($8 - s * x) ^ 2 + ($9 - s * y) ^ 2 + ($10 - s * z) ^ 2) }
		{ w = $7; x = $8; y = $9; z = $10 }'
}

@test "steps along a path are equal within 0.1%, however its points are spaced" {
	for closed in 0 1; do
		scene 'node a' "path a points=0,0,0,0.2,0,0.1,5,1,0,6,4,3,0,2,9 closed=$closed duration=10" |
			animate --fps 100 | probe -n a | awk '
				NR > 2 { print sqrt(($4 - x) ^ 2 + ($5 - y) ^ 2 + ($6 - z) ^ 2) }
				{ x = $4; y = $5; z = $6 }' >steps
		same "$(wc -l <steps)" 1000
		near "$(spread <steps)" 0 0.001
	done
}

@test "the speed curve fits the time, whatever its shape" {
	local line='path a points=0,0,0,1,0,0,12,0,0'

	near "$(scene 'node a' "$line start=1 speed=6" | moved 4 a --fps 1)" '0 0 6 12' 1e-7
	near "$(scene 'node a' "$line duration=5 ease=2" | moved 4 a --fps 1)" '0 1 4 8 11 12' 1e-7
	near "$(scene 'node a' "$line duration=4 ease=0,2" | moved 4 a --fps 1)" '0 4 8 11 12' 1e-7
	near "$(scene 'node a' "$line duration=4 speeds=0,7" | moved 4 a --fps 1)" '0 0.75 3 6.75 12' 1e-7
	near "$(scene 'node a' "$line duration=3 speeds=5,0,0,10" | moved 4 a --fps 1)" '0 4 4 12' 1e-7
}

@test "a closed path loops, and a later path takes over" {
	scene 'node a' 'path a points=0,0,0,2,0,0,2,2,0,0,2,0 closed=1 smooth=0 loops=1.25 speed=2' \
		'path a points=7,0,0,8,0,0 start=7 duration=1' >s
	near "$(moved 4,5 a --fps 1 s)" '0 0  2 0  2 2  0 2  0 0  2 0  2 0  7 0  8 0' 1e-7
}

@test "a node faces along its path, and banks at the angle of a balanced turn" {
	# At this speed the pull toward the centre is 3/4 of gravity.
	local ride="closed=1 speed=8.57759 loops=0.25"

	scene 'node a' "path a points=$(circle 10 123) $ride face=1" | animate --frames 1 >level
	near "$(axis 0,0,1 a level) $(axis 0,1,0 a level)" '1 0 0  0 1 0' 1e-6
	scene 'camera a' "path a points=$(circle 10 123) $ride bank=1" | animate --frames 1 >banked
	near "$(axis 0,0,-1 a banked) $(axis 0,1,0 a banked)" '1 0 0  0 0.8 -0.6' 0.002
	scene 'world unit=0.01 up=z' 'node rig scale=100' 'node a parent=rig rot=90,0,0' \
		"path a points=$(circle 10 132) $ride bank=1" | animate --frames 1 >turned
	near "$(axis 0,0,0.01 a turned) $(axis 0,0.01,0 a turned)" '1 0 0  0 -0.6 0.8' 0.002
}

@test "a vertical loop is flown without a flip, and a bounce leaves the node upright" {
	scene 'node a' "path a points=$(circle 3 132) closed=1 duration=10 face=1" | animate >s
	near "$(turns s | spread)" 0 0.01
	scene 'node a' 'path a points=0,0,0,0.01,5,0,0.02,0,0,5,0,0 smooth=0 speed=5 face=1' |
		animate --fps 1 | probe -n a >rows
	near "$(awk 'END { print 1 - 2 * ($8 ^ 2 + $10 ^ 2) }' rows)" 1 1e-6
}

@test "eased spans are parabolas and the gentle cubic, and a smooth span takes their speed" {
	scene 'node a' 'key a time=0 pos=16,0,0 interp=ease-in' 'key a time=1 pos=0,0,0 interp=ease-out' \
		'key a time=2 pos=16,0,0 interp=ease' 'key a time=3 pos=48,0,0' >s
	near "$(moved 4 a --fps 4 s)" '16 15 12 7 0 7 12 15 16 21 32 43 48' 1e-7
	scene 'node a' 'key a time=0 pos=0,0,0 interp=ease-in' 'key a time=1 pos=1,0,0' \
		'key a time=2 pos=5,0,0' >s
	near "$(moved 4 a --fps 1000 --trim 0.999:1.001 s)" '0.998 1 1.002' 1e-5
}

@test "steady keys turn at one angular speed, where linear ones do not" {
	scene 'node a' 'key a time='{'0 rot=0,0,0','1 rot=0,20,0','2 rot=100,50,0'}' interp=steady' \
		'key a time=3 rot=100,90,80' >s
	animate --fps 400 s >steady
	near "$(turns steady | spread)" 0 0.001
	sed s/steady/linear/ s | animate --fps 400 >linear
	near "$(turns linear | spread)" 5 2
	same "$(cells 7-10 -n a -r 1200 steady)" "$(cells 7-10 -n a -r 1200 linear)"
}

@test "a steady run keeps its first and last time, between spans of other kinds" {
	scene 'node a' 'key a time=0 pos=-4,0,0 interp=linear' 'key a time=1 pos=0,0,0 interp=steady' \
		'key a time=3 pos=1,0,0 interp=steady' 'key a time=4 pos=9,0,0 interp=step' \
		'key a time=6 pos=0,0,0' >s
	near "$(moved 4 a --fps 1 s)" '-4 0 3 6 9 9 0' 1e-7
}

@test "a half turn about y and then about z is a half turn about x" {
	scene 'node a rot=0,0,180' 'drive a rot=0,180*t,0 add=1 duration=1' | animate --fps 1 >s
	near "$(cells 7-10 -n a -r 1 s | sed 's/ -1 / 1 /')" '0 1 0 0' 1e-8
}

@test "the cube shrinks by 1% a frame about its centre, at any rate" {
	scene 'mesh a pos=5,5,10 vertices=1,1,1' 'drive a scale=0.99^frame' >s
	for fps in 24 7; do
		near "$(animate --fps $fps --frames 101 s | cells 4-6 --vertices -r 1:100:99)" \
			'5.99 5.99 10.99  5.3660323 5.3660323 10.3660323' 1e-6
	done
	refuses 0 'warning: s:2: nothing says how long' animate s
}

@test "a drive starts, holds, adds to keys and to frames, and stays in range" {
	scene 'node a' 'drive a pos=10*t+1,0,0 start=1 duration=2 add=1' >drive
	near "$(moved 4 a --fps 1 --frames 5 drive)" '0 1 11 21 21' 1e-9
	scene 'key a time=0 pos=0,0,0 interp=linear' 'key a time=4 pos=400,0,0' >keys
	near "$(moved 4 a --fps 1 drive keys)" '0 101 211 321 421' 1e-9
	near "$(scene 'drive a pos=1000,0,0 add=1' | moved 4 a --fps 1 drive -)" '1000 1001 1011 1021' 1e-9
	scene 'clip fps=1' 'frame 1' end 'frame 2' 'set a pos=500,0,0' end 'frame 3' end >frames
	near "$(moved 4 a drive frames)" '1 511 521' 1e-9
	scene 'sphere a' 'drive a radius=1-t visible=t<1.5 duration=2' | animate --fps 1 >s
	same "$(grep ^set s | paste -sd ';')" \
		'set a radius=1 visible=1;set a radius=0;set a visible=0'
}

@test "noise follows --seed and the thing's name, and nothing else" {
	scene 'node '{a,b} 'drive '{a,b}' pos="noise(t), 0, 0" duration=1' >s
	same "$(moved 4 b s)" "$(grep -v ' a' s | moved 4 b)"
	[[ $(moved 4 a s) != "$(moved 4 b s)" && $(moved 4 a s) != "$(moved 4 a --seed 1 s)" ]]
}

@test "faults in paths and drives are located" {
	local line='path a points=0,0,0,1,0,0'

	fails 's:2: the path needs duration' 'node a' "$line"
	fails 's:2: points holds 4 numbers' 'node a' 'path a points=0,0,0,1 speed=1'
	fails 's:2: the path has no length' 'node a' 'path a points=1,0,0,1,0,0 speed=1'
	fails 's:2: only a path with closed=1 can loop' 'node a' "$line speed=1 loops=2"
	fails 's:2: it eases for 1 and 1 s, but lasts only 1.5' 'node a' "$line duration=1.5 ease=1"
	fails 'either duration or speed' 'node a' "$line speed=1 duration=1"
	fails 'speeds cannot all be 0' 'node a' "$line speed=1 speeds=0,0"
	fails 'path moves a node' 'material a' "$line speed=1"
	fails 's:2: radius="1+sim(t)": unknown word "sim"' 'sphere a' 'drive a radius=1+sim(t)'
	fails 's:2: pos="t": expected 3 expressions' 'node a' 'drive a pos=t'
	fails 's:2: a formula cannot give parent' 'node a' 'drive a parent=t'
	fails 's:2: drive "a" in frame 24: scale is infinite' 'node a' 'drive a scale=1/(1-t) duration=2'
	fails 'rot cannot be added to look' 'camera a look=1,0,0' 'drive a rot=0,0,t add=1 duration=1'
}
