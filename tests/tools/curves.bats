#!/usr/bin/env bats
# The shapes of pegbar-curve(5), and cloth and ropes as they are drawn.
# shellcheck disable=SC2016 # the quoted $ are awk's

load support
load scene_support

# vertices NAME ARGUMENT...: x y z of each vertex of one shape, a line each.
vertices() {
	probe -q --vertices -n "$@" | tail -n +2 | cut -f 4-6
}

# drawn RECORD...: the same for all that is drawn, which for a cloth or a rope is not what is simulated.
drawn() {
	scene "$@" | sceneconv -q --format obj | sed -n 's/^v //p'
}

# extent: the least x, y and z of such lines, and then the greatest.
extent() {
	awk '{ for (i = 1; i <= 3; i++) { if (NR == 1 || $i < low[i]) low[i] = $i; if (NR == 1 || $i > high[i]) high[i] = $i } }
		END { print low[1], low[2], low[3], high[1], high[2], high[3] }'
}

# middles: the middle of each three such lines, which is that of a ring of a strand.
middles() {
	awk '{ x += $1; y += $2; z += $3 } NR % 3 == 0 { print x / 3, y / 3, z / 3; x = y = z = 0 }'
}

SQUARE='mesh m vertices=0,0,0,0,0,1,1,0,1,1,0,0 faces=0,1,2,0,2,3'
BRISTLES='strands s parent=m count=40 length=0.5 vary=0 spread=0 droop=0 clump=0 taper=1 steps=1'

@test "a curve and a cord hold what capsules do, less what their flat sides cut off" {
	near "$(volume 'curve c points=0,0,0,1,2,2 radius=0.5')" 2.82 0.04
	near "$(volume 'rope r points=0,0,0,1,2,2 radius=0.5')" 2.76 0.06
}

@test "a curve follows hidden nodes wherever its own node stands" {
	scene 'node arm visible=0' 'node a parent=arm' 'node b parent=arm pos=1,0,0' \
		'curve c through=a,b radius=0 pos=5,6,7 rot=10,20,30 scale=2,3,4' 'frame 0' end \
		'frame 1' 'set arm rot=0,0,90' end 'frame 2' 'set c pos=0,0,0' end >in.scene
	near "$(vertices c -r 0 in.scene | extent)" '0 0 0 1 0 0' 1e-5
	near "$(vertices c -r 1:2 in.scene | extent)" '0 0 0 0 1 0' 1e-5
	near "$(vertices c in.scene | extent)" '0 0 0 1 1 0' 1e-5
}

@test "a curve's radii can be keyed, and its usual one is a centimetre in any unit" {
	near "$(scene 'curve c points=0,0,0,9,0,0' 'key c time=0 radius=1,1 interp=linear' 'key c time=1 radius=1,3' |
		animate | vertices c -r 12 | extent | cut -d ' ' -f 1,4)" '-1 11' 1e-5
	near "$(scene 'world unit=0.001' 'curve c points=0,0,0,900,0,0' | vertices c | extent | cut -d ' ' -f 1,4)" \
		'-10 910' 1e-4
}

@test "a closed surface of degree 1 is a polyhedron that faces outward" {
	near "$(volume 'node a pos=0,0,1' 'node b pos=1,0,0' 'node c pos=0,0,-1' 'node d pos=-1,0,0' \
		'node top pos=0,1,0' 'node foot pos=0,-1,0' \
		'surface s degree=1 closed=1 columns=4 through=foot,foot,foot,foot,a,b,c,d,top,top,top,top')" 1.333333 1e-5
}

@test "a skin above a curve does not move it a second time" {
	near "$(scene 'node all' 'joint a parent=all' 'joint b parent=a pos=0,1,0' 'skin k parent=all root=a' \
		'curve c parent=all through=a,b radius=0' 'frame 0' 'set a pos=2,0,0' end | vertices c | extent)" \
		'2 0 0 2 1 0' 1e-6
}

