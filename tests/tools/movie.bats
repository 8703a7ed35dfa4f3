#!/usr/bin/env bats
# movie, judged by ffprobe, netpbm and the formulas of BT.709.
# shellcheck disable=SC2154 # bats sets stderr

load support

# flat WIDTH HEIGHT RED GREEN BLUE [TAG]: one frame of one colour.
flat() {
	awk -v w="$1" -v h="$2" -v rgb="$3 $4 $5" -v tag="${6:+# pegbar $6}" 'BEGIN {
		print "P3\n" tag "\n" w, h, 255
		for (i = 0; i < w * h; i++)
			print rgb
	}'
}

# clip FRAMES RATE: a tagged clip, in which frame n is a grey of 20 n.
clip() {
	local n
	for ((n = 0; n < $1; n++)); do
		flat 16 16 $((20 * n)) $((20 * n)) $((20 * n)) "frame=$n left=$(($1 - 1 - n)) fps=$2"
	done
}

# pattern SIZE FRAMES OPTION... FILE: a moving test card, made by ffmpeg alone.
pattern() {
	ffmpeg -nostdin -v error -f lavfi -i "testsrc2=s=$1:r=10" -frames:v "$2" "${@:3}"
}

facts() {
	ffprobe -v error -count_frames -show_entries "stream=$2" -of csv=p=0 "file:$1"
}

# The samples of a stream, as decimals.
samples() {
	pnmtoplainpnm | awk '/^P/ { header = 3 } header-- <= 0' | xargs
}

# The first pixel of each frame.
corners() {
	pamcut 0 0 1 1 | samples
}

tags() {
	grep -ao '# pegbar .*' | cut -d ' ' -f 3- | paste -sd ,
}

# fake_ffmpeg COMMANDS: puts a script in the place of ffmpeg.
fake_ffmpeg() {
	mkdir -p ../fake
	printf '#!/bin/sh\n%s\n' "$1" >../fake/ffmpeg
	chmod +x ../fake/ffmpeg
	PATH=$PWD/../fake:$PATH
}

@test "an MP4 has every frame, the tag's rate, and says how to read its colours" {
	clip 7 30000/1001 | movie -o a.mp4
	[[ $(facts a.mp4 codec_name,pix_fmt,color_range,color_space,color_primaries,r_frame_rate,nb_frames) == \
		h264,yuv420p,tv,bt709,bt709,30000/1001,7 ]]
}

@test "--fps overrides the tag without dropping a frame, and the default is 24" {
	clip 5 30 | movie --fps 12.5 -o a.mp4
	[[ $(facts a.mp4 r_frame_rate,nb_frames) == 25/2,5 ]]
	flat 2 2 0 0 0 | movie -o b.mp4
	[[ $(facts b.mp4 r_frame_rate,nb_frames) == 24/1,1 ]]
}

@test "the stored colours are BT.709's" {
	local colors=("255 0 0" "0 255 0" "0 0 255" "255 255 255" "0 0 0" "200 120 30") rgb

	# shellcheck disable=SC2086 # three numbers
	for rgb in "${colors[@]}"; do flat 2 2 $rgb; done | movie --quality 100 -o a.mp4
	near "$(ffmpeg -nostdin -v error -i a.mp4 -f rawvideo - | od -An -v -tu1 -w6 |
		awk '{ print $1, $5, $6 }')" "$(printf '%s\n' "${colors[@]}" | awk '{
			y = (0.2126 * $1 + 0.7152 * $2 + 0.0722 * $3) / 255
			print 16 + 219 * y, 128 + 224 * ($3 / 255 - y) / 1.8556, 128 + 224 * ($1 / 255 - y) / 1.5748
		}')" 1
}

@test "each format comes back with its frames, colours and rate" {
	local format

	{ flat 32 32 200 120 30 fps=25 && flat 32 32 10 90 250 && flat 32 32 255 255 255; } >in.ppm
	for format in mp4:mov mov:mov mkv:matroska webm:matroska gif:gif; do
		movie in.ppm -o "a.${format%:*}"
		movie - <"a.${format%:*}" >out.ppm
		near "$(corners <out.ppm)" "200 120 30 10 90 250 255 255 255" 3
		[[ $(tags <out.ppm) == "frame=0 fps=25 space=srgb,frame=1 fps=25 space=srgb,"* ]]
		ffprobe -v error -f "${format#*:}" "a.${format%:*}"
	done
}

