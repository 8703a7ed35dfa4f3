# A mesh of a million triangles through animate, and its memory as the clip grows.
# shellcheck shell=bash disable=SC2154 # run sets the variables

awk 'BEGIN {
	side = 708
	printf "mesh sheet vertices="
	for (i = 0; i < (side + 1) ^ 2; i++) {
		x = i % (side + 1) / side; z = int(i / (side + 1)) / side
		printf "%s%g,%g,%g", i ? "," : "", x, sin(9 * x) * cos(7 * z) / 9, z
	}
	printf " faces="
	for (i = 0; i < side ^ 2; i++) {
		a = i + int(i / side); b = a + side + 1
		printf "%s%d,%d,%d,%d,%d,%d", i ? "," : "", a, b, b + 1, a, b + 1, a + 1
	}
	print "\nkey sheet time=0 rot=0,0,0\nkey sheet time=1 rot=0,90,0"
}' | sceneconv -o still.scene

# The same, with vertices in every frame as from a simulation. One digit makes each differ.
vertices=$(grep -o 'vertices=[^ ]*' still.scene)
{
	grep -v '^done' still.scene
	for ((frame = 0; frame < 24; frame++)); do
		printf 'frame %d\nset sheet vertices=f32:%s%s\nend\n' "$frame" $((frame % 2)) "${vertices:14}"
	done
	echo 'done'
} >moving.scene

for name in still moving; do
	measure "animate --frames 24 <$name.scene"
	report "a $name mesh through animate" "$(wc -c <"$name.scene") / 1e6 / $WALL" "MB a second"
done
if has_peer /usr/bin/time; then
	for frames in 1000 10000; do
		report "its peak memory at $frames frames" \
			"$(/usr/bin/time -f %M animate --frames "$frames" still.scene 2>&1 >/dev/null) / 1024" MiB
	done
fi
