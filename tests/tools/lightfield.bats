#!/usr/bin/env bats
# Light fields, against trace and against pictures whose parallax is known.
# shellcheck disable=SC2154 # bats sets stderr

load support
load scene_support
load picture_support

EYE='camera eye pos=0,0,4 fov=30 focus=4'

# A ball at a depth of 2.5 to 3, before a wall at 6. Both are matte, and have patterns.
room() {
	scene 'texture veins type=marble low=0.1,0.02,0 high=0.9,0.7,0.3 octaves=3' \
		'texture clouds type=turbulence low=0,0.05,0.2 high=0.5,0.9,1 octaves=3 size=2' \
		'material stone color=1 texture=veins specular=0' 'material paper color=1 texture=clouds specular=0' \
		'light sky type=sky color=1 reach=0' 'sphere ball radius=0.45 pos=0,0,1.05 material=stone' \
		'box wall size=12,12,0.2 pos=0,0,-2.1 material=paper' "$@"
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	room "$EYE" | lightfield cameras --grid 5x5 --spacing 0.1 >cameras.scene
	trace -s 96x72 --format gbuffer cameras.scene >views.gbuffer
	trace -s 96x72 -o 'view%02d.ppm' cameras.scene
	lightfield pack --grid 5x5 --lossless -o room.lf views.gbuffer
	export MADE=$BATS_FILE_TMPDIR ROOM=$BATS_FILE_TMPDIR/room.lf
}

# psnr PICTURE: of the picture on standard input against it, in its worst channel.
psnr() {
	pnmpsnr -rgb -machine -max 99 - "$1" | tr ' ' '\n' | grep . | sort -g | sed -n 1p
}

# truth CAMERA: traces truth.ppm through it, and leaves it in eye.scene.
truth() {
	scene "$1" >eye.scene
	room "$1" | trace -s 96x72 -o truth.ppm
}

# fact NAME PACK: the numbers on that line of info.
fact() {
	lightfield info "$2" | awk -v name="$1" '$1 == name { gsub(/[,:]/, " ", $2); print $2 }'
}

# bare: a stream of pictures without their tags, as a real camera would give them.
bare() {
	pamtopnm
}

# photographs NUMBER...: those views, bare.
photographs() {
	local number

	for number; do cat "$MADE/view$(printf %02d "$number").ppm"; done | bare
}

@test "cameras stand in row order, and all see the window at the same pixels" {
	scene "$EYE" 'material m color=0 emit=1' 'box card size=1,0.6,1e-4 material=m' |
		lightfield cameras --grid 3x2 --spacing 0.5 >s
	near "$(cells 4-6 -n lightfield/camera s)" \
		'-0.5 0.25 4  0 0.25 4  0.5 0.25 4  -0.5 -0.25 4  0 -0.25 4  0.5 -0.25 4' 1e-6
	trace -s 40x30 -o 'v%d.ppm' s
	exceeds "$(psnr v0.ppm <v5.ppm)" 45
}

@test "cameras hold one frame of a clip" {
	animate "$EXAMPLES/ball.scene" >clip
	same "$(lightfield cameras --grid 2x1 --frame 24 clip | cells 4 -n ball)" '1.1 1.1'
	refuses 1 'no frame 99' lightfield cameras --frame 99 clip
}

@test "a lossless pack gives every view back" {
	local i

	photographs {0..24} | lightfield pack --grid 5x5 --lossless -o p.lf
	for i in {0..24}; do
		cmp <(lightfield view --at $((i % 5)),$((i / 5)) p.lf | bare) <(photographs "$i")
	done
	same "$(fact coding p.lf) $(fact cameras p.lf) $(fact lineage p.lf)" 'lossless assumed 5'
}

