# Writes the scene of a town hall with recessed windows, to stand in for a real one. Its x-solid
# records give mark.awk the true blocks.

function chance() {
	return (state = state * 16807 % 2147483647) / 2147483647
}

# A grey picture of eight courses of stones, each of its own shade, as the bytes of a PGM file.
function masonry(x, y, along, stone, shade) {
	printf "texture courses data=80,53,32,49,50,56,32,49,50,56,32,50,53,53,10"
	for (stone = 0; stone < 32; stone++)
		shade[stone] = 195 + 45 * chance()
	for (y = 0; y < 128; y++)
		for (x = 0; x < 128; x++) {
			along = (x + int(y / 16) % 2 * 16) % 128
			stone = int(y / 16) * 4 + int(along / 32)
			printf ",%d", (y % 16 && along % 32 ? shade[stone] : 150) + 15 * chance()
		}
	print ""
}

# Places on a wall are across it, up, and out of it. It starts at x, z and faces so many degrees.
function face(x, z, degrees) {
	X = x; Z = z; TURN = degrees; C = cos(degrees * atan2(1, 1) / 45); S = sin(degrees * atan2(1, 1) / 45)
}

function place(across, up, out) {
	return sprintf("%.4f,%.4f,%.4f", X + across * C + out * S, up, Z - across * S + out * C)
}

# A quad whose left side is a0 across and o0 out, and whose right is at a1 and o1.
function panel(material, a0, a1, low, high, o0, o1, u0, u1) {
	u0 = (a0 + o0 + X + Z) / 3.2; u1 = (a1 + o1 + X + Z) / 3.2
	quad(material, place(a0, low, o0), place(a1, low, o1), place(a1, high, o1), place(a0, high, o0),
		u0 "," low / 3 "," u1 "," low / 3 "," u1 "," high / 3 "," u0 "," high / 3)
}

function quad(material, a, b, c, d, uvs, n) {
	n = COUNT[material]; COUNT[material] += 4
	VERTICES[material] = VERTICES[material] "," a "," b "," c "," d
	UVS[material] = UVS[material] "," uvs
	FACES[material] = FACES[material] "," n + 0 "," n + 1 "," n + 2 "," n + 0 "," n + 2 "," n + 3
}

function slab(material, a0, a1, low, high, o0, o1) {
	printf "box slab%d size=%g,%g,%g pos=%s rot=0,%g,0 material=%s\n", ++SLABS, a1 - a0, high - low,
		o1 - o0, place((a0 + a1) / 2, (low + high) / 2, (o0 + o1) / 2), TURN, material
}

function opening(a0, a1, low, high, is_door, i) {
	panel("stone", a0, a0, low, high, 0, -RECESS)
	panel("stone", a1, a1, low, high, -RECESS, 0)
	slab("trim", a0 - 0.12, a1 + 0.12, low - 0.14, low, -RECESS, 0.06)
	slab("trim", a0 - 0.15, a1 + 0.15, high, high + 0.3, -RECESS, 0.03)
	panel(is_door ? "door" : "glass", a0, a1, low, high, -RECESS, -RECESS)
	for (i = 0; i <= 2; i++)
		slab(is_door ? "glass" : "white", a0 + i * (a1 - a0 - 0.08) / 2, a0 + i * (a1 - a0 - 0.08) / 2 + 0.08, low, high, -RECESS, 0.02 - RECESS)
	for (i = 0; i <= 4 && !is_door; i++)
		slab("white", a0, a1, low + i * (high - low - 0.06) / 4, low + i * (high - low - 0.06) / 4 + 0.06, -RECESS, 0.019 - RECESS)
}

# One storey of so many bays, each with a window, or in the middle a door.
function storey(width, low, high, bays, has_door, bay, i, is_door, left, right, sill, head) {
	for (bay = width / bays; i < bays; i++) {
		is_door = has_door && 2 * i + 1 == bays
		left = (i + 0.5) * bay - 0.7; right = left + 1.4
		sill = low + (is_door ? 0.15 : 1.1); head = high - 0.85
		panel("stone", i * bay, left, low, high)
		panel("stone", right, (i + 1) * bay, low, high)
		panel("stone", left, right, low, sill)
		panel("stone", left, right, head, high)
		opening(left, right, sill, head, is_door)
	}
	slab("trim", 0, width, high - 0.25, high - 0.001, 0, 0.04)
}

function wall(x, z, degrees, width, storeys, bays, has_door, i) {
	face(x, z, degrees)
	for (i = 0; i < storeys; i++)
		storey(width, 4.5 * i, 4.5 * (i + 1), bays, has_door && i == 0)
}

function disc(material, across, up, radius, out) {
	printf "cylinder slab%d radius=%g length=%g pos=%s rot=90,%g,0 material=%s\n", ++SLABS, radius,
		2 * out, place(across, up, 0), TURN, material
}

function clock_face(x, z, degrees) {
	face(x, z, degrees)
	panel("stone", 0, 3.6, 9, 17)
	slab("trim", 0, 3.6, 16.7, 16.999, 0, 0.04)
	slab("trim", 0, 3.6, 13.4, 13.6, 0, 0.04)
	disc("glass", 1.8, 15.1, 1.1, 0.03)
	disc("white", 1.8, 15.1, 0.95, 0.04)
	slab("glass", 1.74, 1.86, 15, 15.9, 0, 0.06)
	slab("glass", 1.7, 2.35, 15.03, 15.17, 0, 0.06)
}

