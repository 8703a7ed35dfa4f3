#!/usr/bin/env bats
# The library keeps to the map in lib/README.md.

load support

# faults LIB: prints each folder that the map lacks, and each include that does not point down.
faults() (
	cd "$1" && awk -F '[ |`]+' '
		FILENAME == "README.md" {
			if ($2 ~ /^[0-9]+$/)
				layer[$3] = $2 + 0
			next
		}
		FNR == 1 {
			folder = substr(FILENAME, 1, index(FILENAME, "/") - 1)
			if (!(folder in layer) && !told[folder]++)
				print folder " is not in the map"
		}
		/^[ \t]*#[ \t]*include/ && folder in layer {
			split($0, words, /["<\/]/)
			used = words[2]
			if (used != folder && (used in layer ? layer[used] >= layer[folder] : /"/))
				print FILENAME ":" FNR ": " folder " may not include " used
		}' README.md [a-z]*/*.[ch]
)

@test "every folder is in the map, and includes only lower layers" {
	run -0 faults "$ROOT/lib"
	[[ -z $output ]]
}

@test "the rule catches includes that point up, sideways or around, and a folder without a row" {
	mkdir base color stray
	cp "$ROOT/lib/README.md" .
	printf '#include <sys/types.h>\n#include "base/a.h"\n#include <cli/cli.h>\n' >base/a.c
	printf '#include "%s"\n' math/vec3.h geom/shape.h ../cli/cli.h >color/b.h
	echo 'int c;' >stray/c.c

	run -0 faults .
	diff - <(echo "$output") <<-EOF
		base/a.c:3: base may not include cli
		color/b.h:2: color may not include geom
		color/b.h:3: color may not include ..
		stray is not in the map
	EOF
}

@test "nothing below cli prints to standard error or exits" {
	local forbidden='\<(stderr *[,)]|(perror|exit|_exit|_Exit|quick_exit|abort)\()'

	cd "$ROOT/lib"
	run -0 grep -rnE --include '*.[ch]' "$forbidden" cli
	run -0 grep -roE --include '*.[ch]' --exclude-dir cli "$forbidden" .
	[[ $output == './formats/guard.c:_exit(' ]] # which ends a forked child, and not the program
}

# The linker would take whichever it met first in the archive, without a word.
@test "no two files define the same name" {
	nm -g --defined-only "${PEGBAR_BUILD:-$ROOT/build}/libpegbar.a" | awk '$2 ~ /^[BDRT]$/ { print $3 }' | sort >names
	grep -qx scene_write names
	diff /dev/null <(uniq -d names)
}
