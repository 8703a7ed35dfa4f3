<?xml version="1.0"?>
<robot name="arm">
  <material name="orange"><color rgba="1 0.5 0 1"/></material>
  <link name="base">
    <visual><geometry><box size="0.4 0.4 0.1"/></geometry><material name="orange"/></visual>
  </link>
  <joint name="elbow" type="continuous">
    <parent link="upper"/><child link="lower"/>
    <origin xyz="1 0 0" rpy="1.57079632679 0 0"/><axis xyz="0 0 2"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="base"/><child link="upper"/>
    <origin xyz="0 0 0.5"/><axis xyz="0 0 1"/>
    <limit lower="-0.5" upper="1.57079632679" effort="1" velocity="1"/>
  </joint>
  <link name="upper">
    <visual>
      <origin xyz="0.5 0 0" rpy="0 1.57079632679 0"/>
      <geometry><cylinder radius="0.05" length="1"/></geometry>
      <material name="orange"/>
    </visual>
  </link>
  <link name="lower"/>
  <joint name="grip" type="prismatic">
    <parent link="lower"/><child link="finger"/>
    <origin xyz="1 0 0"/><limit lower="0" upper="0.25"/>
  </joint>
  <link name="finger">
    <visual>
      <geometry><sphere radius="0.1"/></geometry>
      <material name="orange"><color rgba="0 0 1 0.5"/></material>
    </visual>
  </link>
  <joint name="tip" type="fixed">
    <parent link="finger"/><child link="tip"/><origin xyz="0 0.1 0"/>
  </joint>
  <link name="tip"/>
</robot>