function solid(name, x0, x1, y0, y1, z0, z1, in_x, in_z) {
	printf "x-solid %s x=%g,%g y=%g,%g z=%g,%g inset=%g,%g\n", name, x0, x1, y0, y1, z0, z1, in_x, in_z
}

function slope(material, x, z, degrees, width, low, high, inset, back, run) {
	face(x, z, degrees)
	run = sqrt(back ^ 2 + (high - low) ^ 2) / 2.4
	quad(back ? material : "stone", place(0, low, 0), place(width, low, 0), place(width - inset, high, -back), place(inset, high, -back),
		"0,0," width / 2.4 ",0," (width - inset) / 2.4 "," run "," inset / 2.4 "," run)
}

# Its top is set in from its base by so much along x and z.
function roof(name, material, x0, x1, y0, y1, z0, z1, in_x, in_z) {
	solid(name, x0, x1, y0, y1, z0, z1, in_x, in_z)
	slope(material, x0, z1, 0, x1 - x0, y0, y1, in_x, in_z)
	slope(material, x1, z1, 90, z1 - z0, y0, y1, in_z, in_x)
	slope(material, x1, z0, 180, x1 - x0, y0, y1, in_x, in_z)
	slope(material, x0, z0, 270, z1 - z0, y0, y1, in_z, in_x)
}

BEGIN {
	state = 20261; RECESS = 0.4
	print "camera west pos=-24,4,23 look=1,8.5,0 fov=42"
	print "camera south pos=-6,3,36 look=2,8.5,0 fov=42"
	print "camera southeast pos=15,5,33 look=2.5,8.5,0 fov=42"
	print "camera east pos=33,6,21 look=2.5,8.5,0 fov=42"
	print "camera between pos=5,3.5,35 look=2.3,8.5,0 fov=42 x-spare=1"
	print "light sun dir=0.55,-0.55,-0.63 color=1,0.92,0.78 power=1.15 softness=1"
	print "light sky type=sky color=0.16,0.3,0.62 horizon=0.62,0.69,0.78 reach=1.5"
	masonry()
	print "texture weather type=noise size=0.8 low=0.6"
	print "texture turf type=noise size=3 low=0.1,0.18,0.04 high=0.24,0.33,0.09"
	print "material stone color=0.85,0.58,0.34 texture=courses specular=0"
	print "material slate color=0.17,0.19,0.24 texture=courses specular=0.2"
	print "material copper color=0.2,0.52,0.42 texture=courses specular=0.2"
	print "material trim color=0.85,0.78,0.64 texture=weather specular=0"
	print "material white color=0.85 specular=0"
	print "material glass color=0.03,0.05,0.08 texture=weather roughness=0.3"
	print "material door color=0.35,0.04,0.03 texture=weather"
	print "material gravel color=0.5,0.45,0.38 texture=weather specular=0"
	print "material grass color=1 texture=turf specular=0"
	print "plane lawn material=grass"
	print "box court size=32,0.02,18 pos=3,0,1 material=gravel"
	print "box drive size=4,0.02,30 pos=0,0,25 material=gravel"

	solid("hall", -10, 10, 0, 9, -5, 5)
	wall(-10, 5, 0, 6, 2, 2); wall(4, 5, 0, 6, 2, 2); wall(10, 5, 90, 10, 2, 3)
	wall(10, -5, 180, 20, 2, 7); wall(-10, -5, 270, 10, 2, 3)
	roof("roof", "slate", -10, 10, 9, 12.5, -5, 5, 4, 5)

	solid("porch", -4, 4, 0, 9, 5, 6.5)
	wall(-4, 6.5, 0, 8, 2, 3, 1)
	face(4, 6.5, 90); panel("stone", 0, 1.5, 0, 9)
	face(-4, 5, 270); panel("stone", 0, 1.5, 0, 9)
	roof("gable", "slate", -4, 4, 9, 11.6, 0, 6.5, 4, 0)
	face(0, 6.5, 0); disc("trim", 0, 10, 0.62, 0.03); disc("glass", 0, 10, 0.42, 0.04)

	solid("tower", -1.8, 1.8, 9, 17, -1.8, 1.8)
	clock_face(-1.8, 1.8, 0); clock_face(1.8, 1.8, 90); clock_face(1.8, -1.8, 180); clock_face(-1.8, -1.8, 270)
	roof("spire", "copper", -1.8, 1.8, 17, 20, -1.8, 1.8, 1.8, 1.8)

	solid("wing", 10, 16, 0, 4.5, -3.5, 3.5)
	wall(10, 3.5, 0, 6, 1, 2); wall(16, 3.5, 90, 7, 1, 2); wall(16, -3.5, 180, 6, 1, 2)
	roof("cap", "slate", 10, 16, 4.5, 7, -3.5, 3.5, 0, 3.5)

	for (i = split("stone slate copper glass door", names); i > 0; i--)
		printf "mesh %s_faces material=%s vertices=%s uvs=%s faces=%s\n", names[i], names[i],
			substr(VERTICES[names[i]], 2), substr(UVS[names[i]], 2), substr(FACES[names[i]], 2)
}
