#!/usr/bin/env bats
# Frames of reused imagery, against those of trace.
# shellcheck disable=SC2154,SC2016 # bats sets stderr, and the quoted $ are awk's

load support
load picture_support

METHODS=(sprites hierarchy priority layers)
SIZE=(-s 160x90)

# Houses on a lawn, a hill that is half buried, and a tree that is partly in a house.
town() {
	cat <<-EOF
		light sun dir=0.6,-0.8,-0.4
		light sky type=sky color=0.3,0.35,0.45
		material grass color=0.3,0.45,0.2
		material brick color=0.7,0.35,0.25
		plane fields material=grass
		box square size=120,1.5,120 pos=0,0,-60
		sphere hill radius=40 pos=30,-25,-190 material=grass
		sphere tree radius=3 pos=-6,5,-38 material=grass
	EOF
	for ((i = 0; i < 30; i++)); do
		echo "box house$i size=7,$((10 + i * 7 % 9)),7 pos=$((i % 6 * 18 - 45)),2,$((-40 - (i - i % 6) * 17 / 6)) material=brick"
	done
}

# clip RECORD...: 16 frames of the town with these, as clip.scene, and trace's as truth.ppm.
clip() {
	{ town && printf '%s\n' 'camera eye pos=0,25,20 rot=-15,0,0 fov=40' "$@"; } |
		animate --fps 15 --frames 16 >clip.scene
	trace "${SIZE[@]}" clip.scene >truth.ppm
}

flight() {
	clip 'key eye time=0 pos=0,25,20 rot=-15,0,0 interp=linear' 'key eye time=1 pos=2,24,12 rot=-15,-12,0' "$@"
}

BALLOON=('material silk color=0.8,0.1,0.1 roughness=0.3' 'sphere balloon radius=4 material=silk'
	'key balloon time=0 pos=-14,12,-18 interp=linear' 'key balloon time=1 pos=-6,13,-18')

# worst OPTION...: the decibels of the frame that is furthest from trace's.
worst() {
	impostor "${SIZE[@]}" --stats stats "$@" clip.scene | pamsplit -quiet - ours%d.ppm
	pamsplit -quiet truth.ppm truth%d.ppm
	for ((i = 0; i < 16; i++)); do
		pnmpsnr -rgb -machine -max 99 "truth$i.ppm" "ours$i.ppm" | tr ' ' '\n'
	done | sort -g | sed -n 1p
}

# column NAME [FIRST]: the mean of a column of the statistics, from frame 2 or that one.
column() {
	awk -F '\t' -v name="$1" -v first="${2:-2}" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
		NR > 1 && $1 >= first { sum += $at[name]; n++ } END { print sum / n }' stats
}

@test "every method follows a flight, within its tolerance, and reuses most of it" {
	flight
	for method in "${METHODS[@]}"; do
		exceeds "$(worst --method "$method")" 31
		exceeds "$(column reused)" 0.5
		awk 'NR > 1 && $6 > 0.5 { exit 1 }' stats
	done
	exceeds $((160 * 90)) "$(column rays)"
}

@test "a wider tolerance traces less, and strays further" {
	flight
	tight=$(worst --tolerance 0.2) rays=$(column rays 1)
	exceeds "$tight" "$(worst --tolerance 3)"
	exceeds "$rays" "$(column rays 1)"
}

@test "sprites hold by either measure, and Schaufler's is the stricter" {
	flight
	exceeds "$(worst --method sprites)" 31
	made=$(column new)
	exceeds "$(worst --method sprites --measure schaufler)" 31
	exceeds "$(column new)" "$made"
}

@test "six views serve a whole flight when the tolerance allows" {
	flight
	exceeds "$(worst --method sprites --six)" 31
	usual=$(worst --method sprites --tolerance 20)
	six=$(worst --method sprites --six --tolerance 20)
	exceeds "$six" 17
	[[ $six != "$usual" ]]
	exceeds "$(column reused)" 0.8
}

@test "a turn of the head traces nothing new" {
	clip 'key eye time=0 rot=-15,0,0 interp=linear' 'key eye time=1 rot=10,-150,0'
	exceeds "$(worst --method priority --ahead)" 31
	near "$(column rays) $(column reused)" "0 1" 0.001
}

@test "a scene at rest is traced for two frames, and then not at all" {
	clip
	exceeds "$(worst)" 45
	near "$(column rays)" 0 0
}

@test "what moves is renewed with its shadow, by every method" {
	clip "${BALLOON[@]}"
	for method in "${METHODS[@]}"; do
		exceeds "$(worst --method "$method")" 34
		exceeds "$(column reused)" 0.8
	done
	flight "${BALLOON[@]}"
	for method in "${METHODS[@]}"; do
		exceeds "$(worst --method "$method")" 31
	done
}

@test "what comes, goes or changes colour is renewed" {
	clip 'key house2 time=0 visible=1' 'key house2 time=0.3 visible=0' 'key house2 time=0.6 visible=1' \
		'material paint' 'key paint time=0 color=1,1,0' 'key paint time=1 color=0,0,1' \
		'box shed size=9 pos=12,4,-20 material=paint'
	for method in "${METHODS[@]}"; do
		exceeds "$(worst --method "$method")" 34
	done
}

