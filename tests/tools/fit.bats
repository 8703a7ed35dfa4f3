#!/usr/bin/env bats
# ik --fit. The truth is forward kinematics: of the clip that the points were taken from.
# shellcheck disable=SC2016,SC2154 # awk's dollars; bats sets stderr

load support

WALK=$EXAMPLES/walk.bvh

# places [FILE]: frame, name, x, y and z of every node in the first two seconds.
places() {
	animate -q --frames 60 "$@" | probe | cut -f 1,3-6
}

# spoil PROGRAM: runs awk on the rows of places, where noise() has a standard deviation of 1.
spoil() {
	awk -F '\t' -v OFS='\t' '
		function chance() { return (seed = (seed + 1) * 16807 % 2147483647) / 2147483647 }
		function noise() { return 2 * (chance() + chance() + chance()) - 3 }
		NR == 1 { print; next }
		'"$1"'
		{ print }'
}

# errors TRUTH [PATTERN]: the mean and the worst distance of the places that arrive from the truth.
errors() {
	awk -F '\t' -v pattern="${2-.}" 'FNR == 1 { next }
		NR == FNR { x[$1, $2] = $3; y[$1, $2] = $4; z[$1, $2] = $5; next }
		($1, $2) in x && $1 " " $2 ~ pattern {
			d = sqrt(($3 - x[$1, $2]) ^ 2 + ($4 - y[$1, $2]) ^ 2 + ($5 - z[$1, $2]) ^ 2)
			sum += d; count++; worst = d > worst ? d : worst
		}
		END { if (count) print sum / count, worst + 0 }' "$1" -
}

# family: each node that arrives, with its parent.
family() {
	sed -n 's/^\(joint\|node\) \([^ ]*\) .*parent=\([^ ]*\).*/\2 \3/p' | sort
}

# cell NAME COLUMN: from the report.
cell() {
	awk -v name="$1" -v column="$2" '$1 == name { print $column }' report
}

fit() {
	sceneconv -q --fps 30 | ik --fit --report report "$@"
}

@test "loose points come back as the skeleton that made them, with rotations alone" {
	places "$WALK" >truth
	fit <truth >fitted
	sceneconv fitted -o out.bvh
	near "$(places out.bvh | errors truth)" '0 0' 0.01
	diff <(family <fitted) <(sceneconv "$WALK" | family)
	[[ $(grep -c Xposition out.bvh) == 1 && $(grep -c 'End Site' out.bvh) == 5 ]]
	[[ $(sed -n 1p report) == $'name\tmean\tworst\tmissing\tlength' ]]
	near "$(cell LeftLeg 3) $(cell LeftLeg 4) $(cell LeftLeg 5)" '0 0 0.425' 1e-4
	fit <truth | cmp - fitted
}

@test "a person without names rests in a T, and has hinges for knees" {
	places "$WALK" | spoil '{ $2 = "p" (NR - 2) % 26 }' | fit >fitted
	near "$(sed -n 's/^joint p\(7\|14\) .*pos=//p' fitted | tr , ' ' | sort -g)" '0 -42.5 0 30 0 0' 0.01
	# The knee bends well, always backward, about x alone.
	near "$(awk -F '[=,]' '/^set p14 / { most = $3 > most ? $3 : most; least = $3 < least ? $3 : least
		off = $4 ^ 2 + $5 ^ 2 > off ^ 2 ? sqrt($4 ^ 2 + $5 ^ 2) : off }
		END { print (most > 0.3), least + 0, off }' fitted)" '1 0 0' 0.03
}

@test "a limb that straightens and bends the other way does not spin" {
	animate >truth.scene <<-'EOF'
		clip fps=30 frames=60
		joint top
		joint elbow parent=top pos=0,-0.3,0 type=hinge axis=1,0,0
		node hand parent=elbow pos=0,-0.3,0
		drive top rot="20*sin(3*t),0,0"
		drive elbow angle="30+50*cos(4*t)"
	EOF
	ik --fit truth.scene >fitted
	near "$(places fitted | errors <(places truth.scene))" '0 0' 1e-4
	near "$(probe fitted | awk 'NR > 1 { off += $9 ^ 2 + $10 ^ 2 } END { print off }')" 0 1e-6
}

