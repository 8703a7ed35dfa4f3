#!/usr/bin/env bats
# colorconv on rows of numbers, images, profiles and spectra.
# shellcheck disable=SC2154 # bats sets stderr

load support
load color_support

@test "rows are read as people save them" {
	local text wanted=$'1 0.2 0\n0 0.4 1'

	for text in '1 0.2 0\n0\t0.4  1' '\xef\xbb\xbfr,g,b\r\n1,0.2,0\r\n\r\n0,0.4,1\r\n' \
		'2024-05-01\nPalette 2\nR;G;B\n1;0,2;0\n0;0,4;1\n' '#ff3300\n"#06F"\n' \
		'# two\n#f30 # orange\n  # and\n0 0.4 1 # blue\n'; do
		[[ $(printf %b "$text" | colorconv) == "$wanted" ]]
	done
}

@test "a spoilt row is never taken for a heading, a comment or a footer" {
	local row

	for row in '0.5 x y' 'inf inf inf' '1e999 1e999 0' '(1, 0, 0)' 'rgb(255,0,0)' '50% 50% 50%' \
		ff0000 '#ff0000 red' 'red #ff0000' '#DIV/0! 0.4 0.2'; do
		refuses 1 'stdin:1: column' colorconv < <(rows "$row" '1 1 1')
	done
	for row in '#00ff0g' '#fffff' '#ff000080'; do
		refuses 1 "stdin:2: \"$row\" is no colour" colorconv < <(rows '1 1 1' "$row")
	done
	refuses 1 'stdin:3: column 1' colorconv < <(rows '1 1 1' '' '(0 0 0)')
	refuses 1 'stdin:2: the row is too short' colorconv < <(rows '1 1 1' '1 1')
	refuses 1 'headed bgr; put them in the order rgb' colorconv < <(rows Blue,Green,Red 1,0,0)
	refuses 1 'in the order xyy' colorconv --from xyy < <(rows 'Y x y' '1 0.3 0.3')
}

@test "bad spaces and options for images are refused with their cause" {
	rows '1 1 1' >white
	refuses 2 'srgb, linear, p3' colorconv --to cmyk white
	refuses 2 collinear colorconv --from rgb:.1,.1,.2,.2,.3,.3,.3,.3 white
	refuses 2 'lab takes no transfer curve' colorconv --to lab --to-curve srgb white
	refuses 1 '-r is for images' colorconv -r 3 white
	refuses 1 'a.png is for images' colorconv -o a.png white
	refuses 1 'lab needs three' colorconv --to lab --format pgm < <(pixels 255 1 2 3)
}

@test "--matrix prints rows, and --white moves Lab's white" {
	near "$(colorconv --to xyz --matrix | sed -n 2p)" '0.2126 0.7152 0.0722' 1e-4
	near "$(rows '#f00' | colorconv --to lab --white d50)" '54.29 80.81 69.89' 0.01
	near "$(rows '1 1 1' | colorconv --to rec2020 --to-curve pq)" '0.58 0.58 0.58' 0.001
}

@test "a picture gives what its numbers give, at any depth" {
	like_text 255 255 colorconv --from p3
	like_text 100 255 colorconv --to rec2020 --to-curve 0.5
	like_text 1023 65535 colorconv --to adobe
	like_text 65535 65535 colorconv --to xyy
}

@test "the tag carries every space through a pipe" {
	local space
	assorted 19 3 255 >in.ppm

	for space in acescg xyz lch luv oklab hsl yiq ycbcr 'lab --white d50' 'p3 --to-curve hlg' \
		rgb:.7,.3,.2,.75,.14,.05,.3457,.3585; do
		# shellcheck disable=SC2086 # some have options
		[[ $(colorconv --to $space --format ppm16 in.ppm | colorconv --format ppm | codes) == \
			"$(codes <in.ppm)" ]]
	done
}

