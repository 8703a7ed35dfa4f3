#!/usr/bin/env bats
# The scene stream of pegbar-scene(5), as probe reads it.

load support
load scene_support

@test "a scene reads the same however it was saved" {
	local typed=$SAMPLES/scenes/typed.scene variant

	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' "$typed"; } >windows.txt
	{ printf '\xff\xfe' && iconv -f UTF-8 -t UTF-16LE "$typed"; } >unicode.txt
	iconv -f UTF-8 -t WINDOWS-1252 "$typed" >ansi.txt
	tr '\n' '\r' <"$typed" >mac.txt
	printf %s "$(sed 's/^/\t /; s/ \([a-z]*\)=/\t\1 = /g; s/,/, /g; G' "$typed")" >loose.txt
	sed 's/^[a-z]*/\U&/; s/[a-z]*=/\U&/g; s/hinge/Hinge/' "$typed" >capitals.txt
	LC_ALL=C sed 's/ /\xc2\xa0/g' "$typed" >pasted.txt
	sed '/^[^#]/ s/ \([a-z]*=\)/ \\ # more\n\1/g' "$typed" >continued.txt
	near "$(cells 4-6 -n 'café lamp' "$typed")" '1 2.5 0  1 -1.5 0' 1e-9
	for variant in *.txt; do
		LC_ALL=C probe "$variant" | cmp - <(probe "$typed")
	done
}

@test "an unknown kind, key or name is located, and the nearest suggested" {
	rejects 'probe: bad.scene:2: unknown key "raduis" on sphere; did you mean "radius"?' \
		'# ball' 'sphere a raduis=1'
	rejects ':1: unknown kind "shpere"; did you mean "sphere"?' 'shpere a'
	rejects ':2: parent= on "b": unknown name "hip"; did you mean "Hip"?' 'node Hip' 'node b parent=hip'
	rejects ':2: unknown name "bal"; did you mean "ball"?' 'node ball' 'set bal pos=0,0,0'
	rejects ':1: unknown key "colour" on material' 'key m time=0 colour=1' 'material m'
	rejects ':2: unknown key "cut" on end' 'frame 0' 'end cut=1'
}

@test "a bad value says what the key wants" {
	rejects 'pos wants three numbers, not "nan,0,0"' 'node a pos=nan,0,0'
	rejects 'pos wants three numbers, not "1,2"' 'node a pos=1,2'
	rejects 'radius wants a number from 0, not "-1"' 'sphere a radius=-1'
	rejects 'write decimals with a point' 'sphere a radius=0,5'
	rejects 'no number may exceed 1e+12' 'node a pos=1e13,0,0'
	rejects 'quat wants four numbers, not all 0' 'node a quat=0,0,0,0'
	rejects 'type wants sun, point, spot, area or sky' 'light a type=lamp'
	rejects 'color wants #rrggbb' 'material a color=#f000'
}

@test "records that contradict themselves or each other are refused" {
	rejects ':2: "a" is declared twice; the first is at bad.scene:1' 'node a' 'material a'
	rejects 'pos is given twice' 'node a pos=0,0,0 POS=0,0,0'
	rejects 'give either rot or quat' 'node a rot=0,0,0 quat=1,0,0,0'
	rejects '"m" is a material, not a node' 'material m' 'node a parent=m'
	rejects 'min is above max' 'joint j min=2 max=1'
	rejects 'it needs of=NAME' 'instance i'
	rejects 'sphere needs a name' 'sphere radius=1'
	rejects 'clip takes no name' 'clip 24'
}

@test "a mesh must add up, and the line that broke it is named" {
	local mesh='mesh m vertices=0,0,0,1,0,0,0,1,0 faces=0,1,2'

	rejects ':2: mesh "m": faces names vertex 3' "$mesh" 'set m faces=0,1,3'
	rejects ':3: mesh "m": faces names vertex 1' "$mesh" 'frame 0' 'set m vertices=0,0,0' end
	rejects 'not three for each vertex' 'mesh m vertices=0,0'
	rejects 'normals holds 3 numbers' "$mesh normals=0,0,1"
	rejects 'normals holds 1e+30' 'mesh m vertices=0,0,0 normals=0,0,1e30'
}

@test "keys and tracks are checked by every reader" {
	rejects 'the key needs time' 'node a' 'key a pos=0,0,0'
	rejects 'the key moves nothing' 'node a' 'key a time=0'
	rejects 'not 3 for each sample' 'node a' 'track a pos=1,2,3,4'
	rejects 'the rest of the track has 2' 'node a' 'track a times=0,1 pos=1,2,3'
	rejects 'times must rise' 'sphere a' 'track a times=1,1 radius=1,2'
	rejects 'times holds 1e+30' 'sphere a' 'track a times=0,1e30 radius=1,2'
	rejects 'sample 2 of radius is outside' 'sphere a' 'track a radius=1,-1'
	rejects 'radius is given twice' 'sphere a' 'track a radius=1 radius=2'
	rejects 'give either rot or quat' 'node a' 'track a rot=0,0,0 quat=1,0,0,0'
	rejects 'use key records' 'node a' 'track a order=xyz'
}

@test "a loop is blamed on a node that is in it" {
	rejects ':1: parent loop: "a"' 'node a parent=a'
	rejects ':2: parent loop: "b"' 'node leaf parent=b' 'node b parent=b'
	rejects ':5: parent loop: "a"' 'node a' 'node b parent=a' 'frame 0' '' 'set a parent=b' end
	rejects ':3: instance loop: "i"' 'instance bystander parent=a of=b' 'node b' \
		'instance i parent=a of=a' 'node a'
}

