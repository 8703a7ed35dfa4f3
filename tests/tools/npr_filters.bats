#!/usr/bin/env bats
# The plain filters of npr, against netpbm and closed forms.

load support
load picture_support

FILTERS=(blur 'blur --radius 9' quantize 'quantize --colors 5' 'quantize --colors 40 --dither'
	'quantize --block 3x2' 'edges --reinforce 1' texture 'texture --paper linen')

# codes: the samples of one picture, a line each.
codes() {
	pamtable | tr -s '| ' '\n' | sed '/^$/d'
}

# colors: those of one picture, in order.
colors() {
	ppmhist -noheader -sort=rgb | awk '{ print $1, $2, $3 }'
}

# differ STATISTIC FILE FILE: the max or mean difference in codes.
differ() {
	pamarith -difference "$2" "$3" | pamsumm "-$1" -brief
}

average() {
	pamsumm -mean -brief
}

ramps() {
	pamgradient red green blue white "${1:-67}" "${2:-45}" | pamtopnm
}

speckles() {
	for seed in 1 2 3; do
		pgmnoise -randomseed "${1:-0}$seed" 67 45 >"$seed.pgm"
	done
	rgb3toppm 1.pgm 2.pgm 3.pgm
}

# cutout COLOR: red on the left, and that colour hidden on the right.
cutout() {
	pamcat -lr <(ppmmake red 9 8) <(ppmmake "$1" 11 8) >picture.ppm
	pamcat -lr <(pgmmake 1 9 8) <(pgmmake 0 11 8) >alpha.pgm
	pamstack -quiet -tupletype RGB_ALPHA picture.ppm alpha.pgm
}

@test "blur is the kernel 1 4 1 both ways, as often as asked" {
	near "$(echo P2 5 3 255 0 0 0 0 0 0 0 36 0 0 0 0 0 0 0 '' | npr blur | codes)" \
		'0 1 4 1 0  0 4 16 4 0  0 1 4 1 0' 0
	speckles | pamdepth 65535 >a.ppm
	near "$(differ max <(npr blur --repeat 3 a.ppm) <(npr blur a.ppm | npr blur | npr blur))" 0 2
}

@test "a Gaussian has the variance of its radius, times the passes" {
	pamcat -lr <(pgmmake -maxval 65535 0 400 2) <(pgmmake -maxval 65535 1 400 2) >step.pgm
	for case in '1.5 1 1.5' '5 1 5' '40 1 40' '10 4 20'; do
		read -r radius repeat wanted <<<"$case"
		near "$(npr blur --radius "$radius" --repeat "$repeat" step.pgm | pamcut -height 1 | codes |
			awk -v wanted="$wanted" '{ sum += ($1 - last) * (NR - 401) ^ 2; last = $1 }
				END { print sqrt(sum / 65535) / wanted }')" 1 0.03
	done
}

@test "colour under transparent pixels does not leak" {
	cutout green >green.pam
	cutout white >white.pam
	for filter in blur 'blur --radius 8' 'quantize --block 4' edges; do
		read -ra words <<<"$filter"
		cmp <(npr "${words[@]}" green.pam) <(npr "${words[@]}" white.pam)
	done
	near "$(npr blur green.pam | pamcut 9 0 1 1 | codes)" '255 0 0 42.5' 0.5
	near "$(npr quantize --colors 1 green.pam | pamcut 0 0 1 1 | codes)" '255 0 0 255' 0
}

@test "levels are those of pamdepth, and dither keeps the tone" {
	speckles >a.ppm
	near "$(differ max <(npr quantize a.ppm) <(pamdepth 3 a.ppm | pamdepth 255))" 0 0
	near "$(differ max <(npr quantize --levels 6 a.ppm) <(pamdepth 5 a.ppm | pamdepth 255))" 0 0
	for grey in 0 0.1 0.45 0.8 1; do
		pgmmake "$grey" 16 16 >flat.pgm
		near "$(npr quantize --levels 2 --dither flat.pgm | average)" "$(average <flat.pgm)" 2
		near "$(npr quantize --palette 000000,ffffff --dither flat.pgm | average)" "$(average <flat.pgm)" 5
	done
}

