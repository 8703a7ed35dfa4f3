# Prints flyover.scene: a town of houses and trees, and a flight over it.
# With -v lots=N the town has so many blocks along a side, not 16.
function chance() {
	state = (state * 16807) % 2147483647
	return state / 2147483647
}

function between(low, high) {
	return low + (high - low) * chance()
}

function pick(count) {
	return 1 + int(count * chance())
}

# Adds a window whose foot is centred on x, y, z, and which runs along dx, dz.
function window(x, y, z, dx, dz) {
	corners = corners sprintf(",%g,%g,%g,%g,%g,%g,%g,%g,%g,%g,%g,%g", x - dx, y, z - dz,
		x + dx, y, z + dz, x + dx, y + 1.4, z + dz, x - dx, y + 1.4, z - dz)
	faces = faces sprintf(",%d,%d,%d,%d,%d,%d", count, count + 1, count + 2, count, count + 2, count + 3)
	count += 4
}

function house(name, long, deep, floors, tiles,   high, floor, side, x) {
	high = 3 * floors + 0.5
	print "node " name " visible=0"
	printf "box %s.walls parent=%s size=%g,%g,%g pos=0,%g,0\n", name, name, long, high, deep, high / 2
	printf "instance %s.roof parent=%s of=roof scale=%g,%g,%g pos=0,%g,0 material=%s\n",
		name, name, long + 0.6, deep * 0.42, deep + 0.8, high, tiles
	printf "box %s.chimney parent=%s size=0.9,2,0.9 pos=%g,%g,1 material=tiles2\n",
		name, name, long / 4, high + deep * 0.36
	corners = faces = count = ""
	for (floor = 0; floor < floors; floor++)
		for (side = -1; side <= 1; side += 2) {
			for (x = -long / 2 + 2; x < long / 2 - 1; x += 3)
				window(x, 3 * floor + 1.1, side * (deep / 2 + 0.03), 0.55 * side, 0)
			for (x = -1.7; x < 2; x += 3.4)
				window(side * (long / 2 + 0.03), 3 * floor + 1.1, x, 0, -0.55 * side)
		}
	printf "mesh %s.windows parent=%s material=panes \\\n\tvertices=%s \\\n\tfaces=%s\n",
		name, name, substr(corners, 2), substr(faces, 2)
}

function tree(parent, name, x, z) {
	printf "instance %s.%s parent=%s of=%s pos=%.1f,0,%.1f scale=%.2f material=leaves%d\n",
		parent, name, parent, chance() < 0.25 ? "fir" : "oak", x, z, between(0.75, 1.25), pick(4)
}

# Houses round a yard, or else a park.
function block(name, is_park,   i, x, z) {
	print "node " name " visible=0"
	printf "box %s.lawn parent=%s size=43,0.2,43 material=grass\n", name, name
	for (i = 0; i < 9; i++) {
		x = (i % 3 - 1) * 14.5
		z = (int(i / 3) - 1) * 14.5
		if (is_park || i == 4 || chance() < 0.15) {
			tree(name, "tree" i, x + between(-4.5, -2), z + between(-4, 4))
			tree(name, "other" i, x + between(2, 4.5), z + between(-4, 4))
		} else {
			printf "instance %s.house%d parent=%s of=house%d pos=%g,0,%g rot=0,%d,0 material=plaster%d\n",
				name, i, name, pick(5), x, z, i == 3 || i == 5 || (i % 2 == 0 && chance() < 0.4) ? 90 : 0, pick(5)
		}
	}
}

BEGIN {
	state = 1996
	lots = lots ? lots : 16
	print "# A flight over a town, as flyover.awk prints it:"
	print "#     animate flyover.scene | impostor | movie -o flyover.mp4"
	print "clip fps=30 frames=150"
	print "camera eye fov=40"
	print "key eye time=0 pos=-40,60,330 rot=-16,14,0 interp=linear"
	print "key eye time=5 pos=-34,56,270 rot=-15,-24,0"
	print "light sun type=sun dir=0.7,-0.62,-0.35 color=1,0.9,0.74 power=0.95"
	print "light sky type=sky color=0.2,0.33,0.6 horizon=0.62,0.66,0.72"
	count = split("plaster1 #f0e4cc plaster2 #e8c588 plaster3 #dfa58c plaster4 #f2efe6 plaster5 #b9c7c9 " \
		"tiles1 #b85a38 tiles2 #8f4a38 tiles3 #6c6f7a leaves1 #54823c leaves2 #6f9640 leaves3 #3f6e44 " \
		"leaves4 #c19a3a bark #5e4630 grass #86a356 street #a9a398 panes #3c4c60 hills #8fa08a", words)
	for (i = 1; i < count; i += 2)
		print "material " words[i] " color=" words[i + 1]
	print "plane fields material=grass fade=2500"
	printf "box streets size=%d,0.1,%d pos=0,0,%d material=street\n", 52 * lots, 52 * lots, 416 - 26 * lots
	print "mesh roof visible=0 vertices=-0.5,0,0.5,0.5,0,0.5,0.5,0,-0.5,-0.5,0,-0.5,-0.35,1,0,0.35,1,0 \\"
	print "\tfaces=0,1,5,0,5,4,2,3,4,2,4,5,1,2,5,3,0,4,0,3,2,0,2,1"
	house("house1", 10, 8, 2, "tiles1")
	house("house2", 13, 8, 2, "tiles2")
	house("house3", 13, 9, 3, "tiles1")
	house("house4", 10, 7, 1, "tiles3")
	house("house5", 10, 9, 3, "tiles3")
	print "node oak visible=0"
	print "cylinder oak.trunk parent=oak radius=0.3 length=3 pos=0,1.5,0 material=bark"
	print "sphere oak.crown parent=oak radius=2.7 pos=0,5,0"
	print "sphere oak.side parent=oak radius=1.8 pos=1.4,4,1"
	print "node fir visible=0"
	print "cylinder fir.lower parent=fir radius=2.4 taper=0.3 length=4.5 pos=0,2.8,0"
	print "cylinder fir.upper parent=fir radius=1.7 taper=0 length=5.5 pos=0,7,0"
	for (i = 1; i <= 12; i++)
		block("block" i, i > 10)
	print "node church visible=0 material=plaster4"
	print "box church.nave parent=church size=28,13,13 pos=3,6.5,0"
	print "instance church.roof parent=church of=roof scale=29,8,14 pos=3,13,0 material=tiles1"
	print "box church.tower parent=church size=8,28,8 pos=-14,14,0"
	print "cylinder church.spire parent=church radius=4.6 taper=0 length=15 pos=-14,35.5,0 material=tiles3"
	for (i = 0; i < lots * lots; i++)
		printf "instance lot%d of=%s pos=%d,0,%d rot=0,%d,0\n", i, i == 151 || i == 75 ? "church" : "block" pick(12),
			52 * (i % lots) - 26 * (lots - 1), 52 * (int(i / lots) - lots) + 442, 90 * pick(4)
	for (i = 0; i < 9; i++)
		printf "sphere hill%d radius=%d scale=1,0.16,1 pos=%d,-20,%d material=hills\n",
			i, between(380, 620), 560 * i - 2200, between(-2300, -1700)
}
