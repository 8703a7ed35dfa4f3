#!/usr/bin/env bats
# Texels, against their own triangles and against closed forms.
# shellcheck disable=SC2154,SC2016 # bats sets stderr, and the quoted $ are awk's

load support
load scene_support
load picture_support

# A square that fills FRONT's view and faces it, in a sun from the upper right.
WALL='mesh wall vertices=-2,-2,0,2,-2,0,2,2,0,-2,2,0 faces=0,1,2,0,2,3'
SUN='light sun type=sun dir=-1,-0.5,-1.2 power=1 softness=0'
PLOT='mesh plot vertices=0,0,0,0,0,1,1,0,1,1,0,0 faces=0,1,2,0,2,3'

# means ARGUMENT...: of red, green and blue.
means() {
	pixels "$@" | awk '{ r += $1; g += $2; b += $3 } END { print r / NR, g / NR, b / NR }'
}

# agrees TOLERANCE ARGUMENT...: the mean colour at one ray is that of the triangles at many.
agrees() {
	near "$(means --samples 1 "${@:2}")" "$(means --samples 64 --texels geometry "${@:2}")" "$1"
}

# leans FRAME: the x of the first vertex's offset, in the stream on standard input.
leans() {
	awk -v frame="$1" '$1 == "frame" { now = $2 }
		now <= frame && match($0, /offsets=[^ ]*/) { split(substr($0, RSTART + 8, RLENGTH - 8), numbers, ","); x = numbers[1] }
		END { print x }'
}

@test "every ready sample has its triangles' colour, from far off and from near" {
	for sample in grass wheat fur foliage scaffolding; do
		for size in 0.07 1; do
			scene "$FRONT" "$SUN" "$WALL" "texels t parent=wall sample=$sample size=$size comb=0.5,0.3,0" >s
			agrees 0.05 s
		done
	done
}

@test "at one ray a pixel, a lawn is nearer the truth than its blades are" {
	scene 'camera c pos=0,-3,2.5 look=0,0,0 fov=30' "$SUN" "$WALL" 'texels t parent=wall size=0.1 height=0.2' >s
	pixels --texels geometry --samples 256 s >truth
	pixels --texels geometry --samples 1 s >blades
	pixels --samples 1 s >ours
	exceeds "$(apart blades truth)" "$(apart ours truth | awk '{ print 2 * $1 }')"
}

@test "a corrugated sheet does not filter into a flat one, and a flat one is opaque" {
	local sheet='visible=0 material=white faces=0,1,4,0,4,3,1,2,5,1,5,4' rest=("$FRONT" 'material white color=1 specular=0' "$WALL"
		'light sun type=sun dir=0,0,-1 power=1 softness=0' 'light sky type=sky color=0 horizon=0 ground=0'
		'texels t parent=wall of=sheet min=0,-0.5,0 max=1,1.5,1 turn=0 vary-color=0 alone=1')

	scene "mesh sheet $sheet vertices=0,0,1,0.5,0.5,1,1,0,1,0,0,0,0.5,0.5,0,1,0,0" "${rest[@]}" >ridged
	scene "mesh sheet $sheet vertices=0,0,1,0.5,0,1,1,0,1,0,0,0,0.5,0,0,1,0,0" "${rest[@]}" >flat
	for size in 0.02 0.2 2; do
		scene "set t size=$size height=$(awk "BEGIN { print 2 * $size }")" >fit
		near "$(pixels flat fit | mean)" 1 0.02
		near "$(pixels ridged fit | mean)" 0.707 0.02
	done
}

@test "a sample that is given no colour has that of any other shape" {
	local rest=("$FRONT" "$WALL" 'material matte specular=0' 'material bare' 'light sun type=sun dir=0,0,-1 softness=0')

	scene "${rest[@]}" 'set wall material=matte' >shape
	for material in '' material=bare; do
		scene "${rest[@]}" "$PLOT visible=0 $material" 'texels t parent=wall of=plot vary-color=0 alone=1 size=0.5' >s
		near "$(means s)" "$(means shape)" 0.02
		near "$(means --texels geometry s)" "$(means shape)" 0.02
	done
}

