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

UVS=uvs=0,0,1,0,1,1,0,1
MATTE='material m color=1 specular=0'
GLOW='material m color=0 specular=0 emit-texture=t'

# linear SIZE RECORD...: the picture's linear samples, from the bottom left.
linear() {
	scene "${@:2}" | trace -s "$1" --samples 1 --format pfm | tail -n +4 | od -An -v -tf4 | xargs
}

# at X,Y,Z RECORD...: the colour of the point that is seen from there, toward z = 0.
at() {
	linear 1x1 "camera eye pos=$1 look=${1%,*},0 fov=0.01" "${@:2}"
}

# red X,Y,Z RECORD...
red() {
	at "$@" | cut -d ' ' -f 1
}

# rgba FILE WIDTH BYTES: a picture of one row.
rgba() {
	printf 'P7\nWIDTH %d\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n%b' "$2" "$3" >"$1"
}

# coordinates FILE: a picture whose red is its u and whose green is its v, from 0.125 to 0.875.
coordinates() {
	awk 'BEGIN {
		print "P3 4 4 8"
		for (i = 0; i < 16; i++)
			print 1 + i % 4 * 2, 7 - int(i / 4) * 2, 0
	}' | pamtopfm >"$1"
}

# spread: the mean and the standard deviation of the red in a list of samples.
spread() {
	awk '{ for (i = 1; i <= NF; i += 3) { n++; sum += $i; squares += $i * $i } }
		END { print sum / n, sqrt(squares / n - (sum / n) ^ 2 + 1e-9) }'
}

@test "alpha and a mask multiply opacity, cut out, or are ignored" {
	rgba a.pam 1 '\377\377\377\231'
	echo 'P2 1 1 2 1' >half.pgm
	shadow() {
		linear 1x1 'camera eye pos=0,0,-0.5 fov=1' 'light sun dir=0,0,-1 softness=0' 'texture t file=a.pam' \
			'texture h file=half.pgm' "material m $1" "$SQUARE $UVS" "${MATTE/ m / w }" \
			'box wall material=w pos=0,0,-2' | cut -d ' ' -f 1
	}
	near "$(shadow texture=t) $(shadow 'texture=t opacity=0.5') $(shadow opacity-texture=t)" '0.4 0.7 0.4' 1e-3
	near "$(shadow 'texture=t opacity-texture=h') $(shadow 'texture=t opacity-texture=t')" '0.7 0.4' 1e-3
	near "$(for cutoff in 0.7 0.5 0; do shadow "texture=t cutoff=$cutoff"; done)" '1 0 0' 1e-3
}

@test "a hidden colour does not bleed, and a cut-out from afar is solid where it is hit" {
	rgba a.pam 2 '\377\0\0\377\0\377\0\0'
	far() {
		linear 1x1 "${VIEW[@]::2}" "$MATTE texture=t cutoff=$1" 'texture t file=a.pam repeat=100 offset=0.25' \
			"$SQUARE $UVS"
	}
	near "$(far 0.9) $(far 0)" '1 0 0  0.5 0.5 0' 1e-3
}

@test "a picture of odd size shrinks to its true mean" {
	echo 'P2 5 3 1  1 0 0 0 0  0 0 0 0 0  0 0 0 1 1' >a.pgm
	near "$(linear 1x1 "${VIEW[@]}" 'texture t file=a.pgm repeat=99' "$SQUARE $UVS")" '0.2 0.2 0.2' 1e-3
}

@test "a glow keeps radiance above 1" {
	printf '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\310\144\024\210' >a.hdr
	near "$(at 0,0,1 'texture t file=a.hdr' "$GLOW emit=0.01" "$SQUARE $UVS")" '2 1 0.2' 0.01
}

@test "roughness is green and metal is blue, without a curve" {
	echo 'P3 1 1 10 1 5 8' >a.ppm
	shiny() {
		at 0,0,1 'light sun dir=0.2,0,-1' 'texture t file=a.ppm' "material m color=1,0.5,0 $1" "$SQUARE $UVS"
	}
	near "$(shiny 'roughness=0.8 metallic=1 roughness-texture=t metallic-texture=t')" \
		"$(shiny 'roughness=0.4 metallic=0.8')" 1e-3
}

