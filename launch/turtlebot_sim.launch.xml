<launch>
  <!-- The body and the watchdog that hardware runs, on a base in MuJoCo. It ends with the agent. -->
  <arg name="robot" default="tb3_burger"
       description="tb3_burger, tb3_waffle, tb4_standard, tb4_lite, or a profile's path."/>
  <arg name="map" default="small_loop" description="A map's name, a text map or a Nav2 map."/>
  <arg name="speed" default="1" description="Simulated seconds a second, at most."/>
  <arg name="place_size" default="0" description="A step in metres; 0 for the profile's."/>
  <arg name="things" default="" description="`cones`, or a file of things to reach or avoid."/>
  <arg name="camera" default="true" description="Know things by sight; else by the topic `thing`."/>
  <arg name="bodies" default="1" description="Robots in the room; this file drives the first."/>
  <arg name="agent" default="eca" description="A name from the catalog, or file.py:Class."/>
  <arg name="steps" default="0" description="End after this many interactions; 0 for no limit."/>
  <arg name="seed" default="0" description="The seed of the agent and of the simulation."/>
  <arg name="state_file" default="" description="A saved agent to resume from and save to."/>
  <arg name="record" default="false" description="Record a bag."/>
  <arg name="bag" default="" description="The bag's new folder; empty for runs/DATE-TIME/bag."/>
  <arg name="namespace" default="sim"
       description="Of every node and topic. It keeps them from a robot on this very machine."/>
  <arg name="clock" default="/clock" description="Say clock:=clock to run several side by side."/>
  <arg name="config" default="$(find-pkg-share eca_ros)/config/turtlebot_sim.yaml"
       description="A parameter file, for all that has no argument here."/>
  <arg name="rviz" default="false" description="Start RViz."/>
  <arg name="localhost" default="true" description="Keep discovery on this machine."/>

  <include file="$(dirname)/localhost.launch.py" if="$(var localhost)"/>
  <set_env name="ECA_ROS_LOCALHOST" value="$(var localhost)"/>
  <set_remap from="/clock" to="$(var clock)"/>

  <node pkg="eca_ros" exec="turtlebot_sim" namespace="$(var namespace)">
    <env name="ECA_ROS_REQUIRED" value="1"/>
    <param from="$(var config)"/>
    <param name="robot" value="$(var robot)" type="str"/>
    <param name="map" value="$(var map)" type="str"/>
    <param name="speed" value="$(var speed)"/>
    <param name="place_size" value="$(var place_size)"/>
    <param name="things" value="$(var things)" type="str"/>
    <param name="camera" value="$(var camera)"/>
    <param name="bodies" value="$(var bodies)"/>
    <param name="seed" value="$(var seed)"/>
  </node>

  <include file="$(dirname)/turtlebot.launch.xml">
    <arg name="agent_half" value="false"/>
    <arg name="robot" value="$(var robot)"/>
    <arg name="place_size" value="$(var place_size)"/>
    <arg name="things" value="$(var things)"/>
    <arg name="camera" value="$(var camera)"/>
    <arg name="namespace" value="$(var namespace)"/>
    <arg name="use_sim_time" value="true"/>
    <arg name="localhost" value="$(var localhost)"/>
    <arg name="config" value="$(var config)"/>
  </include>
  <include file="$(dirname)/learner.launch.xml">
    <arg name="agent" value="$(var agent)"/>
    <arg name="steps" value="$(var steps)"/>
    <arg name="seed" value="$(var seed)"/>
    <arg name="state_file" value="$(var state_file)"/>
    <arg name="record" value="$(var record)"/>
    <arg name="bag" value="$(var bag)"/>
    <arg name="bodies" value="$(var bodies)"/>
    <arg name="namespace" value="$(var namespace)"/>
    <arg name="config" value="$(var config)"/>
  </include>
  <include file="$(dirname)/rviz.launch.xml" if="$(var rviz)">
    <arg name="view" value="turtlebot"/>
    <arg name="namespace" value="$(var namespace)"/>
  </include>
</launch>
