#!/usr/bin/env bats
# Reading glTF, against answers worked out from its specification.

load support
load scene_support
load gltf_support

FLAG=$SAMPLES/models/flag.gltf
TRIANGLE='0 0 0  1 0 0  0 1 0'
PLACES='"attributes": {"POSITION": 0}'

# moved PATH INTERPOLATION: writes a.gltf, in which accessors 0 and 1 move node a.
moved() {
	gltf '"nodes": [{"name": "a"}], "animations": [{
		"samplers": [{"input": 0, "output": 1, "interpolation": "'"$2"'"}],
		"channels": [{"sampler": 0, "target": {"node": 0, "path": "'"$1"'"}}]}]'
}

# spoilt WORDS SED_SCRIPT: the edited sample is refused.
spoilt() {
	sed -E "$2" "$FLAG" >a.gltf
	refuses 1 "a.gltf: $1" sceneconv a.gltf -o out
	[[ ! -e out ]]
}

@test "the sample's flag folds at its joint, and its corner flaps" {
	near "$(animate --fps 2 "$FLAG" | cells 4-6 --vertices -n Cloth -r 1:2)" \
		'0 0 0  1 0 0.5  -0.70711 1.70711 0  0 2.41421 0   0 0 0  1 0 1  -1 1 0  -1 2 0' 1e-5
	same "$(sceneconv "$FLAG" | awk '/^(joint|morph|instance) / { print $1, $2 }' | paste -sd ' ')" \
		'joint Pole joint Tip morph Flap instance Sign.4'
}

@test "a matrix places a node, even one that mirrors, and quaternions have w last" {
	gltf '"nodes": [{"matrix": [0,2,0,0, 3,0,0,0, 0,0,4,0, 5,6,7,1], "children": [1]},
		{"translation": [1,1,1], "rotation": [1,0,0,1], "scale": [2,2,2], "children": [2]},
		{"translation": [0,1,0]}]'
	near "$(cells 4-6 a.gltf)" '5 6 7  8 8 11  8 8 19' 1e-6
	gltf '"nodes": [{"matrix": [1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1]}]'
	refuses 0 'the shear in the matrix of "node0" is left out' sceneconv a.gltf
}

@test "joints keep a contested name, and no made-up name takes a real one" {
	gltf '"nodes": [{"name": "a"}, {"name": "a"}, {}, {"name": "node2"}, {"name": "a.2"}],
		"skins": [{"joints": [1]}]'
	same "$(sceneconv a.gltf | grep -E '^(joint|node)' | paste -sd ,)" \
		'joint a,node node2,node a.2,node a.3,node node2.2'
}

@test "only the default scene is read" {
	gltf '"nodes": [{"name": "a"}, {"name": "b"}], "scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1]}]'
	same "$(cells 3 a.gltf)" b
}

@test "strips and fans become triangles that all face one way, and lines are left out" {
	accessor VEC3 '0 0 0  1 0 0  0 1 0  1 1 0  0 2 0'
	primitive "$PLACES, \"mode\": 5"
	same "$(numbers mesh0 faces)" '0 1 2 1 3 2 2 3 4'
	primitive "$PLACES, \"mode\": 6"
	same "$(numbers mesh0 faces)" '0 1 2 0 2 3 0 3 4'
	primitive "$PLACES, \"mode\": 1"
	refuses 0 'warning: a.gltf: its points and lines are left out' sceneconv a.gltf
}

@test "whole numbers are signed, normalised and strided as they say" {
	accessor VEC3 '-32768 0 32767  -1 2 3  0 0 0' 5122
	accessor VEC3 '-128 -127 127  0 127 0  0 0 127' 5120 '"normalized": true'
	accessor VEC4 '65535 0 13107 9  0 0 0 9  0 65535 0 9' 5123 '"normalized": true'
	view 5121 '9 9 51 0  9 9 255 255  9 9 0 102' '"byteStride": 4'
	ACCESSORS+=('{"bufferView": 3, "byteOffset": 2, "componentType": 5121, "normalized": true,
		"type": "VEC2", "count": 3}')
	primitive '"attributes": {"POSITION": 0, "NORMAL": 1, "COLOR_0": 2, "TEXCOORD_0": 3}' \
		'"extensionsRequired": ["KHR_mesh_quantization"]'
	same "$(numbers mesh0 vertices)" '-32768 0 32767 -1 2 3 0 0 0'
	same "$(numbers mesh0 normals)" '-1 -1 1 0 1 0 0 0 1'
	near "$(numbers mesh0 colors)" '1 0 0.2  0 0 0  0 1 0' 1e-6
	near "$(numbers mesh0 uvs)" '0.2 1  1 0  0 0.6' 1e-6
}

