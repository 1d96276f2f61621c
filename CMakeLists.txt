cmake_minimum_required(VERSION 3.20)
project(eca_ros)

option(ECA_ROS_WHEEL "Leave out what setuptools installs; set by setup.py" OFF)

set(nodes agent check discover lorenz player recorder small_loop stripes turtlebot turtlebot_sim watchdog)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(std_msgs REQUIRED)
find_package(service_msgs QUIET)

# The ROS wheels export include folders of the machine that built them, which CMake rejects.
get_directory_property(imported IMPORTED_TARGETS)
list(FILTER imported INCLUDE REGEX "__rosidl_generator_py$")
foreach(target IN LISTS imported)
  get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
  set(present "")
  foreach(folder IN LISTS folders)
    if(EXISTS "${folder}")
      list(APPEND present "${folder}")
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${present}")
endforeach()

file(GLOB messages RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS msg/*.msg)
rosidl_generate_interfaces(${PROJECT_NAME} ${messages} DEPENDENCIES geometry_msgs std_msgs)
# CMake refuses to export the headers of a NumPy in .venv, and dependents find their own anyway.
set_target_properties(${PROJECT_NAME}__rosidl_generator_py
  PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")

# Write an executable that calls `module`'s main(), and install it in the folder `destination`.
function(install_launcher name module destination)
  file(RELATIVE_PATH prefix "/${destination}" "/")
  configure_file(cmake/launcher.in "launchers/${name}" @ONLY FILE_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/launchers/${name}" DESTINATION "${destination}")
endfunction()

if(ECA_ROS_WHEEL)
  set(ECA_ROS_INTERPRETER python3)
  # Parsing ROS's C++ headers once a library, not once a message, saves most of the build's time.
  foreach(typesupport c cpp fastrtps_c fastrtps_cpp)
    set_target_properties(${PROJECT_NAME}__rosidl_typesupport_${typesupport}
      PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endforeach()
else()
  set(ECA_ROS_INTERPRETER "${Python3_EXECUTABLE}")
  # ament_python_install_package would clash with the call that the message generator makes.
  ament_get_python_install_dir(python_dir)
  install(DIRECTORY eca_ros/ DESTINATION "${python_dir}/${PROJECT_NAME}"
    PATTERN "*.pyc" EXCLUDE PATTERN "__pycache__" EXCLUDE)
  install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME})
  install_launcher(eca eca_ros.cli.main bin)
endif()

foreach(node IN LISTS nodes)
  install_launcher(${node} eca_ros.nodes.${node} lib/${PROJECT_NAME})
endforeach()

# The tests that need only what rosdep installs. `make test` runs them all.
if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  foreach(path protocol nodes/test_agent.py nodes/test_body.py)
    get_filename_component(name ${path} NAME_WE)
    ament_add_pytest_test(${name} test/${path} TIMEOUT 600
      APPEND_ENV "PYTHONPATH=${PROJECT_SOURCE_DIR}/test")
  endforeach()
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
