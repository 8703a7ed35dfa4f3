#!/usr/bin/env bats
# Bodies on joints and ties, against closed forms.

load support
load scene_support
load physics_support

# bob KEYS [RECORD...]: a small heavy ball, a metre along x from a joint with these keys.
bob() {
	scene "joint j $1" 'sphere b parent=j radius=0.01 pos=1,0,0' 'body j mass=1' "${@:2}"
}

@test "a pendulum has its period and keeps its energy, however it is hung" {
	local way ball=('sphere b radius=0.01 pos=1,0,0' 'body b mass=1')

	bob 'type=hinge axis=0,0,1' >hinge
	bob '' >ball
	scene "${ball[@]}" 'tie t to=b type=hinge axis=0,0,1' >tie
	scene "${ball[@]}" 'tie t to=b type=distance' >rod
	for way in hinge ball tie rod; do
		# From level, the period is 4 K(1/2) sqrt(l / g), which is 2.36784 s.
		near "$(place b 0.592 1000 <$way)" '0 -1 0' 1e-3
		near "$(highest b 9 10 <$way)" 0 2e-3
	done
}

@test "a joint gets only its angle, and stops at its limits" {
	bob 'type=hinge axis=0,0,1 min=-30 max=30' | simulate --frames 25 >s
	near "$(cells 4-6 -n b -r 24 s)" '0.866025 -0.5 0' 1e-3
	run -1 grep -E '^set j .*(pos|quat)=' s
	near "$(bob 'cone=20,40' | place b 2)" '0.766044 -0.642788 0' 2e-3
	near "$(bob 'type=slider axis=1,-1,0 max=1' | place b 2)" '1.707107 -0.707107 0' 1e-3
	near "$(bob 'type=fixed' | place b 2)" '1 0 0' 1e-6
	near "$(bob 'axis=0,0,1 cone=0 min=-45 max=0' | place b 2)" '0.707107 -0.707107 0' 0.012
}

@test "a mirrored mechanism moves as the mirror image" {
	local x

	for x in 1 -1; do
		scene "node top scale=$x,1,1" 'joint s parent=top type=slider axis=1,-1,0 max=0.5' 'box car parent=s size=0.1' \
			'joint j parent=s type=hinge axis=0,1,1 rot=10,20,30 min=-50' 'sphere b parent=j radius=0.1 pos=1,0,0' \
			'body s mass=1' 'body j mass=1' | place b 1 | awk -v x=$x '{ print x * $1, $2, $3 }' >"side$x"
	done
	near "$(<side1)" "$(<side-1)" 1e-4
}

@test "a motor keeps its speed, unless its torque is too little, and alone a torque is friction" {
	near "$(bob 'type=hinge axis=0,0,1 motor=90' | place b 1)" '0 1 0' 2e-3
	near "$(bob 'type=hinge axis=0,0,1 motor=90 max=30' | place b 1)" '0.866025 0.5 0' 2e-3
	near "$(bob 'type=hinge axis=0,1,0 motor=1000 torque=2' | place b 1)" '0.540302 0 -0.841471' 2e-3
	near "$(bob 'type=hinge axis=0,0,1 torque=10' | place b 1)" '1 0 0' 1e-4
	near "$(bob 'torque=10' | place b 1)" '1 0 0' 1e-4
}

@test "a door takes its spin about its hinge, and a cut takes a pendulum along undisturbed" {
	near "$(bob 'type=hinge axis=0,1,0' 'body j spin=0,90,0' | place b 1)" '0 0 -1' 1e-3
	scene 'node hook' 'joint j parent=hook' 'sphere b parent=j radius=0.1 pos=0,-1,0' 'body j' \
		'frame 0' end 'frame 1 cut=1' 'set hook pos=5,0,0' end 'frame 9' end | simulate >s
	near "$(cells 4-6 -n b -r 9 s)" '5 -1 0' 1e-3
}

@test "a winch that stops holds its load, and a load that is made light is not flung away" {
	scene 'clip fps=1' 'sphere b radius=0.1 pos=0,-2,0' 'body b mass=1000' 'tie t to=b type=distance motor=-1' \
		'frame 0' end 'frame 1' 'set t motor=0' end 'frame 2' 'set b mass=1e-6' end 'frame 3' end | simulate >s
	near "$(cells 5 -n b s)" '-2 -1 -1 -1' 2e-3
}

@test "a rope is slack until it is taut, a winch winds it in, and a hidden tie lets go" {
	scene 'sphere b radius=0.1 pos=0,-1,0' 'body b' >ball
	near "$({ cat ball && echo 'tie t to=b type=distance min=0 max=3'; } | tee s | place b 0.5) $(place b 2 <s)" \
		'0 -2.22625 0 0 -3 0' 1e-3
	near "$({ cat ball && echo 'tie t to=b type=distance motor=-0.5'; } | place b 1)" '0 -0.5 0' 1e-3
	{ cat ball && scene 'clip fps=1' 'tie t to=b' 'frame 0' end 'frame 1' 'set t visible=0' end 'frame 2' end; } >s
	near "$(simulate s | cells 5 -n b)" '-1 -1 -5.905' 0.01
}

@test "a chain with a heavy end hangs at its length, and follows a hook that the input moves" {
	{
		scene 'clip frames=97' 'node hook' 'key hook time=0 pos=0,0,0' 'key hook time=1 pos=0,1,0'
		awk 'BEGIN { for (i = 0; i < 12; i++) {
			print "capsule c" i " radius=0.01 length=0.08 pos=0," (-0.1 * i - 0.05) ",0\nbody c" i " mass=" (i < 11 ? 0.1 : 2)
			print "tie t" i " pos=0," (-0.1 * i) ",0 to=c" i " from=" (i ? "c" i - 1 : "hook") } }'
	} | animate | simulate >s
	near "$(cells 4-6 -n c11 -r 96 s)" '0 -0.15 0' 5e-3
}

@test "two bodies that a motor turns against each other keep their angular momentum" {
	space 'node a' 'sphere big parent=a radius=1' 'node mark parent=a pos=1,0,0' 'body a mass=3' \
		'joint j parent=a type=hinge axis=0,0,1 motor=120' 'sphere small parent=j radius=1' 'body j mass=1' >s
	near "$(place mark 1 <s)" '0.866025 -0.5 0' 2e-3
}
