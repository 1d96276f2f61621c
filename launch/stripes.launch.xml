<launch>
  <!-- An agent plays the stripe game. Everything ends when the agent does. -->
  <arg name="agent" default="eel" description="A name from the catalog, or file.py:Class."/>
  <arg name="rate" default="150" description="Interactions a second; 0 for full speed."/>
  <arg name="steps" default="0" description="End after this many interactions; 0 for the whole game."/>
  <arg name="seed" default="0" description="The seed of the agent and of the world."/>
  <arg name="state_file" default="" description="A saved agent to resume from and save to."/>
  <arg name="record" default="false" description="Record a bag."/>
  <arg name="bag" default="" description="The bag's new folder; empty for runs/DATE-TIME/bag."/>
  <arg name="namespace" default="" description="The namespace of every node and topic."/>
  <arg name="config" default="$(find-pkg-share eca_ros)/config/stripes.yaml"
       description="A parameter file, for all that has no argument here."/>
  <arg name="rviz" default="false" description="Start RViz."/>
  <arg name="localhost" default="true" description="Keep discovery on this machine."/>

  <include file="$(dirname)/localhost.launch.py" if="$(var localhost)"/>

  <node pkg="eca_ros" exec="stripes" namespace="$(var namespace)">
    <env name="ECA_ROS_REQUIRED" value="1"/>
    <param from="$(var config)"/>
    <param name="rate" value="$(var rate)"/>
    <param name="seed" value="$(var seed)"/>
  </node>

  <include file="$(dirname)/learner.launch.xml">
    <arg name="agent" value="$(var agent)"/>
    <arg name="steps" value="$(var steps)"/>
    <arg name="seed" value="$(var seed)"/>
    <arg name="state_file" value="$(var state_file)"/>
    <arg name="record" value="$(var record)"/>
    <arg name="bag" value="$(var bag)"/>
    <arg name="namespace" value="$(var namespace)"/>
    <arg name="config" value="$(var config)"/>
  </include>
  <include file="$(dirname)/rviz.launch.xml" if="$(var rviz)">
    <arg name="namespace" value="$(var namespace)"/>
  </include>
</launch>
