#!/usr/bin/env bats
# trace as a program: its options, tags and failures. tests/lib/test_render_*.c judge the pictures.

load support
load scene_support

# tags: the tag of each picture on standard input.
tags() {
	grep -ao '# pegbar .*' | sed 's/^# pegbar //; s/ space=.*//' | paste -sd ,
}

# pixel ARGUMENT...: the linear colour of a picture that is one pixel large.
pixel() {
	trace -s 1x1 --format pfm "$@" | tail -c 12 | od -An -tf4
}

@test "the default is 640x360 in 8-bit sRGB, and floats are linear and unclipped" {
	scene 'light sky type=sky color=0.2140411,0,3' >s
	trace s >out.ppm
	same "$(head -n 4 out.ppm | grep -av '^#' | paste -sd ' ')" 'P6 640 360 255'
	near "$(tail -c 3 out.ppm | od -An -tu1)" '127.5 0 255' 0.5
	near "$(pixel s)" '0.2140411 0 3' 1e-6
}

@test "the suffix picks the format, and --format overrides it" {
	scene 'sphere s' >s
	trace -s 8x8 -o a.png s
	trace -s 8x8 -o b.png --format pgm s
	same "$(head -c 4 a.png | tail -c 3) $(head -c 2 b.png)" 'PNG P5'
}

@test "the bytes are the same at any -j and any seed" {
	local options

	animate --frames 3 "$EXAMPLES/ball.scene" >s
	for options in '-s 187x125' '-s 61x121 --samples 2'; do
		# shellcheck disable=SC2086
		trace $options --format float -j 1 s >one && trace $options --format float -j 5 --seed 7 s >five
		cmp one five
	done
}

@test "a frame under -r is that of the full run, with a camera or without" {
	animate --fps 6 "$EXAMPLES/ball.scene" >with
	grep -v '^camera' with >without
	for stream in with without; do
		trace -s 96x64 -o "$stream-all%d.pfm" $stream
		trace -s 96x64 -r 2:5:3 -o "$stream-some%d.pfm" <$stream
		same "$(echo "$stream"-some*)" "$stream-some2.pfm $stream-some5.pfm"
		cmp "$stream-all2.pfm" "$stream-some2.pfm"
		cmp "$stream-all5.pfm" "$stream-some5.pfm"
		run -1 cmp "$stream-all2.pfm" "$stream-all5.pfm"
	done
}

@test "tags give the frame, the rate and the frames left in this stream" {
	scene 'clip fps=30000/1001 frames=3' 'sphere s' | animate >s
	same "$(trace -s 2x2 s | tags)" \
		'frame=0 left=2 fps=30000/1001,frame=1 left=1 fps=30000/1001,frame=2 left=0 fps=30000/1001'
	same "$(trace -s 2x2 -r 0:9:2 s | tags)" \
		'frame=0 left=1 fps=30000/1001,frame=2 left=0 fps=30000/1001'
	same "$(clip 2 | trace -s 2x2 | tags)" 'frame=0 fps=24,frame=1 fps=24'
}

@test "the first visible camera is used, unless --camera names another" {
	scene 'light sky type=sky color=1,0,0 horizon=0,1,0 ground=0,0,1' \
		'camera hidden visible=0' 'camera up rot=90,0,0' 'camera down rot=-90,0,0' >s
	near "$(pixel s)" '1 0 0' 1e-3
	near "$(pixel --camera down s)" '0 0 1' 1e-3
	near "$(pixel --camera hidden s)" '0 1 0' 1e-3
	refuses 1 'did you mean "down"?' trace --camera dwon s
	refuses 1 '"sky" is a light, not a camera' trace --camera sky s
}

@test "a camera's aspect widens the view of a narrower picture" {
	scene 'material m emit=1 color=0 specular=0' 'box b size=2,9,0 pos=0,0,-1 material=m' \
		'camera plain fov=90' 'camera wide fov=90 aspect=2' >s
	near "$(pixel --samples 16 --camera plain s)" '1 1 1' 1e-6
	near "$(pixel --samples 16 --camera wide s)" '0.5 0.5 0.5' 1e-6
}

@test "keys that were never run are warned of once" {
	run -0 --separate-stderr trace -s 8x8 -o out.ppm "$EXAMPLES/ball.scene"
	# shellcheck disable=SC2154
	[[ ${#stderr_lines[@]} == 1 && $stderr == *animate* ]]
}

@test "the most extreme legal scenes give finite pictures" {
	local record

	for record in 'sphere s radius=1e12 scale=9' 'sphere s radius=1e-30' 'box b scale=1e-20,1,1e12' \
		'camera c pos=1e12,1e12,1e12 look=0,0,0 fov=0.001' 'camera c scale=0 fov=179 aspect=1000' \
		'light l pos=0,0,0 power=1e12 color=1e12 softness=60' 'light l type=spot cone=0 blend=0' \
		'light l type=sky reach=1e-40' 'world unit=1e-9' 'world unit=1e9' 'set m checker=1e-300' \
		'set p scale=1e-12 fade=1e-11' 'cylinder c length=1e-40 taper=1e12' \
		'mesh t vertices=0,0,0,1e12,0,0,0,1e12,0 faces=0,1,2 scale=1e12' \
		'mesh t vertices=0,0,0,1,0,0,0,1,0 faces=0,1,2 normals=0,0,0,0,0,0,0,0,0'; do
		echo "$record"
		scene 'material m checker=1' 'plane p material=m' 'capsule k' "$record" >s
		timeout 20 trace -s 16x16 -o out.pfm s
		tail -c $((16 * 16 * 12)) out.pfm | od -An -tf4 >numbers
		run -1 grep -iE 'nan|inf| -' numbers
	done
}

@test "bad input gets one line and leaves no output" {
	scene 'sphere s' 'sphere t raduis=1' >misspelt
	scene 'mesh m vertices=0,0,0 faces=0,0,1' >index
	clip 3 | head -n -1 >unsealed
	clip 3 | head -n -2 >short
	clip 3 >good
	: >empty
	trace -s 4x4 -r 0 -o picture good --format png
	mkdir out
	refuses 1 'misspelt:2: unknown key "raduis"' trace -o out/a.ppm misspelt
	refuses 1 'index:1:' trace -o out/a.ppm index
	for input in unsealed short empty picture out absent; do
		refuses 1 "$input" trace -s 4x4 -o out/a.ppm "$input"
	done
	refuses 1 'frame' trace -s 4x4 -r 7 -o out/a.ppm good
	run ! trace -s 4x4 -o out/a.png good
	same "$(ls -A out)" ''
}

@test "bad options are misuse, and a full disk is a failure" {
	scene 'sphere s' >s
	refuses 2 samples trace --samples 0 s
	refuses 2 size trace -s 0x4 s
	refuses 2 size trace -s 32769x1 s
	refuses 2 format trace --format gif s
	refuses 1 'No space left' trace -s 8x8 --format ppm -o /dev/full s
}
