#!/usr/bin/env bats
# Cloth, ropes and pins, against closed forms and conservation laws.
# shellcheck disable=SC2154 # bats sets stderr

load support
load scene_support
load physics_support

# points NAME FRAME [FPS]: the x, y and z of each vertex by then, of the scene on standard input.
points() {
	simulate --fps "${3-20}" --frames $(($2 + 1)) | probe --vertices -n "$1" -r "$2" | tail -n +2 | cut -f 4-6
}

mean() {
	awk '{ x += $1; y += $2; z += $3 } END { print x / NR, y / NR, z / NR }'
}

# stretch COLUMNS LENGTH: the most by which a thread of a grid is longer than that, as a share.
stretch() {
	awk -v columns="$1" -v rest="$2" '
		function try(j, apart) { apart = sqrt(($1 - x[j]) ^ 2 + ($2 - y[j]) ^ 2 + ($3 - z[j]) ^ 2); if (apart > most) most = apart }
		{ x[NR] = $1; y[NR] = $2; z[NR] = $3; if ((NR - 1) % columns) try(NR - 1); if (NR > columns) try(NR - columns) }
		END { print most / rest - 1 }'
}

# off_catenary: how far a line from (-1, 0) to (1, 0) is from cosh x - cosh 1, as a share of its sag.
off_catenary() {
	awk '{ off = $2 - ((exp($1) + exp(-$1)) / 2 - 1.5430806); if (off ^ 2 > most) most = off ^ 2 } END { print sqrt(most) / 0.5430806 }'
}

@test "a chain that starts as a V settles into a catenary, within 1% of its sag" {
	near "$(scene 'rope r type=chain points=-1,0,0,0,-0.6173308,0,1,0,0 links=40 pin=0,40 damping=4' |
		points r 120 | off_catenary)" 0 0.01
}

@test "a slack rope starts as a catenary, with no time spent" {
	scene 'rope r points=-1,0,0,1,0,0 length=2.3504024 links=40 pin=0,40 dynamic=0' | simulate >still
	run -1 grep '^frame' still
	near "$(probe --vertices still | tail -n +2 | cut -f 4-6 | off_catenary)" 0 0.002
}

@test "a cloth falls freely in a vacuum, in any unit and far from the origin" {
	near "$(scene 'world air=0' 'cloth c grid=5 pos=5000,0,0' | points c 20 | mean)" '5000 -4.905 0' 0.01
	near "$(scene 'world air=0 unit=0.01 up=z' 'cloth c size=100 grid=5 scale=-1,2,1' | points c 20 | mean)" '0 0 -490.5' 1
}

@test "a level sheet sinks at the terminal speed of its drag, and rides on the wind" {
	scene 'cloth c grid=4 rot=-90,0,0 density=0.6 drag=1 flutter=0' >s
	near "$(calculate "$(points c 40 <s | mean | cut -d ' ' -f 2) - $(points c 60 <s | mean | cut -d ' ' -f 2)")" \
		"$(calculate 'sqrt(2 * 0.6 * 9.81 / 1.225 / 1.02)')" 0.04
	near "$(space 'wind w velocity=0,0,4' 'cloth c grid=4 flutter=0 density=0.01' | points c 20 | mean)" '0 0 3.9' 0.06
}

@test "lift is across the wind, and drag along it" {
	space 'wind w velocity=4,0,0' 'cloth c grid=4 rot=0,45,0 flutter=0 density=50 fabric=leather' >s
	near "$({ cat s && scene 'set c drag=0'; } | points c 2 | mean)" "0 0 $(calculate '0.5 * 1.225 * 16 * 0.5 / 50 * 0.1 ^ 2 / 2')" 3e-5
}

@test "a hanging cloth keeps its pins and its length, and a soft one stretches by Hooke's law to its limit" {
	scene 'cloth c grid=24 pin=0,23 rot=-90,0,0' | points c 30 >hung
	near "$(stretch 24 "$(calculate 1/23)" <hung)" 0.02 0.02
	near "$(sed -n '1p;24p' hung)" '-0.5 0 -0.5 0.5 0 -0.5' 1e-6
	scene 'cloth c grid=2,9 pin=0,1 density=1 stretch=100 shear=0 damping=20' >s
	near "$({ cat s && scene 'set c limit=1'; } | points c 40 | tail -n 1 | cut -f 2)" "$(calculate '-0.5 - 9.81 / 100 / 2')" 0.002
	near "$({ cat s && scene 'set c limit=0.01'; } | points c 40 | tail -n 1 | cut -f 2)" -0.51 0.002
}

