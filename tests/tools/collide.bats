#!/usr/bin/env bats
# collide's answers against closed forms, and its methods against each other.

load support
load scene_support

# A unit square in the xy plane, and a closed cube of side 2.
SQUARE='vertices=-0.5,-0.5,0,0.5,-0.5,0,0.5,0.5,0,-0.5,0.5,0 faces=0,1,2,0,2,3'
CUBE='vertices=-1,-1,-1,1,-1,-1,-1,1,-1,1,1,-1,-1,-1,1,1,-1,1,-1,1,1,1,1,1'
CUBE+=' faces=0,2,1,1,2,3,4,5,6,5,7,6,0,1,4,1,5,4,2,6,3,3,6,7,0,4,2,2,4,6,1,3,5,3,7,5'

# rows COLUMNS OPTION...: those columns of the table, on one line.
rows() {
	collide "${@:2}" | tail -n +2 | cut -f "$1" | paste -s | tr '\t' ' ' || echo failed
}

# moment DECLARATION... SET: when things first touch, if the set is made over one second.
moment() {
	scene 'clip fps=1' "${@:1:$#-1}" 'frame 0' end 'frame 1' "set ${*: -1}" end | rows 4 --query time
}

# Crumpled sheets, instances and solids, which move, stretch and deform.
jumble() {
	awk 'function three(size) { return size * (rand() - 0.5) "," size * (rand() - 0.5) "," size * (rand() - 0.5) }
	function sheet(  i, text) {
		for (i = 0; i < 25; i++)
			text = text (i ? "," : "vertices=") i % 5 / 2 + 0.7 * rand() "," int(i / 5) / 2 "," 0.5 * rand()
		return text
	}
	BEGIN {
		srand(1)
		for (i = 0; i < 19; i++)
			if (i % 5 < 4)
				faces = faces (i ? "," : " faces=") i "," i + 1 "," i + 5 "," i + 1 "," i + 6 "," i + 5
		print "mesh n0", sheet() faces "\nmesh n1", sheet() faces "\ninstance n2 of=n0 scale=-1,2,0.5"
		print "instance n3 of=n1 parent=n2\nsphere n4\nbox n5\ncapsule n6\ncylinder n7\nplane p pos=0,-2,0"
		for (frame = 0; frame < 3; frame++) {
			print "frame " frame "\nset n1", sheet()
			for (i = 0; i < 8; i++)
				print "set n" i, "pos=" three(4), "rot=" three(90)
			print "end"
		}
	}'
}

@test "rows follow the order of declaration, under a header" {
	scene 'node top' 'box z parent=top' 'sphere far pos=9,0,0' 'box a' 'box hidden visible=0' 'plane "p\tq" pos=0,-0.5,0' |
		collide -n z -n a -n hidden -n "$(printf 'p\tq')" >table
	diff table <(scene 'frame a b value' '0 z a 1' '0 z p\tq 1' '0 a p\tq 1' | tr ' ' '\t')
}

@test "distances to solids are exact" {
	near "$(scene 'sphere a radius=1' 'sphere b radius=2 pos=3,4,12' | rows 4 --query distance)" 10 1e-8
	near "$(scene 'plane p' 'box b size=2,2,2 pos=0,3,0 rot=0,0,45' | rows 4 --query distance)" 1.58578644 1e-8
	near "$(scene 'cylinder c radius=1 length=2' "mesh m $SQUARE pos=3,0,3 rot=0,45,0" | rows 4 --query distance)" 3.24264069 1e-6
	near "$(scene 'capsule c radius=0.5 length=2 scale=2,2,2' "mesh m $SQUARE pos=0,5,0 rot=90,0,0" | rows 4 --query distance)" 2 1e-8
	near "$(scene 'plane p rot=0,0,180' "mesh m $CUBE pos=50,-4,0" | rows 4 --query distance)" 3 1e-8
}