@test "a woven cloth has the simulated vertices, and follows the shape that it is cut from" {
	near "$(scene 'cloth c grid=2,2 vertices=1,2,3,4,5,6,7,8,9,10,11,13' | cells 4-6 --vertices)" \
		'1 2 3 4 5 6 7 8 9 10 11 13' 0
	near "$(scene 'box b visible=0' 'cloth c from=b' 'frame 0' end 'frame 1' 'set b size=4,2,2' end |
		vertices c | extent)" '-2 -1 -1 2 1 1' 0
}

@test "a cloth has one normal along a seam of its pattern" {
	scene 'mesh m visible=0 vertices=0,0,0,0,1,0,-1,0,-1,0,0,0,1,0,-1,0,1,0 faces=0,1,2,3,4,5' 'cloth c from=m' |
		sceneconv -q --format obj >out.obj
	near "$(awk '$1 == "vn" && ++n ~ /[1246]/ { print $2, $3, $4 }' out.obj | paste -sd ' ')" '0 0 1 0 0 1 0 0 1 0 0 1' 1e-6
}

@test "knitting and a laid rope fill the room of what is simulated" {
	near "$(drawn 'cloth c grid=2,2 knit=20,30 vertices=0,1,0,2,1,0,0,0,0,2,0,0' | extent)" \
		'0 0 0 2 1 0' 0.02
	near "$(drawn 'rope r type=laid points=0,0,0,2,0,0 radius=0.1' | extent | cut -d ' ' -f 2,3,5,6)" \
		'-0.1 -0.1 0.1 0.1' 0.005
}

@test "strands stand on a deformed parent, and are not deformed again" {
	scene "$SQUARE" "$BRISTLES" 'lattice l parent=m min=-1,-1,-1 max=2,2,2' 'frame 0' end \
		'frame 1' "set l offsets=$(printf '0,3,0,%.0s' {1..7})0,3,0" end >in.scene
	vertices s in.scene | middles >rings
	near "$(head -n 80 rings | extent | cut -d ' ' -f 2,5)" '0 0.5' 1e-5
	near "$(tail -n 80 rings | paste -sd ' ')" "$(awk 'NR <= 80 { print $1, $2 + 3, $3 }' rings | paste -sd ' ')" 1e-4
}

@test "roots keep their places on a cloth that stretches unevenly" {
	scene 'cloth m grid=3,2 size=2,1' "$BRISTLES" 'frame 0' end 'frame 1' \
		'set m vertices=-1,0.5,0,0,0.5,0,5,0.5,0,-1,-0.5,0,0,-0.5,0,5,-0.5,0' end | vertices s | middles >rings
	near "$(tail -n 80 rings | paste -sd ' ')" \
		"$(awk 'NR <= 80 { print ($1 > 0 ? 5 : 1) * $1, $2, $3 }' rings | paste -sd ' ')" 1e-4
}

@test "strands keep their length and stay out of a ball, however they droop" {
	scene 'sphere m' 'strands s parent=m count=200 length=1.5 vary=0 droop=9 comb=1,0,0 clump=0 taper=1 steps=10' |
		vertices s | middles | awk '
			NR % 11 != 1 && (($1 - x) ^ 2 + ($2 - y) ^ 2 + ($3 - z) ^ 2 - 0.0225) ^ 2 > 1e-10 { bad = 1 }
			$1 ^ 2 + $2 ^ 2 + $3 ^ 2 < 0.99 { bad = 1 }
			{ x = $1; y = $2; z = $3 }
			END { exit bad || NR != 2200 }'
}

@test "strands droop toward the world's down" {
	near "$(scene 'world up=z' 'box m size=0.001 rot=0,90,0' 'strands s parent=m count=30 length=1 vary=0 droop=100 min=-1,0.0005,-1' |
		vertices s | extent | cut -d ' ' -f 3,6)" '-1 0' 0.03
}

