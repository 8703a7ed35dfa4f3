#!/usr/bin/env bats
# The drawings of gamut and gamma, against published chromaticities and plain arithmetic.

load support

SIZE=(-s 480x480)

# plane FILE X Y...: the colour at each chromaticity. The picture's own frame gives the scale: it is
# the only black that runs through most of a row or column, from -0.1, -0.05 to 0.8, 0.9.
plane() {
	local file=$1
	shift
	pamtable "$file" | awk -F '|' -v places="$*" '
		{
			rows[NR] = $0
			if (gsub(/  0   0   0/, "&") > NF / 2) { bottom = NR; if (!top) top = NR }
			if (top && NR == top + 2)
				for (i = 1; i <= NF; i++)
					if ($i == "  0   0   0") { left = right; right = i }
		}
		END {
			for (i = 1; i < split(places, at, " "); i += 2) {
				split(rows[int(top + (0.9 - at[i + 1]) / 0.95 * (bottom - top) + 0.5)], row)
				print row[int(left + (at[i] + 0.1) / 0.9 * (right - left) + 0.5)]
			}
		}'
}

# A letter for each colour that arrives: w for white, d for dark, and c for any other.
kinds() {
	awk '{ printf "%s", ($1 + $2 + $3 > 740 ? "w" : $1 < 175 && $2 < 175 && $3 < 175 ? "d" : "c") }'
}

# pixel FILE X Y
pixel() {
	pamcut -left "$2" -top "$3" -width 1 -height 1 "$1" | pamtable | xargs
}

@test "the locus, the primaries and the white are where the standards put them" {
	gamut --diagram --show srgb --show adobe "${SIZE[@]}" >a.ppm
	# The ticks of 480, 500, 520, 560 and 600 nm.
	[[ $(plane a.ppm .0913 .1327 .0082 .5384 .0743 .8338 .3731 .6245 .627 .3725 | kinds) == ddddd ]]
	# Each side of 505 nm, of 565 nm and of the purple line.
	[[ $(plane a.ppm -.008 .67 .014 .67 .42 .565 .435 .585 .45 .145 .45 .12 | kinds) == wccwcw ]]
	[[ $(plane a.ppm .64 .33 .3 .6 .15 .06 .21 .71 .265 .69 .3127 .329 | kinds) == ddddcw ]]
}

@test "colours of text and of pictures are plotted at their chromaticities" {
	echo 0.1 0.6 1 | gamut --plot --from xyy "${SIZE[@]}" >text.ppm
	near "$(plane text.ppm .1 .6 .13 .6 | cut -c 1-3)" '0 211' 3
	# Display P3's cyan and yellow.
	printf 'P3 1 1 255 %s\n' '0 128 128' '255 255 0' | gamut --plot --from p3 "${SIZE[@]}" >clip.ppm
	[[ $(plane clip.ppm .2000 .3308 .4378 .5359 .2246 .36 | kinds) == ddc ]]
	echo 0.9 0.05 1 >far
	refuses 0 '1 of the colours lay off the diagram' gamut --plot --from xyy -s 240x240 -o a.ppm far
}

@test "a slice of xyY holds what the device can show at that luminance, in its true colours" {
	gamut --slice xyy --level 0.4 "${SIZE[@]}" >a.ppm
	# Inside; then in the triangle but too red, and too blue, to be so bright.
	[[ $(plane a.ppm .33 .52 .48 .41 .23 .25 .56 .34 .19 .13 | kinds) == cccww ]]
	near "$(plane a.ppm .35 .45 | awk '{ print $1 / 255, $2 / 255, $3 / 255 }' |
		colorconv --to xyy)" '0.35 0.45 0.4' 0.005
}

@test "a slice of HSV has its value all over, grey in the middle and the hues round it" {
	gamut --slice hsv --level 0.8 "${SIZE[@]}" >a.ppm
	near "$(pixel a.ppm 240 253)" '204 204 204' 2
	near "$(for place in '340 253' '240 153' '140 253' '240 353'; do
		# shellcheck disable=SC2086 # the words are arguments
		pixel a.ppm $place
	done | colorconv --to hsv | awk '{ print ($1 + 10) % 360 - 10, $3 }')" \
		'0 204 90 204 180 204 270 204' 1
}

@test "drawings take any shape and level, and a profile is drawn as its space" {
	gamut --slice xyy --level 1 -s 240x300 >tall.ppm
	gamut --slice hsv --level 0 -s 300x240 >wide.ppm
	[[ $(pamfile -size tall.ppm wide.ppm | xargs) == '240 300 300 240' ]]
	echo 'P3 1 1 255 0 128 128' | colorconv --from p3 --to p3 -o p3.png
	gamut --plot "${SIZE[@]}" p3.png >a.ppm
	[[ $(plane a.ppm .2000 .3308 .2246 .36 | kinds) == dc ]]
}

# patches WIDTH TENTHS: a chart of that width has the right patches, so many tenths of gamma apart.
patches() {
	gamma --chart -s "$1x300" | pamcut -top 40 -height 2 | pamtable >rows
	[[ $(tr '|' '\n' <rows | awk '$1 % 255 { print $1, $2, $3 }' | uniq) == "$(for _ in 1 2; do
		seq 14 "$2" 30 | awk '{ c = int(255 * 0.5 ^ (10 / $1) + 0.5); print c, c, c }'
	done)" ]]
}

@test "the chart's patches give half the light at their gammas" {
	patches 638 1
	patches 637 2
}

@test "its lines are one pixel high, full and black by turns, and as many of each" {
	gamma --chart | pamcut -left 24 -width 1 | pamtable | uniq -c >runs
	[[ $(awk '$2 + $3 + $4 > 0 { print $1, $2, $3, $4 }' runs | uniq -c | xargs) == \
		'49 1 255 255 255 49 1 255 0 0 49 1 0 255 0 49 1 0 0 255' ]]
	[[ $(awk '$2 + $3 + $4 == 0 && $1 == 1' runs | wc -l) == $((4 * 48)) ]]
	[[ $(gamma --chart | pamcut -left 48 -width 1 -top 45 -height 98 | pamtable | uniq | xargs) == \
		'155 155 155' ]]
}

@test "two modes, another mode's option and a needless file are misuse" {
	refuses 2 'only one of --diagram and --slice' gamut --slice hsv --diagram
	refuses 2 'only one of --report and --cube' gamut --cube 2 --report
	refuses 2 '--method does not go with --diagram' gamut --diagram --method hue
	refuses 2 '--size needs --diagram or --plot or --slice' gamut -s900x900
	refuses 2 '--level does not go with --plot' gamut --plot --level=0.5
	refuses 2 '--diagram reads no input' gamut a.png --diagram
	refuses 2 '--show does not go with --slice hsv' gamut --slice hsv --show p3
	refuses 2 'lab has no gamut' gamut --diagram --show lab
	refuses 2 'at least 240x240' gamut --diagram -s 900x239
	refuses 2 'only one of --table and --chart' gamma --chart --table
	refuses 2 '--gamma does not go with --chart' gamma --chart -qg 2.2
	refuses 2 '--bits needs --table or --levels' gamma --bits 8
}
