#!/usr/bin/env bats
# probe's tables, and the poses in them.

load support
load scene_support

TRIANGLE='vertices=0,0,0,1,0,0,0,1,0 faces=0,1,2'

@test "a still is frame 0, with a row for each node and none for a material" {
	scene 'material m' 'box "a\tb" pos=1,2,3 visible=0' 'node c quat=-2,0,0,0' | probe >table
	diff table <(scene 'frame time name x y z qw qx qy qz' '0 0 a\tb 1 2 3 1 0 0 0' \
		'0 0 c 0 0 0 1 0 0 0' | tr ' ' '\t')
}

@test "a frame's time is its number over the exact rate" {
	same "$(scene 'clip fps=30000/1001' 'node a' 'frame 30000' end | cells 1,2)" '30000 1001'
	same "$(scene 'node a' 'frame 12' end | cells 2)" 0.5
}

@test "-n picks nodes in its own order, in the frames that have them" {
	scene 'node a' 'node b' 'frame 0' end 'frame 1' 'node c' 'drop a' end >s
	same "$(cells 1,3 -n c -n b --name=a s)" '0 b 0 a 1 c 1 b'
}

@test "-n refuses a name that no chosen frame has, from a file or a pipe alike" {
	scene 'node Hips' 'material red' 'frame 0' end 'frame 1' 'node late' end >s
	refuses 1 'unknown name "hips"; did you mean "Hips"?' probe -n hips s
	refuses 1 '"red" is a material' probe -n red s
	refuses 1 'unknown name "late"' probe -r 0 -n late s
	refuses 1 'unknown name "late"' probe -r 0 -n late <(cat s)
}

@test "a node is scaled, turned and moved within its parent" {
	scene 'node c parent=b pos=1,1,1' 'node b parent=a pos=1,0,0 rot=90,0,0' \
		'node a pos=10,0,0 rot=0,0,90 scale=2,3,4' >s
	near "$(cells 4-10 -n c s)" '13 4 4 0.5 0.5 0.5 0.5' 1e-9
}

@test "all twelve orders turn about the parent's fixed axes" {
	local orders='xyz xzy yxz yzx zxy zyx xyx xzx yxy yzy zxz zyz' order

	for order in $orders; do
		scene "node $order rot=25,-70,140 order=$order" "node $order.tip parent=$order pos=1,2,3"
	done >s
	near "$(probe s | grep tip | cut -f 4-6)" "$(awk -v orders="$orders" 'BEGIN {
		split("25 -70 140", degrees)
		for (n = 1; n <= split(orders, order); n++) {
			p[0] = 1; p[1] = 2; p[2] = 3
			for (i = 1; i <= 3; i++) {
				u = index("xyz", substr(order[n], i, 1)) % 3; v = (u + 1) % 3
				angle = degrees[i] * atan2(0, -1) / 180
				turned = p[u] * cos(angle) - p[v] * sin(angle)
				p[v] = p[u] * sin(angle) + p[v] * cos(angle); p[u] = turned
			}
			printf "%.9f %.9f %.9f\n", p[0], p[1], p[2]
		}
	}')" 1e-7
}

@test "a hinge turns after its rot, within its limits" {
	scene 'joint j type=hinge rot=90,0,0 axis=0,0,5 angle=450' 'node tip parent=j pos=1,0,0' \
		'frame 0' end 'frame 1' 'set j min=-90 max=180' end 'frame 2' 'set j angle=-100' end \
		'frame 3' 'set j type=ball' end >s
	near "$(cells 4-6 -n tip s)" '0 0 1  -1 0 0  0 0 -1  1 0 0' 1e-9
}

@test "a slider moves along its turned axis, within its limits" {
	scene 'joint j type=slider pos=1,0,0 rot=0,0,90 axis=2,0,0 slide=3 max=5' \
		'frame 0' end 'frame 1' 'set j slide=9' end >s
	near "$(cells 4-6 s)" '1 3 0  1 5 0' 1e-9
}

@test "a camera looks at a point in its parent's space, and stays upright in the world" {
	scene 'node rig rot=90,0,0' 'camera eye parent=rig pos=0,1,0 look=7,1,0' \
		'node ahead parent=eye pos=0,0,-1' 'node above parent=eye pos=0,1,0' >s
	near "$(cells 4-6 -n ahead -n above s)" '1 0 1  0 1 1' 1e-9
	near "$(cells 4-6 -n ahead -n above s <(scene 'world up=z'))" '1 0 1  0 0 2' 1e-9
}

@test "a light shines down until the latest of dir, look and rot says otherwise" {
	scene 'light l' 'node ahead parent=l pos=0,0,-1' 'frame 0' end 'frame 1' 'set l dir=3,0,4' \
		end 'frame 2' 'set l rot=0,90,0' end 'frame 3' 'set l look=0,9,0' end >s
	near "$(cells 4-6 -n ahead s)" '0 -1 0  0.6 0 0.8  -1 0 0  0 1 0' 1e-9
}

@test "--vertices lists the visible meshes in world space" {
	scene "mesh m pos=0,0,5 scale=2 $TRIANGLE" 'sphere s' 'node hidden visible=0' \
		"mesh under parent=hidden $TRIANGLE" | probe --vertices >table
	diff table <(scene 'frame name index x y z' '0 m 0 0 0 5' '0 m 1 2 0 5' '0 m 2 0 2 5' |
		tr ' ' '\t')
}

@test "an instance copies a hidden tree, with its own transform in place of the root's" {
	scene 'mesh a visible=0 pos=99,0,0 vertices=1,0,0' 'mesh b parent=a pos=0,0,1 vertices=2,0,0' \
		'mesh off parent=a visible=0 vertices=3,0,0' 'instance i of=a pos=0,10,0' \
		'instance j of=i scale=2' 'frame 0' end 'frame 1' 'set b vertices=4,0,0' end >s
	same "$(cells 2-6 --vertices -r 0 s)" 'i 0 1 10 0 i 1 2 10 1 j 0 2 0 0 j 1 4 0 2'
	same "$(cells 4 --vertices -r 1 -n j s)" '2 8'
}

@test "keys that were never run earn one warning, which -q silences" {
	scene 'node a' 'key a time=0 pos=1,0,0' 'frame 0' 'key a time=1 pos=2,0,0' end >s
	refuses 0 'probe: warning: the scene has keys or tracks that were never run' probe s
	same "$(probe -q s 2>&1 >/dev/null)" ''
}

@test "the sample of format 1 opens and means what it did" {
	local sample=$SAMPLES/scenes/version1.scene

	near "$(cells 1,4-6 -n ball "$sample")" '0 100 20 0  1 100 40 0  2 100 40 0' 1e-6
	near "$(cells 2,4-6 -r 3 -n heel -n drawer -n shelf -n stool/seat -n 'tea chest' "$sample")" \
		'0.1001 -40 0 50  0.1001 0 0 7  0.1001 0 0 150  0.1001 0 200 45  0.1001 0 50 10' 1e-6
	same "$(cells 4-6 --vertices -r 0 -n spare "$sample")" \
		'0 0 100 10 0 100 0 10 100 0 0 105 1 0 105 0 2 105'
}
