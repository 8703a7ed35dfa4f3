#!/usr/bin/env bats
# What sceneconv, stage and collide make of clouds, cloth, ropes, curves, strands and panes.
# shellcheck disable=SC2154 # bats sets stderr

load support
load scene_support
load picture_support

CLOUD='particles c simulated=1'

# extent FILE: the least and the most x, y and z of an OBJ file.
extent() {
	awk '$1 == "v" { for (i = 2; i <= 4; i++) {
			if (!n || $i < low[i]) low[i] = $i
			if (!n || $i > high[i]) high[i] = $i
		} n++ }
		END { print low[2], low[3], low[4], high[2], high[3], high[4] }' "$1"
}

# volume FILE: what its triangles enclose, which is negative if they face inward.
volume() {
	awk '$1 == "v" { x[++n] = $2; y[n] = $3; z[n] = $4 }
		$1 == "f" { a = $2 + 0; b = $3 + 0; c = $4 + 0
			sum += x[a] * (y[b] * z[c] - z[b] * y[c]) + y[a] * (z[b] * x[c] - x[b] * z[c])
			sum += z[a] * (x[b] * y[c] - y[b] * x[c]) }
		END { print sum / 6 }' "$1"
}

# tints FILE: the colours that its vertices have.
tints() {
	awk '$1 == "v" { printf "%.2f %.2f %.2f\n", $5, $6, $7 }' "$1" | sort -u
}

@test "spheres, metaballs and instances go to OBJ and PLY with their places, sizes and colours" {
	local drawing

	for drawing in spheres metaballs instances; do
		scene 'sphere ball radius=1 visible=0' \
			"$CLOUD draw=$drawing of=ball pos=0,5,0 radius=1 points=-9,0,0,9,0,0 ages=0,1 \\" \
			'sizes=1,2 colors=1,0,0,0,0,1' >s
		run -0 --separate-stderr sceneconv s -o c.obj
		same "$stderr" ''
		near "$(extent c.obj)" '-10 3 -2 11 7 2' 0.1
		near "$(volume c.obj)" 37.7 4.5
		near "$(tints c.obj)" '0 0 1  1 0 0' 0
		same "$(grep '^o ' c.obj)" 'o c'
		sceneconv s -o c.ply
		sceneconv c.ply -o back.obj
		near "$(extent back.obj)" "$(extent c.obj)" 1e-5
	done
}

@test "a series follows a cloud as its points come and go" {
	scene "$CLOUD radius=1" 'frame 0' end 'frame 1' 'set c points=0,0,0,5,0,0' end \
		'frame 2' 'set c points=5,0,0' end | sceneconv -o f%d.obj
	same "$(for i in 0 1 2; do awk '$1 == "f" { n++ } END { print n + 0 }' f$i.obj; done | paste -sd ' ')" '0 240 120'
}

@test "what a format cannot hold of a cloud gets a warning" {
	local format

	scene 'box crate' "$CLOUD draw=billboards points=0,0,0" 'flock f simulated=1 points=0,0,0 glows=1' >s
	for format in obj ply; do
		run -0 --separate-stderr sceneconv s -o "out.$format"
		[[ $stderr == *'points or billboards, as with "c"'*'opacities or glows, as with "f"'* ]]
	done
	for format in glb bvh; do
		run -0 --separate-stderr sceneconv s -o "out.$format"
		[[ $stderr == *'particles, flocks or matter, as with "c"'* ]]
	done
	echo "$CLOUD" >empty
	refuses 1 'a cloud needs points' sceneconv empty -o out.obj
	scene 'particles c' 'emitter e to=c burst=300000' | simulate --frames 2 >many
	refuses 1 'particles "c": it has 300000 spheres' sceneconv many -r 1 -o out.obj
}

@test "cloth, ropes, curves, strands and panes keep their shapes and their motion through glTF" {
	local record

	for record in 'cloth x grid=5,5 pin=0 rot=70,0,0' 'rope x points=0,0,0,1,0,0 links=4 pin=0' \
		'curve x points=0,0,0,0,1,0,1,1,0' $'sphere head\nstrands x parent=head count=20' \
		'pane x spokes=4 rings=2 when=0.05'; do
		echo "$record" | simulate -q --frames 6 >s
		sceneconv s -o s.glb
		sceneconv s -r 5 -o wanted.obj
		sceneconv -q s.glb | animate --fps 24 --frames 6 | sceneconv -q -r 5 -o back.obj
		near "$(extent back.obj)" "$(extent wanted.obj)" 0.002
		stage s | trace -s 16x9 -r 5 -o staged.ppm
		collide -q s >rows
	done
	echo 'cloth x' >s
	run -0 --separate-stderr sceneconv s -o out.bvh
	[[ $stderr == *'BVH cannot hold shapes, as with "x"'* ]]
}

@test "sheen and translucency come back from glTF, and OBJ warns of them" {
	scene 'material m sheen=1,0.5,0.25 sheen-roughness=0.75 translucency=0.125' 'box b material=m' >s
	sceneconv s -o s.gltf
	grep -q KHR_materials_sheen s.gltf
	sceneconv s.gltf >back
	near "$(grep -oE ' (sheen|sheen-roughness|translucency)=[^ ]*' back | cut -d = -f 2 | tr , ' ')" \
		'1 0.5 0.25 0.75 0.125' 1e-6
	run -0 --separate-stderr sceneconv s -o s.obj
	[[ $stderr == *'sheen or translucency, as with "m"'* ]]
}

@test "collide says that it does not test a cloud, unless that was not asked for" {
	scene 'box a' 'box b' "$CLOUD points=0,0,0" >s
	run -0 --separate-stderr collide s
	[[ ${#stderr_lines[@]} == 1 && $stderr == *'not tested, as with "c"'* ]]
	run -0 --separate-stderr collide -n a -n b s
	same "$stderr" ''
}

@test "stage frames a cloud, and a strobe keeps the colours and glows of its points" {
	local drawing

	for drawing in billboards spheres metaballs instances; do
		scene "$FRONT" 'light sky type=sky color=0' 'plane floor pos=0,-50,0' 'material m specular=0' \
			'sphere ball radius=0.15 visible=0' \
			"$CLOUD draw=$drawing of=ball material=m radius=0.15 ragged=0 ages=0,1 colors=1,0,0,0,0,1 glows=2 \\" \
			'points=-0.4,-0.6,0,0.4,-0.6,0' 'frame 0' end 'frame 1' 'set c points=-0.4,0,0,0.4,0,0' end >s
		stage --strobe 2 --spacing 0 s | pixels --mode path --bounces 0 --samples 1 >seen
		near "$(middle -5 <seen) $(middle 5 <seen)" '2 0 0  0 0 2' 0.3
	done
	scene "$CLOUD radius=1 points=100,0,0,106,0,0,103,5,0" | stage | geometry >seen
	same "$(awk '$3 >= 2 ^ 31 { print $3 }' seen | sort -u | wc -l)" 3
}
