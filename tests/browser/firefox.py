"""Drive Firefox through WebDriver BiDi, with the subset of Playwright's `Page` that tests use.

Playwright requires either its patched Firefox build or BiDi commands that the ESR release lacks.
"""

import json
import re
import shutil
import subprocess
from contextlib import closing, contextmanager
from itertools import count

from .dependencies import create_connection
from .launchers import TIMEOUT_SECONDS, wait_until

FIREFOX_PATH = shutil.which("firefox-esr") or shutil.which("firefox")
_KEY_CODES = {  # Defined by the WebDriver specification.
    "Enter": "\ue006",
    "Escape": "\ue00c",
    "PageDown": "\ue00f",
    "End": "\ue010",
    "Home": "\ue011",
    "ArrowLeft": "\ue012",
    "ArrowRight": "\ue014",
}


@contextmanager
def launch_firefox(profile_directory):
    """Start Firefox with a new profile and DNS disabled. Downloads go to `profile_directory`."""
    preferences = {
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "app.normandy.enabled": False,
        "browser.download.folderList": 2,
        "browser.download.dir": str(profile_directory),
        "browser.download.alwaysOpenPanel": False,
    }
    lines = [
        f"user_pref({json.dumps(name)}, {json.dumps(value)});"
        for name, value in preferences.items()
    ]
    (profile_directory / "user.js").write_text("\n".join(lines), encoding="utf-8")
    command = [FIREFOX_PATH, "--headless", "--no-remote", "--profile", profile_directory]
    log_path = profile_directory / "log.txt"
    with (
        log_path.open("wb") as log_file,
        subprocess.Popen(
            [*command, "--remote-debugging-port=0"], stdout=log_file, stderr=log_file
        ) as process,
    ):
        try:
            url = wait_until(lambda: re.search(rb"ws://\S+", log_path.read_bytes()))[0].decode()
            options = {"timeout": TIMEOUT_SECONDS, "suppress_origin": True, "http_no_proxy": ["*"]}
            with closing(create_connection(f"{url}/session", **options)) as socket:
                yield BidiConnection(socket, profile_directory)
        finally:
            process.terminate()


class BidiConnection:
    def __init__(self, socket, download_directory):
        self._socket, self._command_ids = socket, count()
        self.download_directory, self.errors = download_directory, []
        self.send(
            "session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "accept"}}
        )
        self.send("session.subscribe", events=["log.entryAdded"])

    def send(self, method, **parameters):
        command_id = next(self._command_ids)
        self._socket.send(json.dumps({"id": command_id, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv())).get("id") != command_id:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


class FirefoxTab:
    """A tab with isolated storage. Its methods mirror Playwright's `Page` and `Keyboard`."""

    def __init__(self, connection):
        self._send = connection.send
        self._user_context = self._send("browser.createUserContext")["userContext"]
        self._context_id = self._send(
            "browsingContext.create", type="tab", userContext=self._user_context
        )["context"]
        self.keyboard = self

    def close(self):
        self._send("browser.removeUserContext", userContext=self._user_context)

    def set_viewport_size(self, size):
        self._send("browsingContext.setViewport", context=self._context_id, viewport=size)

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._context_id, url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", context=self._context_id, wait="complete")

    def evaluate(self, function, argument=None):
        expression = f"(async () => JSON.stringify([await ({function})({json.dumps(argument)})]))()"
        target = {"context": self._context_id}
        response = self._send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert response["type"] == "success", response
        return json.loads(response["result"]["value"])[0]

    def click(self, selector):
        x, y = self.evaluate(
            """selector => {
                const node = document.querySelector(selector);
                node.scrollIntoView({block: "nearest"});
                const box = node.getClientRects()[0];
                return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
            }""",
            selector,
        )
        button_actions = [
            {"type": action_type, "button": 0} for action_type in ("pointerDown", "pointerUp")
        ]
        self._perform_actions("pointer", [{"type": "pointerMove", "x": x, "y": y}, *button_actions])

    def press(self, key):
        self.type(_KEY_CODES[key])

    def type(self, text):
        self._perform_actions(
            "key",
            [
                {"type": action_type, "value": character}
                for character in text
                for action_type in ("keyDown", "keyUp")
            ],
        )

    def _perform_actions(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._context_id, actions=[source])
