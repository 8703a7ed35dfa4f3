#!/usr/bin/env bats
# Keys, tracks and frames that arrive. tests/lib/test_curve.c has the shape of smooth spans.

load support
load scene_support
load motion_support

# values KEY ARGUMENT...: the key's value in each frame that animate makes, as one line of words.
values() {
	{ animate "${@:2}" || echo end; } | awk -v key="$1" '
		{ for (i = 3; i <= NF; i++) if (index($i, key "=") == 1) value = substr($i, length(key) + 2) }
		$1 == "end" { gsub(/,/, " ", value); print value }' | paste -sd ' '
}

# headings ARGUMENT...: the direction of node a's x axis about z in each frame, from -180 to 180.
headings() {
	animate "$@" | probe -n a | awk 'NR > 1 { print atan2($10, $7) * 360 / atan2(0, -1) }'
}

# body ARGUMENT...: the records from the first frame on, but for `end` and `done`, on one line.
body() {
	animate "$@" | sed -n '/^frame/,$p' | grep -vxE 'end|done' | paste -sd ';'
}

@test "keys become frames that hold only what changed" {
	scene 'clip fps=2' 'node a' 'x-note mine' 'key a time=1.5 pos=4,0,0' \
		'key a time=0.5 pos=0,0,0 interp=linear' | animate | diff - <(scene 'pegbar 1 sealed=1' \
		'clip fps=2 frames=4' 'node a' 'x-note mine' 'frame 0' 'set a pos=0,0,0' end 'frame 1' end \
		'frame 2' 'set a pos=2,0,0' end 'frame 3' 'set a pos=4,0,0' end 'done')
}

@test "interp is for the span that follows, and is smooth unless given" {
	scene 'sphere a' 'key a time=0 radius=1 interp=step' 'key a time=1 radius=2 interp=linear' \
		'key a time=2 radius=4 interp=step' 'key a time=3 radius=0' 'key a time=5 radius=512' >s
	near "$(values radius --fps 2 s)" '1 1 2 3 4 4 0 53 256 459 512' 1e-6
}

@test "colours, angles and vertices blend, each by its own keys" {
	scene 'material m' 'camera c' 'mesh t vertices=0,0,0' 'key m time=0 color=#ff0000 metallic=1' \
		'key m time=2 color=0,0,1' 'key c time=1 fov=20' 'key c time=3 fov=60' \
		'key t time=0 vertices=0,0,0' 'key t time=2 vertices=2,4,6' 'clip fps=1' >s
	near "$(values color s)" '1 0 0  0.5 0 0.5  0 0 1  0 0 1' 1e-9
	near "$(values metallic s) $(values fov s)" '1 1 1 1  20 20 40 60' 1e-9
	near "$(values vertices s)" '0 0 0  1 2 3  2 4 6  2 4 6' 1e-6
}

@test "smooth keys swing past their values, but not out of the legal range" {
	scene 'material a' 'sphere b' 'key a time='{'0 metallic=0.2','0.2 metallic=0.9','1 metallic=0.95'} \
		'key b time='{'0 radius=0.2','0.2 radius=0.9','1 radius=0.95'} >s
	near "$(values radius s | tr ' ' '\n' | sort -g | tail -n 1)" 1.5 0.45
	near "$(values metallic s | tr ' ' '\n' | sort -g | tail -n 1)" 0.975 0.025
}

@test "a hermite track is the cubic with its slopes, and quaternions keep their signs" {
	scene 'sphere a' 'track a times=1,3 interp=hermite radius=1,27 slopes=9,3,27,9' >cube
	near "$(values radius --fps 2 cube)" '1 1 1 3.375 8 15.625 27' 1e-6
	local slopes=0,0,0,0,0,0,0,-1.6,0,0,0,0,0,0,0,0
	scene 'node a' "track a times=0,1 interp=hermite quat=1,0,0,0,-0.6,0,0,0.8 slopes=$slopes" >turn
	near "$(headings --fps 2 turn | sed -n 2p)" 90 1e-4
	fails 'needs slopes' 'sphere a' 'track a interp=hermite radius=1,2'
	fails 'need interp=hermite' 'sphere a' 'track a radius=1 slopes=0,0'
	fails 'not two for each of the 2 in radius' 'sphere a' 'track a interp=hermite radius=1,2 slopes=0,0'
	fails 'moves one key' 'sphere a' 'track a interp=hermite radius=1 pos=0,0,0 slopes=0,0'
}

