# The mean error of depth at the windows, by the blocks alone and once refined, and the same on the
# walls. Each line is a pixel of three G-buffers, as 16-bit words: the truth, the blocks', and the
# refined one.

function depth(first) {
	return (1 + ($first % 128 * 65536 + $(first + 1)) / 2 ^ 23) * 2 ^ (int($first / 128) - 127)
}

function magnitude(x) {
	return x < 0 ? -x : x
}

# The blocks' normal is level.
$23 + $24 > 0 && ($21 - 32768) ^ 2 < 9 {
	truth = depth(5); flat = depth(18)
	kind = truth - flat > 0.25 && truth - flat < 1.5 ? 1 : magnitude(truth - flat) < 0.25 ? 2 : 0
	count[kind]++
	before[kind] += magnitude(flat - truth)
	after[kind] += magnitude(depth(31) - truth)
}

END {
	print before[1] / count[1], after[1] / count[1], before[2] / count[2], after[2] / count[2]
}
