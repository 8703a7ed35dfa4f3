#!/usr/bin/env bats
# The pin screen, against closed forms and against trace.
# shellcheck disable=SC2154,SC2016 # bats sets stderr, and the quoted $ are awk's

load support
load scene_support
load physics_support

# values: each sample of the pictures on standard input, from 0 to 1, a line each.
values() {
	pamtopnm -plain | awk '/^P/ { getline; getline most; next } { for (i = 1; i <= NF; i++) print $i / most }'
}

mean() {
	pamcut "$@" | pamsumm -mean -normalize -brief
}

# light [LEFT TOP WIDTH HEIGHT]: the same in linear light.
light() {
	gamma --decode -g srgb --format ppm16 | mean "$@"
}

# repeat COUNT COMMAND...
repeat() {
	local i

	"${@:2}" >once
	for ((i = 0; i < $1; i++)); do cat once; done
}

@test "all in is white, all out is black, and tone rises between, on every lattice and with every shape" {
	local options

	for options in '' '--lattice rectangular' '--lattice anisotropic' '--shape square' '--shape pointed' '--diameter 0.25 --light 17'; do
		# shellcheck disable=SC2086 # they are several words
		for grey in 0 0.2 0.4 0.6 0.8 1; do pgmmake $grey 90 90 | pinscreen $options | mean; done | awk '
			{ print } NR == 1 && $1 > 0.03 || NR > 1 && $1 <= last { exit 1 } { last = $1 } END { exit last != 1 }'
	done
}

@test "a shadow has its light's direction and length, in proportion to how far its pin is out" {
	local picture=(pinscreen --pins 9x9 --lattice rectangular -s 180x180 --shape square --diameter 0.5 --grain 0)

	pgmmake 0 1 1 | pnmpad -white -left 4 -right 4 -top 4 -bottom 4 >out.pgm
	"${picture[@]}" --light 0,3 out.pgm >right.pgm
	near "$(light 90 88 90 4 <right.pgm) $(light 0 88 80 4 <right.pgm)" "$(calculate '1 - 65 / 90') 1" 0.01
	near "$("${picture[@]}" --light 90,2 out.pgm | light 88 0 4 90)" "$(calculate '1 - 45 / 90')" 0.01
	near "$(pamfunc -min 128 out.pgm | "${picture[@]}" --light 0,3 | light)" "$(calculate '1 - (1.5 + 0.5) * 0.5 / 81')" 0.0003
	near "$("${picture[@]}" --light 33,3 out.pgm | light)" "$(calculate '1 - (3 + 0.5) * 0.5 / 81')" 0.0003
	near "$("${picture[@]}" --light 0,3,3 --light 180,3 out.pgm | light 110 88 20 4)" 0.25 0.01
}

@test "its picture is what trace makes of its pins and lights" {
	local shape

	pgmramp -ellipse 64 48 >in.pgm
	for shape in round pointed; do
		pinscreen --pins 16x14 -s 320x240 --grain 0 --shape $shape in.pgm | pamcut 80 70 160 100 >ours.pgm
		pinscreen --pins 16x14 -s 320x240 --shape $shape --scene in.pgm | trace -s 320x240 --format pgm | pamcut 80 70 160 100 >traced.pgm
		near "$(pamarith -difference ours.pgm traced.pgm | mean)" 0 0.06
		near "$(light <ours.pgm)" "$(light <traced.pgm)" 0.04
	done
}

@test "no size of picture gives moire" {
	local size

	for size in 37 97 101 149 203 297 304; do
		pgmmake 0.5 8 8 | pinscreen --pins 100x100 -s "${size}x$size" --grain 0 --format ppm16 | gamma --decode -g srgb | npr blur --radius 3 |
			pamcut 12 12 $((size - 24)) $((size - 24)) >smooth.ppm
		near "$(pamsumm -max -normalize -brief smooth.ppm)" "$(pamsumm -min -normalize -brief smooth.ppm)" 0.003
	done
}

