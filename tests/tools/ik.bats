#!/usr/bin/env bats
# ik, judged by probe's forward kinematics and by closed forms.
# shellcheck disable=SC2154 # bats sets stderr

load support
load scene_support

arm() {
	scene 'joint a type=hinge axis=0,0,1' "joint b parent=a pos=1,0,0 type=hinge axis=0,0,1 ${1-}" \
		'node c parent=b pos=1,0,0' "${@:2}"
}

limb() {
	scene 'joint shoulder' 'joint elbow parent=shoulder pos=1,0,0 type=hinge axis=0,0,1 min=0' \
		'joint hand parent=elbow pos=1,0,0' "$@"
}

torso() {
	scene 'joint root' 'joint trunk parent=root pos=0,1,0' 'joint l parent=trunk pos=0,1,0' \
		'joint r parent=trunk pos=0,1,0' 'node lh parent=l pos=-1,0,0' 'node rh parent=r pos=1,0,0' "$@"
}

# longest_move NAME FILE: the furthest that this node goes in one frame.
longest_move() {
	probe -n "$1" "$2" | awk 'NR > 2 { d = ($4 - x) ^ 2 + ($5 - y) ^ 2 + ($6 - z) ^ 2; most = d > most ? d : most }
		{ x = $4; y = $5; z = $6 } END { print sqrt(most) }'
}

# angles NAME: every angle that the stream gives this joint.
angles() {
	awk -v name="$1" '$2 == name { for (i = 3; i <= NF; i++) if (sub(/^angle=/, "", $i)) print $i }'
}

@test "two links bend as the law of cosines says, the way that the limits allow" {
	near "$(arm min=0 'goal g end=c pos=1,1,0' | ik | angles b)" 90 0.002
	near "$(arm max=0 'goal g end=c pos=1,0,0' | ik | angles b)" -120 0.002
}

@test "every type of joint reaches a pose, under scales and mirrors, in any unit" {
	local above

	for above in 'scale=1' 'scale=-2,2,2 rot=10,20,30' 'scale=0.5 pos=0,0.1,0'; do
		scene 'world unit=0.1' "node top $above" 'joint a parent=top type=slider axis=0,1,1' \
			'joint b parent=a pos=0,1,0 type=saddle axis=0,1,0' 'node link parent=b pos=0,1,0 rot=0,0,20' \
			'joint c parent=link pos=0,1,0 type=hinge min=-170 max=170' 'joint d parent=c pos=0,1,0' \
			'goal g end=d base=a pos=0.3,1.2,0.5 rot=40,-70,100' | ik --strict >s
		near "$(cells 4-6 -n d s)" '0.3 1.2 0.5' 1e-4
		near "$(cells 7-10 -n d s | awk '{ print $1 * $1, $1 * $2, $1 * $3, $1 * $4 }')" \
			"$(cells 7-10 -n g s | awk '{ print $1 * $1, $1 * $2, $1 * $3, $1 * $4 }')" 2e-5
	done
}

@test "goals share a trunk, and joints above a base stay still" {
	torso 'goal a end=lh base=trunk pos=-0.6,1.8,1.4' 'goal b end=rh base=trunk pos=0.8,1.8,1.2' | ik --strict >s
	near "$(cells 4-6 -n lh -n rh -n trunk s | xargs -n 3 | sort -n | xargs)" '-0.6 1.8 1.4 0 1 0 0.8 1.8 1.2' 2e-5
}

@test "a mimic moves with its leader" {
	arm 'mimic=a ratio=2' 'goal g end=c pos=0.8660254,1.5,0' | ik --strict >s
	near "$(angles a <s)" 30 0.002
}

@test "a goal that circles is followed without a flip, and a second pass changes nothing" {
	arm angle=40 'clip frames=48' 'node hub' 'goal g parent=hub end=c pos=1.5,0,0' \
		'drive hub rot=0,0,180*t' | animate | ik >s
	near "$(angles b <s | tail -n +2 | sort -n | sed -n '1p;$p')" '82.82 82.82' 0.01
	near "$(angles a <s | tail -n 1)" "$(awk 'BEGIN { print 352.5 - 41.41 }')" 0.01
	cmp <(probe s) <(ik --cold s | probe)
}

@test "with --cold a frame does not depend on those before" {
	arm angle=40 'goal g end=c' 'frame 0' 'set g pos=-1,-1,0' end 'frame 1' 'set g pos=1,0.5,0' end | ik --cold >s
	same "$(cells 4-6 -r 1 -n b s)" "$(arm angle=40 'goal g end=c pos=1,0.5,0' | ik --cold | cells 4-6 -n b)"
}

