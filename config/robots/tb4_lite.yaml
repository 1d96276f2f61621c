# TurtleBot 4 Lite. Metres, seconds and radians; x forward and y left of the axle's centre.
# The mount follows turtlebot4_description. The footprint is a radius, as the Create 3 is round.
place_size: 0.5
footprint: 0.171
drive:
  max_speed: 0.306
  max_turn_rate: 1.9
lidar:
  x: 0.004
  yaw: 1.5708
  blind: 0.15
  reach: 12.0
  rate: 7.5
camera:
  topic: oakd/rgb/preview/image_raw
  x: -0.037
  z: 0.186
  fov: 1.25
hazards:
  hazard_detection: irobot_create_msgs/msg/HazardDetectionVector
simulation:
  lidar: rplidar_1080
  mass: 3.3
  wheel_radius: 0.036
  wheel_separation: 0.233
  command_step: 0.0
  command_timeout: 0.5
  loads_gazebo_sensors: true
  reliable_scan: true
  reliable_odom: false
