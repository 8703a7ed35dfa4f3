#!/usr/bin/env bats
# The spectrum record, and colour in RGB, XYZ and bands of wavelengths.

load support
load scene_support
load spectra_support

DYES=$SAMPLES/scenes/parts/dyes.csv

# arrays KEY...: what a spectrum with these keys becomes in a saved stream.
arrays() {
	scene "spectrum s $*" >s.scene
	sceneconv s.scene | sed -n 's/^spectrum s //p' | tr ' ' '\n' | sort -r | paste -sd ' '
}

# within LIMIT "WORST MEAN"
within() {
	near "$2" '0 0' "$1"
}

# dye NUMBER: its RGB in daylight.
dye() {
	colorconv --spectra --to linear "$DYES" | sed -n "$1p"
}

@test "a file becomes arrays, and its column is chosen by heading or by number" {
	local leaf

	leaf=$(arrays wavelengths=400,500,550,620,700 values=0.05,0.1,0.4,0.1,0.15)
	[[ $leaf == wavelengths=400,* ]]
	same "$(arrays "file=\"$DYES\"" column=Leaf)" "$leaf"
	same "$(arrays "file=\"$DYES\"" column=3)" "$leaf"
	printf '%s\r\n' Dyes 'nm;2;"dark leaf"' '700;1;0,15' '620;1;0,1' '550;1;0,4' '500;1;0,1' \
		'400;1;0,05' >falling.csv
	same "$(arrays file=falling.csv 'column="dark leaf"')" "$leaf"
	scene nm,2,1 400,0.25,0.5 700,0.25,1 >numbered.csv
	same "$(arrays file=numbered.csv column=1)" 'wavelengths=400,700 values=0.5,1'
}

@test "a spoilt spectrum is refused at its line" {
	cp "$DYES" dyes.csv
	scene '400 1' '600 1' '500 1' >unsorted
	scene 'nm dark red blue' '400 1 2' '500 1 2' >shifted
	rejects 'bad.scene:1: spectrum "s": it needs wavelengths and values' 'spectrum s'
	rejects 'holds 2 numbers and values 1' 'spectrum s wavelengths=400,500 values=1'
	rejects '500 comes after 600' 'spectrum s wavelengths=400,600,500 values=1,1,1'
	rejects '400 comes after 400' 'spectrum s wavelengths=400,400 values=1,1'
	rejects 'must be in nanometres' 'spectrum s wavelengths=0.4,0.7 values=1,1'
	rejects 'unknown illuminant "f12"' 'spectrum s illuminant=f12'
	rejects 'give only one' 'spectrum s illuminant=a wavelengths=500 values=1'
	rejects 'either a file' 'spectrum s file=dyes.csv values=1'
	rejects 'column needs file' 'spectrum s illuminant=a column=2'
	rejects 'unsorted:3: the wavelengths are out of order' 'spectrum s file=unsorted'
	rejects 'absent: No such file' 'spectrum s file=absent'
	rejects 'holds 2 spectra' 'spectrum s file=dyes.csv'
	rejects 'did you mean "leaf"?' 'spectrum s file=dyes.csv column=leef'
	rejects 'no column is headed "red"' 'spectrum s file=shifted column=red'
	rejects 'the wavelengths are column 1' 'spectrum s file=dyes.csv column=1'
	rejects 'the last is 3' 'spectrum s file=dyes.csv column=4'
}

@test "a light that cannot be seen is refused, and percentages earn a warning" {
	scene 'spectrum s wavelengths=400,840,900 values=0,0,1' 'light l spectrum=s' >s
	refuses 1 's:1: spectrum "s" gives no light that can be seen' trace -s 1x1 -o p.ppm --spectral s
	scene 'spectrum s wavelengths=500 values=50' 'material m spectrum=s' 'sphere b material=m' >s
	refuses 0 'reflects 50 times' trace -s 1x1 -o p.ppm s
	same "$(sed 's/^material m/& color=0.01/' s | trace -s 1x1 --spectral -o p.ppm 2>&1)" ''
}

@test "the sample means what it did, in every strategy" {
	local sample=$SAMPLES/scenes/version1-spectra.scene lit glow

	glow=$(scene '400 0.1' '700 0.9' | colorconv --spectra --emission)
	lit=$(colorconv --spectra --illuminant a "$DYES" | sed -n 2p)
	echo "$lit $glow" | awk '{ print $1 + $4 / $5 / 4, $2 + 1 / 4, $3 + $6 / $5 / 4 }' >wanted
	within 0.2 "$(colors --spectral "$sample" | differences a wanted)"
	within 6 "$(colors --xyz "$sample" | differences a wanted)"
	within 6 "$(colors "$sample" | differences a wanted)"
}

