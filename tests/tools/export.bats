#!/usr/bin/env bats
# Writing BVH, glTF, OBJ and PLY, and converting coordinates.

load support
load scene_support
load gltf_support
load motion_support

FLAG=$SAMPLES/models/flag.gltf
WALK=$EXAMPLES/walk.bvh
TILE='vertices=0,0,0,1,0,0,0,1,0 faces=0,1,2'

# alike FILE FILE TOLERANCE: two tables have the same words, and nearly the same numbers.
alike() {
	paste "$1" "$2" | awk -v most="$3" '
		NF % 2 || /nan|inf/ { wrong++ }
		{
			for (i = 1; i <= NF / 2; i++)
				if ($i ~ /^-?[0-9]/ ? ($i - $(i + NF / 2)) ^ 2 > most ^ 2 : $i != $(i + NF / 2))
					if (!wrong++)
						print "unlike: " $0
		}
		END { exit wrong || NR == 0 }'
}

# moments FILE [OPTION...]: for each frame, the mean and spread of the vertices that are not hidden
# at the origin. They tell shapes apart whatever the order of their vertices.
moments() {
	animate "$1" | probe --vertices "${@:2}" | awk '
		NR > 1 && $4 ^ 2 + $5 ^ 2 + $6 ^ 2 > 0 {
			count[$1]++
			for (i = 4; i <= 6; i++) {
				sum[$1, i] += $i
				square[$1, i] += $i * $(4 + i % 3)
			}
		}
		END {
			for (frame in count)
				for (i = 4; i <= 6; i++)
					print frame, i, count[frame], sum[frame, i] / count[frame],
						square[frame, i] / count[frame]
		}' | sort -n
}

# survives TOLERANCE RECORD...: the scene's vertices come back from a.glb, in every frame.
survives() {
	scene 'clip fps=10 frames=6' "${@:2}" >a.scene
	sceneconv a.scene -o a.glb 2>log
	same "$(<log)" ''
	alike <(moments a.scene) <(sceneconv --fps 10 a.glb | animate --frames 6 | moments -) "$1"
}

# holds KIND: how many a.glb has.
holds() {
	sceneconv --list a.glb | awk -v kind="$1" '$1 == kind { count = $2 } END { print count + 0 }'
}

# places FILE [OPTION...]: where each node is in each frame.
places() {
	animate "$1" | probe "${@:2}" | tail -n +2 | cut -f 1,3-6 | sort
}

# bvh_places FILE: the same, by an independent evaluation.
bvh_places() {
	awk -v every=1 -f "$BATS_TEST_DIRNAME/bvh_positions.awk" "$1" | tr ' ' '\t' | sort
}

# solid FILE: the area and the signed volume of an OBJ file's triangles.
solid() {
	awk '$1 == "v" { n++; x[n] = $2; y[n] = $3; z[n] = $4 }
		$1 == "f" {
			a = int($2); b = int($3); c = int($4)
			i = (y[b] - y[a]) * (z[c] - z[a]) - (z[b] - z[a]) * (y[c] - y[a])
			j = (z[b] - z[a]) * (x[c] - x[a]) - (x[b] - x[a]) * (z[c] - z[a])
			k = (x[b] - x[a]) * (y[c] - y[a]) - (y[b] - y[a]) * (x[c] - x[a])
			area += sqrt(i * i + j * j + k * k) / 2
			volume += (i * x[a] + j * y[a] + k * z[a]) / 6
		}
		END { print area, volume }' "$1"
}

@test "BVH: a capture comes back as it was, but for the root's unused offset" {
	sceneconv "$WALK" -o a.bvh
	alike <(sed '4s/98.5/0/' "$WALK" | tr -s ' \t' '\n') <(tr -s ' \t' '\n' <a.bvh) 1e-3
}

