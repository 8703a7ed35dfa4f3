#!/usr/bin/env bats
# What has been released keeps working: see tests/samples/released/README.
# shellcheck disable=SC2154 # bats sets stderr

load support

RELEASED=$SAMPLES/released

# A line for each verb, option, letter and word, such as "trace --mode= path".
list_options() {
	local program

	pegbar --help | grep -oe '--[a-z]*' | sed 's/^/pegbar /'
	for program in $(pegbar | cut -d ' ' -f 1); do
		"$program" --options | awk -F '\t' -v program="$program" '{
			name = program " " $1 ($3 == "" ? "" : $3 ~ /^\[/ ? "[=]" : "=")
			print name
			for (i = split($2 " " $4, words, " "); i > 0; i--)
				print name, words[i]
		}'
	done
}

# declared FILE: its kinds with their names, and its keys; but for records of files, which are read in.
declared() {
	grep -vE '^(model|play) | file=' "$1" | grep -oE '^[a-z]+ [^ =]+( |$)| [a-z-]+=' | tr -d ' "' | sort -u
}

@test "every released option is still there, and every new one is listed" {
	diff --old-line-format='released, and now gone: %L' --new-line-format='add to options.txt: %L' \
		--unchanged-line-format= <(LC_ALL=C sort "$RELEASED/options.txt") <(list_options | LC_ALL=C sort)
}

@test "the stored samples are as they were released, and all are listed" {
	cd "$SAMPLES"
	diff <(LC_ALL=C sort -k 3 released/samples.txt) \
		<(cksum scenes/version1* images/*-{0.1,1}.* lightfields/*.lf blocks/version1* | LC_ALL=C sort -k 3)
}

@test "every stored scene opens without a warning, keeps all that it declares, and draws" {
	for sample in "$SAMPLES"/scenes/version1*.scene; do
		echo "$sample"
		sceneconv -o copy.scene "$sample" 2>log
		[[ ! -s log ]]
		diff /dev/null <(comm -23 <(declared "$sample") <(declared copy.scene))
		trace -q -s 8x8 -o drawn.ppm "$sample"
	done
}

@test "every stored image and light field opens whole" {
	for sample in "$SAMPLES"/images/*-0.1.{ppm,ppm16,pgm,pam,float} "$SAMPLES"/images/*-1.gbuffer; do
		echo "$sample"
		movie --format "${sample##*.}" "$sample" | cmp - "$sample"
	done
	for sample in "$SAMPLES"/lightfields/*.lf; do
		[[ $(lightfield info "$sample") == version$'\t'1$'\n'* ]]
	done
}

@test "a newer version of each format is refused by name" {
	echo 'pegbar 7' >new.scene
	refuses 1 'scene format 7' trace new.scene
	LC_ALL=C sed s/PEGBAR_GBUFFER1/PEGBAR_GBUFFER7/ "$SAMPLES/images/points-1.gbuffer" >new.gbuffer
	refuses 1 'G-buffer is of version 7' npr ink new.gbuffer
	cp "$SAMPLES/lightfields/lossy-1.lf" new.lf
	printf '\7' | dd of=new.lf bs=1 seek=8 conv=notrunc status=none
	refuses 1 'version 7' lightfield view new.lf
	echo 'blocks 7' >new.blocks
	refuses 1 'blocks format 7' photomodel solve new.blocks
}
