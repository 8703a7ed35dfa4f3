#!/usr/bin/env bats
# OBJ, PLY, STL, FBX and COLLADA, alone and in numbered sequences.

load support
load scene_support

MODELS=$SAMPLES/models
SQUARE=('v 0 0 0' 'v 2 0 0' 'v 2 1 0' 'v 0 1 0')
PLY_HEADER=('element vertex 4' 'property float x' 'property float y' 'property float z'
	'element face 1' 'property list uchar int vertex_indices')

# reads ARGUMENT...: converts to a.scene, without a word.
reads() {
	sceneconv --plain "$@" -o a.scene 2>log
	same "$(<log)" ''
}

# value RECORD KEY: the numbers or the word of a key, in the first such record of a.scene.
value() {
	sed -nE "/^$1/{s/.* $2=([^ ]*).*/\\1/p;q}" a.scene | tr , ' '
}

# cube: an OBJ without normals.
cube() {
	printf 'v %s\n' {0,1}' '{0,1}' '{0,1}
	printf 'f %s\n' '1 2 4 3' '5 7 8 6' '1 5 6 2' '3 4 8 7' '1 3 7 5' '2 6 8 4'
}

# tube FORMAT: an open tube of 24 sides, whose corners are printed with a vertex and a uv.
tube() {
	awk -v form="$1" 'BEGIN {
		for (i = 0; i < 24; i++)
			for (y = 0; y < 2; y++)
				print "v", sin(i * atan2(1, 0) / 6), y, cos(i * atan2(1, 0) / 6)
		for (i = 0; i <= 24; i++)
			print "vt", i / 24, 0
		for (i = 0; i < 24; i++) {
			j = (i + 1) % 24
			printf "f " form " " form " " form " " form "\n",
				2 * i + 1, i + 1, 2 * j + 1, i + 2, 2 * j + 2, i + 2, 2 * i + 2, i + 1
		}
	}'
}

@test "an OBJ keeps its vertices in order, used or not, and is named after its file" {
	scene "${SQUARE[@]}" 'v 0.1 0.2 0.3' 'f 4 3 -5' >tile.obj
	reads tile.obj
	same "$(value 'mesh tile' vertices)" '0 0 0 2 0 0 2 1 0 0 1 0 0.1 0.2 0.3'
	same "$(value mesh faces)" '3 2 0'
	same "$(grep -c ^material a.scene)" 0
}

@test "an OBJ is read as people save it, from a file or a pipe" {
	scene '# a tile' 'v 0 0 0.5' 'v 2 0 0' 'v 2 1 0' 'f 1 2 3' >plain
	sceneconv plain >wanted
	{ printf '\xef\xbb\xbf' && sed 's/$/ \r/' plain; } | sceneconv | cmp - wanted
	iconv -t UTF-16 plain | sceneconv | cmp - wanted
	tr '\n vf' '\r\tVF' <plain | sceneconv | cmp - wanted
	sed 's/0\.5/0,5 # half/; s/^f 1/  f 1 \\\n/' plain | sceneconv | cmp - wanted
	sed 's|^f.*|f 1/1/1 2/2/1 3/3/1|' plain | sceneconv | cmp - wanted
	same "$(cells 3 <plain)" model
}

@test "groups and materials part an OBJ into meshes" {
	scene 'newmtl deep blue' 'Kd 0 0.1 0.7 # sea' 'Tr 0.4' 'Ks 0' 'newmtl glow' 'Ke 3' 'd 0.5' 'Tr 0.1' >'my lib.mtl'
	scene "${SQUARE[@]}" 'usemtl deep blue' 'o left wing' 'f 1 2 3' 'g tail' 'f 4 3 2' 'usemtl glow' \
		'f 1 3 4' 'mtllib my lib.mtl' >a.obj
	reads a.obj
	same "$(value 'material "deep blue"' color) $(value 'material "deep' opacity)" '0 0.1 0.7 0.6'
	same "$(value 'material glow' emit) $(value 'material glow' opacity)" '3 3 3 0.5'
	grep '^mesh "left wing" material="deep blue"' a.scene
	same "$(value 'mesh tail.mesh ' vertices)" '2 0 0 2 1 0 0 1 0'
	same "$(value 'mesh tail.mesh.2' material)" glow
}