@test "a normal map leans toward u and v, through mirrors and from behind" {
	echo 'P3 1 1 100 74 68 90' >a.ppm # the normal 0.48, 0.36, 0.8
	lit() {
		red "0,0,$1" "light sun dir=$2 softness=0" 'texture t file=a.ppm' "$MATTE normal-texture=t $4" "$SQUARE $3"
	}
	near "$(lit 1 -3,0,-4 $UVS) $(lit 1 0,-3,-4 $UVS)" '0.928 0.856' 2e-3
	near "$(lit 1 -3,0,-4 uvs=1,0,0,0,0,1,1,1) $(lit 1 0,-3,-4 uvs=1,0,0,0,0,1,1,1)" '0.352 0.856' 2e-3
	near "$(lit 1 -3,0,-4 "$UVS scale=-2,1,1") $(lit 1 0,-3,-4 "$UVS scale=-2,1,1")" '0.352 0.856' 2e-3
	near "$(lit -1 3,0,4 $UVS) $(lit 1 0,0,-1 $UVS normal-scale=2)" '0.928 0.5547' 2e-3
	near "$(lit 1 0,0,-1 uvs=0,0,0,0,0,0,0,0) $(lit 1 0,0,-1 $UVS normal-scale=1e6)" '1 0.05' 2e-3
}

@test "a ramp of heights is a slope, which scales with its shape" {
	echo 'P2 4 1 8 1 3 5 7' >a.pgm
	lit() {
		red "$1" 'light sun dir=3,0,-4 softness=0' 'texture t file=a.pgm wrap=clamp' "$MATTE bump-texture=t bump=1.5" \
			"$SQUARE $UVS $2"
	}
	near "$(lit 0,0,1) $(lit 0.9,0,1) $(lit 0.3,0,1 scale=3) $(lit 0,0,1 scale=-1,1,1)" '1 1 1 0.28' 2e-3
}

@test "an enlarged bump has no steps" {
	echo 'P2 4 1 1 0 1 0 0' >a.pgm
	linear 200x1 'camera eye pos=0,0,1 projection=orthographic height=0.0099' 'light sun dir=1,0,-1' \
		'texture t file=a.pgm smooth=0' "$MATTE bump-texture=t bump=0.3" "$SQUARE $UVS" >row
	near "$(awk '{ for (i = 4; i <= NF; i += 3) { d = ($i - $(i - 3)) ^ 2; most = d > most ? d : most } }
		END { print sqrt(most) }' row)" 0.005 0.003
}

@test "a solid bump is the slope of the grey that the texture shows" {
	local noise='texture t type=noise octaves=2' slope

	slope=$(for x in 0.298 0.302; do red $x,0.2,1 "$noise" "$GLOW" "$SQUARE"; done | xargs |
		awk '{ print ($2 - $1) / 0.004 }')
	near "$(for x in 1 -1; do
		red 0.3,0.2,1 "light sun dir=$x,0,-1 softness=0" "$noise" "$MATTE bump-texture=t bump=0.1" "$SQUARE"
	done | xargs | awk '{ print ($1 - $2) / ($1 + $2) / 0.1 }')" "$slope" 0.02
	near "${slope#-}" 3 2.8
}

@test "each mapping gives the u and v of its formula" {
	coordinates a.pfm
	uv() {
		at "$1" "texture t file=a.pfm $2" "$GLOW" "${3:-sphere s material=m}" | cut -d ' ' -f 1,2
	}
	near "$(uv 0.2,0.1,2 mapping=planar) $(uv 0.2,0.1,2 'mapping=planar pos=0.4,0,0 size=2 rot=0,0,90')" \
		'0.7 0.6  0.55 0.6' 1e-3
	near "$(uv 0.2,0.1,2 'mapping=planar repeat=0.5,2 offset=0.1,0.2')" '0.45 0.4' 1e-3
	near "$(uv 0.5,0,-2 mapping=cylindrical) $(uv 0,0.3,-2 mapping=cylindrical)" '0.41667 0.5  0.5 0.8' 1e-3
	near "$(uv -0.75,0.5,2 mapping=spherical) $(uv -0.75,0.5,2)" '0.8333 0.6667  0.8333 0.6667' 3e-3
	near "$(uv 0.5,-0.2,1 '' "$SQUARE") $(uv 0.5,-0.2,-1 '' "$SQUARE")" '0.75 0.4  0.75 0.4' 1e-3
}