@test "what moves is renewed in a mirror, behind glass or gauze, and in the shadow of a near lamp" {
	for screen in 'metallic=1 roughness=0' 'transmission=1 roughness=0' opacity=0.4; do
		z=$([[ $screen == m* ]] && echo -26 || echo -8)
		clip "${BALLOON[@]}" "material screen $screen" "box pane size=40,30,0.1 pos=-5,15,$z material=screen"
		for method in "${METHODS[@]}"; do
			exceeds "$(worst --method "$method")" 33
		done
	done
	flight 'light bulb pos=0,24,-30 power=300' 'sphere moth radius=0.4' 'key moth time=0 pos=-1,23,-30' 'key moth time=1 pos=1,23,-31'
	for method in "${METHODS[@]}"; do
		exceeds "$(worst --method "$method")" 31
	done
}

@test "a glaring lamp gets no black ring" {
	printf '%s\n' 'light sky type=sky color=0.3' 'material glow emit=200' 'sphere lamp pos=0,0,-40 material=glow' \
		'camera eye' 'key eye time=0 pos=0,0,0 interp=linear' 'key eye time=1 pos=1,0.3,0' | animate >clip.scene
	for method in "${METHODS[@]}"; do
		exceeds "$(impostor "${SIZE[@]}" --method "$method" --format pgm clip.scene | pampick -quiet 9 | pamsumm -min -brief)" 140
	done
}

@test "a sun that turns with the camera earns a warning" {
	printf '%s\n' 'box b pos=0,0,-9' 'camera eye' 'drive eye rot="0, 20 * t, 0"' | animate --frames 9 >clip.scene
	[[ $(impostor -s 16x9 -o out.ppm clip.scene 2>&1) == *'9 of 9 frames were traced whole'* ]]
}

@test "a change of light, or a cut, is traced whole" {
	flight 'key sun time=0 power=1 interp=step' 'key sun time=0.4 power=0.3'
	exceeds "$(worst)" 31
	cmp ours6.ppm truth6.ppm
	printf '%s\n' 'frame 16 cut=1' 'set eye pos=40,9,-10' end >>clip.scene
	cmp <(impostor "${SIZE[@]}" clip.scene | tail -c 43200) <(trace "${SIZE[@]}" -r 16 clip.scene | tail -c 43200)
}

@test "a layer slides instead of being traced, and passes behind scenery" {
	clip "${BALLOON[@]}"
	worst --method hierarchy
	rays=$(column rays)
	worst --method layers
	exceeds "$rays" "$(column rays)"
	clip 'sphere ball radius=4' 'key ball time=0 pos=-22,14,-48 interp=linear' 'key ball time=1 pos=4,14,-48'
	exceeds "$(worst --method layers)" 34
}

@test "a budget bounds the rays of layers, and a larger one buys a better picture" {
	clip "${BALLOON[@]}"
	poor=$(worst --method layers --budget 1)
	near "$(column rays 4)" 0 0
	exceeds "$(worst --method layers --budget 5000)" "$poor"
	awk 'NR > 5 && $4 > 5000 { exit 1 }' stats
}

@test "the tint goes from red to blue with age" {
	echo 'light sky type=sky color=1' | animate --frames 40 | impostor -q -s 8x8 --tint >tinted.ppm
	pamsplit -quiet tinted.ppm frame%d.ppm
	read -r red _ blue < <(tail -c 3 frame1.ppm | od -An -tu1)
	((red > 2 * blue))
	read -r red _ blue < <(tail -c 3 frame39.ppm | od -An -tu1)
	((blue > 2 * red))
}

@test "path tracing is reused too" {
	flight
	trace "${SIZE[@]}" --mode path --samples 16 --bounces 1 clip.scene >truth.ppm
	exceeds "$(worst --mode path --samples 16 --bounces 1)" 29
	exceeds "$(column reused)" 0.5
}

@test "any number of threads gives the same bytes" {
	flight "${BALLOON[@]}"
	for method in "${METHODS[@]}"; do
		cmp <(impostor "${SIZE[@]}" --method "$method" --threads 1 clip.scene) \
			<(impostor "${SIZE[@]}" --method "$method" --threads 5 clip.scene)
	done
}

@test "what cannot be reused gives trace's own frames, and one warning" {
	flight
	for options in '--mode cel' '--format gbuffer' '--projection cylindrical' '--shutter 0.5'; do
		read -ra words <<<"-s 48x27 -r 0:3 $options"
		impostor "${words[@]}" clip.scene 2>log | cmp - <(trace "${words[@]}" clip.scene)
		[[ $(grep -c 'nothing can be reused' log) == 1 ]]
	done
}

@test "tiny pictures, no shapes, and an eye inside things are no trouble" {
	flight "${BALLOON[@]}" 'box room size=3 pos=1,25,16'
	for method in "${METHODS[@]}"; do
		for size in 1x1 17x3; do
			[[ $(impostor -s $size --method "$method" clip.scene | pamfile -count) == *'16 images' ]]
		done
		echo 'camera eye pos=0,0,1' | animate --frames 3 >empty.scene
		cmp <(impostor -q -s 9x9 --method "$method" empty.scene) <(trace -q -s 9x9 empty.scene)
	done
}

@test "options that do not go together are refused" {
	refuses 2 'for --method sprites' impostor --six /dev/null
	refuses 2 'for --method layers' impostor --budget 100 /dev/null
	refuses 2 '0.01' impostor --tolerance 0 /dev/null
	echo 'sphere ball' >ball.scene
	refuses 1 'missing/stats' impostor -s 8x8 --stats missing/stats -o ball.ppm ball.scene
}