@test "meshes are surfaces, and solids are solid" {
	same "$(scene "mesh a $CUBE" 'instance b of=a scale=0.5,-0.25,0.5' 'sphere c radius=0.125' | rows 4 --query distance)" '0.5 0.875 0.125'
	same "$(scene "mesh a $CUBE" 'sphere b radius=5' 'box c size=0.1,0.1,0.1' | rows 2-4 --query all)" 'a b 12 b c 1'
}

@test "coplanar faces that overlap touch, at any turn" {
	scene 'node top rot=17,43,71' "mesh a $SQUARE parent=top" 'instance b of=a parent=top pos=0.6,-0.6,0' \
		'instance c of=a parent=top pos=-1.25,0,0' >s
	same "$(rows 2-4 --query all s)" 'a b 1'
	near "$(rows 4 --query distance s)" '0 0.25 0.85' 1e-8
}

@test "--list names the faces, and a point of both" {
	scene "mesh a $SQUARE" 'mesh b vertices=9,9,9,0.25,0,-1,0.25,0,1 faces=0,0,0,1,2,2' 'sphere c radius=0.1 pos=-0.25,0.25,0.1' >s
	same "$(rows 2-5 --query all --list s)" 'a b 0 1 a c 1 -1'
	near "$(rows 6-8 --query all --list s)" '0.25 0 0 -0.25 0.25 0' 1e-7
}

@test "an instance of a group is one object" {
	scene 'node g visible=0' "mesh m $SQUARE parent=g" "mesh n $SQUARE parent=g pos=0,0,1" 'instance i of=g' 'box b size=3,3,3' >s
	same "$(rows 2-4 --query all s)" 'i b 4'
	same "$(rows 4 --query all --list s)" '0 1 2 3'
}

@test "--self ignores shared corners, by number or by position" {
	same "$(scene "mesh a $CUBE" 'lathe v points=0,0,1,0,1.4,1,0,2 pos=9,0,0' | rows 2-4 --self)" ''
	same "$(scene 'mesh a vertices=0,0,0,1,0,0,0,1,0,1,0,0,0,1,0,1,1,1 faces=0,1,2,3,4,5' | rows 2-4 --self)" ''
	same "$(scene 'mesh a vertices=0,0,0,4,0,0,0,4,0,1,1,1,1,1,-1,9,9,9 faces=0,1,2,0,3,4' | rows 2-4 --self --query all)" 'a a 1'
}

@test "names take in what is under them, and --against sets group against group" {
	scene 'node cell' 'box fence parent=cell' 'box table parent=cell' 'node robot parent=cell' \
		'box arm parent=robot' 'box hand parent=arm' 'box stray' >s
	same "$(rows 2,3 -n robot s)" 'arm hand'
	same "$(rows 2,3 -n robot --against cell s)" 'fence arm fence hand table arm table hand'
	same "$(rows 2,3 --query distance --against cell s)" 'fence stray table stray arm stray hand stray'
	refuses 1 'did you mean "robot"' collide -n robt s
	refuses 2 'try --self' collide -n arm --against arm s
}

@test "things come, go, hide and change shape in mid-stream" {
	scene 'box a' 'sphere b radius=1 pos=3,0,0' 'frame 0' end 'frame 1' 'set b radius=3' end \
		'frame 2' 'drop a' "mesh a $SQUARE" end 'frame 3' end 'frame 4' 'set b visible=0' end \
		'frame 5' 'set b visible=1 scale=0.5,0.5,0.5' end >s
	same "$(rows 1-4 --query distance s)" '0 a b 1.5 1 a b 0 2 b a 0 3 b a 0 5 b a 1'
}

@test "instances share a hierarchy, which is refitted for new vertices and rebuilt for new faces" {
	scene "mesh a $SQUARE" 'instance b of=a pos=0,0,1' 'frame 0' end 'frame 1' 'set b pos=0,0,2' end \
		'frame 2' 'set a vertices=0,0,0,1,0,0,1,1,0,0,1,0' end 'frame 3' 'set a faces=0,1,2' end |
		collide --query distance --stats counts >/dev/null
	same "$(cut -f 6,7 counts | paste -s | tr '\t' ' ')" 'builds refits 1 0 0 0 0 1 1 0'
}