@test "a short cantilever droops as a beam does, and silk droops more than leather" {
	scene 'cloth c size=0.12,0.04 grid=7,3 pin=0,1,7,8,14,15 rot=-90,0,0 damping=20' >s
	near "$({ cat s && scene 'set c density=0.1 bend=3000'; } | points c 30 | sed -n 14p | cut -f 2)" \
		"$(calculate '-0.981 * 0.11 ^ 4 / 8 / 0.003')" 0.0003
	[[ $(calculate "($({ cat s && scene 'set c fabric=silk'; } | points c 20 | sed -n 14p | cut -f 2) < -0.09)") == 1 ]]
	[[ $(calculate "($({ cat s && scene 'set c fabric=leather'; } | points c 20 | sed -n 14p | cut -f 2) > -0.05)") == 1 ]]
}

@test "no setting makes it unstable" {
	local keys

	for keys in 'stretch=1e12 shear=1e12 bend=1e12 limit=0' 'stretch=0 shear=0 bend=0' 'density=1e-6 drag=100 lift=100' \
		'density=1e6 damping=1e6' 'thickness=0.5 friction=100' 'places=0,0,0,9,0,0'; do
		scene 'wind w velocity=30,0,20 turbulence=1' 'plane g pos=0,-0.6,0' "cloth c grid=8 pin=0,7 $keys" | points c 4 2 |
			awk '!($1 ^ 2 + $2 ^ 2 + $3 ^ 2 < 11 ^ 2) { exit 1 } END { exit NR != 64 }'
	done
}

@test "it rests its thickness off a ball and a mesh, and friction holds it on a slope or lets it go" {
	scene 'sphere s radius=0.3' 'cloth c grid=17 pos=0,0.4,0 rot=-90,0,0 thickness=0.04' | points c 20 |
		awk '{ r = sqrt($1 ^ 2 + $2 ^ 2 + $3 ^ 2); if (!least || r < least) least = r } END { exit (least - 0.324) ^ 2 > 0.002 ^ 2 }'
	scene 'world air=0' 'node hill rot=0,0,20' 'mesh m parent=hill vertices=-9,0,-9,-9,0,9,9,0,0 faces=0,1,2' \
		'cloth c parent=hill size=0.2 grid=5 pos=0,0.0032,0 rot=-90,0,0' >s
	near "$(points c 20 <s | mean)" '-0.001 0.003 0' 0.002
	near "$({ cat s && scene 'set c friction=0.08'; } | points c 20 | mean | cut -d ' ' -f 1)" \
		"$(calculate '-0.001 - 9.81 * (0.34202 - 0.2 * 0.93969) / 2 * 0.93969')" 0.02
}

@test "a spike between its vertices holds it up, and so does a thin rail" {
	scene 'box b size=0.5 pos=0.03,-0.433,0.02 rot=45,0,35.26' 'plane g pos=0,-0.1,0' \
		'cloth c grid=6 pos=0,0.05,0 rot=-90,0,0' | points c 20 | sed -n '15p;16p;21p;22p' | mean >middle
	near "$(cut -d ' ' -f 2 middle)" -0.01 0.03
	scene 'cylinder rail radius=0.005 length=2 rot=90,0,0' 'cloth c grid=8 pos=0,0.05,0 rot=-90,0,0' | points c 20 | mean >middle
	near "$(cut -d ' ' -f 2 middle)" -0.25 0.1
}

@test "a skin that swings lifts it" {
	scene 'joint a' 'joint b parent=a pos=0.2,0,0' 'mesh m vertices=0.2,0,-2,0.2,0,2,2,0,0 faces=0,1,2 bones=1,1,1 weights=1,1,1' \
		'skin k parent=m joints=a,b' 'key b time=0.2 pos=0.2,0,0' 'key b time=0.8 pos=0.2,0.5,0' \
		'cloth c size=0.3 grid=5 pos=0.8,0.02,0 rot=-90,0,0' | animate --fps 20 --frames 31 >s
	near "$(points c 30 <s | mean)" '0.8 0.505 0' 0.02
}

