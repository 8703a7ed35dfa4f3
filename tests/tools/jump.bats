#!/usr/bin/env bats
# Jumps, judged by what probe sees of them.

load support

# hopper RECORD...: three boxes, of 0.6, 0.5 and 1.5 kg, that hinge about x.
hopper() {
	printf '%s\n' 'node figure' 'box foot parent=figure size=0.1,0.04,0.3 pos=0,0.02,0' \
		'joint ankle parent=figure type=hinge pos=0,0.06,0 angle=-35 min=-75 max=50' \
		'box shin parent=ankle size=0.05,0.25,0.04 pos=0,0.125,0' \
		'joint knee parent=ankle type=hinge pos=0,0.25,0 angle=80 min=5 max=150' \
		'box trunk parent=knee size=0.08,0.4,0.06 pos=0,0.2,0' \
		'body foot density=500 friction=0.9' 'body knee mass=1.5' "$@"
}

# last NAME FILE: where this node ends, and how it is turned.
last() {
	probe -n "$1" "$2" | tail -n 1 | cut -f 4-10
}

# momenta FILE: for each frame but the first and last, the time, the lowest corner of the foot, the
# centre of mass's acceleration along y and z, and the angular momentum about it.
momenta() {
	probe -n foot -n shin -n trunk "$1" | awk '
		BEGIN {
			split("0.6 0.5 1.5", m); split("0.04 0.25 0.4", high); split("0.3 0.04 0.06", deep)
			part["foot"] = 1; part["shin"] = 2; part["trunk"] = 3
		}
		NR > 1 {
			n = $1; i = part[$3]; t[n] = $2; y[n, i] = $5; z[n, i] = $6; a[n, i] = 2 * atan2($8, $7)
			cy[n] += m[i] * $5 / 2.6; cz[n] += m[i] * $6 / 2.6
		}
		END {
			h = t[n] / n
			for (f = 1; f < n; f++) {
				spin = 0
				for (i = 1; i <= 3; i++) {
					own = (high[i] ^ 2 + deep[i] ^ 2) / 12 * (a[f + 1, i] - a[f - 1, i])
					orbit = (y[f, i] - cy[f]) * (z[f + 1, i] - z[f - 1, i]) - (z[f, i] - cz[f]) * (y[f + 1, i] - y[f - 1, i])
					spin += m[i] * (own + orbit) / (2 * h)
				}
				print t[f], y[f, 1] - 0.02 * cos(a[f, 1]) - 0.15 * sqrt(sin(a[f, 1]) ^ 2),
					(cy[f + 1] - 2 * cy[f] + cy[f - 1]) / h ^ 2, (cz[f + 1] - 2 * cz[f] + cz[f - 1]) / h ^ 2, spin
			}
		}'
}

@test "in the air it falls freely and keeps its angular momentum, and the ground only pushes" {
	hopper 'world gravity=6' 'jump j figure=figure to=0,0,0.5 flight=0.5' | simulate --fps 200 >s
	momenta s | awk '
		function fault(what) { print what ": " $0; faults++ }
		$2 < -1e-5 { fault("sinks") }
		$4 ^ 2 > (0.9 * ($3 + 6) + 0.02) ^ 2 || $3 < -6.02 { fault("slips or is pulled") }
		$2 > 1e-6 { aloft++ }
		$2 > 0.02 && ($3 + 6) ^ 2 + $4 ^ 2 > 0.002 ^ 2 { fault("leaves its parabola") }
		$2 > 0.02 && !flying++ { spin = $5 }
		$2 > 0.02 && ($5 - spin) ^ 2 > 0.002 ^ 2 { fault("changes its spin") }
		END { print aloft; exit faults > 0 || flying < 50 || aloft < 90 || aloft > 100 }'
	near "$(last figure s)" '0 0 0.5 1 0 0 0' 1e-9
	probe -n trunk s | cut -f 4-10 >poses
	near "$(tail -n 3 poses | awk 'NR == 1 { $3 -= 0.5; print }')" "$(sed -n 2p poses)" 1e-4
	near "$(sed -n 3p poses)" "$(sed -n 2p poses)" 1e-4
}

@test "any rate samples the same motion, and a second pass leaves it alone" {
	hopper 'jump j figure=figure to=0,0,0.4 start=0.13' >in
	simulate --fps 10 --frames 18 in >slow
	near "$(simulate --fps 30 --frames 52 in | probe -n trunk -r 0:51:3 | tail -n +2 | cut -f 4-10)" \
		"$(probe -n trunk slow | tail -n +2 | cut -f 4-10)" 1e-8
	simulate --fps 10 --frames 18 in | cmp - slow
	diff <(simulate slow | probe) <(probe slow)
	[[ $(grep -cE '^[a-z]+ (foot|knee|j) .*simulated=1' slow) == 3 ]]
}

@test "it is the same jump in centimetres with z up, and under a turned and mirrored parent" {
	hopper 'jump j figure=figure to=0,0.05,0.4' | simulate | probe -n trunk | tail -n +2 >plain
	hopper 'world unit=0.01 up=z' 'node stage rot=90,0,0 scale=-100,100,100' 'set figure parent=stage' \
		'jump j figure=figure to=0,0.05,0.4' | simulate | probe -n trunk >other
	near "$(awk 'NR > 1 { print $4, $6 / 100, -$5 / 100 }' other)" "$(cut -f 4-6 plain)" 1e-3
}

