# What the programs' tests share. Each test runs in an empty folder, with the programs on PATH.
# shellcheck shell=bash disable=SC2154,SC2034 # bats sets status, stderr and stderr_lines

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
SAMPLES=$ROOT/tests/samples
EXAMPLES=$ROOT/scripts/examples
PATH=${PEGBAR_BIN:-$ROOT/bin}:$PATH

setup() {
	set -o pipefail
	mkdir "$BATS_TEST_TMPDIR/work"
	cd "$BATS_TEST_TMPDIR/work" || return
}

# refuses STATUS WORDS COMMAND...: the command ends with that status and one line holding WORDS.
refuses() {
	local wanted=$1 words=$2
	shift 2
	run --separate-stderr "$@"
	echo "status $status: $stderr"
	[[ $status == "$wanted" && ${#stderr_lines[@]} == 1 && $stderr == *"$words"* ]]
}

# near "ACTUAL..." "EXPECTED..." TOLERANCE: two lists of numbers agree.
near() {
	echo "comparing $1 with $2"
	awk -v a="${1//$'\n'/ }" -v b="${2//$'\n'/ }" -v tolerance="$3" 'BEGIN {
		if (split(a, x) != (n = split(b, y)) || n == 0)
			exit 1
		for (i = 1; i <= n; i++)
			if (x[i] !~ /^[-+.0-9e]+$/ || x[i] - y[i] > tolerance || y[i] - x[i] > tolerance)
				exit 1
	}'
}
