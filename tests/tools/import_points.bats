#!/usr/bin/env bats
# Arrays and tables of joint positions.

load support
load scene_support

# Two markers in three frames, and where probe should find them.
HEADING='hip_x,hip_y,hip_z,toe_x,toe_y,toe_z'
ROWS=('0,1,0,0.5,0,0' '1,1,0,1.5,0,0.25' '2,1,0,2.5,0,0.5')
PLACES='0 1 0 0.5 0 0  1 1 0 1.5 0 0.25  2 1 0 2.5 0 0.5'

# holds NAMES FILE [OPTION...]: the file is read without a word, as those markers at PLACES.
holds() {
	sceneconv "${@:2}" -o a.scene 2>log
	same "$(<log)" ''
	same "$(cells 3 a.scene)" "$1"
	near "$(animate a.scene | cells 4-6)" "$PLACES" 1e-6
}

# states RECORD: a.scene has a line that starts so.
states() {
	grep "^$1" a.scene
}

# rows PREFIX...: the rows, each after its prefix.
rows() {
	paste -d '' <(scene "$@") <(scene "${ROWS[@]}")
}

# npy TYPE FORTRAN SHAPE: the header of an array.
npy() {
	printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "{'descr': '$1', 'fortran_order': $2, 'shape': ($3), }"
}

# bytes NUMBER...: one byte for each.
bytes() {
	printf '%b' "$(printf '\\x%02x' "$@")"
}

# A person in centimetres, with the joints of SMPL.
PERSON=(100 95 50 109 87 50 91 87 50 100 107 49 110 50 51 90 50 51 100 120 50 110 9 48 90 9 48
	100 126 51 111 2 61 89 2 61 100 148 49 108 138 49 92 138 49 100 157 53 118 141 49 82 141 49
	143 140 48 57 140 48 168 141 49 32 141 49)

@test "markers are named by one heading, in any of the usual styles" {
	local style

	for style in 's/_/_/' 's/_(.)/:\u\1/g' 's/_(.)/\u\1/g' 's/_(.)/.\1/g' 's/_(.)/ \u\1 (m)/g' \
		's/([a-z]+)_(.)/\2_\1/g' 's/_(.)/[\1]/g' 's/[^,]+/"&"/g' 's/^/# /'; do
		scene "$(sed -E "$style" <<<"$HEADING")" "${ROWS[@]}" >a.csv
		holds 'hip toe' a.csv
	done
	states 'clip fps=30 frames=3'
}

@test "columns may come in any order, among others" {
	scene 'label,toe_z,hip_x,hip_y,hip_z,hip_score,toe_x,toe_y' \
		'go,0,0,1,0,0.9,0.5,0' 'go,0.25,1,1,0,0.9,1.5,0' 'stop,0.5,2,1,0,0.8,2.5,0' >a.csv
	near "$(animate a.csv | cells 4-6 -n toe)" '0.5 0 0 1.5 0 0.25 2.5 0 0.5' 1e-6
	same "$(cells 3 a.csv)" 'toe hip'
}

@test "a table is read as spreadsheets save it, from a file or a pipe" {
	scene "$HEADING" "${ROWS[@]}" >plain
	holds 'hip toe' plain
	tr ',.' ';,' <plain | holds 'hip toe'
	tr ',.' '\t,' <plain | iconv -t UTF-16 | holds 'hip toe'
	sed 's/,/   /g' plain | holds 'hip toe' --from csv
	{ printf '\xef\xbb\xbf' && scene 'Root of the walk' ',,,' && sed 's/$/,\r\n/' plain; } >a.csv
	holds 'hip toe' a.csv
}

@test "TRC, Motive and Vicon files give their names, rate and unit" {
	{
		scene 'PathFileType,4,(X/Y/Z),a.trc' \
			'DataRate,CameraRate,NumFrames,NumMarkers,Units,OrigDataRate' '60.00,120,3,2,mm,60' \
			'Frame#,Time,hip,,,toe,,' ',,X1,Y1,Z1,X2,Y2,Z2' ''
		rows 1,0.000, 2,0.017, 3,0.033,
	} | tr , '\t' | holds 'hip toe'
	states 'clip fps=60 '
	states 'world unit=0.001 '

	{
		scene 'Format Version,1.23,Capture Frame Rate,240,Export Frame Rate,120,Length Units,Meters' '' \
			',Type,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Marker,Marker,Marker' \
			',Name,hip,hip,hip,hip,hip,hip,hip,toe,toe,toe' ',ID,1,1,1,1,1,1,1,A7,A7,A7' \
			',,Rotation,Rotation,Rotation,Rotation,Position,Position,Position,Position,Position,Position' \
			'Frame,Time (Seconds),X,Y,Z,W,X,Y,Z,X,Y,Z'
		rows 0,0,0,0,0,1, 1,0.008333,0,0,0,1, 2,0.016667,0,0,0,1,
	} | holds 'hip toe'
	states 'clip fps=120 '
	states 'world unit=1 '

	{
		scene Trajectories 100 ',,Ann:hip,,,Ann:toe,,' 'Frame,Sub Frame,X,Y,Z,X,Y,Z' ',,mm,mm,mm,mm,mm,mm'
		rows 7,0, 8,0, 9,0,
	} | holds 'Ann:hip Ann:toe'
	states 'clip fps=100 frames=3'
	states 'world unit=0.001 '
}