@test "a skinned mesh follows its joints" {
	scene 'joint j' "mesh m $SQUARE" 'skin s parent=m joints=j' 'plane p pos=0,-2,0' \
		'frame 0' end 'frame 1' 'set j pos=0,-1,0' end >s
	near "$(rows 4 --query distance s)" '1.5 0.5' 1e-6
}

@test "time catches what is fast, between solids and meshes alike" {
	near "$(moment 'box w size=0.02,9,9' 'sphere b radius=0.09 pos=-100.1,0,0' 'b pos=299.9,0,0')" 0.25 1e-8
	near "$(moment "mesh w $SQUARE" 'sphere b radius=0.5 pos=0,0,-10.5' 'b pos=0,0,89.5')" 0.1 1e-8
	near "$(moment "mesh w $SQUARE" "mesh b $CUBE scale=0.1,0.1,0.1 pos=0,0,-10.1" 'b pos=0,0,39.9')" 0.2 1e-8
	same "$(moment "mesh w $SQUARE" 'sphere b radius=0.5 pos=1.001,0,-10' 'b pos=1.001,0,10')" ''
	same "$(moment 'plane p' "mesh b $CUBE pos=0,1.00001,0" 'b pos=50,1.00001,0 rot=0,170,0')" ''
	same "$(moment 'plane p' 'sphere b radius=1 pos=0,1.0001,0' 'b pos=3,1.0001,0 rot=0,0,-170')" ''
}

@test "time follows turns, about a parent too" {
	# A ball on an arm of 2 meets another at 90 degrees when 2 asin(0.05) short of it.
	near "$(moment 'node hub' 'sphere a radius=0.1 parent=hub pos=2,0,0' 'sphere b radius=0.1 pos=0,2,0' 'hub rot=0,0,160')" 0.5266752 1e-6
	# A blade, and then the ground, come within 0.1 of a point at 90 degrees when asin(0.05) short.
	near "$(moment 'mesh a vertices=0,0,-1,0,0,1,9,0,0 faces=0,1,2' 'sphere b radius=0.1 pos=0,2,0' 'a rot=0,0,160')" 0.5445876 1e-6
	near "$(moment 'plane a' 'sphere b radius=0.1 pos=0,2,0' 'a rot=0,0,160')" 0.5445876 1e-6
	near "$(moment 'plane p' 'cylinder b radius=3 length=8 pos=0,4.9,0' 'b rot=0,0,90')" 0.2821284 1e-6
}

@test "time follows growth and deformation" {
	near "$(moment 'sphere a radius=1' 'box b size=2,2,2 pos=4,0,0' 'a scale=5,5,5')" 0.5 1e-6
	near "$(moment 'mesh a vertices=0,1,0,1,1,0,0,1,1 faces=0,1,2' 'plane p' 'a vertices=0,-3,0,1,1,0,0,1,1')" 0.25 1e-6
	scene 'clip fps=1' 'mesh a vertices=0,0,0,4,0,0,0,4,0,1,1,1,2,1,2,1,2,2 faces=0,1,2,3,4,5' 'frame 0' end \
		'frame 1' 'set a vertices=0,0,0,4,0,0,0,4,0,1,1,-4,2,1,-3,1,2,-3' end >s
	near "$(rows 4 --query time --self s)" 0.2 1e-6
}

@test "time takes a hinge through all its angle" {
	local arm=('joint j type=hinge axis=0,0,1 angle=-100' 'box arm parent=j size=2,.1,.1 pos=1,0,0' 'sphere s radius=.1 pos=1.5,0,0')
	# The arm meets the ball when asin(0.1) short of it.
	near "$(moment "${arm[@]}" 'j angle=100')" 0.4713041 1e-6
	near "$(moment "${arm[@]}" 'j angle=620')" 0.1309178 1e-6
	near "$(moment "${arm[@]}" 'j angle=620 max=100')" 0.4713041 1e-6
	near "$(moment "${arm[@]}" 'joint k type=hinge angle=-50' 'set j mimic=k ratio=2' 'k angle=310')" 0.1309178 1e-6
}