@test "a closed shape covers what it should, and no more" {
	for size in 0.05 0.25 1; do
		scene "$FRONT" "$WALL" 'sphere ball radius=0.2 visible=0' "texels t parent=wall of=ball min=-0.5 max=0.5 size=$size alone=1" >s
		near "$(trace -q -s 50x50 --alpha --format pam s | pamchannel 3 | pamsumm -mean -normalize -brief)" 0.1257 0.02
	done
}

@test "texels cast their shadow on other shapes, and take theirs" {
	local lights=("$FRONT" 'light sun type=sun dir=-1,0,-0.25 power=1 softness=2' "$WALL")

	scene "${lights[@]}" 'mesh fence vertices=3,-3,0,3,-3,2,3,3,2,3,3,0 faces=0,1,2,0,2,3' 'texels t parent=fence sample=foliage size=0.2 alone=1' >cast
	agrees 0.02 cast
	exceeds "$(scene "${lights[@]}" | pixels | mean)" "$(pixels cast | mean | awk '{ print $1 + 0.03 }')"
	scene "${lights[@]}" 'texels t parent=wall size=0.2' >lit
	scene 'box b size=0.1,9,9 pos=3,0,0' >wall
	exceeds "$(pixels lit | mean)" "$(pixels lit wall | mean | awk '{ print $1 + 0.02 }')"
	agrees 0.03 lit wall
}

@test "paths find the triangles' light, and white texels in a white furnace lose none" {
	scene "$FRONT" "$SUN" "$WALL" 'texels t parent=wall sample=foliage size=0.3' >s
	near "$(means --mode path --samples 32 s)" "$(means --mode path --samples 32 --texels geometry s)" 0.03
	scene "$FRONT" 'light sky type=sky color=1 horizon=1 ground=1 power=1' 'material white color=1 specular=0' "$WALL" \
		'box flake size=0.5,0.3,0.5 visible=0 material=white' 'texels t parent=wall of=flake min=-0.5 max=0.5 size=0.2 alone=1 vary-color=0' >s
	near "$(pixels --mode path --samples 32 --bounces 64 s | mean)" 1 0.02
}

@test "the G-buffer has the depth of the sample, as high as it is scaled, with no gap on any mesh" {
	local lid=('mesh lid visible=0 vertices=0,0.5,0,0,0.5,1,1,0.5,1,1,0.5,0 faces=0,1,2,0,2,3' 'texels t parent=wall of=lid min=0 max=1 alone=1 height=1')

	near "$(scene "$FRONT" "$WALL" "${lid[@]}" | geometry | middle | cut -d ' ' -f 2)" 4.5 0.03
	near "$(scene "$FRONT" "$WALL" "${lid[@]}" 'set t heights=2,2,2,2' | geometry | middle | cut -d ' ' -f 2)" 4 0.05
	near "$(scene "$FRONT" "$WALL" "${lid[@]}" 'set t comb=1,0,0' | geometry | middle | cut -d ' ' -f 2)" 4.646 0.03
	for shape in 'sphere wall radius=1.2' 'mesh wall vertices=-3,-2,0,3,-2,0,0,4,0,0.1,0.2,0.5 faces=0,1,3,1,2,3,2,0,3'; do
		near "$(scene "$FRONT" "$shape" "${lid[@]}" | geometry | awk '!($2 < 5) { gaps++ } END { print gaps + 0 }')" 0 0
	done
}

