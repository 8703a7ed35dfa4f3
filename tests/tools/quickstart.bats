#!/usr/bin/env bats
# scripts/quickstart and scripts/test, on a pretended system whose commands only keep a log.

load support

# mock NAME [CODE]: puts a command on that system.
mock() {
	printf '#!/bin/sh\n%s\n' "${2-echo $1 \"\$*\" >>\"\$LOG\"}" >"$SYSTEM/$1"
	chmod +x "$SYSTEM/$1"
}

# A Debian system with everything installed, where we are root and have a copy of the scripts.
# shellcheck disable=SC2016 # the mocks expand their own variables
pretend_system() {
	local name

	SYSTEM=$PWD/system TREE="$PWD/a tree"
	export LOG=$PWD/log
	mkdir "$SYSTEM" "$TREE" "$TREE/bin"
	touch "$LOG"
	cp -R "$ROOT/scripts" "$TREE"
	for name in bash dirname env getconf readlink; do
		ln -s "$(type -P $name)" "$SYSTEM"
	done
	for name in apt-get sudo make ffmpeg pamfile mogrify parallel zsh; do
		mock $name
	done
	for name in animate stage trace movie; do
		SYSTEM=$TREE/bin mock $name
	done
	mock bats 'echo Bats 1.10.0'
	mock id 'echo 0'
	lack_headers nothing
}

# lack_headers PATTERN: the compiler finds all but these.
lack_headers() {
	mock cc "read -r line; case \$line in $1) exit 1 ;; esac"
}

on_system() {
	env -u CC PATH="$SYSTEM" "$TREE/scripts/$1" "${@:2}"
}

logged() {
	cat "$LOG"
	grep -qxF -e "$1" "$LOG"
}

@test "with nothing missing, quickstart installs nothing, builds, and renders the walk" {
	pretend_system
	run -0 on_system quickstart
	run -1 grep -E '^(apt-get|sudo)' "$LOG"
	[[ $(head -n 1 "$LOG") == "make "*"-C $TREE "* ]]
	logged "animate --fps 30 $TREE/scripts/examples/walk.bvh"
	logged "movie -o demo.mp4"
}

@test "root installs just what is missing, and either Embree will do" {
	pretend_system
	rm "$SYSTEM/ffmpeg" "$SYSTEM/bats"
	lack_headers '*png.h* | *embree4*'
	run -0 on_system quickstart
	[[ ${lines[0]} == "quickstart: missing packages: libpng-dev ffmpeg" ]]
	[[ $(head -n 1 "$LOG") == "apt-get -q update" ]]
	logged "apt-get -q install -y --no-install-recommends libpng-dev ffmpeg"
}

@test "a system without a compiler lacks that, and all the headers" {
	pretend_system
	rm "$SYSTEM/cc" "$SYSTEM/make"
	mock apt-get 'exit 100'
	run -1 on_system quickstart
	[[ ${lines[0]} == *": make gcc libc6-dev libembree-dev libpng-dev libjpeg-dev"* ]]
}

@test "other users install through sudo, or are told what to ask of root" {
	pretend_system
	mock id 'echo 1000'
	lack_headers '*embree*'
	run -0 on_system quickstart
	grep '^sudo .*apt-get .*install .* libembree-dev$' "$LOG"
	run -1 grep ^apt-get "$LOG"

	rm "$SYSTEM/sudo"
	run -1 on_system quickstart
	[[ $output == *"as root, run: apt-get install libembree-dev" ]]
}

@test "without apt it names what is missing and stops, and goes on once that is there" {
	pretend_system
	rm "$SYSTEM/apt-get" "$SYSTEM/ffmpeg"
	run -1 on_system quickstart
	[[ $output == *"missing packages: ffmpeg"*"equivalents"* && ! -s $LOG ]]
	mock ffmpeg
	run -0 on_system quickstart
}

@test "a failed installation, build or pipeline is a failure" {
	pretend_system
	SYSTEM=$TREE/bin mock animate 'exit 1'
	run -1 on_system quickstart
	[[ $output != *wrote* ]]

	mock make 'exit 2'
	run -2 on_system quickstart

	rm "$SYSTEM/ffmpeg"
	mock apt-get 'exit 100'
	run -1 on_system quickstart
	[[ $output == *"could not install ffmpeg" ]]
}

@test "bad arguments are refused before anything is installed" {
	pretend_system
	rm "$SYSTEM/ffmpeg"
	refuses 1 "absent.bvh" on_system quickstart absent.bvh
	refuses 1 "not a file" on_system quickstart .
	run -2 on_system quickstart one two
	run -0 on_system quickstart --help
	[[ ! -s $LOG ]]
}

@test "scripts/test adds the tests' packages and runs make check" {
	pretend_system
	lack_headers '*cmocka* | *jpeglib*'
	run -0 on_system test CC=clang
	logged "apt-get -q install -y --no-install-recommends libjpeg-dev libcmocka-dev"
	[[ $(tail -n 1 "$LOG") == "make "*"-C $TREE "*" CC=clang check" ]]

	mock bats 'echo Bats 1.2.1'
	run -1 on_system test
	[[ $output == *"bats 1.7 or later"* ]]
}

# films FILE: quickstart, with the real programs and ffmpeg, leaves a film in the current folder.
films() {
	pretend_system
	ln -sf "$(pegbar --path)"/* "$TREE/bin"
	ln -sf "$(type -P ffmpeg)" "$SYSTEM"
	on_system quickstart "$1"
	ffprobe -v error -show_entries stream=r_frame_rate,nb_frames -of csv=p=0 demo.mp4 >facts
}

@test "quickstart films a file with spaces in its name" {
	awk '/^Frames:/ { $2 = 3 } /^[-0-9]/ && ++rows > 3 { exit } 1' "$EXAMPLES/walk.bvh" >"my walk.bvh"
	films "my walk.bvh"
	[[ $(<facts) == 30/1,3 ]]
}

@test "data: quickstart films real motion capture" {
	[[ -n ${DATA-} ]] || skip "DATA is not set"
	films "$DATA/mocap/cmu_walk.bvh"
	near "$(awk -F , '$1 == "30/1" { print $2 / 30 }' facts)" \
		"$(awk '/^Frames:/ { n = $2 } /^Frame Time:/ { print n * $3 }' "$DATA/mocap/cmu_walk.bvh")" 0.05
}
