# A hanging cloth of 64 by 64 for five seconds on one thread, beside Bullet.
# shellcheck shell=bash disable=SC2154 # run sets the variables

# judge WHO: the most that a thread of the vertices in `ends` has grown.
judge() {
	report "$1: the largest stretch" "$(awk '
		function try(j, apart) { apart = ($1 - x[j]) ^ 2 + ($2 - y[j]) ^ 2 + ($3 - z[j]) ^ 2; if (apart > most) most = apart }
		{ x[NR] = $1; y[NR] = $2; z[NR] = $3; if ((NR - 1) % 64) try(NR - 1); if (NR > 64) try(NR - 64) }
		END { print 100 * (63 * sqrt(most) - 1) }' ends)" %
}

# hang KEYS
hang() {
	echo "cloth c grid=64 pin=0,63 rot=-90,0,0 $1" >hanging
	measure "simulate --fps 60 --frames 301 -j 1 hanging"
}

hang ''
report "cotton, with air and self-collision" "1000 * $CPU" "CPU ms"
hang bend=0
ours=$CPU
report "the same with no bending" "1000 * $ours" "CPU ms"
simulate --fps 60 --frames 301 hanging | probe --vertices -r 300 | tail -n +2 | cut -f 4-6 >ends
judge simulate

# shellcheck disable=SC2046 # the flags are several words
if "${CXX:-c++}" -O2 "$BENCH/bullet_cloth.cpp" -o bullet_cloth $(pkg-config --cflags --libs bullet 2>/dev/null) 2>/dev/null; then
	measure "./bullet_cloth 2 64 >ends"
	judge Bullet
	report "Bullet's CPU over ours" "$CPU / $ours" times
else
	echo "  (Bullet is not installed, so there is no comparison)"
fi