@test "floats, 16 bits, grey, alpha and linear integers all show the same grey" {
	{
		printf 'Pf 1 1 1.0 \x3f\x00\x00\x00'
		echo P3 1 1 65535 48192 48192 48192
		printf 'P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nENDHDR\n\xbc\x10'
		printf 'P2\n# pegbar space=linear\n1 1 1000 500\n'
	} | movie --quality 100 -o a.mp4
	near "$(movie --format pgm a.mp4 | corners)" "188 188 188 188" 1
}

@test "an odd size gains a copy of its edge where the format needs it, and is never stretched" {
	echo P2 3 3 255 0 250 100 250 0 200 50 150 250 >odd.pgm
	movie --quality 100 odd.pgm -o a.mp4
	near "$(movie --format pgm a.mp4 | samples)" \
		"0 250 100 100 250 0 200 200 50 150 250 250 50 150 250 250" 3
	movie odd.pgm -o a.webm
	[[ $(facts a.webm width,height) == 3,3 ]]
}

@test "a GIF's palette serves the last frame as well as the first, and its speed is true" {
	clip 12 100 >in.ppm
	run -0 --separate-stderr movie in.ppm -o fast.gif
	[[ $stderr == *"at most 50 frames a second"* ]]
	[[ $(facts fast.gif duration,nb_read_frames) == 0.120000,6 ]]
	movie --fps 10 in.ppm -o slow.gif
	[[ $(movie slow.gif | corners) == "$(corners <in.ppm)" ]]
}

@test "quality buys bytes, and threads change none" {
	local format

	pattern 96x64 6 -f image2pipe -c:v ppm in.ppm
	for format in mp4 webm gif; do
		movie -j 1 --format "$format" in.ppm | cat >one
		movie -j 5 in.ppm -o "five.$format"
		cmp one "five.$format"
		(($(movie --quality 10 --format "$format" in.ppm | wc -c) < $(wc -c <one)))
	done
}

@test "names are never options, protocols or patterns" {
	clip 2 24 | movie -o '-y http:a b%%d.mp4'
	[[ $(ls -A) == '-y http:a b%d.mp4' ]]
	cp ./-y* pipe:0
	[[ $(movie -- -y* pipe:0 | grep -ac '# pegbar') == 4 ]]
}

