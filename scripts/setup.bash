# What quickstart, test and .ci/run share: finding and installing the packages that they need.
# shellcheck shell=bash disable=SC2034 # the scripts that read this file use its variables

ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
JOBS=$(getconf _NPROCESSORS_ONLN)

# Each row is a Debian package, then the commands, headers or files of which any one will do
# instead. So a copy from elsewhere is as good, and other systems learn just what they lack.
BUILD_PACKAGES=(
	"make make"
	"gcc ${CC:-cc}"
	"libc6-dev stdio.h"
	"libembree-dev embree4/rtcore.h embree3/rtcore.h"
	"libpng-dev png.h"
	"libjpeg-dev jpeglib.h"
	"libjansson-dev jansson.h"
	"libexpat1-dev expat.h"
	"libassimp-dev assimp/cimport.h"
	"liblcms2-dev lcms2.h"
	"ffmpeg ffmpeg"
)
TEST_PACKAGES=(
	"libcmocka-dev cmocka.h"
	"bats bats"
	"netpbm pamfile"
	"imagemagick mogrify"
	"fonts-dejavu-core /usr/share/fonts/truetype/dejavu/DejaVuSerif-Bold.ttf \
		/usr/share/fonts/dejavu-serif-fonts /usr/share/fonts/TTF/DejaVuSerif-Bold.ttf"
	"parallel parallel"
	"zsh zsh"
)

say() {
	echo "${0##*/}: $*" >&2
}

fail() {
	say "$@"
	exit 1
}

# has_any THING...: one of these headers, files or commands is here.
has_any() {
	local thing
	for thing; do
		# shellcheck disable=SC2086 # as in make, these variables may hold several words
		case $thing in
		/*) [[ -e $thing ]] ;;
		*.h) ${CC:-cc} ${CPPFLAGS-} -E -x c - <<<"#include <$thing>" ;;
		*) command -v "$thing" ;;
		esac &>/dev/null && return
	done
	return 1
}

# missing_packages ROW...: prints the names of those that are not here, on one line.
missing_packages() {
	local row words missing=()
	for row; do
		read -ra words <<<"$row"
		has_any "${words[@]:1}" || missing+=("${words[0]}")
	done
	echo "${missing[*]}"
}

# require_packages ROW...: installs those that are missing, or says why not and exits.
require_packages() {
	local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)

	read -ra missing <<<"$(missing_packages "$@")"
	((${#missing[@]} > 0)) || return 0
	say "missing packages: ${missing[*]}"
	has_any apt-get ||
		fail "those are Debian's names; install this system's equivalents, then run this again"
	if [[ $(id -u) != 0 ]]; then
		has_any sudo || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
		apt=(sudo "${apt[@]}")
	fi

	# One unreachable source makes the update fail, though the others may have all that we need.
	"${apt[@]}" update || say "apt-get update failed; trying the lists that it has"
	"${apt[@]}" install -y --no-install-recommends "${missing[@]}" ||
		fail "apt-get could not install ${missing[*]}"
}
