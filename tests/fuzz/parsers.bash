# Where each parser's inputs and words come from.
# shellcheck shell=bash

# seeds_of PARSER: prints the paths of the sound files that fuzzing starts from.
seeds_of() (
	shopt -s nullglob
	samples=$ROOT/tests/samples
	seeds=("$ROOT/tests/fuzz/seeds/$1"/*)
	case $1 in
	scene) seeds+=("$samples"/{scenes,motion}/*.scene) ;;
	pnm) seeds+=("$samples"/images/*.{p[gpaf]m,ppm16,float,gbuffer}) ;;
	bvh | gltf | urdf) seeds+=("$samples"/*/*."$1") ;;
	table) seeds+=("$samples"/motion/*.csv "$samples"/scenes/parts/*.csv) ;;
	lightfield) seeds+=("$samples"/lightfields/*.lf) ;;
	esac
	printf '%s\n' "${seeds[@]}"
)

# dictionary_of PARSER: prints the words that are quoted in its sources, as libFuzzer reads them.
dictionary_of() (
	cat "$ROOT/tests/fuzz/extremes.dict"
	cd "$ROOT/lib" || exit
	case $1 in
	scene) sources=(scene/schema_table.c scene/kind_*.c scene/value.c math/formula.c) ;;
	pnm) sources=(image/pnm_header.c image/tag*.c) ;;
	hdr) sources=(image/hdr_decode.c) ;;
	bvh | gltf | urdf | npy) sources=(formats/"$1"*.c) ;;
	table) sources=(stream/table.c formats/markers*.c) ;;
	*) exit ;;
	esac
	grep -hv '^#include' "${sources[@]}" | grep -oE '"[[:alnum:]_#=:/. -]{1,32}"' | sort -u
)
