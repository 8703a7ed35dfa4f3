#!/usr/bin/env bats
# Clay, jelly and agglomerates.
# shellcheck disable=SC2154 # bats sets stderr

load support
load scene_support
load physics_support

# points FRAME [FILE]: the rows of x, y and z of m's points.
points() {
	probe --vertices -n m -r "$@" | tail -n +2 | cut -f 4-6
}

# middle, extent and top: of such rows.
middle() {
	awk '{ x += $1; y += $2; z += $3 } END { printf "%.9g %.9g %.9g\n", x / NR, y / NR, z / NR }'
}

extent() {
	awk '{ for (i = 1; i <= 3; i++) { if (NR == 1 || $i < low[i]) low[i] = $i; if (NR == 1 || $i > high[i]) high[i] = $i } }
		END { print high[1] - low[1], high[2] - low[2], high[3] - low[3] }'
}

top() {
	awk 'NR == 1 || $2 > top { top = $2 } END { print top }'
}

# volume: that of an even cylinder about y with the same second moments.
volume() {
	awk '{ for (i = 1; i <= 3; i++) { sum[i] += $i; square[i] += $i ^ 2 } }
		END { for (i = 1; i <= 3; i++) spread[i] = square[i] / NR - (sum[i] / NR) ^ 2
			print 4 * 3.14159265 * sqrt(12 * spread[1] * spread[2] * spread[3]) }'
}

# pressed KEYS HEIGHT: a plate comes down to that height on a drum 0.2 high, and lifts again.
pressed() {
	scene 'clip fps=10 frames=13' 'plane g' 'cylinder drum radius=0.1 length=0.2 pos=0,0.1,0 visible=0' \
		"matter m fill=drum count=500 friction=0 $1" 'box plate size=2,0.1,2' 'key plate time=0 pos=0,0.25,0' \
		"key plate time=0.5 pos=0,$(calculate "$2 + 0.05"),0" 'key plate time=0.8 pos=0,0.3,0' | animate | simulate
}

@test "matter fills a box or a shape with about so many points, in any unit" {
	scene 'matter m size=0.4,0.2,0.1 pos=1,2,3 spacing=0.02' | simulate --frames 1 >out
	near "$(points 0 out | extent) $(points 0 out | middle)" '0.38 0.18 0.08 1 2 3' 1e-3
	scene 'world unit=0.01' 'matter m' | simulate --frames 1 >out
	near "$(points 0 out | extent)" '18.2 18.2 18.2' 0.1
	near "$(points 0 out | wc -l)" 2000 400

	scene 'cylinder drum radius=0.113 length=0.2 visible=0' 'matter m fill=drum count=1000' | simulate --frames 1 >out
	near "$(points 0 out | extent)" '0.204 0.178 0.204' 0.008

	# A ring is no convex shape.
	scene 'lathe ring points=1,-0.4,2,-0.4,2,0.4,1,0.4,1,-0.4 visible=0' 'matter m fill=ring count=600' | simulate --frames 1 >out
	near "$(points 0 out | wc -l)" 600 120
	near "$(points 0 out | awk '{ print 0, sqrt($1 ^ 2 + $3 ^ 2), 0 }' | extent)" '0 0.74 0' 0.05
}

@test "clay keeps its dent and its volume, and jelly comes back" {
	pressed type=clay 0.1 >out
	near "$(points 12 out | top)" 0.08 0.008
	near "$(calculate "$(points 12 out | volume) / $(points 0 out | volume)")" 1 0.06
	pressed 'type=jelly damping=30' 0.15 >out
	near "$(points 5 out | top)" 0.137 0.003
	near "$(points 12 out | top)" "$(points 0 out | top | awk '{ print $1 - 0.2 / 20 }')" 0.004
}

@test "clay does not creep under its own weight, but slumps if its yield is too low for that" {
	scene 'plane g' 'matter m pos=0,0.1,0 count=200' | simulate --fps 1 --frames 4 >out
	near "$(points 3 out)" "$(points 1 out)" 1e-5
	near "$(points 3 out)" "$(points 0 out)" 1e-3
	scene 'plane g' 'matter m pos=0,0.1,0 count=200 yield=300' | simulate --fps 1 --frames 2 >out
	near "$(points 1 out | top)" 0.08 0.04
}

@test "clay bears a load of half its yield, and under twice its yield spreads to twice the area" {
	local case

	for case in 40:0.172 160:0.08; do
		space 'plane g' 'matter m pos=0,0.1,0 count=500 yield=2000 friction=0 viscosity=5' 'box plate size=2,0.1,2 pos=0,0.25,0' \
			"body plate mass=30 thrust=0,-${case%:*},0 damping=200" | simulate --fps 1 --frames 2 >out
		near "$(points 1 out | extent | cut -d ' ' -f 2)" "${case#*:}" 0.018
	done
}

