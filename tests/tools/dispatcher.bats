#!/usr/bin/env bats
# The pegbar command, in the build tree. install.bats tries it installed.

load support

@test "pegbar runs a program with its arguments, input and status" {
	echo 'node "a b" pos=1,2,3' >scene
	pegbar probe -n "a b" <scene >through
	probe -n "a b" scene | cmp - through
	refuses 1 "probe: absent" pegbar probe absent
	refuses 2 "probe: unknown option --path" pegbar probe --path
}

@test "alone, it lists every program with its summary" {
	local source name

	for source in "$ROOT"/tools/*.c; do
		name=$(basename "$source" .c)
		[[ $name == pegbar ]] || echo "$name $("$name" --help | sed -n 2p)"
	done | sort >expected
	pegbar | tr -s ' ' | sort | diff expected -
}

@test "--path prints the programs' folder, even through a symbolic link" {
	ln -s "$(command -v pegbar)" link
	[[ $(./link --path) == /* && $(./link --path)/probe -ef $(command -v probe) ]]
}

@test "--help and --version answer as the programs' do" {
	[[ $(pegbar --help) == "usage: pegbar "* && $(pegbar -h) == "$(pegbar --help)" ]]
	[[ "probe (pegbar) $(pegbar --version | cut -d ' ' -f 2)" == "$(probe --version)" ]]
}

@test "misuse has status 2 and suggests the nearest name" {
	refuses 2 'unknown program "porbe"; did you mean "probe"?' pegbar porbe
	refuses 2 "pegbar alone lists them" pegbar xylophone
	refuses 2 "unknown program" pegbar ""
	refuses 2 "did you mean --path?" pegbar --pat
	refuses 2 "options follow its name" pegbar -j 2 probe
	refuses 2 "takes no value" pegbar --path probe
}

@test "it runs only its own programs" {
	refuses 2 "unknown program" pegbar ls
	refuses 2 "unknown program" pegbar ./probe
	cp "$(command -v pegbar)" "$(type -P true)" .
	refuses 1 "install them again" ./pegbar true
}

@test "a damaged program is named" {
	cp "$(command -v pegbar)" "$(command -v probe)" .
	touch trace
	refuses 1 "trace: Permission denied" ./pegbar trace
	refuses 1 "trace: Permission denied" ./pegbar
}

@test "a full disk is a failure" {
	refuses 1 "No space left" bash -c 'pegbar >/dev/full'
}
