#!/usr/bin/env bats
# Panoramas against what trace sees from the same place.
# shellcheck disable=SC2154,SC2016 # bats sets stderr, and the quoted $ are awk's

load support

# see KEYS [OPTION]...: a marble room with a ball in it, from a camera with those keys.
see() {
	trace "${@:2}" <<-EOF
		camera eye $1
		texture veins type=marble octaves=3 low=0.02,0.05,0.2 high=0.7,0.6,0.4
		material walls color=0 specular=0 emit-texture=veins
		material red color=0 specular=0 emit=0.6,0.1,0.1
		box room size=8,5,7 material=walls
		sphere ball radius=0.4 pos=0.3,0,-2 material=red
	EOF
}

setup_file() {
	see projection=equirectangular -s 1024x512 -o "$BATS_FILE_TMPDIR/world.ppm"
}

WORLD=$BATS_FILE_TMPDIR/world.ppm

# shoot YAW [OPTION]...: a photograph without a tag, whose focal length is 160 pixels.
shoot() {
	panorama view -s 200x160 --fov 53.1301 --yaw "$@" "$WORLD" | pamtopnm | pamfunc -multiplier "${GAIN:-1}"
}

shoot_all() {
	local yaw

	for yaw; do shoot "$yaw"; done
}

# alike A B CODES: the pictures differ by no more than that on average.
alike() {
	near "$(pamarith -difference "$1" "$2" | pamsumm -mean -brief)" 0 "$3"
}

# shows PANORAMA CODES YAW...: it is the world, in each of those directions.
shows() {
	local yaw

	for yaw in "${@:3}"; do
		alike <(panorama view -s 48x48 --fov 30 --yaw "$yaw" "$1") \
			<(panorama view -s 48x48 --fov 30 --yaw "$yaw" "$WORLD") "$2" || return
	done
}

size() {
	pamfile -size "$1"
}

width() {
	size "$1" | cut -d ' ' -f 1
}

field() {
	grep -aom 1 " $1=[^ ]*" "$2" | cut -d = -f 2
}

@test "each projection becomes what trace makes of each other" {
	local -A sizes=([perspective]=96x64 [cylindrical]=256x80 [equirectangular]=256x128 [cube]=192x128)
	local from to

	see projection=cube -s 768x512 -o cube.ppm
	for to in "${!sizes[@]}"; do
		see "projection=$to rot=0,-50,0 fov=60" -s "${sizes[$to]}" -o truth.ppm
		for from in "$WORLD" cube.ppm; do
			alike <(panorama view --to "$to" --yaw 50 -s "${sizes[$to]}" "$from") truth.ppm 5
		done
		run -1 alike <(panorama view --to "$to" --yaw 52 -s "${sizes[$to]}" cube.ppm) truth.ppm 5
	done
}

@test "yaw turns right, pitch looks up, roll leans right, and a path does as its camera" {
	alike <(panorama view --pitch 30 -s 96x64 "$WORLD") <(see 'rot=30,0,0 fov=60' -s 96x64) 3
	alike <(panorama view --roll 30 -s 96x64 "$WORLD") <(see 'rot=0,0,-30 fov=60' -s 96x64) 3
	echo 'camera eye look=1,1,1 fov=45' >eye.scene
	alike <(panorama view --path eye.scene -s 96x64 "$WORLD") <(see 'look=1,1,1 fov=45' -s 96x64) 3
}

@test "a fine pattern turns grey in a small view, at the poles too" {
	local options

	pbmmake -gray 1024 512 | pamdepth -quiet 255 >fine.pgm
	for options in '--fov 100 -s 64x48' '--pitch 90 -s 64x48' '--to cube -s 210x140' '--to cylinder -s 333x100'; do
		# shellcheck disable=SC2086 # they are several words
		panorama view $options fine.pgm -o view.pgm
		near "$(pamsumm -min -brief view.pgm) $(pamsumm -max -brief view.pgm)" "127.5 127.5" 4
	done
}

@test "a pan goes from end to end, and a film is seen frame by frame" {
	panorama view --yaw 10:50 --frames 5 --fps 10 -s 32x24 "$WORLD" >pan.ppm
	[[ $(pamfile -count <pan.ppm) == *'5 images' && $(field fps pan.ppm) == 10 ]]
	alike <(pampick 3 <pan.ppm) <(panorama view --yaw 40 -s 32x24 "$WORLD") 0
	alike <(panorama view --yaw 10:50 --frames 5 -r 4 -s 32x24 "$WORLD") <(pampick 4 <pan.ppm) 0
	pnminvert "$WORLD" | cat "$WORLD" - | panorama view -s 32x24 >film.ppm
	alike <(pampick 1 <film.ppm | pnminvert) <(pampick 0 <film.ppm) 0.1
}