@test "one cloth lies on another, unless it is told to pass through" {
	scene 'cloth low grid=12 pin=0,11,132,143 rot=-90,0,0' 'cloth c size=0.4 grid=6 pos=0,0.2,0 rot=-90,0,0' >s
	near "$(points c 30 <s | mean)" '0 0 0' 0.1
	[[ $(calculate "$({ cat s && scene 'set c self=0'; } | points c 30 | mean | cut -d ' ' -f 2) < -1") == 1 ]]
}

@test "a cloth that falls in a heap keeps out of itself" {
	scene 'plane g' 'cloth c size=0.3,1.15 grid=7,24 pos=0,0.6,0 rot=-5,0,0' | points c 30 | awk '
		{ x[NR] = $1; y[NR] = $2; z[NR] = $3; top = $2 > top ? $2 : top }
		END {
			for (i = 1; i <= NR; i++)
				for (j = i + 21; j <= NR; j++)
					if ((x[i] - x[j]) ^ 2 + (y[i] - y[j]) ^ 2 + (z[i] - z[j]) ^ 2 < 0.04 ^ 2)
						exit 1
			exit top < 0.04 || top > 0.3
		}'
}

@test "a hammock bears a heavy ball, and a cloth that a box hits takes its share of the momentum" {
	near "$(scene 'cloth c grid=12 pin=0,11,132,143 rot=-90,0,0' 'sphere b radius=0.15 pos=0,0.3,0' 'body b mass=5' | place b 2 20)" '0 0.05 0' 0.12
	space 'world air=0' 'cloth c size=0.4 grid=9 density=6.25 fabric=leather' 'box b size=0.5 pos=0,0,-0.3' 'body b mass=1 velocity=0,0,2' | tail -n +2 |
		sed 's/^world/& gravity=0/' >s
	near "$(calculate "$(place b 1 20 <s | cut -d ' ' -f 3) + $(points c 20 <s | mean | cut -d ' ' -f 3)")" 1.7 0.02
	near "$(place b 1 20 <s)" '0 0 0.7' 0.1
}

@test "a box on a cloth on the floor stays put" {
	local mass

	for mass in 0.3 5; do
		near "$(scene 'plane g' 'cloth c grid=16 rot=-90,0,0 pos=0,0.01,0' 'box b size=0.2 pos=0,0.12,0' "body b mass=$mass" |
			place b 3 20)" '0 0.1 0' 0.003
	done
}

@test "a straight rope that lands on its end falls in a heap" {
	scene 'plane g' 'rope r pos=0,1.2,0' | points r 60 | awk '$2 > 0.2 { exit 1 }'
}

@test "a thin elastic rope obeys Hooke's law under a weight" {
	near "$(scene 'rope r pin=0 limit=5 stretch=20 radius=0.001' 'sphere b radius=0.02 pos=0,-1.02,0' 'body b mass=0.5 damping=3' \
		'pin k to=r parent=b pos=0,0.02,0' | place b 3 20)" "0 $(calculate '-1.02 - 0.5 * 9.81 / 20') 0" 0.02
}

@test "a weight on a light rope is a pendulum" {
	scene 'world air=0' 'rope r points=0,0,0,0.1,-0.995,0 pin=0 links=10 radius=0.002 limit=0 damping=0' \
		'sphere b radius=0.01 pos=0.1,-0.995,0' 'body b mass=10 solid=0' 'pin p parent=b to=r' >s
	near "$(place b 1 <s)" '-0.1 -0.995 0' 0.003
	near "$(place b 0.5 <s)" '0 -1 0' 0.003
}

@test "pins carry it, let go when they are hidden, and take it along at a cut" {
	scene 'cloth c grid=5' 'pin p to=c pos=0,0.5,0 radius=0.3' 'key p time=0 pos=0,0.5,0 visible=1' 'key p time=0.5 pos=1,0.5,0' \
		'key p time=1 visible=0' | animate --fps 20 --frames 41 >s
	near "$(points c 19 <s | sed -n '2p;4p;8p')" '0.75 0.5 0 1.25 0.5 0 1 0.25 0' 1e-6
	[[ $(calculate "$(points c 40 <s | sed -n 3p | cut -f 2) < 0") == 1 ]]
	scene 'clip fps=20' 'cloth c grid=3 pin=0,2' 'frame 0' 'end' 'frame 1 cut=1' 'set c pos=50,0,0' 'end' >s
	near "$(points c 1 <s | mean)" '50 0 0' 0.01
}

