#!/usr/bin/env bats
# How trace draws clouds, and how probe lists them.
# shellcheck disable=SC2086,SC2154 # a mode is several words; bats sets stderr

load support
load scene_support
load picture_support

DRAWINGS=(points billboards spheres metaballs instances)
MODES=(direct 'path --samples 4' cel flat wireframe)
WHITE='light sky type=sky color=1'
DARK='light sky type=sky color=0'
SET=('camera eye pos=0,1.5,3 look=0,0,0' 'light sun dir=-1,-2,-1' 'light sky type=sky color=0.2'
	'plane floor pos=0,-0.5,0')
CLOUD='particles c simulated=1'
PUFFS="$CLOUD draw=billboards radius=0.3 ragged=0"

# everything: a moving cloud of each drawing, with ramps, before a mirror.
everything() {
	local i

	scene "${SET[@]}" 'box brick size=0.2 visible=0' 'material chrome metallic=1 roughness=0' \
		'box mirror size=4,2,0.1 pos=0,0,-1 material=chrome'
	for i in "${!DRAWINGS[@]}"; do
		scene "particles c$i simulated=1 draw=${DRAWINGS[i]} of=brick pos=0.${i}9,0,0 radius=0.15 \\" \
			'points=-1,0,0,0,0.3,0,0,0,1 ages=0,0.5,1 opacities=1,0.5 glows=0,1 colors=1,0,0,0,1,1 vary=0.3'
	done
	scene 'frame 0' end 'frame 1' 'set c'{0..4}' points=-1,0.2,0,0,0.4,0,0.3,0,1' end
}

@test "a cloud of spheres is the picture of so many sphere records" {
	local mode

	scene "${SET[@]}" >bare
	scene "${SET[@]}" 'material m color=0.9,0.4,0.2' \
		"$CLOUD material=m pos=0,0.1,0 scale=2 radius=0.2 points=-0.3,0,0,0.2,0,0.1,0,0.2,-0.3 \\" \
		'ages=0,0.5,1 sizes=1,0.5' >cloud
	scene "${SET[@]}" 'material m color=0.9,0.4,0.2' 'sphere a material=m radius=0.4 pos=-0.6,0.1,0' \
		'sphere b material=m radius=0.3 pos=0.4,0.1,0.2' 'sphere c material=m radius=0.2 pos=0,0.5,-0.6' >records
	for mode in 'direct --samples 16' 'path --samples 64' 'flat --samples 4'; do
		near "$(apart <(pixels --mode $mode cloud) <(pixels --mode $mode records))" 0 0.001
	done
	exceeds "$(apart <(pixels cloud) <(pixels bare))" 0.02
}

@test "a cloud of instances is the picture of so many instance records" {
	local mode toy=('node toy visible=0' 'box body parent=toy size=0.6,0.2,0.3' 'sphere nose parent=toy radius=0.15 pos=0,0.1,0.3')

	scene "${SET[@]}" "${toy[@]}" "$CLOUD of=toy points=-0.5,0,0,0.5,0,0 ages=0,1 sizes=1,1.5 \\" \
		'turns=1,0,0,0,0.9486833,0,0.31622777,0' >turned
	sed 's/^turns=.*/velocities=0,0,2,3,0,4/' turned >heading
	scene "${SET[@]}" "${toy[@]}" 'instance a of=toy pos=-0.5,0,0' \
		'instance b of=toy pos=0.5,0,0 scale=1.5 rot=0,36.8699,0' >records
	for mode in 'direct --samples 4' 'path --samples 8' cel; do
		pixels --mode $mode records >wanted
		near "$(apart <(pixels --mode $mode turned) wanted) $(apart <(pixels --mode $mode heading) wanted)" '0 0' 0.001
	done
}

@test "a lone metaball has its radius, and two that are close join" {
	scene "$FRONT" "$CLOUD draw=metaballs radius=0.5 points=0,0,0" >one
	near "$(geometry one | middle | cut -d ' ' -f 2)" 4.5 0.03
	scene "$FRONT" "$CLOUD draw=metaballs radius=0.2 points=-0.25,0,0,0.25,0,0" >two
	near "$(geometry two | middle | cut -d ' ' -f 2)" 4.85 0.15
	exceeds "$(sed s/metaballs/spheres/ two | geometry | middle | cut -d ' ' -f 2)" 1e30
}