@test "BVH: hinges, sliders, scales and turned rest poses keep every joint in its place" {
	scene 'clip fps=4' 'node rig scale=2,3,-1 rot=10,20,30' 'joint a parent=rig rot=0,40,0 order=zxz' \
		'joint b parent=a pos=1,0,0 rot=30,0,0 type=hinge axis=0,1,1' \
		'joint c parent=b pos=0,1,0 type=slider' 'node c_end parent=c pos=0,0,1' \
		'key b time=0 angle=0' 'key b time=1 angle=100' 'key c time=0 slide=0' \
		'key c time=1 slide=2' 'key rig time=0 pos=0,0,0' 'key rig time=1 pos=5,0,0' >a.scene
	sceneconv a.scene -o a.bvh
	alike <(places a.scene | grep -v rig) <(bvh_places a.bvh | grep -v c_end_end) 1e-4
}

@test "BVH: angles run on through whole turns and past the poles" {
	scene 'clip fps=1 frames=41' 'joint a' 'key a time=0 rot=0,0,0 interp=linear' \
		'key a time=40 rot=400,-920,800' | sceneconv --format bvh | tail -n 41 >rows
	alike rows <(seq 0 40 | awk '{ print 0, 0, 0, 20 * $1, -23 * $1, 10 * $1 }') 1e-4
}

@test "BVH: loose points keep their places under one root, and blanks in names are mended" {
	scene 'node "left eye"' 'node b' 'node c parent=b' 'track "left eye" pos=1,2,3,4,5,6' \
		'track c pos=0,1,0,0,0,7' >a.scene
	refuses 0 'blanks or marks in names, as with "left eye"' sceneconv a.scene -o a.bvh
	same "$(grep -c ROOT a.bvh)" 1
	near "$(animate a.bvh | cells 4-6 -n left_eye -n c)" '1 2 3  0 1 0  4 5 6  0 0 7' 1e-6
}

@test "BVH: rigid points become steady rotations from a T, with places on the root alone" {
	local up

	for up in z y; do
		walk_as_points 1 "$up" >points.scene
		sceneconv points.scene --up y -o a.bvh
		same "$(grep -c Xposition a.bvh)" 1
		near "$(animate a.bvh | cells 4-6 -n LeftHand -n RightToeBase)" \
			"$(animate --fps 30 "$WALK" | cells 4-6 -n LeftHand -n RightToeBase)" 0.01
		near "$(grep -A 2 'JOINT LeftHand$' a.bvh | awk 'END { print ($2 > 0), $3, $4 }')" '1 0 0' 1e-3
		near "$(sed '1,/^Frame Time/d' a.bvh | awk '
			NR > 1 { for (i = 4; i <= NF; i++) if (($i - a[i]) ^ 2 > most) most = ($i - a[i]) ^ 2 }
			{ split($0, a) }
			END { print sqrt(most) }')" 0 25
	done
}

@test "BVH: of a chain of points, only the link that stretches has places" {
	scene 'node a' 'node b parent=a pos=1,0,0' 'node c parent=b pos=1,0,0' \
		'track b pos=1,0,0,0,1,0,-1,0,0' 'track c pos=1,0,0,0,0,2,0,3,0' >a.scene
	sceneconv a.scene -o a.bvh
	same "$(awk '$1 == "CHANNELS" { print $2 }' a.bvh | paste -sd ' ')" '6 3 6'
	near "$(animate a.bvh | cells 4-6 -n c)" '2 0 0  0 1 2  -1 3 0' 1e-5
}

@test "BVH: -r, --scale and --up choose the rows and restate the offsets" {
	sceneconv "$SAMPLES/motion/crane.bvh" -r 0::2 --scale 10 --up z -o a.bvh
	same "$(grep -E 'OFFSET|Frame' a.bvh | tr -d '\t' | paste -sd ,)" \
		'OFFSET 0 0 0,OFFSET 0 0 25,OFFSET 40 0 0,Frames: 2,Frame Time: 0.1'
	near "$(animate a.bvh | cells 4-6 -n Boom_end)" '40 0 35  30 -5 -30' 1e-4
}

@test "BVH: a dropped joint holds still, and a late one is reported" {
	scene 'joint a' 'joint b parent=a pos=1,0,0' 'frame 0' end 'frame 1' 'drop b' \
		'set a rot=0,0,90' 'joint c' end >a.scene
	refuses 0 'joints that appear during the clip, as with "c"' sceneconv a.scene -o a.bvh
	near "$(animate a.bvh | cells 4-6 -n b)" '1 0 0  0 1 0' 1e-6
}