@test "jumps follow one another, from where the input left the figure, and it turns to its goal" {
	hopper 'clip frames=96' 'key figure time=0 pos=1,0,0' 'key figure time=0.25 pos=0,0,0' \
		'jump a figure=figure to=0,-0.1,0.4 start=0.5 duration=1.5' \
		'jump b figure=figure to=0.3,-0.1,0.7' | animate | simulate --fps 12 >s
	near "$(probe -n figure -r 6:24:18 s | tail -n 2 | cut -f 4-7)" '0 0 0 1  0 -0.1 0.4 1' 1e-9
	near "$(last figure s)" '0.3 -0.1 0.7 0.92388 0 0.38268 0' 1e-5
	grep '^jump b .*start=2 ' s
}

@test "the whole foot clears a hurdle" {
	hopper 'jump j figure=figure to=0,0,0.8 clear=0.25' 'node heel parent=figure pos=0,0,-0.15' \
		'node toe parent=figure pos=0,0,0.15' | simulate --fps 200 | probe -n heel -n toe | awk '
		$3 == "heel" { y = $5; z = $6 }
		$3 == "toe" && z < 0.4 && $6 > 0.4 { over++; low += y < 0.245 || $5 < 0.245 }
		END { exit over < 10 || low > 0 }'
}

@test "the lamp with the heavy base crouches deeper, and both land on the book" {
	simulate "$EXAMPLES/jump.scene" >s
	near "$(last sprite s | cut -f 1-3) $(last lump s | cut -f 1-3)" '-0.3 0.08 0 0.3 0.08 0' 1e-9
	probe -n sprite.neck -n lump.neck -r 0:24 s | awk '
		$1 == "0" { rest = $5 }
		NR > 1 && rest - $5 > dip[$3] { dip[$3] = rest - $5 }
		END { exit !(dip["sprite.neck"] > 0.04 && dip["lump.neck"] > 1.5 * dip["sprite.neck"]) }'
}

# fails WORDS RECORD...: the hopper, with these records, cannot make its jump.
fails() {
	hopper 'jump j figure=figure to=0,0,0.5' "${@:2}" >in
	refuses 1 "$1" simulate in
}

@test "what cannot jump is refused by name" {
	fails 'jump "j": its figure has no hinge' 'set ankle type=fixed' 'set knee type=ball'
	fails '"ankle" and "knee" are not parallel' 'set knee axis=1,0,0.2 rot=35,0,0'
	fails '"ankle" is not level' 'set ankle axis=0,1,0'
	fails '"knee" is a mimic' 'set knee mimic=ankle'
	fails '"knee" is under an uneven scale' 'set ankle scale=1,2,1'
	fails 'the body "knee" needs a mass or density above 0' 'body knee mass=0'
	fails 'the body "shin" needs a mass or density above 0' 'body shin density=-1'
	fails 'the body "knee" has a mass, but no solid shape' 'set trunk visible=0'
	fails 'has no foot' 'set foot visible=0'
	fails 'would topple' 'set ankle angle=40'
	fails '"knee" reaches below the foot' 'set knee angle=150' 'set trunk pos=0,0.8,0'
	fails 'take away its watch=' 'node star pos=0,0,9' 'set figure watch=star'
	fails 'gravity is above 0' 'world gravity=0'
	fails 'flight must be less than its duration' 'set j flight=1 duration=1'
	fails 'times as long or high as its figure' 'set j to=0,0,1e9'
	fails 'jump "k": it overlaps "j"' 'jump k figure=figure to=0,0,1 start=0.5'
}

@test "a jump that is beyond the figure is refused" {
	fails 'jump "j": no way was found' 'body foot friction=0'
	fails 'jump "j": no way was found' 'set knee motor=0 torque=0.5'
}

@test "it jumps straight to one side though it cannot jump backward, and goes limp afterward" {
	animate <<-EOF | simulate >s
		clip fps=10 frames=35
		plane g
		box f size=0.25,0.04,0.3 pos=0,0.02,0
		joint h parent=f pos=0,0.05,0 type=hinge min=-65 max=40 angle=-30
		capsule thigh parent=h radius=0.02 length=0.26 pos=0,0.13,0
		joint k parent=h pos=0,0.26,0 type=hinge min=8 max=118 angle=65
		capsule shin parent=k radius=0.02 length=0.24 pos=0,0.12,0
		joint n parent=k pos=0,0.24,0 type=hinge min=-80 max=-5 angle=-15
		sphere head parent=n radius=0.06 pos=0,0,0.05
		body f mass=0.3
		jump a figure=f to=0.5,0.02,0
		body h ragdoll=1 dynamic=0
		key h time=0 dynamic=0
		key h time=2 dynamic=1
	EOF
	near "$(last f s | cut -f 1-3)" '0.5 0.02 0' 1e-6
	near "$(last head s | cut -f 2)" 0.06 0.002
}
