#!/usr/bin/env bats
# Buildings from photographs, against the scenes that the photographs were rendered from.
# shellcheck disable=SC2154,SC2153,SC2016 # bats and support set variables, and the quoted $ are awk's

load support
load picture_support

HALL=$EXAMPLES/hall
BENCH=$ROOT/scripts/bench
SAMPLE=$SAMPLES/blocks/version1.blocks
SHOTS=$BATS_FILE_TMPDIR

setup_file() {
	cd "$SHOTS" || return
	awk -f "$HALL/hall.awk" >truth.scene
	for camera in west south southeast east between; do
		trace --camera $camera -s 640x480 truth.scene -o $camera.gbuffer
		pamchannel 0 1 2 <$camera.gbuffer | pamdepth 255 | pamtopnm -assume >$camera.ppm
	done
	awk -v noise=0.5 -v known=1 -v suffix=.ppm -f "$HALL/mark.awk" truth.scene >marks.blocks
	photomodel solve --ground 60 --dimensions sizes -o model.scene "$HALL/hall.blocks" marks.blocks
}

# mark [-v NAME=VALUE]...: marks on photographs of the hall that have only a size.
mark() {
	awk "$@" -f "$HALL/mark.awk" "$SHOTS/truth.scene"
}

# recovers TRUTH SIZES MODEL: sizes within 1%, and directions within half a degree.
recovers() {
	awk -f "$BENCH/recovery.awk" "$@" | awk '{ print; exit !($1 < 1 && $2 < 0.5) }'
}

# values NAME...: their values in the table on standard input.
values() {
	awk -v names="$*" '{ value[$1] = $2 } END { for (i = 1; i <= split(names, name); i++) print value[name[i]] }'
}

# psnr FILE: of the brightness on standard input against it, over the hall's front.
psnr() {
	pamcut 140 250 330 140 | pnmpsnr -machine -max 99 <(pamcut 140 250 330 140 "$1") - | cut -d ' ' -f 1
}

# pixel X Y
pixel() {
	pamcut "$1" "$2" 1 1 | tail -c 3 | od -An -tu1
}

# A wall at z=0, photographed all red from x=-2 and all blue from x=2.
wall() {
	ppmmake rgb:ff/00/00 96 96 >red.ppm
	ppmmake rgb:00/00/ff 96 96 >blue.ppm
	printf '%s\n' 'box wall size=4,4,1 pos=0,0,-0.5' 'texture red file=red.ppm' 'texture blue file=blue.ppm' \
		'camera left pos=-2,0,8 look=0,0,0 texture=red' 'camera right pos=2,0,8 look=0,0,0 texture=blue' "$@" >wall.scene
}

# seen_from POSITION [OPTION]...: the colour of the wall's middle.
seen_from() {
	photomodel view -s 15x15 --path - "${@:2}" wall.scene <<<"camera eye pos=$1 look=0,0,0 fov=2" | pixel 7 7
}

# faulty WORDS SED: the sample is refused once it is changed in that way.
faulty() {
	sed -e 's/file=grey.pgm//' -e "$2" "$SAMPLE" >f.blocks
	refuses 1 "$1" photomodel solve -q -o out f.blocks
	[[ ! -e out ]]
}

@test "half a pixel of noise leaves the hall's sizes within 1% and its cameras within half a degree" {
	recovers "$SHOTS"/{truth.scene,sizes,model.scene}
	near "$(probe -n east "$SHOTS/model.scene" | tail -n 1 | cut -f 4-6)" '33 6 21' 0.15
}

@test "so it does when the lenses are to be found, and the errors are those of the noise" {
	mark -v seed=1 | photomodel solve --dimensions sizes --errors errors -o model "$HALL/hall.blocks" -
	recovers "$SHOTS/truth.scene" sizes model
	near "$(values west.fov south.fov southeast.fov east.fov <sizes)" '42 42 42 42' 0.7
	near "$(awk 'NR > 1 { sum += $4 ^ 2; used += $5 } END { print sqrt(sum / used), used / (NR - 1) }' errors)" '0.47 1' 0.05
}

@test "other buildings are found from all round, from the air and with the camera on its side" {
	for seed in 1 2 3 4 5 6 7 8 9 10; do
		awk -v seed=$seed -v photos=4 -v blocks=blocks -f "$BENCH/buildings.awk" >truth
		awk -v noise=0 -v width=1024 -v height=768 -f "$HALL/mark.awk" truth >marks
		photomodel solve -q --dimensions sizes -o model blocks marks
		recovers truth sizes model
	done
}

@test "marks in the wrong place, or of the wrong edge, are named and outweighed" {
	mark -v wrong=0.08 -v known=1 | awk '!done && sub(/hall.front.left .*/, "& # wrong") { done = sub(/left/, "right") } 1' >marks
	photomodel solve --dimensions sizes --errors errors -o model "$HALL/hall.blocks" marks 2>log
	grep -v wrong marks | photomodel solve --dimensions clean -o model "$HALL/hall.blocks" -
	near "$(tail -n +2 sizes | cut -f 2)" "$(tail -n +2 clean | cut -f 2)" 0.001
	diff <(grep -n wrong marks | cut -d : -f 1) <(awk '$5 == 0 { print $1 }' errors)
	(($(grep -c 'marks:[0-9]*: .* pixels off in photo .* is left out' log) == $(grep -c wrong marks)))
	grep 'hall.front.right is .* off in photo west' log
}