@test "time takes the arc of a node that follows or orbits" {
	local swing=('joint j type=hinge axis=0,0,1 angle=-60' 'node tip parent=j pos=2,0,0 visible=0'
		'sphere w radius=.1 pos=2,0,0' 'sphere ghost radius=.1 pos=1,0,0')
	# The balls meet when 2 asin(0.05) apart.
	near "$(moment "${swing[@]}" 'sphere b radius=.1 follow=tip' 'j angle=60')" 0.4522336 1e-6
	near "$(moment "${swing[@]}" 'node far pos=5,6,7 rot=0,0,90 scale=2,2,2' 'node first follow=tip pos=0,3,0' \
		'node second parent=far follow=first pos=-1,0,0' 'sphere b radius=.05 parent=second pos=-.5,0,0' 'j angle=60')" 0.4522336 1e-6
	near "$(moment 'node c pos=0,1,0' 'sphere b radius=.1 follow=c pos=2,0,0' 'sphere w radius=.1 pos=0,1,-2' 'b orbit=360')" 0.2340779 1e-6
	near "$(moment 'node c pos=2,0,0' 'sphere b radius=.1 parent=c pos=0,0,5' 'sphere w radius=.1 pos=0,0,3' 'c orbit=360')" 0.2340779 1e-6
}

@test "time takes a scale steadily, through a change of sign or of shape" {
	near "$(moment 'box a' 'sphere b radius=.1 pos=2,0,0' 'a scale=-9,1,1')" 0.48 1e-6
	near "$(moment 'box a' 'sphere b radius=.1 pos=2,0,0' 'a scale=-9,-1,1')" 0.48 1e-6
	near "$(moment 'sphere a radius=1' 'sphere b radius=1 pos=4,0,0' 'a scale=5,2,0.5')" 0.5 1e-5
	near "$(moment 'sphere a radius=1 scale=1,3,2' 'sphere b radius=1 pos=4,0,0' 'a scale=5,5,5')" 0.5 1e-5
}

@test "time tries few triangles for a shaft that turns in a bush" {
	scene 'lathe a points=1.001,0,1.2,0,1.2,1,1.001,1,1.001,0' 'lathe b points=0,0,.98,0,.98,1,0,1' \
		'frame 0' end 'frame 1' 'set b rot=0,15,0' end >s
	same "$(rows 4 --query time --stats counts s)" ''
	(($(tail -n 1 counts | cut -f 5) < 300000))
}

@test "there is one warning when nothing was tested" {
	scene 'node a' 'box b' 'box c pos=9,0,0' 'plane p pos=0,-9,0' 'plane q pos=0,-8,0' 'frame 0' end 'frame 1' end >s
	warning() { collide "$@" s 2>&1 >/dev/null | sed 's/^collide: \(warning: \)\{0,1\}//'; }
	same "$(warning --check --against a)" '"a" has no visible shape at or under it'
	same "$(warning --check -n b --self)" 'there was never a pair of objects to test'
	same "$(warning --check -n p -n q)" 'there was never a pair of objects to test'
	same "$(warning --level 0)" '--level found no mesh, and solids have no volumes to draw'
	same "$(warning --check -n b --against c)" ''
}

@test "time knows no motion across a cut or before a thing appears" {
	scene 'clip fps=2' 'box w' 'box b pos=-5,0,0' 'frame 0' end 'frame 1 cut=1' 'set b pos=5,0,0' end \
		'frame 2' 'set b pos=0,0,0' 'box c pos=3,0,0' 'box d pos=-0.9,0,0' end 'frame 3' 'drop d' end >s
	same "$(rows 1-4 --query time s)" '2 w b 0.9 2 w d 1 2 b d 1 3 w b 1'
}

