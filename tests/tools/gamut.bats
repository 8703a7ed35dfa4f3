#!/usr/bin/env bats
# gamut as a program. tests/lib/test_color_fit.c has the geometry of its methods.

load support
load color_support

@test "a colour inside is only converted, to all nine digits" {
	rows '0.6 0.4 0.3' '1 1 1' '0 0 0' >inside
	diff <(gamut --from p3 inside) <(colorconv --from p3 inside)
	refuses 2 'lab has no gamut' gamut --to lab inside
}

@test "the green of Rec. 2020 keeps its hue, which clamping does not" {
	hue() { colorconv "$@" --to oklab | awk '{ print atan2($3, $2) * 57.29578 }'; }
	rows '0 1 0' >green
	near "$(gamut --from rec2020 green | hue)" "$(hue --from rec2020 green)" 0.1
	[[ $(gamut --from rec2020 --method clamp green) == '0 1 0' ]]
}

@test "a picture gives what its numbers give, by every method" {
	local method

	for method in hue clamp add-white scale-image scale-pixel desaturate knee filmic; do
		like_text 255 255 gamut --from rec2020 --method $method
	done
	TOLERANCE=1 like_text 4095 65535 gamut --from p3 --exposure 0.5
}

@test "threads change nothing, and vector instructions at most a code" {
	local level
	assorted 31 9 255 >small.ppm
	pnmtile 601 450 small.ppm >large.ppm

	cmp <(gamut --from p3 --method scale-image -j 1 large.ppm) \
		<(gamut --from p3 --method scale-image -j 3 large.ppm)
	for level in baseline avx2; do
		near "$(PEGBAR_SIMD=$level gamut --from p3 small.ppm | codes)" \
			"$(gamut --from p3 small.ppm | codes)" 1
	done
}

@test "the blues of sRGB come back from eight bits of P3" {
	# shellcheck disable=SC2046 # each code is a word
	pixels 255 $(seq -f '0 %g 240' 20 60) >blues.ppm
	near "$(colorconv --to p3 blues.ppm | gamut | codes)" "$(codes <blues.ppm)" 6
}

@test "scale-image dims all by the brightest, but not by infinity" {
	near "$(rows '4 2 0' '1 1 1' | gamut --from linear --to linear --method scale-image)" \
		'1 0.5 0 0.25 0.25 0.25' 1e-6
	near "$(floats 2 1 0 inf inf inf 0.5 0.5 0.5 | gamut --method scale-image | last_floats 9)" \
		'1 0.5 0 1 1 1 0.25 0.25 0.25' 1e-6
}

@test "--report counts each frame, and --mark paints the same pixels" {
	pixels 255 0 255 0 9 9 9 255 255 255 150 100 80 >a.ppm
	pixels 255 9 9 9 >b.ppm
	[[ $(gamut --from p3 --report a.ppm b.ppm | xargs) == \
		'frame outside total share 0 1 4 0.25 1 0 1 0' ]]
	[[ $(rows '2 0 0' '1 1 1' | gamut --report | xargs) == 'frame outside total share 0 1 2 0.5' ]]
	[[ $(gamut --from p3 --mark a.ppm | codes) == '255 0 255 9 9 9 255 255 255 '* ]]
}

@test "a profile of sRGB puts nothing outside sRGB" {
	make_profile same.icc --to rgb:.64,.33,.3,.6,.15,.06,.3127,.329 --to-curve srgb
	pixels 255 0 0 255 255 0 0 0 255 255 255 255 255 >corners.ppm
	[[ $(gamut --from same.icc --report corners.ppm | xargs) == *' 0 0 4 0' ]]
	near "$(gamut --from same.icc corners.ppm | codes)" "$(codes <corners.ppm)" 1
}

@test "ffmpeg applies a cube as gamut would" {
	assorted 16 4 15 | pamdepth 255 >grid.ppm
	gamut --from p3 --cube 16 -o p3.cube
	near "$(ffmpeg -nostdin -v error -i grid.ppm -vf lut3d=p3.cube -c:v ppm -f image2pipe - | codes)" \
		"$(gamut --from p3 grid.ppm | codes)" 1
	refuses 2 'each pixel on its own' gamut --cube 2 --method scale-image
}
