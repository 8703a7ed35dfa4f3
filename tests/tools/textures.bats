#!/usr/bin/env bats
# Textures and vertex colours, as trace draws them.
# shellcheck disable=SC2154 # bats sets stderr

load support
load scene_support

# A square that just fills the view, lit so that a matte surface shows its own colour.
VIEW=('camera eye pos=0,0,1 fov=90' 'light sun dir=0,0,-1' 'material m color=1 specular=0 texture=t')
SQUARE='mesh q material=m vertices=-1,-1,0,1,-1,0,1,1,0,-1,1,0 faces=0,1,2,0,2,3'

# pixels SIZE RECORD...: the picture's samples, from the top left.
pixels() {
	scene "${@:2}" | trace -s "$1" --samples 1 | pamtopnm -plain | tail -n +4 | xargs
}

corners() {
	printf 'P3 2 2 255 255 0 0 0 255 0 0 0 255 60 120 180\n' >"$1"
}

@test "a picture comes back the right way up, in its own codes" {
	corners a.ppm
	near "$(pixels 2x2 "${VIEW[@]}" 'texture t file=a.ppm' "$SQUARE uvs=0,0,1,0,1,1,0,1")" \
		'255 0 0 0 255 0 0 0 255 60 120 180' 1
	near "$(pixels 2x2 "${VIEW[@]}" 'texture t file=a.ppm' 'box b material=m size=2 pos=0,0,-1')" \
		'255 0 0 0 255 0 0 0 255 60 120 180' 1
}

@test "beyond its edge a texture repeats, mirrors or clamps" {
	printf 'P2 2 1 255 0 255\n' >a.pgm
	row() {
		pixels 4x4 "${VIEW[@]}" "texture t file=a.pgm wrap=$1" "$SQUARE uvs=0,0,2,0,2,1,0,1" |
			cut -d' ' -f 1,4,7,10
	}
	near "$(row repeat) $(row mirror) $(row clamp)" '0 255 0 255 0 255 255 0 0 255 255 255' 1
}

@test "a fine pattern becomes its mean in linear light, head on and at a slant" {
	pbmmake -gray 250 250 | pnmtopng >fine.png
	near "$(pixels 3x1 "${VIEW[@]}" 'texture t file=fine.png' "$SQUARE scale=9 uvs=0,0,1,0,1,1,0,1")" \
		"$(printf '188 %.0s' {1..9})" 2
	near "$(pixels 2x2 'camera eye pos=0,1,0 look=0,0,-20 fov=1' 'light sun' "${VIEW[2]}" \
		'texture t file=fine.png' 'plane p material=m')" "$(printf '188 %.0s' {1..12})" 2
}

@test "vertex colours blend across a face" {
	near "$(pixels 1x1 "${VIEW[@]::2}" 'material m color=1 specular=0' \
		"$SQUARE colors=1,0,0,0,0,0,0,0,1,0,0,0")" '188 0 188' 1
}

@test "a stream holds its textures, wherever it goes" {
	mkdir models
	corners models/a.ppm
	scene "${VIEW[@]}" 'texture t file=a.ppm' "$SQUARE uvs=0,0,1,0,1,1,0,1" >models/s
	trace -s 8x8 models/s >first
	animate models/s >saved
	rm -r models
	trace -s 8x8 saved | cmp - first
}

@test "a missing or broken texture warns once and is grey" {
	echo words >broken.png
	for file in missing.png broken.png; do
		scene "${VIEW[@]}" "texture t file=$file" "$SQUARE uvs=0,0,1,0,1,1,0,1" 'frame 0' end 'frame 1' end >s
		run --separate-stderr trace -s 1x1 -o out.ppm s
		[[ $status == 0 && ${#stderr_lines[@]} == 1 && $stderr == *"s:4: "*grey* ]]
		same "$(tail -c 3 out.ppm | od -An -tu1 | xargs)" '188 188 188'
	done
}

@test "a deformed frame has the same pixels under -r as in the whole run" {
	corners a.ppm
	scene 'texture t file=a.ppm' 'material m texture=t' 'joint a' 'joint b parent=a pos=0,0.5,0' \
		'capsule c material=m' 'skin s parent=c root=a' 'twist w parent=c' 'clip frames=4' \
		'key b time=0 rot=0,0,0' 'key b time=0.1 rot=0,0,70' 'key w time=0 angle=0' 'key w time=0.2 angle=90' |
		animate >s
	cmp <(trace -s 40x40 s | tail -c 4800) <(trace -s 40x40 -r 3 -j 1 s | tail -c 4800)
}
