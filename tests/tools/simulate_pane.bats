#!/usr/bin/env bats
# Panes: their cracks against the clock, and their shards against area and momentum.
# shellcheck disable=SC2016 # the dollars are awk's

load support
load scene_support
load physics_support

SMALL='spokes=6 rings=3'

# What the awk programs below share: the numbers of a key in the present record.
KEYS='function numbers(key, into,  i) {
	for (i = 3; i <= NF; i++)
		if (index($i, key "=") == 1)
			return split(substr($i, length(key) + 2), into, ",")
	return 0
}'

shards() {
	awk '$1 == "mesh" && $2 ~ /\/shard[0-9]+$/ { n++ } END { print n + 0 }'
}

# The area of the shards' outlines, which are their vertices at z = 0, and of what remains.
area() {
	awk "$KEYS"'
	$1 == "mesh" {
		n = numbers("vertices", v) / 3
		for (i = 0; i < n; i += 3)
			sum += (v[i + 1] * v[(i + 3) % n + 2] - v[i + 2] * v[(i + 3) % n + 1]) / 2
	}
	/ remains=/ {
		left = 0
		for (i = numbers("remains", v) - 6; i >= 0; i -= 6)
			left += ((v[i + 3] - v[i + 1]) * (v[i + 6] - v[i + 2]) - (v[i + 4] - v[i + 2]) * (v[i + 5] - v[i + 1])) / 2
	}
	END { print sum + left }'
}

# front X Y: how far from there the last cracks reach.
front() {
	awk -v x="$1" -v y="$2" "$KEYS"'
	/ cracks=/ {
		for (i = numbers("cracks", v) - 2; i >= 0; i -= 2)
			if ((d = sqrt((v[i + 1] - x) ^ 2 + (v[i + 2] - y) ^ 2)) > far)
				far = d
	}
	END { print far + 0 }'
}

# thrown SPEED KEYS...: a ball of 1 kg that meets a pane at 0.1,0.2 after 0.4 m.
thrown() {
	space "pane p $SMALL ${*:2}" 'sphere b radius=0.05 pos=0.1,0.2,0.4525' "body b mass=1 velocity=0,0,-$1"
}

@test "shards and teeth add up to the pane, in any unit and scale" {
	near "$(space "pane p size=2,1.5 when=0 $SMALL" | simulate --frames 20 --plain | area)" 3 1e-5
	space "pane p size=2,1.5 when=0 teeth=1 $SMALL" | simulate --frames 20 --plain >s
	near "$(area <s)" 3 1e-5
	grep ' remains=[-0-9]' s
	near "$(scene 'world unit=0.01 up=z' "pane p size=100,50 scale=2,-1,1 when=0 $SMALL" |
		simulate --frames 20 --plain | area)" 10000 0.1
}

@test "shards start where they were in the pane, and with nothing to move them stay there" {
	space "pane p pos=0,0,2 when=0 burst=0 speed=1000 delay=0 $SMALL" | simulate --frames 12 --plain >s
	(($(shards <s) > 20))
	near "$(awk "$KEYS"'$1 == "mesh" { numbers("pos", p) } $1 == "body" { numbers("mass", m); x += m[1] * p[1]; y += m[1] * p[2]; z += m[1] * p[3]; all += m[1] }
		END { print all, x / all, y / all, z / all }' s)" '12.5 0 0 2' 1e-5
	near "$(probe s | awk '$3 ~ /shard/ { if (!($3 in x)) { x[$3] = $4; y[$3] = $5 } d = ($4 - x[$3]) ^ 2 + ($5 - y[$3]) ^ 2 + ($6 - 2) ^ 2; if (d > most) most = d }
		END { print sqrt(most) }')" 0 1e-4
}

@test "the front of the cracks moves at its speed from its time, and the speed can be keyed" {
	space 'pane p size=4 when=0.1 impact=0.5,-0.3 speed=2 shatter=0' >s
	near "$(simulate --fps 10 --frames 2 --plain s | front 0.5 -0.3)" 0 0
	near "$(simulate --fps 10 --frames 4 --plain s | front 0.5 -0.3)" 0.4 0.004
	near "$(simulate --fps 50 --frames 31 --plain s | front 0.5 -0.3)" 1 0.01
	scene 'key p time=0 speed=2 interp=step' 'key p time=0.45 speed=0' >>s
	near "$(animate --fps 10 --frames 10 s | simulate --plain | front 0.5 -0.3)" 0.6 0.01
}

