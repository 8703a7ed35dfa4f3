# Builds small glTF files from numbers.
# shellcheck shell=bash

# pack CODE NUMBER...: little-endian bytes, for one of glTF's codes of component.
pack() {
	printf %b "$(awk -v code="$1" -v list="${*:2}" '
		function float_bits(x, sign, power) {
			if (x == 0)
				return 0
			sign = x < 0 ? 2 ^ 31 : 0
			for (x = x < 0 ? -x : x; x >= 2; x /= 2)
				power++
			for (; x < 1; x *= 2)
				power--
			return sign + (power + 127) * 2 ^ 23 + int((x - 1) * 2 ^ 23 + 0.5)
		}
		BEGIN {
			size = code < 5122 ? 1 : code < 5125 ? 2 : 4
			for (i = 1; i <= split(list, numbers); i++) {
				word = code == 5126 ? float_bits(numbers[i] + 0) : numbers[i] + 256 ^ size
				for (j = 0; j < size; j++)
					printf "\\x%02x", int(word / 256 ^ j) % 256
			}
		}')"
}

# view CODE "NUMBER..." [MEMBERS]: adds the next buffer view, and its bytes to a.bin.
view() {
	local before

	touch a.bin
	before=$(stat -c %s a.bin)
	pack "$1" "$2" >>a.bin
	VIEWS+=("{\"buffer\": 0, \"byteOffset\": $before,
		\"byteLength\": $(($(stat -c %s a.bin) - before))${3:+, $3}}")
}

# accessor TYPE "NUMBER..." [CODE [MEMBERS]]: adds the next accessor, on a view of its own.
accessor() {
	local -A widths=([SCALAR]=1 [VEC2]=2 [VEC3]=3 [VEC4]=4 [MAT4]=16)
	local code=${3:-5126} numbers

	read -ra numbers <<<"$2"
	ACCESSORS+=("{\"bufferView\": ${#VIEWS[@]}, \"componentType\": $code, \"type\": \"$1\",
		\"count\": $((${#numbers[@]} / widths[$1]))${4:+, $4}}")
	view "$code" "$2"
}

# gltf MEMBERS: writes a.gltf, with these and the accessors so far.
gltf() {
	local IFS=,

	touch a.bin
	echo "{\"asset\": {\"version\": \"2.0\"}, $1, \"accessors\": [${ACCESSORS[*]}],
		\"bufferViews\": [${VIEWS[*]}],
		\"buffers\": [{\"uri\": \"a.bin\", \"byteLength\": $(stat -c %s a.bin)}]}" >a.gltf
}

# primitive MEMBERS [MEMBERS]: writes a.gltf, with one node that shows one such primitive.
primitive() {
	gltf "\"nodes\": [{\"mesh\": 0}], \"meshes\": [{\"primitives\": [{$1}]}]${2:+, $2}"
}

# numbers NAME KEY [FILE]: that key of the thing's declaration, as words.
numbers() {
	sceneconv --plain "${3:-a.gltf}" |
		awk -v name="$1" -v key="$2=" '$2 == name && $1 != "track" {
			for (i = 3; i <= NF; i++)
				if (index($i, key) == 1)
					print substr($i, length(key) + 1)
		}' | tr , ' '
}
