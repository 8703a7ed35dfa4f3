# Colour charts, rendered and measured. A table has a heading, and then a row for each wavelength.
# shellcheck shell=bash

# 24 reflectances: greys, edges that rise and fall, humps and dips.
made_chart() {
	awk 'BEGIN {
		print "# nm and reflectances"
		for (nm = 380; nm <= 730; nm += 5) {
			row = nm " 0.05 0.2 0.5 0.9"
			for (middle = 460; middle <= 620; middle += 40) {
				edge = 1 / (1 + exp((middle - nm) / 14))
				hump = exp(-((nm - middle) / 35) ^ 2)
				row = row " " 0.05 + 0.75 * edge " " 0.6 - 0.55 * edge
				row = row " " 0.06 + 0.5 * hump " " 0.7 - 0.62 * hump
			}
			print row
		}
	}'
}

# chart_frames TABLE: the material `paint` takes on each sample in turn.
chart_frames() {
	awk -v file="$1" 'END {
		for (i = 2; i <= NF; i++)
			printf "frame %d\nspectrum s%d file=\"%s\" column=%d\nset paint spectrum=s%d\nend\n",
				i - 2, i, file, i, i
	}' "$1"
}

# colors ARGUMENT...: traces a pixel of each frame, and prints a row of linear RGB for it.
colors() {
	trace -s 1x1 --format pfm "$@" | od -An -v -w24 -tf4 | awk '{ print $4, $5, $6 }'
}

# differences LIGHT WANTED: the worst and the mean CIEDE2000, beside that light's white, of the rows
# of RGB on standard input from the rows of XYZ in a file.
differences() {
	local white

	white=$(echo 550 1 | colorconv --spectra --illuminant "$1")
	colorconv --from linear --to xyz | paste -d ' ' "$2" - | awk -v white="$white" '
		BEGIN { split(white, own); split("0.95046 1 1.08906", usual) }
		NF != 6 { exit 1 }
		{ for (i = 0; i < 6; i++) $(i + 1) *= usual[i % 3 + 1] / own[i % 3 + 1]; print }' |
		colorconv --from xyz --delta-e |
		awk '{ sum += $1; if ($1 > worst) worst = $1 } END { printf "%.3f %.3f\n", worst, sum / NR }'
}

# lit_paint LIGHT: a view of the material `paint`, squarely under the light.
lit_paint() {
	printf '%s\n' "spectrum lamp illuminant=$1" 'light sun dir=0,-1,0 softness=0 spectrum=lamp' \
		'material paint specular=0' 'plane floor material=paint' 'camera eye pos=0,1,0 rot=-90,0,0'
}

# lit_differences TABLE LIGHT ARGUMENT...
lit_differences() {
	colorconv --spectra --illuminant "$2" "$1" >wanted
	{ lit_paint "$2" && chart_frames "$1"; } | colors "${@:3}" | differences "$2" wanted
}

# room_differences TABLE LIGHT ARGUMENT...: the same inside a ball of each sample. Its wall glows,
# and so shows the glow over 1 - reflectance.
room_differences() {
	awk 'NR > 2 {
		for (step = 0; step < 5; step++) {
			row = last[1] + ($1 - last[1]) * step / 5
			for (i = 2; i <= NF; i++)
				row = row " " 0.1 / (1 - last[i] - ($i - last[i]) * step / 5)
			print row
		}
	} { split($0, last) }' "$1" | colorconv --spectra --illuminant "$2" >wanted
	{
		printf '%s\n' "spectrum lamp illuminant=$2" 'camera eye' 'sphere room material=paint' \
			'material paint specular=0 emit=0.1 emit-spectrum=lamp'
		chart_frames "$1"
	} | colors --mode path --bounces 200 "${@:3}" | differences "$2" wanted
}
