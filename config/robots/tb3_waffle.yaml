# TurtleBot 3 Waffle and Waffle Pi. The nose of the outline is the camera.
based_on: tb3_burger
place_size: 0.6
footprint:
  [[0.086, 0.015], [0.069, 0.133], [0.033, 0.153], [-0.033, 0.153], [-0.197, 0.133],
   [-0.197, -0.133], [-0.033, -0.153], [0.033, -0.153], [0.069, -0.133], [0.086, -0.015]]
drive:
  max_speed: 0.26
  max_turn_rate: 1.82
lidar:
  x: -0.064
camera:
  x: 0.076
  z: 0.103
simulation:
  lidar: lds01
  mass: 1.8
  wheel_separation: 0.288
