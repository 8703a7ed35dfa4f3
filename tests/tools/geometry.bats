#!/usr/bin/env bats
# The surfaces and deformers of pegbar-geometry(5), against closed forms.
# shellcheck disable=SC2016 # the quoted $ are awk's

load support
load scene_support

# points RECORD...: x y z of every vertex, on one line.
points() {
	scene "$@" | cells 4-6 --vertices
}

# all CONDITION RECORD...: there are vertices, and each x, y, z meets the condition.
all() {
	scene "${@:2}" | probe --vertices |
		awk "NR > 1 { x = \$4; y = \$5; z = \$6; if (!($1)) { print; bad = 1 } } END { exit bad || NR < 4 }"
}

ARM=('joint a' 'joint b parent=a pos=0,1,0')

@test "a skin blends any number of joints' matrices, in proportion" {
	local joints=('joint a' 'joint b' 'joint c' 'joint d' 'joint "e,f"')
	near "$(points "${joints[@]}" 'mesh m vertices=1,0,0,5,5,5 bones=0,1,2,3,4,0,0,0,0,0 weights=2,2,2,2,2,0,0,0,0,0' \
		'skin s parent=m joints=a,b,c,d,e%2Cf' 'frame 0' 'set a pos=5,0,0' 'set b rot=0,0,90' \
		'set c scale=6' 'set "e,f" pos=0,0,10' end)" '2.8 0.2 2 5 5 5' 1e-6
}

@test "a twisted limb collapses under matrices and keeps its girth under dual quaternions" {
	local ring='mesh m vertices=1,1,0 bones=0,1 weights=1,1'
	near "$(points "${ARM[@]}" "$ring" 'skin s parent=m root=a' 'frame 0' 'set b rot=0,120,0' end)" \
		'0.25 1 -0.4330127' 1e-6
	near "$(points "${ARM[@]}" "$ring" 'skin s parent=m root=a method=dual' 'frame 0' \
		'set b rot=0,120,0' end)" '0.5 1 -0.8660254' 1e-6
	near "$(points "${ARM[@]}" "$ring" 'skin s parent=m root=a method=dual' 'frame 0' \
		'set a pos=3,0,0 scale=2' 'set b rot=0,240,0' end)" '4 2 1.7320508' 1e-6
}

@test "a skin is bound where things stand, and stays bound through other programs" {
	scene 'node all pos=7,0,0 scale=2' 'joint a parent=all rot=0,0,30' 'node group pos=0,0,4' \
		'mesh m parent=group pos=1,0,0 vertices=1,2,3 bones=0 weights=1' 'skin s parent=group root=all' \
		'frame 0' end 'frame 1' 'set a pos=0,1,0' end >s
	near "$(cells 4-6 --vertices s)" '2 2 7 2 4 7' 1e-5
	sceneconv s -o f%d.scene
	near "$(cells 4-6 --vertices f1.scene)" '2 4 7' 1e-5
}

@test "automatic weights move each end with its bone, and blend only near the joint" {
	local limb=("${ARM[@]}" 'node tip parent=b pos=0,1,0' 'capsule c pos=0,1,0 length=2 radius=0.1'
		'skin s parent=c root=a' 'frame 0' end 'frame 1' 'set b pos=0,1,1' end)
	scene "${limb[@]}" | probe --vertices | awk '
		$1 == 0 { y[$3] = $5; z[$3] = $6 }
		$1 == 1 {
			moved = $6 - z[$3]
			if (y[$3] < 0.8 && moved > 1e-6 || y[$3] > 1.2 && moved < 1 - 1e-6) exit 1
			if ((y[$3] - 1) ^ 2 < 0.07 ^ 2 && moved > 0.02 && moved < 0.98) blended++
		}
		END { if (blended < 100) exit 1 }'
}

