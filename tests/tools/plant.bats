#!/usr/bin/env bats
# ik --plant: feet that neither slide nor sink.

load support
load scene_support
load motion_support

# legs FACTOR [FILE]: the frames of a walk whose thighs and shins are scaled, and nothing else.
legs() {
	animate "${2:-$EXAMPLES/walk.bvh}" | awk -v factor="$1" '
		$2 ~ /^((Left|Right)(Leg|Foot)|(LowerLeg|Foot)_[LR])$/ {
			for (i = 3; i <= NF; i++)
				if (split($i, v, /[=,]/) == 4 && v[1] == "pos")
					$i = "pos=" v[2] * factor "," v[3] * factor "," v[4] * factor
		}
		{ print }'
}

# slide FILE NAME [ORIGINAL [STILL]]: how far the node moves while that of the original is still.
slide() {
	paste <(probe -n "${2#*/}" "${3:-$BATS_FILE_TMPDIR/clean}") <(probe -n "$2" "$1") |
		awk -v still="${4:-0.3}" '
		NR > 3 && ($4 - x) ^ 2 + ($5 - y) ^ 2 + ($6 - z) ^ 2 < still ^ 2 {
			sum += sqrt(($14 - u) ^ 2 + ($15 - v) ^ 2 + ($16 - w) ^ 2)
		}
		{ x = $4; y = $5; z = $6; u = $14; v = $15; w = $16 }
		END { print sum }'
}

# is_cut BEFORE AFTER NAME [ORIGINAL [STILL]]: at least nine tenths of the slide are gone.
is_cut() {
	holds "$(slide "$2" "${@:3}") < 0.1 * $(slide "$1" "${@:3}")"
}

holds() {
	echo "$1"
	awk "BEGIN { exit !($1) }"
}

# furthest FILE FILE OPTION...: the greatest distance between a node's places in the two.
furthest() {
	paste <(probe "${@:3}" "$1") <(probe "${@:3}" "$2") | awk '
		NR > 1 { d = ($4 - $14) ^ 2 + ($5 - $15) ^ 2 + ($6 - $16) ^ 2; if (d > most) most = d }
		END { print (NR > 1 ? sqrt(most) : "none") }'
}

lowest() {
	probe "$1" | awk 'NR == 2 || (NR > 2 && $5 < least) { least = $5 } END { print least }'
}

# jolt FILE NAME: the node's greatest change of velocity in a frame.
jolt() {
	probe -n "$2" "$1" | awk '{
		d = 0
		for (i = 4; i <= 6; i++) { d += ($i - 2 * a[i] + b[i]) ^ 2; b[i] = a[i]; a[i] = $i }
		if (NR > 3 && d > most) most = d
	} END { print sqrt(most) }'
}

# figure RECORD...: a pair of bent legs that stand on the floor, with these records.
figure() {
	scene 'clip fps=30' 'node base' 'joint hips parent=base pos=0,0.85,-0.15'
	for side in L:0 R:-0.2; do
		scene "joint thigh.${side%:*} parent=hips pos=${side#*:},0,0" \
			"joint shin.${side%:*} parent=thigh.${side%:*} pos=0,-0.4,0.1" \
			"joint foot.${side%:*} parent=shin.${side%:*} pos=0,-0.4,-0.1" \
			"node toe.${side%:*} parent=foot.${side%:*} pos=0,-0.05,0.15"
	done
	scene "$@"
}

setup_file() {
	legs 1 >"$BATS_FILE_TMPDIR/clean"
	legs 1.2 >"$BATS_FILE_TMPDIR/long"
	ik --plant --report "$BATS_FILE_TMPDIR/table" "$BATS_FILE_TMPDIR/long" >"$BATS_FILE_TMPDIR/planted"
}

@test "legs a fifth too long stop sliding and sinking, without a jolt or a stretched bone" {
	cd "$BATS_FILE_TMPDIR"
	for name in LeftFoot RightToeBase; do
		is_cut long planted $name
	done
	holds "$(lowest long) < -10"
	near "$(lowest planted)" 0.5 0.5
	for name in Hips LeftLeg LeftFoot RightToeBase; do
		holds "$(jolt planted $name) < 1.5 * $(jolt long $name)"
	done
	run ! grep -E '^set (Left|Right).* (pos|scale)=' planted
}