@test "a sparse accessor overrides some of its elements" {
	accessor VEC3 "$TRIANGLE" 5126 '"sparse": {"count": 2, "values": {"bufferView": 2},
		"indices": {"bufferView": 1, "componentType": 5123}}'
	view 5123 '0 2'
	view 5126 '4 5 6  7 8 9'
	primitive "$PLACES"
	same "$(numbers mesh0 vertices)" '4 5 6 1 0 0 7 8 9'
}

@test "the colour's own set of uvs is scaled, turned and moved" {
	accessor VEC3 "$TRIANGLE"
	accessor VEC2 '0 0  1 0  0 1'
	primitive '"attributes": {"POSITION": 0, "TEXCOORD_2": 1}, "material": 0' '
		"materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1,
			"extensions": {"KHR_texture_transform": {"texCoord": 2, "offset": [0.5, 0.25],
				"rotation": 1.57079633, "scale": [2, 3]}}}}}],
		"textures": [{"source": 0}], "images": [{"uri": "my%20maps\\a%C3%A4.png"}]'
	refuses 0 'my maps/aä.png: No such file or directory; the texture will be grey' sceneconv a.gltf
	mkdir 'my maps'
	cp "$SAMPLES/images/greys-0.1.png" 'my maps/aä.png'
	near "$(numbers mesh0 uvs)" '0.5 0.75  0.5 2.75  3.5 0.75' 1e-6
	near "$(numbers texture0 data)" "$(od -An -v -tu1 'my maps/aä.png')" 0
}

@test "materials, cameras and lights come in our terms" {
	sceneconv "$FLAG" -o a.scene
	near "$(for key in roughness metallic opacity emit; do numbers Dye $key a.scene; done)" \
		'1 1 0.5  0 0 0.1' 1e-6
	same "$(numbers Dye metallic-texture a.scene) $(numbers texture0.2 repeat a.scene)" 'texture0.2 0.5 0.5'
	near "$(for key in power cone blend; do numbers light0 $key a.scene; done)" \
		'15.91549 45.83662 0.5' 1e-5
	near "$(numbers camera0 fov a.scene)" 28.64789 1e-5
	near "$(cells 4-10 -n light0 a.scene)" '0 1 5  1 0 0 0' 1e-9
	same "$(numbers texture0 wrap a.scene) $(numbers texture0 smooth a.scene)" 'mirror 0'
}

@test "specular and glossiness tell metal from paint, and glow has a strength" {
	material() {
		primitive "$PLACES, \"material\": 0" '"materials": [{"emissiveFactor": [1, 0.5, 0],
			"extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 8},
			"KHR_materials_pbrSpecularGlossiness": {"glossinessFactor": 0.75, '"$1"'}}}]'
		for key in color metallic roughness emit; do numbers material0 $key; done
	}
	accessor VEC3 "$TRIANGLE"
	near "$(material '"diffuseFactor": [0,0,0,1], "specularFactor": [1, 0.8, 0.3]')" \
		'1 0.8 0.3  1 0.25  8 4 0' 1e-6
	near "$(material '"diffuseFactor": [0.5,0,0,1], "specularFactor": [0.04, 0.04, 0.04]')" \
		'0.5 0 0  0 0.25  8 4 0' 1e-6
}

# dress MEMBERS: writes a.gltf, a triangle of such a material, with a picture that has alpha.
dress() {
	unset ACCESSORS VIEWS
	accessor VEC3 "$TRIANGLE"
	printf 'P7\nWIDTH 1\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\nabcd' | pamtopng >a.png
	primitive "$PLACES, \"material\": 0" "\"materials\": [{$1}]"', "textures": [{"source": 0}, {"source": 1}],
		"images": [{"uri": "a.png"}, {"uri": "gone.png"}]'
}

@test "alpha counts only where a material says so" {
	local base='"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.5], "baseColorTexture": {"index": 0}}'

	dress "$base"
	same "$(numbers material0 opacity)/$(numbers material0 cutoff)" /0
	dress "$base"', "alphaMode": "BLEND"'
	same "$(numbers material0 opacity)/$(numbers material0 cutoff)" 0.5/
	dress "$base"', "alphaMode": "MASK", "alphaCutoff": 0.25'
	same "$(numbers material0 opacity)/$(numbers material0 cutoff)" 0.5/0.25
}