@test "the skin follows a shape that deforms, and a frame is the same alone as in its clip" {
	scene "$FRONT" "$SUN" "$WALL" 'texels t parent=wall size=0.5 phases=3' 'frame 0' end \
		'frame 1' 'set wall vertices=-2,-2,1,2,-2,0,2,2,0,-2,2,1' end 'frame 2' 'set t comb=1,0,0' end 'frame 3' end >s
	agrees 0.03 -r 1 s
	exceeds "$(geometry -r 0 s | awk '{ sum += $2 } END { print sum / NR - 0.4 }')" "$(geometry -r 1 s | awk '{ sum += $2 } END { print sum / NR }')"
	for way in volume geometry; do
		cmp <(pixels --texels "$way" -j 3 s) <(pixels --texels "$way" -j 1 -r 3 s)
	done
	pixels s >ours
	PEGBAR_SIMD=baseline pixels s >plain
	near "$(apart ours plain)" 0 0.01
}

@test "texels lie on a quad that is not flat, and are as wide as they are told on one that is stretched" {
	for bend in 1.5 -1.5; do
		scene "$FRONT" "$SUN" "mesh wall vertices=-2,-2,0,2,-2,$bend,2,2,0,-2,2,$bend faces=0,1,2,0,2,3" 'box tile visible=0' \
			'material red color=1,0,0' 'texels t parent=wall of=tile material=red size=0.2 height=0.05' >s
		near "$(pixels s | awk '$2 > 0.2 * $1 { bare++ } END { print bare / NR }')" 0 0.01
	done
	scene "$FRONT" "$SUN" 'node n' 'texels t parent=n size=0.5 height=0.3' >s
	pixels s <(scene 'box b parent=n size=4,4,0.125') >sized
	pixels s <(scene 'box b parent=n scale=4,4,0.125') >scaled
	near "$(apart sized scaled)" 0 0.001
}

@test "a sample is cut at its box, has its parent's material, and is made again when it changes" {
	local sample=("$FRONT" "$SUN" "$WALL" 'material red color=1,0,0' 'material blue color=0,0,1' 'node all visible=0 material=red' 'node n parent=all'
		'box post parent=n size=0.6,2,0.6' 'sphere ball parent=n radius=0.2 pos=0.4,0.3,0.4' 'texels t parent=wall of=n min=-0.6,0,-0.6 max=0.6,0.5,0.6 size=1')

	scene "${sample[@]}" >s
	exceeds "$(geometry --texels geometry s | awk 'NR == 1 || $2 < least { least = $2 } END { print least }')" 3.99
	exceeds "$(means s | awk '{ print $1 - $3 }')" 0.01
	for change in 'drop ball' 'set ball parent=all' 'set n material=blue' 'set all material=blue'; do
		scene "${sample[@]}" 'frame 0' end 'frame 1' "$change" end >s
		cmp <(pixels s) <(pixels -r 1 s)
	done
}

@test "fur has the colours of the vertices and the picture beneath it" {
	printf 'P3 2 2 255  255 0 0  0 255 0  0 0 255  255 255 0\n' >paint.ppm
	for skin in 'colors=1,0,0,0,1,0,0,0,1,1,1,0' 'uvs=0,0,1,0,1,1,0,1 material=painted'; do
		scene "$FRONT" "$SUN" 'texture paint file=paint.ppm smooth=0' 'material painted color=1 texture=paint specular=0' "$WALL $skin" >bare
		scene 'texels t parent=wall sample=fur size=0.1 comb=2,0,0 vary-color=0 alone=1' >fur
		for way in volume geometry; do
			near "$(paste <(pixels bare) <(pixels --texels "$way" bare fur) | awk '{ same += ($1 > $3 + 0.1) == ($4 > $6) || ($1 - $3) ^ 2 < 0.04 } END { print same / NR }')" 1 0.1
		done
	done
}

@test "a camera that is made for a furred ball has all its fur in view" {
	scene 'sphere b radius=0.3' 'texels t parent=b sample=fur height=0.6' >s
	near "$(geometry --alpha s | awk -v side="$SIDE" 'NR <= side { sum += $1 } END { print sum }')" 0 0
}