@test "colours of vertices become linear, on a white material" {
	scene 'v 0 0 0 1 0.5 0' 'v 1 0 0 0 0 1' 'v 0 1 0' 'f 1 2 3' | reads
	near "$(value mesh colors)" '1 0.21404 0 0 0 1 1 1 1' 1e-5
	same "$(value material color)" '1 1 1'
	scene 'v 0 0 0 255 0 51' 'f 1 1 1' | reads
	near "$(value mesh colors)" '1 0 0.0331' 1e-4
}

@test "a mesh without normals is smooth if it is round, even across a seam, and flat if it is not" {
	cube | reads
	same "$(value mesh smooth)$(value mesh normals)" ''
	tube '%d%.0s' | reads
	same "$(value mesh smooth) $(value mesh normals)" '1 '
	tube '%d/%d' | reads
	same "$(value mesh vertices | wc -w)" 150
	near "$(value mesh normals | cut -d ' ' -f 1-3,145-147)" '0 0 1 0 0 1' 0.05
	same "$(value mesh normals | cut -d ' ' -f 1-3)" "$(value mesh normals | cut -d ' ' -f 145-147)"
}

@test "a texture is found by a path from another machine, and embedded" {
	mkdir -p model/Art
	printf 'P6 1 1 255 abc' >'model/Art/old wall.ppm'
	printf 'newmtl a\r\nmap_Kd -o 0.5 0 -s 2 2 1 -clamp on C:\\Users\\me\\art\\Old Wall.PPM \r\n' >model/a.mtl
	scene 'mtllib a.mtl' "${SQUARE[@]}" 'vt 0 0' 'vt 1 1' 'usemtl a' 'f 1/1 2/1 3/2' >model/a.obj
	reads model/a.obj
	same "$(value texture data)" "$(od -An -tu1 'model/Art/old wall.ppm' | xargs)"
	same "$(value texture wrap) $(value material color)" 'clamp 1 1 1'
	same "$(value mesh uvs)" '0.5 0 0.5 0 2.5 2 0 0'
	rm -r model/Art
	refuses 0 'warning: model/a.mtl:2: texture "C:\Users\me\art\Old Wall.PPM" will be grey' trace -s 8x8 -o a.png model/a.obj
	rm model/a.mtl
	refuses 0 'a.obj:1: "a.mtl" is not there' sceneconv model/a.obj
}

@test "MTL: what is glass, what is clear, and which bumps are normals" {
	keys() {
		scene 'newmtl m' "$@" >a.mtl
		sceneconv a.obj -o a.scene
		sed -n 's/^material m *//p' a.scene
	}
	scene 'mtllib a.mtl' 'usemtl m' "${SQUARE[@]}" 'f 1 2 3' >a.obj
	echo 'P3 1 1 255 128 128 255' >blue.ppm
	echo 'P3 1 1 255 128 128 128' >grey.ppm
	printf 'P7\nWIDTH 1\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\nabcd' >leaf.pam
	same "$(keys 'illum 7' 'Ni 1.3' 'Tf 0.1 0.1 0.05')" 'color=1,1,0.5 roughness=0 transmission=1 ior=1.3'
	same "$(keys 'illum 4' 'Ni 1.3' 'Tf 1 1 1')$(keys 'Tr 1')" ''
	same "$(keys 'map_Bump -bm 2 blue.ppm')" 'normal-scale=2 normal-texture=blue.ppm'
	same "$(keys 'bump grey.ppm' 'map_d blue.ppm')" 'opacity-texture=blue.ppm bump-texture=grey.ppm'
	same "$(keys 'Ke 0' 'map_Ke blue.ppm')" 'emit=1,1,1 emit-texture=blue.ppm'
	same "$(keys 'map_Kd leaf.pam')" 'color=1,1,1 texture=leaf.pam cutoff=0'
	same "$(keys 'map_Kd leaf.pam' 'map_d leaf.pam')" 'color=1,1,1 texture=leaf.pam'
}