@test "automatic weights do not leap a gap, even to a nearer bone" {
	scene 'joint fat' 'node top parent=fat pos=0,2,0' 'joint thin pos=0.7,0,0' \
		'node end parent=thin pos=0,2,0' 'node both' 'skin s parent=both joints=fat,top,thin,end' \
		'capsule trunk parent=both pos=0,1,0 length=2 radius=0.5' \
		'capsule arm parent=both pos=0.7,1,0 length=2 radius=0.1' \
		'frame 0' end 'frame 1' 'set thin pos=0.7,0,5' end >s
	probe --vertices -r 1 s | awk 'NR > 1 && ($2 == "arm") != ($6 > 1) && $5 > 0 && $5 < 2 { exit 1 }'
}

@test "a skeleton far from its shape earns a warning" {
	scene "${ARM[@]}" 'sphere s pos=9,0,0' 'skin k parent=s root=a' | probe --vertices 2>warning >/dev/null
	grep -q 'the joints of skin "k" are declared far from "s"' warning
}

@test "what hangs from a joint is carried, not skinned" {
	near "$(points 'node all' 'joint a parent=all' 'mesh hat parent=a vertices=0,1,0' \
		'skin s parent=all root=a' 'frame 0' 'set a pos=1,0,0' end)" '1 1 0' 1e-6
}

@test "morphs add up, may be sparse, and act before the skin" {
	near "$(points 'joint a' 'mesh m vertices=0,0,0,1,0,0' 'skin s parent=m root=a' \
		'morph all parent=m weight=0.5 offsets=2,0,0,2,0,0' 'morph one parent=m weight=-1 indices=1 offsets=0,0,3' \
		'frame 0' 'set a rot=0,0,90' end)" '0 1 0 0 2 -3' 1e-6
}

@test "twist, taper and bend follow Barr's formulas, and carry what lies beyond" {
	local post='mesh m vertices=1,-1,0,1,1,0,1,2,0,1,3,0'
	near "$(points "$post" 'twist t parent=m angle=180 min=0 max=2')" '1 -1 0 0 1 -1 -1 2 0 -1 3 0' 1e-6
	near "$(points "$post" 'taper t parent=m factor=3')" '1 -1 0 2 1 0 2.5 2 0 3 3 0' 1e-6
	near "$(points "$post" 'bend t parent=m angle=90 min=0 max=2')" \
		'1 -1 0 1.08003 0.19321 0 1.27324 0.27324 0 2.27324 0.27324 0' 1e-5
	near "$(points 'mesh m vertices=0,1,0,2,1,0' 'taper t parent=m rot=0,0,-90 factor=2')" '0 1 0 2 2 0' 1e-6
}

@test "a lattice is a Bezier volume" {
	local still='0,0,0,0,0,0' offsets
	offsets="0,0,0,0,4,0,0,0,0,0,0,0,0,4,0,0,0,0,$still,0,0,0,$still,0,0,0"
	near "$(points 'mesh m vertices=1,0,0,0.5,1,0.5,9,0,0' \
		"lattice l parent=m grid=3,2,2 min=0 max=2,1,1 offsets=$offsets")" '1 2 0 0.5 1.75 0.5 9 0 0' 1e-6
}

@test "deformers act from the nearest outward, on a whole group, and can be keyed, hidden and dropped" {
	scene 'clip fps=1' 'node g' 'mesh a parent=g vertices=1,0,0' 'mesh b parent=g pos=0,2,0 vertices=1,0,0' \
		'twist outer parent=g' 'bend inner parent=a min=-1 max=-1' 'key outer time=0 angle=0 interp=linear' \
		'key outer time=2 angle=180' | animate >s
	near "$(cells 4-6 --vertices -n b s)" '1 2 0 0 2 -1 -1 2 0' 1e-6
	near "$(points 'mesh m vertices=1,1,0' 'taper t parent=m factor=2 min=0 max=1' 'twist u parent=m angle=90 min=0 max=1' \
		'frame 0' end 'frame 1' 'set u visible=0' end 'frame 2' 'drop t' end 'frame 3' 'drop u' end)" \
		'0 1 -2 2 1 0 1 1 0 1 1 0' 1e-6
}

