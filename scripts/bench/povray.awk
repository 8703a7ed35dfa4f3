# Reads a staged scene with y up, and then probe's table of one frame, and prints that frame for
# POV-Ray: the same capsules, camera, floor and soft sun. Plain ambient light stands in for the
# sky, so POV-Ray is spared the contact shading.

function key(name, which, fallback) {
	return (name, which) in value ? value[name, which] : fallback
}

# The present row's rotation and place, as a POV-Ray matrix.
function pose(    w, x, y, z) {
	w = $7; x = $8; y = $9; z = $10
	return "matrix <" 1 - 2 * (y * y + z * z) "," 2 * (x * y + w * z) "," 2 * (x * z - w * y) \
		"," 2 * (x * y - w * z) "," 1 - 2 * (x * x + z * z) "," 2 * (y * z + w * x) \
		"," 2 * (x * z + w * y) "," 2 * (y * z - w * x) "," 1 - 2 * (x * x + y * y) \
		"," $4 "," $5 "," $6 ">"
}

NR == FNR && $1 ~ /^(capsule|material|plane|light|camera)$/ {
	kind[$2] = $1
	for (i = 3; i <= NF; i++)
		if (split($i, pair, "=") == 2)
			value[$2, pair[1]] = pair[2]
}
NR == FNR { next }

FNR == 1 {
	print "#version 3.7; global_settings { assumed_gamma 1 } background { rgb <0.7, 0.75, 0.8> }"
	print "#default { finish { ambient 0.5 diffuse 0.8 } }"
}

kind[$3] == "capsule" {
	half = key($3, "length", 1) / 2
	bottom = key($3, "radius", 0.5)
	top = bottom * key($3, "taper", 1)
	print "union { sphere { -" half " * y, " bottom " } sphere { " half " * y, " top " }"
	print "  cone { -" half " * y, " bottom ", " half + 1e-5 " * y, " top " }"
	print "  scale <" key($3, "scale", "1,1,1") "> " pose()
	print "  pigment { rgb <" key(key($3, "material"), "color") "> } finish { specular 0.2 } }"
}

kind[$3] == "plane" {
	print "plane { y, 0 pigment { checker rgb 0.52 rgb 0.42 translate 0.5 * y"
	print "  scale " key(key($3, "material"), "checker") " } " pose() " }"
}

$3 == "stage/sun" {
	far = key("stage/floor", "fade")
	wide = far * key($3, "softness") * 2 * 0.01745
	print "light_source { " far " * z, rgb <" key($3, "color") ">"
	print "  area_light " wide " * x, " wide " * y, 4, 4 adaptive 1 jitter " pose() " }"
}

kind[$3] == "camera" {
	half = key($3, "fov") * 0.008727
	print "camera { direction -z * " 0.5 * cos(half) / sin(half) " right 16 / 9 * x " pose() " }"
}