@test "a found palette is exact where it can be, and rivals pnmquant where not" {
	speckles | pamdepth 2 | pamdepth 255 >few.ppm
	cmp <(npr quantize --colors 27 few.ppm | codes) <(codes <few.ppm)
	cmp <(npr quantize --colors 256 few.ppm | codes) <(codes <few.ppm)
	ramps >a.ppm
	npr quantize --colors 16 a.ppm >ours.ppm
	[[ $(colors <ours.ppm | wc -l) == 16 ]]
	pnmcolormap -quiet 16 a.ppm >map.ppm
	exceeds "$(differ mean a.ppm <(pnmremap -quiet -mapfile map.ppm a.ppm))" "$(differ mean a.ppm ours.ppm)"
}

@test "a film keeps its palette through noise, and finds another at a cut" {
	ramps >a.ppm
	for seed in 1 2 3 4; do
		pamarith -add a.ppm <(speckles "$seed" | pamfunc -divisor 64)
	done >film.ppm
	ramps | ppmtopgm | pgmtoppm orange >b.ppm
	cat b.ppm >>film.ppm
	npr quantize --colors 8 film.ppm -o %d.ppm
	cmp <(colors <0.ppm) <(colors <3.ppm)
	exceeds 0.3 "$(differ mean 2.ppm 3.ppm)"
	cmp <(codes <4.ppm) <(npr quantize --colors 8 b.ppm | codes)
	cmp <(codes <3.ppm) <(npr quantize --colors 8 -r 3:3 film.ppm | codes)
}

@test "a film's palette follows a fade" {
	ramps >a.ppm
	for percent in $(seq 10 3 99); do
		pamfunc -multiplier "0.$percent" a.ppm | tee last.ppm
	done >film.ppm
	near "$(differ mean last.ppm <(npr quantize --colors 16 -r 29:29 film.ppm))" \
		"$(differ mean last.ppm <(npr quantize --colors 16 last.ppm))" 3
}

@test "a given palette is a list or a picture, and may colour a grey frame" {
	ramps >a.ppm
	echo P3 3 1 255 0 0 128 255 0 0 255 255 224 '' >map.ppm
	npr quantize --palette '#000080, #FF0000 #ffffe0' a.ppm >listed.ppm
	cmp <(colors <listed.ppm) <(colors <map.ppm)
	cmp listed.ppm <(npr quantize --palette map.ppm a.ppm)
	near "$(echo P2 2 1 255 0 255 '' | npr quantize --palette map.ppm | codes)" '0 0 128 255 255 224' 0
	cmp <(npr quantize --palette a.ppm --colors 7 a.ppm) <(npr quantize --colors 7 a.ppm)
}

@test "among many greys, the nearest is chosen" {
	pgmramp -lr 256 1 >ramp.pgm
	pamdepth 51 ramp.pgm | pamdepth 255 >map.pgm
	pgmnoise -randomseed 1 67 45 >noise.pgm
	for level in baseline avx2 avx512; do
		for picture in ramp.pgm noise.pgm; do
			near "$(differ max $picture <(PEGBAR_SIMD=$level npr quantize --palette map.pgm $picture))" 2 0
		done
	done
}

@test "blocks hold their means, even when cut short" {
	near "$(echo P2 3 3 255 0 10 50 20 30 70 1 3 9 '' | npr quantize --block 2 | codes)" \
		'15 15 60  15 15 60  2 2 9' 0
	near "$(echo P2 2 2 255 0 10 20 30 '' | npr quantize --block 9x1 | codes)" '5 5 25 25' 0
}

