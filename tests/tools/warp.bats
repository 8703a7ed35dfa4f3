#!/usr/bin/env bats
# New views from depth, against closed forms and against trace from the new place.
# shellcheck disable=SC2154,SC2016 # bats sets stderr, and the quoted $ are awk's

load support
load picture_support

# Matte things before a wall, which look the same from everywhere.
ROOM='light sun dir=0.3,-0.5,-1 softness=0
light sky type=sky color=0.3 reach=0
texture clouds type=noise size=1.5 octaves=1 low=0.2
material grey color=0.9 texture=clouds specular=0
material red color=0.9,0.3,0.2 texture=clouds specular=0
material blue color=0.2,0.4,0.9 texture=clouds specular=0
box wall size=30,30,1 pos=0,0,-2.5 material=grey
sphere ball radius=0.5 pos=-0.7,0.1,0.6 material=red
box block size=0.7 pos=0.8,-0.2,0 rot=20,30,0 material=blue'

# shoot "CAMERA'S KEYS" [OPTION]...
shoot() {
	trace -s 160x120 "${@:2}" <<<"$ROOM"$'\n'"camera eye $1"
}

# psnr FILE: of the brightness on standard input against it, within a margin.
psnr() {
	pnmpsnr -machine -max 99 <(pamcut -cropleft 16 -cropright 16 -croptop 12 -cropbottom 12 "$1") \
		<(pamcut -cropleft 16 -cropright 16 -croptop 12 -cropbottom 12) | cut -d ' ' -f 1
}

# row: the samples of a grey picture.
row() {
	pamtopnm -plain | tail -n +4 | xargs
}

holes() {
	warp --holes clear "$@" | pamchannel 3 | pamcut -cropleft 16 -cropright 16 | pamsumm -mean -normalize -brief |
		awk '{ print 1 - $1 }'
}

# A bright thing at a disparity of 3 before a ground at 1.
strip() {
	echo 'P2 12 1 255  10 20 30 40 250 250 250 80 90 100 110 120' >strip.pgm
	echo 'P2 12 1 255  2 2 2 2 6 6 6 2 2 2 2 2' >map.pgm
}

@test "pixels move left by their disparity, the near hide the far, and holes take the far side" {
	local options=(--disparity map.pgm --disparity-scale 2 --cut 0.1 strip.pgm)

	strip
	[[ $(warp "${options[@]}" | row) == "$(row <strip.pgm)" ]]
	[[ $(warp "${options[@]}" --at 1 --holes clear | pamchannel -tupletype GRAYSCALE 0 | row) == '20 250 250 250 0 0 80 90 100 110 120 0' ]]
	[[ $(warp "${options[@]}" --at -1 --holes clear | pamchannel -tupletype GRAYSCALE 1 | row) == '0 255 255 255 255 0 0 255 255 255 255 255' ]]
	near "$(warp "${options[@]}" --at 1 | pamcut 5 0 1 1 | row)" 80 1
	near "$(warp "${options[@]}" --at 1 --holes mark | pamcut 4 0 1 1 | row)" '255 0 255' 0
}

@test "a map of depth, of disparity, of another size or with unknowns gives the same view" {
	pgmnoise -randomseed 1 64 48 | pamdepth 255 >noise.pgm
	pgmmake 0.0235294 64 48 >six.pgm
	pamcut -left 3 noise.pgm >shifted.pgm
	warp --disparity six.pgm --disparity-scale 2 --at 1 noise.pgm >moved.pgm
	near "$(pamcut -width 61 moved.pgm | psnr shifted.pgm)" 99 0
	near "$(warp --depth six.pgm --depth-scale 3 --fov 90 --baseline 0.25 --at 1 noise.pgm | psnr moved.pgm)" 99 0
	pamcut 0 0 32 24 six.pgm | pnmtopng >small.png
	near "$(warp --disparity small.png --disparity-scale 2 --at 1 noise.pgm 2>log | psnr moved.pgm)" 99 0
	[[ ! -s log ]]
	pamcut 0 0 20 20 six.pgm | pnmpad -black -left 5 -top 3 >square.pgm
	near "$(warp --disparity square.pgm --disparity-scale 2 --at 1 noise.pgm 2>log | psnr moved.pgm)" 99 0
	grep -F 'square.pgm: it is 25x23, and is stretched' log
}

@test "the order of drawing alone gives what a z-buffer does, in all nine cases, ahead and behind" {
	local x y z

	shoot pos=0,0,4 -o old.gbuffer
	for z in 3.7 4.3; do for y in -0.25 0 0.25; do for x in -0.3 0 0.3; do
		echo "camera eye pos=$x,$y,$z" >new.scene
		warp --path new.scene old.gbuffer --format ppm >tested.ppm
		exceeds "$(warp --path new.scene --painter old.gbuffer --format ppm | psnr tested.ppm)" 37
	done; done; done
}

