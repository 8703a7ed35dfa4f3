#!/usr/bin/env bats
# Motion carried from one skeleton to another.

load support
load scene_support
load motion_support

# links FILE FROM TO: the unit vector from one node to another in every fifth frame.
links() {
	probe -r 0::5 -n "$2" -n "$3" "$1" | awk -v from="$2" '
		NR > 1 { for (i = 4; i <= 6; i++) d[i] += $3 == from ? -$i : $i }
		NR > 1 && NR % 2 { size = sqrt(d[4] ^ 2 + d[5] ^ 2 + d[6] ^ 2)
			print d[4] / size, d[5] / size, d[6] / size; split("", d) }'
}

# both SOURCE TARGET KEY...: writes the file `both`, in which model t plays the clip of model s.
both() {
	scene "model s file=\"$1\"" "model t file=\"$2\"" "play t from=s ${*:3}" | animate --fps 30 >both
}

# planted SOURCE_TOE TARGET_TOE: while the first is still, the second's mean speed in cm/s, and its
# least and greatest height in cm.
planted() {
	paste <(probe -n "s/$1" both) <(probe -n "t/$2" both) | awk '
		NR > 3 && ($4 - x) ^ 2 + ($5 - y) ^ 2 + ($6 - z) ^ 2 < 0.002 ^ 2 {
			slid += 3000 * sqrt(($14 - u) ^ 2 + ($16 - w) ^ 2)
			if (!count++ || $15 < low) low = $15
			if ($15 > high) high = $15
		}
		{ x = $4; y = $5; z = $6; u = $14; w = $16 }
		END { if (count > 10) print slid / count, 100 * low, 100 * high }'
}

@test "a figure of other names, unit, up axis, bone axes and rest pose walks as the clip does" {
	both "$EXAMPLES/walk.bvh" "$SAMPLES/motion/stilts.scene"
	near "$(links both t/humerus.L t/ulna.L)" "$(links both s/LeftArm s/LeftForeArm)" 1e-5
	near "$(links both t/ulna.R t/wrist.R)" "$(links both s/RightForeArm s/RightHand)" 1e-5
	near "$(links both t/femur.R t/femur.L)" "$(links both s/RightUpLeg s/LeftUpLeg)" 1e-5
	near "$(links both t/skull t/crown)" "$(links both s/Head s/Head_end)" 1e-5
	near "$(links both t/tibia.L t/ankle.L)" "$(links both s/LeftLeg s/LeftFoot)" 0.25

	# Legs of 44 inches go further than legs of 84.5 cm, on toes that were declared an inch up.
	near "$(cells 6 -n s/Hips -n t/seat -r 150 both | awk '{ print $2 / $1 }')" 1.3226 0.005
	near "$(planted LeftToeBase toe.L)" '0 2.54 2.54' 1.5
}

@test "pairs add to the matches of two people, and overrule them" {
	{ scene 'node baton' && cat "$SAMPLES/motion/stilts.scene"; } >armed.scene
	both "$EXAMPLES/walk.bvh" armed.scene pairs=Chest,baton,RightArm,humerus.L,RightForeArm,ulna.L
	near "$(links both t/humerus.L t/ulna.L)" "$(links both s/RightArm s/RightForeArm)" 1e-5
	near "$(cells 4-6 -n t/baton -r 150 both)" '0 0 0' 0
	near "$(planted LeftToeBase toe.L)" '0 2.54 2.54' 1.5
}

@test "a clip brought back from another figure is as it was" {
	both "$EXAMPLES/walk.bvh" "$SAMPLES/motion/stilts.scene"
	{
		sed -n '/^\(joint\|node\) t\b/p' both
		awk '$1 == "frame" { time = $2 / 30 } $1 == "set" && $2 ~ /^t/ {
			$1 = "key"; printf "%s time=%.9f\n", $0, time }' both
	} >baked.scene
	scene 'include file=baked.scene' "model back file=\"$EXAMPLES/walk.bvh\"" 'play back from=t' |
		animate >back
	for joint in Hips LeftHand RightLeg RightToeBase Head; do
		near "$(cells 4-6 -n "back/$joint" -r 0::10 back)" "$(cells 4-6 -n "s/$joint" -r 0::10 both)" 0.04
	done
}

@test "bare joint positions drive a figure" {
	{
		scene 'world unit=0.01'
		sceneconv "$EXAMPLES/walk.bvh" | awk '$1 == "joint" || $1 == "node" { sub(/ pos=.*/, ""); print }' | tee tree
		animate "$EXAMPLES/walk.bvh" | probe | awk '
			NR == FNR { parent[$2] = substr($3, 8); next }
			FNR > 1 { p = parent[$3]; x[$3] = $4; y[$3] = $5; z[$3] = $6
				print "key", $3, "time=" $2, "pos=" $4 - x[p] "," $5 - y[p] "," $6 - z[p] }' tree -
	} >points.scene
	both points.scene "$SAMPLES/motion/stilts.scene"
	near "$(links both t/humerus.L t/ulna.L)" "$(links both s/LeftArm s/LeftForeArm)" 1e-4
	near "$(links both t/ulna.R t/wrist.R)" "$(links both s/RightForeArm s/RightHand)" 1e-4
	near "$(links both t/seat t/throat)" "$(links both s/Hips s/Neck)" 0.08
	near "$(planted LeftToeBase toe.L)" '0 2.54 2.54' 2.5

	# Joints of the same names are turned too, and not just put in place.
	sed -i 's/^joint/node/' points.scene
	both points.scene "$EXAMPLES/walk.bvh"
	same "$(grep '^set t/.*pos=' both | cut -d ' ' -f 2 | sort -u)" t/Hips
}

