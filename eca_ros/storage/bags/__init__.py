"""ROS 2 bags, with no ROS installed. `reader` opens one, and `writer` records one.

rosbags writes them and decodes their messages. Its reader gives up on a bag that is cut off, and
sorts by time, which shuffles a bag whose recorder's clock stepped back. So `mcap_file` and
`sqlite_file` stream each format through its own library, in order of arrival, and on past damage.
"""