@test "the report gives metres: a fifth of the way that the hips go over each planted foot" {
	cd "$BATS_FILE_TMPDIR"
	same "$(cut -f 1,2 table | paste -sd ' ')" $'foot\tcontacts LeftFoot\t5 RightFoot\t6'
	# The walk is 6.9 m long, and a foot is held for a little under half of it.
	near "$(awk 'NR == 2 { print $3 }' table)" 0.6 0.1
	near "$(awk 'NR == 2 { print $4, -100 * $5, $6 }' table)" "0 $(lowest long) 0" 0.01
}

@test "the hips come down for legs that are too short, and --floor says where the feet go" {
	legs 0.85 >short
	ik --floor 20 short >planted
	is_cut short planted LeftFoot
	is_cut short planted RightToeBase
	near "$(lowest planted)" 20 1e-4
}

@test "a clean walk hardly changes, on the level or down a ramp" {
	ik --plant "$BATS_FILE_TMPDIR/clean" >planted
	holds "$(furthest "$BATS_FILE_TMPDIR/clean" planted -n Hips -n LeftFoot -n LeftToeBase) < 1.5"
	scene "model m file=\"$EXAMPLES/walk.bvh\" rot=8,0,0" | animate --fps 30 >ramp
	ik --plant ramp >planted
	holds "$(furthest ramp planted -n m/Hips -n m/LeftFoot -n m/LeftToeBase) < 1.5"
}

@test "several figures are planted, scaled and mirrored, in a world with z up" {
	cp "$BATS_FILE_TMPDIR/long" long
	awk '$1 == "joint" || $1 == "node" || $1 == "set" {
			sub(/ /, " @/"); sub(/parent=/, "&@/")
			if ($1 != "set" && !/parent=/) $0 = $0 " parent=@"
			other = $0; gsub(/@/, "a"); gsub(/@/, "b", other); print other
		}
		$1 == "world" {
			$0 = "world up=z\nnode a rot=90,0,0 scale=0.02\nnode b rot=90,0,40 scale=-1,1.5,1"
		}
		{ print }' long >pair
	ik --plant pair >planted
	is_cut pair planted a/LeftToeBase
	is_cut pair planted b/RightFoot
}

@test "hinged knees get angles within their limits, past twist bones" {
	awk '$2 ~ /^(Left|Right)Leg$/ && $1 == "joint" {
			print "joint", $2 "Twist", $3, "pos=0,-20,0"
			$0 = "joint " $2 " parent=" $2 "Twist pos=0,-31,0 type=hinge min=12 max=140"
		}
		$2 ~ /^(Left|Right)Leg$/ && $1 == "set" {
			split($3, q, /[=,]/); $3 = "angle=" 2 * atan2(q[3], q[2]) * 57.29578
		}
		{ print }' "$BATS_FILE_TMPDIR/long" >hinged
	ik --plant hinged >planted
	is_cut hinged planted LeftFoot
	is_cut hinged planted RightToeBase
	awk '$1 == "set" && $2 ~ /Twist|tLeg$/ {
		count++; if (split($3, v, "=") && (v[1] != "angle" || v[2] < 12)) bad = 1
	} END { exit bad || count < 100 }' planted
}

@test "a jump, a turn on the ball of the foot and a slow rise are kept" {
	figure 'key base time=0.5 pos=0,0,0 interp=ease-out' 'key base time=0.8 pos=0,0.45,0 interp=ease-in' \
		'key base time=1.1 pos=0,0,0' 'key base time=1.5 pos=0,0,0' | animate >jump
	ik --plant jump >planted
	near "$(furthest jump planted)" 0 1e-6

	figure 'key base time=0.5 rot=0,0,0' 'key base time=2.5 rot=0,60,0' | animate >turn
	ik --foot foot.L turn >planted
	near "$(furthest turn planted -n toe.L)" 0 1e-6
	near "$(furthest turn planted)" 0 0.02

	figure 'key thigh.L time=0.5 rot=0,0,0' 'key thigh.L time=4 rot=-50,0,0' \
		'key shin.L time=0.5 rot=0,0,0' 'key shin.L time=4 rot=70,0,0' | animate >rise
	ik --plant rise >planted
	near "$(furthest rise planted -r 90:)" 0 0.02
}

