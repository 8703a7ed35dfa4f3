#!/usr/bin/env bats
# ik, judged by probe's forward kinematics and by closed forms.
# shellcheck disable=SC2154 # bats sets stderr

load support
load scene_support

arm() {
	scene 'joint a type=hinge axis=0,0,1' "joint b parent=a pos=1,0,0 type=hinge axis=0,0,1 ${1-}" \
		'node c parent=b pos=1,0,0' "${@:2}"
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
	scene 'joint root' 'joint trunk parent=root pos=0,1,0' 'joint l parent=trunk pos=0,1,0' \
		'joint r parent=trunk pos=0,1,0' 'node lh parent=l pos=-1,0,0' 'node rh parent=r pos=1,0,0' \
		'goal a end=lh base=trunk pos=-0.6,1.8,1.4' 'goal b end=rh base=trunk pos=0.8,1.8,1.2' | ik --strict >s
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

@test "goals that make no sense are errors, and unsolved ones are warned of" {
	arm '' 'goal g end=a base=b' >s
	refuses 1 's:4: goal "g": its end "a" is not below its base "b"' ik s
	scene 'node n' 'goal g end=n' >s
	refuses 1 'no joint that can move' ik s
	run -0 --separate-stderr probe s
	[[ $stderr == *'pipe it through ik'* ]]
	rejects 'it needs end=NAME' 'goal g'
}
