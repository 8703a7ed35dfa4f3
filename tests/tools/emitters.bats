#!/usr/bin/env bats
# When and where particles are born.

load support
load scene_support
load physics_support
load particles_support

count() {
	latest p ids 1 | wc -l
}

@test "a rate gives its count at any frame rate, between its delay and its end, until they die" {
	local fps

	for fps in 1 25 240; do
		same "$(scene 'particles p' 'emitter e to=p rate=37' | after 1 $fps | count)" 37
	done
	same "$(scene 'particles p' 'emitter e to=p rate=100 delay=0.33 lasts=0.41' | after 1 | count)" 41
	same "$(scene 'particles p life=0.25' 'emitter e to=p rate=1000' | after 1 | count)" 250
	same "$(scene 'particles p' 'emitter e to=p' 'key e time=0 rate=10 interp=step' 'key e time=0.5 rate=50' | after 1 | count)" 30
}

@test "a burst fires at the start, at each period, when it changes and when it is shown" {
	same "$(scene 'particles p' 'emitter e to=p burst=7' | after 0 | count)" 7
	same "$(scene 'particles p' 'emitter e to=p burst=7 period=0.3 delay=0.1' | after 1 1 | count)" 28
	scene 'particles p' 'emitter e to=p burst=1' 'frame 0' end 'frame 1' 'set e burst=10' end 'frame 2' 'set e visible=0' end \
		'frame 3' 'set e visible=1' end 'frame 4' 'drop e' end 'frame 5' end >s
	same "$(simulate s | count)" 21
}

@test "ids are for life and never come again, and ages are shares of a life" {
	space 'particles p life=0.5 sizes=1,0' 'emitter e to=p rate=10 speed=1 spread=0' | after 1 >out
	near "$(latest p ids 1 <out)" '5 6 7 8 9' 0
	near "$(latest p ages 1 <out)" '0.9 0.7 0.5 0.3 0.1' 1e-5
	same "$(scene 'particles p' 'emitter e to=p' | after 0.1 | grep -c 'ages=\|velocities=')" 0
	near "$(scene 'particles p points=0,0,0 ids=41' 'emitter e to=p burst=1' | after 0 | latest p ids 1)" '41 42' 0
}

@test "a fast emitter leaves an even trail, and hands on its speed" {
	space 'particles p streak=1' 'emitter e to=p rate=1000 speed=0' 'key e time=0 pos=0,0,0 interp=linear' 'key e time=1 pos=100,0,0' >s
	near "$(after 0.5 4 <s | points | awk 'NR > 1 { print $1 - last } { last = $1 }' | extremes x)" '0.1 0.1' 1e-4
	near "$({ cat s && scene 'set e inherit=0.5'; } | after 0.5 4 | latest p velocities | extremes x)" '50 50' 1e-3
	scene 'particles p' 'box b size=0.1' 'body b velocity=2,0,0' 'emitter e to=p parent=b pos=0,1,0 speed=0 inherit=1' >s
	near "$(after 1 24 <s | points | extremes y)" '-3.905 -3.905' 0.01
}

@test "directions are even over the cone, and speeds and lives over their spreads" {
	space 'particles p' 'emitter e to=p burst=8000 dir=1,0,0 spread=60 speed=1' | after 1 1 | points >out
	near "$(extremes x <out) $(mean x <out) $(mean y <out) $(mean z <out)" '0.5 1 0.75 0 0' 0.015
	space 'particles p' 'emitter e to=p burst=8000 spread=0 speed=2 speed-spread=0.5 life=1.25 life-spread=0.4' | after 1 1 | points >out
	near "$(extremes y <out) $(calculate "$(wc -l <out) / 8000")" '1 3 0.75' 0.015
	near "$(scene 'world unit=0.01 up=z gravity=0' 'particles p' 'emitter e to=p burst=1 spread=0' | after 1 | points)" '0 0 400' 0.01
}