@test "bones that leave one place and move apart get a joint each" {
	animate >truth.scene <<-'EOF'
		clip fps=30 frames=60
		joint hub
		joint a parent=hub
		joint b parent=hub
		node one parent=a pos=1,0,0
		node two parent=b pos=0,1,0
		node three parent=hub pos=0,0,1
		drive hub pos="t,0,0" rot="0,40*t,0"
		drive a rot="0,50*sin(5*t),40*sin(3*t)"
		drive b rot="50*sin(4*t),0,40*sin(7*t)"
	EOF
	places truth.scene >truth
	fit <truth >fitted
	near "$(places fitted | errors truth)" '0 0' 1e-4
	grep -v $'\t[ab]\t' truth | fit >fitted
	near "$(places fitted | errors truth)" '0 0' 1e-4
	[[ $(grep -c '^joint .*_base parent=hub pos=0,0,0' fitted) == 2 ]]
}

@test "two figures have a root each, and a mark at the origin holds a lone one" {
	places "$WALK" >one
	spoil '{ print; $2 = "Other" $2; $3 += 150; $5 = -$5 }' <one >two
	fit <two >fitted
	near "$(places fitted | errors two)" '0 0' 0.01
	[[ $(awk '/^joint/ && !/parent=/ { printf "%s ", $2 }' fitted) == 'Hips OtherHips ' ]]
	spoil '$2 == "Hips" { print $1, "mark", 0, 0, 0 }' <one | fit >fitted
	near "$(places fitted | errors one)" '0 0' 0.01
	grep -q '^joint Hips parent=mark' fitted
}

@test "noise is lessened, even at the ends of the limbs" {
	places "$WALK" >truth
	spoil '{ $3 += noise(); $4 += noise(); $5 += noise() }' <truth >noisy
	near "$(errors truth <noisy | cut -d ' ' -f 1)" 1.6 0.1
	fit <noisy >fitted
	near "$(places fitted | errors truth | cut -d ' ' -f 1)" 0 0.9
	near "$(places fitted | errors truth _end | cut -d ' ' -f 1)" 0 1.1
}

@test "gaps are bridged on the skeleton: in the middle, at both ends, and as zeros" {
	places "$WALK" >truth
	spoil '$2 == "LeftLeg" && $1 >= 10 && $1 < 45 || $2 == "RightForeArm" && ($1 < 20 || $1 >= 50) {
			$3 = $4 = $5 = "NaN"
		}
		$2 == "RightLeg" && $1 >= 20 && $1 < 30 { $3 = $4 = $5 = 0 }' <truth >gappy
	near "$(sceneconv -q gappy | places | errors truth ' LeftLeg' | awk '{ print ($2 > 10) }')" 1 0
	near "$(fit <gappy | places | errors truth)" '0 0' 3
	near "$(cell LeftLeg 4) $(cell RightForeArm 4) $(cell RightLeg 4) $(cell Hips 4)" '35 30 10 0' 0
}

@test "a gap is not bridged across a cut" {
	ik --fit >fitted <<-'EOF'
		node a
		node b pos=1,0,0
		frame 0
		end
		frame 1
		set b visible=0
		end
		frame 2 cut=1
		end
		frame 3
		set b visible=1 pos=0,1,0
		end
	EOF
	grep -q '^frame 2 cut=1' fitted
	near "$(probe -n b fitted | cut -f 4,5 | sed 1d)" '1 0 1 0 0 1 0 1' 1e-4
}

@test "a point that is never seen is warned of, and a given skeleton still places it" {
	places "$WALK" >truth
	spoil '$2 == "LeftLeg" { $3 = $4 = $5 = "NaN" }' <truth >gappy
	fit --skeleton "$WALK" <gappy >fitted 2>log
	grep -q '"LeftLeg" is never seen' log
	near "$(places fitted | errors truth) $(cell LeftLeg 4)" '0 0 60' 2
	near "$(fit -q <gappy | places | errors truth)" '0 0' 0.1
}

