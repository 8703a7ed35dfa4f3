#!/usr/bin/env bats
# Rigid bodies and forces, against closed forms and conservation laws.
# shellcheck disable=SC2154 # bats sets stderr

load support
load scene_support
load physics_support

@test "a throw is a parabola at any frame rate, in any unit, and frame 0 is as declared" {
	local fps

	scene 'sphere b pos=1,2,3' 'body b velocity=3,4,0' >s
	for fps in 1 24 25 1000; do
		near "$(place b 1 $fps <s)" '4 1.095 3' 1e-7
	done
	near "$(place b 0 24 <s)" '1 2 3' 0
	near "$(scene 'world unit=0.01 up=z gravity=2' 'sphere b' 'body b velocity=100,0,0' | place b 1)" '100 0 -100' 1e-5
}

@test "a body moves in the world, whatever turns, scales or mirrors its parent" {
	scene 'node p pos=1,0,0 rot=0,0,90 scale=-2,2,2' 'box b parent=p' 'node tip parent=b pos=0,1,0' \
		'body b velocity=0,1,0 spin=0,0,90' >s
	near "$(place b 1 <s)" '-1 -4.905 0' 1e-6
	near "$(place tip 1 <s)" '-1 -2.905 0' 1e-4
}

@test "a ball comes back up to the square of the larger bounce, and a perfect one keeps its energy" {
	scene 'plane g' 'body g bounce=0.5' 'sphere b radius=0.1 pos=0,2.1,0' 'body b bounce=0.2' >s
	near "$(highest b 0.7 1.2 <s)" 0.6 0.002
	scene 'plane g' 'sphere b radius=0.1 pos=0,1.1,0' 'body b bounce=1' >s
	near "$(highest b 9 10 <s)" 1.1 0.002
	scene 'plane g' 'box b size=0.2 pos=0,1.1,0' 'body b bounce=0.8' >s
	near "$(highest b 0.5 1 <s)" 0.74 0.003
}

@test "a box slides as far as the geometric mean of the frictions says, and sticks on a gentle slope" {
	scene 'plane g' 'body g friction=0.2' 'box b size=1,0.2,1 pos=0,0.1,0' 'body b friction=0.8 velocity=1.8,0,2.4' >s
	near "$(place b 1 <s)" '0.688073 0.1 0.917431' 2e-3
	scene 'node hill rot=0,0,25' 'plane g parent=hill' 'box b parent=hill size=1,0.2,1 pos=0,0.1,0' 'body b' >s
	near "$(place b 3 <s)" '-0.042262 0.090631 0' 5e-4
}

@test "solids roll down a slope as their inertias say" {
	local shape share

	for shape in 'sphere b radius=0.1:1.4' 'cylinder b radius=0.1 length=0.3 rot=90,0,0:1.5'; do
		scene 'node hill rot=0,0,-20' 'plane g parent=hill' "${shape%:*} parent=hill pos=0,0.1,0" 'body b' >s
		share=$(calculate "9.81 * 0.34202 / ${shape#*:} / 2")
		near "$(place b 1 <s | cut -d ' ' -f 1)" "$(calculate "$share * 0.939693 + 0.0342")" 3e-3
	done
}

@test "a sliding ball rolls on at five sevenths of its speed, until rolling resistance stops it" {
	scene 'plane g' 'sphere b radius=0.1 pos=0,0.1,0' 'body b velocity=3,0,0' >s
	near "$(calculate "$(place b 2 <s | cut -d ' ' -f 1) - $(place b 1 <s | cut -d ' ' -f 1)")" 2.142857 1e-3
	scene 'plane g' 'sphere b radius=0.1 pos=0,0.1,0' 'body b velocity=1,0,0 spin=0,0,-572.958 rolling=0.05' >s
	near "$(place b 4 <s)" "$(calculate '1.4 / (2 * 0.05 * 9.81)') 0.1 0" 5e-3
}

@test "a blow goes through a row of balls, and a glancing one parts two at a right angle" {
	space 'sphere a radius=0.5 pos=-2,0,0' 'sphere b radius=0.5' 'sphere c radius=0.5 pos=1,0,0' \
		'body a velocity=2,0,0 bounce=1' 'body b bounce=1' 'body c bounce=1' >s
	near "$(place a 1 <s) $(place b 1 <s) $(place c 1 <s)" '-1 0 0 0 0 0 2 0 0' 2e-3
	space 'sphere a radius=0.5 pos=-2.866025,0.5,0' 'sphere b radius=0.5' \
		'body a velocity=4,0,0 bounce=1 friction=0' 'body b' >s
	near "$(place b 1 <s)" '1.5 -0.866025 0' 0.02
}