@test "frames carry the joints, never the skinned mesh" {
	scene "${ARM[@]}" 'sphere c' 'skin s parent=c root=a' 'key b time=0 rot=0,0,0' 'key b time=1 rot=90,0,0' |
		animate | stage >s
	same "$(sed -n '/^frame/,$p' s | awk '$1 == "set" { print $2 }' | sort -u | xargs)" b
}

@test "a patch reproduces a cubic" {
	local net
	net=$(awk 'BEGIN { for (i = 0; i < 16; i++) printf "%s%d,%d,%d", i ? "," : "", i % 4, i / 4, i == 15 }')
	all '(z - (x * y / 9) ^ 3) ^ 2 < 1e-12' "patch p steps=5 points=$net"
	same "$(scene "patch p steps=5 points=$net indices=$(seq -s, 0 15),$(seq -s, 0 15)" | cells 3 --vertices | wc -w)" 72
}

@test "lathes and solids lie on their surfaces, face outward and hold their volumes" {
	all '(sqrt(x * x + z * z) + y / 2 - 1) ^ 2 < 1e-12' 'lathe l points=1,0,0,2'
	all 'x >= 0 && z > -1e-9' 'lathe l points=1,0,1,1 angle=90'
	all '(x * x + y * y + z * z - 4) ^ 2 < 1e-10' 'sphere s radius=2' 'twist t parent=s angle=50'
	all '(sqrt((sqrt(x * x + z * z) - 3) ^ 2 + y * y) - 1) ^ 2 < 0.07 ^ 2' \
		'lathe torus smooth=1 points=4,0,3,1,2,0,3,-1,4,0'
	near "$(volume 'lathe l steps=999 points=0,0,1,0,0,3') $(volume 'box b size=1,2,3') $(volume 'cylinder c')" \
		'3.1416 6 0.7854' 0.003
	near "$(volume 'capsule c') $(volume 'capsule c taper=0.1 length=0.2') $(volume 'box b' 'bend t parent=b angle=40')" \
		'1.309 0.5236 1' 0.007
}

@test "a mimic follows its leader, within the limits of both" {
	near "$(scene 'joint b type=slider mimic=a ratio=0.1 offset=1 max=4' 'joint a type=hinge min=-5' \
		'frame 0' 'set a angle=20' end 'frame 1' 'set a angle=-90' end 'frame 2' 'set a angle=90' end |
		cells 4 -n b)" '3 0.5 4' 1e-9
}

@test "geometry that does not add up is refused" {
	local m='mesh m vertices=0,0,0,1,0,0'
	rejects 'uvs holds 2 numbers, not 2 for each of 2 vertices' "$m uvs=0,0"
	rejects 'bones holds 2 numbers and weights 3' "$m bones=0,0 weights=1,1,1"
	rejects 'bad.scene:2: morph "w": indices names vertex 2' "$m" 'morph w parent=m indices=2 offsets=0,0,1'
	rejects 'morph "w": offsets holds 6' "$m" 'morph w parent=m offsets=0,0,0,0,0,0' 'frame 0' 'set m vertices=0,0,0' end
	rejects 'its parent must be a mesh' 'box b' 'morph w parent=b'
	rejects 'it needs parent=NAME' 'twist t angle=1'
	rejects 'not 3 for each of 8 points' "$m" 'lattice l parent=m offsets=1,2,3'
	rejects 'not 16 points of three for each patch' 'patch p points=0,0,0'
	rejects 'it needs root=NAME' "$m" 'skin s parent=m'
	rejects 'unknown name "b"' "$m" 'joint a' 'skin s parent=m joints=a,b'
	rejects 'is a box, not a texture' 'box b' 'material m texture=b'
	rejects 'a mimic itself' 'joint a mimic=b' 'joint b mimic=a'
	scene "$m bones=0,3 weights=1,1" 'joint a' 'skin s parent=m root=a' >s
	refuses 1 's:1: mesh "m": bones names joint 3, but skin "s" has only 1' probe --vertices s
}
