#!/usr/bin/env bats
# Masses and links, against closed forms and conservation laws.
# shellcheck disable=SC2154 # bats sets stderr

load support
load scene_support
load physics_support

# along NAME SECONDS [FPS]: its x by then.
along() {
	place "$@" | cut -d ' ' -f 1
}

# ringing: the period and the rate of decay of b's x about 1, from its crossings and the energy between them.
ringing() {
	probe -n b | awk 'NR > 1 { x = $4 - 1; sum += x * x
		if (was < 0 && x >= 0) { at[++n] = $2 - ($2 - then) * x / (x - was); energy[n] = sum; sum = 0 }
		was = x; then = $2 }
		END { period = (at[n] - at[1]) / (n - 1); print period, log(energy[2] / energy[n]) / (2 * period * (n - 2)) }'
}

@test "a damped spring has its closed-form period and decay within 1%, from 1 Hz to 50" {
	local case k c fps frames period decay

	for case in '40 0.6 24 200' '1e4 10 240 150' '1e5 30 960 200'; do
		read -r k c fps frames <<<"$case"
		read -r period decay < <(space 'node hook' 'mass b mass=1 pos=1.1,0,0' \
			"link l from=hook to=b length=1 stiffness=$k damping=$c" | simulate --fps "$fps" --frames "$frames" | ringing)
		near "$(calculate "$period * sqrt($k - $c ^ 2 / 4) / 6.2831853") $(calculate "$decay / ($c / 2)")" '1 1' 0.01
	done
}

@test "a weight hangs by Hooke's law, at any stiffness and in any unit" {
	local k

	for k in 100 1e4 1e6 1e12; do
		scene 'node hook' 'mass b mass=1 pos=0,-1,0 damping=15' "link l from=hook to=b stiffness=$k" >s
		near "$(place b 3 24 <s)" "0 $(calculate "-1 - 9.81 / $k") 0" "$(calculate "0.1 / $k + 1e-8")"
	done
	scene 'world unit=0.01 up=z' 'node hook' 'mass b mass=1 pos=0,0,-50 damping=15' 'link l from=hook to=b length=100' >s
	near "$(place b 3 24 <s)" '0 0 -109.81' 0.1
	near "$(simulate --frames 1 s | sed -n 's/^set b .*radius=\([^ ]*\).*/\1/p')" 2 1e-6
}

@test "a rod swings with the period of a pendulum, and a thread lets its weight fall until it is taut" {
	scene 'node hook' 'mass b pos=0.05,-1,0' 'link l from=hook to=b stiffness=1e9' >s
	near "$(along b 0.5 <s) $(along b 2.01 <s)" '0.000295 0.05' 5e-5
	scene 'node hook' 'mass b pos=0,0.5,0' 'link l from=hook to=b type=thread length=1' >s
	near "$(place b 0.5 <s) $(place b 1 <s)" '0 -0.72625 0 0 -1 0' 2e-3
}

@test "viscous, plastic, buffer and cohesive links do as their laws say" {
	space 'mass a mass=1' 'mass b mass=3 pos=1,0,0 velocity=1,0,0' 'link l from=a to=b type=viscous damping=0.75' >s
	near "$(along a 1 <s) $(along b 1 <s)" '0.275910 1.908030' 1e-3

	# The energy, less what the spring holds, over the yield force.
	space 'node wall' 'mass b mass=1 pos=1,0,0 velocity=2,0,0' 'link l from=wall to=b type=plastic stiffness=1e4 yield=4' >s
	near "$(along b 1 <s)" 1.4998 1.5e-3
	sed -i 's/stiffness=1e4/stiffness=1e9/' s
	near "$(along b 1 <s)" 1.5 1.5e-3
	scene 'node hook' 'mass b pos=0,-1,0' 'link l from=hook to=b type=plastic damping=10 yield=1.5' >s
	near "$(place b 3 24 <s)" '0 -1.000981 0' 1e-5

	# Half a period in the buffer, and back at the same speed.
	space 'node wall' 'mass b mass=1 pos=1.5,0,0 velocity=-1,0,0' 'link l from=wall to=b type=buffer length=1 stiffness=100' >s
	near "$(along b 1 <s)" 1.185841 1e-3

	# Its well is a quarter of the stiffness times the square of its width deep: 1 joule.
	space 'node wall' 'mass b mass=1 pos=1,0,0 velocity=1.5,0,0' 'link l from=wall to=b type=cohesive stiffness=100 reach=1.2' >s
	near "$(calculate "$(along b 2 <s) - $(along b 1 <s)")" 0.5 5e-3
	space 'node wall' 'mass b mass=1 pos=1.5,0,0 velocity=-1,0,0' \
		'link l from=wall to=b type=cohesive length=1 stiffness=100 damping=10 reach=1.2' >s
	near "$(along b 0.2 <s) $(along b 3 <s)" '1.3 1' 1e-4
}

