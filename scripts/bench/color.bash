# The colour programs on 1080p streams, beside cat and ffmpeg.
# shellcheck shell=bash disable=SC2154 # run sets the variables

frames=50
animate --frames 10 "$EXAMPLES/ball.scene" | trace -s 1920x1080 >ten.ppm

# Taken as Display P3, few pixels of the first clip are out of range, and most of the second.
ffmpeg -v error -f lavfi -i 'testsrc2=s=1920x1080,noise=alls=20:allf=t' -frames:v 10 \
	-f image2pipe -c:v ppm vivid-ten.ppm
for ((i = 0; i < frames / 10; i++)); do
	cat ten.ppm >>calm.ppm
	cat vivid-ten.ppm >>vivid.ppm
done

# per_frame WHAT COMMAND
per_frame() {
	measure "$2"
	report "$1" "1000 * $CPU / $frames" "CPU ms a frame"
}

# peer WHAT CLIP FILTER
peer() {
	per_frame "$1" "ffmpeg -v error -f ppm_pipe -i $2 -vf $3 -f image2pipe -c:v ppm -"
}

curve='"gammaval(0.4545)"'
zscale=zscale=pin=smpte432:tin=iec61966-2-1:p=bt709:t=iec61966-2-1,format=gbrp
per_frame cat "cat calm.ppm"
per_frame "gamma -g 2.2" "gamma -g 2.2 calm.ppm"
peer "ffmpeg's lutrgb" calm.ppm "lutrgb=r=$curve:g=$curve:b=$curve"
per_frame "colorconv --from p3" "colorconv --from p3 calm.ppm"
for clip in calm vivid; do
	outside=$(gamut --from p3 --report "$clip.ppm" | awk '{ sum += $4 } END { printf "%.0f", 100 * sum / (NR - 1) }')
	per_frame "gamut --from p3, $outside% out of range" "gamut --from p3 $clip.ppm"
	peer "ffmpeg's zscale, which only clips" "$clip.ppm" "$zscale"
done
