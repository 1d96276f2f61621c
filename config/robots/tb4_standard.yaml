# TurtleBot 4 Standard, whose lidar sits among the four posts of its tower.
based_on: tb4_lite
lidar:
  x: -0.04
camera:
  x: -0.06
  z: 0.244
simulation:
  lidar: rplidar
  mass: 3.9
  posts: true
