#!/usr/bin/env bats
# What pegbar(1) promises of every program, tried on probe.

load support
load scene_support

# probe_into FILE ARGUMENT...: probe, with its standard output sent to FILE.
probe_into() {
	probe "${@:2}" >"$1"
}

# await COMMAND...: waits up to ten seconds for it to succeed.
await() {
	for _ in {1..500}; do
		"$@" && return
		sleep 0.02
	done
	return 1
}

# Puts a copy of probe in ./kit, beside a sceneconv that is this shell script.
kit_with_converter() {
	mkdir -p kit
	cp "$(command -v probe)" kit
	scene '#!/bin/sh' "$1" >kit/sceneconv
	chmod +x kit/sceneconv
	echo HIERARCHY >'a b; c.txt'
}

@test "--help and --version print to standard output, and fail if they cannot" {
	[[ $(probe --help) == 'usage: probe '*--vertices*--threads* ]]
	[[ $(probe --version) =~ ^probe\ \(pegbar\)\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
	refuses 1 'No space left' probe_into /dev/full --help
}

@test "misuse is status 2, and long options are not abbreviated" {
	refuses 2 'unknown option --vert; did you mean --vertices?' probe --vert
	refuses 2 'unknown option --out; did you mean --output?' probe --out x
	refuses 2 'unknown option --out;' probe --out
	refuses 2 'unknown option --ver;' probe --ver
	refuses 2 'unknown option -Z' probe -qZ
	refuses 2 '--name needs a value: NAME' probe -n
	refuses 2 '--vertices takes no value' probe --vertices=1
	refuses 2 '--threads wants a whole number from 1 to 1024, not "0"' probe -j 0
	refuses 2 '--range wants FIRST:LAST[:STEP]' probe -r 5:2
}

@test "options may follow operands, and - and -- keep their meanings" {
	scene 'node -a' >-s
	same "$(cells 3 ./-s --name -a -j2 --seed 7)" -a
	same "$(scene 'node b' | cells 3 -- -s -)" '-a b'
}

@test "what is not a scene is a failure that says what it is" {
	mkdir folder
	printf '\x89PNG\r\n\x1a\n' >a.scene
	printf 'P6\n1 1\n255\nabc' >b.scene
	printf '\0\0\0\x18ftypisom' >c.scene
	scene '' '# nothing' >d.scene
	refuses 1 'probe: absent: No such file' probe absent
	refuses 1 'folder: is a directory' probe folder
	refuses 1 'a.scene: is a PNG image, not a scene' probe a.scene
	refuses 1 'stdin: is a PNM image' probe <b.scene
	refuses 1 'is a video' probe c.scene
	refuses 1 'd.scene: the input is empty' probe d.scene
	refuses 1 'stdin: the input is empty' probe </dev/null
	same "$(scene 'box ftyp' | cells 3)" ftyp
}

@test "a failure leaves no output file, and an old one as it was" {
	clip 5 | head -n -1 >cut.scene
	mkdir out
	echo old >out/kept
	refuses 1 'cut off' probe -o out/new cut.scene
	refuses 1 'cut off' probe -o out/kept cut.scene
	same "$(ls -A out) $(cat out/kept)" 'kept old'
}

@test "the output is hidden while it is written, and a signal removes it" {
	local pid ended=0 feed

	mkdir out
	mkfifo pipe
	probe -o out/table pipe &
	pid=$!
	exec {feed}>pipe
	scene 'node a' 'frame 0' end >&"$feed"
	await grep -rq '^0' out
	[[ $(ls -A out) == .table* ]]
	kill -TERM "$pid"
	wait "$pid" || ended=$?
	exec {feed}>&-
	same "$ended $(ls -A out)" '143 '
}

@test "-o may replace the input, and keeps its permissions" {
	clip 2 >s
	probe s >expected
	chmod 640 s
	probe -o s s
	cmp s expected
	same "$(stat -c %a s)" 640
}

@test "-o leaves a write-protected file alone" {
	echo old >table
	chmod 444 table
	[[ ! -w table ]] || skip 'this user may write anything'
	refuses 1 'table: Permission denied' probe -o table <(clip 1)
}

@test "-o follows links, even to a file that is not there yet" {
	mkdir a b
	ln -s ../b/second a/first
	ln -s table b/second
	ln -s loop loop
	clip 1 | probe -o a/first
	[[ -L a/first && -L b/second && -s b/table ]]
	refuses 1 'loop: too many levels' probe -o loop <(clip 1)
}

@test "-o writes straight to a FIFO, and adds to a file that the shell has opened" {
	clip 2 >s
	probe s >expected
	mkfifo pipe
	probe -o pipe s &
	cmp pipe expected
	wait $!
	[[ -p pipe ]]
	echo first >log
	probe -o /dev/stdout s >>log
	probe -o /dev/fd/7 s 7>>log
	cmp log <(echo first && cat expected expected)
}

@test "a numbered -o makes a file for each frame, and %% is a percent sign" {
	mkdir f
	clip 13 | probe -r 8::2 -o 'f/%%%03d.tsv'
	same "$(echo f/*)" 'f/%008.tsv f/%010.tsv f/%012.tsv'
	cmp f/%010.tsv <(clip 13 | probe -r 10)
	clip 2 | probe -o '100%%d'
	[[ -s 100%d ]]
}

@test "an output that cannot be written is a failure" {
	clip 300 >s
	mkdir out
	refuses 1 '/dev/full: No space left' probe -o /dev/full s
	refuses 1 'stdout: No space left' probe_into /dev/full s
	refuses 1 'absent/t: No such file' probe -o absent/t s
	refuses 1 'out: Is a directory' probe -o out s
	refuses 1 'out/t: File too large' bash -c 'ulimit -f 1 && exec probe -o out/t s'
	same "$(ls -A out)" ''
}

@test "a closed pipe ends a program quietly, even if its parent ignores the signal" {
	scene 'node a' 'frame 0' end 'frame 9999999' end >s
	run -141 bash -o pipefail -c 'trap "" PIPE; probe s 2>errors | head -n 1'
	[[ ! -s errors ]]
}

@test "each frame is flushed before the next is read" {
	local feed

	mkfifo pipe
	probe pipe >table &
	exec {feed}>pipe
	scene 'node a' 'frame 0' end >&"$feed"
	await grep -q '^0' table
	scene 'frame 1' end >&"$feed"
	await grep -q '^1' table
	exec {feed}>&-
	wait $!
}

@test "-r is inclusive, goes by number, and keeps the state of the frames that it skips" {
	same "$(clip 10 | cells 1,4 -r 2:8:3)" '2 2 5 5 8 8'
	same "$(scene 'node a' 'frame 5' 'set a pos=7,0,0' end 'frame 9' end | cells 1,4 -r 8:)" '8 7 9 7'
	refuses 1 'selects no frame; the stream ends with frame 2' probe -r 3: <(clip 3)
	refuses 1 'the stream starts at frame 5' probe -r 0:9:20 <(scene 'frame 5' end 'frame 12' end)
}

@test "-r drains a pipe, so that its writer ends well and a failure there is seen" {
	clip 20000 | probe -r 0:0 >/dev/null
	refuses 1 'cut off' probe -r 0:0 <(clip 5 | head -n -1)
}

@test "a foreign model goes to the sceneconv beside the program, from a file or a pipe" {
	# shellcheck disable=SC2016 # the script expands these
	kit_with_converter 'echo "sceneconv: warning: odd" >&2; echo "node \"$2 $(cat -- "$4")\""'
	echo unmarked >walk.BVH
	refuses 0 'probe: warning: odd' kit/probe 'a b; c.txt'
	[[ $output == *'bvh HIERARCHY'* ]]
	[[ $(echo hierarchy | kit/probe) == *'bvh hierarchy'* ]]
	[[ $(kit/probe walk.BVH) == *'bvh unmarked'* ]]
}

@test "an importer that fails, crashes or is missing is one error line" {
	kit_with_converter 'echo "sceneconv: a.bvh:3: bad" >&2; exit 1'
	refuses 1 'probe: a.bvh:3: bad' kit/probe ./*.txt
	kit_with_converter 'echo node a; kill -KILL $$'
	refuses 1 'c.txt: the importer crashed' kit/probe ./*.txt
	refuses 1 'the importer crashed' env --ignore-signal=CHLD kit/probe ./*.txt
	rm kit/sceneconv
	refuses 1 'cannot run' kit/probe ./*.txt
}