@test "without headings, spare columns are frames and times" {
	scene "${ROWS[@]}" | holds 'joint0 joint1' --fps 50
	states 'clip fps=50 '
	rows 0, 0.04, 0.08, | holds 'joint0 joint1'
	states 'clip fps=25 '
	rows 1,5.0, 2,5.1, 3,5.2, | holds 'joint0 joint1'
	states 'clip fps=10 '
	{ scene ,0,1,2,3,4,5 && rows 0, 1, 2,; } | holds 'joint0 joint1'
}

@test "what probe prints is read back" {
	scene "$HEADING" "${ROWS[@]}" | sceneconv --fps 60 | animate | probe | holds 'hip toe'
	states 'clip fps=60 frames=3'
}

@test "gaps and skipped frames are crossed in a straight line" {
	scene "frame,$HEADING" '0,0,1,0,,,' '1,NaN,NaN,NaN,1,0,0' '4,4,1,0,N/A,,' '5,5,1,0,5,0,0' '6,6,1,0' >a.csv
	run -0 --separate-stderr sceneconv --parents -1,0 a.csv -o a.scene
	[[ ${stderr-} == *'4 of its 10 places are missing'* ]]
	near "$(animate a.scene | cells 4)" '0 1 1 1 2 2 3 3 4 4 5 5 6 5' 1e-5
}

@test "a long table comes in blocks, with no seam between them" {
	seq 0 2999 | awk 'BEGIN { print "time,a_x,a_y,a_z" } { print $1 / 100 "," $1 ",0,0" }' >a.csv
	same "$(sceneconv a.csv | grep -c ^track)" 3
	near "$(animate --fps 200 a.csv | cells 4 -r 2199:2201)" '1099.5 1100 1100.5' 1e-3
}

@test "a spoilt table gets one line with the place and the cause" {
	spoilt() {
		scene "frame,$HEADING" "1,${ROWS[0]}" "2,${ROWS[1]}" >a.csv
		printf '%b' "$2" >>a.csv
		refuses 1 "$1" sceneconv a.csv
	}
	spoilt 'a.csv:4: column 3 holds "one", which is no number' '3,2,one,0,2,0,0\n'
	spoilt 'a.csv:4: frames must rise, but 2 follows 2' '2,2,1,0,2,0,0\n'
	spoilt 'a.csv:4: this row has 8 cells' '3,2,1,0,2,5,0,0\n'
	spoilt 'a.csv:4: this row has only 4 of the 7 columns; is the file cut off?' '3,2,1,0'
	spoilt 'a.csv:4: 1e+30 is too large' '3,2,1,0,1e30,0,0\n'
	scene 'a_x,a_y,b_x,b_y' 1,2,3,4 >a.csv
	refuses 1 'a.csv:1: "b_x" in column 3 has only two of x, y and z' sceneconv a.csv
	scene "$HEADING" >a.csv
	refuses 1 'has no rows of numbers' sceneconv a.csv
}

@test "parents change the tree but not the places, and are checked" {
	scene "$HEADING" "${ROWS[@]}" >a.csv
	sceneconv --parents '[1, -1]' a.csv -o a.scene
	states 'node hip.* parent=toe'
	near "$(animate a.scene | cells 4-6 -n hip)" '0 1 0 1 1 0 2 1 0' 1e-6
	refuses 1 '--parents is for 22 joints, but there are 2' sceneconv --parents smpl22 a.csv
	refuses 2 'has a loop' sceneconv --parents 1,0 a.csv
	refuses 2 'beyond the last' sceneconv --parents -1,2 a.csv
	refuses 2 'not "simple"' sceneconv --parents simple a.csv
}

@test "an array of 22 joints is SMPL's, and stage gives it a body" {
	{ npy '|u1' False '2, 22, 3' && bytes "${PERSON[@]}" "${PERSON[@]}"; } >a.npy
	sceneconv <a.npy >a.scene
	states 'world unit=0.01 up=y'
	states 'clip fps=20 frames=2'
	near "$(cells 4-6 -n left_wrist a.scene)" '168 141 49' 1e-4
	same "$(probe -q a.npy | wc -l)" 23
	(($(animate a.npy | stage | grep -c ^capsule) > 15))
	same "$(sceneconv --parents none a.npy | grep -c parent=)" 0
}

@test "an array's up axis is guessed" {
	{ npy '<i1' False '22, 3' && for ((i = 0; i < 66; i += 3)); do
		bytes $((PERSON[i] / 2)) $((60 - PERSON[i + 2] / 2)) $((PERSON[i + 1] / 2))
	done; } | sceneconv >a.scene
	states 'world .* up=z'
}

@test "a model record joins points and gives them a rate" {
	scene "$HEADING" "${ROWS[@]}" >a.csv
	scene 'model m file=a.csv parents=-1,0 fps=5' | sceneconv >a.scene
	states 'clip fps=5'
	states 'node m/toe .*parent=m/hip'
	scene 'model m file=a.scene fps=5' >s
	refuses 1 'fps= is for a foreign model' probe s
}

@test "what is no array of joints is refused with its cause" {
	npy '<f4' False '10, 263' >a.npy
	refuses 1 'a.npy: its shape is (10, 263), not frames x joints x 3' sceneconv a.npy
	npy '|O' False '' >a.npy
	refuses 1 'pickled Python objects' sceneconv a.npy
	npy '<c8' False '1, 3' >a.npy
	refuses 1 'items of type "<c8"' sceneconv a.npy
	npy '<f4' False '99999999999, 22, 3' >a.npy
	refuses 1 'the limits are' sceneconv a.npy
	npy '<f4' False '2, 1, 3' >a.npy
	refuses 1 "cut off: it has 0 of the array's 24 bytes" probe a.npy
}
