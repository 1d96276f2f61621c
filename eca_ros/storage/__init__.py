"""Everything that is read from or written to a file, as plain data and with no ROS.

`bags` opens and records bags, `messages` turns the loop's objects into their messages, and `agents`
holds the saved-agent format. `yaml_files` reads what people type, and `atomic` writes safely.
"""