@test "grey, 16 bits, alpha and one pixel are kept" {
	pgmmake -maxval 65535 0.3 1 1 >dot.pgm
	alike <(panorama view --from equirect -s 5x3 dot.pgm) <(pgmmake -maxval 65535 0.3 5 3) 0
	pamstack -quiet -tupletype GRAYSCALE_ALPHA <(pgmmake 0.2 8 4) <(pgmmake 0.6 8 4) | panorama view -s 4x4 >clear.pam
	near "$(pamchannel 0 <clear.pam | pamsumm -mean -brief) $(pamchannel 1 <clear.pam | pamsumm -mean -brief)" "51 153" 0
}

@test "a full turn closes at 2 pi focal lengths, either way round and past its start" {
	local yaws

	for yaws in '0 42 80 125 160 204 240 277 320' '0 -45 -85 -130 -170 -215 -260 -300 -340 -380 -425'; do
		# shellcheck disable=SC2086 # they are several words
		shoot_all $yaws | panorama stitch -o turn.ppm
		near "$(width turn.ppm) $(field span turn.ppm)" "1005 360" 1
		shows turn.ppm 1.5 0 100 180 340
	done
}

@test "part of a turn keeps its front and its horizon, cropped or scaled" {
	for yaw in 0 -35 -70 -105; do shoot $yaw --pitch 8; done >shots.ppm
	panorama stitch --crop shots.ppm -o crop.ppm
	shows crop.ppm 2 0 -90
	(($(ppmtopgm crop.ppm | pamsumm -min -brief) > 20))
	panorama stitch shots.ppm -o whole.ppm
	panorama stitch --scale 0.5 shots.ppm -o half.ppm
	near "$(width whole.ppm)" "$((2 * $(width half.ppm)))" 1
}

@test "an unsteady hand and changing exposures are evened out" {
	local gains=(1 0.8 1.1 0.9 1.15 0.85 1 1.2 1.07) pitches=(2 -2 0 2 -2 0 2 -2 0) rolls=(-3 0 3) i

	for i in {0..8}; do
		GAIN=${gains[i]} shoot $((40 * i)) --pitch "${pitches[i]}" --roll "${rolls[i % 3]}"
	done >shots.ppm
	panorama stitch shots.ppm -o turn.ppm
	shows turn.ppm 2.5 40 120 280
	panorama stitch --keep-exposure shots.ppm -o kept.ppm
	run -1 shows kept.ppm 10 40
}

@test "what is in one photograph's overlap alone leaves no ghost" {
	{ shoot 0 | pnmpaste <(ppmmake green 14 50) 160 55 && shoot_all 35 70; } | panorama stitch -o turn.ppm
	shows turn.ppm 1.5 22
}

@test "soft shading is matched without corners, and a blank wall is bridged with a warning" {
	pamscale -quiet -reduce 16 "$WORLD" | panorama view --to equirect -s 1024x512 | pamfunc -multiplier 0.15 >soft.ppm
	pnmpaste <(ppmmake gray50 110 512) 740 0 "$WORLD" >wall.ppm
	WORLD=soft.ppm shoot_all 0 30 65 | panorama stitch --focal 160 -o turn.ppm
	WORLD=soft.ppm shows turn.ppm 1 0 65
	WORLD=wall.ppm shoot_all 0 40 80 120 160 200 240 280 320 >shots.ppm
	run -0 --separate-stderr panorama stitch shots.ppm -o turn.ppm
	[[ $stderr == *'picture 3 of shots.ppm and picture 4 of shots.ppm show too little'* ]]
	WORLD=wall.ppm shows turn.ppm 2 40 200
}

@test "a blank picture after a good start is not passed off as a wall" {
	{ shoot_all 0 40 && pgmmake 0.5 200 160; } >shots.ppm
	refuses 1 'picture 2 of shots.ppm and picture 3 of shots.ppm do not overlap' panorama stitch shots.ppm
}

@test "one photograph has the focal length of its tag or of the option" {
	see fov=90 -s 80x80 | panorama stitch -o tagged.ppm
	shoot 0 | panorama stitch --focal 100 -o given.ppm
	pgmmake 0.5 36 24 | panorama stitch --focal 18mm -o film.pgm
	near "$(field span tagged.ppm) $(field span given.ppm) $(field span film.pgm)" "90 90 90" 0.01
	run -0 --separate-stderr panorama stitch -o dot.pgm <(pgmmake 0.5 1 1)
	[[ $stderr == *'give --focal'* ]]
}