@test "glTF: the sample keeps its skin, morph, looks and picture, as text and as binary" {
	for file in a.glb a.gltf; do
		sceneconv "$FLAG" -o $file
		alike <(moments "$FLAG") <(moments $file) 1e-5
		trace -q -s 48x32 -r 12 <(animate $file) | tail -c 4608 | od -An -v -tu1 >after
		alike <(trace -s 48x32 -r 12 <(animate "$FLAG") | tail -c 4608 | od -An -v -tu1) after 1
	done
	same "$(holds skin) $(holds morph) $(holds joint) $(holds texture)" '1 1 2 2'
	sceneconv --format glb "$FLAG" | cmp - a.glb
}

@test "glTF: automatic weights, six weights and none at all stay a skin" {
	local bones=('joint a' 'joint b parent=a pos=0,1,0 type=hinge axis=0,0,1 visible=0'
		'key b time=0 angle=0' 'key b time=0.5 angle=90')

	survives 1e-5 "${bones[@]}" 'lathe arm points=0.2,-1,0.2,-0.2,0.2,0.2,0.2,1 steps=5 pos=0,1,0' \
		'skin s parent=arm joints=a,b pos=1,2,3 rot=0,30,0'
	same "$(holds skin) $(holds morph)" '1 0'
	survives 1e-5 "${bones[@]}" 'skin s parent=m joints=a,b' 'key m time=0 pos=1,0,0' \
		'key m time=0.5 pos=2,0,0' \
		"mesh m $TILE bones=0,1,0,1,0,1,1,1,1,1,1,1,0,0,0,0,0,0 \
			weights=1,2,3,4,5,6,0,0,0,0,0,2,0,0,0,0,0,0"
}

@test "glTF: warps, moving vertices and copies of a skinned shape become morphs" {
	survives 1e-3 'lathe a points=1,0,1,1,1,2 steps=6' 'twist t parent=a' 'bend b parent=a angle=30' \
		'key t time=0 angle=0' 'key t time=0.5 angle=170'
	survives 1e-5 "mesh m $TILE pos=1,1,1" 'track m fps=2 vertices=0,0,0,1,0,0,0,1,0,0,0,5,1,0,0,0,3,0'
	same "$(holds morph)" 1
	survives 1e-3 'joint a' "mesh m $TILE pos=1,0,0" 'skin s parent=m root=a' \
		'instance i of=m pos=0,5,0 scale=-1,2,1' 'key a time=0 rot=0,0,0' 'key a time=0.5 rot=90,0,40'
}

@test "glTF: things come, go, change parent and change triangles on the right frames" {
	scene 'clip fps=10' 'node p pos=0,0,0 scale=2' "mesh a $TILE" "mesh b $TILE parent=a scale=5" \
		'frame 0' end 'frame 1' 'set a visible=0' "mesh c $TILE scale=3" end \
		'frame 2' 'set a visible=1' 'set c parent=p' end \
		'frame 3' 'set a vertices=0,0,0,7,0,0,0,7,0,0,0,7 faces=0,1,2,1,2,3' end \
		'frame 4' 'drop c' end 'frame 5' end >frames.scene
	survives 1e-5 "$(<frames.scene)"
}

@test "glTF: instances share a mesh, in their own materials" {
	survives 1e-5 'material red color=1,0,0' "mesh m $TILE visible=0" 'node g pos=1,0,0' \
		'instance a of=m parent=g rot=0,30,0' 'instance b of=g pos=0,2,0' \
		'instance c of=m material=red pos=0,0,3'
	same "$(holds mesh) $(holds instance) $(holds material)" '2 1 2'
}

