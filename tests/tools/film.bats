#!/usr/bin/env bats
# The rules of pegbar-film(7), and the film that is made with them. scripts/cluster tries real clusters.
# shellcheck disable=SC2154,SC2016 # bats sets output, and the quoted $ are make's

load support

# Two shots, of which one includes a file with an awkward name.
project() {
	echo 'material paint color=1,0,0' >"it's 100% paint.scene"
	printf '%s\n' 'clip frames=10' 'camera eye pos=0,0,5 shutter=0.5' "include file=\"it's 100% paint.scene\"" \
		'sphere ball material=paint' 'key ball time=0 pos=-1,0,0 interp=linear' 'key ball time=0.25 pos=0,0,0' >one.scene
	printf '%s\n' 'clip frames=6' 'camera eye pos=0,0,5' 'box crate' 'drive crate rot="0, 90 * t, 0"' >two.scene
	cp -R "$(pegbar --share)/make" rules
	printf '%s\n' 'SHOTS = one two' 'SIZE = 32x18' 'CHUNK = 4' 'two.finish = npr blur' 'include rules/film.mk' >Makefile
}

film() {
	env -u MAKEFLAGS -u MAKELEVEL make --no-print-directory "$@"
}

# did [ARGUMENT]...: the steps that make takes, in order of name.
did() {
	film "$@" | sed 's|/0*\(.\)|/\1|' | sort | paste -sd ,
}

# flaky COUNT: a renderer that is killed half way through each of its first so many runs.
flaky() {
	printf '%s\n' '#!/bin/sh' "for n in \$(seq $1); do" "mkdir '$PWD/died'\$n 2>/dev/null && printf P6 && kill -9 \$\$" \
		'done' 'exec trace "$@"' >flaky
	chmod +x flaky
}

@test "the film is that of one pipeline, and a second make does nothing" {
	project
	film -j2
	{ animate one.scene | trace -s 32x18 && animate two.scene | trace -s 32x18 | npr blur; } | movie -o piped.mp4
	cmp piped.mp4 out/film.mp4
	[[ -z $(did) ]]
}

@test "filters with a memory see no seam between chunks" {
	project
	for filter in 'npr paint' 'npr ink' 'pinscreen --remanence 1'; do
		film SHOTS=two two.draw='trace --format gbuffer' two.finish="$filter" SIZE=96x54
		animate two.scene | trace -s 96x54 --format gbuffer | bash -c "$filter" | movie | cmp - out/film.mp4
	done
}

@test "an edit remakes only what it changes" {
	project
	film
	echo '# a remark' >>two.scene
	[[ -z $(did) ]]
	echo 'material paint color=0,0,1' >"it's 100% paint.scene"
	[[ $(did) == 'bake one,draw one/0,draw one/4,draw one/8,join film.mp4' ]]
	printf '%s\n' 'key ball time=0.33 pos=0,0,0 interp=linear' 'key ball time=0.4 pos=0,1,0' >>one.scene
	[[ $(did) == 'bake one,draw one/8,join film.mp4' ]]
	[[ $(did two.finish='npr edges') == 'finish two,join film.mp4' ]]
	[[ $(did two.draw='trace --mode cel') == 'draw two/0,draw two/4,finish two,join film.mp4' ]]
	sed -i s/frames=10/frames=8/ one.scene
	film
	film OUT=afresh
	cmp afresh/film.mp4 out/film.mp4
	[[ $(did SHOTS='two one two') == 'join film.mp4' && $(movie out/film.mp4 | pamfile -count) == *'20 images' ]]
}

@test "killed again and again, it goes on to the same film and leaves nothing half made" {
	project
	film OUT=whole
	for wait in 0.02 0.05 0.08 0.11 0.14 0.17 0.2 0.25 0.3 0.4; do
		env -u MAKEFLAGS -u MAKELEVEL timeout -s KILL $wait make -j2 || true
	done
	film
	diff -r whole out
}

@test "any folder's name is only text" {
	project
	film
	for name in 'a b' "it's \"so\"" -dash '50%d %' '$(shell touch oops) `touch oops`;#:*'; do
		film "OUT=$name"
		cmp "./$name/film.mp4" out/film.mp4
	done
	[[ -z $(find . -name oops) ]]
}

@test "the film may go among the user's files, and a dry run makes nothing" {
	project
	mkdir one
	touch one/01.scene one/scene join notes.part-1
	film -n RUN=parallel
	film -t
	[[ ! -e out ]]
	sed -i '$a OUT = $(CURDIR)' Makefile
	film
	[[ -s film.mp4 && $(echo one/*) == 'one/01.scene one/scene' && -e notes.part-1 && ! -s join ]]
}

@test "the rate outlasts a filter that drops tags" {
	project
	film BAKE='animate --fps 12' FINISH='pamexec pamtopnm'
	[[ $(ffprobe -v error -show_entries stream=r_frame_rate -of csv=p=0 out/film.mp4) == 12/1* ]]
}

@test "a chunk that is killed is tried again, by make and by GNU parallel" {
	project
	film OUT=calm
	flaky 2
	for runner in make parallel; do
		rm -rf died?
		HOME=$PWD film OUT=$runner RUN=$runner DRAW="'$PWD/flaky'"
		[[ -d died2 ]]
		cmp calm/film.mp4 $runner/film.mp4
	done
}

@test "failures are named, and keep the old film" {
	project
	film
	cp out/film.mp4 old.mp4
	run -2 film two.draw=false
	[[ $output == *'after 3 tries these were not drawn: two/00000000.scene two/00000004.scene'* ]]
	run -2 film two.draw=true
	run -2 film two.finish='cat >/dev/null'
	[[ $output == *'could not make two/finished'* ]]
	run -2 film two.bake='animate --fps 12'
	[[ $output == *'two has 12 frames a second, and the shots before it 24'* ]]
	echo 'spere typo' >>two.scene
	run -2 film
	[[ $output == *'two.scene:5'*'could not make two/scene'* ]]
	run -2 film SHOTS=one RUN=cloud
	[[ $output == *'RUN must be make, parallel or slurm'* ]]
	run -2 film SHOTS=../one
	[[ $output == *'cannot be called'* ]]
	cmp old.mp4 out/film.mp4
}

@test "the start of each shot of the example is made without a warning" {
	film -s -C "$EXAMPLES/film" PEGBAR=pegbar OUT="$PWD/out" SIZE=32x18 BAKE='animate --frames 2 | ik | simulate' 2>log
	cat log
	[[ ! -s log && $(movie out/film.mp4 | pamfile -count) == *'14 images' ]]
}