@test "TGA and BMP textures of every kind give the pixels that netpbm put in them" {
	local writer

	scene 'mtllib a.mtl' "${SQUARE[@]}" 'usemtl a' 'f 1 2 3' >a.obj
	scene 'newmtl a' 'map_Kd picture' >a.mtl
	echo 'P3 5 2 255  255 0 0 255 0 0 255 0 0 0 9 0 0 0 7  1 2 3 0 9 0 0 9 0 0 9 0 255 0 0 ' >a.ppm
	for writer in 'ppmtotga -rgb' 'ppmtotga -rgb -norle' 'ppmtotga -cmap' 'ppmtobmp -bpp 24' \
		'ppmtobmp -bpp 8' 'ppmtobmp -bpp 4' 'ppmtobmp -os2'; do
		$writer <a.ppm >picture 2>log
		reads a.obj
		# shellcheck disable=SC2046 # a word for each byte
		printf '%b' "$(printf '\\x%02x' $(value texture data))" | pngtopam | cmp - <(ppmtoppm <a.ppm)
	done
	echo 'DDS and more' >picture
	refuses 0 'it is no PNG, JPEG, TGA, BMP' sceneconv a.obj
}

@test "a PLY is the same as text and in either byte order" {
	local one='\0\0\x80\x3f' zero='\0\0\0\0' low='\x0a\0\0\0'

	scene ply 'format ascii 1.0' 'made by hand' "${PLY_HEADER[@]}" end_header \
		'1.4e-44 0 0' '1 0 0' '1 1 0' '0 1 0' '4 0 1 2 3' | sceneconv >wanted
	{
		printf '%s\r\n' ply 'format binary_little_endian 1.0' "${PLY_HEADER[@]}" end_header
		printf '%b' "$low$zero$zero$one$zero$zero$one$one$zero$zero$one$zero" '\4\0\0\0\0\1\0\0\0\2\0\0\0\3\0\0\0'
	} | sceneconv | cmp - wanted
	one='\x3f\x80\0\0' low='\0\0\0\x0a'
	{
		scene ply 'format binary_big_endian 1.0' "${PLY_HEADER[@]}" end_header
		printf '%b' "$low$zero$zero$one$zero$zero$one$one$zero$zero$one$zero" '\4\0\0\0\0\0\0\0\1\0\0\0\2\0\0\0\3'
	} | sceneconv | cmp - wanted
	grep ',1,0,0,1,1,0,0,1,0 faces=0,1,2,0,2,3' wanted
}

@test "a PLY may have colours, strips, and a picture with uvs on its faces" {
	scene ply 'format ascii 1.0' "${PLY_HEADER[@]:0:4}" 'property uchar diffuse_'{red,green,blue} \
		'element tristrips 1' 'property list int int vertex_indices' end_header \
		'0 0 0 255 0 51' '1 0 0 0 0 0' '0 1 0 0 0 0' '1 1 0 0 0 0' '5 0 1 2 3 -1' | reads
	same "$(value mesh faces)" '0 1 2 2 1 3'
	near "$(value mesh colors | cut -d ' ' -f 1-3)" '1 0 0.0331' 1e-4

	printf 'P6 1 1 255 abc' >skin.ppm
	scene ply 'format ascii 1.0' 'comment TextureFile skin.ppm' "${PLY_HEADER[@]/face 1/face 2}" \
		'property list uchar float texcoord' end_header '0 0 0' '1 0 0' '1 1 0' '0 1 0' \
		'3 0 1 2 6 0 0 1 0 1 1' '3 0 2 3 6 0.5 0 1 1 0 1' | reads
	same "$(value mesh faces)" '0 1 2 4 2 3'
	same "$(value mesh uvs) $(value material texture)" '0 0 1 0 1 1 0 1 0.5 0 skin.ppm'
}