@test "glTF: it is in metres with y up, and a bare skeleton stays one" {
	scene 'world unit=0.01 up=z' 'joint a pos=100,200,300' 'camera c parent=a look=0,5,0' |
		sceneconv -o a.glb
	near "$(cells 4-6 -n a a.glb) $(cells 7-10 -n c a.glb)" '1 3 -2  1 0 0 0' 1e-6
	sceneconv "$WALK" -r 5:20:3 -o a.glb
	same "$(holds joint) $(holds fps) $(holds frames)" '21 10 6'
	near "$(animate a.glb | cells 4-6 -n Head -r 1)" \
		"$(animate "$WALK" | probe -n Head -r 8 | awk 'END { print $4 / 100, $5 / 100, $6 / 100 }')" 1e-5
}

@test "glTF: bright, dull and foreign looks come back" {
	scene "texture t file=$SAMPLES/images/greys-0.1.ppm wrap=clamp" 'box b material=m' \
		'material m texture=t emit=6,3,0 specular=0.8 opacity=0.25' \
		'light l type=point color=4,2,0 power=3' | sceneconv -o a.glb
	near "$(for key in emit specular opacity; do numbers m $key a.glb; done)" '6 3 0  0.8 0.25' 1e-6
	near "$(numbers l.2 color a.glb) $(numbers l.2 power a.glb)" '1 0.5 0  12' 1e-6
	same "$(numbers t data a.glb | cut -d ' ' -f 2-4) $(numbers t wrap a.glb)" '80 78 71 clamp'
}

@test "glTF and OBJ: maps, each with its own repeat, draw the same picture when they come back" {
	local around=('camera eye pos=1,2,3 look=0,0,0 fov=30' 'light sun dir=-1,-1,-2')

	printf 'P3 2 2 255 90 128 230 160 100 240 128 170 220 128 128 255\n' >a.ppm
	printf 'P7\nWIDTH 2\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\377\377\200\0' |
		pamtopng >a.png
	scene 'texture c file=a.png repeat=2,3 offset=0.1,0.2' 'texture d file=a.ppm repeat=3,0.5 offset=0.3,0.4' \
		'material m texture=c normal-texture=d emit-texture=d emit=0.2 roughness-texture=d metallic-texture=d metallic=0.5' \
		'box b material=m' >a.scene
	scene "${around[@]}" >around.scene
	trace -s 24x24 a.scene around.scene | od -An -v -tu1 >before
	for file in a.glb a.obj; do
		sceneconv a.scene -o $file
		alike before <(trace -s 24x24 $file around.scene | od -An -v -tu1) 2
	done
}

@test "glTF: glass, cut-outs and orthographic cameras come back" {
	scene 'material m transmission=0.75 ior=1.7 dispersion=0.5 cutoff=0.25' 'box b material=m' \
		'world unit=0.5' 'camera c projection=orthographic height=6 aspect=2' | sceneconv -o a.glb
	near "$(for key in transmission ior dispersion cutoff; do numbers m $key a.glb; done)" \
		'0.75 1.7 0.5 0.25' 1e-6
	same "$(for key in projection height aspect; do numbers c.2 $key a.glb; done | xargs)" 'orthographic 3 2'
}

@test "glTF: a mesh without uvs gets its material without the texture" {
	scene "texture t file=$SAMPLES/images/greys-0.1.png" 'material m texture=t' 'box b material=m' \
		"mesh a $TILE material=m" | sceneconv -o a.glb
	same "$(numbers b.2 material a.glb) $(numbers m texture a.glb)" 'm t'
	same "$(numbers a.2 material a.glb) $(numbers m.2 texture a.glb)" 'm.2 '
}

@test "glTF: what it cannot hold is said once" {
	lacks() {
		scene "${@:2}" >a.scene
		refuses 0 "warning: glTF cannot hold $1" sceneconv a.scene -o a.glb
	}
	lacks 'endless planes, as with "a"' 'plane a' 'plane b'
	lacks skies 'light a type=sky'
	lacks checkers 'material m checker=1' 'box a material=m'
	lacks 'every kind of texture' 'texture t type=wood' 'material m texture=t bump-texture=t' 'box a material=m'
	lacks panoramas 'camera a projection=cube'
	lacks 'changes to lenses' 'camera a' 'key a time=0 fov=9' 'key a time=1 fov=50'
	lacks dual-quaternion 'joint j' "mesh a $TILE" 'skin s parent=a root=j method=dual'
	lacks 'skinned shapes that hide' 'joint j' "mesh a $TILE" 'skin s parent=a root=j' \
		'key a time=0 visible=1' 'key a time=1 visible=0'
}