@test "--tones keeps a picture's greys, and a zoom is a part of the whole" {
	local grey

	for grey in 0.1 0.3 0.6 0.9; do
		near "$(pgmmake $grey 200 200 | pinscreen --tones | light)" "$(pgmmake $grey 1 1 | light)" 0.008
	done
	pgmramp -diagonal 40 40 >in.pgm
	pinscreen --pins 20x20 -s 400x400 in.pgm | pamcut 200 0 200 200 >part.pgm
	near "$(pinscreen --pins 20x20 -s 200x200 --zoom 2 --center 1,0 in.pgm | pamarith -difference - part.pgm | mean)" 0 0.001
}

@test "heights are the picture, a pin to a pixel, whatever its depth, colour, alpha or size" {
	pgmnoise -randomseed 1 -maxval 65535 30 20 >in.pgm
	pinscreen --pins 30x20 --lattice rectangular --heights in.pgm >out.pgm
	cmp <(tail -c 1200 in.pgm) <(tail -c 1200 out.pgm)
	grep -aq space=linear out.pgm
	near "$({ ppmmake red 1 1 && pgmmake 1 300 7 && pamstack -quiet -tupletype GRAYSCALE_ALPHA <(pgmmake 1 2 2) <(pgmmake 0.2 2 2); } |
		pinscreen --pins 1x1 --heights | values)" '0.2126 1 0.2' 0.001
}

@test "one pin follows the damped oscillator" {
	{ pgmmake 1 1 1 && repeat 48 pgmmake 0 1 1; } | pinscreen --pins 1x1 --heights --rest 0.5 --mass 2 --stiffness 200 --viscosity 3 | values | awk '
		{ t = (NR - 1) / 24; w = sqrt(100 - 0.75 ^ 2); off = $1 - 0.5 - 0.5 * exp(-0.75 * t) * (cos(w * t) + 0.75 / w * sin(w * t)) }
		off ^ 2 > 1e-8 { exit 1 } END { exit NR != 49 }'
}

@test "remanence is the time to return half way, at any rate, from none to for ever" {
	{ pgmmake 1 2 2 && repeat 30 pgmmake 0 2 2; } >press
	near "$(pinscreen --pins 1x1 --heights --remanence 0.25 -r 6 press | values)" 0.5 1e-4
	near "$(pinscreen --pins 1x1 --heights --remanence 3 --fps 10 -r 30 press | values)" 0.5 1e-4
	near "$(pinscreen --pins 1x1 --heights --remanence 0.5 --preset water --rest 0 -r 12 press | values)" 0.5 1e-4
	near "$(pinscreen --pins 1x1 --heights --remanence 0 -r 0:1 press | values)" '1 0' 0
	near "$(pinscreen --pins 1x1 --heights --remanence inf -r 30 press | values)" 1 0
	near "$(repeat 12 pgmmake 1 1 1 | pinscreen --pins 1x1 --heights --remanence inf --develop 0.5 -r 11 | values)" 0.5 0.001
}

@test "a ripple travels at the lattice's wave speed" {
	local case

	pgmmake 1 1 40 | pnmpad -black -right 199 | pamfunc -multiplier 0.8 >edge.pgm
	for case in 'rectangular 2 1' 'rectangular 4 1' 'rectangular 8 3' 'hexagonal 6 1.5'; do
		read -r lattice links factor <<<"$case"
		near "$(repeat 24 cat edge.pgm | pinscreen --pins 200x40 --lattice "$lattice" --links "$links" --heights --rest 0.2 --stiffness 0 --viscosity 0 \
			--link-stiffness 6400 -r 23 | pamcut -top 20 -height 1 | values | awk '$1 > 0.4 { front = NR } END { print front }')" "$(calculate "80 * sqrt($factor)")" 3
	done
}