@test "bare points take a clip's pose, and keep their own links" {
	walk_as_points >points.scene
	both "$EXAMPLES/walk.bvh" points.scene
	near "$(links both t/LeftArm t/LeftForeArm)" "$(links both s/LeftArm s/LeftForeArm)" 1e-4
	near "$(links both t/RightForeArm t/RightHand)" "$(links both s/RightForeArm s/RightHand)" 1e-4
	near "$(links both t/Hips t/Neck)" "$(links both s/Hips s/Neck)" 0.08
	near "$(cells 4-6 -n t/LeftFoot both)" "$(cells 4-6 -n s/LeftFoot both)" 0.03
}

@test "points played on points are converted to their unit, up axis and proportions" {
	walk_as_points >points.scene
	walk_as_points 10 z >upended.scene
	both upended.scene points.scene
	near "$(cells 4-6 -n t/LeftHand both)" "$(cells 4-6 -n s/LeftHand both)" 1e-4

	walk_as_points 0.5 | sed 's/^world.*/world unit=0.01/' >child.scene
	both points.scene child.scene
	near "$(links both t/LeftArm t/LeftForeArm)" "$(links both s/LeftArm s/LeftForeArm)" 1e-4
	near "$(cells 4-6 -n t/LeftFoot both | awk '{ for (i = 1; i <= NF; i++) print 2 * $i }')" \
		"$(cells 4-6 -n s/LeftFoot both)" 0.03
}

@test "pairs match any two chains, whichever way their bones lie, and scale the travel" {
	scene 'joint a pos=0,2,0' 'joint b parent=a pos=0,-1,0' 'node c parent=b pos=0,-1,0' \
		'track a times=0,1 pos=0,2,0,3,2,0 rot=0,0,0,40,50,60' 'track b times=0,1 rot=0,0,0,70,0,0' \
		'joint x pos=0,4,0 rot=10,20,30' 'joint y parent=x pos=2,0,0' 'node z parent=y pos=0,0,2' \
		'play x from=a pairs=a,x,b,y,c,z' | animate >s
	near "$(links s x y) $(links s y z)" "$(links s a b) $(links s b c)" 1e-5
	near "$(cells 4 -n x -r 24 s)" 6 1e-6
}

@test "a hinge takes the part of a turn that is about its axis" {
	scene 'joint a' 'track a times=0,1 rot=0,0,0,0,0,50' 'joint x type=hinge axis=0,0,-1' \
		'play x from=a pairs=a,x' | animate --fps 2 >s
	near "$(sed -n 's/^set x angle=//p' s)" '0 -25 -50' 1e-6
}

@test "creatures are matched by their joints' names" {
	sed '/^joint shin/s/pos=.*/pos=0,-0.4,0/' "$EXAMPLES/dog.scene" >tall.scene
	both "$EXAMPLES/dog.scene" tall.scene
	near "$(links both t/thigh.L t/shin.L)" "$(links both s/thigh.L s/shin.L)" 1e-6
	near "$(links both t/elbow.R t/front_paw.R)" "$(links both s/elbow.R s/front_paw.R)" 1e-6
}

@test "what cannot be matched asks for pairs, and wrong pairs are named" {
	local walker="model m file=\"$EXAMPLES/walk.bvh\"" crane="file=\"$SAMPLES/motion/crane.bvh\""

	fails 's:2: play "m": the clip is not a person, and the two share no' "$walker" "play m $crane"
	fails 's:2: pairs holds 1 names' "$walker" "play m $crane pairs=Boom"
	fails 'pairs, in the target: unknown name "m/Hed"; did you mean "m/Head"' "$walker" \
		"play m $crane pairs=Boom,Hed"
}

@test "data: real clips keep their feet planted on other skeletons, bare and skinned" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	local cmu=$DATA/mocap/cmu_01_01.bvh bandai=$DATA/mocap/bandai_walk_normal_001.bvh

	both "$cmu" "$EXAMPLES/walk.bvh"
	near "$(planted LeftToeBase LeftToeBase)" '2 2.5 2.5' 3
	both "$cmu" "$bandai"
	near "$(planted LeftToeBase Toes_L)" '2 4.5 4.5' 3
	near "$(links both t/LowerArm_L t/Hand_L)" "$(links both s/LeftForeArm s/LeftHand)" 1e-3
	both "$bandai" "$cmu"
	near "$(planted Toes_L LeftToeBase)" '2 7 7' 2
	both "$bandai" "$DATA/models/CesiumMan.glb"
	near "$(planted Toes_L joint10)" '1 2 2' 1
}