@test "a crash of every kind of solid keeps its momentum" {
	space 'box a size=1,0.5,0.3 pos=-2,0.1,0 rot=10,20,30' 'capsule b radius=0.3 length=1 pos=2,0,0.1' \
		'cylinder c radius=0.4 length=0.5 pos=0,2,0' 'sphere d radius=0.4' \
		'body a mass=2 velocity=3,0,0 spin=0,90,0 bounce=0.5' 'body b mass=1 velocity=-2,0,0' \
		'body c mass=3 velocity=0,-2,0' 'body d mass=4' | simulate --fps 10 --frames 21 | probe -r 20 >rows
	near "$(awk 'BEGIN { split("2 1 3 4", m) } NR > 1 { x += m[NR - 1] * $4; y += m[NR - 1] * $5; z += m[NR - 1] * $6 }
		END { print x, y, z }' rows)" '6 -5.8 0.1' 1e-6
}

@test "a crowd of perfect balls keeps its energy and its angular momentum" {
	{ space && awk 'BEGIN { for (i = 0; i < 27; i++) {
		x = i % 3 - 1; y = int(i / 3) % 3 - 1; z = int(i / 9) - 1
		print "sphere b" i " radius=0.4 pos=" x "," y "," z
		print "body b" i " mass=" 1 + i % 4 " bounce=1 friction=0 velocity=" (-x - y + sin(i)) "," (x - y) "," (-z + cos(3 * i)) } }'; } |
		simulate --fps 100 --frames 402 | probe | awk '
		NR > 1 && ($1 == 1 || $1 == 401) {
			m = 1 + substr($3, 2) % 4; u = $4 - x[$3]; v = $5 - y[$3]; w = $6 - z[$3]
			energy[$1] += m * (u * u + v * v + w * w); turning[$1] += m * ($4 * v - $5 * u); inner[$1] += m * u * u * ($3 == "b13") }
		{ x[$3] = $4; y[$3] = $5; z[$3] = $6 }
		END { print energy[401] / energy[1], turning[401] / turning[1], ((inner[401] / inner[1] - 1) ^ 2 > 0.01) }' OFMT=%.9g >ratios
	near "$(<ratios)" '1 1 1' 5e-3
}

@test "a box spun about its middle axis tumbles over, and comes back" {
	space 'box b size=0.2,1,2' 'node top parent=b pos=0,1,0' 'body b spin=5,720,0' |
		simulate --fps 20 --frames 200 | probe -n top >rows
	near "$(awk 'NR > 1 && $5 < low { low = $5 } low < -0.9 && $5 > high { high = $5 } END { print low, high }' rows)" '-1 1' 0.01
}

@test "a bullet stops at a thin wall, of any kind" {
	local wall

	for wall in 'box w size=0.001,9,9' 'mesh w vertices=0,-9,-9,0,-9,9,0,9,0 faces=0,1,2'; do
		near "$(space "$wall" 'sphere b radius=0.01 pos=-30,0,0' 'body b velocity=900,0,0' | place b 1)" '-0.01 0 0' 2e-3
	done
	near "$(space 'box w size=0.1,1,1' 'sphere b radius=0.01 pos=-30,0.52,0' 'body b velocity=900,0,0' | place b 1)" '870 0.52 0' 1e-3
}

@test "a tower stands, and a heavy box rests on a light one" {
	{ echo 'plane g' && tower 12; } >s
	near "$(place b11 3 <s)" '0 11.5 0' 0.01
	scene 'plane g' 'box a pos=0,0.5,0' 'box b pos=0,1.5,0' 'body a mass=1' 'body b mass=200' >s
	near "$(place b 2 <s)" '0 1.5 0' 0.003
}

@test "bodies that start overlapping part gently" {
	scene 'plane g' 'box a pos=0,0.2,0' 'box b pos=0.1,0.7,0' 'body a' 'body b' >s
	near "$(highest b 0 3 <s)" 1.5 0.01
}

@test "an overlap ends at the surface and at rest, however small the body" {
	near "$(scene 'plane g' 'sphere b radius=0.1 pos=0,-0.3,0' 'body b' | place b 4)" '0 0.1 0' 1e-3
	near "$(space 'box a' 'box b pos=0.5,0,0' 'body a' 'body b' | place b 4)" '0.75 0 0' 1e-3
	near "$(scene 'plane g' 'cylinder b radius=0.012 length=0.002 pos=0,0.02,0 rot=30,0,0' 'body b' | place b 2 | cut -d ' ' -f 2)" 0.001 5e-5
}

