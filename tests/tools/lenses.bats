#!/usr/bin/env bats
# trace's cameras. tests/lib/test_camera.c and test_render_{blur,survey}.c hold the closed forms.

load support
load scene_support

# camera ARGUMENT...: the camera in the tag of a small picture.
camera() {
	trace -q -s 6x4 "$@" | grep -ao ' pos=.*' | cut -c 2-
}

# difference A B: the mean difference of the last 96x64 pixels of two files, in 8-bit levels.
difference() {
	paste <(tail -c 18432 "$1" | od -An -v -tu1 -w1) <(tail -c 18432 "$2" | od -An -v -tu1 -w1) |
		awk '{ sum += $1 > $2 ? $1 - $2 : $2 - $1 } END { print sum / NR }'
}

@test "a cube is what ffmpeg makes of the equirectangular picture" {
	# A room whose colour tells every direction from the others.
	scene 'camera eye rot=10,20,30' 'material m color=1' \
		'mesh room material=m vertices=1,0,0,-1,0,0,0,1,0,0,-1,0,0,0,1,0,0,-1' \
		'set room colors=1,.5,.5,0,.5,.5,.5,1,.5,.5,0,.5,.5,.5,1,.5,.5,0' \
		'set room faces=0,2,4,2,1,4,1,3,4,3,0,4,2,0,5,1,2,5,3,1,5,0,3,5' >s
	trace --mode flat --projection equirectangular -s 256x128 -o globe.png s
	trace --mode flat --projection cube -s 96x64 -o ours.ppm s
	ffmpeg -v error -i globe.png -vf v360=e:c3x2:w=96:h=64 -pix_fmt rgb24 theirs.ppm
	near "$(difference ours.ppm theirs.ppm)" 0 1
	ffmpeg -v error -i globe.png -vf v360=e:c3x2:w=96:h=64:out_frot=000100 -pix_fmt rgb24 turned.ppm
	run -1 near "$(difference ours.ppm turned.ppm)" 0 2
}

@test "the tag has the keys that the projection uses, and options override the record" {
	scene 'node rig pos=1,0,0' 'sphere s' \
		'camera eye parent=rig pos=0,0,4 look=0,0,0 fov=90 span=120' \
		'camera wide rot=0,180,0 pos=0,0,-3 fov=90 aspect=3 shift=0.25,0 height=1' >s
	same "$(camera s)" 'pos=1,0,4 quat=1,0,0,0 fov=90'
	same "$(camera --projection orthographic s)" 'pos=1,0,4 quat=1,0,0,0 projection=orthographic height=8'
	same "$(camera --projection orthographic --focus 2 s)" 'pos=1,0,4 quat=1,0,0,0 projection=orthographic height=4'
	same "$(camera --projection cylindrical s)" 'pos=1,0,4 quat=1,0,0,0 projection=cylindrical span=120'
	same "$(camera --projection cube s)" 'pos=1,0,4 quat=1,0,0,0 projection=cube'
	same "$(camera --camera wide s)" 'pos=0,0,-3 quat=0,0,1,0 fov=126.8698976 shift=0.25,0'
	same "$(camera --camera wide --projection orthographic s)" \
		'pos=0,0,-3 quat=0,0,1,0 projection=orthographic height=2 shift=0.25,0'
}

@test "the camera in a tag, as a record, takes the picture again" {
	scene 'box b' 'sphere s radius=0.3 pos=1,0,0' >s
	for projection in perspective orthographic cylindrical equirectangular cube; do
		trace --projection $projection -s 96x64 -o first.ppm s
		echo "camera again $(grep -ao ' pos=.*' first.ppm)" | trace -s 96x64 -o second.ppm s -
		near "$(difference first.ppm second.ppm)" 0 0.01
	done
}

@test "with blur and with G-buffers, -r and -j change no pixel" {
	local options

	scene 'capsule reed pos=-1,0.8,0 radius=0.1' 'instance copy of=reed pos=1,0.8,0' \
		'bend sway parent=reed' 'key sway time=0 angle=0' 'key sway time=1 angle=90' |
		animate --fps 6 --frames 6 "$EXAMPLES/ball.scene" - >s
	for options in '--shutter 0.5 --samples 4 --format float' '--format gbuffer' \
		'--shutter 1 --aperture 0.1 --mode path --samples 4 --format gbuffer'; do
		# shellcheck disable=SC2086
		trace -s 48x32 $options -j 1 -o all%d s && trace -s 48x32 $options -j 3 -r 2:5:3 -o some%d s
		cmp all2 some2
		cmp all5 some5
	done
}

@test "the most extreme cameras and moves give finite pictures" {
	local record

	for record in 'set c aperture=1e12 focus=1e-9' 'set c aperture=1 look=0,1,3' \
		'set c projection=orthographic height=1e12 aspect=1000 shift=1000' \
		'set c projection=orthographic fov=179 focus=1e12 aperture=1e12' \
		'set c projection=orthographic fov=0.001 focus=1e-9' 'set c projection=cube aperture=9' \
		'set c projection=cylindrical span=0.001' 'set c projection=equirectangular aperture=1e12' \
		'set k scale=0' 'set k scale=-1,1,1 radius=1e12' 'set k radius=1e-30' 'set p rot=180,0,0'; do
		echo "$record"
		scene 'camera c pos=0,1,3 shutter=1' 'plane p' 'capsule k' 'frame 0' end 'frame 1' "$record" end \
			'frame 2' 'set c pos=1e12,0,0 rot=0,180,0' 'set k scale=1 radius=1' end >s
		timeout 20 trace -s 6x4 --samples 3 -o direct%d.pfm s
		timeout 20 trace -s 6x4 --samples 3 --mode path -o path%d.pfm s
		tail -qc $((6 * 4 * 12)) ./*.pfm | od -An -tf4 >numbers
		run -1 grep -iE 'nan|inf' numbers
	done
}