@test "in daylight RGB and XYZ give a spectrum its Rec. 709 colour, and a lamp is not made white" {
	local options orange

	lit_paint d65 >s
	scene 'spectrum rose wavelengths=700,620,550,500,400 values=.8,.7,.1,.1,.3' \
		'set paint spectrum=rose' >>s
	scene 'spectrum lamp illuminant=2856K' 'light sky type=sky spectrum=lamp' >sky
	orange=$(echo 0.4476 0.4074 1 | colorconv --from xyy --to linear)
	for options in --mode=direct --xyz --spectral=9; do
		near "$(colors "$options" s)" "$(dye 1)" 1e-3
		near "$(colors -q "$options" sky)" "$orange" 3e-3
	done
}

@test "a chart under illuminants A and F11 matches colorconv, in direct light and by paths" {
	local light mode

	made_chart >chart
	for light in a f11; do
		for mode in direct path; do
			within 0.1 "$(lit_differences chart $light --spectral 32 --mode $mode --samples 1)"
		done
		within 0.1 "$(lit_differences chart $light --spectral)"
		run -1 within 3 "$(lit_differences chart $light)"
	done
}

@test "light that has bounced many times keeps its colour" {
	made_chart | cut -d ' ' -f 1,13-16 >chart
	within 1 "$(room_differences chart f11 --spectral 16 --samples 512)"
}

@test "data: the ColorChecker under A and F11 matches colorconv at 32 wavelengths" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	local chart=$DATA/colour/colorchecker_babelcolor_spectra.tsv light mode

	for light in a f11; do
		for mode in direct path; do
			within 0.1 "$(lit_differences "$chart" $light --spectral 32 --mode $mode)"
		done
		within 1 "$(room_differences "$chart" $light --spectral 32 --samples 1024)"
	done
}

@test "RGB under white comes back as itself, and a white ball vanishes in a white furnace" {
	local options

	scene 'light sun dir=0,-1,0 softness=0' 'material m color=0.9,0,0.3 specular=0' \
		'plane floor material=m' 'camera eye pos=0,1,0 rot=-90,0,0' >lit
	scene 'spectrum flat wavelengths=500 values=1' 'material m spectrum=flat specular=0' \
		'sphere ball radius=1 material=m' 'light sky type=sky' 'camera eye pos=0,0,1.5' >furnace
	for options in --xyz --spectral={3,4,9,32,96}; do
		near "$(colors "$options" lit)" '0.9 0 0.3' 1e-5
		near "$(colors "$options" --mode path --samples 256 furnace)" '1 1 1' 0.01
	done
}

@test "changes to spectra and lights are followed, and a frame does not depend on those before" {
	lit_paint a >s
	scene 'spectrum dye wavelengths=400,550,700 values=0.1,0.5,0.2' 'set paint spectrum=dye' \
		'frame 0' end 'frame 1' 'set lamp illuminant=f11' end \
		'frame 2' 'set dye values=0.6,0.1,0.7' end 'frame 3' 'light fill power=0.1' end >>s
	colors --spectral s >all
	same "$(sort -u all | wc -l)" 4
	same "$(for i in 0 1 2 3; do colors --spectral -r $i s; done)" "$(cat all)"
}

@test "spectra pass through models, animate and a strobe, and are exported as RGB" {
	mkdir kit
	cp "$DYES" kit/dyes.csv
	scene 'spectrum rose file=dyes.csv column=rose' 'material m spectrum=rose' \
		'box b material=m' 'key b time=0 pos=0,0,0' 'key b time=0.1 pos=3,0,0' >kit/toy.scene
	scene 'model toy file=kit/toy.scene' 'spectrum bulb illuminant=a' 'light l spectrum=bulb' >s
	animate s >moving
	rm -r kit
	stage --strobe 2 moving >still
	same "$(grep -c '^spectrum \(toy/rose\|bulb\) ' still)" 2
	same "$(grep -c '^material .*spectrum=toy/rose' still)" 1
	trace -s 8x8 --spectral -o still.ppm still
	sceneconv -q -r 0 -o toy.obj moving
	near "$(sed -n 's/^Kd //p' toy.mtl)" "$(dye 1)" 1e-5
	sceneconv -q -o toy.glb moving
	sceneconv toy.glb >back
	near "$(sed -n 's/^material.* color=\([^ ]*\).*/\1/p' back | tr , ' ')" "$(dye 1)" 1e-5
}
