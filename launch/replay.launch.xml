<launch>
  <!-- Shows a bag in RViz. Only markers are published, and only on this machine. -->
  <arg name="bag" description="A bag's folder or file, or the folder of a run."/>
  <arg name="source" default="" description="The robot's namespace in the bag; empty for the first."/>
  <arg name="rate" default="10" description="The most interactions a second."/>
  <arg name="speed" default="1" description="A factor on that pace."/>
  <arg name="namespace" default="replay" description="The namespace of the markers."/>
  <arg name="rviz" default="true" description="Start RViz."/>

  <include file="$(dirname)/lifetime.launch.py"/>
  <include file="$(dirname)/localhost.launch.py"/>

  <node pkg="eca_ros" exec="player" namespace="$(var namespace)">
    <param name="bag" value="$(var bag)" type="str"/>
    <param name="source" value="$(var source)" type="str"/>
    <param name="rate" value="$(var rate)"/>
    <param name="speed" value="$(var speed)"/>
  </node>

  <include file="$(dirname)/rviz.launch.xml" if="$(var rviz)">
    <arg name="namespace" value="$(var namespace)"/>
  </include>
</launch>
