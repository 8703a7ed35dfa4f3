# Marks edges on a scene's photographs, as a person would, for photomodel solve. It reads
#   camera NAME pos=X,Y,Z look=X,Y,Z fov=DEGREES [x-roll=DEGREES] [x-spare=1]
#   x-solid NAME x=LOW,HIGH y=LOW,HIGH z=LOW,HIGH inset=X,Z
# and takes, with -v:
#   width, height  of the photographs
#   noise          the deviation of each mark's ends, in pixels
#   share          of the visible edges that are marked
#   wrong          the share of those that are put in the wrong place
#   suffix         of the photographs' files; without one they have only a size
#   known          1 gives their fields of view
#   seed

function chance() {
	return (state = state * 16807 % 2147483647) / 2147483647
}

function gauss() {
	return sqrt(-2 * log(chance())) * cos(8 * atan2(1, 1) * chance())
}

function field(key, numbers, i) {
	split("0,0", numbers, ",")
	for (i = 3; i <= NF; i++)
		if (index($i, key "=") == 1)
			split(substr($i, length(key) + 2), numbers, ",")
}

# Bit 0 of a corner's number is set on the right, bit 1 at the top and bit 2 at the front.
function corner(s, number, axis, high) {
	high = int(number / 2 ^ axis) % 2
	return SIDE[s, 2 * axis + high] + int(number / 2) % 2 * (high ? -1 : 1) * INSET[s, axis]
}

# Clips the way from the eye to P by each side of a solid.
function hides(s, side, axis, sign, lean, from, to, enters, leaves) {
	leaves = 1
	for (side = 0; side < 6; side++) {
		axis = int(side / 2); sign = side % 2 ? 1 : -1
		lean = INSET[s, axis] / (SIDE[s, 3] - SIDE[s, 2])
		from = sign * (EYE[axis] - SIDE[s, side]) + lean * (EYE[1] - SIDE[s, 2])
		to = sign * (P[axis] - SIDE[s, side]) + lean * (P[1] - SIDE[s, 2])
		if (from >= 0 && to > -1e-6)
			return 0
		if (from >= 0 && from / (from - to) > enters)
			enters = from / (from - to)
		if (from < 0 && to > 0 && from / (from - to) < leaves)
			leaves = from / (from - to)
	}
	return enters < leaves - 1e-6
}

# Whether a point of an edge shows, and if so sets PX and PY.
function shows(s, a, b, along, axis, depth, right, up, other) {
	for (axis = 0; axis < 3; axis++) {
		P[axis] = corner(s, a, axis) * (1 - along) + corner(s, b, axis) * along
		depth += (P[axis] - EYE[axis]) * AHEAD[axis]
		right += (P[axis] - EYE[axis]) * RIGHT[axis]
		up += (P[axis] - EYE[axis]) * UP[axis]
	}
	if (depth <= 0)
		return 0
	PX = width / 2 + FOCAL * (right * cos(ROLL) + up * sin(ROLL)) / depth
	PY = height / 2 - FOCAL * (up * cos(ROLL) - right * sin(ROLL)) / depth
	for (other = 0; other < solids; other++)
		if (hides(other))
			return 0
	return PX > 2 && PX < width - 2 && PY > 2 && PY < height - 2
}

function end_at(x, y, slip) {
	x += noise * gauss() + slip * gauss(); y += noise * gauss() + slip * gauss()
	return sprintf("%.2f,%.2f", x < 0 ? 0 : x > width ? width : x, y < 0 ? 0 : y > height ? height : y)
}

# Marks the longest stretch that shows of the edge between two sides, unless it is short.
function mark(s, side, other, a, b, i, x, y, is_open, best, from_x, from_y, to_x, to_y, slip) {
	a = side % 2 * 2 ^ int(side / 2) + other % 2 * 2 ^ int(other / 2)
	b = a + 2 ^ (3 - int(side / 2) - int(other / 2))
	if (SEEN[key_of(s, a), key_of(s, b)]++)
		return
	for (i = 0.5; i < 20; i++) {
		if (!shows(s, a, b, i / 20)) {
			is_open = 0
		} else if (!is_open++) {
			x = PX; y = PY
		} else if ((PX - x) ^ 2 + (PY - y) ^ 2 > best) {
			best = (PX - x) ^ 2 + (PY - y) ^ 2
			from_x = x; from_y = y; to_x = PX; to_y = PY
		}
	}
	if (best < (width / 40) ^ 2 || chance() > share)
		return
	slip = chance() < wrong ? width / 20 : 0
	print "\tedge " NAME[s] "." WORD[other + 1] "." WORD[side + 1], "from=" end_at(from_x, from_y, slip),
		"to=" end_at(to_x, to_y, slip) (slip ? " # wrong" : "")
}

function key_of(s, number) {
	return corner(s, number, 0) "," corner(s, number, 1) "," corner(s, number, 2)
}

function photograph(pos, look, fov, roll, axis, far, level, s, side, other) {
	field("pos", pos); field("look", look); field("fov", fov); field("x-roll", roll)
	far = sqrt((look[1] - pos[1]) ^ 2 + (look[2] - pos[2]) ^ 2 + (look[3] - pos[3]) ^ 2)
	for (axis = 0; axis < 3; axis++) {
		EYE[axis] = pos[axis + 1]
		AHEAD[axis] = (look[axis + 1] - pos[axis + 1]) / far
	}
	level = sqrt(AHEAD[0] ^ 2 + AHEAD[2] ^ 2)
	RIGHT[0] = -AHEAD[2] / level; RIGHT[1] = 0; RIGHT[2] = AHEAD[0] / level
	UP[0] = -RIGHT[2] * AHEAD[1]; UP[1] = level; UP[2] = RIGHT[0] * AHEAD[1]
	FOCAL = height / 2 * cos(fov[1] * DEGREE / 2) / sin(fov[1] * DEGREE / 2)
	ROLL = roll[1] * DEGREE
	print "photo", $2, (suffix ? "file=" $2 suffix : "size=" width "," height) (known ? " fov=" fov[1] : "")
	split("", SEEN)
	for (s = 0; s < solids; s++)
		for (side = 0; side < 4; side++)
			for (other = side - side % 2 + 2; other < 6; other++)
				mark(s, side, other)
}

BEGIN {
	width = width ? width : 640; height = height ? height : 480
	noise = noise == "" ? 0.5 : noise; share = share ? share : 1
	state = 1 + (seed + 1) * 48271 * 4099 % 2147483646; DEGREE = atan2(1, 1) / 45
	solids = 0
	split("left right bottom top back front", WORD)
}

$1 == "camera" && !/x-spare=1/ {
	CAMERA[cameras++ + 0] = $0
}

$1 == "x-solid" {
	NAME[solids] = $2
	for (i = 0; i < 3; i++) {
		field(substr("xyz", i + 1, 1), ends)
		SIDE[solids, 2 * i] = ends[1]; SIDE[solids, 2 * i + 1] = ends[2]
	}
	field("inset", ends)
	INSET[solids, 0] = ends[1]; INSET[solids, 2] = ends[2]
	solids++
}

END {
	for (n = 0; n < cameras; n++) {
		$0 = CAMERA[n]
		photograph()
	}
}
