#!/usr/bin/env bats
# Nodes that follow, orbit and watch others, and that stay upright.

load support
load scene_support
load motion_support

@test "a follower keeps its offset, and neither turns nor grows with its leader" {
	scene 'node a follow=b pos=0,1,0' 'node b follow=c pos=1,0,0 parent=rig' \
		'node rig scale=2 rot=0,0,90 pos=7,7,7' 'node c pos=5,0,0 rot=30,40,50 scale=9' \
		'frame 0' end 'frame 1' 'set c pos=0,0,3' end >s
	near "$(cells 4-10 -n a s)" '5 3 0 1 0 0 0  0 3 3 1 0 0 0' 1e-8
}

@test "a camera circles a moving node at a steady height and distance, facing it" {
	scene 'clip fps=1' 'camera eye follow=a watch=a pos=0,3,4' 'node a' \
		'key a time=0 pos=0,0,0 interp=linear' 'key a time=2 pos=2,0,0' \
		'key eye time=0 orbit=0 interp=linear' 'key eye time=2 orbit=180' | animate >s
	near "$(cells 4-6 -n eye s)" '0 3 4  5 3 0  2 3 -4' 1e-7
	near "$(axis 0,0,-5 eye s)" '0 -3 -4  -4 -3 0  0 -3 4' 1e-7
	near "$(axis 1,0,0 eye s)" '1 0 0  0 0 -1  -1 0 0' 1e-7
}

@test "other nodes watch with +z, or -y where z is up, and rot brings another side forward" {
	scene 'node a watch=b' 'node b pos=3,0,0 watch=a' 'node c watch=b rot=90,0,0' >s
	near "$(axis 0,0,1 a s) $(axis 0,0,1 b s) $(axis 0,1,0 c s)" '1 0 0  -1 0 0  1 0 0' 1e-8
	scene 'world up=z' >>s
	near "$(axis 0,-1,0 a s) $(axis 0,0,1 a s)" '1 0 0  0 0 1' 1e-8
}

@test "look is an offset from the node that is watched, under any parent" {
	scene 'node rig scale=1,2,3 pos=1,0,0' 'camera eye parent=rig watch=a look=0,2,0' \
		'node a pos=1,0,-3' >s
	near "$(axis 0,0,-1 eye s | awk 'NR == 2 { y = $1 } NR == 3 { print y / $1 }')" -1.33333 1e-5
}

@test "an upright camera keeps its direction and loses its roll" {
	scene 'node plane rot=10,20,70' 'camera eye parent=plane' 'key eye time=0 rot=-40,0,0' \
		'key eye time=1 rot=-40,120,0' | animate --fps 4 >rolled
	sed '/^camera/s/$/ upright=1/' rolled >level
	near "$(axis 0,0,-1 eye level)" "$(axis 0,0,-1 eye rolled)" 1e-7
	near "$(axis 1,0,0 eye level | awk 'NR % 3 == 2')" '0 0 0 0 0' 1e-7
}

@test "the camera exercise: its up vector, and where a point lands" {
	scene 'camera eye pos=10,10,10 watch=ahead' 'node ahead follow=eye pos=0.6,-0.2,0.77' >s
	near "$(axis 0,1,0 eye s)" '0.122 0.974 0.158' 0.007

	# The exercise's axes are left-handed, so its x is our -x. The point is 10 along z.
	local x y z
	read -r x y z <<<"$(for v in -1,0,0 0,1,0 0,0,-1; do axis $v eye s | tail -n 1; done | xargs)"
	near "$(awk -v x="$x" -v y="$y" -v z="$z" 'BEGIN { print 2 * x / z, 2 * y / z }')" \
		'-1.58 0.41' 0.025
}

@test "a node may follow its own copy or watch its follower, but not what it moves" {
	scene 'node a watch=b' 'instance b of=a follow=a pos=0,0,2' >s
	near "$(cells 4-6 -n b s)" '0 0 2' 0
	rejects 'bad.scene:1: follow loop: "a" cannot follow "a"' 'node a follow=a'
	rejects 'follow loop' 'node a follow=b' 'node b follow=a'
	rejects 'bad.scene:2: watch loop: "a" cannot watch "b"' 'node b parent=a' 'node a watch=b'
	rejects 'for a node, use watch=NAME' 'camera a look=ball'
	rejects 'watch= on "a": unknown name "bal"; did you mean "ball"' 'node a watch=bal' 'node ball'
}

@test "a renderer sees a follower move when only its leader was set" {
	local stage=('camera eye pos=0,0,5' 'sphere ball radius=0.5 follow=b' 'node b follow=a'
		'box nose size=0.2,0.2,2 pos=0,1,0 watch=b')
	scene "${stage[@]}" 'node a' 'frame 0' end 'frame 1' 'set a pos=1,0,0' end >clip
	scene "${stage[@]}" 'node a pos=1,0,0' >still
	trace -s 32x32 clip -o 'moved%d.ppm'
	trace -s 32x32 still -o still.ppm
	cmp <(tail -c 3072 moved1.ppm) <(tail -c 3072 still.ppm)
}
