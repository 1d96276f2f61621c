<launch>
  <arg name="namespace" default="" description="The namespace of the markers."/>

  <node pkg="rviz2" exec="rviz2" namespace="$(var namespace)"
        args="-d $(find-pkg-share eca_ros)/config/eca_ros.rviz">
    <remap from="/tf" to="tf"/>
    <remap from="/tf_static" to="tf_static"/>
  </node>
</launch>