@test "fur in long grass is not hidden by the grass behind it" {
	scene "$FRONT" "$SUN" "$WALL" 'texels t parent=wall sample=foliage size=0.5 height=3' 'material red color=1,0,0' \
		'sphere ball radius=0.2 pos=0,0,2.2 material=red' 'texels f parent=ball sample=fur height=0.6 comb=3,0,0' >s
	near "$(pixels s | awk '{ red += $1 > $2 } END { print red }')" "$(pixels --texels geometry --samples 64 s | awk '{ red += $1 > $2 } END { print red }')" 25
}

@test "a cycle comes round in its period, with each texel at its own stage" {
	scene 'clip fps=4 frames=5' "$FRONT" 'light sun type=sun dir=0,0,-1 power=1 softness=0' "$WALL" 'material r color=1,0,0' 'material g color=0,1,0' \
		'box red visible=0 material=r' 'box green visible=0 material=g' 'texels t parent=wall of=red,green size=0.25 height=0.05 vary-color=0 period=1' | animate >s
	cmp <(pixels -r 0 s) <(pixels -r 4 s)
	near "$(paste <(pixels -r 0 s) <(pixels -r 2 s) | awk '{ red += $1 > $2; swapped += ($1 > $2) != ($4 > $5) } END { print red / NR, swapped / NR }')" '0.5 1' 0.15
}

@test "a steady wind leans tips by their drag, and a freed tip is a damped oscillator" {
	near "$(scene "$PLOT" 'wind w velocity=2,0,0' 'texels t parent=plot drag=0.05' | simulate --plain --frames 3 | leans 2)" 0.1 0.001
	scene 'clip fps=50' "$PLOT" 'wind w velocity=2,0,0' 'texels t parent=plot drag=0.05 frequency=2 damping=0.1' 'frame 0' end 'frame 1' 'set w velocity=0,0,0' end >s
	for ((frame = 2; frame <= 30; frame++)); do scene "frame $frame" end; done >>s
	simulate --plain s >moved
	for frame in 5 12 30; do
		near "$(leans "$frame" <moved)" "$(awk -v t="$frame" 'BEGIN { t /= 50; w = 16 * atan2(1, 1); d = w * sqrt(0.99)
			print 0.1 * exp(-0.1 * w * t) * (cos(d * t) + 0.1 * w / d * sin(d * t)) }')" 0.001
	done
}

@test "leaning is the same far from the origin, and has its limit" {
	for x in 0 1000000; do
		scene 'clip fps=25 frames=9' "$PLOT" 'texels t parent=plot' "drive plot pos=\"$x+t,0,0\"" | animate | simulate --plain | leans 8 >"at$x"
	done
	near "$(cat at1000000)" "$(cat at0)" 0.005
	near "$(scene "$PLOT" 'wind w' 'texels t parent=plot damping=0.1' 'frame 0' end 'frame 1' 'set w velocity=40,0,0' end 'frame 5' end | simulate --plain | leans 5)" 2.9 0.1001
}

@test "tips trail behind an accelerating shape" {
	scene 'clip fps=25 frames=50' 'world air=0' "$PLOT" 'texels t parent=plot inertia=0.2 damping=1' 'drive plot pos="4.905*t*t,0,0"' >s
	near "$(animate s | simulate --plain | leans 49)" -0.2 0.003
}

@test "a gust travels at the wind's speed, and rises faster than it falls" {
	scene 'clip fps=20 frames=200' "$PLOT" 'wind w velocity=2,0,0 gust=0.8 period=2' 'texels t parent=plot drag=0.05 frequency=100 damping=1' |
		simulate --plain | sed -n 's/.*offsets=\([^ ]*\).*/\1/p' | cut -d , -f 1,10 | tr , ' ' >rows
	near "$(awk '{ x[NR] = $1 } NR > 10 { off += ($2 - x[NR - 10]) ^ 2 } NR > 1 { rising += $1 > x[NR - 1] } END { print sqrt(off / NR) * 100, rising / NR }' rows)" '0 0.15' 0.06
}