@test "edges are Sobel's, alone or as a darkening" {
	near "$(echo P2 3 3 255 0 0 0 0 200 0 0 0 0 '' | npr edges | codes)" '71 100 71  100 0 100  71 100 71' 0
	echo P2 4 1 255 102 102 204 204 '' | ppmtoppm >step.ppm
	near "$(npr edges step.ppm | codes)" '0 102 102 0' 0
	near "$(npr edges --reinforce 1 step.ppm | ppmtopgm | codes)" '102 61 122 204' 0
}

@test "papers show, keep the tone, stand still and follow the scale" {
	pgmmake 0.6 200 200 >flat.pgm
	for paper in paper canvas linen; do
		npr texture --paper $paper flat.pgm flat.pgm -o %d.pgm
		cmp <(codes <0.pgm) <(codes <1.pgm)
		near "$(average <0.pgm)" 153 1
		exceeds "$(differ mean 0.pgm flat.pgm)" 2
		npr texture --paper $paper --scale 4 flat.pgm >large.pgm
		exceeds "$(differ mean 0.pgm <(npr blur 0.pgm))" "$(differ mean large.pgm <(npr blur large.pgm))"
		exceeds "$(differ mean 0.pgm <(npr texture --paper $paper --seed 5 flat.pgm))" 0.5
		near "$(differ max flat.pgm <(npr texture --paper $paper --strength 0 flat.pgm))" 0 0
	done
}

@test "a paper from a file is tiled about its mean" {
	echo P2 3 1 255 90 100 110 '' >tile.pgm
	near "$(pgmmake 0.4 5 2 | npr texture --paper tile.pgm --strength 1 | codes)" \
		'89 102 115 89 102  89 102 115 89 102' 0
}

@test "every filter keeps each frame's shape, depth and tag, at any number of threads" {
	{
		printf 'P5\n# pegbar frame=0 fps=12 space=srgb\n1 1\n255\nx'
		ramps 130 70
		speckles | pamdepth 1000
		cutout blue | pamdepth 65535
		cutout blue | pamchannel -tupletype GRAYSCALE_ALPHA 0 3
		pgmramp -lr -maxval 7 1 40
	} >film
	for filter in "${FILTERS[@]}"; do
		read -ra words <<<"$filter"
		npr "${words[@]}" -j1 film >one
		npr "${words[@]}" -j3 film | cmp - one
		diff <(pamfile -allimages <film | sed 's/ 1000$/ 65535/; s/ 7$/ 255/') <(pamfile -allimages <one)
		grep -aq '^# pegbar frame=0 .*fps=12' one
	done
}

@test "floats and G-buffers come through" {
	trace -q -s 40x30 -r 0:0 --format gbuffer "$EXAMPLES/ball.scene" >g.pam
	for filter in "${FILTERS[@]}" edges; do
		read -ra words <<<"$filter"
		cmp <(npr "${words[@]}" --format gbuffer g.pam | pamchannel 4 5 9 10) <(pamchannel 4 5 9 10 <g.pam)
	done
	ramps >a.ppm
	npr blur --radius 0.1 a.ppm -o a.pfm
	for filter in 'quantize --levels 6' edges texture; do
		read -ra words <<<"$filter"
		near "$(differ max <(npr "${words[@]}" a.pfm --format ppm) <(npr "${words[@]}" a.ppm --format ppm))" 0 1
	done
}

@test "bad options get one line" {
	ramps >a.ppm
	echo words >text
	refuses 2 '"#12345"' npr quantize --palette '#000000,#12345' a.ppm
	refuses 2 'no colours' npr quantize --palette , a.ppm
	refuses 2 'missing.png' npr quantize --palette missing.png a.ppm
	refuses 1 'text' npr quantize --palette text a.ppm
	refuses 2 'choose one' npr quantize --levels 3 --colors 3 a.ppm
	refuses 2 'not a list' npr quantize --palette 000000 --colors 3 a.ppm
	for block in 0 2x 2.5 3y3 40000; do
		refuses 2 'N or WxH' npr quantize --block "$block" a.ppm
	done
	refuses 1 'canvas, linen' npr texture --paper silk a.ppm
	refuses 1 'text' npr texture --paper text a.ppm
}