@test "the opacity of billboards compounds, in colour and in alpha" {
	local mode

	scene "$FRONT" "$WHITE" "$PUFFS colors=0,0,0 opacities=0.3 points=0,0,0,0,0,1,0,0,-1" >s
	for mode in "${MODES[@]}"; do
		near "$(pixels --mode $mode s | middle)" '0.343 0.343 0.343' 0.01
		near "$(geometry --alpha --mode $mode s | middle | cut -d ' ' -f 1)" 0.657 0.01
	done
}

@test "a billboard hides as much as a disc of its radius, and a point as much as a pixel" {
	scene "$FRONT" "$PUFFS opacities=0.5 points=0.1,0.2,0" >s
	near "$(geometry --alpha s | total)" "$(awk -v r=0.3 -v n=$SIDE 'BEGIN { print 0.5 * 3.14159 * (r * n / 2) ^ 2 }')" 0.2
	for z in 3 -40; do
		scene 'camera eye pos=0,0,5' "$CLOUD draw=points points=0.01,0.02,$z" >s
		near "$(geometry --alpha s | total)" 1 0.05
	done
}

@test "billboards are drawn in order of depth, within a cloud and between clouds" {
	local keys='colors=1,0,0,0,0,1 glows=1 opacities=0.5' order

	# Each glows 1 and lets half by. What one scatters of the other's light is of no colour.
	for order in 'points=0,0,2,0,0,-2 ages=0,1' 'points=0,0,-2,0,0,2 ages=1,0'; do
		near "$(scene "$FRONT" "$DARK" "$PUFFS $keys $order" | pixels | middle)" '1 0 0.5' 0.01
	done
	scene "$FRONT" "$DARK" "$PUFFS $keys points=0,0,-2 ages=0" "${PUFFS/ c / d } $keys points=0,0,2 ages=1" >s
	near "$(pixels s | middle)" '0.5 0 1' 0.01
}

@test "a solid hides the billboards behind it, and half of one that it cuts" {
	local mode

	scene "$FRONT" "$DARK" 'material black color=0 specular=0' 'box wall size=3,3,1 pos=0,0,-0.5 material=black' \
		"$PUFFS colors=1,0,0,0,1,0,0,0,1 glows=1 points=0,0,2,0,0,0,0,0,-3 ages=0,0.5,1" >s
	for mode in "${MODES[@]:0:4}"; do
		near "$(pixels --mode $mode s | middle)" '1 0.5 0' 0.02
	done
}

@test "glows add, and hide nothing" {
	scene "$FRONT" 'light sky type=sky color=0.25' "$PUFFS colors=1,0.5,0 glows=2 points=0,0,0,0,0,1,0,0,2" >s
	near "$(pixels s | middle) $(pixels --mode path s | middle)" '6.25 3.25 0.25  6.25 3.25 0.25' 0.1
}

@test "a glowing billboard lights a floor as a ball of its radius would" {
	local mode

	# A ball of radius r and radiance L at a height h gives a white floor L (r / h)^2.
	scene 'camera eye pos=0,0.5,0 rot=-90,0,0 fov=1' "$DARK" 'material white color=1 specular=0' \
		'plane floor material=white' "$PUFFS colors=1,1,1 glows=100 points=0,3,0" >s
	for mode in direct 'path --samples 32'; do
		near "$(pixels --mode $mode s | mean)" 1 0.1
	done
}

