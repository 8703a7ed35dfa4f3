#!/usr/bin/env bats
# gamma's curves, rounding, tables and tags.
# shellcheck disable=SC2154 # bats sets stderr

load support
load color_support

@test "numbers are raised to 1/G, by channel, and keep their sign" {
	near "$(rows 0.25 '-0.25 4 0' | gamma -g 2)" '0.5 -0.5 2 0' 1e-9
	near "$(rows 0.5 | gamma -d -g 1,2,3)" '0.5 0.25 0.125' 1e-9
	near "$(rows 0.01 | gamma -g pq)" 0.5081 1e-4
	refuses 2 'write decimals with a point' gamma -g 2,2
	refuses 2 'unknown curve' gamma -g 0
	refuses 1 'stdin:2: column 1' gamma < <(rows 0.5 1,0,0)
}

@test "a gamma of 2.2 leaves 184 of 256 levels" {
	[[ $(gamma --levels) == 184 && $(gamma -g 1,2.2,1 --levels) == '256 184 256' ]]
	diff <(gamma --table --bits 10) \
		<(seq 0 1023 | awk '{ print $1, int(1023 * ($1 / 1023) ^ (1 / 2.2) + 0.5) }')
}

@test "a picture is rounded once, at any depth" {
	export TOLERANCE=0.501
	like_text 255 255 gamma -g 1.8,2.2,0.5
	like_text 7 255 gamma -g hlg
	like_text 1000 65535 gamma -d -g srgb
}

@test "a gamma of 1 changes no number, whatever the format" {
	local format
	for format in ppm png; do
		[[ $(pixels 255 1 128 254 | gamma -g 1 --format $format | gamma -g 1 | codes) == '1 128 254' ]]
	done
	[[ $(pixels 255 1 128 254 | gamma -g 1 --format ppm16 | codes) == '257 32896 65278' ]]
	[[ $(pixels 4 1 2 4 | gamma -g 1 --format pfm | last_floats 3) == '0.25 0.5 1' ]]
	[[ $(pixels 255 1 128 254 | pnmtopng -gamma 1 | gamma -g 1 | codes) == '1 128 254' ]]
	floats -0.5 inf 2 >a.pfm
	cmp a.pfm <(gamma -g 1 a.pfm)
}

@test "alpha is left alone, and three gammas colour a grey" {
	printf 'P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\x40\x40' >a
	[[ $(gamma -g 2 a | codes) == '128 64' && $(gamma -g 1,2,0.5 a | codes) == '64 128 16 64' ]]
}

@test "NaN is black, with one warning, and infinity white" {
	floats 1 nan 1 inf inf inf >a.pfm
	run --separate-stderr gamma -g pq --format ppm a.pfm a.pfm -o out.ppm
	[[ $stderr == 'gamma: warning: some pixels are NaN, and were written as black' ]]
	[[ $(codes <out.ppm) == '0 0 0 255 255 255'* ]]
}

@test "dither keeps the mean between two codes, and leaves exact ones alone" {
	echo 'P2 1 1 255 100' | pnmtile 64 64 >flat.pgm
	gamma -g 2 --dither flat.pgm >out.pgm
	near "$(pamsumm -brief -mean out.pgm)" 159.687 0.01
	[[ $(pamsumm -brief -min out.pgm) == 159 && $(pamsumm -brief -max out.pgm) == 160 ]]
	cmp <(gamma -g 1 --dither flat.pgm) <(gamma -g 1 flat.pgm)
}

@test "a named curve goes into the tag, and a number does not" {
	pixels 255 204 102 51 | colorconv --to p3 --format ppm16 >p3.ppm
	[[ $(gamma -g 1.2 p3.ppm | tags) == space=p3 ]]
	[[ $(gamma -d -g srgb p3.ppm | tags) == 'space=p3 curve=linear' ]]
	[[ $(gamma -d -g srgb p3.ppm | gamma -g bt709 | colorconv --format ppm | codes) == '204 102 51' ]]
}

@test "a profile is kept in a PNG, and otherwise not lost in silence" {
	pixels 255 204 102 51 | colorconv --to p3 -o tagged.png
	untagged tagged.png >a.png
	near "$(gamma -g 1 --format png a.png | colorconv | codes)" '204 102 51' 1
	run --separate-stderr gamma a.png -o a.ppm
	[[ $stderr == *'only PNG keeps an ICC profile'* ]]
	[[ $(gamma -d -g srgb a.png | tags) == 'space=icc curve=linear' ]]
}

@test "data: PngSuite keeps its numbers, and its corrupt files are refused" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	local file

	for file in "$DATA"/png/x*.png; do refuses 1 "$file" gamma "$file" -o a.ppm; done
	for file in "$DATA"/png/[!x]*.png; do colorconv --to p3 "$file" >/dev/null; done
	for file in "$DATA"/png/{bas,g}*.png; do
		echo "$file"
		cmp <(gamma -g 1 --format ppm16 "$file" | pamtopnm) \
			<(pngtopam -quiet "$file" | ppmtoppm | pamdepth -quiet 65535)
	done
}
