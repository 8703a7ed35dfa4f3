#!/usr/bin/env bats
# The sheen and the translucency of cloth.
# shellcheck disable=SC2086 # a mode is several words

load support
load scene_support
load picture_support

MODES=(direct 'path --samples 32')

# furnace KEYS: a ball that fills the view, under an even white sky.
furnace() {
	scene 'camera eye pos=0,0,5 projection=orthographic height=1.41' 'light sky type=sky color=1' \
		"material m specular=0 $1" 'sphere ball radius=1 material=m'
}

# sheet SUN KEYS: a square that faces the camera, lit along z.
sheet() {
	scene "$FRONT" "light sun dir=0,0,$1 softness=0" "material m specular=0 $2" \
		'mesh sheet vertices=-9,-9,0,9,-9,0,9,9,0,-9,9,0 faces=0,1,2,0,2,3 material=m'
}

@test "white cloth vanishes in a white furnace, whatever its sheen" {
	local mode roughness

	for mode in "${MODES[@]}"; do
		for roughness in 0 0.5 1; do
			near "$(furnace "color=1 sheen=1 sheen-roughness=$roughness" | pixels --mode $mode | mean)" 1 0.015
		done
	done
	near "$(furnace 'color=1 sheen=1 translucency=0.4' | pixels --mode path --samples 32 --bounces 200 | mean)" 1 0.02
}

@test "black cloth shines in the colour of its sheen, most at its rim, and alike in both modes" {
	furnace 'color=0 sheen=1,0.5,0' >s
	pixels s >quick
	pixels --mode path --samples 64 s >traced
	near "$(mean <quick)" "$(mean <traced)" 0.005
	exceeds "$(middle 12 <quick | cut -d ' ' -f 1)" "$(middle <quick | awk '{ print 2 * $1 }')"
	near "$(middle 12 <quick | awk '{ print $2 / $1, $3 }')" '0.5 0' 1e-4
	exceeds 1 "$(sort -g quick | awk 'END { print $1 }')"
}

@test "the sheen under one lamp is that of its formula" {
	local mode

	# The half vector is 30 degrees from the normal: (2 + 1) sin 30 / 8, times the lamp's cosine.
	for mode in "${MODES[@]}"; do
		near "$(sheet -1 'color=0 sheen=1 sheen-roughness=1' | sed 's/dir=0,0/dir=1.7320508,0/' |
			pixels --mode $mode | mean)" 0.09375 0.002
	done
}

@test "a translucent sheet shows its share of the light from behind, and the rest from before" {
	local mode

	for mode in "${MODES[@]}"; do
		near "$(sheet 1 'color=0.8 translucency=0.25' | pixels --mode $mode | mean)" 0.2 0.005
		near "$(sheet -1 'color=0.8 translucency=0.25' | pixels --mode $mode | mean)" 0.6 0.005
		near "$(sheet 1 'color=0.8' | pixels --mode $mode | mean)" 0 1e-6
	done
}

@test "a shadow cast on the back of a translucent sheet shows on its front" {
	local mode

	for mode in "${MODES[@]}"; do
		{ sheet 1 'color=1 translucency=0.5' && scene 'material black color=0 specular=0' \
			'box puppet size=0.5 pos=0,0,-3 material=black'; } | pixels --mode $mode >seen
		near "$(middle <seen) $(middle 9 <seen)" '0 0 0  0.5 0.5 0.5' 0.01
	done
}

@test "a sheet passes an even sky, and loses none of it" {
	local mode

	for mode in "${MODES[@]}"; do
		near "$(sheet 1 'color=1 translucency=0.7' | sed 's/^light.*/light sky type=sky color=1/' |
			pixels --mode $mode | mean)" 1 0.01
	done
}

@test "light comes through a cloth record as through a bare sheet" {
	local mode

	for mode in "${MODES[@]}"; do
		near "$(sheet 1 'color=0.8 translucency=0.25' |
			sed 's/^mesh.*/cloth sheet size=9,9 grid=4,4 simulated=1 material=m/' | pixels --mode $mode | mean)" 0.2 0.005
	done
}
