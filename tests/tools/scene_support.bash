# What the tests that drive probe with typed scenes share.
# shellcheck shell=bash

# scene RECORD...: prints one record a line.
scene() {
	printf '%s\n' "$@"
}

# cells FIELDS ARGUMENT...: those columns of probe's rows, as one line of words.
cells() {
	{ probe -q "${@:2}" || echo $'\nfailed'; } | tail -n +2 | cut -f "$1" | tr '\t' '\n' | paste -sd ' '
}

# same ACTUAL EXPECTED
same() {
	echo "comparing \"$1\" with \"$2\""
	[[ $1 == "$2" ]]
}

# rejects WORDS RECORD...: probe fails on this scene, bad.scene, with one line holding WORDS.
rejects() {
	scene "${@:2}" >bad.scene
	refuses 1 "$1" probe -q bad.scene
}

# clip COUNT: a sealed stream in which node a is at x = the frame's number.
clip() {
	awk -v count="$1" 'BEGIN {
		print "pegbar 1 sealed=1\nnode a"
		for (i = 0; i < count; i++)
			print "frame " i "\nset a pos=" i ",0,0\nend"
		print "done"
	}'
}

# volume RECORD...: what the triangles enclose, by the divergence theorem.
volume() {
	scene "$@" | sceneconv -q --format obj | awk '
		$1 == "v" { n++; x[n] = $2; y[n] = $3; z[n] = $4 }
		$1 == "f" {
			a = $2 + 0; b = $3 + 0; c = $4 + 0
			sum += x[a] * (y[b] * z[c] - z[b] * y[c]) + y[a] * (z[b] * x[c] - x[b] * z[c])
			sum += z[a] * (x[b] * y[c] - y[b] * x[c])
		}
		END { print sum / 6 }'
}

# chain COUNT: nodes n0 to nCOUNT, each a step along x from its parent, the deepest first.
chain() {
	awk -v i="$1" 'BEGIN { for (; i > 0; i--) print "node n" i " parent=n" i - 1 " pos=1,0,0" }'
	echo 'node n0'
}
