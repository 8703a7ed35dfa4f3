# Prints "frame name x y z" for every joint and End Site of a plain BVH file, in the file's order.
# It shares nothing with the programs: each point is carried up through its parents, turn by turn.

{ sub(/\r$/, "") }

$1 == "ROOT" || $1 == "JOINT" || $1 == "End" {
	parent[++joints] = current
	name[joints] = $1 == "End" ? name[current] "_end" : $2
	current = joints
}
$1 == "}" { current = parent[current] }
$1 == "OFFSET" { for (i = 0; i < 3; i++) offset[current, i] = $(i + 2) }
$1 == "CHANNELS" {
	first[current] = columns + 1
	for (i = 3; i <= NF; i++)
		channel[++columns] = $i
	last[current] = columns
}

function carry(joint,    c, axis, u, v, angle, turned, shift) {
	for (axis = 0; axis < 3; axis++)
		shift[axis] = offset[joint, axis]
	for (c = last[joint]; c && c >= first[joint]; c--) {
		axis = index("XYZ", substr(channel[c], 1, 1)) - 1
		if (channel[c] ~ /position/) {
			shift[axis] = $c
			continue
		}
		u = (axis + 1) % 3
		v = (axis + 2) % 3
		angle = $c * atan2(0, -1) / 180
		turned = p[u] * cos(angle) - p[v] * sin(angle)
		p[v] = p[u] * sin(angle) + p[v] * cos(angle)
		p[u] = turned
	}
	for (axis = 0; axis < 3; axis++)
		p[axis] += shift[axis]
}

# With -v every=N, only every Nth frame.
/^[-0-9]/ && frame++ % (every ? every : 1) == 0 {
	for (j = 1; j <= joints; j++) {
		p[0] = p[1] = p[2] = 0
		for (k = j; k; k = parent[k])
			carry(k)
		printf "%d %s %.9f %.9f %.9f\n", frame - 1, name[j], p[0], p[1], p[2]
	}
}