@test "a mass bounces, slides, reaches its terminal speed and is blown, hidden or not" {
	scene 'plane g' 'mass b radius=0.1 pos=0,2.1,0 bounce=0.5 visible=0' >s
	near "$(highest b 0.7 1.2 <s)" 0.6 0.005
	scene 'plane g' 'body g friction=0.2' 'mass b pos=0,0.02,0 friction=0.8 velocity=1.8,0,2.4' >s
	near "$(place b 1 <s)" '0.688073 0.02 0.917431' 2e-3
	scene 'world air=1.2' 'mass b mass=0.01 radius=0.1 drag=0.5' >s
	near "$(calculate "$(place b 3 <s | cut -d ' ' -f 2) - ($(place b 4 <s | cut -d ' ' -f 2))")" 3.22626 0.01
	space 'wind w velocity=2,0,0' 'mass b mass=1 damping=1' >s
	near "$(along b 1 <s)" 0.735759 1e-3
}

@test "a fast mass does not pass through a thin mesh" {
	space 'mesh wall vertices=1,-1,-1,1,2,-1,1,-1,2 faces=0,1,2' 'mass b radius=0.001 velocity=300,0,0' >s
	near "$(along b 0.5 24 <s)" 0.999 1e-4
}

@test "masses trade momentum with each other and with bodies, by blows and by links" {
	space 'mass a bounce=1 velocity=1,0,0' 'mass b pos=0.54,0,0' >s
	near "$(along a 1 <s) $(along b 1 <s)" '0.5 1.04' 2e-3
	space 'mass a mass=1 velocity=2,0,0' 'box b pos=1.02,0,0' 'body b mass=3' >s
	near "$(along a 1 <s) $(along b 1 <s)" '0.875 1.395' 2e-3
	space 'mass a mass=1 velocity=-2,0,0' 'box b pos=1,0,0' 'body b mass=3' 'link l from=a to=b type=thread' >s
	near "$(along a 1 <s) $(along b 1 <s)" '-0.5 0.5' 0.01
	sed -i 's/from=a to=b/from=b to=a oneway=1/' s
	near "$(along a 1 <s) $(along b 1 <s)" '0 1' 0.02
}

@test "a held mass goes where it is keyed, flies on when it is let go, and can be caught" {
	space 'mass b dynamic=0' 'node tip parent=b pos=0,1,0' 'drive b pos=t,0,0' 'key b time=0 dynamic=0' \
		'key b time=0.5 dynamic=1' 'key b time=1.5 dynamic=0' 'key b time=1 velocity=0,0,0 interp=step' \
		'key b time=1.25 velocity=0,0,2' | animate --fps 20 --frames 41 | simulate >out
	near "$(cells 4-6 -n tip -r 20 out) $(cells 4-6 -n b -r 29 out)" '1 1 0 1.25 0 0.4' 1e-6
	near "$(cells 4-6 -n b -r 30 out) $(cells 4-6 -n b -r 40 out)" '1.5 0 0 2 0 0' 1e-6
}

