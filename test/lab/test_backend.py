import signal
import threading
import time

from eca_ros.lab.backend import Backend


class Idle(Backend):
    def run(self, stopped):
        self.attend(0.2)

    def describe(self):
        return {}


def test_a_wait_ends_even_if_a_signal_holds_it_past_its_time():
    backend, main = Idle({}), threading.get_ident()
    usual = signal.signal(signal.SIGUSR1, lambda *_: time.sleep(0.3))
    interrupt = threading.Timer(0.05, signal.pthread_kill, [main, signal.SIGUSR1])
    rescue = threading.Timer(10, backend.submit, [list])
    try:
        interrupt.start()
        rescue.start()
        backend.run(lambda: False)
        interrupt.join()
    finally:
        rescue.cancel()
        signal.signal(signal.SIGUSR1, usual)
    assert backend.version == 0, "only a job ended the wait"