@test "no setting is unstable" {
	local options

	{ pgmnoise -randomseed 2 16 16 && repeat 20 pgmmake 0 16 16; } >press
	for options in '--link-stiffness 1e12 --mass 1e-12' '--link-viscosity 1e12' '--stiffness 1e12 --viscosity 0 --link-stiffness 1e6' \
		'--stiffness 0 --viscosity 0 --link-stiffness 1e5' '--viscosity 1e12 --mass 1e-12' '--remanence 1e-30 --link-viscosity 9'; do
		# shellcheck disable=SC2086 # they are several words
		pinscreen -q --pins 16x16 --heights --rest 0.5 $options press -r 0:20:20 | values |
			awk '{ sum[int((NR - 1) / 256)] += ($1 - 0.5) ^ 2 } END { print sum[0], sum[1]; exit sum[1] > 1.05 * sum[0] }'
	done
	refuses 0 'too stiff to follow' pinscreen --link-stiffness 1e12 -o out.pgm press
}

@test "a screen of the scene's is pressed to a ball's underside, and right in by what goes through it" {
	scene 'screen s size=1 length=0.5 rot=-90,0,0' 'plane floor' 'sphere b radius=0.3 pos=0,0.4,0' >s
	near "$(pinscreen --pins 5x1 --lattice rectangular --heights s | values)" "0 $(calculate '0.2 + sqrt(0.05) * 2') 0.8 $(calculate '0.2 + sqrt(0.05) * 2') 0" 0.002
	near "$(scene 'screen s size=3,1' 'box through size=0.5,1,4 pos=-1,0,0' 'box under size=0.5 pos=0,0,-1' \
		'mesh sheet vertices=0.6,-1,0.05,2,-1,0.05,0.6,2,0.05 faces=0,1,2' | pinscreen --pins 3x1 --lattice rectangular --heights | values)" '1 0 0.75' 0.001
	[[ $(pinscreen s | pamfile) == *'720 by 720'* ]]
}

@test "what stands on the plate presses, a floor under it does not, and no marker hides another" {
	pressed() { scene "$@" | pinscreen --pins 1x1 --lattice rectangular --heights | values; }
	near "$(pressed 'screen s rot=-90,0,0' 'box a size=0.4 pos=0,0.2,0')" 1 0.001
	near "$(pressed 'screen s' 'box a size=0.4 pos=0,0,0.2' 'box b size=0.4 pos=0,0,0.6')" 1 0.001
	near "$(pressed 'screen s' 'box floor size=1 pos=0,0,-0.5' 'box a size=0.4 pos=0,0,0.3')" 0.5 0.001
	near "$(pressed 'screen s' 'box a size=0.5' 'box b size=0.6,0.6,0.1 pos=0,0,-0.15')" 1 0
	near "$(pressed 'screen s' 'box a size=0.5' 'sphere b radius=0.05 pos=0,0,0.15')" 1 0
	near "$(pressed 'screen s' 'particles p points=0,0,0,0,0,-0.4,0,0,0.4 radius=0.3 simulated=1')" 1 0
	near "$(pressed 'screen s' 'mesh under vertices=-2,-1,-1,0,2,-1,2,-1,-1 faces=0,1,2' 'box a size=0.4 pos=0,0,0.3')" 0.5 0.001
}

@test "a screen that cannot be black keeps the order of dark greys, and what surprises is warned of" {
	pgmramp -lr 256 64 | pinscreen --tones --diameter 0.1 --grain 0 >thin.pgm 2>said
	grep -q 'never darker than' said
	[[ $(calculate "($(mean 64 0 32 64 <thin.pgm) > $(mean 0 0 32 64 <thin.pgm) + 0.02)") == 1 ]]
	[[ -z $(pgmramp -lr 256 64 | pinscreen --tones 2>&1 >/dev/null) ]]
	[[ $(scene 'screen s size=1' 'sphere a' | pinscreen -s 48x27 2>&1 >/dev/null) == *'27x27 has its shape'* ]]
	[[ $(scene 'screen s' 'sphere a' | pinscreen --depth 1,2 2>&1 >/dev/null) == *'--depth is ignored'* ]]
	[[ $(scene 'node a' | pinscreen -s 48x27 2>&1 >/dev/null) == *'no shapes'* ]]
}

