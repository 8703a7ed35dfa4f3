#!/usr/bin/env bats
# How particles move, against closed forms and conservation laws.

load support
load scene_support
load physics_support
load particles_support

@test "a particle flies a parabola at any frame rate, in any unit and under any parent" {
	local fps

	for fps in 1 24 200; do
		near "$(scene 'particles p points=1,2,3 velocities=3,4,0' | after 1 $fps | points)" '4 1.095 3' 1e-4
	done
	near "$(scene 'world unit=0.01 up=z' 'particles p points=0,0,0 gravity=-0.5' | after 1 | points)" '0 0 245.25' 0.01
	near "$(scene 'particles p points=0,0,0 rot=0,0,90 scale=2' | after 1 | points)" '-2.4525 0 0' 1e-4
}

@test "drag brings it to its terminal speed and the wind's, however great, and needs air" {
	scene 'wind w velocity=3,0,0' 'particles p points=0,0,0 velocities=0,0,0 drag=2' | after 1 >out
	near "$(latest p velocities <out)" "$(calculate '3 * (1 - exp(-2))') $(calculate '-4.905 * (1 - exp(-2))') 0" 1e-4
	near "$(points <out)" "$(calculate '1.5 * (1 + exp(-2))') $(calculate '-2.4525 * (1 + exp(-2))') 0" 1e-4
	near "$(scene 'wind w velocity=3,0,0' 'particles p points=0,0,0 drag=1e6' | after 1 | points)" '3 0 0' 1e-4
	near "$(scene 'world air=0' 'particles p points=0,0,0 drag=2' | after 1 | points)" '0 -4.905 0' 1e-4
}

@test "cohesion draws them to their centre, and with noise settles at the spread that theory gives" {
	near "$(space 'particles p points=0,0,0,2,0,0 cohesion=1' | after 1 | points)" '0.632121 0 0 1.367879 0 0' 1e-4
	space 'particles p noise=0.5 life=9' 'emitter e to=p burst=4000 speed=0' >s
	near "$(after 2 1 <s | points | mean 'x * x + y * y + z * z')" 1.5 0.06
	near "$({ cat s && scene 'set p cohesion=2'; } | after 3 1 | points | mean 'x * x + y * y + z * z')" 0.1875 0.01
}

@test "eddies have the speed that was asked, and neither gather nor thin what they carry" {
	space 'box b size=20 visible=0' 'particles p turbulence=2 size=1 drag=1e4 streak=1' \
		'emitter e to=p from=b inside=1 burst=4000 speed=0' | after 0.1 10 >out
	near "$(latest p velocities <out | mean 'x * x + y * y + z * z')" 4 0.2
	space 'particles p turbulence=0.3 size=1 drag=1e4 points=0,0,0,.01,0,0,0,.01,0,0,0,.01' | after 0.5 400 | points >out
	near "$(awk '{ for (i = 1; i <= 3; i++) v[NR, i] = 100 * ($i - (NR == 1 ? o[i] = $i : o[i])) }
		END { for (i = 1; i <= 3; i++) { j = i % 3 + 1; k = j % 3 + 1
			volume += v[2, i] * (v[3, j] * v[4, k] - v[3, k] * v[4, j]) }; print volume }' out)" 1 0.05
}

@test "an orbit round an attractor keeps its radius and Kepler's period" {
	space 'attractor a strength=9.8696044 radius=0.1 to=p' 'particles p points=1,0,0 velocities=0,0,3.1415927' \
		'particles q points=1,0,0' | after 10 >out
	near "$(points <out)" '1 0 0' 0.04
	near "$(points <out | mean 'sqrt(x * x + z * z)')" 1 0.002
	near "$(latest q points <out)" '1 0 0' 0
	near "$(space 'attractor a reach=0.9' 'particles p points=1,0,0' | after 1 | points)" '1 0 0' 0
}

@test "a vortex takes a particle round at its speed, and up" {
	space 'vortex v radius=1 speed=2 lift=1 strength=20' 'particles p points=1,0,0 velocities=0,0,-2' | after 1 >out
	near "$(points <out)" "$(calculate 'cos(2)') 0.475 $(calculate '-sin(2)')" 0.02
}

@test "a bounce returns the square of its share of the height, and a slide ends where friction says" {
	scene 'plane g' 'particles p radius=0.1 points=0,2.1,0 bounce=0.5' >s
	near "$(after "$(calculate '1.5 * sqrt(4 / 9.81)')" 24 <s | points)" '0 0.6 0' 0.002
	scene 'plane g' 'particles p radius=0.1 points=0,1.326,0 bounce=1' >s
	near "$(after 10 <s | points)" '0 1.326 0' 0.005
	scene 'plane g' 'particles p radius=0.1 points=0,0.1,0 velocities=3,0,0' >s
	near "$(after 2 <s | points)" '0.917431 0.1 0' 0.005
	scene 'plane g rot=0,0,20' 'particles p clear=0 points=0,0,0' >s
	near "$(after 2 <s | points)" '0 0 0' 0.001
}