@test "naming the tag's own space keeps its curve and white" {
	pixels 255 204 102 51 >in.ppm
	colorconv --to p3 --to-curve linear --format float in.ppm >p3.pfm
	colorconv --to lab --white d50 --format float in.ppm >lab.pfm
	[[ $(colorconv --from p3 --format ppm p3.pfm | codes) == '204 102 51' ]]
	[[ $(colorconv --from lab --format ppm lab.pfm | codes) == '204 102 51' ]]
}

@test "frames of different kinds each come out as they would alone" {
	pixels 255 204 102 51 >a
	colorconv --to p3 a >b
	echo 'P2 2 1 1000 1 400' >c
	floats 0.5 0.25 1 >d
	colorconv --to adobe --format png a >e
	cmp <(cat a b c d e a | colorconv --to rec2020) \
		<(for frame in a b c d e a; do colorconv --to rec2020 $frame; done)
	[[ $(cat a b c | colorconv -r 2 | codes) == '66 26214' ]]
}

@test "grey stays grey, and alpha takes no curve" {
	printf 'P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\xbc\x40' >a
	[[ $(colorconv --to linear a | codes) == '128 64' ]]
	[[ $(colorconv --to lab a | codes) == '194 128 128 64' ]]
	[[ $(colorconv --to linear --format pgm a | codes) == 128 ]]
}

@test "floats are not clipped; integers are, with one warning, and NaN is black" {
	[[ $(floats -0.5 2 0 | colorconv | last_floats 3) == '-0.5 2 0' ]]
	floats nan 1 1 inf inf inf 1 1 1 0 0 0 >odd.pfm
	colorconv --format ppm odd.pfm odd.pfm -o out.ppm 2>warnings
	[[ $(codes <out.ppm) == '0 0 0 255 255 255 255 255 255 0 0 0'* ]]
	[[ $(wc -l <warnings) == 2 && $(<warnings) == *NaN*'25% of the pixels'*gamut* ]]
}

@test "a profile is used from a file, a PNG or a JPEG" {
	local file
	make_profile p3.icc --to p3
	near "$(rows '0.8 0.4 0.2' | colorconv --to p3.icc)" '0.7485 0.4216 0.2480' 2e-4
	pixels 255 204 102 51 | colorconv --to p3 -o tagged.png
	untagged tagged.png >a.png
	pngtopam a.png | jpeg_with p3.icc >a.jpg
	for file in a.png a.jpg; do near "$(colorconv $file | codes)" '204 102 51' 2; done
	[[ $(colorconv --from srgb a.png | codes) == "$(pngtopam a.png | codes)" ]]
	near "$(colorconv --from-curve 2 a.png | codes)" \
		"$(colorconv --from p3 --from-curve 2 a.png | codes)" 1
	colorconv --to p3.icc a.png -o a.ppm
	refuses 1 'name the file with --from' colorconv a.ppm
}

@test "greys get a profile of their own kind" {
	echo 'P2 1 1 255 188' | colorconv --to linear -o grey.png
	[[ $(untagged grey.png | colorconv | codes) == 188 ]]
	profile_of grey.png >grey.icc
	pixels 255 0 255 0 | colorconv --to grey.icc -o green.png
	[[ $(pngtopam green.png | codes) == 183 && $(colorconv green.png | codes) == 220 ]]
	make_profile p3.icc --to p3
	[[ $(colorconv --to p3.icc --format png grey.png | colorconv | codes) == '188 188 188' ]]
}

@test "clipping to a profile is reported, though its curves are tables" {
	make_profile video.icc --to-curve bt709
	run --separate-stderr colorconv --from p3 --to video.icc -o a.png < <(pixels 255 0 255 0 9 9 9)
	[[ $stderr == *"50% of the pixels"* ]]
}

