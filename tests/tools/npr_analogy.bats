#!/usr/bin/env bats
# npr analogy, against filters that netpbm applies directly.

load support
load picture_support

# cloud SEED WIDTH HEIGHT: a grey picture with detail at two sizes.
cloud() {
	pamarith -mean <(pgmnoise -randomseed "$1" 12 12 | pamscale -width "$2" -height "$3" -filter triangle) \
		<(pgmnoise -randomseed "$1" 40 40 | pamscale -width "$2" -height "$3" -filter triangle)
}

# A and B, of different sizes.
clouds() {
	cloud 1 128 128 >a
	cloud 2 100 75 >b
}

# The samples of a PNM picture, one to a line.
samples() {
	pamtable "$@" | tr -s ' |' '\n' | grep .
}

# correlation FILE FILE
correlation() {
	paste <(samples "$1") <(samples "$2") | awk '
		{ x += $1; y += $2; xx += $1 * $1; yy += $2 * $2; xy += $1 * $2 }
		END { print (NR * xy - x * y) / sqrt((NR * xx - x * x) * (NR * yy - y * y)) }'
}

# codes_apart FILE FILE: the mean difference, in codes.
codes_apart() {
	pamarith -difference "$1" "$2" | pamsumm -mean -brief
}

# mean_color LEFT TOP FILE: of a square of 16 pixels.
mean_color() {
	pamcut "$1" "$2" 16 16 "$3" | pamscale -linear -width 1 -height 1 | samples
}

# grain FILE: what a little smoothing takes away, in codes.
grain() {
	codes_apart "$1" <(pnmsmooth -quiet "$1")
}

# learns LEAST "OPTIONS" COMMAND...: the analogy correlates so well with the command's own work.
learns() {
	local least=$1 options
	read -ra options <<<"$2"
	shift 2
	"$@" <a >after
	"$@" <b >truth
	npr analogy --before a --after after "${options[@]}" b >made
	near "$(correlation made truth)" 1 "$(awk -v least="$least" 'BEGIN { print 1 - least }')"
}

# Repeats the first column and the last.
widen() {
	local copy
	copy=$(mktemp -p .)
	cat >"$copy"
	pnmcat -lr <(pamcut -right 0 "$copy") "$copy" <(pamcut -left -1 "$copy")
}

# convolve MATRIX [OPTION]: netpbm leaves the edges alone, so it is given a larger picture.
convolve() {
	widen | pamflip -transpose | widen | pamflip -transpose |
		pnmconvol -quiet -matrix="$1" "${@:2}" | pamcut -left 1 -top 1 -right -2 -bottom -2
}

@test "embossing, blurring and sharpening are learnt" {
	clouds
	learns 0.97 '' convolve '-1,0,0;0,0,0;0,0,1' -bias=128
	learns 0.99 '' convolve '0.1,0.1,0.1;0.1,0.2,0.1;0.1,0.1,0.1'
	near "$(codes_apart made truth)" 0 1
	learns 0.99 '' convolve '0,-1,0;-1,5,-1;0,-1,0'
	near "$(codes_apart made truth)" 0 2
}

@test "matching alone learns a filter, and heavy coherence hinders it" {
	clouds
	learns 0.85 '--correction 0' convolve '-1,0,0;0,0,0;0,0,1' -bias=128
	npr analogy --before a --after after --correction 0 --coherence 100 b >stiff
	exceeds "$(correlation made truth)" "$(correlation stiff truth)"
}

@test "filters that are not linear are learnt" {
	clouds
	learns 0.85 '' pamfunc -andmask 0x80
	learns 0.95 '' pgmmedian -width 5 -height 5
}

@test "remapping lets a dark example serve a light picture" {
	cloud 1 128 128 | pamfunc -multiplier 0.4 >a
	cloud 2 100 75 | pamfunc -multiplier 0.4 | pamfunc -adder 140 >b
	learns 0.95 '--correction 0' pnminvert
	near "$(codes_apart made truth)" 0 4
	exceeds "$(npr analogy --before a --after after --correction 0 --remap off b | codes_apart - truth)" 30
}

@test "the colours are the input's, or on request the example's" {
	clouds
	pgmtoppm rgb:ff/80/00 a >orange
	ppmmake rgb:50/60/a0 32 32 >blue
	near "$(npr analogy --before a --after orange blue | mean_color 8 8 - | awk '
		NR == 1 { red = $1 } NR > 1 { print $1 - red }')" '16 80' 2
	npr analogy --before a --after orange --hues after b >made
	near "$(codes_apart made <(pgmtoppm rgb:ff/80/00 b))" 0 4
}

