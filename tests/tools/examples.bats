#!/usr/bin/env bats
# The examples that the project ships.

load support

@test "walk.bvh is what walk.awk makes, within rounding" {
	awk -f "$EXAMPLES/walk.awk" >made.bvh
	diff <(grep -v '^[-0-9]' made.bvh) <(grep -v '^[-0-9]' "$EXAMPLES/walk.bvh")
	paste -d ' ' made.bvh "$EXAMPLES/walk.bvh" | awk '
		/nan|inf/ { exit 1 }
		/^[-0-9]/ {
			for (i = 1; i <= NF / 2; i++)
				if (($i - $(i + NF / 2)) ^ 2 > 0.011 ^ 2)
					exit 1
		}'
}

@test "the walker's toes are planted, and neither sink nor slide" {
	animate "$EXAMPLES/walk.bvh" | probe -n LeftToeBase -n RightToeBase | awk '
		function fault(what) { print "frame " $1 ": " $3 " " what; faults++ }
		NR == 1 { next }
		{ down = $5 < 2.52 }
		$5 < 2.48 { fault("sinks") }
		down && was_down[$3] && ($4 - x[$3]) ^ 2 + ($6 - z[$3]) ^ 2 > 0.06 ^ 2 { fault("slides") }
		{ was_down[$3] = down; x[$3] = $4; z[$3] = $6; planted += down }
		END { exit faults > 0 || planted < NR / 3 }'
}

@test "the ball lands on the drum" {
	near "$(animate "$EXAMPLES/ball.scene" | probe -n ball | tail -n 1 | cut -f 1,4-6)" \
		"24 1.1 0.5 0" 1e-6
}

@test "the glider ends where it began, and the child keeps up with the walker" {
	animate "$EXAMPLES/circuit.scene" | probe -n glider -n eye >rows
	near "$(tail -n 2 rows | cut -f 4-10)" "$(sed -n 2,3p rows | cut -f 4-10)" 1e-6
	animate "$EXAMPLES/stroll.scene" | probe -n walker/Hips -n pelvis >rows
	near "$(tail -n 2 rows | cut -f 6)" '8.3 8.3' 0.1
}

@test "the Cornell box's metamers match in RGB, on the left, and part under the lamp on the right" {
	"$EXAMPLES/cornell" -s 28x28 --samples 128
	colorconv --to srgb cornell.png >both.ppm
	for x in 11 39; do
		for y in 13 16; do
			pamcut $x $y 1 1 both.ppm | tail -c 3 | od -An -tu1
		done
	done | awk '{ redness[NR] = $1 - $2; print }
		END { exit (redness[2] - redness[1]) ^ 2 > 15 ^ 2 || redness[4] - redness[3] < 40 }'
}

@test "the lamp's beam stays on the ball" {
	animate "$EXAMPLES/lamp.scene" | ik --strict | probe -n ball -n neck -n bulb | awk '
		{ x[$3] = $4; y[$3] = $5; z[$3] = $6 }
		function apart(a, b) { return sqrt((x[a] - x[b]) ^ 2 + (y[a] - y[b]) ^ 2 + (z[a] - z[b]) ^ 2) }
		NR > 1 && NR % 3 == 1 && apart("neck", "bulb") + apart("bulb", "ball") - apart("neck", "ball") > 1e-7 { exit 1 }'
}

@test "the swaying figure's feet stay planted, and its poles are not taken for bones" {
	animate "$EXAMPLES/sway.scene" | ik --strict >s
	near "$(probe -n toe.L -r 60 s | tail -n 1 | cut -f 4-6)" "$(probe -n toe.L -r 0 s | tail -n 1 | cut -f 4-6)" 1e-4
	stage s >staged
	run -1 grep -E 'parent=aside|joints=[^ ]*aside' staged
}

@test "blocks reach the foot of the stairs, the pack is broken on the table, and the wall stands until it is hit" {
	simulate "$EXAMPLES/stairs.scene" | probe -r 134 | awk '$3 ~ /^toy[0-9]/ && $5 < 0.3 { down++ } END { exit down < 4 }'
	animate "$EXAMPLES/snooker.scene" | simulate | probe -r 209 | awk '
		$3 ~ /^red/ { spread += ($4 - 1.07) ^ 2 + $6 ^ 2; off += $4 ^ 2 > 1.79 ^ 2 || $6 ^ 2 > 0.89 ^ 2 || ($5 - 0.02625) ^ 2 > 1e-6 }
		END { exit off > 0 || spread / 15 < 0.3 ^ 2 }'
	animate "$EXAMPLES/cannon.scene" | simulate | probe -n b65 -r 30:134:104 | awk 'NR == 2 && $5 < 2.27 || NR == 3 && $5 > 2 { exit 1 }'
}

@test "the flag flies out while the crates drop, and the cape stays on the walker's back" {
	simulate --frames 46 "$EXAMPLES/flag.scene" >s
	probe --vertices -n flag -r 45 s | awk 'NR > 1 { x += $4; y += $5; n++ } END { exit x / n < -0.2 || y / n < 2.3 }'
	near "$(probe -n crate1 -r 45 s | tail -n 1 | cut -f 4-6)" '0.6 0.21 1' 0.3
	animate --frames 21 "$EXAMPLES/cape.scene" | stage | simulate >s
	probe --vertices -n cape -r 20 s | awk -v hips="$(probe -n walker/Hips -r 20 s | tail -n 1 | cut -f 6)" '
		NR > 1 { z += $6; n++ } END { exit z / n > hips || z / n < hips - 0.6 }'
}

@test "the examples of particles, flocks and matter run and draw with no warning, and move" {
	local name

	for name in fireworks fire fountain flock herd clay agglomerate marionette laundry; do
		animate --frames 3 "$EXAMPLES/$name.scene" | simulate 2>>log | trace -s 32x18 -o "$name%d.ppm" 2>>log
		run -1 cmp -s "${name}0.ppm" "${name}2.ppm"
	done
	[[ ! -s log ]]
}

@test "the pin screen's scripts make their pictures, and the physical screen shows more than the geometric" {
	"$EXAMPLES/pins/figure5" -s 60x60 --pins 30x34
	pngtopnm figure5.png >three.pgm
	(($(pamcut 120 0 60 60 three.pgm | pamsumm -sum -brief) > $(pamcut 0 0 60 60 three.pgm | pamsumm -sum -brief)))
	"$EXAMPLES/pins/portrait" three.pgm
	[[ $(pngtopnm portrait.png | pamfile) == *'180 by 60'* ]]
	"$EXAMPLES/pins/dancer" "$EXAMPLES/walk.bvh" -s 64x36 -r 0:3
	[[ $(movie dancer.mp4 | pamfile -count) == *'4 images' ]]
}