@test "a ball goes through, and it and the shards share its momentum" {
	local speed

	thrown 8 | simulate --fps 20 --frames 3 --plain >s
	speed=$(probe -n b s | awk '$1 == 1 { z = $6 } $1 == 2 { print (z - $6) * 20 }')
	near "$speed" 5 2.5
	thrown 8 delay=0 speed=100 | simulate --fps 10 --frames 2 --plain >s
	near "$(awk "$KEYS"'$1 == "body" && $2 != "b" { numbers("velocity", v); numbers("mass", m); sum -= m[1] * v[3] } END { print sum }' s)" \
		"$(calculate "8 - $speed")" 0.01
}

@test "it is broken where it is hit, at any speed and frame rate and from either side" {
	local fps speed

	for fps in 5 24 240; do
		for speed in 4 300; do
			near "$(thrown $speed | place b 0.4 $fps | awk '{ print ($3 < -0.2) }')" 1 0
		done
	done
	near "$(thrown 4 rot=0,180,0 | place b 0.4 | awk '{ print ($3 < -0.2) }')" 1 0
	near "$(thrown 4 shatter=0 speed=1 | simulate --fps 10 --frames 3 --plain | front 0.1 0.2)" 0.1 0.002
}

@test "a bullet makes a small hole in each of two panes, and keeps most of its speed" {
	space 'pane p' 'pane q pos=0,0,-0.03' 'sphere b radius=0.005 pos=0,0,1' 'body b mass=0.02 velocity=0,0,-400' >s
	near "$(place b 0.02 <s)" '0 0 -5' 1.5
}

@test "a gentle blow does nothing, and a weak one leaves it cracked but whole" {
	thrown 1 | simulate --frames 24 --plain >s
	near "$(front 0.1 0.2 <s) $(shards <s)" '0 0' 0
	thrown 2 | simulate --frames 24 --plain >s
	near "$(front 0.1 0.2 <s) $(shards <s)" '0.85 0' 0.1
	near "$(cells 6 -n b -r 23 s)" 0.0525 0.001
}

@test "it holds until shatter is keyed to 1" {
	space "pane p when=0 $SMALL" 'key p time=0 shatter=0' 'key p time=1 shatter=1' >s
	near "$(animate --frames 23 s | simulate | shards)" 0 0
	near "$(animate --frames 26 s | simulate --plain | area)" 1 1e-5
}

@test "a keyed hammer breaks it, and so does being carried into a post" {
	space "pane p $SMALL" 'box h size=0.1' 'key h time=0 pos=0,0,1 interp=linear' 'key h time=0.5 pos=0,0,-1' >s
	(($(animate s | simulate | shards) > 5))
	space 'node door' "pane p parent=door $SMALL" 'body door mass=30 velocity=0,0,3' 'sphere post radius=0.05 pos=0,0,0.5' >s
	(($(simulate --frames 12 s | shards) > 5))
}

@test "shards come to rest on the floor" {
	scene 'plane g' "pane p size=0.5 thickness=0.005 pos=0,0.4,0 when=0 $SMALL" | simulate --fps 10 --frames 31 >s
	near "$(probe -r 30 s | awk '$3 ~ /shard/ && ($5 < 0.001 || $5 > 0.06) { n++ } END { print n + 0 }')" 0 0
	near "$(cells 4-6 -r 29 s)" "$(cells 4-6 -r 30 s)" 5e-4
}

@test "seeds differ, threads do not, and a second pass changes nothing" {
	thrown 6 | simulate --frames 14 -j 1 >a
	thrown 6 | simulate --frames 14 -j 3 | cmp - a
	simulate a | cmp - a
	[[ $(thrown 6 seed=1 | simulate --frames 14 | grep '^mesh') != "$(grep '^mesh' a)" ]]
	[[ $(thrown 6 | simulate --frames 14 --seed 5 | grep '^mesh') != "$(grep '^mesh' a)" ]]
}

@test "shards have its material, and it may be dropped as it breaks" {
	space 'material glass transmission=1' 'node frame material=glass' "pane p parent=frame when=0 $SMALL" 'node latch parent=p' >s
	simulate --frames 20 s >out
	same "$(grep -c '^mesh .* material=glass.* uvs=' out)" "$(shards <out)"
	trace -s 16x16 -r 19 out -o last.png
	space 'pane p when=0' 'frame 0' 'end' 'frame 1' 'end' 'frame 2' 'drop p' 'end' 'frame 3' 'end' | simulate | probe >rows
}

@test "bad keys are errors" {
	rejects 'spokes' 'pane p spokes=1000'
	rejects 'speed' 'pane p speed=-1'
	rejects 'thickness' 'pane p thickness=0'
	rejects 'impact=0.6,0 is off it' 'pane p impact=0.6,0'
	rejects 'for each crack' 'pane p cracks=1,2,3'
	rejects 'cannot be a body' 'pane p' 'body p mass=1'
}

@test "a pane that is too small to break is refused" {
	refuses 1 'too small to break' simulate < <(scene 'world unit=0.001' 'pane p when=0')
}
