#!/usr/bin/env bats
# make install, uninstall and dist, and what makes a build stale.

load support

BUILT=${PEGBAR_BUILD:-$ROOT/build}

# A make of our own, not a part of the one that may be running the tests.
fresh_make() {
	env -u MAKEFLAGS -u MAKELEVEL -u BUILD -u BIN -u DESTDIR make -s "$@"
}

# Acts on the programs under test, as they are.
make_here() {
	fresh_make -C "$ROOT" --assume-old=all \
		BIN="$(realpath --relative-to="$ROOT" "$(pegbar --path)")" "$@"
}

# Packs the sources, and enters an unpacked copy.
enter_tarball() {
	make_here dist TARBALL="$PWD/sources.tar.gz"
	tar -xzf sources.tar.gz
	cd "$(pegbar --version | tr ' ' -)" || return
}

@test "install puts only the dispatcher in bin, and everything where all can read it" {
	local page program

	(umask 077 && make_here install DESTDIR="$PWD/a stage" PREFIX=/opt/p)
	cd "a stage/opt/p"
	[[ $(ls bin) == pegbar ]]
	diff <(ls libexec/pegbar) <(pegbar | cut -d ' ' -f 1)
	for program in libexec/pegbar/*; do
		ls "share/man/man1/pegbar-${program##*/}.1"
	done
	for page in "$ROOT"/man/*.[1-8]; do
		cmp "$page" "share/man/man${page##*.}/${page##*/}"
	done
	diff -r "$EXAMPLES" share/pegbar/examples
	[[ -z $(find . ! -perm -o=r) ]]
}

@test "an installed tree works when moved, and through a symbolic link" {
	make_here install PREFIX="$PWD/first"
	mv first "second place"
	ln -s "second place/bin/pegbar" link

	[[ $(./link --path) == "$(pwd -P)/second place/libexec/pegbar" ]]
	PATH=/nowhere ./link probe "second place/share/pegbar/examples/walk.bvh" >table
	grep -q LeftFoot table
	fresh_make -C "second place/share/pegbar/examples/film" OUT="$PWD/film" SIZE=32x18 SHOTS=end
	[[ -s film/film.mp4 ]]
}

@test "uninstall removes what install put there, and nothing else" {
	mkdir -p usr/bin usr/share/man/man1
	touch usr/bin/animate usr/share/man/man1/animate.1
	make_here install DESTDIR="$PWD" PREFIX=/usr
	make_here uninstall DESTDIR="$PWD" PREFIX=/usr

	[[ $(find usr ! -type d -o -name '*pegbar*' | sort | xargs) == \
		"usr/bin/animate usr/share/man/man1/animate.1" ]]
}

@test "the tarball holds the sources and no products, and can pack itself again" {
	local folder

	enter_tarball
	for folder in lib man scripts tests tools; do
		diff -r "$ROOT/$folder" $folder
	done
	[[ ! -e .git && ! -e build && ! -e bin ]]
	fresh_make dist
	diff <(tar -tzf ../sources.tar.gz) <(tar -tzf pegbar-*.tar.gz)
}

@test "the tarball builds and installs without git, and clean undoes the build" {
	enter_tarball
	find . | sort >../unpacked

	# Borrowed objects save the time of compiling. .ci/run builds the tarball from nothing.
	mkdir build
	cp -pR "$BUILT/commands" "$BUILT/lib" build
	fresh_make install PREFIX="$PWD/../usr"
	fresh_make clean
	find . | sort | diff ../unpacked -
	[[ $(../usr/bin/pegbar) == "$(pegbar)" ]]
}

@test "objects are stale just when the compiler, its flags or a header changes" {
	local object=build/lib/base/words.o flags="-O0 -DQUOTED='\"a  b\"'"

	enter_tarball
	fresh_make $object CC=cc CFLAGS="$flags"
	run -0 fresh_make --question $object CC=cc CFLAGS="$flags"
	run -1 fresh_make --question $object CC=cc CFLAGS=-O1
	run -1 fresh_make --question $object CC="cc -pipe" CFLAGS="$flags"
	run -1 fresh_make --question $object CC=cc CFLAGS="$flags" --what-if=lib/base/words.h
}
