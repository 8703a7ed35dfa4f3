# The styles on a pan across a 720p render, beside ImageMagick's -paint on one frame of it.
# shellcheck shell=bash disable=SC2154 # run sets the variables

trace -s 1340x720 "$EXAMPLES/materials.scene" >wide.ppm
for ((left = 0; left < 60; left += 3)); do
	pamcut -left $left -width 1280 wide.ppm
done >pan.ppm
pamcut -width 1280 wide.ppm >one.ppm

peer=
if has_peer convert; then
	measure 'convert one.ppm -paint 4 null:'
	peer=$CPU
	report "ImageMagick's -paint 4" "1000 * $peer" "CPU ms a frame"
fi
for style in paint ink pencil cartoon; do
	measure "npr $style pan.ppm"
	report "$style" "1000 * $CPU / 20" "CPU ms a frame"
	[[ -z $peer ]] || report "  ImageMagick's CPU over ours" "$peer / ($CPU / 20)" times
	npr "$style" -r 18:19 pan.ppm -o 'f%d.ppm'
	report "  flicker along the pan" "$(pamarith -difference <(pamcut -left 43 -width 1197 f18.ppm) \
		<(pamcut -left 40 -width 1197 f19.ppm) | pamsumm -mean -brief)" codes
done