@test "there is no seam where the angle wraps" {
	echo 'P2 8 1 1 1 1 0 0 0 0 1 1' >a.pgm
	for mapping in cylindrical spherical; do
		near "$(linear 5x1 'camera eye pos=0,0,3 fov=1' "texture t file=a.pgm mapping=$mapping" "$GLOW" \
			'sphere s material=m' | spread)" '1 0' 1e-3
	done
}

@test "a solid texture has contrast close to, and fades to the same mean from afar" {
	for type in noise turbulence marble wood; do
		seen() {
			linear "$1" "${VIEW[0]}" "texture t type=$type low=0 high=1 size=$2" "$GLOW" "$SQUARE" | spread
		}
		read -r mean deviation < <(seen 300x300 0.4)
		near "$deviation" 0.2 0.13
		near "$(seen 8x8 0.001)" "$mean 0" 0.06
	done
}

@test "a solid texture follows its seed and its place, and sticks to a shape that is bent" {
	local wood='texture t type=wood' first

	first=$(at 0.3,0.2,1 "$wood" "$GLOW" "$SQUARE")
	near "$(at 0.7,0.2,1 "$wood pos=0.4,0,0" "$GLOW" "$SQUARE")" "$first" 1e-3
	near "$(at 0.6,0.2,1 "$wood" "$GLOW" "$SQUARE" 'morph w parent=q weight=1 offsets=-1,0,0,1,0,0,1,0,0,-1,0,0')" \
		"$first" 1e-3
	run ! near "$(at 0.3,0.2,1 "$wood seed=1" "$GLOW" "$SQUARE")" "$first" 1e-3
}

@test "a flame is bright at its foot, and clear at the top of its shape" {
	local fire=('texture t type=flame low=1,0,0 high=1,1,0 turbulence=0' "$GLOW" "$SQUARE"
		'material blue color=0 specular=0 emit=0,0,1' 'box wall material=blue size=9,9,1 pos=0,0,-3')

	near "$(at 0,-0.92,1 "${fire[@]}") $(at 0,0.9,1 "${fire[@]}") $(at 0.99,-0.9,1 "${fire[@]}")" \
		'1 0.81 0  0 0 1  0 0 1' 2e-3
}

@test "a texture that changes its kind is drawn as if it had always been so" {
	corners a.ppm
	scene "${VIEW[@]}" 'texture t file=a.ppm mapping=planar' 'sphere s material=m pos=0,0,-1' 'frame 0' end \
		'frame 1' 'set t mapping=uv wrap=clamp' end 'frame 2' 'set t mapping=spherical' end >s
	for frame in 1 2; do
		cmp <(trace -s 9x9 -r "0:$frame" s | tail -c 243) <(trace -s 9x9 -r $frame s | tail -c 243)
	done
}

@test "absurd textures give finite pixels, and a solid one takes no file" {
	corners a.ppm
	for keys in 'file=a.ppm repeat=1e12' 'file=a.ppm mapping=spherical size=1e-9 pos=1e12,0,0' 'file=a.ppm repeat=0' \
		'type=marble size=1e-9 turbulence=100' 'type=wood size=1e12' 'type=flame size=1e-9 pos=1e12,0,0'; do
		linear 9x9 "${VIEW[@]::2}" "texture t $keys" "$SQUARE" 'plane p material=m pos=0,-0.5,0' \
			'material m texture=t emit-texture=t normal-texture=t bump-texture=t bump=1e12 roughness-texture=t' >row
		[[ $(wc -w <row) == 243 && $(<row) != *n* ]]
	done
	rejects 'only type=image takes a file' 'texture t type=wood file=a.ppm'
}

@test "enlarged pixels can be squares, whose edges are still smooth" {
	echo 'P2 2 1 1 0 1' >a.pgm
	near "$(linear 5x1 'camera eye pos=0,0,1 projection=orthographic height=0.1' "$GLOW" \
		'texture t file=a.pgm smooth=0' "$SQUARE $UVS" | cut -d ' ' -f 1,4,7,10,13)" '0 0 0.5 1 1' 1e-3
}
