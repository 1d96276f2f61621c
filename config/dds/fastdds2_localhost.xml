<?xml version="1.0" encoding="UTF-8"?>
<!-- fastdds2.xml, with discovery as under Jazzy's range LOCALHOST, for Humble, which has no range:
     nodes announce themselves to this machine's ports, and neither send nor hear multicast. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>udp</transport_id>
      <type>UDPv4</type>
      <maxInitialPeersRange>32</maxInitialPeersRange>
    </transport_descriptor>
  </transport_descriptors>
  <!-- A new node often hears of another only at its next announcement: by default, 3 s later. -->
  <participant profile_name="eca_ros" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <leaseAnnouncement>
            <sec>1</sec>
          </leaseAnnouncement>
          <initialAnnouncements>
            <count>25</count>
          </initialAnnouncements>
        </discovery_config>
        <metatrafficUnicastLocatorList>
          <locator/>
        </metatrafficUnicastLocatorList>
        <initialPeersList>
          <locator>
            <udpv4>
              <address>127.0.0.1</address>
            </udpv4>
          </locator>
        </initialPeersList>
      </builtin>
      <userTransports>
        <transport_id>udp</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
    </rtps>
  </participant>
  <!-- A lost packet is sent again after a heartbeat: by default, up to 3 s later. -->
  <data_writer profile_name="eca_ros" is_default_profile="true">
    <times>
      <heartbeatPeriod>
        <sec>0</sec>
        <nanosec>25000000</nanosec>
      </heartbeatPeriod>
    </times>
  </data_writer>
</profiles>