@test "a link to a node under a mass pulls the mass, a dropped link lets go, and a cut takes the weight along" {
	space 'mass a' 'node ring parent=a pos=0,1,0' 'mass b pos=1,1,0 velocity=2,0,0' 'link l from=ring to=b type=thread' >s
	near "$(place a 1 <s)" '1 0 0' 2e-3
	{
		scene 'clip fps=2' 'node hook' 'mass b pos=0,-1,0' 'link l from=hook to=b stiffness=1e9'
		scene 'frame 0' end 'frame 1 cut=1' 'set hook pos=50,0,0' end 'frame 2' 'drop l' end 'frame 3' 'drop hook' end 'frame 4' 'drop b' end
	} | simulate >out
	near "$(cells 4-6 -n b -r 1 out) $(cells 4-6 -n b -r 3 out)" '50 -1 0 50 -2.22625 0' 2e-3
}

# swing: an object that swings on a thread, beside a body that its clothing brushes against.
swing() {
	scene 'clip fps=48 frames=72' 'plane floor' 'wind w velocity=1,0,0 turbulence=1' 'node hook pos=0,1,0' \
		'mass hip pos=0.4,0.7,0 radius=0.08 drag=1' 'link line from=hook to=hip type=thread' \
		'box crate size=0.2 pos=-0.8,0.1,0' 'body crate mass=0.2' 'link lead from=hip to=crate stiffness=0.1'
}

# clothing KEYS: two layers over it.
clothing() {
	scene 'mass hem pos=0.4,0.82,0.02 mass=0.02 damping=0.1' "link seam from=hip to=hem stiffness=3 damping=0.1 length=0.2 $1" \
		'mass bead pos=0.4,0.9,0.1 mass=0.01 damping=0.05' "link loop from=hem to=bead stiffness=1e7 $1" \
		'matter puff type=jelly size=0.1 count=30 density=10 pos=-0.8,0.4,0' "link tack from=hip to=puff stiffness=0.01 $1"
}

object_records() {
	grep -E '^(frame|set (hip|crate) )'
}

@test "one-way clothing leaves the object's stream unchanged to the byte, and two-way clothing does not" {
	swing | simulate | object_records >bare
	[[ $(grep -c '^set hip ' bare) -ge 71 ]]
	{ swing && clothing oneway=1; } | simulate >driven
	object_records <driven | cmp - bare
	{ swing && clothing oneway=0; } | simulate | object_records >laden
	run ! cmp -s laden bare

	clothing oneway=0 | sed '/^link loop/s/oneway=0/oneway=1/' >clothing.scene
	swing | simulate | simulate - clothing.scene >recorded
	object_records <recorded | cmp - bare
	near "$(cells 4-6 -n hem -n bead recorded)" "$(cells 4-6 -n hem -n bead driven)" 0.02
}

@test "the marionette dances alike in its dress, and the dress goes on a recorded dance" {
	animate --frames 24 "$EXAMPLES/marionette/puppet.scene" | simulate >dance
	animate --frames 24 "$EXAMPLES/marionette/dressed.scene" | simulate >dressed
	same "$(cells 4-6 -n hand.L -n foot.R dressed)" "$(cells 4-6 -n hand.L -n foot.R dance)"
	near "$(simulate dance "$EXAMPLES/marionette/dress.scene" | cells 4-6 -n hem0)" "$(cells 4-6 -n hem0 dressed)" 0.02
}

@test "a second pass changes nothing" {
	{ swing && clothing oneway=1; } | simulate --frames 5 >once
	simulate once | cmp - once
}

@test "bad masses and links are refused where they stand" {
	rejects 'bad.scene:3: stiffness' 'mass a' 'mass b' 'link l from=a to=b stiffness=-1'
	rejects 'bad.scene:1: mass' 'mass a mass=0'
	rejects 'needs from=NAME and to=NAME' 'mass a' 'link l from=a'
	rejects 'ends are the same' 'mass a' 'link l from=a to=a'
	rejects 'must be a mass or matter' 'node a' 'node b' 'link l from=a to=b'
	rejects 'to-point= needs matter' 'mass a' 'mass b' 'link l from=a to=b to-point=2'
	rejects 'reach is less' 'mass a' 'mass b' 'link l from=a to=b length=2 reach=1'
	rejects 'cannot follow' 'node a' 'mass b follow=a'
	scene 'mass a pos=9e11,0,0 velocity=1e12,0,0' >s
	refuses 1 'blown up' simulate s -o out
}