@test "an STL is welded and flat, as text or as binary that starts like text" {
	local zero='\0\0\0\0' twenty='\0\0\xa0\x41' header

	scene 'SOLID my part' 'facet normal 0 0 0' 'outer loop' 'vertex '{'0 0 0','1 0 0','1 1 0'} endloop endfacet \
		'facet normal nan nan nan' 'outer loop' 'vertex '{'0 0 0','1 1 0','0 1 0'} endloop endfacet endsolid | reads
	same "$(sed -n 2,3p a.scene)" $'world unit=1 up=z\nmesh my_part vertices=0,0,0,1,0,0,1,1,0,0,1,0 faces=0,1,2,0,2,3'
	for header in solid 'made by hand'; do
		printf '%-80s\1\0\0\0%b\0\0' "$header" "$zero$zero$zero$zero$zero$zero$twenty$zero$zero$zero$twenty$zero" | reads
		same "$(sed -n 2,3p a.scene)" $'world unit=0.001 up=z\nmesh model vertices=0,0,0,20,0,0,0,20,0 faces=0,1,2'
	done
}

@test "COLLADA keeps its coordinates, and all its animations play together" {
	refuses 0 'leaving out its morphs' sceneconv -o a.scene <"$MODELS/flag.dae"
	same "$(grep ^world a.scene)" 'world unit=0.01 up=z'
	animate --fps 1 a.scene >moved
	near "$(cells 4-6 --vertices -r 1 -n flag moved)" '0 0 0  0 0 0  1 0 1' 1e-5
	near "$(cells 4-6 --vertices -r 2 -n buoy moved)" '5 8 0  6 8 0  5 8 2' 1e-5
	near "$(cells 4-6 --vertices -r 0 -n right moved)" '4 0 0  1 0 0  4 0 2' 1e-5
	same "$(value 'instance right' of) $(value 'joint top' parent)" 'left pole'
	same "$(value 'material cloth' color) $(value 'material cloth' specular)" '0.5 0.25 0 0'
	near "$(value camera fov) $(value light color) $(value light power)" '30  1 0.5 0.25  9' 1e-4
}

@test "COLLADA clips are listed, and one is played" {
	sed 's|</library_animations>|&<library_animation_clips> \
		<animation_clip name="wave" end="1"><instance_animation url="#sway"/></animation_clip> \
		<animation_clip id="tide" end="2"><instance_animation url="#drift"/></animation_clip> \
		</library_animation_clips>|' "$MODELS/flag.dae" >a.dae
	same "$(sceneconv -q --list a.dae | grep ^clip | xargs)" 'clip 0 wave 1 s clip 1 tide 2 s'
	same "$(sceneconv -q a.dae | grep -o '^track [a-z]*')" 'track top'
	same "$(sceneconv -q --clip tide a.dae | grep -o '^track [a-z]*')" 'track buoy'
	refuses 1 'a.dae: there is no clip "2" among the 2' sceneconv -q --clip 2 a.dae
}

@test "a COLLADA skin starts from its bind shape" {
	sed 's|<skin [^>]*>|&<bind_shape_matrix>1 0 0 0 0 1 0 3 0 0 1 0 0 0 0 1</bind_shape_matrix>|' \
		"$MODELS/flag.dae" | reads -q
	near "$(cells 4-6 --vertices -n flag a.scene)" '0 3 0  1 3 0  0 3 2' 1e-5
}

@test "COLLADA nodes that share a name go by their ids, and x up is turned to y" {
	sed 's/name="top"/name="pole"/; s/Z_UP/X_UP/' "$MODELS/flag.dae" | reads -q
	same "$(value 'joint rig_top' parent) $(value world up)" 'rig_pole y'
	near "$(cells 4-6 -n buoy a.scene)" '0 5 0' 1e-5
}