@test "flags, names and the user's keys step, in any letter case" {
	scene 'clip fps=1' 'node a' 'node b' 'key a time=0 visible=1 parent="" X-Mood=calm' \
		'key a time=2 visible=0 parent=b x-mood=wild' >s
	same "$(values visible s) $(values parent s)" '1 1 0 "" "" b'
	same "$(body s | grep -oE 'calm|wild' | paste -sd ' ')" 'calm wild'
}

@test "rotations go the short way at a steady rate" {
	scene 'node a' 'key a time=0 quat=1,0,0,0 interp=linear' 'key a time=1 quat=-1,0,0,1' >s
	near "$(headings --fps 3 s)" '0 -30 -60 -90' 1e-5
	scene 'node a' 'key a time=0 rot=0,0,0 interp=linear' 'key a time=1 rot=90,0,90' >s
	near "$(animate --fps 2 s | cells 7-10 -r 1)" '0.8660254 0.2886751 0.2886751 0.2886751' 1e-6
	scene 'node a' 'track a fps=1 rot=0,0,350,0,0,20' >s
	near "$(headings --fps 3 s)" '-10 0 10 20' 1e-5
}

@test "typed angles spin past 360" {
	scene 'node a' 'key a time=0 rot=0,0,0 interp=linear' 'key a time=1 rot=0,0,750' >s
	near "$(headings --fps 5 s)" '0 150 -60 90 -120 30' 1e-5
}

@test "an order given in one key holds for the keys after it" {
	scene 'node a' 'key a time=0 rot=10,0,0 order=zxy interp=linear' 'key a time=1 rot=50,0,0' >s
	near "$(headings --fps 2 s)" '10 30 50' 1e-5
	scene 'key a time=2 rot=0,0,70 order=xyz' >>s
	near "$(headings --fps 1 s)" '10 50 70' 1e-5
}

@test "a direction that turns right round is never zero, and look gives way to rot" {
	scene 'light a' 'key a time=0 dir=1,0,0' 'key a time=1 dir=-1,0,0' >s
	near "$(values dir --fps 2 s)" '1 0 0  1 0 0  -1 0 0' 0
	scene 'camera a' 'key a time=0 look=1,0,0' 'key a time=1 rot=0,5,0' >s
	same "$(body --fps 2 s)" 'frame 0;set a look=1,0,0;frame 1;frame 2;set a rot=0,5,0'
}

@test "the tip of a two-link arm follows the closed form" {
	scene 'joint a' 'joint b type=hinge axis=0,0,1 parent=a pos=2,0,0' 'node tip parent=b pos=1,0,0' \
		'key a time=0 rot=0,0,0 interp=linear' 'key a time=1 rot=0,0,120' \
		'track b fps=1 angle=30,-420' >s
	near "$(animate s | cells 4,5 -n tip)" "$(awk 'BEGIN {
		for (i = 0; i <= 24; i++) {
			a = 5 * i * atan2(0, -1) / 180; b = a + (30 - 450 * i / 24) * atan2(0, -1) / 180
			printf "%.9f %.9f\n", 2 * cos(a) + cos(b), 2 * sin(a) + sin(b)
		}
	}')" 1e-6
}

@test "a track has its own rate or times, and the later of two takes over" {
	scene 'clip fps=1' 'sphere a' 'track a start=1 radius=1,3,4' >s
	near "$(values radius --fps 2 s)" '1 1 1 2 3 3.5 4' 1e-9
	scene 'sphere a' 'track a times=0,0.5,2 radius=1,2,5 interp=step' >s
	near "$(values radius --fps 2 s)" '1 2 2 2 5' 0
	scene 'sphere a' 'track a fps=1 start=2 radius=7,8' 'track a fps=1 radius=0,1,2,3,4,5' \
		'key a time=4 radius=9' >s
	near "$(values radius --fps 1 s)" '0 1 7 8 9 9' 0
}

