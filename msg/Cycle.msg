# A peak of the rhythm that the discover node follows, with its forecast of the next.
std_msgs/Header header  # stamped when the peak's sample arrived
uint64 sample  # its number from 0
float64 late  # seconds after its own forecast; NaN for the first peak
bool unexpected  # it came out of time
bool missing  # no peak has come: `sample` is the latest one, and there is no forecast
float64 next_in  # seconds from this peak to the next
float64 tolerance  # seconds by which the next may be off and still be in time