@test "a drape is instant, holds its places and hangs below them" {
	scene 'cloth c grid=17 pin=0,16 places=-0.3,0.5,0,0.3,0.5,0 drape=1 dynamic=0' | simulate | probe --vertices | tail -n +2 | cut -f 4-6 >hung
	near "$(sed -n '1p;17p' hung)" '-0.3 0.5 0 0.3 0.5 0' 1e-6
	near "$(stretch 17 0.0625 <hung)" 0.02 0.04
	near "$(sed -n 9p hung | cut -f 2)" 0.2 0.1
}

@test "a cloth cut from a mesh holds at its seams, and keeps its curves" {
	scene 'sphere pattern radius=0.2 visible=0' 'plane g' 'cloth c from=pattern pos=0,0.25,0 bend=1e6' | points c 5 |
		awk 'NR == 1 || $2 > top { top = $2 } $2 < 0 { exit 1 } END { exit top < 0.33 || top > 0.45 }'
	scene 'mesh m visible=0 vertices=0,0,0,1,0,0,0,0,1,1,0,0,1,0,1,0,0,1 faces=0,1,2,3,4,5' 'cloth c from=m pin=0' | points c 20 >hung
	near "$(sed -n '2p;3p' hung)" "$(sed -n '4p;6p' hung)" 0
}

@test "a second run changes nothing, threads change nothing, and every vector level agrees" {
	scene 'wind w velocity=5,0,1 gust=0.3 turbulence=0.2' 'sphere s radius=0.2 pos=0.3,0,0.25' 'cloth c grid=9 pin=0,72' >s
	simulate --frames 4 -j 1 s >once
	simulate --frames 4 -j 3 s | cmp - once
	simulate once | cmp - once
	near "$(PEGBAR_SIMD=baseline points c 2 <s)" "$(points c 2 <s)" 0.005
}

@test "a new cut starts afresh, and a still cloth goes with its node" {
	scene 'cloth c grid=3' 'frame 0' 'end' 'frame 1' 'set c grid=4' 'end' | simulate | probe --vertices -r 1 | tail -n +2 | cut -f 4-6 >rows
	[[ $(wc -l <rows) == 16 ]]
	near "$(mean <rows)" '0 0 0' 1e-6
	scene 'cloth c grid=3 dynamic=0' 'key c time=0 pos=0,0,0 dynamic=0' 'key c time=1 pos=2,0,0 dynamic=1' | animate --fps 20 --frames 31 >s
	near "$(points c 20 <s | mean)" '2 0 0' 1e-6
	near "$(points c 22 <s | mean)" '2 -0.049 0' 0.002
}

@test "bad cloths, ropes and pins are refused" {
	refuses 1 'pin names vertex 16, but there are only 16' simulate < <(scene 'cloth c grid=4 pin=16')
	refuses 1 'pin names vertex 3, but "c" has only 3' simulate < <(scene 'mesh m vertices=0,0,0,1,0,0,0,1,0 faces=0,1,2' 'cloth c from=m pin=3')
	refuses 1 'indices names vertex 33' simulate < <(scene 'rope r' 'pin p to=r indices=33')
	refuses 1 'from 0' simulate < <(scene 'cloth c stretch=-1')
	refuses 1 'from 0' simulate < <(scene 'cloth c bend=-1')
	refuses 1 'whole numbers' simulate < <(scene 'cloth c grid=4.5')
	refuses 1 'not 3 for each of 2 pinned' simulate < <(scene 'cloth c pin=0,1 places=0,0,0')
	refuses 1 'holds nothing' simulate < <(scene 'cloth c' 'pin p to=c pos=0,0,1 radius=0.1')
	refuses 1 'a cloth or a rope' simulate < <(scene 'box b' 'pin p to=b')
	refuses 1 'cannot be a rigid body' simulate < <(scene 'cloth c' 'body c mass=1')
	refuses 1 'too small or too flat' simulate < <(scene 'cloth c scale=1,0,1')
	refuses 1 'can only be cut from' simulate < <(scene 'cloth c from=c')
}
