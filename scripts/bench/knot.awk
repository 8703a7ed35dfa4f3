# Prints a tube round a trefoil knot as OBJ, of 2 x rings x sides triangles.
function centre(t, p) {
	p[1] = sin(t) + 2 * sin(2 * t)
	p[2] = cos(t) - 2 * cos(2 * t)
	p[3] = -sin(3 * t)
}

BEGIN {
	turn = 8 * atan2(1, 1)
	for (ring = 0; ring < rings; ring++) {
		centre(turn * ring / rings, here)
		centre(turn * ring / rings + 1e-4, ahead)
		x = ahead[1] - here[1]; y = ahead[2] - here[2]; z = ahead[3] - here[3]
		level = sqrt(x * x + y * y)
		whole = sqrt(level * level + z * z)
		for (side = 0; side < sides; side++) {
			out = 0.4 * cos(turn * side / sides) / level
			up = 0.4 * sin(turn * side / sides) / whole
			printf "v %.6f %.6f %.6f\n", here[1] - out * y - up * x * z / level,
				here[2] + out * x - up * y * z / level, here[3] + up * level
		}
	}
	for (ring = 0; ring < rings; ring++)
		for (side = 0; side < sides; side++) {
			a = ring * sides + side + 1
			b = ring * sides + (side + 1) % sides + 1
			c = (ring + 1) % rings * sides + (side + 1) % sides + 1
			d = (ring + 1) % rings * sides + side + 1
			print "f", a, b, c
			print "f", a, c, d
		}
}