@test "joints that the input never sets lose their changes, and the rest passes through" {
	figure 'key base time=0 pos=0,0,0 interp=linear' 'key base time=1 pos=0.05,0,0 interp=linear' \
		'key base time=1.2 pos=0.05,0.5,0 interp=linear' 'key base time=2.2 pos=0.05,2,0' \
		'sphere ball radius=0.1 x-mine=7' 'x-note hello' | animate >dragged
	ik --plant dragged >planted
	near "$(cells 4 -n toe.L -r 0:30:15 planted)" "0.025 0.025 0.025" 1e-6
	near "$(furthest dragged planted -r 50:)" 0 1e-7
	same "$(grep -E 'x-|^set base|^frame' planted)" "$(grep -E 'x-|^set base|^frame' dragged)"
}

@test "nothing is held across a cut, and a still is raised out of its floor" {
	{
		figure
		printf 'frame %d\nend\n' 0 1 2 3 4 5
		printf 'frame 6 cut=1\nset base pos=0.005,0,0\nend\nframe 12\nend\n'
	} >shots
	ik --plant shots >planted
	near "$(furthest shots planted)" 0 1e-7
	figure 'plane ground pos=0,0.1,0' | ik --plant >still
	near "$(cells 5 -n toe.L -n hips still)" "0.1 0.95" 1e-7
}

@test "a long walk on the spot keeps pace with a treadmill, and says so" {
	scene 'clip fps=30' "model m file=\"$EXAMPLES/walk.bvh\"" \
		'play m trim=0,1.0666667 loops=35 inplace=1' | animate >spot
	ik --plant spot >planted 2>said
	[[ $(<said) == *treadmill* ]]
	for first in 8 1096; do
		near "$(cells 6 -n m/LeftToeBase -r "$first:$((first + 6)):6" planted |
			awk '{ print ($1 - $2) * 5 }')" 1.3 0.05
	done
	holds "$(furthest spot planted -n m/LeftFoot) < 0.04"
}

@test "a figure is planted until it loses a leg" {
	awk '$0 == "frame 50" { gone = 1; $0 = $0 "\ndrop LeftLeg" }
		!(gone && /^set Left(Leg|Foot|Toe)/)' "$BATS_FILE_TMPDIR/long" >maimed
	ik --plant --report table maimed >planted
	near "$(tail -n +2 table | cut -f 4,6 | xargs)" '0 0 0 0' 1e-5
}

@test "a dog has four feet" {
	animate "$EXAMPLES/dog.scene" | ik --plant --report table >planted
	same "$(tail -n +2 table | cut -f 1 | sort | paste -sd ' ')" \
		'front_paw.L front_paw.R hind_paw.L hind_paw.R'
	near "$(tail -n +2 table | cut -f 4)" '0 0 0 0' 1e-4
}

@test "what cannot be planted is refused" {
	refuses 1 'put animate before' ik --plant "$EXAMPLES/walk.bvh"
	refuses 1 'did you mean "LeftFoot"' ik --foot LeftFot "$BATS_FILE_TMPDIR/long"
	refuses 1 'needs a knee and a hip' ik --foot Hips "$BATS_FILE_TMPDIR/long"
	animate "$EXAMPLES/ball.scene" >ball
	refuses 1 'found no feet' ik --plant ball -o out
	[[ ! -e out ]]
	walk_as_points 1 | animate --frames 10 >points
	refuses 1 'ik --fit' ik --plant points
}

@test "data: captured walks on legs a fifth too long" {
	[[ -n ${DATA-} ]] || skip "DATA is not set"
	while read -r clip still names; do
		legs 1 "$DATA/mocap/$clip" >clean
		legs 1.2 "$DATA/mocap/$clip" >long
		ik --plant long >planted
		for name in $names; do
			is_cut long planted "$name" clean "$still"
		done
	done <<-EOF
		cmu_walk.bvh 0.02 LeftFoot RightToeBase
		bandai_walk_normal_001.bvh 0.5 Foot_L Toes_R
	EOF
}