@test "an FBX gives its unit, rate, skin, morph and camera, with times in seconds" {
	reads <"$MODELS/vane.fbx"
	same "$(value world unit) $(value world up) $(value clip fps) $(value clip frames)" '0.0254 z 30 31'
	near "$(animate a.scene | cells 4-6 --vertices -r 15)" '0 0 3  1 0 3  1 0 4  0 0 5' 1e-5
	near "$(value camera fov) $(value camera aspect) $(value camera rot)" '53.1301 2 0 -90 0' 1e-3
}

@test "a model that is written and read again is the same" {
	local format

	for format in obj ply; do
		scene 'mesh a vertices=0,0,0,2,0,0,0,1,0.5 faces=2,0,1 colors=1,0,0,0,0.2158605,0,0,0,1' |
			sceneconv --format "$format" | reads
		same "$(value mesh vertices) $(value mesh faces)" '0 0 0 2 0 0 0 1 0.5 2 0 1'
		near "$(value mesh colors)" '1 0 0 0 0.21586 0 0 0 1' 1e-4
	done
}

@test "an FBX bone turns after its pre-rotation" {
	reads --clip turn "$MODELS/vane.fbx"
	near "$(animate a.scene | cells 4-6 --vertices -r 60)" '1 -1 0  1 0 0  1 0 1  1 -1 1' 1e-5
}

@test "meshes that are cut off or inconsistent get one line with the cause" {
	spoilt() {
		printf '%b' "$3" >"$2"
		refuses 1 "$2$1" sceneconv "$2"
	}
	local square header
	square=$(scene "${SQUARE[@]}")
	header=$(scene ply 'format ascii 1.0' "${PLY_HEADER[@]}" end_header)

	spoilt ':5: this face names v 5, but there are only 4' a.obj "$square\nf 1 2 5\n"
	spoilt ':5: there is no v 0' a.obj "$square\nf 0 1 2\n"
	spoilt ':5: this face has only 2 corners; is the file cut off?' a.obj "$square\nf 1 2"
	spoilt ':5: expected 3 numbers, but there are 2' a.obj "$square\nv 1 2"
	spoilt ':1: a vertex cannot be at nan' a.obj 'v 1 nan 2\n'
	spoilt ': has no vertices' a.obj '# nothing\n'
	spoilt ':10: vertex 2 of 4: the file is cut off here' a.ply "$header\n0 0 0\n"
	spoilt ':10: vertex 1 of 4: the line holds more values' a.ply "$header\n0 0 0 0\n"
	spoilt ':14: face 1 of 1: it names a vertex' a.ply "$header\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n3 0 1 4\n"
	spoilt ':2: the file is cut off here, without "endsolid"' a.stl 'solid\nfacet\n'
	spoilt ': the file is cut off: it has 0 of its 2 facets' a.stl "$(printf %80s '')\2\0\0\0"
	spoilt ': the file is cut off' a.fbx "$(sed '$d' "$MODELS/vane.fbx")"
	spoilt ': the file is cut off' a.dae "$(sed '$d' "$MODELS/flag.dae")"
	spoilt ': Invalid data index' a.dae "$(sed 's|<p>0 1 2|<p>0 1 7|; /"shapes"/,/<.morph>/d' "$MODELS/flag.dae")"
	spoilt ': the input is empty' a.fbx ''
	refuses 1 'probe: a.stl: the file is cut off' probe a.stl
}

@test "numbered meshes are frames that carry only what changed" {
	mkdir f
	scene 'mtllib gone.mtl' "${SQUARE[@]}" 'f 1 2 3' | tee f/09.obj f/10.obj >f/09.obj.bak
	sed 's/v 0 0 0/v 0 0 7/' f/09.obj >f/11.obj
	scene 'mtllib gone.mtl' 'o other' "${SQUARE[@]}" 'f 1 2 4' >f/12.obj
	refuses 0 'f/09.obj:1: "gone.mtl" is not there' sceneconv --fps 30 f/%02d.obj -o a.scene
	same "$(value clip fps) $(value clip frames)" '30 13'
	sed -n '/^frame/,$p' a.scene | diff - <(scene 'frame 9' end 'frame 10' end \
		'frame 11' 'set model vertices=0,0,7,2,0,0,2,1,0,0,1,0' end 'frame 12' 'drop model' \
		'mesh other smooth=1 vertices=0,0,0,2,0,0,2,1,0,0,1,0 faces=0,1,3' end 'done')
}

