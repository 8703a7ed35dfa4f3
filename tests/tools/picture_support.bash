# Small square pictures, as numbers.
# shellcheck shell=bash

# An odd side puts a pixel's centre on the axis. FRONT sees from -1 to 1, in pixels of 2/SIDE.
SIDE=25
# shellcheck disable=SC2034 # the tests use it
FRONT='camera eye pos=0,0,5 projection=orthographic height=2'

# pixels ARGUMENT...: the linear RGB of the last frame, a pixel to a line, from the bottom left.
pixels() {
	trace -q -s "${SIDE}x$SIDE" --format pfm "$@" | tail -c $((12 * SIDE * SIDE)) | od -An -v -w12 -tf4
}

# geometry ARGUMENT...: the same from the top left, with a G-buffer's alpha, depth, id and motion.
geometry() {
	trace -q -s "${SIDE}x$SIDE" --format gbuffer "$@" | tail -c $((26 * SIDE * SIDE)) |
		od -An -v -w26 -tu2 --endian=big | awk '{
			printf "%.5f %.7g %.0f %g %g\n", $4 / 65535,
				(1 + ($5 % 128 * 65536 + $6) / 2 ^ 23) * 2 ^ (int($5 / 128) - 127),
				$10 * 65536 + $11, ($12 - 32768) / 16, ($13 - 32768) / 16 }'
}

# middle [RIGHT]: of such lines, that of the centre, or of so many pixels to its right.
middle() {
	awk -v line=$((SIDE * SIDE / 2 + 1 + ${1:-0})) 'NR == line { $1 = $1; print }'
}

# total: the sum of the first column.
total() {
	awk '{ sum += $1 } END { print sum }'
}

# mean: the mean of the first column.
mean() {
	awk '{ sum += $1 } END { print sum / NR }'
}

# apart FILE FILE: the mean difference between two lists of pixels.
apart() {
	paste "$1" "$2" | awk '
		NF != 6 { exit 1 }
		{ for (i = 1; i <= 3; i++) sum += sqrt(($i - $(i + 3)) ^ 2) }
		END { print sum / (3 * NR) }'
}

# exceeds ACTUAL LEAST
exceeds() {
	echo "is $1 over $2?"
	awk -v a="$1" -v b="$2" 'BEGIN { exit !(a ~ /^[-+.0-9e]+$/ && a + 0 > b + 0) }'
}