@test "every volume, split, broad phase and thread count gives the same bytes" {
	local broads=(tree grid octree) splits=(morton min-sum min-max splatter longest) turn=0 query volume
	jumble >s
	for query in first 'all --list' distance 'distance --within 0.5' time; do
		read -ra query <<<"$query"
		collide -j 1 --self --query "${query[@]}" s >usual
		(($(wc -l <usual) > 20))
		for volume in wide sphere aabb obb 6dop 8dop 14dop 18dop 26dop; do
			collide -j 3 --self --query "${query[@]}" --volume $volume --split "${splits[++turn % 5]}" \
				--broad "${broads[turn % 3]}" s | diff - usual
		done
		collide --self --query "${query[@]}" -r 2 s | diff - <(grep -v '^[01]' usual)
	done
}

@test "time agrees with looking at many frames between" {
	jumble | sed '/^set n1 vertices/d' >s
	collide --query time -r 1 s >swept
	animate --fps 4800 s | collide -r 0:200 | awk -F '\t' 'NR > 1 && !seen[$2, $3]++ { print $2, $3, $1 / 4800 }' | sort >sampled
	same "$(tail -n +2 swept | sort | cut -f 2,3 | tr '\t' ' ')" "$(cut -d ' ' -f 1,2 sampled)"
	near "$(tail -n +2 swept | sort | cut -f 4)" "$(cut -d ' ' -f 3 sampled)" 0.00021
}

@test "--check fails on a collision or a near miss, and leaves no file" {
	scene 'box a' 'box b pos=1.25,0,0' 'frame 0' end 'frame 1' 'set b pos=1,0,0' end >s
	collide --check -r 0 -o clear s
	collide --check --query distance -r 0 -o clear s
	refuses 1 '"a" touches "b" in frame 1' collide --check -o table --stats counts s
	same "$(cut -f 1,3 counts | paste -s | tr '\t' ' ')" 'frame pairs 0 0 1 1'
	refuses 1 '"a" is too near "b" in frame 0' collide --check --query distance --within 0.25 s
	[[ -s clear && ! -e table ]]
}

@test "--tint colours only what collides, and only while it does" {
	scene 'material m' 'box a' 'box child parent=a pos=0,5,0' 'box b material=m pos=3,0,0' 'instance i of=b pos=9,0,0' \
		'frame 0' end 'frame 1' 'set b pos=0.5,0,0' end 'frame 2' 'set b pos=3,0,0' end | collide --tint >tinted
	same "$(sed -n '/^frame 0/,$p' tinted | sed -n 's/^set \([a-z]*\).* material=\([^ ]*\).*/\1 \2/p' | paste -s -d ' ')" \
		'a collide/tint child collide/plain b collide/tint i m a "" child "" b m i ""'
	same "$(rows 1-3 tinted)" '1 a b'
	same "$(scene 'box a' 'box b' | collide --tint | grep -c 'material=collide/tint')" 2
}

@test "--level draws volumes that hold the mesh" {
	local volume
	scene "mesh a $CUBE pos=0,3,0" >s
	for volume in sphere:1.2679492 aabb:2 8dop:0 14dop:2 18dop:2 26dop:2; do
		collide --level 0 --volume "${volume%:*}" s >volumes
		near "$(scene 'plane p' | rows 4 --query distance volumes -)" "${volume#*:}" 1e-5
	done
	for volume in wide obb; do
		scene 'mesh a vertices=0,0,0,4,4,0,1,3,0 faces=0,1,2' | collide --level 3 --volume $volume >volumes
		near "$(scene 'plane p pos=0,9,0 rot=180,0,0' | rows 4 --query distance volumes -)" 4 1e-5
	done
	same "$(collide --level 2 --volume aabb s | probe --vertices | wc -l)" $((1 + 4 * 24))
}

@test "an empty mesh, and options that do not go together, are refused" {
	scene "mesh a $SQUARE" 'frame 0' end 'frame 7' 'mesh hollow' end >s
	refuses 1 '"hollow" has no faces in frame 7' collide s
	refuses 2 '--query all' collide --list s
	refuses 2 '--query distance' collide --within 1 s
	refuses 2 'every frame' collide --tint -r 0 s
	refuses 2 'no query' collide --tint --level 1 s
}
