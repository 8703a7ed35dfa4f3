#!/usr/bin/env bats
# sceneconv --chunk: pieces of a clip that draw as the whole does.

load support

# untagged: images without the count of frames left, which is each chunk's own.
untagged() {
	LC_ALL=C sed 's/^\(# pegbar frame=[0-9]*\) left=[0-9]*/\1/'
}

# draws_alike BAKE OPTION...: in chunks of three frames.
draws_alike() {
	local chunk

	rm -f 0*.scene
	sceneconv --chunk 3 --lead -o %03d.scene "$1"
	for chunk in 0*.scene; do
		trace -q -s 40x24 "${@:2}" -r "$((10#${chunk%.scene})):" "$chunk"
	done | untagged | cmp - <(trace -q -s 40x24 "${@:2}" "$1" | untagged)
}

@test "chunks of every kind of motion draw as the whole does, blurred and as G-buffers" {
	for name in ball lamp cannon flag fireworks flock clay pane marionette scaffold stroll cape; do
		echo "$name"
		animate --frames 7 "$EXAMPLES/$name.scene" | ik -q | stage | simulate >bake
		draws_alike bake --format gbuffer --shutter 0.5 --samples 2
	done
}

@test "each chunk is named by its first frame, and holds its own frames and no more" {
	animate --frames 6 "$EXAMPLES/ball.scene" | sceneconv --chunk 3 -o '50%% %d.scene'
	[[ $(echo ./*) == './50% 0.scene ./50% 3.scene' ]]
	[[ $(probe -n ball '50% 3.scene' 2>&1 | cut -f 1 | xargs) == 'frame 3 4 5' ]]
	animate --frames 6 "$EXAMPLES/ball.scene" | sceneconv --chunk 3 --lead -o %d.scene
	[[ $(echo ?.scene) == '0.scene 3.scene' && $(probe -n ball 3.scene | cut -f 1 | xargs) == 'frame 2 3 4 5' ]]
}

@test "a late chunk is no larger than an early one" {
	animate --frames 2000 <<<$'sphere s\ndrive s pos="sin(t), 0, 0"' | sceneconv --chunk 10 -o %d.scene
	(($(wc -c <1990.scene) < 2 * $(wc -c <0.scene)))
}

@test "drops, cuts, gaps, a late start and the user's records survive" {
	printf '%s\n' 'x-note all' 'camera eye pos=0,0,9' 'sphere a' 'box b pos=2,0,0' 'frame 4' end 'frame 6' 'drop a' end \
		'frame 7 cut=1 x-take=2' 'sphere a pos=-2,0,0' 'x-note seven' end 'frame 11' 'drop b' end >clip
	draws_alike clip --shutter 1
	[[ $(echo 0*) == '004.scene 007.scene 010.scene' ]]
	[[ $(grep -c 'x-note all\|x-note seven\|frame 7 cut=1 x-take=2' 007.scene) == 3 ]]
}

@test "a still is one chunk, and a clip that is cut off leaves only whole ones" {
	echo 'sphere s' | sceneconv --chunk 1 --lead -o still%d.scene
	[[ $(echo still*) == still0.scene ]]
	animate "$EXAMPLES/ball.scene" | sed '/^frame 5/,$d' >short
	refuses 1 short sceneconv --chunk 3 -o %d.scene short
	[[ $(echo ?.scene) == 0.scene ]]
}

@test "a clip with no camera earns a warning" {
	[[ $(echo 'sphere s' | animate --frames 2 | sceneconv --chunk 1 -o %d.scene 2>&1) == *'no camera'* ]]
}

@test "misuse is refused" {
	refuses 2 'numbered name' sceneconv --chunk 3 -o one.scene "$EXAMPLES/ball.scene"
	refuses 2 'converts nothing' sceneconv --chunk 3 -o %d.obj "$EXAMPLES/ball.scene"
	refuses 2 'for --chunk' sceneconv --lead "$EXAMPLES/ball.scene"
}

@test "after drops, chunks keep the ids of a G-buffer and the pattern of texels" {
	printf '%s\n' 'camera eye pos=0,3,4 look=0,0,0' 'sphere a' 'box b' 'texels fur parent=b height=0.3' 'sphere last' \
		'frame 0' end 'frame 1' 'drop a' 'drop last' end 'frame 2' end 'frame 3' end \
		'frame 4' 'sphere c pos=1,0,0' end 'frame 5' end 'frame 6' end >clip
	draws_alike clip --format gbuffer
	sceneconv clip -o still%d.scene
	trace -q -s 40x24 still6.scene | pamtopnm | cmp - <(trace -q -s 40x24 -r 6 clip | pamtopnm)
}

@test "filters pass on the ids that a chunk skips, in its declarations or in a frame" {
	printf '%s\n' 'camera eye pos=0,3,4 look=0,0,0' 'sphere a pos=-2,0,0' 'box last' 'frame 0' end 'frame 1' 'drop last' end \
		'frame 2' end 'frame 3' 'sphere c' end 'frame 4' end 'frame 5' end >clip
	sceneconv --chunk 2 -o %d.scene clip
	for chunk in 2.scene 4.scene; do
		for filter in sceneconv animate 'animate --fps 48' simulate ik; do
			echo "$filter $chunk"
			[[ $($filter "$chunk" | grep '^skip') == 'skip count=1' ]]
		done
	done
}