@test "OBJ: solids have their area and volume, and face outward even in a mirror" {
	scene 'box a size=1,2,3 rot=10,20,30 visible=0' 'instance b of=a scale=-2,1,1' |
		sceneconv --format obj >a.obj
	near "$(solid a.obj)" '32 12' 1e-4
	awk '$1 == "v" { v[++n] = $0 }
		$1 == "vn" && split(v[++m], p) && p[2] * $2 + p[3] * $3 + p[4] * $4 <= 0 { wrong++ }
		END { exit wrong || !m }' a.obj
	scene 'sphere a radius=0.5' | sceneconv --scale 2 -o a.obj
	near "$(solid a.obj)" '12.566 4.189' 0.05
}

@test "OBJ: each kind of index counts on by itself" {
	scene "mesh a $TILE" "mesh \"b b\" $TILE uvs=0,0,1,0,0,1" "mesh c $TILE smooth=1 pos=0,0,2" |
		sceneconv --format obj --up z >a.obj
	same "$(grep '^[of]' a.obj | paste -sd ,)" \
		'o a,f 1 2 3,o b_b,f 4/1 5/2 6/3,o c,f 7//1 8//2 9//3'
	near "$(grep '^v ' a.obj | tail -n 1 | cut -c 3-) $(tail -n 2 a.obj | sed -n 's/^vn//p')" \
		'0 -2 1  0 -1 0' 1e-6
}

@test "OBJ: a file a frame, with materials beside each and one copy of each texture" {
	mkdir out
	sceneconv -q "$FLAG" -r 0::24 -o 'out/my %02d.obj'
	same "$(cd out && printf '%s,' *)" 'my 00.obj,my 24.obj,my_00-1.png,my_00-2.png,my_00.mtl,my_24.mtl,'
	same "$(grep -hE '^(mtllib|map_Kd|newmtl)' out/*24.* | paste -sd ,)" \
		'mtllib my_24.mtl,newmtl Dye,map_Kd my_00-1.png,newmtl plain'
	near "$(od -An -v -tu1 out/*-1.png)" "$(numbers texture0 data "$FLAG")" 0
	near "$(sed -n '/^o Cloth/,/^vt/s/^v //p' 'out/my 24.obj' | cut -d ' ' -f 1-3)" \
		'0 0 0  1 0 1  -1 1 0  -1 2 0' 1e-6
}

@test "OBJ: one file takes one pose, and a pipe no materials" {
	scene 'material m' "mesh a $TILE material=m" 'track a pos=0,0,0,1,0,0,2,0,0' >a.scene
	refuses 0 'holds one pose, that of frame 1' sceneconv a.scene -r 1: -o a.obj
	same "$(grep -m 1 '^v' a.obj)" 'v 1 0 0'
	refuses 0 'OBJ cannot hold materials without a file' sceneconv a.scene -r 2 --format obj
	[[ $output != *mtl* ]]
}

@test "PLY: text and binary hold the same mesh, with sRGB colours" {
	scene 'material m color=1,0.2158605,0' "mesh a $TILE material=m" \
		"mesh b $TILE pos=0,0,2 colors=1,0,0,0,1,0,0,0,1" >a.scene
	same "$(sceneconv --plain --format ply a.scene | sed 1,/end_header/d | paste -sd ,)" \
		"$(scene {'0 0','1 0','0 1'}' 0 255 128 0' '0 0 2 255 0 0' '1 0 2 0 255 0' \
			'0 1 2 0 0 255' '3 0 1 2' '3 3 4 5' | paste -sd ,)"
	sceneconv a.scene -o a.PLY
	tail -c 41 a.PLY | cmp - <(pack 5126 0 1 2 && pack 5121 0 0 255 3 && pack 5125 0 1 2 &&
		pack 5121 3 && pack 5125 3 4 5)
}