@test "paths find the light of a long glowing cloud, near it and far from it" {
	local height

	# A row of such balls, 0.1 apart from -2 to 2, gives the sum of L r^2 cos / d^2.
	for height in 0.5 1 2 6; do
		scene 'camera eye pos=0,0.05,0 rot=-90,0,0 fov=1' "$DARK" 'material white color=1 specular=0' \
			'plane floor material=white' "$CLOUD draw=billboards radius=0.1 colors=1,1,1 glows=10 \\" \
			"points=$(seq -s , -f "%g,$height,0" -2 0.1 2.01)" >s
		near "$(pixels --mode path --samples 32 s | mean |
			awk -v h="$height" '{ print $1 / (4.1 / (h * sqrt(2.05 ^ 2 + h ^ 2))) }')" 1 0.07
	done
}

@test "a cloud that is another's instance takes that one's colours too" {
	local drawing

	for drawing in "${DRAWINGS[@]:1}"; do
		scene "$FRONT" "$DARK" 'sphere ball radius=0.3 visible=0' "$CLOUD of=inner points=0,0,0 colors=1,0,1" \
			"particles inner simulated=1 visible=0 draw=$drawing of=ball radius=0.3 ragged=0 points=0,0,0 colors=1,1,0 glows=2" >s
		near "$(pixels --mode path --samples 1 --bounces 0 s | middle)" '2 0 0' 0.2
	done
}

@test "billboards cast shadows, and show in a mirror with the light that they have" {
	local mode

	scene 'camera eye pos=0,1,0 rot=-90,0,0 projection=orthographic height=3' 'material white color=1 specular=0' \
		'light sun dir=0,-1,0 softness=0' 'plane floor material=white' \
		"$PUFFS colors=0,0,0 opacities=0.2 points=0,3,0" >shadow
	scene "$FRONT" "$DARK" 'material chrome color=1 metallic=1 roughness=0' \
		'box mirror size=9,9,0.1 material=chrome' "$PUFFS colors=1,1,1 glows=1 points=0,0,7" >mirror
	# Both are as for a disc of its radius. A lone puff spans so few steps of a ray that it is a tenth out.
	for mode in direct 'path --samples 8'; do
		near "$(pixels --mode $mode shadow | mean | awk '{ print (1 - $1) * 9 }')" 0.05655 0.008
		near "$(pixels --mode $mode mirror | mean | awk '{ print $1 * 4 }')" 0.2827 0.04
	done
}

@test "a picture on a billboard is upright, and twice its radius across" {
	echo 'P3 2 2 255  255 0 0  0 255 0  0 0 255  0 0 0' >card.ppm
	scene "$FRONT" "$DARK" 'texture card file=card.ppm smooth=0' 'material m color=1 texture=card' \
		"$CLOUD draw=billboards radius=0.48 material=m glows=1 points=0,0,0" | pixels >seen
	near "$(middle $((3 * SIDE - 3)) <seen) $(middle $((3 * SIDE + 3)) <seen) $(middle $((-3 * SIDE - 3)) <seen)" \
		'1 0 0  0 1 0  0 0 1' 0.01
	near "$(total <seen)" 36 1
}

@test "ramps run evenly over age, and hold beyond its ends" {
	local drawing

	for drawing in "${DRAWINGS[@]:1}"; do
		scene "$FRONT" "$DARK" 'material m color=1 specular=0' 'sphere ball radius=0.15 visible=0' \
			"$CLOUD draw=$drawing of=ball material=m radius=0.15 ragged=0 points=-0.8,0,0,0,0,0,0.8,0,0 \\" \
			'ages=-1,0.25,7 colors=1,0,0,0,1,0,0,0,1 glows=1,3' | pixels --samples 1 --mode path --bounces 0 >seen
		near "$(middle -10 <seen) $(middle <seen) $(middle 10 <seen)" '1 0 0  0.75 0.75 0  0 0 3' 0.15
	done
	scene "$FRONT" "$CLOUD radius=0.5 points=0,0,0 ages=0.75 sizes=0,2,1" >s
	near "$(geometry s | middle | cut -d ' ' -f 2)" 4.25 1e-5
}

@test "a sheer sphere lets by what a sheer sphere record does" {
	scene "$FRONT" "$WHITE" 'material m color=0 specular=0' "$CLOUD material=m radius=3 points=0,0,0 opacities=0.5" >s
	near "$(pixels s | mean) $(pixels --mode path --samples 16 s | mean)" '0.25 0.25' 0.01
}

