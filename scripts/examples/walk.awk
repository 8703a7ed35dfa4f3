# Makes walk.bvh: a figure 175 cm tall who walks along +z at 1.3 m/s, with y up and left at +x.
#
# usage: awk -f walk.awk >walk.bvh
#
# The trunk and arms swing on sine waves. The feet follow paths fixed to the floor, and the legs
# reach them by two-link inverse kinematics, so a planted foot cannot slide. Lengths are in
# centimetres and angles in degrees. A phase counts strides from the strike of a heel.

BEGIN {
	RADIANS = atan2(0, -1) / 180
	FPS = 30
	STRIDE_FRAMES = 32
	STRIDES = 5
	STRIDE = 130 * STRIDE_FRAMES / FPS

	THIGH = 42.5; SHIN = 42; HIP_OUT = 9; HIP_DOWN = 6
	ANKLE_UP = 8; HEEL_BACK = 6; BALL_UP = 2.5; BALL_AHEAD = 13.5; TOE = 7

	FOOT_OUT = 6.5  # from the line of travel to a planted ankle
	TOE_OUT = 6     # how far the feet are turned out
	TOE_OFF = 0.62  # the phase at which a foot leaves the floor
	LANDING = 32.7  # how far ahead of the pelvis a foot is put down

	# The pelvis is highest as it passes over a foot. A nearly straight knee turns a millimetre
	# here into a degree or two, so these go together with LANDING and the foot's pitch.
	PELVIS_UP = 95.75; BOB = 1.5; BOB_PEAK = 0.28

	# Phase and value. The foot lands toes up, lies flat, and peels off from the heel. The toes
	# take none of that pitch until they too leave the floor.
	FOOT_PITCH = "0 -23  0.05 -11  0.12 0  0.28 0  0.42 4  0.5 15  0.56 36  0.62 63  0.67 73" \
		"  0.76 39  0.86 4  0.94 -14  1 -23"
	TOE_SHARE = "0 1  0.12 1  0.28 0  0.54 0  0.74 1  1 1"

	# The ankle's flight is steered by three points: a height, and a fraction of the way.
	FLIGHT = "40 0.47  -13 0.49  19 1.08"

	print_skeleton()
	print "MOTION"
	print "Frames: " STRIDES * STRIDE_FRAMES
	printf "Frame Time: %.7f\n", 1 / FPS
	for (frame = 0; frame < STRIDES * STRIDE_FRAMES; frame++)
		print_pose(frame / STRIDE_FRAMES)
}

# The skeleton. At rest it stands with its arms hanging.

function line(text) {
	print indent text
}

function open_block(title, x, y, z) {
	line(title)
	line("{")
	indent = indent "\t"
	line(sprintf("OFFSET %g %g %g", x, y, z))
}

function close_blocks(count) {
	while (count--) {
		indent = substr(indent, 2)
		line("}")
	}
}

function joint(name, x, y, z) {
	open_block("JOINT " name, x, y, z)
	line("CHANNELS 3 Yrotation Zrotation Xrotation")
}

function end_site(x, y, z, joints_to_close) {
	open_block("End Site", x, y, z)
	close_blocks(1 + joints_to_close)
}

function print_arm(name, side) {
	joint(name "Shoulder", side * 3, 20, 0)
	joint(name "Arm", side * 15.5, -1, 0)
	joint(name "ForeArm", 0, -30, 0)
	joint(name "Hand", 0, -25.5, 0)
	end_site(0, -18, 0, 4)
}

function print_leg(name, side) {
	joint(name "UpLeg", side * HIP_OUT, -HIP_DOWN, 0)
	joint(name "Leg", 0, -THIGH, 0)
	joint(name "Foot", 0, -SHIN, 0)
	joint(name "ToeBase", 0, BALL_UP - ANKLE_UP, BALL_AHEAD)
	end_site(0, 0, TOE, 4)
}

function print_skeleton() {
	line("HIERARCHY")
	open_block("ROOT Hips", 0, ANKLE_UP + SHIN + THIGH + HIP_DOWN, 0)
	line("CHANNELS 6 Xposition Yposition Zposition Yrotation Zrotation Xrotation")
	joint("Spine", 0, 10, 0)
	joint("Chest", 0, 15.5, 0)
	joint("Neck", 0, 24, 0)
	joint("Head", 0, 8, 1)
	end_site(0, 19, 0, 2)
	print_arm("Left", 1)
	print_arm("Right", -1)
	close_blocks(2)
	print_leg("Left", 1)
	print_leg("Right", -1)
	close_blocks(1)
}

# Vectors, indexed by "x", "y" and "z". Three angles are kept in the same way.

function set(v, x, y, z) {
	v["x"] = x; v["y"] = y; v["z"] = z
}

