#!/usr/bin/env bats
# trace --denoise, judged against many samples.

load support

room() {
	cat <<-END
		camera eye pos=0,1.2,3.5 look=0,0.4,0
		light day type=sky color=0.5,0.6,0.8
		light low type=sun dir=1,-1,-0.5 softness=10
		material tiles checker=0.5
		plane floor material=tiles
		box roof size=3,0.1,2 pos=0,1.3,0
		sphere ball radius=0.4 pos=0,0.4,0
	END
}

draw() {
	trace --mode path -s 64x40 "$@"
}

@test "a denoised picture is nearer the truth, with any vector instructions" {
	room >a.scene
	draw a.scene --samples 256 --seed 1 -o truth.pgm
	draw a.scene --samples 8 -o raw.pgm
	draw a.scene --samples 8 --denoise -o clean.pgm
	PEGBAR_SIMD=baseline draw a.scene --samples 8 --denoise -o plain.pgm
	for file in raw clean plain; do pnmpsnr -machine truth.pgm $file.pgm; done | xargs |
		awk '{ print; exit !($2 > $1 + 3 && $3 > $1 + 3) }'
}

@test "a frame is the same alone, and on any number of threads" {
	{ room && echo 'key ball time=0 pos=0,0.4,0' && echo 'key ball time=1 pos=4,0.4,0'; } |
		animate --frames 3 >a.scene
	draw a.scene --samples 4 --shutter 1 --denoise -j 1 -o all-%d.pfm
	draw a.scene --samples 4 --shutter 1 --denoise -j 3 -r 2 --format pfm | cmp - all-2.pfm
}
