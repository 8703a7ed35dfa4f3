#!/usr/bin/env bats
# Clips: trimmed, looped, retimed, chained and faded, by play records and by animate's options.

load support
load scene_support
load motion_support

# ramp RECORD...: node a is at x = 10 t for four seconds, at one frame a second.
ramp() {
	scene 'clip fps=1' 'node a' 'track a times=0,4 pos=0,0,0,40,0,0' "$@"
}

@test "a play trims, loops, reverses and retimes" {
	near "$(ramp 'play a trim=1,3 loops=2.5' | moved 4 a)" '10 20 10 20 10 20' 1e-9
	near "$(ramp 'play a trim=2 reverse=1 loops=2 start=1' | moved 4 a)" '40 40 30 40 30 20' 1e-9
	near "$(ramp 'play a speed=2' 'play a duration=4 speeds=0,1' | moved 4 a)" \
		'0 20 0 2.5 10 22.5 40' 1e-9
}

@test "the options do the same to a whole scene" {
	ramp 'node b' 'drive b pos=t,0,0' >s
	near "$(moved 4 a --trim 1:3 --loop 2.5 s)" '10 20 10 20 10 20' 1e-9
	near "$(moved 4 b --trim 2: --reverse --loop 2 s)" '4 3 4 3 2' 1e-9
	near "$(moved 4 b --speed 2 --frames 4 s)" '0 2 4 6' 1e-9
	near "$(moved 4 a --trim :1 --loop 3 --travel --speed 0.5 s)" '0 5 10 15 20 25 30' 1e-9
	near "$(ramp 'play a speed=2' | moved 4 a --loop 2)" '0 20 0 20 40' 1e-9
	refuses 2 '--trim wants FROM:TO' animate --trim 3:1 s
	refuses 1 'the trim starts at 5 s, but the motion ends at 4 s' animate --trim 5: s
}

@test "frames that arrive are trimmed, retimed and looped as their keys would have been" {
	ramp | animate >frames
	for options in '--trim 1:3' '--trim 0.5:9 --speed 0.5' '--speed 2' '--trim :1 --frames 3' \
		'--trim 1:3.5 --loop 2.5'; do
		# shellcheck disable=SC2086 # several words
		same "$(moved 1,4 a $options frames)" "$(ramp 'clip frames=5' | moved 1,4 a $options)"
	done
	near "$(clip 48 | moved 4 a --trim 0.5:1 --fps 4)" '12 18 24' 1e-9
}

@test "each lap of frames that arrive undoes what the last one set, declared and dropped" {
	scene 'clip fps=1' 'node a' 'node b' 'node c parent=b' 'frame 5' end 'frame 6' 'set a pos=1,0,0' \
		'set b parent=a' 'node d' 'drive d pos=1,0,0 add=1' end 'frame 7' 'drop c' end >s
	same "$(animate --loop 2 s | cells 3,4)" \
		'a 0 b 0 c 0 a 1 b 1 c 1 d 1 a 0 c 0 b 0 a 1 c 1 b 1 d 1 a 1 b 1 d 1'
	refuses 1 'cannot be reversed' animate --reverse s
}

@test "a cross-fade overlaps two plays, and blends every kind of value" {
	scene 'clip fps=1' 'node rig' 'sphere a parent=rig' \
		'key a time=0 radius=0 rot=0,0,0 visible=0 interp=step' \
		'key a time=9 radius=32 rot=0,0,90 visible=1' 'play rig trim=0,5' 'play rig trim=9,13 fade=4' |
		animate >s
	near "$(grep -o 'radius=.*' s | sed 's/radius=//; s/ .*//')" '0 5 16 27 32' 1e-9
	near "$(cells 7,10 -n a -r 3 s)" '0.92387953 0.38268343' 1e-7
	same "$(awk '$1 == "frame" { frame = $2 } /visible=1/ { print frame }' s)" 3
}

@test "laps and plays travel on over the ground, but do not climb" {
	scene 'clip fps=1' 'node a' 'track a times=0,2 pos=5,0,0,7,2,0' 'play a loops=2 travel=1' \
		'play a reverse=1 travel=1' >s
	near "$(moved 4,5 a s)" '5 0  6 1  7 0  8 1  9 2  8 1  7 0' 1e-9
	near "$(ramp 'play a trim=0,3' 'play a trim=1 fade=2 travel=1' | moved 4 a --fps 2)" \
		'0 5 10 15 20 25 30 35 40' 1e-9
	near "$(ramp 'key a time=4 pos=40,0,0 interp=linear' 'key a time=6 pos=0,0,0' \
		'play a trim=2,5 inplace=1' | moved 4 a)" '0 10 20 0' 1e-9
}