@test "samples that round to one time do not spoil a smooth track" {
	scene 'sphere a' 'track a start=-1 times=0,1e-30,2 radius=9,1,3 interp=smooth' >s
	near "$(values radius --fps 1 --frames 1 s)" 2 0.9
}

@test "the length comes from --frames, the clip or the last key, and --fps keeps the speed" {
	scene 'sphere a' 'key a time=0 radius=0 interp=linear' 'key a time=1.25 radius=5' >s
	same "$(values radius --fps 2 s)" '0 2 4 5'
	same "$(values radius --fps 2 --frames 6 s)" '0 2 4 5 5 5'
	scene 'clip fps=4 frames=4' >>s
	same "$(values radius s)" '0 1 2 3'
	same "$(values radius --fps 2 s)" '0 2'
	same "$(values radius --frames 1 s)" 0
	same "$(animate --fps 30000/1001 s | grep ^clip)" 'clip fps=30000/1001 frames=23'
}

@test "a scene without motion stays a still, unless it is given a length" {
	same "$(scene 'node a' | animate | paste -sd ';')" 'pegbar 1 sealed=1;node a;done'
	same "$(scene 'node a' | body --frames 2)" 'frame 0;frame 1'
}

@test "a second pass changes nothing" {
	for file in "$EXAMPLES"/{walk.bvh,ball.scene} "$SAMPLES/motion/busy.scene"; do
		animate -q --fps 12 "$file" >once
		animate once | cmp once -
		animate --fps 12 -j 1 once | cmp once -
	done
}

@test "keys are laid over the frames that arrive" {
	clip 3 >s
	scene 'key a time=0 scale=2' >keys
	same "$(values pos s keys) $(values scale s keys)" '0 0 0 1 0 0 2 0 0 2 2 2 2 2 2 2 2 2'
	scene 'key a time=0 pos=5,5,5' >keys
	same "$(body s keys)" 'frame 0;set a pos=5,5,5;frame 1;set a pos=5,5,5;frame 2;set a pos=5,5,5'
}

@test "--frames cuts or holds the frames that arrive, alike from a file and a pipe" {
	{ clip 4 && echo 'x-credits me'; } >s
	same "$(animate --frames 6 s 2>&1 | cells 4)" '0 1 2 3 3 3'
	same "$(animate --frames 4 --fps 12 s 2>&1 | cells 4)" '0 2 3 3'
	same "$(body --frames 1 s)" 'frame 0;set a pos=0,0,0;x-credits me'
	animate --frames 1 s | cmp - <(animate --frames 1 <(cat s))
	head -n -2 s >short
	refuses 1 'cut off' animate --frames 1 short
}

@test "--fps blends the frames that arrive" {
	clip 7 >s
	near "$(animate --fps 16 s | cells 4)" '0 1.5 3 4.5 6' 1e-9
	near "$(animate --fps 60 s | cells 4 -r 12:)" '4.8 5.2 5.6 6' 1e-9
	scene 'clip fps=1' 'mesh a vertices=0,0,0 rot=0,0,350' 'frame 0' end 'frame 1' \
		'set a rot=0,0,20 vertices=3,6,9 visible=0' end >s
	near "$(headings --fps 3 s)" '-10 0 10 20' 1e-5
	near "$(values vertices --fps 3 s) $(values visible --fps 3 s)" '0 0 0 1 2 3 2 4 6 3 6 9 0' 1e-6
}

@test "packed vertices are blended too" {
	scene 'clip fps=1' "mesh a vertices=$(seq -s , 1 1200)" 'frame 0' end 'frame 1' \
		"set a vertices=$(seq -s , 3 1202)" end | sceneconv >s
	grep -q f32: s
	same "$(values vertices --plain --fps 2 s)" "$({ seq 1200 && seq 2 1201 && seq 3 1202; } | xargs)"
}