@test "strands have the colours of their roots" {
	scene "$SQUARE colors=0,0,0,0,0,0,1,0,0,1,0,0" "$BRISTLES radius=0.0001" | sceneconv -q -o out.glb
	sceneconv --plain out.glb | awk '
		$1 == "mesh" && /colors=/ {
			for (i = 3; i <= NF; i++) {
				if ($i ~ /^vertices=/) count = split(substr($i, 10), at, ",")
				if ($i ~ /^colors=/) split(substr($i, 8), color, ",")
			}
			for (i = 1; i <= count; i += 3) { seen++; bad += (at[i] - color[i]) ^ 2 > 1e-4 }
		}
		END { exit bad || seen < 200 }'
}

@test "glTF keeps the motion of a shape that follows nodes" {
	scene 'node a' 'node b pos=1,0,0' 'curve c through=a,b radius=0.001' 'key b time=0 pos=1,0,0' \
		'key b time=0.25 pos=0,2,0' | sceneconv -o out.glb
	near "$(animate out.glb | probe --vertices -r 6 | tail -n +2 | cut -f 4-6 | extent)" '0 0 0 0 2 0' 0.01
}

@test "collide meets ropes, and strands only by name" {
	scene 'box m' 'strands s parent=m count=200 length=1' 'rope r points=-2,0,0,2,0,0' >in.scene
	collide -q in.scene >all
	grep -w r all
	run ! grep -w s all
	collide -q -n s -n m in.scene | grep -w s
}

@test "stage stands a furry thing on its skin" {
	near "$(scene 'box m pos=0,3,0' 'strands s parent=m count=200 length=1' | stage |
		probe -n stage/floor | tail -n 1 | cut -f 5)" 2.5 0.01
}

@test "stage frames and strobes clouds, and sceneconv says that it leaves them out" {
	scene 'sphere b visible=0' 'particles p simulated=1 radius=0.1 points=9,0,0' \
		'flock f simulated=1 of=b points=10,0,0,10,3,0' 'frame 0' end \
		'frame 1' 'set p points=11,0,0' 'set f points=10,1,0,10,4,0' end >in.scene
	near "$(stage in.scene | sed -n 's/^camera.*look=\([^,]*\),.*/\1/p')" 10 0.5
	stage --strobe 2 in.scene >still.scene
	same "$(grep -c '^particles' still.scene) $(grep -c '^sphere' still.scene)" '2 4'
	sceneconv in.scene -o out.glb 2>warnings
	grep 'cannot hold particles' warnings
}

@test "a warp finds the range of a cloth whose pattern is packed" {
	scene 'sphere ball radius=2' | sceneconv -o ball.ply
	{ sceneconv ball.ply | grep '^mesh' | sed 's/^mesh [^ ]*/mesh m/; s/ parent=[^ ]*//; s/ material=[^ ]*//' &&
		scene 'cloth c from=m' 'twist t parent=c'; } | animate | grep '^twist.*min=-2 max=2'
}

@test "what cannot be made is refused" {
	rejects 'at least two' 'node a' 'curve c through=a'
	rejects 'radius cannot be negative' 'curve c points=0,0,0,1,1,1 radius=1,-1'
	rejects 'whole rows of columns=2' 'surface s points=0,0,0,1,1,1,2,2,2'
	rejects 'shape that it grows on' 'plane p' 'strands s parent=p'
	rejects 'min is above max' 'box b' 'strands s parent=b min=0,1,0 max=1,0,1'
	scene 'box b' 'strands s parent=b count=1000000 steps=100' >big.scene
	refuses 1 'over 16777216 vertices' probe -q --vertices big.scene
	scene 'cloth c knit=1024' >big.scene
	refuses 1 'over 16777216 vertices' trace -q -s 4x4 -o big.ppm big.scene
	rejects 'round in a loop' 'cloth c from=s' 'strands s parent=c' 'twist t parent=c'
}
