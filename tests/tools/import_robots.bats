#!/usr/bin/env bats
# URDF files.

load support
load scene_support

ARM=$SAMPLES/models/arm.urdf

# posed NAME RECORD...: where that node of a.scene is after these records.
posed() {
	{ cat a.scene && scene "${@:2}"; } | cells 4-6 -n "$1"
}

# arm_with XML...: writes the sample, with more elements, to a.urdf.
arm_with() {
	{ sed '$d' "$ARM" && scene "$@" '</robot>'; } >a.urdf
}

# joint NAME TYPE XML: a joint on the base, and its link.
joint() {
	echo "<link name='$1_link'/><joint name='$1' type='$2'><parent link='base'/><child link='$1_link'/>$3</joint>"
}

# mesh_link NAME ATTRIBUTES: a link that shows a mesh.
mesh_link() {
	echo "<link name='$1'><visual><origin xyz='0 0 1'/><geometry><mesh $2/></geometry></visual></link>"
}

@test "joints keep their names, and move in their child links' frames within their limits" {
	sceneconv <"$ARM" >a.scene
	grep -x 'world unit=1 up=z' a.scene
	near "$(posed tip)" '2 0 0.6' 1e-6
	near "$(posed tip 'set shoulder angle=90' 'set elbow angle=90' 'set grip slide=0.2')" '0 0.9 1.7' 1e-6
	near "$(posed finger 'set shoulder angle=170' 'set grip slide=9')" '0 2.25 0.5' 1e-6
	near "$(posed finger 'set elbow angle=540')" '0 0 0.5' 1e-6
	grep '^joint elbow .*parent=shoulder' a.scene
}

@test "visuals have their shapes, places and colours" {
	sceneconv "$ARM" >a.scene
	near "$(posed end 'node end parent=upper/visual pos=0,0.5,0')" '1 0 0.5' 1e-6
	grep '^box base/visual .*material=orange size=0.4,0.4,0.1' a.scene
	grep '^material orange color=1,0.214[0-9]*,0$' a.scene
	grep '^sphere finger/visual .*material=orange.2 radius=0.1' a.scene
	grep -x 'material orange.2 color=0,0,1 opacity=0.5' a.scene
}

@test "a chain of mimics is multiplied out, across radians and metres" {
	arm_with "$(joint b prismatic '<limit lower="-9" upper="9"/><mimic joint="a" multiplier="3" offset="0.5"/>')" \
		"$(joint a continuous '<mimic joint="shoulder" multiplier="-2" offset="1"/>')"
	sceneconv a.urdf >a.scene
	near "$(posed b 'set shoulder angle=57.29578')" '-2.5 0 0' 1e-5
}

@test "planar and floating joints move by sliders" {
	arm_with "$(joint cart planar '<axis xyz="0 0 1"/><origin xyz="0 0 1"/>')" "$(joint drone floating)"
	sceneconv a.urdf >a.scene
	near "$(posed cart_link 'set cart/x slide=2' 'set cart/y slide=3' 'set cart angle=40')" '2 3 1' 1e-6
	near "$(posed drone 'set drone/x slide=1' 'set drone/y slide=2' 'set drone/z slide=3')" '1 2 3' 1e-6
}

@test "meshes are found in their package, and scaled by the file and by their own unit" {
	mkdir -p kit/urdf kit/meshes
	scene 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'f 1 2 3' >kit/meshes/fin.obj
	cp "$SAMPLES/models/flag.dae" kit/meshes
	arm_with "$(mesh_link a 'filename="package://renamed/meshes/fin.obj" scale="2 3 1"')" \
		"$(mesh_link b "filename='file://$PWD/kit/meshes/flag.dae'")"
	mv a.urdf kit/urdf
	sceneconv kit/urdf/a.urdf >a.scene
	near "$(cells 4-6 --vertices -n a/visual/fin a.scene)" '0 0 1  2 0 1  0 3 1' 1e-6
	near "$(cells 4-6 --vertices -n b/visual/flag a.scene)" '0 0 1  0.01 0 1  0 0 1.02' 1e-6
	same "$(grep -cE '^(camera|light|track)' a.scene)" 0
}

@test "meshes that are missing or broken only warn" {
	arm_with "$(mesh_link a 'filename="package://kit/a.stl"')" "$(mesh_link b 'filename="b.stl"')"
	refuses 0 'warning: a.urdf:38: "package://kit/a.stl" is not there; leaving out 2 of the 2' sceneconv a.urdf
	arm_with "$(mesh_link b 'filename="b.stl"')"
	echo solid >b.stl
	refuses 0 'without "endsolid"; leaving this mesh out' sceneconv a.urdf
	arm_with "$(mesh_link b 'filename="a.urdf"')"
	refuses 0 'is no OBJ, STL' sceneconv a.urdf
}

@test "a URDF is read as people save it" {
	sceneconv "$ARM" >wanted
	{ echo && sed 's/$/\r/' "$ARM"; } | sceneconv | cmp - wanted
	iconv -t UTF-16 "$ARM" | sceneconv | cmp - wanted
}

@test "a spoilt robot gets one line with the place and the cause" {
	spoilt() {
		sed -E "$2" "$ARM" >a.urdf
		refuses 1 "$1" sceneconv a.urdf
	}
	spoilt 'a.urdf:3: this is xacro, which must be expanded first: xacro FILE' '3i<xacro:include filename="b"/>'
	spoilt 'a.urdf:9: this is xacro' '9s/1\.57[0-9]*/$''{pi\/2}/'
	spoilt 'a.urdf:8: there is no link "uper"; did you mean "upper"?' 8s/upper/uper/
	spoilt 'a.urdf:7: a joint is revolute, continuous' 7s/continuous/screw/
	spoilt 'a.urdf:9: the xyz of <origin> must be 3 numbers, not "1 0"' '9s/1 0 0/1 0/'
	spoilt 'a.urdf:7: the axis of "elbow" has no length' '9s/0 0 2/0 0 0/'
	spoilt 'link "upper" is the child of two joints' 8s/lower/upper/
	spoilt 'there are two joints called "elbow"' 11s/shoulder/elbow/
	spoilt 'loop' 12s/base/lower/
	spoilt 'the mimics from "elbow" form a loop' '9a<mimic joint="elbow"/>'
	spoilt 'a.urdf:10: bad XML: mismatched tag' 10s/joint/link/
	spoilt 'the file is cut off' 20q
}

@test "data: real arms reach where their makers' drawings say" {
	[[ -n ${DATA:-} ]] || skip "DATA is not set"

	sceneconv -q "$DATA/robots/panda.urdf" >a.scene
	near "$(posed panda_link8)" '0.088 0 0.926' 1e-4
	near "$(posed panda_rightfinger 'set panda_finger_joint1 slide=0.04')" '0.0597 0.0283 0.8676' 1e-4
	sceneconv -q "$DATA/robots/kuka_iiwa.urdf" >a.scene
	near "$(posed lbr_iiwa_link_7)" '0 0 1.261' 1e-4
}
