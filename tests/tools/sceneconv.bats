#!/usr/bin/env bats
# BVH files, as their many writers leave them.

load support
load scene_support

CRANE=$SAMPLES/motion/crane.bvh
TIP='4 3.5 0  1.5 7.5 0  3 -3 0.5' # where the end of its boom is, frame by frame

# crane SED_ARGUMENT...: writes the sample, so edited, to a.bvh.
crane() {
	sed -E "$@" "$CRANE" >a.bvh
}

# tip_is PLACES [NAME]: a.bvh is read without a word, and its tip goes there.
tip_is() {
	animate a.bvh >a.scene 2>log
	same "$(<log)" ''
	near "$(cells 4-6 -n "${2:-Boom_end}" a.scene)" "$1" 1e-5
}

# spoilt WORDS SED_SCRIPT: the edited sample is refused.
spoilt() {
	crane "$2"
	refuses 1 "$1" sceneconv a.bvh -o out
	[[ ! -e out ]]
}

# agrees FILE EVERY: in every so many frames, all the joints are where bvh_positions.awk puts them.
agrees() {
	awk -v every="$2" -f "$BATS_TEST_DIRNAME/bvh_positions.awk" "$1" >wanted
	animate "$1" | probe -r "::$2" | awk '
		NR == FNR { x[$1, $2] = $3; y[$1, $2] = $4; z[$1, $2] = $5; left++; next }
		FNR == 1 { next }
		{ left--; miss = ($4 - x[$1, $3]) ^ 2 + ($5 - y[$1, $3]) ^ 2 + ($6 - z[$1, $3]) ^ 2 }
		!(($1, $3) in x) || miss > 1e-4 ^ 2 || $0 ~ /\t-?nan/ { print "wrong: " $0; wrong++ }
		END { exit wrong || left }' wanted -
}

@test "joints keep their names, offsets, rate and length" {
	sceneconv "$CRANE" | grep -E '^(clip|joint|node)' | diff - <(scene 'clip fps=20 frames=3' \
		'joint Base pos=0,0,0 order=yxz' 'joint Boom parent=Base pos=0,2.5,0 order=yxz' \
		'node Boom_end parent=Boom pos=4,0,0')
	crane ''
	tip_is "$TIP"
}

@test "marks, line ends, tabs, blank lines, letter case and one long line change nothing" {
	sceneconv "$CRANE" >wanted
	for script in '1s/^/\xef\xbb\xbf/' 's/$/\r/' 's/ +/\t/g; s/$/ \t\n/' 1d \
		'/ROOT|JOINT/!s/.*/\L&/' 's/: / :/' '21s/$/\x1a/' '19,21s/^(([^ ]+ ){4})/\1\n/'; do
		crane "$script"
		sceneconv <a.bvh | diff wanted -
	done
	printf %s "$(<"$CRANE")" | sceneconv | diff wanted -
	tr '\n' '\r' <"$CRANE" | sceneconv | diff wanted -
	iconv -t UTF-16 "$CRANE" | sceneconv | diff wanted -
	{ head -n 18 "$CRANE" | tr '\n' ' ' && tail -n 3 "$CRANE"; } | sceneconv | diff wanted -
}

@test "decimal commas, separators and comments change nothing" {
	sceneconv "$CRANE" >wanted
	for script in 's/\./,/g' '19,21s/ /,/g' '19,21s/ /, /g' 's/\./,/g; 19,21s/ /;/g' \
		'/[0-9]$/s,$, // remark,' '/[0-9]$/s/$/ # remark/' '19,21s/$/\f/' '1i// exported'; do
		crane "$script"
		sceneconv a.bvh | diff wanted -
	done
}

@test "position channels replace OFFSET, on the root and below it, axis by axis" {
	crane '4s/0 0 0/7 8 9/'
	tip_is "$TIP"
	crane '9s/3/6 Xposition Yposition Zposition/; 19,21s/( [^ ]+){3}$/ 0 2.5 0&/'
	tip_is "$TIP"
	crane '9s/3(.*)/4\1 Zposition/; 19s/$/ 0/; 20s/$/ 1/; 21s/$/ 2/'
	tip_is '4 3.5 0  2.5 7.5 0  5 -3 0.5'
}