@test "a cut-off stream, an empty choice and a full disk leave no file" {
	{ scene 'material m' 'box b material=m' && clip 5; } >whole
	for suffix in bvh glb gltf obj ply; do
		refuses 1 'cut off' sceneconv -q -r 1 -o a.$suffix <(sed '$d' whole)
		refuses 1 'selects no frame; the stream ends with frame 4' sceneconv -q -r 9 whole -o a.$suffix
		refuses 1 'No space left' sceneconv -q whole --format $suffix -o /dev/full
	done
	same "$(ls -A)" whole
	refuses 1 'no shapes to write' sceneconv "$WALK" -o a.obj
	refuses 1 'no joints or other nodes' sceneconv -o a.bvh <(scene 'material m')
}

@test "what a format cannot do is misuse" {
	refuses 2 'cannot write .fbx files' sceneconv "$WALK" -o a.fbx
	refuses 2 'BVH holds the whole clip' sceneconv "$WALK" -o %d.bvh
	refuses 2 'glTF is always in metres' sceneconv "$WALK" --scale 2 -o a.glb
	refuses 2 '-r chooses the frames of a model' sceneconv "$WALK" -r 3
	refuses 2 '--list writes a table' sceneconv "$WALK" --list -o a.obj
	refuses 2 '--clip takes one file' sceneconv --clip 0 "$FLAG" "$FLAG"
	for format in glb ply; do
		run -2 script -qec "sceneconv -q --format $format '$FLAG'" /dev/null
		[[ $output == *'binary data to a terminal'* ]]
	done
}

@test "--scale and --up change a scene's coordinates and its world, but not its picture" {
	scene 'world unit=0.5' 'camera c pos=3,2,5 look=0,0,0' 'plane p pos=0,-1,0 fade=20' 'box a' \
		'light s type=sky reach=2' 'light l pos=0,3,0' 'frame 0' end 'frame 1' \
		'sphere b pos=1,2,3 radius=0.1' end >a.scene
	sceneconv --scale 50 --up z a.scene -o b.scene
	same "$(grep ^world b.scene)" 'world unit=0.01 up=z'
	near "$(cells 4-6 -n b b.scene)" '50 -150 100' 1e-6
	alike <(trace -s 32x24 a.scene | tail -c 2304 | od -An -v -tu1) \
		<(trace -s 32x24 b.scene | tail -c 2304 | od -An -v -tu1) 12
	sceneconv --scale 2 "$SAMPLES/motion/crane.bvh" -o b.scene
	same "$(grep -c ^track b.scene)" 2
	near "$(animate b.scene | cells 4-6 -n Boom_end -r 1)" '3 15 0' 1e-5
	sceneconv --up y a.scene | cmp - <(sceneconv a.scene)
}

@test "--scale keeps a change to the very number that it had made of the last" {
	scene 'light l type=sky reach=1' 'frame 0' end 'frame 1' 'set l reach=2' end 'frame 2' end >a.scene
	same "$(sceneconv --scale 2 a.scene | grep -oE 'frame .|reach=.' | xargs)" \
		'reach=2 frame 0 frame 1 reach=4 frame 2'
}

@test "--list counts what a scene declares, and its frames" {
	same "$({ scene "mesh m $TILE" && clip 13; } | sceneconv --list | tr '\t' = | paste -sd ,)" \
		'unit=1 m,up=y,node=1,mesh=1,vertices=3,triangles=1,fps=24,frames=13,clip=0==0.5 s'
}

@test "data: real models come back from glTF, and their skeletons from BVH" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	local file

	for file in "$DATA"/models/*.glb; do
		echo "$file"
		animate --fps 12 --frames 9 "$file" >a.scene
		sceneconv a.scene -o a.glb
		alike <(moments a.scene -r ::4) <(moments a.glb -r ::4) 2e-3
	done
	sceneconv -q "$DATA/models/Fox.glb" -o a.bvh
	alike <(places "$DATA/models/Fox.glb" | grep b_) <(bvh_places a.bvh | grep b_ | grep -v _end) 1e-2
}
