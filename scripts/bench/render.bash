# trace beside Cycles, POV-Ray and bare Embree, on two threads, and with many triangles.
# shellcheck shell=bash disable=SC2154 # run sets the variables

# variance A.pfm B.pfm: the mean square of the difference of two 256x256 pictures, clipped at 1.
variance() {
	paste <(tail -c 786432 "$1" | od -An -v -tf4 -w4) <(tail -c 786432 "$2" | od -An -v -tf4 -w4) |
		awk '{ sum += (($1 < 1 ? $1 : 1) - ($2 < 1 ? $2 : 1)) ^ 2 } END { print sum / NR }'
}

# peak WHAT SCENE: reports the most memory that trace needs for it.
peak() {
	/usr/bin/time -f %M -o memory trace -o picture.ppm "$2"
	report "$1" "$(<memory) / 1024" MiB
}

room="trace --mode path -s 256x256 ${BENCH@Q}/room.scene"
measure "$room -j 2 --seed 1 -o ours1.pfm"
together=$WALL
measure "$room -j 1 --seed 2 -o ours2.pfm"
ours="$CPU * $(variance ours1.pfm ours2.pfm)"
report "a room, path traced, 256x256 by 64 samples" "$CPU" "CPU s"
report "the speed of two threads over one" "$WALL / $together" times
if has_peer blender; then
	probe --vertices "$BENCH/room.scene" >corners
	cycles="blender -b -t 1 --factory-startup -P ${BENCH@Q}/cycles.py -- ${BENCH@Q}/room.scene corners"
	TRIES=1 measure "$cycles 1 \"\$PWD/cycles1.pfm\""
	TRIES=1 measure "$cycles 2 \"\$PWD/cycles2.pfm\""
	report Cycles "$CPU" "CPU s"
	report "the RMS difference of its picture from ours" \
		"100 * sqrt($(variance ours1.pfm cycles1.pfm))" "% of white"
	report "Cycles' time over ours, for equal noise" \
		"$CPU * $(variance cycles1.pfm cycles2.pfm) / ($ours)" times
fi

awk -v rings=700 -v sides=50 -f "$BENCH/knot.awk" >knot.obj
awk 'function list(key, kind, less,    i, count) {
		printf " %s=", key
		for (i = 1; i <= NR; i++)
			if (split(lines[i], word) && word[1] == kind)
				printf "%s%s,%s,%s", count++ ? "," : "", word[2] - less, word[3] - less, word[4] - less
	}
	{ lines[NR] = $0 }
	END { printf "camera eye pos=0,0,9.9\nlight sun dir=-1,-2,-1 softness=0\nmesh knot"
		list("vertices", "v", 0); list("faces", "f", 1) }' knot.obj >knot.scene
measure "trace --samples 1 -s 2560x1440 knot.scene"
ours=$CPU
report "70,000 triangles, a ray a pixel, 2560x1440" "$CPU" "CPU s"
if has_peer povray; then
	awk 'BEGIN { print "#version 3.7; global_settings { assumed_gamma 1 }"
			print "camera { location -9.9 * z right 16 / 9 * x angle 65.8 look_at 0 }"
			print "light_source { 1000 * <1, 2, -1> rgb 1 } mesh2 { vertex_vectors { 35000" }
		/^v/ { print ",<" $2 "," $3 "," 0 - $4 ">" }
		/^f/ && !faces++ { print "} face_indices { 70000" }
		/^f/ { print ",<" $2 - 1 "," $3 - 1 "," $4 - 1 ">" }
		END { print "} pigment { rgb 0.8 } }" }' knot.obj >knot.pov
	measure "povray -D -V +W2560 +H1440 -A +FP +Oknot.ppm knot.pov"
	report "POV-Ray's time over ours" "$CPU / $ours" times
fi

"${CC:-cc}" -O2 "$BENCH/embree.c" -o embree -lembree4 2>/dev/null ||
	"${CC:-cc}" -O2 "$BENCH/embree.c" -o embree -lembree3
measure "./embree 10 <knot.obj >rays"
limit=$CPU
report "bare Embree on that mesh" "$(<rays) / $CPU / 1e6" "million rays a CPU second"
animate --frames 10 knot.scene >still.scene
measure "trace --samples 1 -s 1280x720 still.scene"
report "trace, with shading and writing" "$(<rays) / $CPU / 1e6" "million rays a CPU second"
report "its share of bare Embree's rate" "100 * $limit / $CPU" %

if has_peer /usr/bin/time; then
	awk -v rings=5000 -v sides=100 -f "$BENCH/knot.awk" >million.obj
	awk -v rings=50 -v sides=10 -f "$BENCH/knot.awk" >small.obj
	awk 'BEGIN { print "model knot file=small.obj visible=0"
		for (i = 0; i < 10000; i++)
			print "instance k" i, "of=knot pos=" i % 100 * 7 ",0," int(i / 100) * 7 }' >crowd.scene
	peak "a million triangles, from OBJ" million.obj
	peak "ten million, as 10,000 instances" crowd.scene
fi
