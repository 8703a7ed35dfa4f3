#!/usr/bin/env bats
# Rag dolls, judged by where their joints and their drawn bodies end up.
# shellcheck disable=SC2154 # bats sets stderr

load support
load scene_support

# walker FILE PLACING RECORD...: a clip on a floor, which goes limp after half a second.
walker() {
	scene 'clip fps=20 frames=70' "model w file=\"$1\" $2" 'plane floor' \
		'body w ragdoll=1 mass=70 dynamic=0' 'key w time=0 dynamic=0' 'key w time=0.5 dynamic=1' "${@:3}" |
		animate
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	walker "$EXAMPLES/walk.bvh" '' >given
	simulate given >fallen
}

# place NAME FRAME FILE
place() {
	probe -n "$1" -r "$2:$2" "$3" | awk 'NR == 2 { print $4, $5, $6 }'
}

# masses FILE: the name and mass of each joint that is declared a body.
masses() {
	awk '$1 == "joint" { is_joint[$2] }
		$1 == "body" && $2 in is_joint && match($0, / mass=[^ ]*/) { print $2, substr($0, RSTART + 6, RLENGTH - 6) }' "$1"
}

# heights FRAME FILE: those of the lowest and the highest point of what stage draws.
heights() {
	stage --only body "$2" | sceneconv -q -r "$1:$1" --format obj | awk '$1 == "o" || $1 == "g" { skips = $2 ~ /floor/ }
		$1 == "v" && !skips { if (!n++ || $3 < low) low = $3; if (n == 1 || $3 > high) high = $3 } END { print low, high }'
}

# last_move FILE: the furthest that any node goes in the last frame.
last_move() {
	probe "$1" | awk 'NR > 1 { move[$3] = sqrt(($4 - x[$3]) ^ 2 + ($5 - y[$3]) ^ 2 + ($6 - z[$3]) ^ 2); x[$3] = $4; y[$3] = $5; z[$3] = $6 }
		END { for (name in move) if (move[name] > most) most = move[name]; print most + 0 }'
}

# bends UPPER MIDDLE END FILE: the least and most degrees by which a limb bends about the x of its upper bone.
bends() {
	probe -n "$1" -n "$2" -n "$3" "$4" | awk -v upper="$1" -v middle="$2" '
		$3 == upper { ax = $4; ay = $5; az = $6; hx = 1 - 2 * ($9 ^ 2 + $10 ^ 2); hy = 2 * ($8 * $9 + $7 * $10); hz = 2 * ($8 * $10 - $7 * $9); next }
		$3 == middle { ux = $4 - ax; uy = $5 - ay; uz = $6 - az; ax = $4; ay = $5; az = $6; next }
		NR > 1 {
			vx = $4 - ax; vy = $5 - ay; vz = $6 - az
			bend = 57.2958 * atan2(hx * (uy * vz - uz * vy) + hy * (uz * vx - ux * vz) + hz * (ux * vy - uy * vx), ux * vx + uy * vy + uz * vz)
			if (!n++ || bend < least) least = bend
			if (n == 1 || bend > most) most = bend
		} END { print least, most }'
}

robot() {
	cat >robot.urdf <<-'END'
		<robot name="r">
		<link name="base"><inertial><mass value="50"/></inertial></link>
		<link name="boom"><inertial><mass value="3"/></inertial>
		  <visual><origin xyz="0.5 0 0"/><geometry><box size="1 0.1 0.1"/></geometry></visual></link>
		<link name="jib"><inertial><mass value="1.5"/></inertial>
		  <visual><origin xyz="0.25 0 0"/><geometry><box size="0.5 0.1 0.1"/></geometry></visual></link>
		<joint name="lift" type="revolute"><parent link="base"/><child link="boom"/><origin xyz="0 0 2"/>
		  <axis xyz="0 1 0"/><limit lower="-1" upper="0.5235988"/></joint>
		<joint name="fold" type="revolute"><parent link="boom"/><child link="jib"/><origin xyz="1 0 0"/>
		  <axis xyz="0 1 0"/><limit lower="-1" upper="0.5235988"/></joint>
		</robot>
	END
}

@test "a person is fifteen bodies, which weigh what was asked" {
	masses "$BATS_FILE_TMPDIR/fallen" | tee list
	near "$(awk '{ sum += $2 } END { print NR, sum }' list)" "15 70" 1e-6
	run ! grep -E 'Toe|Shoulder' list
}

@test "with no mass it weighs about what a person does, in any unit" {
	local unit

	for unit in 1 0.001; do
		scene "world unit=$unit" "model w file=\"$EXAMPLES/walk.bvh\"" 'body w ragdoll=1' | animate --frames 1 | simulate >out
		near "$(masses out | awk '{ sum += $2 } END { print sum }')" 70 8
	done
}

@test "it follows its clip until it goes limp, and then carries on at that speed" {
	cd "$BATS_FILE_TMPDIR"
	near "$(probe -n w/LeftHand -n w/RightFoot -r 0:10 fallen | cut -f 4-6 | tail -n +2)" \
		"$(probe -n w/LeftHand -n w/RightFoot -r 0:10 given | cut -f 4-6 | tail -n +2)" 1e-5
	near "$(place w/Chest 11 fallen)" "$(place w/Chest 11 given)" 0.03
}

