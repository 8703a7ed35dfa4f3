# Drawing clouds at 720p: a ball of points over a floor, in sun and sky.
# shellcheck shell=bash disable=SC2154 # run sets the variables

# draw_cloud COUNT DRAWING KEYS
draw_cloud() {
	printf '%s\n' 'camera eye pos=0,2,4 look=0,1.1,0' 'light sun dir=-1,-2,-1' \
		'light sky type=sky color=0.3' 'plane floor' 'box brick size=0.06,0.02,0.04 visible=0' \
		"particles p draw=$2 gravity=0 $3" \
		"emitter e to=p pos=0,1.2,0 radius=1 inside=1 burst=$1 speed=0.01 spread=180" |
		simulate --frames 2 >cloud.scene
	measure 'trace -s 1280x720 -r 1 cloud.scene'
	report "$1 $2" "1000 * $WALL" "ms a frame"
}

draw_cloud 1000000 points opacities=0.3
draw_cloud 100000 billboards 'radius=0.03 opacities=0.1'
draw_cloud 100000 spheres radius=0.01
draw_cloud 10000 instances of=brick
