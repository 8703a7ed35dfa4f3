#!/usr/bin/env bats
# Flocks and herds, judged by what their members do.
# shellcheck disable=SC2016 # the dollars are awk's

load support
load scene_support

# Members are half a metre long, so fliers keep a metre apart at 6 m/s.
BIRDS='flock f radius=0.25 velocities=""'
SHEEP='flock f of=model ground=1 velocities=""'
MODEL='box model size=0.5 visible=0'

# rows FRAMES RECORD...: a line for each member of flock f in each frame, with the columns
# frame, member, place (3 to 5), velocity (6 to 8), and where its +z (9 to 11) and +y (12 to 14) point.
rows() {
	scene "clip fps=20 frames=$1" "${@:2}" | animate | simulate --plain | awk '
		$2 == "f" { for (i = 3; i <= NF; i++) if (split($i, pair, "=") == 2) has[pair[1]] = pair[2] }
		$1 == "frame" { frame = $2 }
		$1 == "end" {
			count = split(has["points"], p, ",") / 3
			split(has["velocities"], v, ","); split(has["turns"], q, ",")
			for (i = 0; i < count; i++) {
				w = q[4 * i + 1]; x = q[4 * i + 2]; y = q[4 * i + 3]; z = q[4 * i + 4]
				print frame, i, p[3 * i + 1], p[3 * i + 2], p[3 * i + 3], v[3 * i + 1], v[3 * i + 2], v[3 * i + 3],
					2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y),
					2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)
			}
		}'
}

# tally least|most|mean FORMULA [CONDITION]: over the rows that are read, of which there must be some.
tally() {
	awk -v wanted="$1" 'function norm(x, y, z) { return sqrt(x * x + y * y + z * z) }
		function abs(x) { return x < 0 ? -x : x }
		function max(a, b) { return a > b ? a : b }
		'"${3-1}"' { it = '"$2"'; sum += it
			if (!count++ || (wanted == "least" ? it < best : it > best)) best = it }
		END { print !count ? "none" : wanted == "mean" ? sum / count : best }'
}

# below NUMBER...: each is less than the next.
below() {
	echo "rising: $*"
	awk 'BEGIN { for (i = 1; i < ARGC; i++)
		if (ARGV[i] !~ /^[-+.0-9e]+$/ || (i > 1 && !(ARGV[i - 1] + 0 < ARGV[i] + 0))) exit 1 }' "$@"
}

# The length of the mean heading in the last frame.
polarisation() {
	awk '$2 == 0 { x = y = z = 0 } { x += $9; y += $10; z += $11 }
		END { print sqrt(x * x + y * y + z * z) / ($2 + 1) }'
}

# For each member in the last frame, the distance to the nearest other.
gaps() {
	awk '{ x[$2] = $3; y[$2] = $4; z[$2] = $5 } END {
		for (i in x) {
			least = 1e30
			for (j in x)
				if (i != j && (d = (x[i] - x[j]) ^ 2 + (y[i] - y[j]) ^ 2 + (z[i] - z[j]) ^ 2) < least) least = d
			print sqrt(least)
		} }'
}

@test "polarisation rises with alignment" {
	local alignment found=()

	for alignment in 0 0.1 1; do
		found+=("$(rows 120 "$BIRDS count=60 alignment=$alignment range=0 cohesion=2" | polarisation)")
	done
	below "${found[@]}"
	below 0.9 "${found[2]}"
}

@test "the least distance rises with separation, and at ease they make neither a lattice nor a ball" {
	local separation found=()

	for separation in 0 0.2 3; do
		found+=("$(rows 100 "$BIRDS separation=$separation" | gaps | tally least '$1')")
	done
	below "${found[@]}"
	rows 200 "$BIRDS" | gaps >found
	below 0.4 "$(tally least '$1' <found)"
	near "$(tally mean '$1' <found)" 1 0.3
	below 0.05 "$(tally mean 'abs($1 - '"$(tally mean '$1' <found)"')' <found)"
}

@test "cohesion gathers those that are in sight, and kin" {
	local pair='points=-2,0,0,2,0,0 velocities=0,0,6,0,0,6 radius=0.25 wander=0 range=0'

	below "$(rows 80 "flock f $pair" | gaps | tally most '$1')" 2
	below 3.9 "$(rows 80 "flock f $pair cohesion=0" | gaps | tally most '$1')"
	below 3.9 "$(rows 80 "flock f $pair sight=3.5" | gaps | tally most '$1')"
	pair='velocities=0,0,6 radius=0.25 wander=0 range=0'
	near "$(rows 80 "flock f $pair points=0,0,0" "flock g $pair points=4,0,0" | tally most '$3')" 0 0
	below 1 "$(rows 80 "flock f $pair points=0,0,0" "flock g $pair points=4,0,0 kin=f" | tally most '$3')"
}

