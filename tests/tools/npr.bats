#!/usr/bin/env bats
# The styles of npr: their tones, their lines, and how their marks keep to what they show.
# shellcheck disable=SC2154 # bats sets stderr

load support
load scene_support

STYLES=(paint ink pencil cartoon)

# A picture of 300x160 with detail at all sizes.
setup_file() {
	trace -s 300x160 "$EXAMPLES/materials.scene" | pamtopnm >"$BATS_FILE_TMPDIR/wide.ppm"
}

# window LEFT: 200 columns of it.
window() {
	pamcut -left "$1" -width 200 "$BATS_FILE_TMPDIR/wide.ppm"
}

# mean [LEFT TOP WIDTH HEIGHT]: in codes, of the picture on standard input.
mean() {
	pamcut "$@" | pamdepth 255 | pamsumm -mean -brief
}

# apart A B: their mean difference, in codes.
apart() {
	pamarith -difference "$1" "$2" | mean
}

# rising NUMBER...: each is above the last.
rising() {
	echo "rising: $*"
	awk 'BEGIN { for (i = 2; i < ARGC; i++) if (ARGV[i] + 0 <= ARGV[i - 1] + 0) exit 1 }' "$@"
}

# disc X: a dark ball on a plain light ground.
disc() {
	scene 'camera eye pos=0,0,10 projection=orthographic height=2' 'light sky type=sky color=0.8' \
		'material m color=0.1,0.02,0.02 specular=0' "sphere s radius=0.5 material=m pos=$1,0,0"
}

@test "every style keeps grey, depth, alpha and the tag, at any size and as the size changes" {
	local style

	window 0 >rgb.ppm
	ppmtopgm rgb.ppm >grey.pgm
	pgmramp -lr 200 160 >alpha.pgm
	pamstack -quiet -tupletype RGB_ALPHA rgb.ppm alpha.pgm >rgba.pam
	{
		cat rgb.ppm grey.pgm rgba.pam rgba.pam
		pamdepth 65535 rgb.ppm
		pamstack -quiet -tupletype GRAYSCALE_ALPHA grey.pgm alpha.pgm
		ppmmake red 1 1 && ppmmake red 1 1 && ppmmake blue 1 40 && ppmmake blue 1 40 && ppmmake blue 37 2 && ppmmake blue 37 2
	} >mixed
	for style in "${STYLES[@]}"; do
		diff <(pamfile -allimages <mixed) <(npr "$style" --boil mixed | pamfile -allimages)
		npr "$style" rgba.pam | pamchannel 3 | tail -c 32000 | cmp - <(tail -c 32000 alpha.pgm)
		[[ $(disc 0 | trace -s 8x8 --format float | npr "$style" | head -c 2) == PF ]]
		animate "$EXAMPLES/ball.scene" | trace -s 8x8 -r 3:4 | npr "$style" >tagged
		grep -aq 'frame=3 left=1 fps=' tagged
	done
}

@test "a colour that is transparent does not show" {
	local style color

	pgmmake 1 40 80 | pnmpad -black -right 40 >alpha.pgm
	for style in "${STYLES[@]}"; do
		for color in red green; do
			ppmmake tan 40 80 | pamcat -lr - <(ppmmake "${color}" 40 80) | pamstack -quiet -tupletype RGB_ALPHA - alpha.pgm | npr "$style" >$color
		done
		cmp red green
	done
}

@test "threads change nothing, -r has the pixels of the whole run, and vector levels agree" {
	local style

	for left in 0 2 5; do window $left; done >pan
	for style in "${STYLES[@]}"; do
		npr "$style" -j 1 pan -o 'one%d.ppm'
		npr "$style" -j 3 -r 2 pan | tail -c 96000 | cmp - <(tail -c 96000 one2.ppm)
		PEGBAR_SIMD=baseline npr "$style" -r 0 pan | npr blur --radius 4 >plain.ppm
		near "$(apart plain.ppm <(npr blur --radius 4 one0.ppm))" 0 3
	done
	run -1 cmp -s <(npr paint --seed 1 pan) <(npr paint pan)
}

@test "marks stay put on a noisy still, which they do not when each frame is taken afresh" {
	local style seed

	for seed in 1 2 3; do
		pgmnoise -randomseed $seed -maxval 7 200 160 | tail -c 32000 | rawtopgm 200 160 | pamarith -add <(window 0) -
	done >noisy
	for style in "${STYLES[@]}"; do
		npr "$style" noisy -o 'held%d.ppm'
		npr "$style" --afresh noisy -o 'fresh%d.ppm'
		rising "$(apart held1.ppm held2.ppm)" 0.6 "$(apart fresh1.ppm fresh2.ppm)"
	done
}

