<launch>
  <!-- The agent of a simulation, and its recorder. The launch ends when either does. -->
  <arg name="agent" default="" description="A name from the catalog, or file.py:Class."/>
  <arg name="steps" default="0" description="End after this many interactions; 0 for no limit."/>
  <arg name="seed" default="0" description="The seed of a fresh agent."/>
  <arg name="state_file" default="" description="A saved agent to resume from and save to."/>
  <arg name="record" default="false" description="Record a bag."/>
  <arg name="bag" default="" description="The bag's new folder; empty for runs/DATE-TIME/bag."/>
  <arg name="bodies" default="1" description="How many bodies the bag holds."/>
  <arg name="namespace" default="" description="The namespace of every node and topic."/>
  <arg name="config" default="$(find-pkg-share eca_ros)/config/small_loop.yaml"
       description="A parameter file, for all that has no argument here."/>

  <include file="$(dirname)/lifetime.launch.py"/>

  <node pkg="eca_ros" exec="agent" namespace="$(var namespace)">
    <env name="ECA_ROS_REQUIRED" value="1"/>
    <param from="$(var config)"/>
    <param name="agent" value="$(var agent)" type="str"/>
    <param name="steps" value="$(var steps)"/>
    <param name="seed" value="$(var seed)"/>
    <param name="state_file" value="$(var state_file)" type="str"/>
    <param name="wait_for_recorder" value="$(var record)"/>
  </node>

  <node pkg="eca_ros" exec="recorder" namespace="$(var namespace)" if="$(var record)">
    <env name="ECA_ROS_REQUIRED" value="1"/>
    <param name="bag" value="$(var bag)" type="str"/>
    <param name="bodies" value="$(var bodies)"/>
  </node>
</launch>