function add(v, w, times) {
	set(v, v["x"] + times * w["x"], v["y"] + times * w["y"], v["z"] + times * w["z"])
}

# Turns v so that its axis `from` moves toward its axis `to`.
function turn(v, from, to, angle,    c, s, before) {
	c = cos(angle * RADIANS); s = sin(angle * RADIANS)
	before = v[from]
	v[from] = c * before - s * v[to]
	v[to] = s * before + c * v[to]
}

# From a joint's own space to its parent's, and back.
function outward(v, angles) {
	turn(v, "y", "z", angles["x"]); turn(v, "x", "y", angles["z"]); turn(v, "z", "x", angles["y"])
}

function inward(v, angles) {
	turn(v, "x", "z", angles["y"]); turn(v, "y", "x", angles["z"]); turn(v, "z", "y", angles["x"])
}

function degrees(y, x) {
	return atan2(y, x) / RADIANS
}

# The angle between sides a and b of a triangle.
function corner(a, b, opposite,    cosine) {
	cosine = (a * a + b * b - opposite * opposite) / (2 * a * b)
	return degrees(sqrt(1 - cosine * cosine), cosine)
}

# Curves

# A wave that is 1 at the phase `peak`, and repeats so many times a stride.
function wave(phase, peak, times) {
	return cos(360 * RADIANS * times * (phase - peak))
}

# A Bezier curve on points 0 to `last`, by de Casteljau's construction, which uses them up.
function bezier(points, last, t,    i) {
	for (; last > 0; last--)
		for (i = 0; i < last; i++)
			points[i] += t * (points[i + 1] - points[i])
	return points[0]
}

# The harmonic mean of the chords beside a key: a slope that never overshoots.
function slope(keys, i,    before, after) {
	if (i == 1 || !((i + 2) in keys))
		return 0
	before = (keys[i + 1] - keys[i - 1]) / (keys[i] - keys[i - 2])
	after = (keys[i + 3] - keys[i + 1]) / (keys[i + 2] - keys[i])
	return before * after > 0 ? 2 * before * after / (before + after) : 0
}

# A smooth curve through a table of phases and values.
function curve(table, phase,    keys, i, span, points) {
	split(table, keys)
	for (i = 1; phase > keys[i + 2]; i += 2)
		continue
	span = keys[i + 2] - keys[i]
	points[0] = keys[i + 1]
	points[1] = keys[i + 1] + slope(keys, i) * span / 3
	points[2] = keys[i + 3] - slope(keys, i + 2) * span / 3
	points[3] = keys[i + 3]
	return bezier(points, 3, (phase - keys[i]) / span)
}

# The ankle's path, measured from the floor beneath the flat foot's ankle.

function toe_pitch(phase) {
	return curve(FOOT_PITCH, phase) * curve(TOE_SHARE, phase)
}

# On the floor, the foot rocks on its heel, then on its ball, then on the tips of its toes.
function rock(ankle, phase, side,    pitch, lever) {
	pitch = curve(FOOT_PITCH, phase)
	if (pitch < 0) {
		set(ankle, 0, 0, -HEEL_BACK)
		set(lever, 0, ANKLE_UP, HEEL_BACK)
	} else {
		set(ankle, 0, BALL_UP, BALL_AHEAD + TOE)
		set(lever, 0, 0, -TOE)
		turn(lever, "y", "z", toe_pitch(phase))
		add(ankle, lever, 1)
		set(lever, 0, ANKLE_UP - BALL_UP, -BALL_AHEAD)
	}
	turn(lever, "y", "z", pitch)
	add(ankle, lever, 1)
	turn(ankle, "z", "x", side * TOE_OUT)
}

# In the air, it follows a quintic that leaves at the velocity of the rocking foot.
function fly(ankle, phase, side,    instant, start, soon, end, steer, axis, points, i) {
	instant = 0.001
	rock(start, TOE_OFF, side)
	rock(soon, TOE_OFF + instant, side)
	rock(end, 0, side)
	end["z"] += STRIDE
	split(FLIGHT, steer)
	for (axis in start) {
		points[0] = start[axis]
		points[1] = start[axis] + (soon[axis] - start[axis]) / instant * (1 - TOE_OFF) / 5
		for (i = 1; i <= 3; i++)
			if (axis == "y")
				points[i + 1] = steer[2 * i - 1]
			else
				points[i + 1] = start[axis] + steer[2 * i] * (end[axis] - start[axis])
		points[5] = end[axis]
		ankle[axis] = bezier(points, 5, (phase - TOE_OFF) / (1 - TOE_OFF))
	}
}

# The pose: one row of channels, in the skeleton's order.

function channels(first, second, third) {
	row = row sprintf(" %.2f %.2f %.2f", first, second, third)
}