@test "a joint without channels is rigid, and scale channels stretch" {
	crane '9s/3.*/0/; 19,21s/( [^ ]+){3}$//'
	tip_is '4 3.5 0  1.5 3.5 -4  3 5 0.5'
	crane '9s/3.*/1 Xscale/; 19,21s/( [^ ]+){3}$/ 0.5/'
	tip_is '2 3.5 0  1.5 3.5 -2  3 3 0.5'
}

@test "every order of rotation channels, with positions among them" {
	local order joints=0

	{
		echo HIERARCHY
		for order in {X,Y,Z}{X,Y,Z}{X,Y,Z}; do
			((joints++)) && echo "JOINT $order" || echo "ROOT $order"
			scene '{' 'OFFSET 1 2 3' \
				"CHANNELS 4 ${order:0:1}rotation Yposition ${order:1:1}rotation ${order:2}rotation"
		done
		scene 'End Site' '{' 'OFFSET 1 2 3' '}'
		printf '}\n%.0s' {1..27}
		scene MOTION 'Frames: 2' 'Frame Time: 1' "$(printf '25 1 -70 140 %.0s' {1..27})" \
			"$(printf -- '-200 2 90 400 %.0s' {1..27})"
	} >a.bvh
	agrees a.bvh 1
}

@test "names keep their blanks and colons, and repeats and gaps are made unique" {
	crane 's/Boom/Big  Red Boom \t/'
	tip_is "$TIP" 'Big  Red Boom_end'
	crane 's/Base/rig:Base/; s/Boom/:Boom/'
	same "$(cells 3 a.bvh)" 'rig:Base :Boom :Boom_end'
	crane 's/Base/"Fuß"/; s/ Boom//'
	same "$(cells 3 a.bvh)" 'Fuß joint joint_end'
	crane 's/Boom/Base/'
	[[ $(cells 3 a.bvh) =~ ^Base\ (Base[^\ ]+)\ Base[^\ ]+_end$ ]]
	crane 's/Base/Boom_end/'
	same "$(sceneconv a.bvh | grep -c '^joint Boom_end ')" 1
}

@test "a second root takes the columns that follow" {
	crane -e '15a ROOT Load\n{\nOFFSET 5 6 7\nCHANNELS 1 Yposition\n}' -e '19,21s/$/ -1/'
	tip_is "$TIP"
	same "$(cells 4-6 -n Load -r 2 a.scene)" '5 -1 7'
}

@test "rows win over a wrong count of frames, with a warning" {
	for count in 2 5 0 99999999999; do
		crane "17s/3/$count/"
		refuses 0 "warning: a.bvh:17: the header says $count frames, but 3 rows" \
			animate a.bvh -o a.scene
		near "$(cells 4-6 -n Boom_end a.scene)" "$TIP" 1e-5
	done
}

@test "a skeleton without motion is a still" {
	crane 15q
	refuses 0 'warning: a.bvh:15: the file ends without MOTION' animate a.bvh -o a.scene
	same "$(cells 1,4-6 -n Boom_end a.scene)" '0 4 2.5 0'
	crane '17s/3/0/; 18q'
	tip_is '4 2.5 0'
}

@test "a rounded frame time is snapped to the rate that it stands for" {
	for pair in .0083333=120 0.0083=120 0.016666=60 0.033367=30000/1001 4.166667e-02=24 0.4=2.5; do
		crane "18s/0.05/${pair%=*}/"
		same "$(sceneconv a.bvh | grep ^clip)" "clip fps=${pair#*=} frames=3"
	done
}

@test "a long clip is split into tracks that join without a seam" {
	for period in 0.01 0.0333667; do
		{
			scene 'ROOT a' '{' 'CHANNELS 1 Xposition' '}' MOTION "Frame Time: $period"
			seq 0 2400
		} >a.bvh
		(($(sceneconv a.bvh | grep -c ^track) > 2))
		animate --fps 70 a.bvh | probe | awk -v period="$period" '
			NR > 1 && ($4 - $2 / period) ^ 2 > 0.01 ^ 2 { wrong++ }
			END { exit wrong || $4 < 2398 }'
	done
	sceneconv --plain a.bvh | grep -c '^track a .* pos=0,0,0,1,0,0,2,'
}