@test "a broken profile is an error, unless --from makes it needless" {
	make_profile p3.icc --to p3
	head -c 200 p3.icc >cut.icc
	pixels 255 9 9 9 >in.ppm
	jpeg_with cut.icc <in.ppm >cut.jpg
	jpeg_with p3.icc 2 <in.ppm >half.jpg
	refuses 1 'cut.icc: the profile is broken' colorconv --from cut.icc in.ppm
	refuses 1 'cut.jpg: without --from, the profile is broken' colorconv cut.jpg
	refuses 1 'half.jpg: its ICC profile is broken' gamut --report half.jpg
	[[ $(colorconv --from srgb cut.jpg | codes) == '9 9 9' ]]
}

@test "spectra are read as instruments save them" {
	local text wanted
	wanted=$(rows '360 0.2' '420 0.2' '550 0.7' '640 0.4' '830 0.4' | colorconv --spectra)

	for text in '420 0.2\n550\t0.7\n640   0.4' '# paint\n\nnm;R\n420;0,2\n550;0,7\n640;0,4\n' \
		'Wavelength,1\r\n640,0.4\r\n550,0.7\r\n420,0.2\r\n' 'nm 1 2\n420 .2\n550 .7\n640 .4\n'; do
		near "$(printf %b "$text" | colorconv --spectra)" "$wanted" 1e-8
	done
}

@test "a spoilt table of spectra is refused at its line" {
	refuses 1 ':3: the wavelengths are out of order' colorconv --spectra < <(rows 400,1 600,1 500,1)
	refuses 1 ':2: the row is too short' colorconv --spectra < <(rows 400,1 500 600,1 700,1)
	refuses 1 ':2: column 2 holds "1x"' colorconv --spectra < <(rows 400,1 500,1x 600,1 700,1)
	refuses 1 ':1: column 2 holds "O.1"' colorconv --spectra < <(rows 400,O.1 500,1 600,1)
	refuses 1 nanometres colorconv --spectra < <(rows 0.4,1 0.7,1)
}

@test "a surface is adapted to its light, and an emission is not" {
	rows '400 1 0.5' '700 1 0.5' >flat
	rows '400 0.1' '700 2' >lamp
	near "$(colorconv --spectra --illuminant a --to xyy flat)" '.4476 .4074 1 .4476 .4074 .5' 1e-4
	near "$(colorconv --spectra --illuminant lamp --to linear flat)" '1 1 1 0.5 0.5 0.5' 1e-8
	near "$(colorconv --spectra --illuminant lamp --to xyy flat | sed -n 1p | cut -d ' ' -f 1,2)" \
		"$(colorconv --spectra --emission --to xyy lamp | cut -d ' ' -f 1,2)" 1e-6
	near "$(colorconv --spectra --emission --to linear flat | sed -n 1p)" '1.205 0.948 0.909' 1e-3
}

@test "--delta-e compares rows, and streams" {
	near "$(rows '#fff #000' '1 0 0 1 0 0' | colorconv --delta-e)" '100 0' 1e-6
	near "$(rows '50 0 0 52 3 6' | colorconv --from lab --delta-e --formula 76)" 7 1e-6
	pixels 255 0 0 0 9 9 9 >a
	pixels 255 255 255 255 9 9 9 >b
	near "$(colorconv --delta-e <(cat a a) <(cat a b))" '25 100' 1e-4
	refuses 1 'has more frames' colorconv --delta-e a <(cat a a)
	refuses 1 'is 2x1, but' colorconv --delta-e a <(pixels 255 0 0 0)
}

@test "data: Sharma's 34 pairs have their published differences" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	grep '^[0-9]' "$DATA/colour/ciede2000_sharma.txt" >pairs

	[[ $(wc -l <pairs) == 34 ]]
	near "$(awk '{ print $3, $4, $5, $18, $19, $20 }' pairs | colorconv --from lab --delta-e)" \
		"$(awk '{ print $16 }' pairs)" 1e-4
}

@test "data: the ColorChecker's spectra give its published xyY" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	local chart=$DATA/colour/colorchecker_babelcolor

	near "$(colorconv --spectra --illuminant d50 --to xyy "${chart}_spectra.tsv")" \
		"$(tail -n +2 "${chart}_xyY_D50.tsv" | cut -f 2-)" 0.0015
}
