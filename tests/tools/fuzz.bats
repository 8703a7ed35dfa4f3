#!/usr/bin/env bats
# The fuzzing targets without libFuzzer: their seeds, what they once found, and their cell.

load support
load scene_support
load ../fuzz/parsers

TARGETS=${PEGBAR_BUILD:-$ROOT/build}/tests/fuzz

parsers() {
	basename -s .c "$ROOT"/tests/fuzz/fuzz_*.c | sed 's/^fuzz_//'
}

# verdicts PARSER FILE...: a line for each, which is "read" or the error.
verdicts() {
	(ulimit -t 60 && "$TARGETS/fuzz_$1" "${@:2}") | cut -f 2-
}

@test "each target reads its seeds, but for those that name files outside its cell" {
	local parser seeds

	for parser in $(parsers); do
		mapfile -t seeds < <(seeds_of "$parser")
		verdicts "$parser" "${seeds[@]}" >found
		same "$parser $(wc -l <found)" "$parser ${#seeds[@]}"
		same "$parser $(grep -v 'No such file or directory$' found | sort -u)" "$parser read"
		(($(dictionary_of "$parser" | wc -l) > 0))
	done
}

@test "what fuzzing once found is now refused or read, as findings/verdicts says" {
	local finding

	cd "$ROOT/tests/fuzz/findings"
	for finding in */*; do
		echo "$finding: $(verdicts "${finding%/*}" "$finding" || echo failed)"
	done | LC_ALL=C sort | diff verdicts -
}

@test "a target opens nothing outside its cell, starts nothing, and leaves nothing" {
	local path

	mkdir temporary
	export TMPDIR=$PWD/temporary
	scene 'node a' >outside
	for path in "$PWD/outside" ../../outside; do
		scene "include file=\"$path\"" >input
		same "$(verdicts scene input)" "input:1: $path: No such file or directory"
	done
	{ scene 'include file=part' '=== part ===' && cat outside; } >input
	same "$(verdicts scene input)" read

	{ scene 'include file=part' '=== part ===' && cat "$SAMPLES/motion/crane.bvh"; } >input
	[[ $(verdicts scene input) == *'sceneconv: Operation not permitted' ]]

	sed '1,/^=== part/d' "$ROOT/tests/fuzz/seeds/gltf/sparse" >outside
	sed "s,\"part\",\"$PWD/outside\",; q" "$ROOT/tests/fuzz/seeds/gltf/sparse" >input
	sceneconv input -o model.scene
	[[ $(verdicts gltf input) == *'No such file or directory' ]]
	same "$(ls -A temporary)" ''
}
