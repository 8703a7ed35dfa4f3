#!/usr/bin/env bats
# Slips that a newcomer makes, none of which may pass in silence.

load support

# warns WORDS COMMAND...: the command succeeds, with one warning that holds WORDS.
warns() {
	"${@:2}" >out 2>log
	cat log
	[[ $(wc -l <log) == 1 && $(<log) == *warning*"$1"* ]]
}

# wide_photo: red.ppm in Display P3, as wide.png, of which only the profile says so.
wide_photo() {
	printf 'P3 1 1 255 230 40 30\n' | pamscale 16 >red.ppm
	colorconv --to p3 red.ppm -o tagged.png
	convert tagged.png +set comment PNG24:wide.png
}

@test "a scene is not written under the suffix of a model, a picture or a film" {
	cp "$EXAMPLES/walk.bvh" .
	refuses 2 'not .bvh' animate walk.bvh -o walk.bvh
	cmp walk.bvh "$EXAMPLES/walk.bvh"
	refuses 2 'not .MP4' stage "$EXAMPLES/hand.scene" -o out.MP4
	refuses 2 'not .png' simulate "$EXAMPLES/stairs.scene" -o %d.png
	refuses 2 'not .png' pinscreen --scene --pins 4x3 "$EXAMPLES/flag.ppm" -o out.png
	refuses 2 'cannot write .png' sceneconv walk.bvh -o out.png
	[[ $(echo ./*) == ./walk.bvh ]]
	sceneconv --format scene walk.bvh -o meant.bvh
	[[ $(sed 1q meant.bvh) == 'pegbar 1'* ]]
}

@test "npr hands a profile on to a PNG, and other programs say that they drop it" {
	wide_photo
	npr blur wide.png -o blurred.png
	convert blurred.png +set comment PNG24:untagged.png
	colorconv --to srgb --format ppm untagged.png | pamarith -difference - red.ppm >apart.ppm
	(($(pamsumm -max -brief apart.ppm) <= 2))
	warns profile npr blur wide.png
	warns profile pinscreen wide.png
	pgmmake 0.5 16 16 >depth.pgm
	warns profile warp --disparity depth.pgm wide.png
}

@test "gamma says when a plain number leaves encoded light tagged linear" {
	echo 'sphere s' | trace -s 8x8 --format float >light
	warns 'says linear' gamma -g 2.2 --format ppm light
	[[ -z $(gamma -g srgb --format ppm light 2>&1 >out) && -z $(gamma -g 2.2 light 2>&1 >out) ]]
}

@test "colours that are typed from 0 to 255 earn a warning, and bright light does not" {
	warns 'not 255' colorconv --to lab <<<$'204 102 51\n255 255 255'
	[[ -z $(colorconv --from linear --to lab 2>&1 >out <<<'204 102 51') ]]
}

@test "#rgb is short for #rrggbb in a scene and in a palette" {
	cmp <(sceneconv <<<'material m color=#f80') <(sceneconv <<<'material m color=#ff8800')
	cmp <(npr quantize --palette '#000,#f80' "$EXAMPLES/flag.ppm") \
		<(npr quantize --palette '#000000,#ff8800' "$EXAMPLES/flag.ppm")
}

@test "a texture with nothing to show earns a warning" {
	warns 'no file=PATH' sceneconv <<<'texture t'
	[[ -z $(printf 'texture t\nset t file="%s"\n' "$EXAMPLES/flag.ppm" | sceneconv 2>&1 >out) ]]
}

@test "options that the input makes idle earn a warning" {
	warns '--replace floor' stage --floor -2 <<<$'plane f\nbox b'
	warns 'table of points' sceneconv --parents smpl24 "$EXAMPLES/walk.bvh"
	warns 'animate --fps' sceneconv --fps 10 "$EXAMPLES/walk.bvh"
	warns 'simulate it first' sceneconv --scale 100 "$EXAMPLES/fire.scene"
}

@test "matter that is given velocities keeps them true" {
	simulate --frames 13 --plain <<<'matter m spacing=0.1 points=0,9,0 velocities=0,0,0' >fallen
	near "$(sed -n 's/.*velocities=[^,]*,\([^,]*\),.*/\1/p' fallen | tail -1)" -4.9 0.1
}
