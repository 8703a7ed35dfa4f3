#!/usr/bin/env bats
# G-buffers going through the image programs, judged by netpbm.

load support

# Two frames of three pixels. Only the first has a backdrop.
POINTS=$SAMPLES/images/points-1.gbuffer

# channels N...: those of every frame, as one line of numbers.
channels() {
	cat >all.pam
	pamsplit -quiet all.pam part-%d.pam
	for part in part-*.pam; do pamchannel -infile "$part" "$@" | pamtable; done | tr '|' ' ' | xargs
	rm part-*.pam
}

@test "the stored G-buffer opens whole" {
	movie --format gbuffer "$POINTS" | cmp - "$POINTS"
	movie "$POINTS" -o a.gbuffer
	cmp a.gbuffer "$POINTS"
	[[ $(movie -r 1 --format gbuffer "$POINTS" | channels 4 5 9 10) == \
		'16416 0 1 2 14979 4719 0 7 32640 0 0 0' ]]
}

@test "filters change the colours and pass on the rest" {
	local filter rest
	rest=$(channels {3..12} <"$POINTS")

	for filter in 'gamma -g 2' 'colorconv --to p3' 'gamut --from p3' 'colorconv --pseudo heat' \
		'colorconv --pseudo heat --limits 0:1'; do
		$filter --format gbuffer "$POINTS" >a.gbuffer
		[[ $(channels {3..12} <a.gbuffer) == "$rest" ]]
		[[ $(channels 0 1 2 <a.gbuffer) != "$(channels 0 1 2 <"$POINTS")" ]]
		[[ $(grep -ac backdrop=1 a.gbuffer) == 1 ]]
		$filter "$POINTS" >plain.pnm
		[[ $(channels 0 1 2 <plain.pnm) == "$(channels 0 1 2 <a.gbuffer)" ]]
		[[ $(pamfile -allimages plain.pnm) == *'PPM raw, 3 by 1'*'PAM, 3 by 1 by 4'* ]]
		run ! grep -a backdrop plain.pnm
	done
}

@test "only a picture without a backdrop stays transparent" {
	local opaque='65535 65535 65535' clear='65535 32768 0'

	[[ $(movie --format pam "$POINTS" | channels 3) == "$opaque $clear" ]]
	[[ $(movie -r 0 --format png "$POINTS" | pngtopam -alphapam | channels 3) == "$opaque" ]]
	[[ $(movie -r 1 --format png "$POINTS" | pngtopam -alphapam | channels 3) == "$clear" ]]
	movie "$POINTS" -o a.mp4
}

@test "a G-buffer needs geometry in every frame" {
	local plain=$SAMPLES/images/greys-0.1.ppm

	refuses 1 'has no geometry' movie "$POINTS" "$plain" -o a.gbuffer
	refuses 1 'has no geometry' gamma -g 2 "$POINTS" "$plain" -o a.gbuffer
	refuses 1 'has no geometry' colorconv --pseudo heat "$POINTS" "$plain" -o a.gbuffer
	refuses 2 'a legend has no geometry' colorconv --pseudo heat --legend "$POINTS" -o a.gbuffer
	[[ ! -e a.gbuffer ]]
}

@test "the camera stays in the tag until a legend widens the picture" {
	echo 'P2 # pegbar pos=0,1,4 quat=1,0,0,0 fov=40 x-take=2
		2 1 9  0 9' >a.pgm
	colorconv --pseudo heat a.pgm -o same.ppm
	colorconv --pseudo heat --legend a.pgm -o wider.ppm
	[[ $(grep -a '^# pegbar' same.ppm) == *' pos=0,1,4 quat=1,0,0,0 fov=40 x-take=2' ]]
	[[ $(grep -a '^# pegbar' wider.ppm) == '# pegbar space=srgb x-take=2' ]]
}
