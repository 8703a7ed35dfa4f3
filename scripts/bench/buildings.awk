# A building and its cameras at random, for photomodel: the truth, as examples/hall/mark.awk reads
# it, and into the file `blocks`, what a user would say of it. Give seed, photos and blocks with -v.

function between(low, high) {
	return low + (high - low) * (state = state * 16807 % 2147483647) / 2147483647
}

function solid(record, x0, x1, y0, y1, z0, z1, in_x, in_z, words) {
	print record >blocks
	split(record, words)
	printf "x-solid %s x=%.9g,%.9g y=%.9g,%.9g z=%.9g,%.9g inset=%.9g,%.9g\n", words[2], x0, x1, y0, y1,
		z0, z1, in_x, in_z
}

BEGIN {
	state = 1 + (seed + 7) * 48271 * 8191 % 2147483646
	w = int(between(4, 13)); d = between(3, 9); h = between(4, 16); rise = between(2, 5)
	solid("box main width=" 2 * w, -w, w, 0, h, -d, d)
	if (seed % 5 == 1)
		solid("wedge roof caps=main", -w, w, h, h + rise, -d, d, 0, d)
	if (seed % 5 == 2)
		solid("wedge roof caps=main top-width=?", -w, w, h, h + rise, -d, d, w / 2, d)
	if (seed % 5 == 3) {
		solid("box tower on=main", -w / 2, w / 3, h, h + 2 * rise, -d / 3, d / 2)
		solid("pyramid spire caps=tower", -w / 2, w / 3, h + 2 * rise, h + 3 * rise, -d / 3, d / 2,
			w * 5 / 12, d * 5 / 12)
	}
	if (seed % 5 == 4)
		solid("box step on=main x=main.x z=main.z", -0.7 * w, 0.7 * w, h, h + 2 * rise, -0.6 * d, 0.6 * d)

	# The cameras go part of the way round, or all of it, from a side where any wing shows.
	turn = between(0.3, 1.2); step = between(0.4, 1.4) * (seed % 3 ? 1 : -1)
	if (seed % 2) {
		solid("box wing back=main.front left=main.left", -w, 0, 0, 0.6 * h, d, d + 2 * rise)
		solid("wedge cap caps=wing ridge=z", -w, 0, 0.6 * h, 0.85 * h, d, d + 2 * rise, w / 2, 0)
		turn -= step > 0 ? 1.5 : 0
	}
	for (i = 0; i < photos; i++) {
		fov = between(20, 70)
		far = (w + d + h + 2 * rise) * between(30, 42) / fov + w
		printf "camera c%d pos=%g,%g,%g look=%g,%g,%g fov=%g x-roll=%g\n", i, far * sin(turn + i * step),
			between(0, 1) < 0.7 ? 1.7 : far * between(0.2, 1), far * cos(turn + i * step),
			between(-2, 2), 0.5 * h + between(0, 3), between(-2, 2), fov,
			between(0, 1) < 0.9 ? between(-5, 5) : 90
	}
}