@test "marks and grain go along with a pan" {
	local style

	for left in 0 3 6 9; do window $left; done >pan
	for style in "${STYLES[@]}" 'paint --preset wash'; do
		# shellcheck disable=SC2086 # it may be several words
		npr $style pan -o 'f%d.ppm'
		near "$(apart <(pamcut 43 0 110 160 f2.ppm) <(pamcut 40 0 110 160 f3.ppm))" 0 2
	done
}

@test "with a G-buffer they go with a blank surface, whose motion no picture shows" {
	local style

	scene 'camera eye pos=0,0,10 projection=orthographic height=2' 'light sky type=sky color=1' 'material m color=0.1 specular=0' \
		'box wall size=9,9,1 material=m' 'frame 0' end 'frame 1' 'set wall pos=0.1,0,0' end | trace -s 100x100 --format gbuffer >moving
	for style in paint ink pencil; do
		npr $style moving -o 'f%d.ppm'
		rising "$(apart <(pamcut 30 0 50 100 f0.ppm) <(pamcut 35 0 50 100 f1.ppm))" 1 "$(apart f0.ppm f1.ppm)"
	done
}

@test "a cut starts afresh" {
	local style

	window 0 | pnminvert | pamflip -tb >other.ppm
	for style in "${STYLES[@]}"; do
		{ window 0 && window 3 && cat other.ppm; } | npr "$style" -r 2 | tail -c 96000 | cmp - <(npr "$style" other.ppm | tail -c 96000)
	done
}

@test "a thing that moves leaves no trail" {
	local style format

	{ disc -1 && scene 'key s time=0 pos=-1,0,0 interp=linear' 'key s time=0.5 pos=1,0,0'; } | animate >s
	for format in ppm gbuffer; do
		trace -s 200x100 --format $format s >film
		for style in "${STYLES[@]}"; do
			npr "$style" film -o 'f%d.ppm'
			near "$(mean 25 30 80 40 <f12.ppm)" "$(mean 120 30 80 40 <f0.ppm)" 3
		done
	done
}

@test "boil makes a new drawing twelve times a second" {
	local style

	for _ in 1 2 3; do window 0; done >still
	for style in "${STYLES[@]}"; do
		npr "$style" --boil -r 0:2 still -o 'f%d.ppm'
		rising "$(apart f0.ppm f1.ppm)" 0.5 "$(apart f1.ppm f2.ppm)"
	done
}

@test "hatching darkens steadily with the picture, and leaves white bare" {
	local style tones left

	pgmramp -lr 600 120 >ramp.pgm
	for style in ink pencil; do
		npr $style --indication 0 ramp.pgm >drawn.pgm
		tones=()
		for left in 0 100 200 300 400 540; do tones+=("$(mean $left 0 60 120 <drawn.pgm)"); done
		rising 0 "${tones[@]}"
		rising "${tones[0]}" 80 240 "${tones[5]}"
		rising 240 "$(npr $style --tone 0 ramp.pgm | mean)"
	done
}

@test "indication keeps the shading near a guide line, whichever way round the mask is" {
	pgmmake 0.2 400 100 >flat.pgm
	pgmmake 1 2 50 | pnmpad -black -left 20 -right 178 >mask.pgm
	npr ink --guide mask.pgm flat.pgm >drawn.pgm
	rising "$(mean 30 0 24 100 <drawn.pgm)" 200 "$(mean 65 0 10 100 <drawn.pgm)" 245 "$(mean 200 0 200 100 <drawn.pgm)"
	npr ink --guide <(pnminvert mask.pgm) flat.pgm | cmp - drawn.pgm
}

@test "lines lie on edges: sharp, blurred, or between equally light hues" {
	local file

	pgmmake 0.45 60 60 | pnmpad -white -right 60 >sharp
	npr blur --radius 3 sharp >blurred
	pamcat -lr <(ppmmake rgb:ff/50/50 60 60) <(ppmmake rgb:30/88/78 60 60) >hues
	for file in sharp blurred hues; do
		npr ink --tone 0 $file >drawn
		rising "$(mean 56 10 7 40 <drawn)" 215 240 "$(mean 0 0 50 60 <drawn)"
		rising 240 "$(mean 70 0 50 60 <drawn)"
	done
}

