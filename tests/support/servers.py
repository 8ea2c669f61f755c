"""Wait for a server that a test has started."""

import socket
import time


def wait_until_listening(port):
    """Poll `port` for up to 60 seconds: JupyterLab prints its URL before it starts to listen."""
    for _ in range(600):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
