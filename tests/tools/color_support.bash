# What the tests of colorconv, gamut and gamma share.
# shellcheck shell=bash

rows() {
	printf '%s\n' "$@"
}

# pixels MAXVAL CODE...: one row of RGB pixels.
pixels() {
	echo "P3 $((($# - 1) / 3)) 1 $*"
}

# assorted WIDTH HEIGHT MAXVAL: a picture of scattered colours.
assorted() {
	awk -v size="$1 $2" -v count=$((3 * $1 * $2)) -v maxval="$3" 'BEGIN {
		print "P3", size, maxval
		for (i = 1; i <= count; i++)
			print (i * i * 7919 + i * 31) % (maxval + 1)
	}'
}

# floats VALUE...: one row of RGB pixels as a PFM, from the few values named here.
floats() {
	local -A bits=([0]='\0\0' [0.25]='\x80\x3e' [0.5]='\0\x3f' [1]='\x80\x3f' [2]='\0\x40'
		[-0.5]='\0\xbf' [inf]='\x80\x7f' [nan]='\xc0\x7f')
	local value

	printf 'PF\n%d 1\n-1.0\n' $(($# / 3))
	for value; do printf '\0\0%b' "${bits[$value]}"; done
}

# The samples of the picture on standard input, on one line.
codes() {
	pamtable | tr '|' ' ' | xargs
}

# last_floats COUNT: the same for the end of a PFM.
last_floats() {
	tail -c $((4 * $1)) | od -An -v -f | xargs
}

# The tags of the stream on standard input.
tags() {
	grep -ao '# pegbar .*' | cut -d ' ' -f 3-
}

# like_text MAXVAL RESULT_MAXVAL COMMAND...: a picture gives the rounded results of its numbers.
like_text() {
	local maxval=$1 result=$2
	shift 2
	assorted 37 2 "$maxval" >assorted.ppm
	near "$("$@" assorted.ppm 2>/dev/null | codes)" "$(
		awk -v m="$maxval" 'NR > 1 { printf "%.12g%s", $1 / m, NR % 3 == 1 ? "\n" : " " }' \
			assorted.ppm | "$@" | awk -v m="$result" '{
				for (i = 1; i <= NF; i++)
					printf "%.3f\n", m * ($i < 0 ? 0 : $i > 1 ? 1 : $i)
			}'
	)" "${TOLERANCE:-0.56}"
}

# chunk_of PNG TYPE: sets `start` and `length` to those of the chunk's data.
chunk_of() {
	start=$(($(grep -abo "$2" "$1" | sed -n '1s/:.*//p') + 4))
	length=$(od -An -j $((start - 8)) -N 4 --endian=big -t u4 "$1")
}

# untagged PNG: the file without our tag, as another program would have written it.
untagged() {
	local start length
	chunk_of "$1" tEXt
	head -c $((start - 8)) "$1"
	tail -c +$((start + length + 5)) "$1"
}

# profile_of PNG: its ICC profile. gzip inflates it, and then misses its own kind of checksum.
profile_of() {
	local start length name='ICC profile'
	chunk_of "$1" iCCP
	{
		printf '\x1f\x8b\x08\0\0\0\0\0'
		tail -c +$((start + ${#name} + 3)) "$1"
	} | gzip -dc 2>/dev/null || true
}

# make_profile FILE OPTION...: the profile that colorconv embeds with these options.
make_profile() {
	pixels 255 9 9 9 | colorconv "${@:2}" -o "$1.png"
	profile_of "$1.png" >"$1"
}

# jpeg_with PROFILE [PIECES]: the picture on standard input as a JPEG that promises so many pieces.
jpeg_with() {
	local size=$(($(wc -c <"$1") + 16))

	printf '\xff\xd8\xff\xe2%bICC_PROFILE\0\1%b' \
		"$(printf '\\x%02x' $((size / 256)) $((size % 256)))" "\\x0${2:-1}"
	cat "$1"
	pnmtojpeg -quality 100 | tail -c +3
}