@test "with no bounce, what lands level stays where it lands, even a heavy box on a light one" {
	near "$(scene 'plane g' 'cylinder b radius=0.1 length=0.4 pos=0,2,0' 'body b' | place b 2)" '0 0.2 0' 1e-3
	scene 'plane g' 'box a size=0.2 pos=0,0.1,0' 'box b size=0.5 pos=0,0.95,0' 'body a mass=1' 'body b mass=100' >s
	near "$(highest b 0.35 1 <s) $(place b 2 <s)" '0.45 0 0.45 0' 5e-3
}

@test "an obstacle that grows lifts what is on it, and one may become a mesh under a body" {
	local shape

	for shape in 'box lift' 'mesh lift vertices=-9,0.5,-9,-9,0.5,9,9,0.5,0 faces=0,1,2'; do
		scene 'clip fps=10 frames=11' "$shape" 'box b size=0.2 pos=0,0.6,0' 'body b' 'drive lift scale=1,1+4*t,1' | animate >s
		near "$(simulate s | cells 4-6 -n b -r 10)" '0 2.6 0' 0.01
	done
	scene 'box lump size=2' 'box b pos=0,1.4,0' 'body b' 'frame 0' end 'frame 2' 'twist t parent=lump angle=40' end 'frame 9' end >s
	near "$(simulate s | cells 5 -n b -r 9)" 1.5 0.05
}

@test "a slow swing does not sleep at its end, and nothing else goes on posing a body" {
	space 'node hook' 'sphere b pos=1.1,0,0' 'body b mass=100' 'spring k from=hook to=b length=1 stiffness=3' >s
	near "$(place b 5 <s)" "$(calculate '1 + 0.1 * cos(5 * sqrt(0.03))') 0 0" 1e-4
	near "$(space 'node n pos=5,0,0' 'box b pos=0,2,0 follow=n' 'body b' | place b 1)" '5 2 0' 1e-6
	near "$(space 'joint j type=slider slide=1' 'box b parent=j' 'body j loose=1' | place b 1)" '1 0 0' 1e-6
}

@test "what is at rest sleeps, unless told not to, and wakes when its support goes" {
	{ scene 'plane g' 'box shelf pos=0,-0.4,0' && tower 3 | sed 's/,0$/,0 parent=up/' && echo 'node up pos=0,0.1,0'; } >s
	simulate --frames 100 s | sed -n '/^frame 99/,$p' >last
	same "$(xargs <last)" 'frame 99 end done'
	scene 'frame 0' end 'frame 99' 'drop shelf' end 'frame 130' end >>s
	near "$(simulate s | cells 5 -n b2 -r 99:130:31)" '2.6 2.5' 2e-3
}

@test "what the input moves pushes bodies, and carries them by friction" {
	scene 'box deck size=9,1,9 pos=0,-0.5,0' 'box b pos=0,0.5,0' 'body b' 'drive deck pos="t * t, -0.5, 0"' 'clip frames=25' |
		animate >s
	near "$(simulate s | cells 4-6 -n b -r 24)" '1 0.5 0' 0.02
	space 'box bat' 'sphere b radius=0.5 pos=2,0,0' 'body b bounce=1' 'drive bat pos=2*t,0,0' 'clip frames=25' | animate >s
	near "$(simulate s | cells 4-6 -n b -r 24)" '4 0 0' 0.01
}

@test "a mesh whose vertices move lifts and throws a body" {
	scene 'clip fps=10' 'mesh sheet vertices=-9,0,-9,-9,0,9,9,0,0 faces=0,1,2' 'sphere b radius=0.05 pos=0,0.05,0' 'body b' \
		'frame 0' end 'frame 1' 'set sheet vertices=-9,0.3,-9,-9,0.3,9,9,0.3,0' end 'frame 4' end >s
	near "$(simulate s | cells 5 -n b -r 1:4:3)" '0.35 0.80855' 0.02
}

@test "a ball rolls level over the seams of a mesh, and settles in a bowl" {
	awk 'BEGIN { printf "mesh floor vertices=0,0,-1,0,0,1"; for (i = 1; i <= 40; i++) printf ",%g,0,-1,%g,0,1", i / 10, i / 10
		printf " faces=0,1,2,1,3,2"; for (i = 2; i < 80; i += 2) printf ",%d,%d,%d,%d,%d,%d", i, i + 1, i + 2, i + 1, i + 3, i + 2
		print "\nbox b size=0.2 pos=0.2,0.1,0\nbody b friction=0 velocity=3,0,0" }' >s
	near "$(place b 1 <s)" '3.2 0.1 0' 1e-3
	scene 'lathe bowl points=0,0,1,1' 'sphere b radius=0.2 pos=0.5,1.5,0.1' 'body b rolling=0.1' >s
	near "$(place b 6 <s)" '0 0.2828 0' 2e-3
}