@test "a goal out of reach gets the nearest legal pose and one warning, or with --strict a failure" {
	arm 'min=60 angle=90' 'goal g end=c pos=0,5,0' >s
	run -0 --separate-stderr ik --frames 3 -o out s
	[[ ${#stderr_lines[@]} == 1 && $stderr == *'in 3 of 3 frames'*'3.27 m'* ]]
	near "$(cells 4-6 -r 2 -n c out)" '0 1.73205 0' 1e-4
	refuses 1 'out of reach' ik --strict -o strict s
	[[ ! -e strict ]]
}

@test "every method agrees with the law of cosines, and with the nearest pose" {
	local method

	for method in damped two-link jacobian gradient; do
		near "$(arm angle=-20 'goal g end=c pos=1,1,0' | ik --strict --method $method | angles b)" -90 0.002
		near "$(arm '' 'goal g end=c pos=-3,4,0' | ik -q --method $method | cells 4-6 -n c)" '-1.2 1.6 0' 1e-3
	done
}

@test "the closed form gives either elbow, and is exact for a limb in space" {
	arm '' 'goal g end=c pos=1,1,0' >s
	near "$(ik --method two-link --elbow positive s | tee out | angles a) $(angles b <out)" '0 90' 1e-7
	near "$(ik --method two-link --elbow negative s | tee out | angles a) $(angles b <out)" '90 -90' 1e-7
	limb 'goal g end=hand pos=0,1,0 rot=10,20,30 pole=p' 'node p pos=0,0,-9' |
		ik --strict --method two-link --tolerance 1e-9 >s
	near "$(cells 4-6 -n elbow s)" '0 0.5 -0.8660254' 1e-7
	arm '' 'joint d parent=c' 'node e parent=d pos=1,0,0' 'goal g end=e' >s
	refuses 1 'just two joints above its end' ik --method two-link s
}

@test "a cone and a twist are measured from the declared rotation, and a saddle never twists" {
	scene 'joint a rot=0,0,20 cone=10,30' 'node b parent=a pos=1,0,0' 'goal g end=b' \
		'frame 0' 'set a rot=0,0,0' 'set g pos=0,1,0' end 'frame 1' 'set g pos=0,-1,0' end | ik -q >s
	near "$(cells 4-6 -n b s)" '0.642788 0.766044 0 0.984808 -0.173648 0' 1e-4
	scene 'joint a axis=0,1,0 min=-15 max=40' 'goal g end=a rot=0,90,0' | ik -q >s
	near "$(cells 7-10 -n a s)" '0.939693 0 0.342020 0' 1e-5
	scene 'clip frames=200' 'joint a type=saddle' 'node b parent=a pos=1,0,0' 'goal g end=b' \
		'drive g pos="0.6, 0.8 * cos(5 * t), 0.8 * sin(5 * t)"' | animate | ik --strict >s
	near "$(cells 8 -r 199 -n a s)" 0 1e-8
}

@test "stiffness shares a small move in proportion, and 1 holds a joint still" {
	scene 'joint a type=slider stiffness=0.75' 'joint b parent=a type=slider' \
		'joint c parent=b type=slider stiffness=1' 'goal g end=c pos=5,0,0' | ik --strict >s
	near "$(cells 4 -n a -n b -n c s)" '1 5 5' 1e-4
}

@test "a preferred pose takes up the slack, so a round trip comes back to where it began" {
	scene 'joint a type=slider prefer=1' 'joint b parent=a type=slider prefer=0.25' 'goal g end=b pos=5,0,0' | ik >s
	near "$(cells 4 -n a s)" 1 1e-3
	limb 'clip frames=49' 'goal g end=hand' 'drive g pos="1, 0.8 * cos(pi * t), 0.8 * sin(pi * t)"' |
		sed '/^joint/s/$/ prefer=1/' | animate | ik --strict >s
	near "$(cells 4-6 -r 48 -n elbow s)" "$(cells 4-6 -r 0 -n elbow s)" 1e-3
}

@test "a pole steers the elbow by every method, even from straight, and picks the side of a flat arm" {
	local method

	for method in damped jacobian gradient; do
		limb 'goal g end=hand pos=1,0,0 pole=p' 'node p pos=0,-3,4' | ik --strict --method $method >s
		near "$(cells 4-6 -n elbow s)" '0.5 -0.519615 0.692820' 1e-4
	done
	near "$(arm angle=30 'goal g end=c pos=1,1,0 pole=p' 'node p pos=0,5,1' | ik --strict | angles b)" -90 0.002
}

@test "an aim points an axis at the goal, from wherever the joints carry the eye" {
	scene 'joint neck' 'node eye parent=neck pos=0,1,0' 'node ray parent=eye pos=0,0,2' \
		'goal g end=eye aim=0,0,1 pos=2,0,1' | ik --strict >s
	near "$(cells 4-6 -n ray s)" '2 0 1' 1e-4
}

@test "a weight blends with the given motion, which comes back whole when it ends" {
	scene 'clip fps=1 frames=5' 'joint a type=hinge axis=0,0,1' 'node b parent=a pos=1,0,0' \
		'goal g end=b pos=0,1,0' 'key a time=0 angle=10' 'key g time=0 weight=0 interp=linear' \
		'key g time=2 weight=1 interp=linear' 'key g time=4 weight=0' | animate | ik --strict >s
	near "$(cells 5 -n b s)" '0.173648 0.766044 1 0.766044 0.173648' 1e-4
}

@test "a goal of full weight stays met, with no jolt, while one that shares its joints fades in and out" {
	torso 'clip frames=73' 'goal a end=lh base=trunk pos=-1,2,0' 'goal b end=rh base=trunk pos=0.6,1.8,0.9' \
		'key b time=0.2 weight=0' 'key b time=1.5 weight=1' 'key b time=2.8 weight=0' | animate | ik --strict >s
	near "$(cells 4-6 -n lh -r 10:60:25 s)" '-1 2 0 -1 2 0 -1 2 0' 2e-5
	near "$(cells 4-6 -n rh -r 36:72:36 s)" '0.6 1.8 0.9 1 2 0' 1e-3
	near "$(longest_move rh s)" 0 0.07
}

@test "a hand fades from one goal to another in a straight line" {
	limb 'clip fps=4' 'goal a end=hand pos=1,1,0' 'goal b end=hand pos=-1,1,0' \
		'key a time=0 weight=1 interp=linear' 'key a time=1 weight=0' \
		'key b time=0 weight=0 interp=linear' 'key b time=1 weight=1' | animate | ik --strict >s
	near "$(cells 4-5 -n hand s)" '1 1 0.5 1 0 1 -0.5 1 -1 1' 1e-4
}

@test "a weight that is barely above 0 moves nothing, and half a weight never flips" {
	torso 'clip frames=9' 'goal a end=lh base=trunk pos=-0.5,2,1' 'goal b end=rh base=trunk pos=0,1,1' \
		'key b time=0.1 weight=0' 'key b time=100 weight=1' | animate | ik -q >s
	near "$(longest_move rh s)" 0 1e-3
	scene 'clip frames=200' 'joint a' 'node b parent=a pos=1,0,0' 'goal g end=b weight=0.5' \
		'drive g pos="cos(t), sin(t), 0"' | animate | ik >s
	near "$(longest_move b s)" "$(awk 'BEGIN { print 0.5 / 24 }')" 1e-3
}

@test "an eye that follows something all the way round stays level" {
	scene 'clip frames=97' 'joint eye' 'node top parent=eye pos=0,1,0' 'goal g end=eye aim=0,0,1' \
		'drive g pos="sin(1.5 * t), 0.1, cos(1.5 * t)"' | animate | ik --strict >s
	near "$(probe -n top s | tail -n +2 | cut -f 5 | sort -g | sed -n 1p)" 0.995037 1e-4
}

@test "a pole that limits bar is followed round by degrees" {
	scene 'clip frames=97' 'joint hip cone=100 min=-50 max=50' 'node p' 'goal g end=foot pos=0,-0.6,0 pole=p' \
		'joint knee parent=hip pos=0,-0.43,0 type=hinge min=2 max=140' 'node foot parent=knee pos=0,-0.42,0' \
		'drive p pos="sin(t), -0.4, cos(t)"' | animate | ik --strict >s
	near "$(longest_move knee s)" 0 0.17
}

@test "a mimic drives a leader that is beside it, and what hangs from one waits for its leader" {
	scene 'joint p' 'joint a parent=p type=slider' 'joint b parent=p type=slider axis=-1,0,0 mimic=a' \
		'joint k parent=b' 'node h parent=k pos=0,1,0' >jaws
	near "$({ cat jaws && echo 'goal g end=b base=b pos=-0.3,0,0'; } | ik --strict | cells 4 -n a)" 0.3 1e-4
	{ cat jaws && scene 'goal h2 end=h base=k pos=-0.5,0,1' 'goal g end=a base=a pos=0.5,0,0'; } | ik --strict >s
	near "$(cells 4-6 -n h s)" '-0.5 0 1' 1e-4
}

@test "a free root travels, and priority says which goal gives way" {
	torso 'goal a end=lh free=1 pos=5,0,0' 'goal b end=rh free=1 pos=6,1,0' | ik --strict >s
	near "$(cells 4-6 -n lh s) $(cells 4-6 -n rh s)" '5 0 0 6 1 0' 2e-5
	scene 'node n' 'goal a end=n free=1 priority=3' 'goal b end=n free=1 pos=4,0,0' | ik -q >s
	near "$(cells 4 -n n s)" 1 1e-4
}

@test "a re-rooted base stays planted however hard the end pulls, and hands over where it stands" {
	torso 'goal g end=rh base=lh reroot=1' 'frame 0' 'set g pos=-1,9,0' end 'frame 1' 'set g pos=0,2,1' end \
		'frame 2' 'set g end=lh base=rh pos=1,3,1' end | sed 's/^node/joint/' | ik -q >s
	near "$(cells 4-10 -n lh -r 0:1 s)" '-1 2 0 1 0 0 0 -1 2 0 1 0 0 0' 1e-7
	near "$(cells 4-6 -n rh s) $(cells 4-6 -n lh -r 2 s)" '-1 4 0 0 2 1 0 2 1 1 3 1' 1e-3
}

@test "a goal waits for those that carry it, and leaves their joints alone" {
	torso 'goal hold end=rh base=r parent=lh pos=1,0,1' 'goal left end=lh base=l pos=-1,1,1' \
		'goal lean end=l base=trunk pos=0,1,1' | ik --strict >s
	near "$(cells 4-6 -n l s) $(cells 4-6 -n lh s)" '0 1 1 -1 1 1' 1e-4
	near "$(cells 4-6 -n rh s)" "$(cells 4-6 -n hold s)" 1e-4
}

@test "an arm that a goal pulls straight bends the same way when it comes back" {
	arm angle=-40 'clip frames=240' 'goal g end=c' \
		'drive g pos="(1.9 + 0.3 * sin(3 * t)) * cos(4 * t), (1.9 + 0.3 * sin(3 * t)) * sin(4 * t), 0"' |
		animate | ik -q >s
	near "$(angles b <s | sort -g | tail -n 1)" 0 0.5
}

@test "a captured arm keeps its style while its hand is held" {
	scene "model w file=$EXAMPLES/walk.bvh" 'goal g end=w/LeftHand base=w/LeftArm follow=w/LeftHand pos=0,0.02,0' |
		animate >given
	ik --strict given >s
	paste <(probe -q -n w/LeftForeArm given) <(probe -n w/LeftForeArm s) |
		awk 'NR > 1 && ($4 - $14) ^ 2 + ($5 - $15) ^ 2 + ($6 - $16) ^ 2 > 0.07 ^ 2 { exit 1 }'
}

@test "a leap round a limit is warned of, and --restarts 0 forbids it" {
	scene 'clip frames=48' 'joint a type=hinge axis=0,0,1 min=-179 max=179' 'node b parent=a pos=1,0,0' \
		'goal g end=b' 'drive g pos="cos(2 * t), sin(2 * t), 0"' | animate >s
	run -0 --separate-stderr ik -o out s
	[[ $stderr == *'leapt to another solution in 1 of 48 frames, first in frame 38'* ]]
	near "$(ik -q --restarts 0 s | angles a | tail -n 1)" 179 1e-6
}

@test "the report has a row for each goal in each frame" {
	arm '' 'goal g end=c pos=0,5,0' | ik -q --frames 2 --report table -o out
	same "$(sed -n 1p table)" $'frame\ttime\tgoal\tweight\tmetres\tdegrees\tsteps'
	near "$(tail -n +2 table | cut -f 1,4-6 | xargs)" '0 1 3 0 1 1 3 0' 1e-6
}

@test "goals that make no sense are errors, and unsolved ones are warned of" {
	arm '' 'goal g end=a base=b' >s
	refuses 1 's:4: goal "g": its end "a" is not below its base "b"' ik s
	scene 'node n' 'goal g end=n' >s
	refuses 1 'no joint that can move' ik s
	run -0 --separate-stderr probe s
	[[ $stderr == *'pipe it through ik'* ]]
	rejects 'it needs end=NAME' 'goal g'
	rejects 'reroot needs base=NAME' 'joint a' 'goal g end=a reroot=1'
	rejects 'min is above max' 'joint a min=1 max=0'
	scene 'joint a' 'joint b' 'goal g end=a base=b reroot=1' >s
	refuses 1 'not in one skeleton' ik s
	scene 'joint a' 'node b parent=a pos=1,0,0' 'goal g end=b pole=a' >s
	refuses 1 'its pole needs an elbow' ik s
	arm 'mimic=a' 'goal g end=c base=b' >s
	refuses 1 'its base only mimics "a"' ik s
	refuses 2 'needs --method two-link' ik --elbow negative s
	run -0 --separate-stderr ik <(arm '' 'key a time=1 angle=9')
	[[ $stderr == *'through animate first'* ]]
	arm 'watch=a' 'goal g end=c' >s
	refuses 1 'use a goal with aim' ik s
}
