<launch>
  <!-- A real TurtleBot, or a vendor's simulation of one, whose own bringup is already running.
       For two machines: agent_half:=false on the robot, and robot_half:=false on the other. -->
  <arg name="robot_half" default="true" description="Start the body and the watchdog."/>
  <arg name="agent_half" default="true" description="Start the agent, and the recorder if any."/>
  <arg name="namespace" default="" description="The robot's namespace."/>
  <arg name="use_sim_time" default="false" description="Follow a simulation's /clock."/>
  <arg name="localhost" default="$(var use_sim_time)"
       description="Keep discovery on this machine, as a simulation does by default."/>
  <arg name="cmd_vel_type" default="auto" description="Twist, TwistStamped, or auto to find out."/>
  <arg name="place_size" default="0" description="A step in metres; 0 for the profile's."/>
  <arg name="things" default="" description="`cones`, or a file of things to reach or avoid."/>
  <arg name="camera" default="true" description="Know things by sight; else by the topic `thing`."/>
  <arg name="agent" default="eca" description="A name from the catalog, or file.py:Class."/>
  <arg name="steps" default="0" description="The agent ends after this many; 0 for no limit."/>
  <arg name="seed" default="0" description="The seed of a fresh agent."/>
  <!-- A simulation leaves the real robot's saved agent alone. -->
  <let name="default_state_file" value="" if="$(var use_sim_time)"/>
  <let name="default_state_file" value="auto" unless="$(var use_sim_time)"/>
  <arg name="state_file" default="$(var default_state_file)"
       description="The agent to resume from and save to. On a robot: auto, under ROS_HOME."/>
  <arg name="fresh" default="false" description="Start a fresh agent, and keep the saved one."/>
  <arg name="record" default="false" description="Record a bag, beside the agent."/>
  <arg name="recorder" default="$(var record)" description="False where another launch has it."/>
  <arg name="bag" default="" description="The bag's new folder; empty for runs/DATE-TIME/bag."/>
  <arg name="config" default="$(find-pkg-share eca_ros)/config/turtlebot.yaml"
       description="A parameter file, for all that has no argument here."/>

  <include file="$(dirname)/lifetime.launch.py"/>
  <include file="$(dirname)/localhost.launch.py" if="$(var localhost)"/>

  <group if="$(var robot_half)">
    <!-- No default: a robot that is driven with another's outline touches things. -->
    <arg name="robot"
         description="tb3_burger, tb3_waffle, tb4_standard, tb4_lite, or a profile's path."/>

    <node pkg="eca_ros" exec="watchdog" namespace="$(var namespace)"
          respawn="true" respawn_delay="0.5">
      <env name="ECA_ROS_DETACHED" value="1"/>
      <param name="robot" value="$(var robot)" type="str"/>
      <param name="cmd_vel_type" value="$(var cmd_vel_type)" type="str"/>
      <param name="use_sim_time" value="$(var use_sim_time)"/>
    </node>

    <node pkg="eca_ros" exec="turtlebot" namespace="$(var namespace)">
      <param from="$(var config)"/>
      <param name="robot" value="$(var robot)" type="str"/>
      <param name="place_size" value="$(var place_size)"/>
      <param name="things" value="$(var things)" type="str"/>
      <param name="camera" value="$(var camera)"/>
      <param name="use_sim_time" value="$(var use_sim_time)"/>
    </node>
  </group>

  <group if="$(var agent_half)">
    <node pkg="eca_ros" exec="agent" namespace="$(var namespace)">
      <param from="$(var config)"/>
      <param name="agent" value="$(var agent)" type="str"/>
      <param name="steps" value="$(var steps)"/>
      <param name="seed" value="$(var seed)"/>
      <param name="state_file" value="$(var state_file)" type="str"/>
      <param name="fresh" value="$(var fresh)"/>
      <param name="wait_for_recorder" value="$(var record)"/>
    </node>

    <node pkg="eca_ros" exec="recorder" namespace="$(var namespace)" if="$(var recorder)">
      <param name="bag" value="$(var bag)" type="str"/>
    </node>
  </group>
</launch>
