#!/usr/bin/env bats
# What stage adds, measured in its output by stage.awk.
# shellcheck disable=SC2016,SC2154 # the quoted $ are awk's, and bats sets stderr

load support
load scene_support
load stage_support

@test "a walker's feet meet the floor, and it fills the picture without leaving it" {
	animate "$WALK" | measure
	every '$2 > -0.5 && $2 < 0.5 && $3 > 0.7 && $3 < 0.9'
}

@test "the camera of a steady walk neither shakes nor lags" {
	animate --fps 30 "$WALK" | measure
	# Centimetres a frame, and a frame squared: the hips sway by twenty times as much.
	awk 'NR > 2 && ($4 - 2 * x + xx) ^ 2 + ($6 - 2 * z + zz) ^ 2 > 0.02 ^ 2 { exit 1 }
		{ xx = x; x = $4; zz = z; z = $6 }' table
	near "$(awk 'NR == 1 { z = $6 } END { print $6 - z }' table)" \
		"$(cells 6 -n Hips staged | awk '{ print $NF - $1 }')" 15
}

@test "the input's motion, names and own records pass through unchanged" {
	animate --fps 10 "$WALK" | sed -e '/^frame 3$/s/$/ x-beat=1\nx-step left/' \
		-e '/^done/i x-credit us' >given
	stage given >staged
	near "$(cells 4-10 -n LeftHand -n RightToeBase staged)" \
		"$(cells 4-10 -n LeftHand -n RightToeBase given)" 1e-5
	same "$(grep x- staged)" "$(grep x- given)"
}

@test "a person's left is one colour and the right another, by name or by shape" {
	animate --fps 10 "$WALK" >given
	stage given >staged
	same "$(paint LeftLeg), $(paint RightHand), $(paint Head)" 'left, right, trunk'
	sed 's/Left/A/g; s/Right/B/g; s/Hand/P/g; s/Foot/Q/g; s/Head/Top/g' given | stage >staged
	same "$(paint ALeg) $(paint AP), $(paint BLeg) $(paint BP)" 'left left, right right'
	grep -q '^capsule stage/Top/nose ' staged
}

@test "joints that have places but no rotations get the same person" {
	animate --fps 10 "$WALK" | tee given | probe >places
	awk 'NR == FNR {
		if ($1 == "joint" || $1 == "node") {
			above[$2] = match($0, /parent=[^ ]*/) ? substr($0, RSTART + 7, RLENGTH - 7) : ""
			print "node", $2, "parent=\"" above[$2] "\""
		}
		next
	}
	FNR > 1 {
		if ($3 == "Hips")
			print ($1 ? "end\n" : "") "frame", $1
		x[$3] = $4; y[$3] = $5; z[$3] = $6; up = above[$3]
		print "set", $3, "pos=" $4 - x[up] "," $5 - y[up] "," $6 - z[up]
	}
	END { print "end" }' given places >points
	sed -e '1i node m\nnode m/ parent=m\nbox far pos=900,50,0' -e 's/parent=""/parent=m\//' points | measure
	grep -q '^capsule stage/Head/nose ' staged
	every '$2 > -3 && $2 < 3 && $3 > 0.7 && $3 < 0.9'
	measure <points
	grep -q '^capsule stage/Head/nose ' staged
	every '$2 > -3 && $2 < 3 && $3 < 0.9'
}

@test "an animal stands on the floor with its sides told apart, by name or by shape" {
	animate "$EXAMPLES/dog.scene" | tee given | measure
	same "$(paint shin.L) $(paint elbow.R) $(paint tail1)" 'left right trunk'
	every '$2 > -0.02 && $2 < 0.03 && $3 > 0.6 && $3 < 0.9'
	sed -E 's/\.L/1/g; s/\.R/2/g; s/head/top/g; s/neck/n/g; s/tail/t/g; s/paw/p/g; s/toe/e/g' given |
		stage >staged
	same "$(paint shin1) $(paint elbow1) $(paint elbow2)" 'left left right'
	grep -q '^capsule stage/top/head ' staged
}

@test "a hand's side is told by its thumb" {
	stage "$EXAMPLES/hand.scene" >staged
	same "$(paint wrist)" right
	sed '/^joint wrist/s/$/ scale=-1,1,1/' "$EXAMPLES/hand.scene" | stage >staged
	same "$(paint wrist)" left
}

@test "the up axis is found, unless the world or an option states it" {
	walk_on_z | measure
	same "$(value world up)" z
	every '$2 > -0.5 && $2 < 0.5 && $3 > 0.7 && $3 < 0.9'
	walk_on_z | stage --up y >staged
	same "$(value world up)" y
	scene 'world up=z' 'box b pos=0,0,3' | stage >staged
	same "$(value stage/floor pos)" '0 0 2.5'
}