@test "a texture is noticed, and likeness trades it against the picture" {
	pgmnoise -randomseed 3 64 64 | pnmsmooth -quiet >texture
	pgmramp -ellipse 96 96 >b
	npr analogy --after texture b >usual
	npr analogy --before texture --after texture b | cmp - usual
	npr analogy --after texture --likeness 0.05 b >low
	exceeds "$(correlation usual b)" 0.85
	exceeds "$(correlation usual b)" "$(correlation low b)"
	exceeds "$(grain usual)" 4
}

@test "labels of one luminance are noticed, and each gets its own texture" {
	pnmcat -lr <(ppmmake rgb:ff/00/00 48 64) <(ppmmake rgb:00/4c/00 48 64) >a
	pnmcat -lr <(pgmnoise -randomseed 1 48 64 | pgmtoppm blue) \
		<(pgmnoise -randomseed 2 48 64 | pgmtoppm yellow) >after
	pamflip -transpose a >b
	npr analogy --before a --after after b >made
	npr analogy --before a --after after --example labels b | cmp - made
	near "$(mean_color 24 8 made) $(mean_color 24 72 made)" '0 0 128 128 128 0' 25
	exceeds "$(grain made)" 15
}

@test "a film keeps its marks where only noise changes, and follows what moves" {
	clouds
	pgmnoise -randomseed 3 64 64 >texture
	pamarith -add b <(pgmnoise -randomseed 4 100 75 | pamfunc -divisor 64) >noisy
	pnmpaste <(pgmmake 1 12 12) 4 4 noisy >moved
	npr analogy --after texture b noisy moved -o 'f%d.pgm'
	cmp f0.pgm f1.pgm
	cmp <(pamcut -left 32 f0.pgm) <(pamcut -left 32 f2.pgm)
	exceeds "$(codes_apart <(pamcut 4 4 12 12 f0.pgm) <(pamcut 4 4 12 12 f2.pgm))" 30
	npr analogy --after texture -r 2 b noisy moved | samples | cmp - <(samples f2.pgm)
	npr analogy --after texture --afresh -r 1 b noisy | samples |
		cmp - <(npr analogy --after texture noisy | samples)
}

@test "the threads do not show, and the seed does" {
	clouds
	npr analogy --after a -j 1 b a b >one
	npr analogy --after a -j 5 b a b | cmp - one
	npr analogy --after a --seed 7 b a b >other
	run -1 cmp -s one other
}

@test "depth, alpha and size are kept, down to one pixel" {
	clouds
	pnminvert a >after
	pgmmake 0.25 1 1 >speck
	pamdepth 65535 b >deep
	pgmramp -lr 100 75 >alpha
	pamstack -quiet -tupletype GRAYSCALE_ALPHA b alpha >veiled
	cat speck deep veiled speck >all
	diff <(npr analogy --before a --after after all | pamfile -allimages) <(pamfile -allimages <all)
	near "$(npr analogy --before a --after after deep | codes_apart - <(pnminvert deep))" 0 257
	near "$(pamdepth 100 b | npr analogy --before a --after after | pamdepth 255 | codes_apart - <(pnminvert b))" 0 1.5
	npr analogy --before a --after after veiled | pamchannel 1 | samples | cmp - <(samples alpha)
	npr analogy --after speck b speck >/dev/null
	colorconv --to linear --format pfm b | npr analogy --before a --after after >made
	[[ $(head -n 1 made) == P[Ff] ]]
	near "$(colorconv --to srgb --format pgm made | codes_apart - <(pnminvert b))" 0 1
}

@test "a G-buffer keeps its geometry" {
	clouds
	trace -q -s 32x18 --format gbuffer "$EXAMPLES/ball.scene" >frame
	cmp <(npr analogy --after a --format gbuffer frame | pamchannel {3..12} | samples) \
		<(pamchannel {3..12} <frame | samples)
}

@test "a bad example is refused" {
	clouds
	refuses 1 'a is 128x128 but b is 100x75' npr analogy --before a --after b b
	refuses 2 'needs an example' npr analogy --before a b
	refuses 2 'needs --before' npr analogy --after a --example labels b
	refuses 1 absent npr analogy --after absent b
	head -c 100 a >short
	refuses 1 short npr analogy --before short --after a b
}
