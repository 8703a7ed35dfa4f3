# Random reachable poses of the Franka Panda arm, each solved from mid-range, beside Orocos KDL.
# shellcheck shell=bash disable=SC2154 # run sets the variables

poses=10000
awk -v count=$poses '{ print }
	/type=hinge/ { for (i = 3; i <= NF; i++) if (split($i, pair, "=") == 2) keys[$2, pair[1]] = pair[2]; names[++joints] = $2 }
	END {
		srand(1)
		for (frame = 0; frame < count; frame++) {
			print "frame " frame
			for (j = 1; j <= joints; j++) {
				low = keys[names[j], "min"]
				print "set " names[j] " angle=" low + (keys[names[j], "max"] - low) * rand()
			}
			print "end"
		}
	}' "$BENCH/panda.scene" | probe -n flange | tail -n +2 | cut -f 4-10 >targets
{
	cat "$BENCH/panda.scene"
	echo 'goal g end=flange'
	awk '{ printf "frame %d\nset g pos=%s,%s,%s quat=%s,%s,%s,%s\nend\n", NR - 1, $1, $2, $3, $4, $5, $6, $7 }' targets
} >arm.scene

measure "ik --cold -q arm.scene"
ours=$CPU
ik --cold -q --report residuals arm.scene >/dev/null
report "poses that ik misses, of $poses" "$(awk 'NR > 1 { n += $5 > 1e-5 || $6 > 5.73e-4 } END { print n }' residuals)" ""
report "ik, with reading and writing" "$ours / $poses * 1e6" "microseconds a pose"
if "${CXX:-c++}" -O2 -DNDEBUG -I/usr/include/eigen3 "$BENCH/kdl.cpp" -o kdl -lorocos-kdl 2>/dev/null; then
	measure "./kdl <targets >missed"
	report "poses that KDL misses" "$(<missed)" ""
	report "KDL's CPU over ours" "$CPU / $ours" times
else
	echo "  (Orocos KDL is not installed, so there is no comparison)"
fi