@test "a view from a G-buffer is what trace sees there, and shows no cracks when it is enlarged" {
	shoot pos=0,0,4 -o old.gbuffer
	for camera in 'pos=0.1,0.05,3.9 rot=1,3,10' 'pos=0,0,4 fov=15' 'pos=0,0,4.2 shift=0.03,0'; do
		shoot "$camera" >true.ppm
		exceeds "$(warp --path - old.gbuffer --format ppm <<<"camera eye $camera" | psnr true.ppm)" 31
	done
	near "$(holes --zoom 5 old.gbuffer)" 0 0
	near "$(holes --path - old.gbuffer <<<'camera eye pos=0,0,4 rot=0,0,40 fov=20')" 0 0
}

@test "two references fill each other's holes, by the 3D warp and by interpolation" {
	shoot pos=-0.4,0,4 -o left.gbuffer
	shoot pos=0.4,0,4 -o right.gbuffer
	shoot pos=-0.2,0,4 >true.ppm
	exceeds "$(holes --baseline 0.8 --at 0.25 left.gbuffer)" 0.01
	near "$(holes --at 0.25 left.gbuffer right.gbuffer)" 0 0.0005
	exceeds "$(warp --at 0.25 left.gbuffer right.gbuffer --format ppm | psnr true.ppm)" 34
	exceeds "$(warp --at 0.25 --method interpolate left.gbuffer right.gbuffer --format ppm | psnr true.ppm)" 34
	exceeds "$(cat left.gbuffer right.gbuffer | warp --gather --at 0.25 --format ppm | psnr true.ppm)" 34
}

@test "pictures without depth morph, with cameras from their tags, from a scene or from matched points" {
	local left='pos=-0.3,0,4 rot=0,-4,1' right='pos=0.3,0,4 rot=0,4,-1'

	shoot "$left" >left.ppm
	shoot "$right" >right.ppm
	shoot pos=0,0,4 >true.ppm
	exceeds "$(warp --at 0.5 left.ppm right.ppm | psnr true.ppm)" 29
	pamtopnm left.ppm >a.ppm
	pamtopnm right.ppm >b.ppm
	printf '%s\n' 'camera eye' 'frame 0' "set eye $left" end 'frame 1' "set eye $right" end >poses.scene
	exceeds "$(warp --at 0.5 --poses poses.scene a.ppm b.ppm | psnr true.ppm)" 29
	awk -v OFS=, 'function place(side,   yaw, roll, u, w) {
			yaw = side * 4 * atan2(0, -1) / 180; roll = -yaw / 4
			u = cos(roll) * (x - 0.3 * side) + sin(roll) * y; v = cos(roll) * y - sin(roll) * (x - 0.3 * side)
			w = sin(yaw) * u + cos(yaw) * z; u = cos(yaw) * u - sin(yaw) * z
			return (80 - 164.85 * u / w) "," (60 + 164.85 * v / w)
		} BEGIN {
			print "x1,y1,x2,y2"
			for (i = 0; i < 16; i++) { x = i % 4 * 0.7 - 1; y = int(i / 4) * 0.6 - 0.9; z = -3 - i * 7 % 5; print place(-1), place(1) }
			print 30, 30, 30, 70
		}' >matches.csv
	exceeds "$(warp --at 0.5 --matches matches.csv --fov 40 a.ppm b.ppm 2>log | psnr true.ppm)" 28
	grep -F 'matches.csv:18: this match is' log
	awk -F , -v OFS=';' '{ print $3, $4, $1, $2, "tip" }' matches.csv >others.csv
	cmp <(warp -q --at 0.5 --matches matches.csv a.ppm b.ppm) <(warp -q --at 0.5 --matches others.csv a.ppm b.ppm)
	head -n 8 matches.csv >few.csv
	refuses 1 'few.csv: it has 7 matches, and at least 8' warp --matches few.csv a.ppm b.ppm
	echo 1,2,3 >>few.csv
	refuses 1 few.csv:9: warp --matches few.csv a.ppm b.ppm
}

