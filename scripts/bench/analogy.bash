# npr analogy at 512x512: each kind of example, and a film.
# shellcheck shell=bash disable=SC2154 # run sets the variables

ppmforge -quiet -clouds -seed 1 -width 512 -height 512 | pamdepth 255 >before.ppm
ppmforge -quiet -clouds -seed 2 -width 512 -height 512 | pamdepth 255 >input.ppm
pamoil before.ppm >oil.ppm
for name in before input; do
	ppmtopgm "$name.ppm" | pnmsmooth -quiet -width 15 -height 15 | pamdepth 2 >"$name-labels.pgm"
done
pamarith -mean before.ppm <(pgmnoise -randomseed 1 512 512 | pgmtoppm white) >rough.ppm
for ((i = 0; i < 10; i++)); do
	cat input.ppm
done >still.ppm

# timed WHAT ARGUMENTS
timed() {
	measure "npr analogy $2"
	report "$1" "1000 * $WALL" ms
	report "  the same" "1000 * $CPU" "CPU ms"
}

timed "a painting style" "--before before.ppm --after oil.ppm input.ppm"
timed "texture transfer" "--after rough.ppm input.ppm"
timed "texture by numbers" "--example labels --before before-labels.pgm --after rough.ppm input-labels.pgm"
timed "ten still frames" "--before before.ppm --after oil.ppm still.ppm"
timed "ten frames, each afresh" "--before before.ppm --after oil.ppm --afresh still.ppm"
