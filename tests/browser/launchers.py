"""Start Chromium and `metricwise lab`, isolated from the user's settings and the network."""

import os
import re
import shutil
import socket
import subprocess
import sysconfig
import time
from concurrent.futures import Future
from contextlib import contextmanager
from threading import Thread

from support.servers import wait_until_listening

from .dependencies import expect, sync_playwright

CHROMIUM_PATH = shutil.which("chromium")
TIMEOUT_SECONDS = 120  # Only a failing test waits this long.


def wait_until(condition):
    """Poll `condition` and return its first truthy result; fail after `TIMEOUT_SECONDS`."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Condition not met within {TIMEOUT_SECONDS} seconds."
        time.sleep(0.05)
    return result


@contextmanager
def launch_chromium():
    expect.set_options(timeout=TIMEOUT_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM_PATH,
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        yield browser
        browser.close()


@contextmanager
def launch_lab(home_directory):
    """Serve `home_directory / "lessons"`; yield a function that maps a notebook name to a URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    directory_variables = [
        "JUPYTER_CONFIG_DIR",
        "JUPYTER_DATA_DIR",
        "JUPYTER_RUNTIME_DIR",
        "IPYTHONDIR",
    ]
    command = shutil.which("metricwise", path=sysconfig.get_path("scripts"))
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}"]
    with subprocess.Popen(
        [command, "lab", home_directory / "lessons", *options],
        env=os.environ | {name: str(home_directory / name.lower()) for name in directory_variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        server_address = Future()
        log_reader = Thread(target=_read_server_log, args=(server.stdout, server_address))
        log_reader.start()
        try:
            origin, token = server_address.result(TIMEOUT_SECONDS)
            wait_until_listening(int(origin.rpartition(":")[2]))
            # "reset" clears the workspace, including tabs that an earlier test left open.
            yield lambda name: f"{origin}/lab/tree/{name}?token={token}&reset"
        finally:
            server.terminate()
            log_reader.join()


def _read_server_log(log, server_address):
    """Consume `log`, and resolve the `server_address` future with the origin and the token."""
    lines = []
    for line in log:
        lines.append(line)
        match = re.search(r"(http://127\.0\.0\.1:\d+)\S*token=(\w+)", line)
        if match and not server_address.done():
            server_address.set_result(match.groups())
    if not server_address.done():
        server_address.set_exception(RuntimeError("metricwise lab exited:\n" + "".join(lines)))