@test "the picture is the same at any scale" {
	local factor
	for factor in 1 0.001 1000; do
		animate --frames 1 "$WALK" | sed "/^joint Hips/s/$/ parent=all\nnode all scale=$factor/" |
			stage --without floor | trace -s 64x36 | tail -c 6912 | od -An -tu1 -v >"$factor"
	done
	near "$(cat 0.001)" "$(cat 1)" 8
	near "$(cat 1000)" "$(cat 1)" 8
}

@test "an opening T-pose is kept in view, but moves neither the floor nor the later camera" {
	animate "$WALK" | measure
	mv table plain
	walk_after_t_pose | animate | measure
	every '$3 < 1'
	near "$(tail -n +2 table | cut -d' ' -f2-)" "$(cut -d' ' -f2- plain)" 1
	walk_after_t_pose | animate --fps 90 | measure
	every '$3 < 1 && (NR < 5 || ($2 > -1 && $2 < 1 && $3 > 0.7))'
}

@test "the floor leans with a capture that is off level, but not with a hill or when alone" {
	tilted() {
		animate --fps 15 "$WALK" | sed "/^joint Hips/s/$/ parent=all\nnode all rot=$1,0,0/"
	}
	tilted 1 | measure
	every '$2 > -1 && $2 < 1'
	tilted 1 | stage --only floor >staged
	same "$(value stage/floor quat)" ''
	tilted 8 | stage >staged
	same "$(value stage/floor quat)" ''
}

@test "a leap is followed, and nothing is smoothed across a cut" {
	awk 'BEGIN {
		print "capsule c radius=0.2 length=1"
		for (i = 0; i < 200; i++)
			print "frame", i, (i == 150 ? "cut=1" : ""), "\nset c pos=" i / 5 + (i >= 150) * 900 \
				"," (i > 60 && i < 80 ? (i - 60) * (80 - i) / 30 : 0) ",0\nend"
	}' | measure
	every '$3 < 0.9 && $3 > 0.1 && ($1 < 150 || $3 > 0.5)'
}

@test "--fixed holds the camera still with all of the walk in view" {
	animate --fps 10 "$WALK" | measure --fixed
	every '$3 < 0.9'
	same "$(cut -d' ' -f4- table | sort -u | wc -l)" 1
}

@test "a still goes once round a turntable, at one distance" {
	scene 'capsule c length=3 rot=0,0,70' | measure
	same "$(wc -l <table) $(value clip frames)" '144 144'
	every '$3 < 0.9'
	near "$(awk 'NR == 1 { r = $4 ^ 2 + $6 ^ 2 }
		{ x += $4; z += $6; drift += ($4 ^ 2 + $6 ^ 2 - r) ^ 2 } END { print x, z, drift }' table)" \
		'0 0 0' 1e-4
	same "$(scene 'clip fps=10' 'box b' | stage --turntable 2 | grep -c ^frame)" 20
	same "$(scene 'clip frames=7' 'box b' | stage | grep -c ^frame)" 7
	same "$(scene 'box b' | animate --frames 9 | stage | grep -c '^set stage/camera')" 8
	scene 'box b' | stage --turntable 0 | trace -s 16x9 -o one.png
}

@test "--azimuth and --elevation count from the subject's front, towards its left" {
	animate --frames 1 "$WALK" | stage --azimuth 90 --elevation 30 >staged
	near "$(awk '{ x = $1 - $4; y = $2 - $5; z = $3 - $6; d = sqrt(x * x + y * y + z * z)
		print x / d, y / d, z / d }' <<<"$(value stage/camera pos) $(value stage/camera look)")" \
		'0.866 0.5 0' 0.05
}

@test "only what is missing is added, so a second pass adds nothing" {
	same "$(scene 'box b' 'plane p' | stage | kinds)" 'camera light'
	same "$(scene 'box b' 'light l visible=0' 'camera c' | stage | kinds)" 'material plane'
	same "$(scene 'material m emit=1,1,1' 'box b material=m' | stage | kinds)" \
		'camera light material plane'
	same "$(scene 'joint a' 'joint b parent=a pos=0,1,0' 'box c parent=a' | stage | kinds)" \
		'camera light material plane'
	animate --fps 5 "$WALK" | stage >staged
	same "$(stage staged | cut -d' ' -f1,2 | grep -v ^set)" "$(cut -d' ' -f1,2 staged | grep -v ^set)"
}

@test "--replace hides what the scene has, in every frame" {
	scene 'box b' 'camera c' 'light l' 'plane p' 'frame 0' 'set c visible=1' end |
		stage --replace camera,lights >staged
	same "$(kinds <staged), $(grep -c 'visible=0' staged), $(grep -c 'visible=1' staged || true)" \
		'camera light, 2, 0'
}

