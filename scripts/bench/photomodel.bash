# The town hall from four photographs of 960x720, and buildings at random.
# shellcheck shell=bash disable=SC2154,SC2016 # run sets the variables, and the quoted $ are awk's

hall=$EXAMPLES/hall
"$hall/rebuild" 960 720

measure "photomodel solve --ground 60 $hall/hall.blocks marks.blocks"
report "solve" "1000 * $CPU" "CPU ms"
measure 'photomodel bake model.scene'
report "bake" "1000 * $CPU" "CPU ms"
measure 'photomodel refine model.scene'
report "refine, a photograph" "1000 * $CPU / 4" "CPU ms"
animate "$hall/flight.scene" >flight.scene
measure 'photomodel view --path flight.scene model.scene'
report "view, a frame" "1000 * $CPU / 73" "CPU ms"
measure 'trace --camera eye -s 960x720 -r 0:72:12 truth.scene flight.scene'
report "trace of the true scene, a frame" "1000 * $CPU / 7" "CPU ms"

for seed in {1..100}; do
	awk -v seed="$seed" -v width=960 -v height=720 -f "$hall/mark.awk" truth.scene |
		photomodel solve --dimensions sizes -o model "$hall/hall.blocks" -
	awk -f "$BENCH/recovery.awk" truth.scene sizes model
done >worst
report "worst size, the median of 100 markings" "10 * $(sort -g worst | awk 'NR == 50 { print $1 }')" "in 1,000"
report "worst direction, likewise" "60 * $(sort -g -k 2 worst | awk 'NR == 50 { print $2 }')" "minutes"
report "markings within 1% and half a degree" "$(awk '$1 < 1 && $2 < 0.5' worst | wc -l)" "of 100"

for wrong in 0 0.1; do
	for seed in {1..100}; do
		awk -v seed="$seed" -v photos=4 -v blocks=blocks -f "$BENCH/buildings.awk" >truth
		awk -v seed="$seed" -v wrong=$wrong -v width=960 -v height=720 -f "$hall/mark.awk" truth >marks
		if photomodel solve --dimensions sizes -o model blocks marks 2>log; then
			awk -f "$BENCH/recovery.awk" truth sizes model |
				awk -v doubts="$(grep -c 'may be out' log)" '{ print $1 < 5 && $2 < 2 ? "found" : doubts ? "doubted" : "missed" }'
		else
			echo refused
		fi
	done >outcomes
	for outcome in found doubted refused missed; do
		report "random buildings, $wrong of marks wrong: $outcome" "$(grep -c $outcome outcomes)" "of 100"
	done
done

# words: the pixels of the G-buffer on standard input.
words() {
	tail -c $((26 * 960 * 720)) | od -An -v -w26 -tu2 --endian=big
}

for camera in west south southeast east; do
	paste <(trace --camera $camera -s 960x720 --format gbuffer truth.scene | words) \
		<(photomodel refine --camera $camera --relief 0 model.scene | words) \
		<(photomodel refine --camera $camera model.scene | words)
done | awk -f "$BENCH/recesses.awk" >errors
read -r before after _ <errors
report "error of depth at the windows, by the blocks" "100 * $before" cm
report "and refined" "100 * $after" cm

# likeness WHAT COMMAND...: its view of the hall's front from a fifth place, against the truth.
likeness() {
	report "$1" "$("${@:2}" --path truth.scene --camera between --format ppm | pamcut 210 375 495 210 |
		pnmpsnr -machine front.ppm - | cut -d ' ' -f 1)" dB
}

trace --camera between -s 960x720 truth.scene | pamcut 210 375 495 210 >front.ppm
likeness "a left-out view, by view" photomodel view model.scene
likeness "by refine and warp" warp --gather depths.gbuffer