@test "a given skeleton keeps its declarations, and is matched by order, unit and up axis" {
	places "$WALK" >truth
	spoil '/_end/ { next } { $2 = "p" n++ % 21; y = $4; $3 /= 100; $4 = -$5 / 100; $5 = y / 100 }' <truth |
		fit --skeleton "$WALK" >fitted
	diff <(grep '^world\|^joint\|^node' fitted) <(sceneconv "$WALK" | grep '^world\|^joint\|^node')
	near "$(places fitted | errors truth '[^d]$')" '0 0' 0.01
}

@test "hinges and sliders of a given skeleton are set, within their limits" {
	cat >arm.scene <<-'EOF'
		joint turn type=hinge axis=0,0,1
		joint lift parent=turn pos=1,0,0 type=hinge axis=0,0,1 max=60
		joint wrist parent=lift pos=1,0,0 type=fixed
		joint rod parent=wrist type=slider axis=1,0,0
	EOF
	moved() {
		printf '%s\n' 'clip fps=1 frames=2' 'key turn time=0 angle=20' "key lift time=0 angle=$1" \
			'key rod time=0 slide=0.25' | cat <(sed 's/max=60//' arm.scene) - | ik --skeleton arm.scene
	}
	near "$(moved 50 | sed -n 's/^set .*=//p' | sed 3q)" '20 50 0.25' 1e-3
	moved 120 >fitted 2>log
	grep -q '^set lift angle=60$' fitted
	grep -q 'the fit is poor' log
}

@test "the joint under surface markers is found" {
	{
		printf '%s\n' 'clip fps=30 frames=60' 'joint upper' 'joint lower parent=upper pos=0,-0.4,0' \
			'drive upper pos="t,1,0" rot="30*sin(4*t),20*t,0"' \
			'drive lower rot="50*sin(5*t),20*sin(7*t),30*sin(3*t)"'
		for part in upper lower; do
			printf 'node %s parent=%s pos=%s\n' "${part}1" $part 0.06,-0.1,0 \
				"${part}2" $part 0,-0.2,0.06 "${part}3" $part -0.06,-0.3,0
		done
	} | places >truth
	grep -v $'er\t' truth | fit >fitted
	near "$(places fitted | errors truth)" '0 0' 1e-3
	near "$(places fitted | sed 's/\t[a-z]*1_base/\tlower/' | errors truth 'lower$')" '0 0' 1e-3
}

@test "22 points whose bones are not SMPL's are left loose" {
	places "$WALK" | awk '!/_end/ && NR > 1 { printf "%s%s,%s,%s", $2 == "Hips" ? "\n0,0,0," : ",", $3, $4, $5 }' >a.csv
	[[ $(sceneconv a.csv | grep -c '^node joint[0-9]* pos') == 22 ]]
	ik --fit a.csv --report report >fitted
	near "$(cell joint21 3) $(cell joint15 5)" '0 0.425' 1e-4
}

@test "a still is fitted as a still" {
	printf '%s\n' 'node a pos=0,1,0' 'node b parent=a pos=1,0,0' | ik --fit >fitted
	near "$(probe -n b fitted | cut -f 4-6 | sed 1d) $(grep -c '^frame\|^clip' fitted || true)" '1 1 0 0' 1e-6
}

@test "what cannot be fitted gets one line" {
	refuses 1 'no points to fit' ik --fit <<<'sphere ball'
	refuses 1 'no point is ever visible' ik --fit <<<'node a visible=0'
	refuses 1 'no joint is named as a point is' ik --skeleton "$WALK" <<<'node a'
	refuses 1 'it has no joints' ik --skeleton <(echo 'node a') <<<'node a'
	refuses 1 'over 1024 points' ik --fit < <(seq -f 'node p%g' 1025)
}

@test "data: the joints of real captures come back within 0.01% of their height" {
	[[ -n ${DATA-} ]] || skip 'DATA is not set'
	for clip in "$DATA"/mocap/*.bvh; do
		animate "$clip" | probe | cut -f 1,3-6 >truth
		fit <truth | sceneconv -o out.bvh
		near "$(animate out.bvh | probe | cut -f 1,3-6 | errors truth)" '0 0' \
			"$(awk '$1 == 0 && $4 > top { top = $4 } END { print top / 1e4 }' truth)"
	done
}