@test "a map that is lost takes its glow and its metal with it" {
	dress '"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 1}'
	refuses 0 'gone.png: No such file or directory; the texture will be left out' sceneconv a.gltf
	same "$(numbers material0 emit)" ''
	dress '"normalTexture": {"index": 0},
		"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0, "texCoord": 1}}'
	refuses 0 'metallicRoughnessTexture has uvs or a rotation of its own' sceneconv a.gltf
	same "$(numbers material0 metallic) $(numbers material0 normal-texture)" '0 texture0'
}

@test "a second set of joints counts, and a skinned node's own place does not" {
	accessor VEC3 "$TRIANGLE"
	accessor VEC4 '0 0 0 0  0 0 0 0  0 0 0 0' 5121
	accessor VEC4 '1 0 0 0  0.25 0 0 0  0 0 0 0'
	accessor VEC4 '7 0 0 0  0 0 0 1  1 0 0 0' 5123
	accessor VEC4 '0 0 0 0  0 0 0 0.75  1 0 0 0'
	gltf '"nodes": [{"mesh": 0, "skin": 0, "translation": [9,9,9]}, {}, {"translation": [0,0,4]}],
		"skins": [{"joints": [1, 2]}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0,
		"JOINTS_0": 1, "WEIGHTS_0": 2, "JOINTS_1": 3, "WEIGHTS_1": 4}}, {'"$PLACES"'}]}]'
	near "$(cells 4-6 --vertices a.gltf)" '0 0 0  1 0 3  0 1 4   9 9 9  10 9 9  9 10 9' 1e-5
}

@test "nodes that share a mesh keep their own morph weights" {
	accessor VEC3 "$TRIANGLE"
	accessor VEC3 '0 0 1  0 0 2  0 0 3'
	gltf '"nodes": [{"mesh": 0}, {"mesh": 0, "weights": [2]}], "meshes": [{"weights": [0.5],
		"primitives": [{'"$PLACES"', "targets": [{"POSITION": 1}]}]}]'
	same "$(cells 6 --vertices a.gltf)" '0.5 1 1.5 2 4 6'
}

@test "STEP holds, LINEAR blends, and keys stay at their own times" {
	accessor SCALAR '0.5 1 2'
	accessor VEC3 '1 0 0  3 0 0  7 0 0'
	moved translation STEP
	same "$(animate --fps 4 a.gltf | cells 4)" '1 1 1 1 3 3 3 3 7'
	moved translation LINEAR
	same "$(animate --fps 4 a.gltf | cells 4)" '1 1 1 2 3 4 5 6 7'
}

@test "CUBICSPLINE through the values and slopes of t cubed is t cubed" {
	accessor SCALAR '0 1 3'
	accessor VEC3 '9 9 9  0 0 0  0 0 0   3 0 0  1 0 0  3 0 0   27 0 0  27 0 0  9 9 9'
	moved translation CUBICSPLINE
	near "$(animate --fps 2 a.gltf | cells 4)" '0 0.125 1 3.375 8 15.625 27' 1e-5
}

@test "a time given twice is a jump" {
	accessor SCALAR '0 1 1 2'
	accessor VEC3 '0 0 0  2 0 0  8 0 0  6 0 0'
	moved translation LINEAR
	near "$(animate --fps 2 a.gltf | cells 4 -r 1::2)" '1 7' 1e-5
}

@test "a long baked clip keeps its rate and length, in tracks that join" {
	scene 'clip fps=30000/1001 frames=2500' 'node a' 'key a time=0 pos=0,0,0 interp=linear' \
		'key a time=100 pos=100,0,0' | sceneconv -o a.glb
	same "$(sceneconv a.glb | grep -c ^track)" 3
	same "$(sceneconv --list a.glb | grep -E '^f' | paste -s)" $'fps\t30000/1001\tframes\t2500'
	animate --fps 70 a.glb | probe | awk 'NR > 1 && ($4 - $2) ^ 2 > 1e-8 { exit 1 }'
}