@test "a fold is warned of once, with its place, and is drawn without NaN in every way" {
	scene 'clip frames=2' "$FRONT" 'mesh groove pos=0,0,0.5 vertices=-0.2,-1,0.5,0,-1,0,0.2,-1,0.5,-0.2,1,0.5,0,1,0,0.2,1,0.5 faces=0,1,4,0,4,3,1,2,5,1,5,4' \
		'texels t parent=groove sample=fur height=1 size=0.2' 'drive groove pos="0,t,0.5"' | animate >s
	run -0 --separate-stderr trace -s 8x8 -o out.ppm s
	[[ ${#stderr_lines[@]} == 1 && $stderr == *'fold through themselves near '*'"groove"'* ]]
	for way in '--mode direct' '--mode path' '--mode cel' '--texels geometry'; do
		# shellcheck disable=SC2086 # an option and its value
		pixels $way s >numbers
		run -1 grep -Ei 'nan|inf' numbers
	done
}

@test "shapes with no area, no thickness or no size neither hang nor give NaN" {
	for shape in 'mesh wall vertices=0,0,0,1,0,0,2,0,0 faces=0,1,2' 'sphere wall scale=1,1,0' 'sphere wall scale=0' 'sphere wall radius=1e-7' \
		'box wall scale=-1,1,1' "$WALL,0,2,1,0,1,2" 'sphere wall radius=4.9'; do
		scene "$FRONT" "$shape" 'texels t parent=wall sample=fur size=0.001 height=0.5 comb=100,0,0' | simulate -q | pixels >numbers
		run -1 grep -Ei 'nan|inf' numbers
	done
}

@test "other programs keep texels, or say that they cannot" {
	run -0 --separate-stderr trace -s 32x18 -o out.ppm "$SAMPLES/scenes/version1-texels.scene"
	[[ -z $stderr ]]
	for format in obj glb; do
		run -0 --separate-stderr sceneconv -o "out.$format" "$SAMPLES/scenes/version1-texels.scene"
		[[ $stderr == *'cannot hold texels'* ]]
	done
	scene 'clip frames=9' 'box b size=0.3' 'texels t parent=b' 'drive b pos="3*t,0,0"' | animate >s
	refuses 0 'left out of the still' stage --strobe 3 s
}

@test "mistakes are named" {
	rejects 'it needs parent=NAME' 'texels t'
	rejects 'a bounded shape' 'plane p' 'texels t parent=p'
	rejects 'not both' 'box b' 'box c' 'texels t parent=b of=c sample=fur'
	rejects 'cannot be negative' 'box b' 'texels t parent=b heights=-1'
	refuses 1 'no bounded shape at or under "n"' trace -s 8x8 -o out.ppm <(scene 'box b' 'node n' 'texels t parent=b of=n')
	refuses 1 'as geometry' trace -s 8x8 --texels geometry -o out.ppm <(scene 'box b' 'texels t parent=b size=0.001')
	refuses 0 'grow on 4 vertices' trace -s 8x8 -o out.ppm <(scene "$PLOT" 'texels t parent=plot heights=1,2')
	refuses 0 'no visible shape to grow on' trace -s 8x8 -o out.ppm <(scene 'box b' 'node n' 'texels t parent=n')
}

@test "the examples run, and the lawn's wind shows" {
	simulate --frames 7 "$EXAMPLES/lawn.scene" >lawn
	pixels -r 0 lawn >before
	pixels -r 6 lawn >after
	exceeds "$(apart before after)" 0.005
	for name in forest scaffold yeti; do
		animate --frames 2 "$EXAMPLES/$name.scene" | stage -q --only body | simulate >s
		run -0 --separate-stderr trace -s 32x18 -o out.ppm s
		[[ -z $stderr ]]
	done
}