@test "--only and --without choose the parts" {
	animate --frames 2 "$WALK" >given
	same "$(stage --only body given | kinds)" 'capsule material'
	same "$(stage --only lights,camera given | kinds)" 'camera light'
	same "$(stage --without body --without floor given | kinds)" 'camera light'
	refuses 2 'body, floor, lights or camera' stage --only sky given
}

@test "a floor alone leaves a still as it is, with room to fall" {
	scene 'sphere s pos=0,5,0' | stage --only floor >staged
	same "$(value stage/floor pos), $(grep -c ^frame staged || true)" '0 0 0, 0'
	scene 'sphere s pos=0,-5,0' | stage --only floor >staged
	same "$(value stage/floor pos)" '0 -6 0'
	scene 'sphere s pos=0,5,0' | stage >staged
	same "$(value stage/floor pos)" '0 4 0'
}

@test "--floor, --unit and --girth override" {
	animate --frames 1 "$WALK" >given
	stage given >staged
	local radius
	radius=$(value stage/LeftLeg/shin radius)
	stage --floor -7 --unit 0.02 --girth 0.5 given >staged
	same "$(value stage/floor pos), $(value world unit)" '0 -7 0, 0.02'
	near "$(value stage/LeftLeg/shin radius | awk '{ print 2 * $1 }')" "$radius" 1e-4
}

@test "names that are taken and materials that are given are respected" {
	scene 'material m' 'node stage/floor' 'joint a material=m' 'joint b parent=a pos=0,1,0' |
		stage >staged
	same "$(grep -c '^node stage/floor$' staged) $(grep -c '^plane stage/floor.' staged)" '1 1'
	same "$(grep -c '^capsule ' staged) $(paint a || true)" '1 '
}

@test "skeletons may come and go, and odd ones still give a picture" {
	scene 'frame 0' 'joint a' 'joint b parent=a pos=0,1,0' end 'frame 1' 'drop a' end \
		'frame 2' 'joint a' 'joint b parent=a pos=1,1,0' end | stage >staged
	same "$(grep -c '^capsule ' staged)" 2
	local odd
	for odd in 'node a' 'joint a;joint b parent=a' 'material m' 'sphere s radius=0' \
		'joint a scale=0;joint b parent=a pos=1,0,0' 'plane p' 'box b visible=0'; do
		echo "$odd"
		tr ';' '\n' <<<"$odd" | stage | trace -s 8x8 -r 0 >picture
	done
}

@test "keys that were never run are kept, with a warning" {
	run --separate-stderr stage -o staged "$WALK"
	[[ $stderr == *"put animate before stage"* ]]
	same "$(animate staged | cells 4-6 -n Head -r 9)" "$(animate "$WALK" | cells 4-6 -n Head -r 9)"
}

@test "bad input, or no room to spool, leaves no output" {
	animate --frames 3 "$WALK" | sed '$d' >short
	refuses 1 short stage -o out short
	scene 'box b' 'sphere s raduis=1' >bad
	refuses 1 'bad:2: unknown key "raduis"' stage -o out bad
	refuses 1 nowhere env TMPDIR=nowhere stage -o out "$EXAMPLES/ball.scene"
	[[ ! -e out ]]
}

# is_person SED-SCRIPT: the walker, so changed, still gets a person on the floor.
is_person() {
	echo "$1"
	animate --fps 5 "$WALK" | sed -E "$1" | measure
	grep -q '^capsule stage/.*Head/nose ' staged
	every '$2 > -1 && $2 < 1 && $3 > 0.7 && $3 < 0.9'
}

@test "roots, cameras, hair, tails and prefixes do not hide a person" {
	local joints='(Hips|Spine|Chest|Neck|Head|Left|Right)' prefix
	local wing='joint l1 parent=Chest\njoint l2 parent=l1 pos=0,-20,-9\njoint l3 parent=l2 pos=0,-20,0'
	is_person '/^joint Hips/s/$/ parent=top\njoint top\njoint eye parent=top pos=0,150,300/'
	is_person '/^joint Head /s/$/\njoint Ponytail1 parent=Head pos=0,0,-20/'
	is_person '/^joint Hips/s/$/\njoint tail parent=Hips pos=0,0,-30/'
	grep -q '^capsule stage/Hips/tail ' staged
	is_person "/^joint Chest/s/\$/\\n$wing\\nnode l4 parent=l3 pos=0,-20,0/"
	for prefix in target_ Chandra_ Troll_ Subject_R_; do
		is_person "s/([ =])$joints/\\1$prefix\\2/g"
		same "$(paint "${prefix}Head") $(paint "${prefix}LeftHand")" 'trunk left'
	done
	animate --frames 1 "$WALK" | stage --figure creature >staged
	same "$(grep -c nose staged || true)" 0
}

