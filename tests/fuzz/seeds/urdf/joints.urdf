<?xml version="1.0"?>
<robot name="r">
<material name="red"><color rgba="1 0 0 0.5"/><texture filename="part"/></material>
<link name="a"><inertial><origin xyz="0 0 1"/><mass value="2"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
<visual><geometry><box size="1 2 3"/></geometry><material name="red"/></visual>
<collision><geometry><cylinder radius="1" length="2"/></geometry></collision></link>
<link name="b"><visual><geometry><mesh filename="package://r/b.stl" scale="2 2 2"/></geometry></visual></link>
<link name="c"><visual><geometry><sphere radius="1"/></geometry></visual></link>
<link name="d"/><link name="e"/>
<joint name="j" type="prismatic"><parent link="a"/><child link="b"/><axis xyz="0 1 0"/><limit lower="-1" upper="1"/></joint>
<joint name="k" type="continuous"><parent link="b"/><child link="c"/><origin rpy="0 1 2"/><mimic joint="j" multiplier="2" offset="1"/></joint>
<joint name="l" type="floating"><parent link="a"/><child link="d"/></joint>
<joint name="m" type="planar"><parent link="d"/><child link="e"/></joint>
</robot>
=== part ===
P3 1 1 255 1 2 3