@test "photographs that do not overlap are named, and nothing is written" {
	for yaw in 0 40 160; do shoot $yaw >$yaw.ppm; done
	refuses 1 '40.ppm and 160.ppm do not overlap' panorama stitch 0.ppm 40.ppm 160.ppm -o turn.ppm
	[[ ! -e turn.ppm ]]
}

@test "a walk with depths sees what trace sees between the maps, and at a map that map" {
	for x in -0.5 0.5; do see "projection=cube pos=$x,0,0" -s 384x256 --format gbuffer >"map$x"; done
	see 'pos=0.1,0.1,-0.2 fov=60' -s 96x64 -o truth.ppm
	alike <(panorama walk --at 0.1,0.1,-0.2 -s 96x64 --format ppm map-0.5 map0.5) truth.ppm 3
	run -1 alike <(panorama walk --at 0.1,0.1,-0.2 --depth 1e6 -s 96x64 --format ppm map-0.5 map0.5) truth.ppm 10
	alike <(panorama walk --at 0.5,0,0 -s 96x64 --format ppm map-0.5 map0.5) <(panorama view -s 96x64 --format ppm map0.5) 0.1
}

@test "a grid of plain maps fades from one to the next" {
	for grey in 0 0.2 0.4 1; do pgmmake $grey 8 4; done >maps.pgm
	near "$(for at in 2,0,0 0,0,2 1,0,1; do
		panorama walk --grid 2x2 --spacing 2 --at $at -s 4x4 maps.pgm | pamsumm -mean -brief
	done)" "51 102 102" 0.5
	refuses 1 'a grid of 3x2' panorama walk --grid 3x2 maps.pgm
	refuses 1 'in the same place' panorama walk maps.pgm
}

@test "the bytes are the same at any number of threads, and nearly with any instructions" {
	local level

	shoot_all 0 35 70 >shots.ppm
	see projection=cube -s 96x64 --format gbuffer >map
	cmp <(panorama stitch -j 1 shots.ppm) <(panorama stitch -j 3 shots.ppm)
	cmp <(panorama walk -j 1 --at 1,0,0 -s 99x77 map) <(panorama walk -j 3 --at 1,0,0 -s 99x77 map)
	for level in baseline avx2; do
		PEGBAR_SIMD=$level panorama stitch shots.ppm -o turn.ppm
		shows turn.ppm 1.5 35
		alike <(PEGBAR_SIMD=$level panorama view --to cube -s 99x66 "$WORLD") <(panorama view --to cube -s 99x66 "$WORLD") 0.05
		alike <(PEGBAR_SIMD=$level panorama walk --at 1,0,0 -s 99x77 --format ppm map) <(panorama walk --at 1,0,0 -s 99x77 --format ppm map) 0.2
	done
}

@test "what cannot be done is refused in one line" {
	pgmmake 0.5 64 48 >flat.pgm
	refuses 1 'flat.pgm: neither its tag nor its size' panorama view flat.pgm
	refuses 1 'flat.pgm: a cube has three faces' panorama view --from cube flat.pgm
	echo 'P2 # pegbar projection=cylindrical front=left' $'\n1 1 1 1' >front.pgm
	refuses 1 'front wants 2 numbers' panorama view front.pgm
	refuses 2 'give --frames' panorama view --yaw 0:90 "$WORLD"
	refuses 2 '--fov wants a number' panorama view --fov 180 "$WORLD"
	refuses 2 '--focal wants pixels' panorama stitch --focal 2in flat.pgm
	refuses 2 '--crop does not go with view' panorama view --crop "$WORLD"
}

@test "a strip or a cross of faces, and millimetres without their unit, are refused" {
	pgmmake 0.5 72 12 >strip.pgm
	pgmmake 0.5 48 36 >cross.pgm
	refuses 1 'strip.pgm: at 72x12 it looks like a strip' panorama view --from cube strip.pgm
	refuses 1 'cross.pgm: at 48x36 it looks like a cross' panorama view --from cube cross.pgm
	see projection=cube -s 48x36 | panorama view -s 16x9 >tagged.ppm
	shoot_all 0 30 >pair.ppm
	refuses 2 'for millimetres, write 24mm' panorama stitch --focal 24 pair.ppm
}
