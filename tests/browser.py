"""browser.py PAGE: opens a file in headless Chromium, and follows the steps on standard input.

A step is a line of JavaScript, whose value is printed unless it is undefined, or "leave and come
back". The functions in HELPERS are there for the steps to use.
"""

import json
import os
import pathlib
import signal
import subprocess
import sys

HELPERS = """
var element = (id) => document.getElementById(id);
var changed = (id) => ["input", "change"].forEach((type) =>
  element(id).dispatchEvent(new Event(type, { bubbles: true })));
var choose = (id, text) => {
  element(id).value = [...element(id).options].find((option) => option.text === text).value;
  changed(id);
};
var type = (id, text) => { element(id).value = text; changed(id); };
var line = (row) => [...element("rows").rows[row].cells].map((it) => it.textContent).join("|");
var isInView = (row, column) => {
  const cell = element("rows").rows[row].cells[column];
  const { left, top, height } = cell.getBoundingClientRect();
  return cell.contains(document.elementFromPoint(left + 5, top + height / 2));
};
"""
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-features=BackForwardCache",
    "--user-data-dir=profile",
    "--window-size=1000,1200",
    "--remote-debugging-pipe",
    *(["--no-sandbox"] if os.getuid() == 0 else []),
]


class Browser:
    """Speaks the DevTools protocol, which Chromium reads from descriptor 3 and writes to 4."""

    def __init__(self):
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *FLAGS],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.tab = {}
        self.loads = 0
        target = self.call("Target.createTarget", url="about:blank")
        self.tab = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")

    def receive(self):
        text = b""
        while (byte := self.process.stdout.read(1)) != b"\0":
            text += byte or sys.exit("Chromium ended early")
        message = json.loads(text)
        self.loads += message.get("method") == "Page.loadEventFired"
        return message

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.tab}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (reply := self.receive()):
            pass
        return reply["result"] if "result" in reply else sys.exit(str(reply))

    def evaluate(self, script):
        reply = self.call("Runtime.evaluate", expression=script, awaitPromise=True)
        if "exceptionDetails" in reply:
            sys.exit(f"{script}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def load(self, method, **params):
        before = self.loads
        self.call(method, **params)
        while self.loads == before:
            self.receive()
        # Controls are restored just after the load.
        self.evaluate(HELPERS + "new Promise((done) => setTimeout(done, 100))")

    def leave_and_come_back(self):
        history = self.call("Page.getNavigationHistory")
        here = history["entries"][history["currentIndex"]]
        self.load("Page.navigate", url="data:text/html,elsewhere")
        self.load("Page.navigateToHistoryEntry", entryId=here["id"])

    def close(self):
        self.process.terminate()
        self.process.wait()


signal.alarm(120)
browser = Browser()
try:
    browser.load("Page.navigate", url=pathlib.Path(sys.argv[1]).resolve().as_uri())
    for step in sys.stdin.read().splitlines():
        if step == "leave and come back":
            browser.leave_and_come_back()
        elif (value := browser.evaluate(step)) is not None:
            print(value if isinstance(value, str) else json.dumps(value))
finally:
    browser.close()