@test "any name is only text, going out and coming back" {
	local name names=('a b' "it's" 'say "a"' -i -- a:b concat:a 100% '%s%n' 'a\\b' $'a\nb' '[a]*?{b}'
		"\$(touch c);d" é)

	clip 2 24 >../in.ppm
	movie ../in.ppm -o ../plain.mp4
	movie ../plain.mp4 >../plain.ppm
	for name in "${names[@]}"; do
		movie ../in.ppm -o "$name.mp4"
		[[ $(echo ./*) == "./$name.mp4" ]]
		cmp "./$name.mp4" ../plain.mp4
		movie -- "$name.mp4" | cmp - ../plain.ppm
		rm "./$name.mp4"
	done
}

@test "a picture whose name looks like a pattern is read, and not the files that match it" {
	local name type

	flat 4 2 255 0 0 | ppmtobmp -quiet -bpp 24 >../red.bmp
	flat 4 2 255 0 0 | pamtotga -quiet -rgb >../red.tga
	flat 2 2 0 0 255 | ppmtobmp -quiet -bpp 24 >a1.bmp
	flat 2 2 0 0 255 | pamtotga -quiet -rgb >a1.tga
	for type in bmp tga; do
		for name in a%d 'a%*' a%%d; do
			cp "../red.$type" "$name.$type"
			[[ $(movie "$name.$type" | corners) == "255 0 0" ]]
		done
	done
	head -c 99 /dev/zero >a%d.mp4
	refuses 1 'a%d.mp4: ' movie a%d.mp4
}

@test "every stored frame comes out once, upright, at the mean rate" {
	pattern 32x16 6 -vf "select='lt(n,3)+not(mod(n,5))'" -vsync vfr uneven.mp4
	movie uneven.mp4 >out.ppm
	[[ $(grep -ac '# pegbar' out.ppm) == 6 && $(tags <out.ppm) != *"fps=10 "* ]]
	ffmpeg -nostdin -v error -display_rotation 90 -i uneven.mp4 -c copy turned.mp4 2>/dev/null ||
		ffmpeg -nostdin -v error -i uneven.mp4 -c copy -metadata:s:v rotate=90 turned.mp4
	[[ $(movie -r 0 turned.mp4 | pamfile) == *"16 by 32"* ]]
}

@test "deep video keeps its depth, and names its colour space" {
	pattern 16x16 1 -c:v ffv1 -pix_fmt yuv420p10le -color_primaries bt2020 -color_trc smpte2084 a.mkv
	movie a.mkv >out.ppm
	[[ $(pamfile out.ppm) == *"maxval 65535" && $(tags <out.ppm) == *"space=rec2020 curve=pq" ]]
	run -0 --separate-stderr movie out.ppm -o b.mp4
	[[ $stderr == *"rec2020 with the curve pq will be shown as if"* ]]
}

@test "a range picks frames of a video, and numbers their files" {
	clip 8 24 | movie -o a.mp4
	movie -r 2:5:3 a.mp4 -o %02d.png
	[[ $(echo ./*.png) == "./02.png ./05.png" ]]
	near "$(pngtopam 05.png | corners)" "100 100 100" 1
}

@test "a pipe is drained after the range" {
	{ clip 2 24 && head -c 3000000 /dev/zero; } | movie -r 0:0 -o a.mp4
	[[ $(facts a.mp4 nb_frames) == 1 ]]
}

@test "a renderer that died between frames leaves no film, unless --partial" {
	{ flat 2 2 0 0 0 "frame=0 left=2" && flat 2 2 0 0 0 "frame=1 left=1"; } >../short.ppm
	refuses 1 "after frame 1 with 1 still to come" movie ../short.ppm -o a.mp4
	[[ -z $(ls -A) ]]
	movie --partial ../short.ppm -o a.mp4
	[[ $(facts a.mp4 nb_frames) == 2 ]]
}

@test "bad input gets one line, and leaves the old file alone" {
	echo old >a.gif
	clip 2 24 >../clip.ppm
	refuses 1 "stdin: the input is empty" movie -o a.gif </dev/null
	refuses 1 "if it is a scene" movie -o a.gif <<<"sphere ball"
	refuses 1 "is a directory" movie -o a.gif ..
	refuses 1 "absent.ppm: No such file" movie -o a.gif absent.ppm
	refuses 1 "cut off" movie -o a.gif < <(head -c -20 ../clip.ppm)
	refuses 1 "from 16x16 to 2x2 at image 3" movie -o a.gif ../clip.ppm - < <(flat 2 2 0 0 0)
	refuses 1 "stdin: ffprobe failed: Invalid data" movie -o a.gif < <(head -c 999 /dev/zero)
	[[ $(ls -A) == a.gif && $(<a.gif) == old ]]
}

@test "bad output gets one line" {
	flat 2 2 0 0 0 >in.ppm
	refuses 2 'cannot write ".avi"' movie in.ppm -o a.avi
	refuses 2 "takes no number" movie in.ppm -o %04d.mp4
	refuses 1 "No such file" movie in.ppm -o absent/a.mp4
	refuses 1 "No space left" movie in.ppm -o /dev/full
	refuses 1 "came twice" movie -o %d.ppm < <(clip 1 24 && clip 1 24)
}

@test "a damaged video fails, and so does the program after it, unless --partial" {
	pattern 64x64 20 -c:v ffv1 whole.mkv
	head -c $(($(wc -c <whole.mkv) / 2)) whole.mkv >half.mkv
	refuses 1 "half.mkv: the video is damaged" movie half.mkv -o a.ppm
	refuses 1 "cut off" movie -o a.mp4 < <(movie half.mkv 2>/dev/null)
	[[ ! -e a.ppm && ! -e a.mp4 ]]
	run -0 --separate-stderr movie --partial half.mkv -o a.ppm
	[[ $stderr == *warning*damaged* && $(pamfile --count a.ppm) =~ [[:space:]]([5-9]|1[0-4])\ images ]]
}

@test "a video that changes size, and a file with no video, are refused" {
	{ pattern 32x32 3 -f h264 - && pattern 48x16 3 -f h264 -; } >both.h264
	refuses 1 "changes size" movie both.h264 -o a.ppm
	ffmpeg -nostdin -v error -f lavfi -i sine=d=0.1 tone.wav
	refuses 1 "tone.wav: holds no video" movie tone.wav -o a.ppm
}

@test "a missing ffmpeg is named" {
	flat 2 2 0 0 0 >../in.ppm
	refuses 1 "install the ffmpeg package" env PATH=/absent "$(command -v movie)" ../in.ppm -o a.mp4
	refuses 1 "cannot find ffprobe" env PATH=/absent "$(command -v movie)" < <(head -c 99 /dev/zero)
	[[ -z $(ls -A) ]]
}

@test "a failing ffmpeg is quoted, however it fails" {
	ppmmake black 800 800 >../big.ppm
	fake_ffmpeg 'echo "[out @ 0x5a] Unknown encoder" >&2; echo more >&2; exit 1'
	refuses 1 "a.mp4: ffmpeg failed: Unknown encoder" movie ../big.ppm -o a.mp4
	fake_ffmpeg 'cat; echo "Error writing trailer" >&2'
	refuses 1 "ffmpeg failed: Error writing trailer" movie ../big.ppm -o a.mp4
	fake_ffmpeg 'kill -KILL $$'
	refuses 1 "ffmpeg was killed" movie ../big.ppm -o a.mp4
	fake_ffmpeg true
	refuses 1 "stopped before the last frame" movie ../big.ppm -o a.mp4
	[[ -z $(ls -A) ]]
}

@test "being terminated leaves no file" {
	local pid status=0

	mkfifo ../frames
	movie ../frames -o a.mp4 3>&- &
	pid=$!
	exec 7>../frames
	ppmmake black 400 400 >&7
	[[ -n $(ls -A) ]]
	kill "$pid"
	wait "$pid" || status=$?
	exec 7>&-
	[[ $status == 143 && -z $(ls -A) ]]
}

@test "the streams of each release still open, and netpbm reads what we write" {
	local file greys="0 51 102 255"

	for file in "$SAMPLES"/images/greys-*; do
		[[ $(movie --format ppm "$file" | movie --format pgm | samples) == "$greys 255 204 153 0" ]]
	done
	[[ $(movie -r 0 --format pfm "$SAMPLES/images/greys-0.1.pgm" | pfmtopam | pamtopnm | samples) == \
		"0 8 34 255" ]]
	[[ $(movie -r 0 --format png "$SAMPLES/images/greys-0.1.pgm" | pngtopam | samples) == "$greys" ]]
	[[ $(movie -r 0 --format pam "$SAMPLES/images/greys-0.1.pgm" | pamtopnm | samples) == "$greys" ]]
}

@test "data: PngSuite reads as netpbm reads it, and its corrupt files are refused" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	local file

	for file in "$DATA"/png/[!x]*.png; do movie --format ppm16 "$file" >/dev/null; done
	for file in "$DATA"/png/x*.png; do refuses 1 "$file" movie "$file" -o a.ppm; done
	for file in "$DATA"/png/{bas,f0,oi,z0}*.png "$DATA"/photos/*.png; do
		echo "$file"
		cmp <(movie --format ppm16 "$file" | pamtopnm) \
			<(pngtopam -quiet "$file" | ppmtoppm | pamdepth -quiet 65535)
	done
}

@test "data: photographs and panoramas read as their peers read them" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	local file

	for file in "$DATA"/lightfield/*/*.jpg; do
		cmp <(movie --format ppm "$file" | pamtopnm) <(jpegtopnm -quiet "$file")
	done
	for file in "$DATA"/pano/*.hdr; do
		read -r _ height _ width < <(grep -am 1 '^-Y' "$file")
		[[ $(movie --format ppm "$file" | pamfile) == *" $width by $height "* ]]
	done
}

@test "data: real footage goes out and back with every frame and little loss" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	local file

	for file in "$DATA"/video/*.mp4; do
		movie "$file" -r 0:29 | movie -o copy.mp4
		[[ $(facts copy.mp4 r_frame_rate,nb_frames) == "$(facts "$file" r_frame_rate | head -1),30" ]]
		[[ $(pnmpsnr -rgb -target 38 <(movie -r 29 "$file") <(movie -r 29 copy.mp4)) == match ]]
	done
}