# glowing_box SIZE: a G-buffer in which a box, face on, and the sky are the same white.
glowing_box() {
	scene 'camera eye pos=0,0,10 projection=orthographic height=2' 'light sky type=sky color=1' 'material m color=0 emit=1 specular=0' \
		'box b material=m' | trace -s "$1" --format gbuffer
}

@test "geometry gives lines where the picture has none" {
	local style

	glowing_box 100x100 >box
	for style in "${STYLES[@]}"; do
		npr "$style" box >drawn
		rising "$(mean 23 35 3 30 <drawn)" 225 "$(mean 40 40 20 20 <drawn)"
	done
	rising 240 "$(npr blur box | npr ink | mean)"
}

@test "a pencil overshoots a corner, and a pen does not" {
	glowing_box 400x400 >box
	rising "$(npr pencil box | pamcut 303 92 8 14 | pamdepth 255 | pamsumm -min -brief)" 200 "$(npr ink box | pamcut 303 92 8 14 | pamdepth 255 | pamsumm -min -brief)"
}

@test "hatching turns with the surface" {
	local turn ratios=()

	for turn in 0,0,0 -88,0,0; do
		scene 'light sky type=sky color=1' 'material m color=0.25 specular=0' "node rig rot=$turn" 'box wall parent=rig size=9,9,1 material=m' \
			'camera eye parent=rig pos=0,0,10 projection=orthographic height=2' | trace -s 100x100 --format gbuffer | npr ink --indication 0 >f.ppm
		ratios+=("$(awk "BEGIN { print $(apart <(pamcut 0 0 99 99 f.ppm) <(pamcut 1 0 99 99 f.ppm)) / $(apart <(pamcut 0 0 99 99 f.ppm) <(pamcut 0 1 99 99 f.ppm)) }")")
	done
	rising "${ratios[0]}" 0.7 1 "${ratios[1]}"
}

@test "each smaller brush comes nearer the picture, and every preset keeps its colours" {
	local layers preset errors=()

	window 0 >in.ppm
	for layers in 4 3 2 1; do
		errors+=("$(apart in.ppm <(npr paint --layers $layers --jitter 0 --relief 0 in.ppm))")
	done
	rising "${errors[@]}"
	for preset in oil impressionist expressionist wash pointillist; do
		ppmmake rgb:c0/40/30 60 60 | npr paint --preset $preset >out.ppm
		rising "$(pamchannel 2 <out.ppm | mean)" "$(pamchannel 1 <out.ppm | mean)" 130 "$(pamchannel 0 <out.ppm | mean)"
	done
}

@test "strokes run across the gradient, and dabs have no direction" {
	local length ratios=()

	pgmramp -lr 200 200 | pamfunc -multiplier 0.9 >ramp.pgm
	for length in 0 8; do
		npr paint --layers 1 --brush 6 --length $length --jitter 2 --bristles 0 --relief 0 ramp.pgm >f.pgm
		ratios+=("$(awk "BEGIN { print $(apart <(pamcut 0 0 199 199 f.pgm) <(pamcut 1 0 199 199 f.pgm)) / $(apart <(pamcut 0 0 199 199 f.pgm) <(pamcut 0 1 199 199 f.pgm)) }")")
	done
	rising 0.7 "${ratios[0]}" 1.7 "${ratios[1]}"
}

@test "a cartoon flattens a ramp into bands, and noise but not an edge" {
	pgmramp -lr 400 8 | npr cartoon --bands 4 | pamcut -top 4 -height 1 | tail -c 400 | od -An -v -w1 -tu1 |
		awk 'NR > 1 { steep = $1 - last > 1; steps += steep && !was; was = steep } { last = $1 } END { exit steps != 4 }'
	pgmmake 0.3 50 50 | pnmpad -white -right 50 >edge.pgm
	pgmnoise -randomseed 1 -maxval 15 100 50 | tail -c 5000 | rawtopgm 100 50 | pamarith -subtract edge.pgm - | npr cartoon --lines 0 --bands 0 >flat.pgm
	near "$(pamcut 5 5 44 40 flat.pgm | pamsumm -max -brief)" "$(pamcut 5 5 44 40 flat.pgm | pamsumm -min -brief)" 4
	rising 240 "$(mean 51 0 1 50 <flat.pgm)"
}