@test "so it does for one pixel, one row, one column, grey and odd sizes" {
	local shape grid size i

	for shape in 1x1:1x1 3x1:17x1 1x3:1x19 2x2:33x9 11x2:5x5; do
		grid=${shape%:*} size=${shape#*:}
		for ((i = 0; i < ${grid/x/*}; i++)); do pgmnoise -randomseed $i "${size%x*}" "${size#*x}" | tee last.pgm; done >views
		lightfield pack --grid "$grid" --lossless views -o p.lf
		lightfield view --at $((${grid%x*} - 1)),$((${grid#*x} - 1)) p.lf | bare | cmp - last.pgm
		[[ $(lightfield pack --grid "$grid" views | lightfield view --aperture 1 --samples 4 | pamfile) == *"${size/x/ by }"* ]]
	done
}

@test "a ratio is met and nearly filled, and a lower one looks better" {
	local ratio last=0 now

	for ratio in 120 60 20; do
		photographs {0..24} | lightfield pack --grid 5x5 --ratio $ratio -o p.lf
		(($(wc -c <p.lf) * ratio <= 25 * 96 * 72 * 3 && $(wc -c <p.lf) * ratio > 21 * 96 * 72 * 3))
		now=$(lightfield view --at 1,3 p.lf | psnr "$MADE/view16.ppm")
		exceeds "$now" "$last"
		last=$now
	done
	exceeds "$last" 34
	refuses 1 'cannot be made 9000 times smaller' lightfield pack --grid 5x5 --ratio 9000 -o no.lf "$MADE/views.gbuffer"
	[[ ! -e no.lf ]]
}

@test "the parallax of photographs is found, whichever way they run, and so is which is nearer" {
	local order

	# A step of 0.1 moves the wall 1.12 pixels one way, and the front of the ball 2.02 the other.
	photographs {0..24} | lightfield pack --grid 5x5 -o p.lf
	near "$(fact across p.lf) $(fact down p.lf)" '-2.02 0 1.12 0  0 -2.02 0 1.12' 0.8
	photographs {24..0} | lightfield pack --grid 5x5 -o p.lf
	near "$(fact across p.lf) $(fact down p.lf)" '2.02 0 -1.12 0  0 2.02 0 -1.12' 0.8
	order=$(for column in {0..4}; do seq "$column" 5 24; done)
	# shellcheck disable=SC2086 # they are several words
	photographs $order | lightfield pack --grid 5x5 -o p.lf
	near "$(fact across p.lf) $(fact down p.lf)" '0 -2.02 0 1.12  -2.02 0 1.12 0' 0.8
}

@test "a small thing that is far nearer than the rest is not overlooked" {
	# It moves 3.2 pixels against the wall's 2.2.
	room "$EYE" | sed s/radius=0.45/radius=0.15/ | lightfield cameras --grid 3x3 --spacing 0.1 |
		trace -s 192x144 | bare | lightfield pack --grid 3x3 -o p.lf
	near "$(fact across p.lf)" '-3.8 0 2.8 0' 0.7
}

@test "a view that was left out of the photographs comes back far better than by blending" {
	photographs 0 2 4 10 12 14 20 22 24 | lightfield pack --grid 3x3 --lossless -o p.lf
	exceeds "$(lightfield view --at 0.5,0.5 p.lf | psnr "$MADE/view06.ppm")" 32
	exceeds 25 "$(pamarith -mean <(photographs 0) <(photographs 12) | psnr "$MADE/view06.ppm")"
}

@test "any camera sees what trace does: on the grid, before it, behind it, turned and parallel" {
	local camera

	for camera in 'pos=0.13,-0.07,4 fov=25' 'pos=0.05,0,3.4 fov=25' 'pos=0,0.03,4.7 fov=18' \
		'pos=0.1,0,4 rot=2,3,40 fov=16' 'pos=0,0,4 projection=orthographic height=0.3' \
		'pos=0,0,4 projection=cylindrical span=30'; do
		truth "camera eye $camera"
		exceeds "$(lightfield view --path eye.scene "$ROOM" | psnr truth.ppm)" 31
	done
}

@test "a lens blurs as that of trace does, and a pixel gives its depth" {
	local focus

	for focus in 2.5 6; do
		truth "camera eye pos=0,0,4 fov=25 aperture=0.4 focus=$focus"
		lightfield view --path eye.scene "$ROOM" >lens.ppm
		exceeds "$(psnr truth.ppm <lens.ppm)" 38
		exceeds 28 "$(lightfield view --path eye.scene --aperture 0 "$ROOM" | psnr truth.ppm)"
	done
	exceeds "$(lightfield view --path eye.scene --focus-at 5,5 "$ROOM" | psnr lens.ppm)" 45
	exceeds "$(lightfield view --aperture 0.4 "$ROOM" | psnr <(lightfield view --aperture 0.4 --focus 2.5 "$ROOM"))" 43
}

@test "a sweep passes through its stills, with focus even in the inverse of depth" {
	local sweep=(lightfield view --at '1,1:3,2' --aperture 0:0.4 --focus 2:inf --frames 5 --samples 8 "$ROOM")

	cmp <("${sweep[@]}" -r 2 | bare) <(lightfield view --at 2,1.5 --aperture 0.2 --focus 4 --samples 8 "$ROOM" | bare)
	cmp <("${sweep[@]}" -r 0 | bare) <(lightfield view --at 1,1 "$ROOM" | bare)
	[[ $("${sweep[@]}" | pamfile -count) == *'5 images' ]]
	scene "$EYE" 'key eye time=0 pos=0,0,4' 'key eye time=1 pos=0.1,0,4' | animate --fps 6 >path
	lightfield view --path - "$ROOM" <path >clip
	[[ $(pamfile -count <clip) == *'7 images' ]]
	grep -aq 'frame=6 .*fps=6 .*pos=0.1,0,4' clip
}

@test "a smaller picture turns the finest black and white pattern grey" {
	pbmmake -gray 120 120 | pamdepth -quiet 255 | lightfield pack --grid 1x1 --lossless -o p.lf
	for size in 47x47 23x23 7x7; do
		lightfield view -s $size p.lf | pamcut 1 1 -2 -2 >small.pgm
		near "$(pamsumm -min -brief small.pgm) $(pamsumm -max -brief small.pgm)" '155 155' 30
	done
}

@test "six slabs show an object from every side" {
	local place

	room | grep -v '^box' >ball.scene
	scene 'box peg size=0.3,0.3,0.3 pos=0.5,0.3,1.05 material=paper' >>ball.scene
	lightfield cameras --around --grid 5x5 ball.scene | trace -s 96x96 --format gbuffer | lightfield pack --grid 5x5 -o six.lf
	same "$(fact slabs six.lf)" 6
	for place in 0,0,5 4,0,1 -1,1,-3 -3,0,4 0.1,4,1 2,-2,3; do
		scene "camera eye pos=$place look=0,0,1.05 fov=25" >eye.scene
		exceeds "$(lightfield view --path eye.scene -s 40x40 six.lf | psnr <(trace -s 40x40 ball.scene eye.scene))" 24
	done
}

@test "threads change nothing, little memory only rounding, and every processor decodes alike" {
	local lens=(lightfield view --aperture 4 --focus-at '9,9:99,70' --frames 2 --samples 16 p.lf) level view

	for view in "$MADE"/view??.ppm; do pamenlarge 2 "$view"; done >views
	lightfield pack -j1 --grid 5x5 --ratio 60 views -o p.lf
	lightfield pack -j3 --grid 5x5 --ratio 60 views | cmp - p.lf
	cmp <("${lens[@]}" -j1 --memory 1) <("${lens[@]}" -j3 --memory 1)
	exceeds "$("${lens[@]}" -r 1 --memory 1 | psnr <("${lens[@]}" -r 1))" 70
	for level in baseline avx2; do
		cmp <(lightfield view --at 1,3 p.lf) <(PEGBAR_SIMD=$level lightfield view --at 1,3 p.lf)
		exceeds "$(PEGBAR_SIMD=$level lightfield view --at 1.3,2.6 p.lf | psnr <(lightfield view --at 1.3,2.6 p.lf))" 50
	done
}

@test "the samples of version 1 still read" {
	local i

	for i in 0 1 2 3 4 5; do
		lightfield view --at $((i % 3)),$((i / 3)) "$SAMPLES/lightfields/lossless-1.lf"
	done | bare | cmp - "$SAMPLES/lightfields/views.ppm"
	lightfield view --at 1,1 "$SAMPLES/lightfields/lossy-1.lf" | bare | cmp - "$SAMPLES/lightfields/lossy-1-at-1,1.ppm"
	near "$(fact spacing "$SAMPLES/lightfields/lossy-1.lf") $(fact position "$SAMPLES/lightfields/lossy-1.lf")" '0.2 0.2 0 0 4' 1e-3
}

@test "the wrong views are errors that name a file, and leave the output as it was" {
	echo old >p.lf
	refuses 1 'view04.ppm: this is view 5, but a grid of 2x2 has 4' lightfield pack --grid 2x2 -o p.lf <(photographs 0 1 2 3) "$MADE/view04.ppm"
	refuses 1 'view24.ppm: the views end after 25, but a grid of 6x5 has 30' lightfield pack --grid 6x5 -o p.lf "$MADE"/view??.ppm
	refuses 1 'view24.ppm: the views end after 25' lightfield pack --grid 4x4 -o p.lf "$MADE"/view??.ppm
	ppmmake red 9 9 >odd.ppm
	refuses 1 'odd.ppm: this view is 9x9, but the first is 96x72' lightfield pack --grid 2x1 -o p.lf "$MADE/view00.ppm" odd.ppm
	same "$(cat p.lf)" old
	refuses 0 'is --grid right?' lightfield pack --grid 25x1 -o p.lf "$MADE"/view??.ppm
}

@test "a damaged pack is an error that names it, but views that do not need the damage still come" {
	head -c -1 "$ROOM" >cut.lf
	refuses 1 'cut.lf: the light field is cut off' lightfield view cut.lf
	{ head -c -9 "$ROOM" && printf 123456789; } >bad.lf
	refuses 1 'bad.lf: the light field is damaged: view 4,4 fails' lightfield info bad.lf
	refuses 1 'bad.lf: the light field is damaged' lightfield view --at 4,4 -o out.ppm bad.lf
	[[ ! -e out.ppm ]]
	cmp <(lightfield view --at 1,1 bad.lf) <(lightfield view --at 1,1 - < <(cat "$ROOM"))
	{ head -c 8 "$ROOM" && printf '\2' && tail -c +10 "$ROOM"; } >new.lf
	refuses 1 'new.lf: is a light field of version 2' lightfield info new.lf
	refuses 1 'view00.ppm: is not a light field' lightfield view "$MADE/view00.ppm"
	refuses 1 'room.lf: is a light field, not a scene' trace "$ROOM"
}

@test "misuse is refused" {
	refuses 2 'pack needs --grid' lightfield pack "$MADE/view00.ppm"
	refuses 2 'only one of --lossless and --ratio' lightfield pack --grid 1x1 --lossless --ratio 9
	refuses 2 '--at 5,0 is outside 0,0 to 4,4' lightfield view --at 0,0:5,0 "$ROOM"
	refuses 2 '--at wants two numbers' lightfield view --at 1 "$ROOM"
	refuses 2 '--focus wants a depth over 0' lightfield view --aperture 1 --focus 0 "$ROOM"
	refuses 2 '--focus wants a depth over 0' lightfield view --aperture 1 --focus inf:2:3 "$ROOM"
	refuses 2 '--aperture wants a length' lightfield view --aperture 1:-1 "$ROOM"
	refuses 2 'without --aperture' lightfield view --focus 3 "$ROOM"
	refuses 2 '--ratio does not go with view' lightfield view --ratio 3 "$ROOM"
	refuses 2 "a cube's faces" lightfield view -s 10x10 --path <(scene 'camera c projection=cube') "$ROOM"
}

@test "the focus pull runs" {
	"$EXAMPLES/views/focus" 32x18 3
	[[ $(movie focus.mp4 | pamfile -count) == *'3 images' ]]
}

@test "views out of order, or in a grid of the wrong shape, get a warning" {
	[[ -z $(photographs {0..24} | lightfield pack --grid 5x5 -o out.lf 2>&1) ]]
	photographs 0 1 {10..19} 2 {20..24} {3..9} >sorted.ppm
	refuses 0 'are they in row order?' lightfield pack --grid 5x5 -o out.lf sorted.ppm
	photographs {0..4} {9..5} {10..14} >snake.ppm
	refuses 0 'are they in row order?' lightfield pack --grid 5x3 -o out.lf snake.ppm
	photographs {0..9} >two.ppm
	refuses 0 'views 5 and 6 differ far more' lightfield pack --grid 10x1 -o out.lf two.ppm
}