@test "a mirrored person is seen from the front, with the nose there" {
	animate --frames 1 "$WALK" | sed '/^joint Hips/s/$/ parent=all\nnode all scale=-1,1,1/' |
		stage --azimuth 0 >staged
	cells 6 -n stage/Head/head -n stage/Head/nose -n stage/camera staged |
		awk '{ exit !($1 + 5 < $2 && $2 < $3) }'
}

@test "lying face down is not taken for standing along z, but a centred figure may be" {
	up_of() {
		animate --frames 9 "$WALK" | sed -e '/^world/d' -e '/^set Hips/d' \
			-e "/^joint Hips/s/.*/joint Hips pos=$1 rot=90,0,0/" | stage >staged
		value world up
	}
	same "$(up_of 0,30,0), $(up_of 0,0,0), $(up_of 0,0,95)" ', z, z'
}

@test "a brief start far below, a lost frame and a hidden skeleton do not mislead it" {
	local carried='/^joint Hips/s/$/ parent=all\nnode all/'
	animate --frames 400 "$WALK" | sed -e "$carried" \
		-e '/^frame 5$/a set all pos=0,40,0' -e '/^frame 6$/a set all pos=0,80,0' | measure
	every '$2 > -1'
	animate "$WALK" | sed -e "$carried" \
		-e '/^frame 60$/a set all pos=2000,-90,0' -e '/^frame 61$/a set all pos=0,0,0' | measure
	every '$1 == 60 || ($2 > -0.5 && $2 < 0.5 && $3 > 0.65 && $3 < 0.9)'
	is_person '/^joint Hips/s/$/\njoint a visible=0 pos=0,-500,0\njoint b parent=a pos=0,9,0/'
}

@test "a flat mesh lies clear of the floor" {
	scene 'mesh m vertices=0,0,0,1,0,0,0,0,1 faces=0,1,2' | stage >staged
	near "$(value stage/floor pos | cut -d' ' -f2)" -0.0005 0.00045
}

@test "options that can do nothing, and a camera under the floor, earn a warning" {
	run --separate-stderr stage --azimuth 9 -q "$EXAMPLES/hand.scene" -o staged
	run --separate-stderr stage --azimuth 9 staged
	[[ $stderr == *"the scene has a camera"* ]]
	run --separate-stderr stage --elevation -40 "$EXAMPLES/hand.scene"
	[[ $stderr == *"under the floor"* && ${#stderr_lines[@]} == 1 ]]
	same "$(animate --fps 30 --frames 1 "$WALK" | stage --turntable 1 | grep -c ^frame)" 30
}

@test "a skinned skeleton gets no second body, and its mesh is the subject" {
	scene 'joint a' 'joint b parent=a pos=0,1,0' 'capsule c pos=0,1,0 length=2 radius=0.2' \
		'skin s parent=c root=a' 'box far pos=50,0.5,0' 'frame 0' end 'frame 1' 'set b rot=0,9,0' end |
		stage >staged
	same "$(kinds <staged)" 'camera light material plane'
	near "$(value stage/camera look)" '0 1 0' 0.01
}

@test "skinned points, a baked skin's joints and a model's empty nodes get no body" {
	local points
	points=$(awk 'BEGIN { print "node p0"; for (i = 1; i < 14; i++) print "node p" i, "parent=p" i - 1, "pos=0,1,0" }')
	same "$(scene "$points" 'box b' | stage --only body | kinds)" 'capsule material'
	same "$(scene "$points" 'box b size=1,26,1' 'skin s parent=b root=p0' | stage --only body | kinds)" ''
	same "$(scene "${points/p0/p0 parent=b}" 'box b' | stage --only body | kinds)" ''
	same "$(scene 'node all' 'joint a parent=all' 'joint b parent=a pos=0,1,0' 'mesh m parent=all' \
		'morph w parent=m' | stage --only body | kinds)" ''
}

@test "data: real clips keep their feet on the floor and stay in the picture" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	local file

	for file in "$DATA"/mocap/*.bvh; do
		echo "$file"
		animate --fps 30 "$file" | measure
		grep -q '^capsule stage/Head/nose ' staged
		every '$3 < 1 && $3 > 0.45'
		near "$(cut -d' ' -f2 table | sort -g | awk -v unit="$(value world unit)" \
			'{ low[NR] = $1 * unit } END { print low[int(NR / 10)], low[int(NR * 0.7)] }')" '0 0' 0.025
	done
}
