# TurtleBot 3 Burger. Metres, seconds and radians; x forward and y left of the axle's centre.
# The outline and the mount follow turtlebot3_description, the speeds ROBOTIS's specifications.
place_size: 0.5
footprint:
  [[0.038, 0.089], [-0.033, 0.089], [-0.102, 0.07], [-0.102, -0.07], [-0.033, -0.089], [0.038, -0.089]]
drive:
  max_speed: 0.22
  max_turn_rate: 2.84
  reflexes: false
lidar:  # The worst figure of the three lidars that have been sold with it.
  x: -0.032
  blind: 0.16
  reach: 8.0
  rate: 5.0
camera:  # It is sold with none. This is the Waffle Pi's, at the front: measure your own.
  topic: camera/image_raw
  x: 0.035
  z: 0.12
  fov: 1.09
hazards:
  sensor_state: turtlebot3_msgs/msg/SensorState
simulation:
  lidar: lds02
  mass: 1.0
  wheel_radius: 0.033
  wheel_separation: 0.16
  command_step: 0.01
  command_timeout: 0.0
  reliable_scan: false
  reliable_odom: true