@test "a point keeps its variation by its id, whatever the order" {
	local drawing

	for drawing in "${DRAWINGS[@]}"; do
		scene "${SET[@]}" 'box brick size=0.4 visible=0' \
			"$CLOUD draw=$drawing of=brick radius=0.25 vary=0.6 vary-color=1 vary-roll=1 \\" >start
		{ cat start && echo 'points=-0.7,0,0,0.7,0,0 ids=5,9'; } | pixels >first
		{ cat start && echo 'points=0.7,0,0,-0.7,0,0 ids=9,5'; } | pixels >swapped
		{ cat start && echo 'points=0.7,0,0,-0.7,0,0 ids=5,9'; } | pixels >others
		near "$(apart first swapped)" 0 1e-6
		exceeds "$(apart first others)" 1e-5
	done
}

@test "a G-buffer has each point's depth, and follows its id and its motion" {
	local drawing depth before

	for drawing in billboards spheres instances; do
		scene "$FRONT" 'sphere ball radius=0.2 visible=0' \
			"$CLOUD draw=$drawing of=ball radius=0.2 points=-0.32,0,1,0.64,0,0 ids=7,8" \
			'frame 0' end 'frame 1' 'set c points=0.64,0,0,0,0,1,-0.64,0,0 ids=8,7,9' end >s
		depth=$([[ $drawing == billboards ]] && echo 4 || echo 3.8)
		before=$(geometry -r 0 s | middle -4 | cut -d ' ' -f 3)
		geometry s >now
		near "$(middle <now | cut -d ' ' -f 2-)" "$depth $before -4 0" 1e-4
		near "$({ middle 8 <now && middle -8 <now; } | cut -d ' ' -f 4,5)" '0 0  0 0' 0
		same "$(cut -d ' ' -f 3 now | sort -u | wc -l)" 4
	done
	sed -i 's/draw=instances/draw=metaballs/; s/,0.64,0,0 ids=7,8/ ids=7/; s/^set c.*/set c points=0,0,1/' s
	near "$(geometry s | middle | cut -d ' ' -f 2,4,5)" '3.8 -4 0' 0.02
}

@test "motion blur moves a point's light half way back, and keeps its sum" {
	local drawing sharp

	for drawing in "${DRAWINGS[@]}"; do
		scene "$FRONT" "$DARK" 'sphere ball radius=0.2 visible=0' \
			"$CLOUD draw=$drawing of=ball radius=0.2 ragged=0 colors=1,1,1 glows=1 points=-0.4,0,0" \
			'frame 0' end 'frame 1' 'set c points=0.4,0,0' end >s
		sharp=$(pixels --samples 32 s | total)
		near "$(pixels --shutter 1 s | awk -v n=$SIDE -v sharp="$sharp" '
			{ sum += $1; moment += $1 * ((NR - 1) % n - (n - 1) / 2) * 2 / n }
			END { print sum / sharp, moment / sum }')" '1 0' 0.05
	done
}

@test "a streak trails behind by the velocity times its time" {
	scene "$FRONT" "$DARK" "$CLOUD draw=billboards radius=0.08 glows=1 points=0.4,0,0 velocities=4,0,0 streak=0.2" >s
	near "$(pixels s | awk -v n=$SIDE '{ x = ((NR - 1) % n - (n - 1) / 2) * 2 / n; sum += $1; a += $1 * x; b += $1 * x * x }
		END { print a / sum, sqrt(12 * b / sum - 3 * 0.32 ^ 2 / 10) }')" '0 0.8' 0.03
}

@test "every mode draws every drawing, with the same bytes at any -j and under -r" {
	local mode drawing

	everything >s
	for mode in "${MODES[@]}" 'path --samples 2 --denoise --spectral 4 --shutter 1' 'direct --samples 2 --projection cube'; do
		trace -s 48x34 --mode $mode -j 1 -o all%d.gbuffer s
		trace -s 48x34 --mode $mode -j 5 -r 1 -o one.gbuffer s
		cmp all1.gbuffer one.gbuffer
	done
	for mode in "${MODES[@]}"; do
		for drawing in "${DRAWINGS[@]}"; do
			scene "$FRONT" 'box brick visible=0' "$CLOUD draw=$drawing of=brick radius=0.3 points=0,0,0" >s
			exceeds "$(geometry --alpha --mode $mode s | middle | cut -d ' ' -f 1)" 0.3
		done
	done
}

