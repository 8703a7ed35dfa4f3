# From a true scene, photomodel's --dimensions and its scene: the worst error of a block's size, in
# per cent, and of a camera's direction, in degrees.

function field(key, numbers, i) {
	for (i = 3; i <= NF; i++)
		if (index($i, key "=") == 1)
			return split(substr($i, length(key) + 2), numbers, ",")
}

BEGIN {
	split("width height depth", SIZES)
}

$1 == "x-solid" {
	for (axis = 1; axis <= 3; axis++) {
		field(substr("xyz", axis, 1), ends)
		truth[$2 "." SIZES[axis]] = ends[2] - ends[1]
	}
}

$1 in truth {
	off = 100 * sqrt(($2 / truth[$1] - 1) ^ 2)
	worst_size = off > worst_size ? off : worst_size
	sizes++
}

$1 == "camera" && field("look", look) && field("pos", pos) {
	for (axis = 1; axis <= 3; axis++)
		ahead[$2, axis] = look[axis] - pos[axis]
}

$1 == "camera" && field("quat", q) {
	x = -2 * (q[2] * q[4] + q[1] * q[3]); y = -2 * (q[3] * q[4] - q[1] * q[2]); z = 2 * (q[2] ^ 2 + q[3] ^ 2) - 1
	a = ahead[$2, 1]; b = ahead[$2, 2]; c = ahead[$2, 3]
	off = atan2(sqrt((y * c - z * b) ^ 2 + (z * a - x * c) ^ 2 + (x * b - y * a) ^ 2), x * a + y * b + z * c) * 45 / atan2(1, 1)
	worst_turn = off > worst_turn ? off : worst_turn
	cameras++
}

END {
	if (!sizes || !cameras)
		exit 1
	print worst_size, worst_turn
}