function rotation(about_x, about_y, about_z) {
	channels(about_y, about_z, about_x)
}

# The back bends against the pelvis, so the chest turns the other way and the head stays level.
function pose_trunk(phase,    twist, nod) {
	twist = 5.5 * wave(phase, 0.98, 1)
	nod = wave(phase, 0.12, 2)
	rotation(-1 + 0.6 * nod, twist, -0.8 * pelvis_turn["z"])
	rotation(0.5 + 0.4 * nod, twist, -0.55 * pelvis_turn["z"])
	rotation(5 - 0.5 * nod, -0.5 * twist, 0.2 * pelvis_turn["z"])
	rotation(-8 + wave(phase, 0.22, 2), -0.3 * twist, 0.15 * pelvis_turn["z"])
}

# An arm is forward when its own leg is back. Each joint trails the one above it.
function pose_arm(phase, side,    swing) {
	swing = wave(phase, 0.5, 1)
	rotation(0, -side * 3 * swing, side * 0.8 * wave(phase, 0.33, 2))
	rotation(4 - 18 * swing, -side * (4 + 3 * swing), side * (7 - swing))
	rotation(-27 - 13 * wave(phase, 0.55, 1) - 2.5 * wave(phase, 0.55, 2), 0, 0)
	rotation(-4 - 6 * wave(phase, 0.66, 1), 0, -side * 6)
}

# Finds the angles of the hip and knee that put the ankle at `reach`, in the pelvis's space.
function solve_leg(reach, heading, hip, knee,    span) {
	span = sqrt(reach["x"] ^ 2 + reach["y"] ^ 2 + reach["z"] ^ 2)
	turn(reach, "x", "z", heading)
	set(hip, 0, heading, degrees(reach["x"], -reach["y"]))
	turn(reach, "y", "x", hip["z"])
	hip["x"] = degrees(-reach["z"], -reach["y"]) - corner(THIGH, span, SHIN)
	set(knee, 180 - corner(THIGH, SHIN, span), 0, 0)
}

# Finds the angles of the ankle that give the foot the angles `wanted` in the world.
function solve_foot(wanted, hip, knee, foot,    across, ahead) {
	set(across, 1, 0, 0)
	outward(across, wanted); inward(across, pelvis_turn); inward(across, hip); inward(across, knee)
	set(ahead, 0, 0, 1)
	outward(ahead, wanted); inward(ahead, pelvis_turn); inward(ahead, hip); inward(ahead, knee)

	set(foot, 0, degrees(-across["z"], across["x"]), 0)
	inward(across, foot)
	foot["z"] = degrees(across["y"], across["x"])
	inward(ahead, foot)
	foot["x"] = degrees(-ahead["y"], ahead["z"])
}

function pose_leg(phase, side,    reach, shift, wanted, hip, knee, foot) {
	phase %= 1
	if (phase <= TOE_OFF)
		rock(reach, phase, side)
	else
		fly(reach, phase, side)
	set(shift, side * FOOT_OUT, 0, LANDING - STRIDE * phase)
	add(reach, shift, 1)
	add(reach, pelvis, -1)
	inward(reach, pelvis_turn)
	set(shift, side * HIP_OUT, -HIP_DOWN, 0)
	add(reach, shift, -1)

	set(wanted, curve(FOOT_PITCH, phase), side * TOE_OUT, 0)
	solve_leg(reach, side * TOE_OUT / 2 - 0.7 * pelvis_turn["y"], hip, knee)
	solve_foot(wanted, hip, knee, foot)
	rotation(hip["x"], hip["y"], hip["z"])
	rotation(knee["x"], 0, 0)
	rotation(foot["x"], foot["y"], foot["z"])
	rotation(toe_pitch(phase) - wanted["x"], 0, 0)
}

# The pelvis sways over the standing foot, turns after the leading leg and drops on the free side.
# It is placed about a point that travels evenly, and surges ahead of it when low.
function print_pose(phase) {
	set(pelvis, 2 * wave(phase, 0.3, 1), PELVIS_UP + BOB * wave(phase, BOB_PEAK, 2),
		0.6 * wave(phase, 0.19, 2))
	set(pelvis_turn, 4 + 0.7 * wave(phase, 0.4, 2), -6 * wave(phase, 0.02, 1),
		3.5 * wave(phase, 0.2, 1))

	row = ""
	channels(pelvis["x"], pelvis["y"], pelvis["z"] + STRIDE * phase)
	rotation(pelvis_turn["x"], pelvis_turn["y"], pelvis_turn["z"])
	pose_trunk(phase)
	pose_arm(phase, 1)
	pose_arm(phase + 0.5, -1)
	pose_leg(phase, 1)
	pose_leg(phase + 0.5, -1)
	print substr(row, 2)
}
