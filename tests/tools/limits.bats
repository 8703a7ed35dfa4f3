#!/usr/bin/env bats
# Each limit of pegbar(1) and base/limits.h, reached and passed under a cap on memory and time.
# shellcheck disable=SC2154 # bats sets stderr

load support
load scene_support

MIB=$((1 << 20))

# The address sanitizer cannot start under ulimit -v, since it reserves terabytes.
is_sanitized() {
	[[ $(ASAN_OPTIONS=help=1 probe --version 2>&1) == *AddressSanitizer* ]]
}

# within MIB COMMAND...: runs it in so much memory, and half a minute of the processor. The sanitizer
# caps each block instead, and is slower.
within() (
	if is_sanitized; then
		export ASAN_OPTIONS=${ASAN_OPTIONS-}:allocator_may_return_null=1:max_allocation_size_mb=$1
		ulimit -t 300
	else
		ulimit -v $(($1 << 10)) -t 30
	fi
	exec "${@:2}"
)

# runs_out MIB COMMAND...: it lacks memory, and says so. The sanitizer adds a line of its own.
runs_out() {
	run -1 --separate-stderr within "$@"
	[[ ${stderr_lines[-1]} == *'out of memory' ]]
}

# repeat CHARACTER COUNT
repeat() {
	head -c "$2" /dev/zero | tr '\0' "$1"
}

# grey WIDTH HEIGHT
grey() {
	echo "P5 $1 $2 255"
	head -c $(($1 * $2)) /dev/zero
}

@test "an image has 32,768 pixels on a side" {
	[[ $(grey 32768 2 | within 200 movie --format pgm | pamfile) == *'32768 by 2 '* ]]
	[[ $(scene 'box b' | within 600 trace -j2 -s 1x32768 | pamfile) == *'1 by 32768 '* ]]
	refuses 1 '32769x1 is over the limit' within 200 gamma <(grey 32769 1)
	refuses 1 '1x32769 is over the limit' within 200 movie --format pgm <(grey 1 32769)
	refuses 2 32768 within 600 trace -s 32769x1
}

@test "an image has 2^28 pixels, and needs memory for little more than them" {
	(($(grey 16384 16384 | within 400 movie --format pgm | wc -c) > 256 * MIB))
	runs_out 200 movie --format pgm <(grey 16384 16384)
	refuses 1 '16384x16385 is over the limit' within 200 movie --format pgm <<<'P5 16384 16385 255'
	refuses 2 268435456 within 600 trace -s 16384x16385
}

@test "a header alone gets no memory, from a file or a pipe" {
	local header

	pbmmake 16384 8192 | pamtopng >whole.png
	head -c 2000 whole.png >cut.png
	refuses 1 'cut off' within 100 movie --format ppm cut.png
	for header in 'P6 16384 16384 65535' 'P3 16384 16384 255' 'P4 16384 16384' 'PF 16384 16384 -1' \
		$'#?RADIANCE\n\n-Y 16384 +X 16384' \
		$'P7\nWIDTH 16384\nHEIGHT 16384\nDEPTH 13\nMAXVAL 65535\nTUPLTYPE PEGBAR_GBUFFER1\nENDHDR'; do
		refuses 1 'cut off' within 100 movie --format ppm < <(echo "$header")
		{ echo "$header" && repeat 1 100000; } >short
		refuses 1 'cut off' within 100 movie --format ppm short
	done
}

@test "a line has 512 MiB" {
	within 1200 probe <(printf 'node a\n#' && repeat ' ' $((512 * MIB - 1))) >table
	same "$(cut -f 3 table | xargs)" 'name a'
	refuses 1 ':1: the line is longer than the limit of 512 MiB' \
		within 1200 probe <(repeat ' ' $((512 * MIB + 1)))
	runs_out 100 probe <(repeat ' ' $((200 * MIB)))
}

@test "a scene has 2^24 frames, in the memory of one" {
	scene 'node a' 'frame 0' end 'frame 16777215' 'set a pos=7,0,0' end >long
	same "$(within 100 probe -r 16777215 long | tail -n 1 | cut -f 1,4)" $'16777215\t7'
	refuses 1 'must be from 0 to 16777215' within 100 probe < <(scene 'frame 16777216' end)
	refuses 1 16777216 within 100 animate < <(scene 'clip frames=16777217')
	refuses 1 16777216 within 100 animate < <(scene 'node a' 'key a time=1e9 pos=1,0,0')
	refuses 2 16777216 within 100 animate --frames 16777217 long
}