@test "speed and acceleration keep their limits, and members face their way" {
	rows 100 "$BIRDS count=30 speeds=4,7 agility=9 wander=5 predators=p" 'node p pos=0,0,6' >found
	below 3.999 "$(tally least 'norm($6, $7, $8)' <found)" 6.5 "$(tally most 'norm($6, $7, $8)' <found)" 7.001
	below 0.99999 "$(tally least '($6 * $9 + $7 * $10 + $8 * $11) / norm($6, $7, $8)' <found)"
	awk '$1 { print $6 - u[$2], $7 - v[$2], $8 - w[$2], $3 - x[$2] - ($6 + u[$2]) / 40 }
		{ x[$2] = $3; u[$2] = $6; v[$2] = $7; w[$2] = $8 }' found >changes
	below 7 "$(tally most '20 * norm($1, $2, $3)' <changes)" 9.1
	below "$(tally most 'abs($4)' <changes)" 0.005
}

@test "a flier banks as an aeroplane must" {
	# It circles a goal that it cannot turn tightly enough to reach.
	rows 200 'node g pos=3,0,0' "$BIRDS points=0,0,0 goal=g speeds=6 agility=6 pull=10 wander=0" |
		awk '$1 > 20 { across = $6 * w - $8 * u; side = ($12 * $8 - $14 * $6) / 6
			print side / $13, 20 * across / 6 / 9.81 } { u = $6; w = $8 }' >found
	near "$(tally mean '$1' <found)" "$(tally mean '$2' <found)" 0.03
	below 0.4 "$(tally mean 'abs($1)' <found)"
	near "$(rows 40 "$BIRDS count=5 bank=0" | tally most 'abs($12 * $8 - $14 * $6)')" 0 1e-4
}

@test "they stay at home, reach a goal, and keep up with one that moves" {
	rows 300 "$BIRDS count=20 range=20" >found
	below 10 "$(tally most 'norm($3, 0, $5)' <found)" 25
	below "$(tally most 'abs($4)' <found)" 15
	below "$(rows 240 "$BIRDS count=20 goal=g" 'node g pos=30,10,-20' | tally mean 'norm($3 - 30, $4 - 10, $5 + 20)' '$1 > 180')" 15
	below "$(rows 201 "$BIRDS count=20 goal=g" 'node g' 'drive g pos=8*t,0,0' | tally most 'norm($3 - 80, $4, $5)' '$1 == 200')" 15
	below "$(rows 400 "$MODEL" "$SHEEP count=10 speed=1 goal=g" 'node g pos=10,5,0' | tally most 'norm($3 - 10, $4, $5)' '$1 == 399')" 4
}

@test "they flee a node, a flock and a given cloud, but not what is hidden" {
	local birds="$BIRDS count=60 range=0 wander=0 predators=p" predator

	for predator in 'node p pos=0,0,12' 'flock p points=0,0,12 speed=1e-6' 'flock p points=0,0,12 simulated=1'; do
		below 1.5 "$(rows 70 "$birds" "$predator" | tally least 'norm($3, $4, $5 - 12)')"
	done
	below "$(rows 70 "$birds" 'node p pos=0,0,12 visible=0' | tally least 'norm($3, $4, $5 - 12)')" 1
}

@test "they turn before an obstacle, and even the clumsy never enter one" {
	local birds="$BIRDS count=40 goal=g" tower='cylinder t pos=0,0,12 radius=2 length=100'

	rows 120 "$birds" "$tower" 'node g pos=0,0,100' >found
	below 2.3 "$(tally least 'norm($3, 0, $5 - 12)' <found)"
	below 16 "$(tally least '$5' '$1 == 119' <found)"
	near "$(rows 80 "$birds agility=0.1" "$tower" 'node g' | tally least 'norm($3, 0, $5 - 12)')" 2.25 0.005
	near "$(rows 40 "$birds agility=0.1 speed=300" 'node g' \
		'mesh m vertices=-999,-999,9,999,-999,9,0,999,9 faces=0,1,2' | tally most '$5')" 8.75 0.005
	below 2.24 "$(rows 40 "$birds" 'node g' 'sphere s radius=2' 'drive s pos=0,0,30*t-10' |
		tally least 'norm($3, $4, $5 + 10 - 1.5 * $1)')"
	below 0.249 "$(rows 60 "$birds" 'plane p' 'node g pos=0,-50,0' | tally least '$4')"
}

@test "the wind carries fliers by their drift" {
	local lone="$BIRDS points=0,0,0 range=0 wander=0"

	near "$(rows 60 "$lone drift=0.5" 'wind w velocity=0,8,0' | tally mean '$7 - $10 * 6' '$1 == 59')" 4 0.1
	near "$(rows 20 "$MODEL" "$SHEEP count=3 graze=1 size=4" 'wind w velocity=30,0,0' | tally most 'abs($6)')" 0 0.5
}