@test "too few marks is an error that names what is undetermined" {
	mark | grep -v spire >marks
	refuses 1 'undetermined: spire.height; mark more' photomodel solve "$HALL/hall.blocks" marks
	mark | awk '/^photo/ { photo = $2 } photo != "east" || /^photo|hall.front.left|hall.front.right|porch.front.left|porch.front.right/' >marks
	refuses 1 'the camera of east' photomodel solve "$HALL/hall.blocks" marks
	faulty 'f.blocks:26: the camera of c is undetermined: it needs at least 3 marked edges, and has 2' '29,$d'
}

@test "with no length given, the scale is assumed and the proportions hold" {
	sed 's/ width=20//' "$HALL/hall.blocks" >blocks
	run -0 --separate-stderr photomodel solve --dimensions sizes -o model blocks "$SHOTS/marks.blocks"
	[[ $stderr == *'taking hall.width to be 10' ]]
	near "$(values hall.width hall.height hall.depth <sizes)" '10 4.5 5' 0.03
}

@test "format 1 is read, as it is and as Windows saves it" {
	photomodel solve --dimensions sizes -o model "$SAMPLE"
	near "$(values walls.height walls.depth rise cowl.top shed.left c.fov <sizes)" '3 4 1.5 5.5 8 40' 0.06
	near "$(probe --vertices -n shed model | awk 'NR > 1 { x += $4; z += $6 } END { print x / 8, z / 8 }')" '7.794 -4.5' 0.001
	cp "$SAMPLES/blocks/grey.pgm" .
	sed 's/$/\r/' "$SAMPLE" | iconv -t UTF-16 | photomodel solve | cmp - model
	near "$(photomodel view -s 8x8 "$SAMPLES/scenes/version1-photo.scene" | pixel 4 4)" '200 100 50' 0
}

@test "faults in the text are located, with a remedy" {
	faulty 'f.blocks:2: this is blocks format 2' 's/^blocks 1/blocks 2/'
	faulty 'f.blocks:5: unknown key "widht" on box; did you mean "width"?' '5s/width/widht/'
	faulty 'no line "length spam" comes before this; did you mean "span"?' '5s/span/spam/'
	faulty 'the decimal mark is a point' '3s/6/6,5/'
	faulty 'give at most two of left, right, x and width' '5s/$/ left=1/'
	faulty 'multiplied or divided only by a number' '5s/span/span*rise/'
	faulty '"walls.front.back" is no edge' '12s/left/back/'
	faulty '113,284 is outside photo a' '12s/184/284/'
	faulty 'is only a point' '12s/walls.front.left/roof.top.left/'
	faulty 'absent.png: No such file' 's/^photo c/& file=absent.png/'
	refuses 1 'this is a scene' photomodel solve "$SHOTS/model.scene"
	refuses 1 'solve reads a file of blocks, but' photomodel solve "$SHOTS/west.ppm"
	refuses 1 'it has no photo' photomodel solve "$HALL/hall.blocks"
}

@test "overlays draw the edges that show, and a bad mark in red" {
	{ cat "$SAMPLE" && echo 'edge walls.front.top photo=a from=20,220 to=100,220'; } | sed 's/file=grey.pgm//' |
		photomodel solve -q --overlays over%d.ppm -o model
	pixel 60 220 <over0.ppm | awk '{ exit !($1 > 250 && $2 < 50) }'
	pamcut 76 172 6 6 over0.ppm | pamchannel 1 | pamsumm -max -brief | awk '{ exit $1 < 170 }'
	pamcut 120 90 130 60 over0.ppm | pamsumm -max -brief | awk '{ exit $1 > 100 }'
	[[ -s over2.ppm ]]
}

@test "a view from a photograph's place is that photograph" {
	exceeds "$(photomodel view --camera south "$SHOTS/model.scene" | psnr "$SHOTS/south.ppm")" 35
	wall
	near "$(photomodel view --camera right wall.scene | pixel 8 48)" '0 0 255' 1
}

@test "photographs count by the angle to the view" {
	wall
	near "$(seen_from -2,0,8) $(seen_from 0,0,8) $(seen_from 2,0,8)" '255 0 0 127.5 0 127.5 0 0 255' 1

	# The angles are as 1 to 3, so the weights are as 9 to 1.
	near "$(seen_from -0.9846,0,8)" '229.5 0 25.5' 1.5
}

@test "a photograph is not thrown through a shape, and what none sees is filled or marked" {
	wall 'box post size=0.8,9,0.2 pos=-1,0,4'
	near "$(seen_from -0.3,0,3)" '0 0 255' 0
	wall 'box post size=0.8,9,0.2 pos=-1,0,4' 'set right visible=0'
	near "$(seen_from -0.3,0,3) $(seen_from -0.3,0,3 --holes)" '255 0 0 255 0 255' 0
}