@test "a mesh emits by area, along its normals, however it is stretched" {
	space 'mesh m vertices=0,0,0,0,0,1,1,0,0,0,1,0 faces=0,1,2,0,3,1 scale=3,1,1' 'particles p impact=pass streak=1' \
		'emitter e to=p from=m burst=8000' | after 0 >out
	near "$(latest p velocities <out | mean x) $(latest p velocities <out | mean y)" '0.25 0.75' 0.015
	near "$(points <out | mean x) $(points <out | mean z)" '0.75 0.3333' 0.02
}

@test "shapes are filled evenly, also where they are hollow" {
	scene 'sphere s radius=2 visible=0' 'particles p' 'emitter e to=p from=s inside=1 burst=5000' >s
	near "$(after 0 <s | points | mean 'x * x + y * y + z * z')" 2.4 0.05
	scene 'lathe s points=1,0,2,0,2,1,1,1,1,0 visible=0' 'particles p' 'emitter e to=p from=s inside=1 burst=5000' |
		after 0 | points >out
	near "$(extremes 'sqrt(x * x + z * z)' <out) $(mean 'x * x + z * z' <out) $(mean y <out)" '1 2 2.5 0.5' 0.04
}

@test "a skinned mesh emits from where it is between frames" {
	space 'joint j' 'mesh m vertices=0,0,0,0,0,1,0,1,0 faces=0,1,2' 'skin k parent=m joints=j' 'particles p impact=pass' \
		'key j time=0 pos=0,0,0 interp=linear' 'key j time=1 pos=10,0,0' 'emitter e to=p from=m speed=0' | after 1 2 | points >out
	near "$(awk 'NR > 1 { print $1 - last } { last = $1 }' out | extremes x)" '0.1 0.1' 1e-3
}

@test "particles emit along their way, at their death and on impact, whichever is declared first" {
	scene 'particles p gravity=0' 'particles q points=0,0,0 velocities=10,0,0 gravity=0 life=0.51' >s
	{ cat s && scene 'emitter e to=p from=q rate=100 speed=0'; } | after 1 | points >out
	near "$(wc -l <out) $(awk 'NR > 1 { print $1 - last } { last = $1 }' out | extremes x)" '51 0.1 0.1' 1e-3
	{ cat s && scene 'emitter e to=p from=q burst=50 speed=2'; } | after 1 | points >out
	near "$(wc -l <out) $(extremes 'sqrt((x - 5.1) ^ 2 + y * y + z * z)' <out)" '50 0.98 0.98' 1e-3
	scene 'plane g' 'particles p gravity=0 clear=0' 'particles q points=3,1,0 clear=0 bounce=0' \
		'emitter e to=p from=q when=impact burst=5 spread=0' | after 1 | points >out
	near "$(wc -l <out) $(extremes x <out) $(mean y <out)" "5 3 3 $(calculate '1 - sqrt(2 / 9.81)')" 1e-3
}

@test "a pre-roll gives what would have come by then" {
	scene 'plane g' 'particles p drag=1' 'emitter e to=p pos=0,1,0 rate=20' >s
	near "$({ cat s && scene 'set p preroll=1.5'; } | after 0 | points)" "$(after 1.5 <s | points)" 1e-4
}

@test "too many particles is an error, before any memory is taken" {
	scene 'particles p' 'emitter e to=p rate=1e12' >s
	refuses 1 's:1: "p" in frame 1: there would be 13888888889 particles, and the limit is 16777216' simulate --frames 2 s
	scene 'particles p points=0,0,0' 'emitter e to=p burst=16777216' >s
	refuses 1 'there would be 16777217' simulate s
	scene 'particles p life=0.01 points=0,0,0' 'emitter e to=p from=p burst=1e5' >s
	refuses 1 'the limit is' simulate --frames 9 s
}

@test "emitters and fields must name the right things" {
	rejects 'needs to=' 'emitter e'
	rejects 'which is a box and not particles' 'box b' 'emitter e to=b'
	rejects 'which is a box and not particles' 'box b' 'particles p' 'vortex v to=p,b'
	rejects 'give a shape or particles' 'node n' 'particles p' 'emitter e to=p from=n'
	rejects 'when= needs from=' 'particles p' 'emitter e to=p when=death'
}
