# Two knots of 70,000 triangles in random poses, beside FCL; every volume and split; many boxes.
# shellcheck shell=bash disable=SC2154 # run sets the variables

awk -v rings=700 -v sides=50 -f "$BENCH/knot.awk" >knot.obj

# knots COUNT: makes so many poses, of which about half collide, and a scene of them.
knots() {
	awk -v count="$1" 'function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.2831853 * rand()) }
		BEGIN {
			srand(1)
			while (count--) {
				x = normal(); y = normal(); z = normal()
				far = 9 * rand() / sqrt(x * x + y * y + z * z)
				print x * far, y * far, z * far, normal(), normal(), normal(), normal()
			}
		}' >poses
	{
		awk '$1 == "v" { printf "%s%s,%s,%s", NR == 1 ? "mesh a vertices=" : ",", $2, $3, $4 }
			$1 == "f" { printf "%s%d,%d,%d", faces++ ? "," : " faces=", $2 - 1, $3 - 1, $4 - 1 }' knot.obj
		printf '\ninstance b of=a\n'
		awk '{ printf "frame %d\nset b pos=%s,%s,%s quat=%s,%s,%s,%s\nend\n", NR - 1, $1, $2, $3, $4, $5, $6, $7 }' poses
	} >knots.scene
}

"${CXX:-c++}" -O2 -DNDEBUG -I/usr/include/eigen3 "$BENCH/fcl.cpp" -o fcl -lfcl -lccd 2>/dev/null ||
	echo "  (FCL is not installed, so there is no comparison)"
for job in first:30000 all:1000 distance:1000; do
	query=${job%:*} poses=${job#*:}
	knots "$poses"
	measure "collide -j 1 --query $query knots.scene >rows"
	ours=$CPU
	report "$query, with reading and building" "$ours / $poses * 1e6" "microseconds a pose"
	[[ -x fcl ]] || continue
	measure "./fcl knot.obj $query <poses >sum"
	report "FCL's CPU over ours" "$CPU / $ours" times
	report "our sum of answers off FCL's" "($(awk '{ s += $4 } END { printf "%.6f", s }' rows) / $(<sum) - 1) * 1e6" millionths
done

knots 100
printf '  %-8s %-9s %12s %16s %16s\n' volume split 'all, CPU ms' 'volumes a pose' 'triangles a pose'
for volume in wide sphere aabb obb 6dop 8dop 14dop 18dop 26dop; do
	for split in morton min-sum min-max splatter longest; do
		TRIES=1 measure "collide -j 1 --query all --volume $volume --split $split --stats counts knots.scene"
		awk -v volume=$volume -v rule=$split -v cpu="$CPU" 'NR > 1 { volumes += $4; triangles += $5 }
			END { printf "  %-8s %-9s %12d %16d %16d\n", volume, rule, 1000 * cpu, volumes / (NR - 1), triangles / (NR - 1) }' counts
	done
done

for boxes in 1000 10000; do
	awk -v count=$boxes 'BEGIN {
		srand(1)
		side = 2 * count ^ (1 / 3)
		for (i = 0; i < count; i++)
			print "box b" i, "size=1,1,1 pos=" side * rand() "," side * rand() "," side * rand()
		for (frame = 0; frame < 20; frame++) {
			print "frame " frame
			for (i = 0; i < count; i++)
				print "set b" i, "rot=" i + 5 * frame "," 7 * i ",0"
			print "end"
		}
	}' >boxes.scene
	for broad in tree grid octree; do
		measure "collide -j 1 --broad $broad boxes.scene"
		report "$boxes turning boxes by $broad, with reading" "$CPU / 20 * 1e3" "ms a frame"
	done
done
