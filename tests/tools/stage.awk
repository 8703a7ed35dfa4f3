# Reads a staged scene and then probe's table of it, and works out for each frame, from the end
# spheres of the capsules:
#   frame  the lowest point above the floor  how much of a 16:9 picture is filled  camera x y z
# Lengths are in the scene's unit. Capsules are taken at their declared sizes.

function turn(x, y, z, w, i, j, k,    tx, ty, tz) {
	tx = 2 * (j * z - k * y); ty = 2 * (k * x - i * z); tz = 2 * (i * y - j * x)
	X = x + w * tx + j * tz - k * ty
	Y = y + w * ty + k * tx - i * tz
	Z = z + w * tz + i * ty - j * tx
}

function abs(x) { return x < 0 ? -x : x }

function take_sphere(x, y, z, r,    height, share) {
	height = (x - floor[4]) * NX + (y - floor[5]) * NY + (z - floor[6]) * NZ - r
	if (height < lowest)
		lowest = height
	turn(x - eye[4], y - eye[5], z - eye[6], eye[7], -eye[8], -eye[9], -eye[10])
	share = (abs(Y) + r) / -Z / slope
	if (share > fill)
		fill = share
	share = (abs(X) + r) / -Z / slope * 9 / 16
	if (share > fill)
		fill = share
}

function end_frame(    name, row, dx, dy, dz) {
	lowest = 1e30; fill = 0
	split(rows["stage/floor"], floor); split(rows["stage/camera"], eye)
	turn(0, 1, 0, floor[7], floor[8], floor[9], floor[10]); NX = X; NY = Y; NZ = Z
	for (name in capsules) {
		split(rows[name], row)
		turn(0, value[name, "length"] / 2, 0, row[7], row[8], row[9], row[10])
		dx = X; dy = Y; dz = Z
		take_sphere(row[4] - dx, row[5] - dy, row[6] - dz, value[name, "radius"])
		take_sphere(row[4] + dx, row[5] + dy, row[6] + dz,
		            value[name, "radius"] * value[name, "taper"])
	}
	print frame, lowest, fill, eye[4], eye[5], eye[6]
}

BEGIN { OFMT = "%.9g" }
NR == FNR && $1 == "capsule" { capsules[$2]; value[$2, "taper"] = value[$2, "length"] = 1 }
NR == FNR && ($1 == "capsule" || $1 == "camera") {
	for (i = 3; i <= NF; i++)
		if (split($i, pair, "=") == 2)
			value[$2, pair[1]] = pair[2]
}
NR == FNR { next }
FNR == 1 {
	half = value["stage/camera", "fov"] * atan2(1, 0) / 180
	slope = sin(half) / cos(half)
	if (value["stage/camera", "aspect"] > 16 / 9)
		slope *= value["stage/camera", "aspect"] * 9 / 16
	next
}
FNR > 2 && $1 != frame { end_frame() }
{ frame = $1; rows[$3] = $0 }
END { end_frame() }