@test "trace records each surface that faces it, down to a plane" {
	local layer
	local scene="$FRONT
		sphere ball pos=0,0,2 radius=0.5
		box block
		plane wall rot=90,0,0 pos=0,0,-3
		box beyond pos=0,0,-5"

	trace -s "${SIDE}x$SIDE" --layers 4 <<<"$scene" >all.gbuffer
	grep -a 'pegbar .*layers=4' all.gbuffer
	near "$(for layer in 0 1 2 3; do
		pamcut 12 $((12 + SIDE * layer)) 1 1 all.gbuffer | tail -c 18 | od -An -N4 -tf4 --endian=big
	done)" '2.5 4.5 8 8' 0.001
	refuses 2 '--layers makes a G-buffer' trace --layers 2 --format ppm <<<"$scene"
}

@test "a layered depth image, from trace or from many views, shows what one picture hides" {
	local x

	shoot pos=0.5,0.2,4 >true.ppm
	echo 'camera eye pos=0.5,0.2,4' >new.scene
	shoot pos=0,0,4 --layers 2 >traced.gbuffer
	for x in 0,0 -0.9,0.5 0.9,0.5 -0.9,-0.5 0.9,-0.5; do shoot "pos=$x,4" --format gbuffer; done | warp --gather --layers 2 >built.gbuffer
	exceeds 28 "$(shoot pos=0,0,4 --format gbuffer | warp --path new.scene --format ppm | psnr true.ppm)"
	for x in traced built; do
		exceeds "$(warp --path new.scene $x.gbuffer --format ppm | psnr true.ppm)" 30
		exceeds "$(warp --path new.scene $x.gbuffer --painter --format ppm | psnr true.ppm)" 30
	done
}

@test "a stored layered depth image shows the green box that its red one hides" {
	near "$(warp "$SAMPLES/images/layers-1.gbuffer" --format ppm | pamcut 8 6 1 1 | row)" '255 0 0' 0
	near "$(warp "$SAMPLES/images/layers-1.gbuffer" --at 1 --baseline 1.5 --format ppm | pamcut 6 6 1 1 | row)" '0 255 0' 30
}

@test "moves make a tagged loop with no empty border, the same at any -j and under -r" {
	local move

	shoot pos=0,0,4 >photo.ppm
	pgmramp -tb 40 30 >map.pgm
	for move in orbit dolly sway; do
		warp --disparity map.pgm --move $move --frames 6 --fps 12 --holes clear -j 1 photo.ppm -o $move%d.pam
		warp --disparity map.pgm --move $move --frames 6 --fps 12 --holes clear -j 3 photo.ppm -r 2 -o alone.pam
		cmp alone.pam ${move}2.pam
		run -1 cmp -s ${move}0.pam ${move}2.pam
		near "$(pamchannel 3 <alone.pam | pamsumm -mean -normalize -brief)" 1 0.003
	done
	[[ $(warp --disparity map.pgm --at 0:1 --frames 3 photo.ppm | grep -ao 'frame=. left=.' | xargs) == 'frame=0 left=2 frame=1 left=1 frame=2 left=0' ]]
	warp --depth map.pgm photo.ppm 2>log >/dev/null
	grep -F 'give it as --disparity' log
}

@test "a film is warped frame by frame, and every kind of picture keeps its kind" {
	local level

	animate --frames 3 "$EXAMPLES/ball.scene" | trace -s 64x36 --format gbuffer >film
	warp --at 1 --format ppm film >moved
	[[ $(pamfile -count moved) == *'3 images' ]]
	for level in baseline avx2; do
		exceeds "$(PEGBAR_SIMD=$level warp --at 1 --format ppm -r 0 film | psnr moved)" 45
	done
	pgmmake 0.5 1 1 >dot.pgm
	[[ $(warp --disparity dot.pgm --move orbit --frames 1 dot.pgm | row) == 128 ]]
	[[ $(pamdepth 1023 dot.pgm | warp --disparity dot.pgm -s 3x2 - | pamfile) == *'PGM raw, 3 by 2'* ]]
	[[ $(pamstack -quiet -tupletype GRAYSCALE_ALPHA dot.pgm dot.pgm | warp --disparity dot.pgm - | tail -c 2 | od -An -tu1 | xargs) == '128 128' ]]
	pamtopfm dot.pgm >dot.pfm
	[[ $(warp --depth dot.pfm dot.pfm | head -c 2) == Pf ]]
}