@test "a column of jelly sinks as Young's modulus says" {
	scene 'plane g' 'matter m type=jelly size=0.2,0.3,0.2 pos=0,0.15,0 count=700 density=1000 stiffness=5e4 damping=60 friction=0' |
		simulate --fps 2 --frames 2 >out
	near "$(calculate "($(points 0 out | top) - $(points 1 out | top)) / (1000 * 9.81 * 0.3 ^ 2 / 2 / 5e4)")" 1 0.2
}

@test "sand falls into a heap, and cohesion makes it stand" {
	scene 'plane g' 'matter m type=agglomerate size=0.1,0.2,0.1 pos=0,0.1,0 count=400' >s
	simulate --fps 1 --frames 2 s >out
	near "$(points 1 out | top)" 0.055 0.03
	sed '$s/$/ cohesion=5000/' s | simulate --fps 1 --frames 2 >out
	near "$(points 1 out | top)" 0.17 0.03
}

@test "matter has the mass of its density, and trades momentum with masses, bodies and other matter" {
	local other theirs

	for other in 'mass b radius=0.1 mass=8' 'sphere b radius=0.1 mass=8' 'matter b type=jelly density=1000 count=100'; do
		space 'matter m density=1000 count=150 velocity=1,0,0' "$other pos=0.25,0,0" | simulate --fps 2 --frames 2 >out
		theirs=$(cells 4 -n b -r 1 out)
		[[ $other != matter* ]] || theirs=$(probe --vertices -n b -r 1 out | tail -n +2 | cut -f 4-6 | middle | cut -d ' ' -f 1)
		near "$(calculate "$(points 1 out | middle | cut -d ' ' -f 1) + $theirs")" 0.75 5e-3
		near "$theirs" 0.57 0.13
	done
}

@test "given points start as they are, hang by a link, and start afresh when they are set" {
	scene 'clip fps=1' 'node hook pos=0,1,0' 'matter m type=jelly points=0,0,0,0.1,-0.1,0,-0.1,-0.1,0 stiffness=1e6' \
		'link l from=hook to=m stiffness=1e7 damping=1e3' 'frame 0' end 'frame 1' end 'frame 2' 'set m points=0,0,0,0,-0.1,0' end | simulate >out
	near "$(points 1 out)" '0 0 0 0.1 -0.1 0 -0.1 -0.1 0' 0.01
	near "$(points 2 out)" '0 0 0 0 -0.1 0' 1e-7
}

@test "held matter goes with its node, and recorded matter drives a link" {
	space 'matter m count=20 dynamic=0' 'drive m pos=t,0,0' 'key m time=0 dynamic=0' 'key m time=0.5 dynamic=1' |
		animate --fps 4 --frames 5 | simulate >out
	near "$(points 4 out | middle)" "$(points 0 out | middle | awk '{ print $1 + 1, $2, $3 }')" 1e-5
	scene 'mass b pos=-1,0,0 solid=0' 'link l from=m from-point=0 to=b length=0 stiffness=1e8' >tag.scene
	near "$(simulate out tag.scene | cells 4-6 -n b -r 4)" "$(points 4 out | sed -n 1p)" 1e-3
}

@test "matter gives the same bytes on any number of threads, and nearly the same on any instructions" {
	scene 'plane g' 'matter m count=4500 pos=0,0.1,0 velocity=0,-2,0' >s
	simulate -j 1 --fps 50 --frames 2 s >one
	simulate -j 3 --fps 50 --frames 2 s | cmp - one
	near "$(PEGBAR_SIMD=baseline simulate --fps 50 --frames 2 s | points 1 | extent)" "$(points 1 one | extent)" 1e-3
}

@test "matter that cannot be made is refused, and matter too fine to be hard is warned of" {
	rejects 'bad.scene:1: stiffness' 'matter m stiffness=-1'
	rejects 'bad.scene:1: count' 'matter m count=1e7'
	rejects 'no closed shape' 'plane g' 'matter m fill=g'
	rejects 'not both' 'box b' 'matter m fill=b size=1'
	scene 'matter m spacing=1e-6' >s
	refuses 1 's:1: "m": it would have over 262144 points' simulate s -o out
	scene 'box b' 'matter m fill=b' >s
	refuses 1 'give that visible=0' simulate s -o out
	scene 'mesh b vertices=0,0,0,1,0,0,0,1,0 faces=0,1,2 visible=0' 'matter m fill=b' >s
	refuses 1 'no volume' simulate s -o out
	scene 'matter m points=0,0,0' >s
	refuses 1 'give spacing=' simulate s -o out
	scene 'mass a' 'matter m points=0,0,0 spacing=1' 'link l from=a to=m to-point=1' >s
	refuses 1 's:3: "l" in frame 0: "m" has no point 1' simulate s -o out
	scene "matter m spacing=1000 points=$(seq -s , 900)" >s
	refuses 1 'too close' simulate s -o out
	run --separate-stderr simulate --frames 1 <<<'matter m size=0.01'
	[[ $status == 0 && $stderr == *'will sag'* ]]
}