@test "an empty, hidden or shrunken cloud leaves the picture as it was" {
	local drawing keys

	scene "${SET[@]}" 'box brick visible=0' >bare
	pixels bare >wanted
	for drawing in "${DRAWINGS[@]}"; do
		for keys in 'points=""' 'points=0,0,0 visible=0' 'points=0,0,0 sizes=0'; do
			scene "$CLOUD draw=$drawing of=brick $keys" | cat bare - | pixels >seen
			near "$(apart wanted seen)" 0 1e-6
		done
	done
}

@test "extreme clouds give finite pictures" {
	local drawing keys mode frame=0

	scene "${SET[@]}" 'box brick visible=0' >s
	for drawing in "${DRAWINGS[@]}"; do
		for keys in 'points=0,0,0,0,0,0 ids=3,3' 'points=0,1.5,3 radius=1e12' 'points=0,0,0 radius=1e-30' \
			'points=0,0,0 radius=0' 'points=0,0,0 scale=0' 'points=1e12,0,0,-1e12,0,0 glows=1e6 colors=1e6,0,0' \
			'points=0,0,0 velocities=1e12,0,1e12 streak=100 turns=0,0,0,0'; do
			scene "frame $((frame++))" "$CLOUD draw=$drawing of=brick $keys" end "frame $((frame++))" 'drop c' end
		done
	done >>s
	for mode in direct 'path --samples 2' cel; do
		trace -q -s 8x8 --mode $mode --format pfm s -o 'f%02d.pfm'
		same "$(tail -qc 768 f*.pfm | od -An -v -w4 -tf4 | awk '/nan|inf|^ *-/ { bad++ } END { print NR, bad + 0 }')" "$((192 * frame)) 0"
	done
}

@test "without a camera, the whole cloud is in view" {
	scene "$CLOUD radius=1 points=100,0,0,106,0,0,103,5,0" | geometry | cut -d ' ' -f 3 | sort -u >ids
	same "$(wc -l <ids)" 4
}

@test "bad clouds are clear errors" {
	rejects 'three for each point' "$CLOUD points=0,0"
	rejects ids "$CLOUD points=0,0,0 ids=1,2"
	rejects ages "$CLOUD points=0,0,0 ages=1,0"
	rejects velocities "$CLOUD points=0,0,0 velocities=1"
	rejects turns "$CLOUD points=0,0,0 turns=1,0,0"
	rejects 'three for each colour' "$CLOUD colors=1,0"
	rejects 'opacities holds 2' "$CLOUD opacities=1,2"
	rejects 'sizes holds -1' "$CLOUD sizes=-1"
	rejects 'needs of=NAME' "$CLOUD draw=instances"
	rejects billboards "$CLOUD draw=smoke"
	scene 'node top' "$CLOUD parent=top of=top points=0,0,0" >loop
	refuses 1 'loop' trace -s 4x4 -o x.ppm loop
	scene "$CLOUD draw=metaballs points=0,0,0 ages=1 sizes=$(printf '0,%.0s' {1..200})1" >huge
	refuses 1 'particles "c"' trace -s 4x4 -o x.ppm huge
}

@test "probe lists a cloud's points in the world, by their ids" {
	scene "$CLOUD pos=1,0,0 scale=2 points=0,1,0,0,0,1 ids=4000000000,7" >s
	same "$(cells 3-6 --vertices s)" '4000000000 1 2 0 7 1 0 2'
}

@test "the sample is drawn without a warning" {
	run -0 --separate-stderr trace -s 32x18 -o out.ppm "$SAMPLES/scenes/version1-cloud.scene"
	[[ -z $stderr ]]
}