@test "a herd stands square on a slope and on a mesh, and keeps from walls and brinks" {
	rows 60 "$MODEL" "$SHEEP count=20" 'plane p rot=0,0,30' >found
	near "$(tally most 'abs($4 * 0.8660254 - $3 * 0.5)' <found)" 0 1e-4
	near "$(tally least '$13 * 0.8660254 - $12 * 0.5' <found)" 1 1e-4
	rows 300 "$MODEL" "$SHEEP count=20 range=0 graze=0 speed=2" 'cylinder t pos=2,0,1 length=9' \
		'mesh roof vertices=-5,0,-5,-5,0,5,0,1,-5,0,1,5,5,0,-5,5,0,5 faces=0,1,2,2,1,3,2,3,4,4,3,5' >found
	near "$(tally most 'abs($4 - 1 + abs($3) / 5)' <found)" 0 1e-4
	below "$(tally most 'max(abs($3), abs($5))' <found)" 5.001
	below 0.68 "$(tally least 'norm($3 - 2, 0, $5 - 1)' <found)"
	below 1 "$(tally mean 'norm($6, $7, $8)' '$1 > 200' <found)"
}

@test "walkers stop to graze, bolt from a predator, and ride on moving ground" {
	below 0.15 "$(rows 300 "$MODEL" "$SHEEP count=20" | tally mean '(norm($6, $7, $8) == 0)')" 0.55
	below 0.1 "$(rows 100 "$MODEL" "$SHEEP count=20 graze=0" | tally mean 'norm($6, $7, $8)')"
	below 1.5 "$(rows 30 "$MODEL" "$SHEEP count=5 graze=1 predators=p" 'node p' | tally most 'norm($6, $7, $8)')"
	near "$(rows 41 "$MODEL" "$SHEEP points=0,1,0 graze=1 range=0" 'box raft size=4,1,4' 'drive raft pos=t,t/2,0' |
		tail -n 1 | cut -d ' ' -f 3-5)" '2 1.5 0' 0.01
}

@test "the unit, the up axis and the node's own place change nothing in the world" {
	local lone='wander=0 range=0 goal=g velocities=""' metres

	metres=$(rows 30 "flock f $lone radius=0.25 points=0,0,0" 'node g pos=9,0,0' | tail -n 1 | cut -d ' ' -f 3-14)
	near "$(rows 30 'world unit=0.01' "flock f $lone radius=25 points=0,0,0" 'node g pos=900,0,0' | tail -n 1 |
		awk '{ for (i = 3; i <= 14; i++) print $i / (i < 9 ? 100 : 1) }')" "$metres" 1e-3
	near "$(rows 30 "flock f $lone radius=0.125 points=-1,0,0 pos=2,0,0 scale=2" 'node g pos=9,0,0' | tail -n 1 |
		awk '{ $3 += 1; for (i = 3; i <= 14; i++) print $i * (i < 9 ? 2 : 1) }')" "$metres" 1e-3
	rows 20 'world up=z' 'plane p rot=90,0,0' "$MODEL" "$SHEEP count=9 graze=0" >found
	near "$(tally most 'abs($5) + abs($11 - 1)' <found)" 0 1e-5
	near "$(tally most 'abs(($6 * $12 + $7 * $13) / norm($6, $7, $8) + 1)' <found)" 0 1e-5
}

@test "a count and points that change take effect" {
	rows 21 "$BIRDS count=0" 'key f time=0 count=0 interp=linear' 'key f time=0.5 count=10 interp=linear' 'key f time=1 count=5' >found
	same "$(tally most '$2' '$1 == 10' <found) $(tally most '$2' '$1 == 20' <found)" '9 4'
	scene 'flock f points=0,0,0' 'frame 0' end 'frame 1' 'set f points=50,60,70' end 'frame 2' end | simulate >found
	near "$(sed -n 's/^set f .*points=\([^ ]*\).*/\1/p' found | tail -n 1 | tr , ' ')" '50 60 70' 0.1
}

@test "the bytes are the same on any threads, and the vector levels agree" {
	local level wanted

	scene "$BIRDS count=1500 size=3 predators=g" 'flock g count=600 ground=1 pos=0,-3,0' 'plane p pos=0,-3,0' \
		'wind w velocity=1,0,0 turbulence=1' >s
	cmp <(simulate -j 1 --frames 6 s) <(simulate -j 5 --frames 6 s)
	wanted=$(rows 10 "$BIRDS count=50" | tail -n 50)
	for level in baseline avx2; do
		near "$(PEGBAR_SIMD=$level rows 10 "$BIRDS count=50" | tail -n 50)" "$wanted" 1e-3
	done
}

@test "absurd flocks stay finite, and wrong ones are refused" {
	local keys

	for keys in size=0 'spacing=1e-9 agility=1e12' 'sight=1e12 speed=1e-9' 'radius=0 scale=0' 'goal=f predators=f kin=f' \
		'ground=1 size=0 speeds=0,1e6 fear=1e12'; do
		scene 'plane p' "flock f count=50 $keys" | simulate --frames 5 --plain >found
		run ! grep -ciE 'nan|inf' found
	done
	rejects 'from 0 to 1000000' 'flock f count=2000000'
	rejects 'must be the least' 'flock f speeds=3,1'
	rejects 'is not a flock' 'node n' 'flock f kin=n'
	rejects 'has kin itself' 'flock a' 'flock b kin=a' 'flock c kin=b'
}