@test "tufts grow out of a ball's edge, and not out of a box or a floor" {
	local shape

	disc 0 | trace -s 200x200 --format gbuffer >ball
	for shape in fur leaf; do
		rising "$(npr tufts --tuft $shape ball | mean 153 80 5 40)" 200 "$(npr cartoon ball | mean 153 80 5 40)"
		cmp <(npr tufts --tuft $shape ball | pamcut 90 90 20 20) <(npr cartoon ball | pamcut 90 90 20 20)
	done
	scene 'camera eye pos=3,2,4 look=0,0,0' 'plane p' 'box b' | trace -s 100x100 --format gbuffer >box
	cmp <(npr tufts box) <(npr cartoon box)
}

@test "a cut-out is outlined all round, and tufts add to its alpha" {
	local side

	pgmmake 1 40 40 | pnmpad -black -left 20 -right 20 -top 20 -bottom 20 | pamstack -quiet -tupletype GRAYSCALE_ALPHA <(pgmmake 1 80 80) - |
		npr ink | pamchannel 0 >drawn
	for side in '21 30 1 20' '58 30 1 20' '30 21 20 1' '30 58 20 1'; do
		# shellcheck disable=SC2086 # they are four words
		rising "$(mean $side <drawn)" 100
	done
	disc 0 | trace -s 200x200 --alpha --format gbuffer | npr tufts | pamchannel 3 >alpha
	rising 100 "$(mean 153 80 5 40 <alpha)"
}

@test "a dark picture is still drawn, black stays black, light lines are faint, and a held frame is held" {
	window 0 >in.ppm
	pamfunc -multiplier 0.12 in.ppm | npr ink | npr blur --radius 4 >dark.ppm
	near "$(apart dark.ppm <(npr ink in.ppm | npr blur --radius 4))" 0 40
	rising "$(pgmmake 0 200 200 | npr ink | mean)" 30
	rising "$(npr ink --tone 0 in.ppm | mean)" "$(npr ink --tone 0 --lines 0.3 in.ppm | mean)" "$(npr ink --tone 0 --lines 0.05 in.ppm | mean)"
	cat in.ppm in.ppm in.ppm >still
	npr ink still -o 'f%d.ppm'
	cmp <(tail -c 96000 f0.ppm) <(tail -c 96000 f2.ppm)
	npr ink --afresh --boil still -o 'f%d.ppm'
	rising 1 "$(apart f0.ppm f2.ppm)"
}

@test "the largest and smallest settings draw something" {
	local options

	for left in 0 4; do window $left; done >pan
	for options in 'paint --scale 16 --brush 200 --layers 8 --length 30' 'paint --scale 0.25 --brush 1 --threshold 0 --detail 0 --grain 3' \
		'ink --scale 16 --lines 4 --grain 3 --boil 16' 'ink --scale 0.25 --lines 0.01 --tone 4 --color' 'pencil --scale 16 --lines 4' \
		'pencil --scale 0.25 --detail 10 --color --grain 0' 'cartoon --scale 16 --bands 1' 'cartoon --scale 0.25 --detail 0 --bands 64'; do
		# shellcheck disable=SC2086 # they are several words
		rising 1 "$(npr $options -r 1 pan | mean)" 254
	done
}

@test "misuse and bad input are refused" {
	window 0 >in.ppm
	refuses 2 'say what to do: paint, ink' npr
	refuses 2 'the first word must be paint' npr in.ppm
	refuses 2 '--bands does not go with ink' npr ink --bands 3 in.ppm
	refuses 2 '--layers wants a whole number from 1 to 8' npr paint --layers 9 in.ppm
	refuses 1 'in.ppm: tufts grow on geometry' npr tufts in.ppm
	refuses 1 'absent.png: No such file' npr ink --guide absent.png in.ppm
	refuses 1 'cut off' npr paint -o out.ppm <(head -c 1000 in.ppm)
	[[ ! -e out.ppm ]]
}

@test "grass in a G-buffer is inked as strokes, and not as a blot" {
	local mean

	trace -q -s 320x180 -r 0 --format gbuffer "$EXAMPLES/lawn.scene" >lawn
	mean=$(npr ink --format pgm lawn | pamcut -top 90 | pamdepth 255 | pamsumm -mean -brief)
	echo "$mean"
	((${mean%.*} > 100 && ${mean%.*} < 230))
}
