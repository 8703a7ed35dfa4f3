#!/usr/bin/env bats
# colorconv --pseudo, against CIELAB, plain arithmetic and its own text output.

load support

# greys MAXVAL CODE...: a picture of one row.
greys() {
	echo "P2 $(($# - 1)) 1 $*"
}

# The samples of one picture, on one line.
samples() {
	pamtable | tr '|' ' ' | xargs
}

# steps SCALE [LIMITS LAST]: the least and greatest rise in L*, and longest step / shortest.
steps() {
	seq 0 "${3:-64}" | colorconv --pseudo "$1" --limits "${2:-0:64}" | colorconv --to lab | awk '
		NR > 1 {
			rise = $1 - l
			step = sqrt(rise ^ 2 + ($2 - a) ^ 2 + ($3 - b) ^ 2)
			if (NR == 2 || rise < least) least = rise
			if (NR == 2 || rise > most) most = rise
			if (NR == 2 || step < shortest) shortest = step
			if (step > longest) longest = step
		}
		{ l = $1; a = $2; b = $3 }
		END { print least, most, longest / shortest }'
}

@test "the even scales rise steadily in lightness, in steps of nearly one length" {
	local least most ratio

	for scale in grey heat ocean 'diverging 0:64 32' 'diverging 64:0 32'; do
		# shellcheck disable=SC2086 # the words are arguments
		read -r least most ratio < <(steps $scale)
		near "$least" "$most" 0.01
		near "$least" 1.6 0.45
		near "$ratio" 1 0.15
	done
}

@test "diverging is neutral at 0 and as dark on each side; rainbow and terrain have their colours" {
	near "$(printf '%s\n' -1 0 1 4 | colorconv --pseudo diverging | colorconv --to lch |
		awk '{ l[NR] = $1 } NR == 2 { c = $2 } END { print l[1] - l[3], c }')" '0 0' 1e-4
	near "$(seq 5 | colorconv --pseudo rainbow)" '0 0 1  0 1 1  0 1 0  1 1 0  1 0 0' 1e-7
	near "$(seq 0 8 | colorconv --pseudo terrain | colorconv --to hsv |
		awk 'NR ~ /[146]/ { print $1 } NR == 9 { print 100 * $2, 100 * $3 }')" '130 55 25 0 100' 20
}

@test "bands change at their edges, in text and in pictures" {
	near "$(printf '%s\n' -5 0.099 0.1 0.699 0.7 0.9 1 7 |
		colorconv --pseudo grey --bands 10 --limits 0:1 | colorconv --to lab |
		awk '{ print $1 * 9 / 100 }')" '0 0 1 6 7 9 9 9' 1e-5
	[[ $(greys 100 39 40 69 70 | colorconv --pseudo rainbow --bands 10 --limits 0:1 | samples) == \
		"$(greys 100 35 45 65 75 | colorconv --pseudo rainbow --bands 10 --limits 0:1 | samples)" ]]
	[[ $(pgmramp -lr 256 1 | colorconv --pseudo heat --bands 8 | ppmhist -noheader |
		awk '{ print $5 }' | xargs) == '32 32 32 32 32 32 32 32' ]]
}

@test "pictures get the colours that numbers do, and keep depth and alpha" {
	near "$(greys 1000 0 123 500 877 1000 | colorconv --pseudo ocean | samples)" \
		"$(printf '%s\n' 0 123 500 877 1000 | colorconv --pseudo ocean |
			awk '{ print 65535 * $1, 65535 * $2, 65535 * $3 }')" 0.6
	[[ $(pamstack -quiet -tupletype GRAYSCALE_ALPHA <(greys 255 0 9) <(greys 255 7 200) |
		colorconv --pseudo rainbow | samples) == '0 0 255 7 255 0 0 200' ]]
}

@test "a colour counts as the grey of its luminance" {
	[[ $(echo 'P3 3 1 255  255 0 0  0 255 0  51 51 51' |
		colorconv --pseudo heat --bands 20 --limits 0:1 | samples) == \
		"$(greys 255 127 220 51 | colorconv --pseudo heat --bands 20 --limits 0:1 | samples)" ]]
	near "$(echo 'P3 1 1 255 255 0 0' | colorconv --format pfm |
		colorconv --pseudo rainbow --limits 0:0.4252 --format ppm | samples)" '0 255 0' 1
}

