#!/usr/bin/env bats
# stage's strobes, trails and rows.
# shellcheck disable=SC2016 # the quoted $ are awk's

load support
load scene_support
load stage_support

@test "a strobe holds the poses of evenly spaced frames, and the scenery once" {
	scene 'material m color=0.5,0,0' 'box still pos=0,0,-3' 'sphere s radius=0.1 material=m' \
		'key s time=0 pos=0,1,0 interp=linear' 'key s time=1 pos=12,1,0' | animate |
		stage --strobe 4 >staged
	same "$(cells 4 -n 1/s -n 2/s -n 3/s -n 4/s staged), $(grep -c '^box\|^frame' staged)" '0 4 8 12, 1'
	same "$(value 4/m color), $(value 1/m color)" '0.5 0 0, 0.71 0.51 0.51'
	walk_after_t_pose | animate | stage --strobe 3 >staged
	near "$(cells 4-6 -n 1/stage/Head/nose -n 3/stage/Head/nose staged)" \
		"$(animate "$WALK" | stage | cells 4-6 -n stage/Head/nose |
			awk '{ print $1, $2, $3, $(NF - 2), $(NF - 1), $NF }')" 0.1
}

@test "a strobe spreads out what stays in place, and freezes what is deformed" {
	scene 'mesh m vertices=0,0,0,1,0,0,0,1,0 faces=0,1,2' 'morph up parent=m indices=2 offsets=0,1,0' \
		'key up time=0 weight=0' 'key up time=1 weight=1' | animate >given
	stage --strobe 2 --spacing 0 given >staged
	same "$(cells 4-6 --vertices staged)" '0 0 0 1 0 0 0 1 0 0 0 0 1 0 0 0 2 0'
	stage --strobe 3 given >staged
	cells 4 -n 1/m -n 2/m -n 3/m staged | awk '{ exit !($2 > 1 && ($3 - 2 * $2) ^ 2 < 1e-9) }'
}

@test "a trail follows its node, and lasts as long as it is told" {
	scene 'clip fps=10' 'sphere s' 'key s time=0 pos=0,0,0 interp=linear' 'key s time=2 pos=20,0,0' |
		animate >given
	stage --trail s --trail-time 0.35 given | probe -r 20 | grep stage/trail/ | cut -f 4 >places
	near "$(cat places)" '16.5 17.5 18.5 19.5' 1e-6
	same "$(stage --trail s --strobe 2 given | grep -c '^capsule stage/trail')" 20
	refuses 1 '--trail: unknown name "S"; did you mean "s"?' stage --trail S -o out given
}

@test "a row brings clips to one floor, unit, heading and rate, in their own colours" {
	cp "$WALK" a.bvh
	animate --fps 15 "$WALK" | sed -e '/^world/s/.*/world unit=0.001 up=z/' \
		-e '/^joint Hips/s/$/ parent=all\nnode all pos=9,800,70 rot=90,0,130 scale=10/' >b.scene
	stage --row a.bvh b.scene >staged
	cells 4-6 -n a/Head -n b/Head -r 40 staged |
		awk '{ exit !($4 - $1 > 0.8 && $4 - $1 < 1.2 && ($2 - $5) ^ 2 + ($3 - $6) ^ 2 < 1e-4 && $2 > 1.4) }'
	same "$(value a material) $(value stage/b/LeftLeg/shin material)" 'stage/a stage/b/left'
	[[ $(value stage/a color) != "$(value stage/b color)" ]]
	stage --row --spacing 0 a.bvh a.bvh | probe -r 9 | awk '$3 ~ /^a[^\/]*\/Head$/' | cut -f 4-6 >heads
	same "$(wc -l <heads) $(sort -u heads | wc -l)" '2 1'
	refuses 1 missing.bvh stage --row a.bvh missing.bvh
}