@test "keyed motion hands over to dynamics at the speed that it had" {
	scene 'clip fps=10 frames=21' 'node hand' 'sphere b parent=hand' 'body b dynamic=0' 'drive hand pos=2*t,0,0' \
		'key b time=0 dynamic=0' 'key b time=1 dynamic=1' | animate | simulate >s
	near "$(cells 4-6 -n b -r 10:20:10 s)" '2 0 0 4 -4.905 0' 1e-6
	cmp <(probe s) <(simulate s | probe)
}

@test "a group is one body, which turns about the centre of its parts' masses" {
	space 'node g' 'sphere a parent=g radius=0.1' 'sphere b parent=g radius=0.1 pos=4,0,0' 'body g mass=1 spin=0,0,180' \
		'body b dynamic=0 mass=3' >s
	near "$(place a 1 <s)" '6 0 0' 1e-4
}

@test "drag gives the terminal speeds, and damping carries a body off on the wind" {
	scene 'world air=1' 'sphere b radius=1' 'body b mass=1 drag=0.5' >s
	near "$(place b 2 <s | cut -d ' ' -f 2)" \
		"$(awk 'BEGIN { v = sqrt(9.81 * 4 / 3.14159265); x = 2 * 9.81 / v; print -v * v / 9.81 * log((exp(x) + exp(-x)) / 2) }')" 1e-3
	space 'wind w velocity=8,0,0' 'box b' 'body b mass=2 damping=4' >s
	near "$(place b 1 <s)" "$(calculate '8 - 4 * (1 - exp(-2))') 0 0" 1e-3
}

@test "a rocket gains the speed that Tsiolkovsky says" {
	space 'sphere b rot=0,0,-90' 'body b mass=10 fuel=6 burn=4 thrust=0,400,0' >s
	near "$(calculate "$(place b 3 <s | cut -d ' ' -f 1) - $(place b 2 <s | cut -d ' ' -f 1)")" "$(calculate '100 * log(2.5)')" 1e-3
}

@test "a spring has its period and its decay" {
	space 'node hook' 'sphere b pos=3,0,0' 'body b mass=2' 'spring k from=hook to=b length=2 stiffness=50 damping=2' >s
	near "$(place b 2 <s)" "$(awk 'BEGIN { w = sqrt(24.75); print 2 + exp(-1) * (cos(2 * w) + sin(2 * w) / 2 / w) }') 0 0" 1e-3
}

@test "a shot finds its target through drag and a gusty wind" {
	local fps

	scene 'wind w velocity=-6,0,8 gust=0.5 turbulence=0.3' 'sphere b radius=0.1' \
		'body b mass=0.5 drag=0.47 target=40,3,0 flight=3' >s
	for fps in 24 25; do
		near "$(place b 3 $fps <s)" '40 3 0' 2e-3
	done
	scene 'sphere b' 'body b mass=0.001 drag=9 target=900,0,0' >s
	refuses 1 'no launch reaches its target' simulate -o out s
}

@test "the same bytes come at any number of threads" {
	{ echo 'plane g' && awk 'BEGIN { for (i = 0; i < 400; i++)
		printf "box b%d size=0.5 pos=%g,%g,%g rot=%d,%d,0\nbody b%d\n", i, i % 10, 1 + int(i / 100), int(i / 10) % 10, i, 3 * i, i }'; } >s
	cmp <(simulate -j 1 --frames 30 s) <(simulate -j 3 --frames 30 s)
}

@test "what cannot be simulated is an error that names the body and the frame" {
	scene 'sphere b' 'body b mass=0' >s
	refuses 1 '"b" in frame 0: its mass is 0' simulate -o out s
	scene 'sphere b' 'body b mass=1' 'frame 0' end 'frame 3' 'set b mass=-2' end >s
	refuses 1 '"b" in frame 3: its mass is -2' simulate -o out s
	scene 'mesh b' 'body b' >s
	refuses 1 '"b" in frame 0: its mesh is empty' simulate -o out s
	scene 'node b' 'body b' >s
	refuses 1 'no shape at or under it' simulate -o out s
	scene 'sphere b' 'body b mass=1e-9 thrust=1e12,0,0' >s
	refuses 1 '"b" in frame 1: the simulation has blown up' simulate -o out s
	[[ ! -e out ]]
	rejects 'only a node can be a body' 'material m' 'body m'
	rejects 'did you mean "bounce"' 'sphere b' 'body b bonce=1'
	scene 'sphere b' 'body b' >s
	run -0 --separate-stderr probe s
	[[ $stderr == *'pipe it through simulate'* ]]
}
