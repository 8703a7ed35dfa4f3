# From the places of joints alone to a BVH. CLIP=FILE measures your own.
# shellcheck shell=bash disable=SC2154 # run sets the variables

clip=${CLIP:-$EXAMPLES/walk.bvh}
animate "$clip" | probe | cut -f 1,3-6 >places.tsv
sceneconv places.tsv | animate --loop 20 >points.scene
frames=$(grep -c '^frame' points.scene)

measure "ik --fit points.scene"
report "ik --fit, text included" "$frames / $CPU" "frames a CPU second"

# The height is that of the first frame.
sceneconv places.tsv | ik --fit | sceneconv -o fitted.bvh
read -r mean worst < <(animate fitted.bvh | probe | cut -f 1,3-6 | awk -F '\t' '
	FNR == 1 { next }
	NR == FNR && $1 == 0 {
		if (FNR == 2 || $4 < low) low = $4
		if (FNR == 2 || $4 > high) high = $4
	}
	NR == FNR { x[$1, $2] = $3; y[$1, $2] = $4; z[$1, $2] = $5; next }
	($1, $2) in x {
		d = sqrt(($3 - x[$1, $2]) ^ 2 + ($4 - y[$1, $2]) ^ 2 + ($5 - z[$1, $2]) ^ 2)
		sum += d; count++; worst = d > worst ? d : worst
	}
	END { print sum / count / (high - low), worst / (high - low) }' places.tsv -)
report "mean error of the joints in the BVH" "1e6 * $mean" "millionths of the height"
report "worst error" "1e6 * $worst" "millionths of the height"