@test "the unit and the up axis are guessed, and a later world overrules them" {
	local walk=$EXAMPLES/walk.bvh

	same "$(sceneconv "$walk" | grep ^world)" 'world unit=0.01 up=y'
	awk '$1 == "ROOT" {
		print "ROOT Root { CHANNELS 4 Xrotation Xscale Yscale Zscale"
		$1 = "JOINT"
	}
	$1 == "MOTION" { print "}" }
	/^[-0-9]/ { printf "90 10 10 10 " }
	1' "$walk" >a.bvh
	same "$(sceneconv a.bvh | grep ^world)" 'world unit=0.001 up=z'
	same "$(scene 'world unit=2' | sceneconv -q "$walk" - | grep ^world)" 'world unit=2 up=y'
}

@test "a spoilt file gets one line with the place and the cause, and no output" {
	spoilt 'a.bvh:8: expected OFFSET, CHANNELS, JOINT, End Site or }, not "OFSET"' 8s/FF/F/
	spoilt 'a.bvh:9: expected a channel such as Xposition or Zrotation, not "Wrot' 9s/Z/W/
	spoilt 'a.bvh:5: the joint has Xposition twice' 5s/Yp/Xp/
	spoilt 'a.bvh:9: a joint has from 0 to 9 channels, not 1e+09' 9s/3/1e9/
	spoilt 'a.bvh:10: CHANNELS must come once' 9p
	spoilt 'a.bvh:15: expected OFFSET' 15d
	spoilt 'a.bvh:12: the file ends where' 12q
	spoilt 'a.bvh:18: expected "Frame Time:"' 18d
	spoilt 'a.bvh:18: the frame time must be' 18s/0.05/0/
	spoilt 'a.bvh:17: the header promises 3 frames, but no rows follow' 18q
	spoilt 'a.bvh:20: expected a number, not "nan"' 20s/1.5/nan/
	spoilt 'a.bvh:20: 1e+30 is too large' 20s/1.5/1e30/
	spoilt 'a.bvh:20: this row holds 8 numbers, but the joints have 9 channels' '20s/1.5 //'
	spoilt 'a.bvh:20: this row holds 10 numbers' '20s/$/ 0/'
	spoilt 'a.bvh:21: this row holds 8 numbers, but the joints have 9 channels; is the file cut' \
		'21s/ 180//'
	spoilt 'a.bvh: the input is empty' d
}

@test "joints nested beyond the limit are refused" {
	{ echo 'ROOT a {' && seq -f 'JOINT j%g {' 10001 && seq 10002 | sed 's/.*/}/'; } >a.bvh
	refuses 1 10000 sceneconv a.bvh
}

@test "what is no model, and a full disk, are failures" {
	refuses 1 'is a directory' sceneconv .
	refuses 1 'is a PNG image' sceneconv "$SAMPLES/images/greys-0.1.png"
	refuses 1 'No space left' sceneconv "$CRANE" -o /dev/full
}

@test "--from overrules the file's name and its looks" {
	scene 'node a' >a.bvh
	same "$(sceneconv --from scene a.bvh | cells 3)" a
	refuses 1 'crane.bvh:1: ' sceneconv --from scene "$CRANE"
	{ echo '// exported' && cat "$CRANE"; } | sceneconv --from bvh | cmp - <(sceneconv "$CRANE")
	refuses 2 'one file at a time' sceneconv --from bvh "$CRANE" "$CRANE"
}

@test "a scene is copied, with the records after its last frame" {
	scene 'NODE a' 'frame 0 x-take=2' end 'x-credits me' | sceneconv |
		diff - <(scene 'pegbar 1 sealed=1' 'node a' 'frame 0 x-take=2' end 'x-credits me' 'done')
}

@test "the walker agrees with an independent evaluation" {
	agrees "$EXAMPLES/walk.bvh" 20
}

@test "data: real clips agree with an independent evaluation, and are life size" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	local file unit

	for file in "$DATA"/mocap/*.bvh; do
		echo "$file"
		agrees "$file" 7
		[[ $(sceneconv "$file" | grep ^world) =~ unit=(.*)\ up=y ]]
		unit=${BASH_REMATCH[1]}
		near "$(animate "$file" | probe -r 10 -n Head | awk -v unit="$unit" 'END { print $5 * unit }')" \
			1.5 0.3
	done
}