@test "frames rise, end, and have nothing between them" {
	rejects ':3: frame 1 comes after frame 1' 'frame 1' end 'frame 1' end
	rejects ':2: frame 0 has no "end"' 'node a' 'frame 0' 'frame 1' end
	rejects ':1: frame 0 has no "end"' 'frame 0'
	rejects '"end" without a frame' end
	rejects ':3: node stands between frames' 'frame 0' end 'node a'
	rejects 'clip belongs before the first frame' 'frame 0' 'clip fps=1' end
}

@test "a stream shorter than its clip holds its last frame, with a warning" {
	scene 'clip frames=3' 'node a' 'frame 0' 'set a pos=4,0,0' end >s
	refuses 0 'warning: s:1: the clip has 3 frames, but the stream ends after 1' probe s
	same "$(cells 1,4 s)" '0 4 1 4 2 4'
}

@test "cat joins sealed and typed scenes, but hides no open seal" {
	local open='pegbar 1 sealed=1'

	same "$({ scene "$open" 'node b' 'done' 'pegbar 1' 'node c' && clip 1; } | cells 3)" 'b c a'
	rejects ':2: the stream is cut off here' "$open" 'node a'
	rejects ':3: the stream is cut off here' "$open" 'node a' "$open" 'node b' 'done'
	rejects 'this is scene format 2' 'pegbar 2'
	refuses 1 'empty' probe <(printf 'pegbar 1')
}

@test "drop takes the nodes under it, whenever they were put there" {
	same "$(scene 'node a' 'node b parent=a' 'node c' 'drop a' | cells 3)" c
	scene 'node a' 'node b' 'node saved parent=a' 'frame 0' 'set b parent=a' 'node c parent=b' \
		'drop a' 'set saved parent=""' end >s
	same "$(cells 3 s)" saved
}

@test "a name declared again keeps the children, and what is in use cannot be dropped" {
	scene 'node a' 'node b parent=a' 'frame 0' 'drop a' 'box a pos=3,0,0' end >s
	same "$(cells 3,4 s)" 'b 3 a 3'
	rejects 'material= on "a": "m" has been dropped' 'material m' 'box a material=m' 'drop m'
	rejects 'of= on "i": "a" has been dropped' 'box a' 'instance i of=a' 'frame 0' 'drop a' end
}

@test "operands are merged by frame number, and the later wins" {
	scene 'node b parent=a' 'frame 1' 'set a pos=50,0,0' end 'frame 4' 'set b pos=1,0,0' end >s
	same "$(clip 3 | cells 1,4 -n b - s)" '0 0 1 50 2 2 3 2 4 3'
	same "$(clip 3 | cells 4 -n b -r 1 s -)" 1
}

@test "operands must agree on the rate of frames, and are warned about worlds" {
	scene 'clip fps=30' 'frame 0' end >a
	scene 'clip fps=25' 'frame 0' end >b
	refuses 1 'b: its rate differs' probe a b
	refuses 0 "this world's unit replaces" probe <(scene 'world unit=1') <(scene 'world unit=2')
}

@test "include reads from the folder of the file that holds it, or from here in a pipe" {
	mkdir -p set/props
	scene 'include file=props\all.scene' 'set cup pos=1,0,0' >set/room.scene
	scene 'include file="tea cup.scene"' >set/props/all.scene
	scene 'node cup' >'set/props/tea cup.scene'
	same "$(cells 3,4 set/room.scene)" 'cup 1'
	same "$(scene 'include file=set/room.scene' | cells 3,4)" 'cup 1'
	same "$(cells 3,4 <(scene 'include file=set/room.scene'))" 'cup 1'
}

@test "a fault in an included file is located there" {
	scene '' 'nod a' >typo
	scene 'frame 0' end >framed
	scene 'drop ""' 'node a' >nameless
	rejects 'typo:2: unknown kind' 'include file=typo'
	rejects 'framed:1: an included file cannot hold frames' 'include file=framed'
	rejects 'nameless:1: a name cannot be empty' 'model m file=nameless'
	rejects 'bad.scene:1: absent: No such file' 'include file=absent'
	rejects 'model needs file=PATH' 'model m file=""'
}

@test "a model is prefixed, and converted from its own unit and up axis" {
	scene 'node a pos=0,0,100' 'node b parent=a pos=0,100,0' 'world unit=0.01 up=z' >inner
	scene 'world unit=0.1' 'model m file=inner pos=10,0,0' >outer
	scene 'model one file=inner' 'model two file=outer pos=5,0,0' >s
	near "$(cells 4-6 -n one/b -n two/m/b s)" '0 1 -1  6 1 -1' 1e-9
	near "$(cells 4-6 -n one/b s <(scene 'world unit=0.001 up=z'))" '0 1000 1000' 1e-6
}

@test "a model lends its rate to the declarations only, and holds on to its nodes" {
	local model='model m file=swing.scene pos=2,0,0'

	cp "$SAMPLES/scenes/parts/swing.scene" .
	same "$(scene "$model" 'frame 12' end | cells 2,4 -n m/seat)" '1.2 2'
	same "$(scene 'frame 12' "$model" end | cells 2,4 -n m/seat)" '0.5 2'
	scene 'world unit=2' >empty.scene
	same "$(scene 'model m file=empty.scene' 'drop m/' 'material m/' | cells 3)" m
}

@test "scales that multiply are refused at once" {
	chain 40 | sed 's/$/ scale=1e12/' >growing
	refuses 1 'too far away' probe growing
	refuses 1 'too far away' probe --vertices growing
}

@test "a mesh continued over 200,000 lines is read in linear time" {
	awk 'BEGIN { print "mesh m vertices=\\"; for (i = 0; i < 200000; i++) print i ",0,0, \\" }' >s
	same "$(timeout 20 probe --vertices s | tail -n 1 | cut -f 3,4)" $'199999\t199999'
}
