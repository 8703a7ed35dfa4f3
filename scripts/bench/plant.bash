# ik --plant, on a walk whose legs are made a fifth longer. CLIP=FILE measures your own, if its
# joints are named as in walk.bvh or as LowerLeg_L, Foot_L and Toes_L.
# shellcheck shell=bash disable=SC2154 # run sets the variables

# slide FILE: how far ankles and toes move while those of the original go slower than `still`.
slide() {
	paste <(probe original.scene) <(probe "$1") | awk -v still="$still" '
		$3 ~ /^((Left|Right)(Foot|ToeBase)|(Foot|Toes)_[LR])$/ {
			if (split(last[$3], was) && $1 > 1 &&
			    ($4 - was[4]) ^ 2 + ($5 - was[5]) ^ 2 + ($6 - was[6]) ^ 2 < (still * ($2 - was[2])) ^ 2)
				sum += sqrt(($14 - was[14]) ^ 2 + ($15 - was[15]) ^ 2 + ($16 - was[16]) ^ 2)
			last[$3] = $0
		}
		END { print sum + 0 }'
}

animate "${CLIP:-$EXAMPLES/walk.bvh}" >original.scene
awk '$2 ~ /^((Left|Right)(Leg|Foot)|(LowerLeg|Foot)_[LR])$/ {
		for (i = 3; i <= NF; i++)
			if (split($i, v, /[=,]/) == 4 && v[1] == "pos")
				$i = "pos=" 1.2 * v[2] "," 1.2 * v[3] "," 1.2 * v[4]
	}
	{ print }' original.scene >long.scene
unit=$(sed -n 's/^world.* unit=\([^ ]*\).*/\1/p' original.scene)
still=$(awk -v unit="${unit:-1}" 'BEGIN { print 0.2 / unit }') # 0.2 m/s

measure "for run in {1..20}; do ik --plant long.scene -o planted.scene; done"
report "ik --plant" "20 * $(grep -c '^frame' long.scene) / $CPU" "frames a CPU second"
report "slide cut, on legs a fifth longer" \
	"100 - 100 * $(slide planted.scene) / $(slide long.scene)" %
