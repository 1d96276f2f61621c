<launch>
  <!-- A simulated robot in a flat with two green cones and a red mat. It takes the other
       arguments of turtlebot_sim.launch.xml too, such as robot, speed, steps, record and rviz. -->
  <arg name="map" default="random_flat" description="A map's name, a text map or a Nav2 map."/>
  <arg name="things" default="cones" description="`cones`, or a file of things of your own."/>
  <arg name="config" default="$(find-pkg-share eca_ros)/config/cones.yaml"
       description="A parameter file, for all that has no argument."/>

  <include file="$(dirname)/turtlebot_sim.launch.xml">
    <arg name="map" value="$(var map)"/>
    <arg name="things" value="$(var things)"/>
    <arg name="config" value="$(var config)"/>
  </include>
</launch>