@test "an orbit's frames are tagged, and a halved photograph stays in place" {
	photomodel view --orbit 4 -r 2:3 -s 8x6 "$SHOTS/model.scene" | grep -a '^# pegbar' >tags
	[[ $(cut -d ' ' -f 3,4 tags | xargs) == 'frame=2 left=1 frame=3 left=0' ]]
	pgmramp -lr 97 61 >ramp.pgm
	printf '%s\n' 'box wall size=30,30,1' 'texture t file=ramp.pgm' 'camera eye pos=0,0,5 texture=t' >s
	near "$(photomodel view --detail 50 -s 97x61 --path s s | pixel 70 30)" '186 186 186' 1
}

@test "the baked model goes through a GLB file and still looks like its photograph" {
	printf 'set %s visible=0\n' west south east | photomodel bake --glow "$SHOTS/model.scene" - | sceneconv -o hall.glb
	sed -n 's/^camera southeast\(.*\) texture=.*/camera eye\1/p' "$SHOTS/model.scene" | trace --camera eye -s 640x480 hall.glb - -o baked.ppm
	exceeds "$(psnr "$SHOTS/southeast.ppm" <baked.ppm)" 25
	wall 'set right visible=0'
	photomodel bake wall.scene | sceneconv -o wall.glb
	near "$(trace -s 9x9 wall.glb - <<<'light sky type=sky color=1 reach=0' | pixel 4 4)" '255 0 0' 4
}

@test "refine halves the error of depth at the windows, spares the walls, and improves a left-out view" {
	photomodel refine -o fine%d.gbuffer "$SHOTS/model.scene"
	photomodel refine --relief 0 -o flat%d.gbuffer "$SHOTS/model.scene"
	words() {
		for file; do
			pamcut 80 200 500 200 "$file" | tail -c $((26 * 500 * 200))
		done | od -An -v -w26 -tu2 --endian=big
	}
	paste <(words "$SHOTS"/{south,east}.gbuffer) <(words flat{1,3}.gbuffer) <(words fine{1,3}.gbuffer) |
		awk -f "$BENCH/recesses.awk" | awk '{ print; exit !($1 > 0.3 && $2 < $1 / 2 && $4 < $3 + 0.02) }'
	local between=(--path "$SHOTS/truth.scene" --camera between --format ppm) fine flat blended

	fine=$(cat fine?.gbuffer | warp --gather "${between[@]}" | psnr "$SHOTS/between.ppm")
	flat=$(warp "${between[@]}" flat?.gbuffer | psnr "$SHOTS/between.ppm")
	blended=$(photomodel view "${between[@]}" "$SHOTS/model.scene" | psnr "$SHOTS/between.ppm")
	awk "BEGIN { print $fine, $flat, $blended; exit !($fine > $flat + 2 && $fine > $blended + 2) }"
}

@test "refine's maps are depths that warp takes, and a lone photograph keeps the shapes' depth" {
	wall 'set right visible=0' 'set left pos=0,0,8'
	run -0 --separate-stderr photomodel refine --maps -o depth.pfm wall.scene
	[[ $stderr == *'no other photograph shows what left does'* ]]
	near "$(tail -c $((4 * 96 * 96)) depth.pfm | od -An -v -w4 -tf4 | sed -n '1p;4656p')" '0 8' 1e-4
	near "$(warp --depth depth.pfm --at 0.5 red.ppm | pixel 48 48)" '255 0 0' 0
}

@test "the bytes are the same on any number of threads" {
	for verb in view bake refine; do
		cmp <(photomodel $verb --detail 160 -j 1 "$SHOTS/model.scene") <(photomodel $verb --detail 160 -j 3 "$SHOTS/model.scene")
	done
}

@test "a scene that lacks something, and misuse, are refused" {
	wall
	refuses 1 'no camera in it has a photograph' photomodel view <<<'box b'
	refuses 1 'no shape for the photographs' photomodel bake <(grep -v ^box wall.scene | sed "s,file=,&$PWD/,")
	refuses 1 'did you mean "left"?' photomodel refine --camera lefd wall.scene
	refuses 1 'holds no picture' photomodel view -q wall.scene - <<<'set red data=1,2,3'
	refuses 1 'must be in perspective' photomodel view wall.scene - <<<'set left projection=cube'
	refuses 1 'raise --texture' photomodel bake --texture 16 "$SHOTS/model.scene"
	refuses 1 'no frame is in the range' photomodel view -r 3 wall.scene
	refuses 1 'no frame is in the range' photomodel refine -r 2 wall.scene
	refuses 1 'run photomodel solve' photomodel view "$SAMPLE"
	refuses 2 '--relief does not go with view' photomodel view --relief 1 wall.scene
	refuses 2 'give --path or --orbit' photomodel view --orbit 3 --path wall.scene wall.scene
}

@test "the example makes its model, its film and its depths" {
	run -0 --separate-stderr "$HALL/rebuild" 128 96
	[[ $(movie hall.mp4 | pamfile -count) == *'73 images' && $(pamfile -count <depths.gbuffer) == *'4 images' ]]
	[[ $(sceneconv hall.glb | grep -c '^mesh') == 9 ]]
}