@test "a sequence may skip numbers, lose a key and keep its shading, but not hold a broken file" {
	mkdir 1 3
	tube '%d/%d' >1/a.obj
	cube >3/a.obj
	refuses 0 'only 2 of the files from 1 to 3 are there' sceneconv %d/a.obj -o a.scene
	same "$(cells 1 a.scene)" '1 2 3'
	grep '^mesh model smooth=1 vertices=0,0,0,0,0,1,' a.scene
	mkdir 2
	echo 'v 1' >2/a.obj
	refuses 1 '2/a.obj:1: expected 3 numbers' sceneconv %d/a.obj
	refuses 1 'no file is numbered so' sceneconv %03d.ply
	refuses 1 'must be of meshes' sceneconv %d.bvh
}

@test "any scene reader takes a sequence, alone or among other operands" {
	scene "${SQUARE[@]}" 'f 1 2 3' >0.obj
	sed 's/v 0 0 0/v 0 0 7/' 0.obj >1.obj
	scene 'node mark' >mark.scene
	same "$(cells 6 --vertices %d.obj)" '0 0 0 0 7 0 0 0'
	same "$(sceneconv mark.scene %d.obj | cells 3)" 'mark model mark model'
	refuses 1 'probe: %d.ply: no file is numbered so' probe %d.ply
}

@test "a sequence cannot be placed or reversed, and the refusal says what to do" {
	scene "${SQUARE[@]}" 'f 1 2 3' | tee 0.obj >1.obj
	scene 'model m file=%d.obj' >s
	refuses 1 's:1: %d.obj: a numbered sequence is frames, which model cannot hold; name it' probe s
	refuses 1 'number them in the other order' animate --reverse %d.obj
}

@test "only sceneconv links assimp" {
	local program

	for program in "$(dirname "$(command -v sceneconv)")"/*; do
		[[ $(ldd "$program") != *libassimp* || $program == */sceneconv ]]
	done
}

@test "data: scans and models keep their vertices, in order, and render" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	local file count

	for file in "$DATA"/models/*.obj "$DATA"/models/spot/*.obj; do
		reads "$file"
		count=$(grep -c '^v ' "$file")
		probe --vertices a.scene | sed -n "2,$((count + 1))p" | paste - <(grep '^v ' "$file" | tr -d '\r') |
			awk '{ sum += ($4 - $8) ^ 2 + ($5 - $9) ^ 2 + ($6 - $10) ^ 2 } END { exit !(NR > 0 && sum < 1e-9) }'
		same "$(value mesh smooth)" 1
	done
	reads "$DATA/models/bun_zipper.ply"
	same "$(value mesh vertices | wc -w) $(value mesh faces | wc -w)" "$((3 * 35947)) $((3 * 69451))"
	reads "$DATA/models/cornell/CornellBox-Original.obj"
	same "$(value 'material light' emit)" '17 12 4'
}

@test "data: assimp's own samples load, or are refused in one line" {
	[[ -n ${DATA:-} && -d /usr/share/assimp/models ]] || skip "DATA is not set, or assimp-testmodels is missing"
	local file loaded=0

	for file in /usr/share/assimp/models/{OBJ/*.obj,PLY/*.ply,STL/*.[sS]*,FBX/*.[fF]*,Collada/*.[dDz][aA][eE]}; do
		if sceneconv -q "$file" -o a.scene 2>log; then
			loaded=$((loaded + 1))
		else
			[[ $(wc -l <log) == 1 && $(<log) != *'the importer'* ]]
		fi
	done
	((loaded >= 80))
}