@test "a lap that turns a quarter goes round a square" {
	scene 'clip fps=1' 'node a' 'track a times=0,1 pos=1,0,0,1,0,2 rot=0,0,0,0,90,0' \
		'play a loops=4 turn=1' >s
	near "$(moved 4,6 a s)" '1 0  1 2  3 2  3 0  1 0' 1e-6
}

@test "a seam fades each lap into the next, and shortens them only if it must" {
	near "$(ramp 'play a trim=0,2 loops=2 seam=1' | moved 4 a --fps 2)" '0 5 10 15 20 15 10 15 20' 1e-9
	near "$(ramp 'play a loops=2 seam=1' | moved 4 a)" '0 10 20 30 10 20 30' 1e-9
}

@test "one stride of the walk, looped, is the whole walk" {
	local stride=1.0666667 walk

	walk=$(animate --frames 129 "$EXAMPLES/walk.bvh" | cells 4-6 -n LeftToeBase -r 0:128:4)
	near "$(animate --trim :$stride --loop 4 --travel "$EXAMPLES/walk.bvh" --frames 129 |
		cells 4-6 -n LeftToeBase -r 0:128:4)" "$walk" 0.1
	near "$(scene 'world unit=0.01' "model m file=\"$EXAMPLES/walk.bvh\"" \
		"play m trim=0,$stride loops=4 travel=1" | animate |
		cells 4-6 -n m/LeftToeBase -r 0:128:4)" "$walk" 0.1
}

@test "a model picks an animation, and plays others while its own keys move it" {
	cp "$SAMPLES/motion/two-clips.gltf" two
	near "$(scene 'model m file=two clip=rise' | moved 4,5 m/dot --fps 1)" '0 0  0 3' 1e-6
	scene 'model m file=two' 'play m clip=1 loops=2' 'play m file=two travel=1' \
		'track m times=0,3 pos=0,0,0,0,0,6' >s
	near "$(moved 4-6 m/dot --fps 2 s)" '0 0 0  0 1.5 1  0 0 2  0 1.5 3  0 0 4  1 0 5  2 0 6' 1e-6
	same "$(animate s | cells 3 -r 0)" 'm m/ m/dot'
	sceneconv s -o saved.scene
	rm two
	near "$(moved 4-6 m/dot --fps 1 saved.scene)" '0 0 0  0 0 2  0 0 4  2 0 6' 1e-6
}

@test "a source keeps moving if it shows, and stays if something refers to it" {
	ramp 'node b' 'play b from=a speed=2' >s
	near "$(moved 4 a s) $(moved 4 b s)" '0 10 20 30 40  0 20 40 40 40' 1e-9
	sed -i 's/^node a/& visible=0/' s
	same "$(animate s | cells 3,4)" 'b 0 b 20 b 40'
	scene 'node c follow=a' >>s
	near "$(moved 4 c s)" '0 10 20 30 40' 1e-9
}

@test "a long capture is looped across its blocks, and backward" {
	{
		sed '/^Frames/,$d' "$SAMPLES/motion/crane.bvh"
		scene 'Frames: 3001' 'Frame Time: 0.01'
		seq 0 3000 | sed 's/$/ 0 0 0 0 0 0 0 0/'
	} >long.bvh
	near "$(moved 4 Base --reverse --loop 2 --fps 1/12 long.bvh)" '3000 1800 600 2400 1200 0' 1e-3
}

@test "the sample of every record runs, and a second pass changes nothing" {
	animate "$SAMPLES/scenes/version1-motion.scene" >once
	animate once | cmp - once
}

@test "faults in plays are located" {
	local a=('node a' 'key a time=2 pos=1,0,0')

	fails 's:2: play "a": the clip has no keys' 'node a' 'play a'
	fails 's:3: unknown name "b"' "${a[@]}" 'play a from=b'
	fails 's:3: trim wants a time, or two that rise' "${a[@]}" 'play a trim=2,1'
	fails 's:3: play "a": the trim starts at 3 s' "${a[@]}" 'play a trim=3'
	fails 's:3: play "a": the clip is too short for a seam' "${a[@]}" 'play a loops=2 seam=1.5'
	fails 's:4: play "a": it would start at -1 s' "${a[@]}" 'play a' 'play a fade=3'
	fails 's:3: clip needs file=PATH' "${a[@]}" 'play a clip=run'
	fails 's:3: gone.bvh' "${a[@]}" 'play a file=gone.bvh'
	fails 's:4: play belongs before the first frame' "${a[@]}" 'frame 0' 'play a' end
	fails 'clip= is for a foreign model' 'model m file=s clip=0'
}
