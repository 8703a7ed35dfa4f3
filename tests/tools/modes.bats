#!/usr/bin/env bats
# What holds for trace in every mode.
# shellcheck disable=SC2086,SC2154 # a mode is several words; bats sets stderr

load support

MODES=('direct' 'direct --samples 2 --spectral 4' 'path --samples 3' 'path --samples 40 --noise 0.03 --denoise'
	'path --samples 2 --xyz --shutter 1 --aperture 0.1' 'cel' 'flat' 'wireframe --samples 2')

@test "every mode gives the same bytes at any -j, and under -r" {
	local mode

	animate --fps 4 --frames 3 "$EXAMPLES/ball.scene" >s
	for mode in "${MODES[@]}"; do
		echo "$mode"
		trace -s 67x35 --mode $mode -j 1 -o all%d.pfm s
		trace -s 67x35 --mode $mode -j 5 -r 2 -o one.pfm s
		cmp all2.pfm one.pfm
	done
}

@test "paths follow the seed, and a still scene has still grain" {
	printf '%s\n' 'clip frames=2' 'plane floor' 'sphere ball pos=0,1,0' | animate >s
	trace --mode path --samples 2 -s 24x24 -o a%d.pfm s
	trace --mode path --samples 2 -s 24x24 -r 0 --seed 1 -o b.pfm s
	cmp a0.pfm a1.pfm
	run -1 cmp a0.pfm b.pfm
}

@test "an empty view shows the background, and says so once" {
	local mode

	printf '%s\n' 'clip frames=3' 'camera eye' 'light sky type=sky color=0.25' 'sphere behind pos=0,0,5' | animate >s
	for mode in direct path cel; do
		run -0 --separate-stderr trace --mode $mode -s 1x1 -o out%d.pfm s
		[[ ${#stderr_lines[@]} == 1 && $stderr == *'nothing is in view in 3 frames'* ]]
		near "$(tail -c 12 out2.pfm | od -An -tf4)" '0.25 0.25 0.25' 1e-6
	done
	run -0 --separate-stderr trace -s 4x4 -r 1 -o out.ppm s
	[[ $stderr == *'nothing is in view in frame 1'* ]]
	echo 'set behind pos=0,0,-5' >ahead
	run -0 --separate-stderr trace -s 4x4 -o out.ppm <(grep -v '^pegbar\|^done\|^frame\|^end\|^clip' s; cat ahead)
	[[ -z $stderr ]]
}

@test "degenerate and extreme scenes give finite pictures in every mode" {
	local record mode frame=0

	for record in 'sphere x scale=0' 'box x scale=1,0,0 material=glow' 'box x scale=1,0,1 material=glass' \
		'sphere x radius=0 material=glow' 'sphere x radius=1e12 scale=9 material=glow' \
		'sphere x radius=1e-30 material=glass' 'plane x material=glow scale=0' \
		'mesh x vertices=0,0,0,1,1,1,2,2,2 faces=0,1,2,0,0,0,0,1,1 smooth=1 material=glow' \
		'mesh x vertices=0,0,0,1,0,0,0,1,0 faces=0,1,2 normals=0,0,0,0,0,0,0,0,0 material=glass' \
		'mesh x vertices=0,0,0,1e12,0,0,0,1e12,0 faces=0,1,2 scale=1e12 material=glow' \
		'mesh x vertices=0,0,0,1e-30,0,0,0,1e-30,0 faces=0,1,2 material=glow' 'mesh x material=glow' \
		'light x pos=0,0,0 power=1e12 color=1e12 softness=60' 'light x size=1e-6 scale=0' \
		'light x size=1e12 pos=0,1,0' 'light x type=spot cone=0 blend=0' 'light x power=0' \
		'sphere x pos=1,1,0 material=odd'; do
		printf '%s\n' "frame $((frame++))" "$record" end "frame $((frame++))" 'drop x' end
	done >frames
	cat - frames >s <<-EOF
		camera eye pos=0,1,4 look=0,0,0
		light sky type=sky
		material glow emit=1e12
		material glass transmission=1 ior=1 roughness=0 dispersion=10
		material odd color=1e12 metallic=0.5 transmission=0.5 ior=10 opacity=0.5
		plane floor pos=0,-1,0
		capsule pill
	EOF
	for mode in "${MODES[@]}"; do
		echo "$mode"
		timeout 60 trace -s 12x12 -r 0::2 --mode $mode -o out%d.pfm s
		tail -q -c $((12 * 12 * 12)) out*.pfm | od -An -tf4 >numbers
		run -1 grep -iE 'nan|inf' numbers
	done
}

@test "pam has a clear background, png has one if asked, and other formats refuse" {
	local mode

	printf '%s\n' 'camera eye pos=0,0,1 projection=orthographic height=1' 'light sky type=sky color=0,1,0' \
		'material red color=0 specular=0 emit=1,0,0' 'box b size=2,2,0.1 pos=-1,0,0 material=red' >s
	for mode in direct path flat; do
		near "$(trace --mode $mode -s 3x1 --format pam s | tail -c 12 | od -An -tu1)" \
			'255 0 0 255 255 0 0 128 0 0 0 0' 33
	done
	trace -s 3x1 --alpha -o clear.png s
	trace -s 3x1 -o solid.png s
	near "$(pngtopam -alphapam clear.png | tail -c 4 | od -An -tu1)" '0 0 0 0' 0
	near "$(pngtopam -alphapam solid.png | tail -c 4 | od -An -tu1)" '0 255 0 255' 0
	refuses 2 'ppm has no alpha' trace --catch-shadows -o out.ppm s
}

@test "options that do not fit are misuse" {
	echo 'sphere s' >s
	refuses 2 'are for --mode path' trace --denoise -o out.ppm s
	refuses 2 'not both' trace --spectral --xyz -o out.ppm s
	refuses 2 'from 3 to 96' trace --spectral 2 -o out.ppm s
	refuses 2 'light-map' trace --mode cel --light-map 0.2,,1 -o out.ppm s
	refuses 2 'mode' trace --mode phong -o out.ppm s
	cmp <(trace -s 4x4 --spectral s) <(trace s -s 4x4 --spectral 9)
	cmp <(trace -s 4x4 --spectral=12 s) <(trace --spectral 12 -s 4x4 s)
}

@test "the hollows of a smooth mesh do not shadow themselves" {
	# A bowl, all of which faces the sun; a bar gives it a penumbra to follow.
	awk 'BEGIN {
		print "camera eye pos=0,3,0 rot=-90,0,0 fov=30\nlight sun\nmaterial matte color=1 specular=0"
		printf "box bar size=0.1,0.1,9 pos=0,4,0\nmesh bowl smooth=1 material=matte vertices="
		for (i = 0; i < 61 * 61; i++) {
			x = i % 61 / 30 - 1; z = int(i / 61) / 30 - 1
			printf "%s%f,%f,%f", i ? "," : "", x, (x * x + z * z) / 5, z
		}
		for (i = 0; i < 61 * 60; i++)
			if (i % 61 < 60)
				printf "%s%d,%d,%d,%d,%d,%d", i ? "," : " faces=", i, i + 61, i + 1, i + 1, i + 61, i + 62
	}' >s
	trace -s 48x48 -o bowl.pfm s
	near "$(tail -c $((48 * 48 * 12)) bowl.pfm | od -An -v -tf4 -w12 |
		awk '(NR - 1) % 48 < 14 && (!n++ || $1 < least) { least = $1 } END { print least }')" 0.92 0.03
}