@test "what cannot be warped is refused by name" {
	strip
	pgmmake 0 12 1 >black.pgm
	refuses 1 'strip.pgm: it has no depth' warp strip.pgm
	refuses 1 'black.pgm: nothing in it is known' warp --disparity black.pgm --disparity-scale 1 strip.pgm
	refuses 1 'absent.png: No such file' warp --depth absent.png strip.pgm
	refuses 2 'there are 1 for 2' warp --depth map.pgm strip.pgm strip.pgm
	refuses 2 'not both' warp --depth map.pgm --disparity map.pgm strip.pgm
	refuses 2 '--at wants T or FROM:TO' warp --at left --depth map.pgm strip.pgm
	refuses 2 'needs two pictures' warp --method interpolate --depth map.pgm strip.pgm
	shoot pos=0,0,4 >same.ppm
	refuses 1 'same.ppm and same.ppm: they were taken from one place' warp same.ppm same.ppm
	shoot projection=cylindrical -o round.gbuffer
	refuses 1 'round.gbuffer: it is cylindrical' warp round.gbuffer
}

@test "the example makes a clip from our terrace, or from a picture and its map" {
	"$EXAMPLES/views/parallax" -s 64x36 --frames 3
	[[ $(movie parallax.mp4 | pamfile -count) == *'3 images' ]]
	pgmramp -tb 32 24 >map.pgm
	"$EXAMPLES/views/parallax" map.pgm map.pgm --frames 2
	[[ $(movie parallax.mp4 | pamfile -count) == *'2 images' ]]
}

@test "a wrong scale or order, and strangers to morph, get a warning that says what to do" {
	pgmnoise -randomseed 1 24 16 | pamscale -filter triangle 4 >wide.pgm
	pamcut -width 90 wide.pgm >left.pgm
	pamcut -left 6 wide.pgm >right.pgm
	pgmmake 0.0941176 90 64 >24.pgm
	local maps=(--disparity 24.pgm --disparity 24.pgm -o out.pgm)

	[[ -z $(warp "${maps[@]}" --disparity-scale 4 left.pgm right.pgm 2>&1) ]]
	[[ $(warp "${maps[@]}" left.pgm right.pgm 2>&1) =~ 'disparity-scale of about '([0-9.]+)$ ]]
	near "${BASH_REMATCH[1]}" 4 0.4
	[[ $(warp --depth 24.pgm --depth 24.pgm --fov 90 --baseline 0.45 left.pgm right.pgm 2>&1 >out.pgm) =~ 'depth-scale of about '([0-9.]+)$ ]]
	near "${BASH_REMATCH[1]}" 10 1
	refuses 0 'right.pgm and left.pgm would agree better the other way round' \
		warp "${maps[@]}" --disparity-scale 4 right.pgm left.pgm
	pgmnoise -randomseed 2 90 64 >other.pgm
	refuses 0 'left.pgm and other.pgm have little in common' warp left.pgm other.pgm -o out.pgm
	[[ -z $(warp left.pgm right.pgm -o out.pgm 2>&1) ]]
}

@test "a sensor's 0 is unknown without a scale too, and an estimator's 0 is its nearest" {
	strip
	view() { warp --depth <(echo "P2 12 1 65535 $1") --at 9 strip.pgm | row; }
	[[ $(view '3000 0 3000 3000 900 900 900 3000 3000 0 3000 3000') == \
		"$(view '3000 3000 3000 3000 900 900 900 3000 3000 3000 3000 3000')" ]]
	[[ $(view '60000 60000 60000 60000 0 0 20 60000 60000 60000 60000 60000') == \
		"$(view '61000 61000 61000 61000 1000 1000 1020 61000 61000 61000 61000 61000')" ]]
}

@test "a map that is a rainbow, or lies on its side, gets a warning" {
	pgmnoise -randomseed 1 40 30 >photo.pgm
	pgmramp -tb 40 30 >ramp.pgm
	pgmtoppm black-rgb:ff/80/00 ramp.pgm >glow.ppm
	ppmrainbow -width 30 -height 40 -norepeat rgb:00/00/ff rgb:ff/ff/ff rgb:ff/00/00 | pamflip -cw >rainbow.ppm
	[[ -z $(warp --disparity glow.ppm photo.pgm -o out.pgm 2>&1) ]]
	refuses 0 'rainbow.ppm: its colours are taken by their brightness' warp --disparity rainbow.ppm photo.pgm -o out.pgm
	pamflip -cw ramp.pgm >side.pgm
	refuses 0 'if it lies on its side' warp --disparity side.pgm photo.pgm -o out.pgm
}

@test "a near thing leaves no ghost of its outline on a plain ground" {
	echo 'P2 16 1 255  100 100 100 100 100 100 100 100 250 250 250 100 100 100 100 100' >bar.pgm
	echo 'P2 16 1 255  3 3 3 3 3 3 3 3 50 50 50 3 3 3 3 3' >map.pgm
	near "$(warp --disparity map.pgm --disparity-scale 10 --cut 0.1 --at 1 bar.pgm | pamcut -left 7 | row)" \
		'100 100 100 100 100 100 100 100 100' 1
}
