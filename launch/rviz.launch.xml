<launch>
  <arg name="namespace" default="" description="The namespace of the markers."/>
  <arg name="view" default="eca_ros" description="The name of an RViz file in config."/>

  <node pkg="rviz2" exec="rviz2" namespace="$(var namespace)"
        args="-d $(find-pkg-share eca_ros)/config/$(var view).rviz">
    <remap from="/tf" to="tf"/>
    <remap from="/tf_static" to="tf_static"/>
  </node>
</launch>