@test "so has a stream of images" {
	printf 'P5\n# pegbar frame=%d\n1 1 255 a' 16777215 | within 100 movie -o %d.pgm
	[[ -s 16777215.pgm ]]
	refuses 1 16777215 within 100 movie -o %d.pgm <<<$'P5\n# pegbar frame=16777216\n1 1 255 a'
	refuses 1 'over the limit of 16777216 frames' within 100 movie --format pgm -r 16777216: \
		<(yes 'P5 1 1 255 a' | head -n 16777217)
}

# doubling LEVELS: with its copies, it has 2^(LEVELS + 3) - 3 LEVELS - 7 nodes.
doubling() {
	awk -v levels="$1" 'BEGIN {
		print "box n0"
		for (i = 1; i <= levels; i++)
			printf "node n%d\ninstance a%d parent=n%d of=n%d\ninstance b%d parent=n%d of=n%d\n",
				i, i, i, i - 1, i, i, i - 1
	}'
}

@test "instances make 2^24 nodes, which cost nothing until they are drawn" {
	{ doubling 21 && seq -f 'node more%g' 70; } >full
	within 100 probe full >table
	same "$(wc -l <table)" 135
	runs_out 300 probe --vertices full
	refuses 1 'instances make over 16777216 nodes' within 100 probe < <(cat full && scene 'node last')
	refuses 1 'instances make over 16777216 nodes' within 100 probe < <(doubling 2000)
}

# cloud POINTS: each is 16 characters of base64.
cloud() {
	printf 'particles p simulated=1 points=f32:'
	repeat A $((16 * $1))
}

@test "a cloud has 2^24 points" {
	within 1200 probe <(cloud 16777216) >table
	same "$(cut -f 3 table | xargs)" 'name p'
	refuses 1 'it has 16777217 points, and the limit is' within 1200 probe <(cloud 16777217)
	runs_out 100 simulate --frames 1 < <(scene 'particles p' 'emitter e to=p burst=16777216')
	refuses 1 'there would be 16777217' within 100 simulate \
		< <(scene 'particles p points=0,0,0' 'emitter e to=p burst=16777216')
}

@test "parents go 10,000 deep and includes 32, on a small stack" {
	local i

	ulimit -s 1024
	same "$(chain 10000 | within 100 probe -n n10000 | tail -n 1 | cut -f 4)" 10000
	refuses 1 '"n10001" has over 10000 parents' within 100 probe <(chain 10001)
	for i in {0..32}; do
		scene "include file=$((i + 1))" >"$i"
	done
	scene 'node a' >./33
	same "$(within 100 probe 1 | cut -f 3 | xargs)" 'name a'
	refuses 1 '32:1: includes go over 32 deep' within 100 probe 0
}

@test "1,024 threads work as one does, even if few of them can start" {
	scene 'box b' >box
	trace -j1 -s 1024x1024 box >one.ppm
	within 16000 trace -j1024 -s 1024x1024 box | cmp - one.ppm
	within 200 gamma -j1024 one.ppm | cmp - <(gamma -j1 one.ppm)
	refuses 2 1024 within 600 trace -j1025 box
}

# patches COUNT: each has 2^20 vertices.
patches() {
	echo "patch p steps=1023 points=0,0,0 indices=$(yes 0 | head -n $((16 * $1)) | paste -sd ,)"
}

@test "a patch or a lathe has 2^26 vertices, which are counted before any is made" {
	runs_out 100 probe --vertices <(patches 64)
	refuses 1 'over 67108864 vertices' within 100 probe --vertices <(patches 65)
	runs_out 100 probe --vertices <<<"lathe l steps=4095 points=$(seq -f 1,%g 8193 | paste -sd ,)"
	refuses 1 'over 67108864 vertices' within 100 probe --vertices \
		<<<"lathe l steps=4095 points=$(seq -f 1,%g 8194 | paste -sd ,)"
}

@test "a texture has 256 MiB" {
	scene 'texture t file=big.png' >textured
	truncate -s 256M big.png
	run -0 --separate-stderr within 1700 probe textured
	same "$stderr" ''
	truncate -s +1 big.png
	refuses 0 'big.png: is over 256 MiB, which is the limit' within 700 probe textured
}

@test "a lump of matter has 2^18 points" {
	scene 'matter m count=262144' | within 200 simulate -q --frames 1 -o lump
	(($(probe --vertices lump | wc -l) > 240000))
	refuses 1 262144 within 200 simulate < <(scene 'matter m count=262145')
	refuses 1 'over 262144 points' within 200 simulate < <(scene 'matter m spacing=1e-6')
}