@test "it ends still, with its mannequin lying on the floor" {
	local low high

	near "$(last_move "$BATS_FILE_TMPDIR/fallen")" 0 0.0005
	read -r low high < <(heights 69 "$BATS_FILE_TMPDIR/fallen")
	near "$low" 0 0.012
	near "$high" 0.35 0.25
}

@test "knees bend only backward, and elbows only forward" {
	local side

	for side in Left Right; do
		near "$(bends "w/${side}UpLeg" "w/${side}Leg" "w/${side}Foot" "$BATS_FILE_TMPDIR/fallen")" "70 70" 76
		near "$(bends "w/${side}Arm" "w/${side}ForeArm" "w/${side}Hand" "$BATS_FILE_TMPDIR/fallen")" "-70 -70" 76
	done
}

@test "stage gives it the mannequin of a person" {
	cd "$BATS_FILE_TMPDIR"
	diff <(stage given | awk '$1 == "capsule" { print $2 }') <(stage fallen | awk '$1 == "capsule" && $2 ~ /^stage/ { print $2 }')
}

@test "a second pass leaves it as it is" {
	simulate "$BATS_FILE_TMPDIR/fallen" | probe >twice
	probe "$BATS_FILE_TMPDIR/fallen" | cmp - twice
}

@test "a pose beyond the usual limits does not snap" {
	sceneconv "$EXAMPLES/walk.bvh" | grep -E '^(world|joint|node) ' |
		sed '/^joint LeftLeg /s/$/ rot=-25,0,0/; /^joint RightArm /s/$/ rot=150,0,0/' >posed.scene
	scene 'body Hips ragdoll=1' | cat posed.scene - | sed '/^world/s/$/ gravity=0/' | simulate --frames 8 >out
	near "$(place LeftFoot 7 out) $(place RightHand 7 out)" "$(place LeftFoot 0 out) $(place RightHand 0 out)" 0.5
}

@test "a velocity throws all of it, along a parabola" {
	grep -v '^key\|^clip' "$EXAMPLES/dog.scene" >dog.scene
	scene 'clip fps=10 frames=6' 'body hips ragdoll=1 velocity=2,3,0' | simulate dog.scene - >out
	near "$(place nose 5 out)" "$(place nose 0 out | awk '{ print $1 + 1, $2 + 1.5 - 9.81 / 8, $3 }')" 0.01
}

@test "one that walks pushes things aside" {
	walker "$EXAMPLES/walk.bvh" '' 'box crate size=0.6,0.3,0.2 pos=0,0.15,0.7' 'body crate mass=1' 'key w time=0.4 dynamic=0' |
		simulate --frames 10 >out
	awk '{ exit !($3 > 0.75) }' <<<"$(place crate 9 out)"
}

@test "a skin lies on the floor, however thick it is" {
	scene 'plane floor' 'node worm pos=0,1,0 rot=0,0,70 scale=0.5' 'joint tail parent=worm' 'joint head parent=tail pos=0,1,0' \
		'capsule hide parent=worm pos=0,1,0 length=2 radius=0.4' 'skin flesh parent=hide root=tail' 'body worm ragdoll=1' |
		simulate --frames 60 >out
	near "$(heights 59 out)" "0 0.4" 0.04
}

@test "a robot keeps its links' masses, stays on its mount and sags to its limits" {
	robot
	near "$(simulate --frames 5 robot.urdf | place fold 4 -)" "1 0 2" 1e-9
	scene 'world up=z' 'model r file=robot.urdf' 'body r ragdoll=1' | simulate --frames 48 >out
	near "$(masses out | cut -d ' ' -f 2)" "3 1.5" 1e-9
	near "$(place r/lift 47 out) $(place r/fold 47 out)" "0 0 2 0.866 0 1.5" 0.005
	run ! grep ragdoll/ out
}

@test "loose=0 hangs it from its top joint" {
	scene 'joint a pos=0,3,0' 'joint b parent=a pos=1,0,0' 'node c parent=b pos=1,0,0' 'body a ragdoll=1 loose=0' |
		simulate --frames 200 >out
	near "$(place a 199 out) $(place b 199 out)" "0 3 0 0 2 0" 0.2
}

@test "what cannot be one is refused" {
	scene 'box crate' 'body crate ragdoll=1' >bad.scene
	refuses 1 '"crate" cannot be a rag doll' simulate bad.scene
	scene 'body hips ragdoll=1 mass=0' | cat "$EXAMPLES/dog.scene" - | animate >bad.scene
	refuses 1 'mass of rag doll "hips" must be above 0' simulate bad.scene
}

@test "the example reaches the foot of its stairs" {
	animate "$EXAMPLES/ragdoll.scene" | simulate >out
	awk '{ exit !($2 < 0.6 && $3 > 1.2) }' <<<"$(place walker/Hips 129 out)"
}

@test "data: real clips and characters come to rest on the floor" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	local file low high

	for file in "$DATA"/mocap/*.bvh "$DATA"/models/{CesiumMan,Fox}.glb; do
		echo "$file"
		walker "$file" "$([[ $file == *Fox* ]] && echo scale=0.01)" | simulate --frames 120 >out
		read -r low high < <(heights 119 out)
		near "$low" 0 0.03
		near "$(last_move out)" 0 0.003
		near "$high" 0.45 0.35
	done
}