@test "nothing leaks from a thin box of triangles at 300 m/s, even while that is shaken" {
	local cube='vertices=-1,-1,-1,1,-1,-1,1,1,-1,-1,1,-1,-1,-1,1,1,-1,1,1,1,1,-1,1,1'

	cube+=' faces=0,2,1,0,3,2,4,5,6,4,6,7,0,1,5,0,5,4,2,3,7,2,7,6,1,2,6,1,6,5,0,4,7,0,7,3'
	scene "mesh m $cube" 'key m time=0 pos=0,0,0' 'key m time=0.3 pos=3,1,0' 'key m time=0.6 pos=0,0,0' \
		'particles p draw=points bounce=0.7 friction=0' 'emitter e to=p burst=500 spread=180 speed=150 speed-spread=1' |
		after 1 24 | points >out
	same "$(wc -l <out)" 500
	same "$(mean 'x * x < 1 && y * y < 1 && z * z < 1' <out)" 1
}

@test "a fast bat strikes a particle that it would have passed between frames" {
	space 'box b size=0.05,1,1 pos=-1,0,0' 'key b time=0 pos=-1,0,0 interp=linear' 'key b time=1 pos=49,0,0' \
		'particles p points=0,0,0 velocities=0,0,0 bounce=1' | after 0.25 24 >out
	near "$(latest p velocities <out)" '100 0 0' 0.01
}

@test "they may die on impact, or pass through" {
	same "$(scene 'plane g' 'particles p points=0,1,0,0,9,0 impact=die' | after 1 | latest p ids 1)" 1
	near "$(scene 'plane g' 'particles p points=0,1,0 impact=pass' | after 1 | points)" '0 -3.905 0' 1e-4
}

@test "with mass they push a body, and momentum is kept" {
	space 'box b' 'body b mass=1' 'particles p mass=0.01 bounce=0 life=9 streak=1' \
		'emitter e to=p pos=-1,0,0 dir=1,0,0 spread=0 speed=4 rate=200 lasts=0.5' | after 2 10 >out
	local speed

	speed=$(calculate "$(cells 4 -n b -r 20 <out) - $(cells 4 -n b -r 10 <out)")
	near "$speed" "$(calculate '4 * (1 - exp(-1))')" 0.05
	near "$(latest p velocities <out | mean "x + $speed")" 4 0.001
}

@test "a liquid finds its level, keeps its volume and comes to rest" {
	{
		tank 0.6 0.3
		scene 'box b size=0.2,0.6,0.2 pos=-0.15,0.35,0 visible=0' 'particles p liquid=1 spacing=0.03 streak=1' \
			'emitter e to=p from=b inside=1 burst=1000 speed=0' 'set p viscosity=0.2'
	} | after 4 1 >out
	near "$(points <out | mean y)" 0.075 0.005
	near "$(points <out | mean x)" 0 0.015
	near "$(points <out | extremes y)" '0.02 0.14' 0.015
	near "$(latest p velocities <out | mean 'sqrt(x * x + y * y + z * z)')" 0 0.03
}

@test "a liquid that starts in one point parts without a blast" {
	space 'particles p liquid=1 spacing=0.02' 'emitter e to=p burst=300 radius=0 speed=0' | after 0.25 4 | points >out
	near "$(mean 'sqrt(x * x + y * y + z * z)' <out)" 0.2 0.16
}

@test "points that the input sets replace the particles" {
	space 'particles p points=0,0,0 velocities=1,0,0' 'frame 0' end 'frame 24' 'set p points=5,0,0 velocities=0,2,0' end \
		'frame 48' end | simulate >out
	near "$(points <out)" '5 2 0' 1e-4
	same "$(latest p ids 1 <out)" 1
}

@test "the bytes are the same at any number of threads, and a second pass changes nothing" {
	scene 'plane g' 'box b pos=0,1.5,0' 'body b' 'wind w velocity=1,0,0 turbulence=1' \
		'particles p turbulence=1 noise=0.1 cohesion=1 mass=0.001' 'emitter e to=p pos=0,0.5,0 burst=9000 spread=180' \
		'particles q liquid=1' 'emitter f to=q pos=3,0.3,0 burst=1600' >s
	simulate -j 1 --frames 4 s >one
	simulate -j 3 --frames 4 s | cmp - one
	simulate one | cmp - one
}

@test "absurd forces end in an error and never in NaN" {
	scene 'plane g' 'attractor a strength=-1e12 radius=1e-6' 'vortex v speed=1e12 radius=1e-6' \
		'particles p liquid=1 turbulence=1e12 size=1e-6' 'emitter e to=p speed=1e12' >s
	refuses 1 'blown up' simulate --frames 48 s
}