@test "--clip takes a name before a number, and --list shows them all" {
	accessor SCALAR '0 2'
	accessor VEC3 '0 0 0  1 1 1'
	local clip='"samplers": [{"input": 0, "output": 1}], "channels": [{"sampler": 0, "target":'
	gltf '"nodes": [{}, {}], "animations": [
		{"name": "Walk", '"$clip"' {"node": 0, "path": "scale"}}]},
		{"name": "0", '"$clip"' {"node": 1, "path": "scale"}}]}]'
	for pair in Walk=node0 0=node1 1=node1; do
		same "$(sceneconv --clip "${pair%=*}" a.gltf | awk '/^track/ { print $2 }')" "${pair#*=}"
	done
	same "$(sceneconv --list a.gltf | grep ^clip)" $'clip\t0\tWalk\t2 s\nclip\t1\t0\t2 s'
	refuses 1 'no clip "Wakl" among the 2 that --list shows; did you mean "Walk"?' \
		sceneconv --clip Wakl a.gltf
	refuses 1 'no clip "2"' sceneconv --clip 2 a.gltf
}

@test "buffers are found beside the model, and nowhere else" {
	accessor VEC3 "$TRIANGLE"
	primitive "$PLACES"
	mkdir kit
	mv a.* kit
	same "$(numbers mesh0 faces kit/a.gltf)" '0 1 2'
	{ printf '\xef\xbb\xbf' && cat kit/a.gltf; } | (cd kit && sceneconv) | cmp - <(sceneconv kit/a.gltf)
	truncate -s 35 kit/a.bin
	refuses 1 'buffers[0] promises 36 bytes, but there are 35' sceneconv kit/a.gltf
	rm kit/a.bin
	refuses 1 'buffers[0].uri: kit/a.bin: No such file' probe kit/a.gltf
	sed -i 's,"a.bin,"scheme://a.bin,' kit/a.gltf
	refuses 1 'scheme://a.bin is not fetched' sceneconv kit/a.gltf
}

@test "a spoilt file gets one line with the member and the cause, and no output" {
	spoilt 'it requires the extension KHR_draco' '/Required/s/texture_transform/draco/'
	spoilt 'it is glTF 1.0, and only glTF 2' 's/"2.0"/"1.0"/'
	spoilt 'it is JSON, but no glTF' /asset/d
	spoilt 'the JSON ends early' 20q
	spoilt 'bad JSON at line 5' '5s/:/=/'
	spoilt 'nodes[2].mesh is 9, but there are only 2 meshes' 's/"mesh": 0/"mesh": 9/'
	spoilt 'nodes[1].scale must hold 3 numbers' 's/1, 1, 1\]\}/1]}/'
	spoilt 'the parents of nodes[0] form a loop' 's/"Tip"/&, "children": [0]/'
	spoilt 'nodes[1] has two parents' 's/"Eye"/&, "children": [1]/'
	spoilt 'accessors[0] runs past the end of bufferViews[0]' 's/Stride": 12/Stride": 16/'
	spoilt 'bufferViews[0] runs past the end of buffers[0]' 's/Offset": 0/Offset": 900/'
	spoilt 'meshes[0].primitives[0].indices names vertex 3' '/"max": \[1, 2/s/"count": 4/"count": 3/'
	spoilt 'meshes[0].primitives[0].attributes names joint 1' 's/"joints": \[0, 1/"joints": [0/'
	spoilt 'animations[0].samplers[1] puts out 6 numbers' s/CUBICSPLINE/STEP/
	spoilt 'buffers[0].uri: its data is not base64' 's/base64,./base64,!/'
}

@test "data: real characters move in every clip, and a .gltf equals its .glb" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	local file clip

	for file in "$DATA"/models/*.glb; do
		for clip in $(sceneconv --list "$file" | awk '$1 == "clip" { print $2 }'); do
			sceneconv --clip "$clip" "$file" | animate --fps 10 --frames 8 >a.scene
			[[ $(cells 4-6 --vertices -r 0 a.scene) != "$(cells 4-6 --vertices -r 7 a.scene)" ]]
		done
	done
	cmp <(animate "$DATA/models/Fox.glb" | probe --vertices -r 9) \
		<(animate "$DATA/models/Fox-gltf/Fox.gltf" | probe --vertices -r 9)
}

@test "data: CesiumMan stands upright, at life size" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"
	near "$(animate "$DATA/models/CesiumMan.glb" | probe --vertices -r 10 | tail -n +2 | cut -f 5 |
		sort -g | sed -n '1p; $p')" '0 1.5' 0.1
}
