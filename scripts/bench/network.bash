# Matter and a net of masses on one thread, for two seconds each.
# shellcheck shell=bash disable=SC2154 # run sets the variables

# dropped TYPE COUNT: a block of it falls on a ball.
dropped() {
	printf '%s\n' 'clip fps=24 frames=49' 'plane ground' 'sphere ball radius=0.06' \
		"matter block type=$1 count=$2 size=0.3 pos=0,0.3,0" >dropped.scene
	measure "simulate -j 1 dropped.scene"
	report "$2 points of $1, over real time" "$CPU / 2" times
}

dropped clay 3000
dropped clay 12000
dropped jelly 3000
dropped agglomerate 3000

awk 'BEGIN { print "clip fps=24 frames=49"
	for (i = 0; i < 1024; i++) {
		print "mass m" i " pos=" i % 32 / 10 ",0," int(i / 32) / 10 " dynamic=" (i >= 32)
		if (i % 32) print "link a" i " from=m" i - 1 " to=m" i " stiffness=1000"
		if (i >= 32) print "link b" i " from=m" i - 32 " to=m" i " stiffness=1000"
	} }' >net.scene
measure "simulate -j 1 net.scene"
report "1,024 masses and 1,984 links, over real time" "$CPU / 2" times