@test "limits may be half given or turned round, and one number alone is in the middle" {
	near "$(seq 2 2 4 | colorconv --pseudo rainbow --limits 0:)" '0 1 0  1 0 0' 1e-7
	near "$(seq 2 2 4 | colorconv --pseudo rainbow --limits :6)" '0 0 1  0 1 0' 1e-7
	near "$(seq 2 2 4 | colorconv --pseudo rainbow --limits 4:2)" '1 0 0  0 0 1' 1e-7
	near "$(echo 5 | colorconv --pseudo rainbow)" '0 1 0' 1e-7
	near "$(printf '%s\n' -1.7e308 0 1.7e308 | colorconv --pseudo rainbow)" '0 0 1 0 1 0 1 0 0' 1e-7
}

@test "a clip has one range, with or without -r" {
	{ greys 200 0 50 && greys 200 50 100 && greys 200 50 200; } >clip
	colorconv --pseudo rainbow -o %d.ppm clip
	[[ $(samples <0.ppm) == '0 0 255 0 255 255' && $(samples <2.ppm) == '0 255 255 255 0 0' ]]
	[[ $(colorconv --pseudo rainbow -r 1 clip | samples) == "$(samples <1.ppm)" ]]
	[[ $(colorconv --pseudo rainbow -r 1 --limits 0:1 clip | samples) == "$(samples <1.ppm)" ]]
	refuses 1 'no frame is in the range' colorconv --pseudo heat -r 7 clip
}

@test "a clip's tags still count the frames left, and one that breaks off is a failure" {
	printf 'P2\n# pegbar frame=%d left=%d\n1 1 255 9\n' 0 2 1 1 2 0 >clip
	head -n 6 clip >short
	for limits in : 0:1; do
		[[ $(colorconv --pseudo grey --limits $limits -r 1: clip | grep -ao 'left=.' | xargs) == \
			'left=1 left=0' ]]
		refuses 1 'breaks off' colorconv --pseudo grey --limits $limits -o a.ppm short
	done
}

@test "NaN is black with one warning, and infinity does not stretch the range" {
	# The floats 1, NaN, infinity and 2.
	printf 'Pf\n4 1\n1.0\n\x3f\x80\0\0\x7f\xc0\0\0\x7f\x80\0\0\x40\0\0\0' >a.pfm
	refuses 0 NaN colorconv --pseudo rainbow -o %d.ppm a.pfm a.pfm
	[[ $(samples <1.ppm) == '0 0 255 0 0 0 255 0 0 255 0 0' ]]
	printf '%s\n' 1 nan NaN 2 >numbers
	refuses 0 NaN colorconv --pseudo rainbow numbers
	near "$output" '0 0 1  0 0 0  0 0 0  1 0 0' 1e-7
}

@test "the legend leaves the picture alone, and its ticks stand on the edges of the bands" {
	pgmramp -tb 20 200 >ramp.pgm
	colorconv --pseudo rainbow --bands 5 --legend -o keyed.ppm ramp.pgm
	[[ $(pamcut -width 20 keyed.ppm | samples) == \
		"$(colorconv --pseudo rainbow --bands 5 ramp.pgm | samples)" ]]
	pamcut -left 36 -width 1 keyed.ppm | pamtable >bar
	[[ $(uniq bar | sed -n 3,7p | xargs) == '255 0 0 255 255 0 0 255 0 0 255 255 0 0 255' ]]
	near "$(pamcut -left 46 -width 1 keyed.ppm | pamtable | awk '$1 == 0 { print NR }')" \
		"$(awk 'NR > 1 && $0 != last { print NR } { last = $0 }' bar | sed -n 2,7p)" 1
}

@test "bad limits, rows and mixtures of modes are refused" {
	echo 1 2 >two
	printf '%s\n' height 1 2x 3 >words
	refuses 2 '--limits wants LOW:HIGH' colorconv --pseudo heat --limits 3
	refuses 2 'two different numbers' colorconv --pseudo heat --limits 3:3
	refuses 1 'two:1: the row is too long' colorconv --pseudo heat two
	refuses 1 'words:3:' colorconv --pseudo heat words
	refuses 1 'a.png is for images' colorconv --pseudo heat -o a.png two
	refuses 1 '--legend is for images' colorconv --pseudo heat --legend two
	refuses 2 'only one of --matrix and --pseudo' colorconv --pseudo heat --matrix
	refuses 2 '--bands needs --pseudo' colorconv --bands 4
	refuses 2 '--formula needs --delta-e' colorconv --formula 2000
	refuses 2 '--to does not go with --pseudo' colorconv --pseudo heat --to p3
}