@test "nothing blends across a cut, a new parent, a new thing or a new count of vertices" {
	local start=('clip fps=1' 'node b' 'mesh a vertices=0,0,0' 'frame 0' end)
	local quiet='frame 0;frame 1;frame 2'

	same "$(scene "${start[@]}" 'frame 1 cut=1' 'set a pos=2,0,0' end | body --fps 2)" \
		"$quiet cut=1;set a pos=2,0,0"
	for change in 'set a parent=b pos=2,0,0' 'drop a;mesh a pos=2,0,0' 'set a vertices=1,1,1,2,2,2'; do
		same "$(scene "${start[@]}" 'frame 1' "${change/;/$'\n'}" end | body --fps 2)" "$quiet;$change"
	done
}

@test "cuts and the user's records survive a lower rate" {
	scene 'clip fps=2' 'node a' 'frame 0 x-take=1' end 'frame 1 x-slate=b x-take=2 cut=1' 'x-note one' \
		end 'frame 2 x-take=3' end 'frame 4' end 'frame 5' 'x-note two' end 'x-note three' >s
	same "$(body --fps 1 s)" \
		'frame 0 x-take=1;frame 1 cut=1 x-slate=b x-take=3;x-note one;frame 2;x-note two;x-note three'
}

@test "a thing that comes and goes between two new frames takes its keys with it" {
	scene 'clip fps=2' 'node a' 'frame 0' end 'frame 1' 'node b' 'key b time=0 pos=1,0,0' \
		'key a time=0 pos=2,0,0' end 'frame 2' 'drop b' end >s
	same "$(body --fps 1 s)" 'frame 0;frame 1;set a pos=2,0,0'
}

@test "frames that start late keep their times, and at least one comes out" {
	scene 'clip fps=10' 'node a' 'frame 5' 'set a pos=1,0,0' end >s
	same "$(body --frames 2 s)" 'frame 5;set a pos=1,0,0;frame 6'
	same "$(body --fps 3 s)" 'frame 2;set a pos=1,0,0'
	same "$(scene 'node a' 'frame 16777215' end | body)" 'frame 16777215'
}

@test "of two keys at one time the later wins, with a warning" {
	scene 'sphere a' 'key a time=0 radius=1' 'key a time=0 radius=2' >s
	refuses 0 'warning: s:3: "a" already has a key of radius' animate s
	same "$(values radius -q s)" 2
}

@test "bad motion gets one line with the place and the cause, and no output" {
	fails 's:2: unknown key "raduis" on sphere; did you mean "radius"?' 'sphere a' \
		'key a time=0 raduis=1'
	fails 's:2: unknown name "bal"' 'node ball' 'key bal time=0 pos=0,0,0'
	fails 's:2: the key needs time' 'node a' 'key a pos=0,0,0'
	fails 's:2: time' 'node a' 'key a time=nan pos=0,0,0'
	fails 's:2: pos holds 4 numbers' 'node a' 'track a pos=1,2,3,4'
	fails 's:2: sample 2 of radius is outside' 'sphere a' 'track a radius=1,-1'
	fails 's:3: vertices holds 6 numbers, but 3' 'mesh a' 'key a time=0 vertices=0,0,0' \
		'key a time=1 vertices=0,0,0,1,1,1'
	fails 's:3: parent loop' 'node a' 'node b parent=a' 'key a time=1 parent=b'
	fails 's:2: joint "a": min is above max' 'joint a max=1' 'track a min=0,2'
	fails 's:2: the clip would have 24000000001 frames' 'node a' 'key a time=1e9 pos=1,0,0'
	fails 's:2: frame 0 has no "end"' 'node a' 'frame 0'
	scene 'clip fps=1 frames=100' >s
	refuses 1 's:1: the clip would have' animate --fps 1000000 s
	refuses 1 'No space left' animate s -o /dev/full
	refuses 2 --frames animate --frames 0 s
}

@test "data: resampling a real clip's frames gives what its tracks give at that rate" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	local file

	for file in "$DATA"/mocap/*.bvh; do
		echo "$file"
		paste <(animate --fps 25 "$file" | probe) <(animate "$file" | animate --fps 25 | probe) | awk '
			NF != 20 || ($4 - $14) ^ 2 + ($5 - $15) ^ 2 + ($6 - $16) ^ 2 > 1e-4 ^ 2 { wrong++ }
			END { exit wrong || NR < 100 }'
	done
}
