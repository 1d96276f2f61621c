import signal
import subprocess
import sys
import threading

from eca_ros.cli.stopping import stop_request

# The timer lets Ctrl-C fall at any point of a wait.
INTERRUPTED_WAITS = """
import signal
from eca_ros.cli.stopping import stop_request

signal.signal(signal.SIGALRM, lambda *_: signal.raise_signal(signal.SIGINT))
for _ in range(500):
    with stop_request() as stop:
        signal.setitimer(signal.ITIMER_REAL, 0.0002)
        while not stop.is_set():
            stop.wait(0)
"""


def test_a_signal_at_any_point_of_a_wait_is_taken():
    assert subprocess.call([sys.executable, "-c", INTERRUPTED_WAITS], timeout=30) == 0


def test_a_signal_cuts_a_long_wait_short():
    main = threading.get_ident()
    with stop_request() as stop:
        stop.wait(0.01)
        assert not stop.is_set()
        threading.Timer(0.05, signal.pthread_kill, [main, signal.SIGINT]).start()
        stop.wait(3600)
        assert stop.is_set()