@test "through a camera, spheres, particles, masses and meshes press by their depth, as in a G-buffer" {
	scene 'camera c pos=0,0,10 projection=orthographic height=1' 'sphere a radius=0.25 pos=-1.5,0,1' 'particles p points=-0.5,0,0.75 radius=0.25 simulated=1' \
		'mass m radius=0.25 pos=0.5,0,0.5 simulated=1' 'mesh t vertices=1,-1,0.5,3,-1,0.5,1,2,0.5 faces=0,1,2' >s
	near "$(pinscreen -s 4x1 --pins 4x1 --lattice rectangular --depth 8.75,9.75 --heights s | values)" '1 0.75 0.5 0.25' 0.005
	near "$(trace -s 4x1 --format gbuffer s | pinscreen --pins 4x1 --lattice rectangular --depth 8.75,9.75 --heights | values | sed 2d)" '1 0.5 0.25' 0.005
	near "$(pinscreen -s 4x1 --pins 4x1 --lattice rectangular --heights s | values | sed -n '1p;4p')" '1 0.3' 0.005
}

@test "a cut clears the screen; tags, -r and threads are true" {
	scene 'clip fps=10 frames=3' 'screen s' 'box b' 'frame 0' end 'frame 1' 'set b visible=0' end 'frame 2 cut=1' end >s
	near "$(pinscreen --pins 1x1 --heights --remanence inf s | values)" '1 1 0' 0
	animate "$EXAMPLES/ball.scene" >s
	pinscreen -s 160x90 --preset water -j 1 s -o 'f%d.pgm'
	pinscreen -s 160x90 --preset water -j 3 -r 7:9 s >some
	grep -aq 'frame=7 left=2 fps=' some
	cmp <(tail -c 14400 some) <(tail -c 14400 f9.pgm)
	near "$(PEGBAR_SIMD=baseline pinscreen -s 160x90 --preset water -r 9 s | pamarith -difference - f9.pgm | mean)" 0 0.002
	[[ $(pinscreen --pins 4x3 --scene -r 2:3 s | probe --vertices -n pins -r 3 | grep -c pins) -ge 12 ]]
}

@test "bad sizes and coefficients are refused with their range" {
	pgmmake 1 4 4 >in.pgm
	refuses 2 '--pins wants' pinscreen --pins 0x5 in.pgm
	refuses 2 'from 1 to 67108864 pins' pinscreen --pins 16000x16000 in.pgm
	refuses 2 'seconds from 0 to 1000000, or inf' pinscreen --remanence -1 in.pgm
	refuses 2 '--stiffness wants a number from 0' pinscreen --stiffness -1 in.pgm
	refuses 2 '--mass wants a number from 1e-12' pinscreen --mass 0 in.pgm
	refuses 2 '0, 2 or 6' pinscreen --links 4 in.pgm
	refuses 2 'a length from 0 to 12' pinscreen --light 10,13 in.pgm
	refuses 2 'NEAR,FAR, rising' pinscreen --depth 3,2 in.pgm
	refuses 2 'NEAR,FAR, rising' pinscreen --depth 1,1.00000001 in.pgm
	refuses 2 'cannot develop' pinscreen --develop 5 --remanence 0 in.pgm
	refuses 2 'from 1 to 4194304 pins' pinscreen --pins 8192x8192 --scene in.pgm
	refuses 2 'not both' pinscreen --remanence 1 --stiffness 3 in.pgm
	refuses 1 'in.pgm: it has no depth' pinscreen --marker depth in.pgm
	refuses 1 'empty' pinscreen </dev/null
	refuses 1 'scaled to nothing' pinscreen <(scene 'screen s scale=1,1,0')
}
