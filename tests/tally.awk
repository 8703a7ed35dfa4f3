# Sums up reports in the Test Anything Protocol: repeats the failures, then prints a line of counts
# for each runner. Fails if a test failed, a runner gave up, or nothing passed.
#
# usage: awk -f tally.awk runner=NAME REPORT... [runner=NAME REPORT...]...

FNR == 1 {
	explained = 0
	if (!(runner in passed)) {
		runners[++runner_count] = runner
		passed[runner] = 0
	}
}

/^ok / {
	if (tolower($0) ~ /# skip/)
		skipped[runner]++
	else
		passed[runner]++
}

# cmocka reports a skipped test as "not ok".
/^not ok / && tolower($0) ~ /# skip/ {
	skipped[runner]++
	next
}

# A runner's own failure counts unless a failed test explains it: it crashed, or found a leak.
/^not ok / || (/^Bail out!/ && !explained) {
	print FILENAME ": " $0
	failed[runner]++
	explained = 1
}

END {
	for (i = 1; i <= runner_count; i++) {
		r = runners[i]
		printf "%s: %d passed, %d failed, %d skipped\n", r, passed[r], failed[r], skipped[r]
		all_passed += passed[r]
		all_failed += failed[r]
	}
	exit all_failed > 0 || all_passed == 0
}
