"""Headless Chromium, used as a person would: with a mouse, a finger and keys, through its DevTools pipe."""
import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
import unittest

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe"]
PATIENCE = 120  # seconds

# What scripts may use. `until` waits for a condition, a frame at a time.
HELPERS = """
const one = selector => document.querySelector(selector);
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(found => found.textContent);
const frame = () => new Promise(resolve => requestAnimationFrame(resolve));
const until = async condition => { do await frame(); while (!condition()); };
"""


class Browser:
    def __init__(self):
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        if not program:
            raise unittest.SkipTest("Chromium is not installed")
        self.profile = tempfile.mkdtemp()
        flags = [*FLAGS, f"--user-data-dir={self.profile}"] + ["--no-sandbox"] * (os.geteuid() == 0)
        # Chromium takes commands on descriptor 3, and answers on 4.
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 <&- >&2', "sh", program, *flags],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.DEVNULL, bufsize=0)
        self.count, self.unread, self.session, self.errors = 0, b"", None, []
        self.loaded = self.phone = False
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        self.call("Page.enable")
        self.call("Runtime.enable")

    def close(self):
        self.process.stdin.close()
        self.process.wait(PATIENCE)
        self.process.stdout.close()
        shutil.rmtree(self.profile, ignore_errors=True)

    def receive(self):
        while b"\0" not in self.unread:
            ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
            more = self.process.stdout.read(1 << 20) if ready else b""
            assert more, "Chromium does not answer"
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        self.loaded |= message.get("method") == "Page.loadEventFired"
        if message.get("method") == "Runtime.exceptionThrown":
            self.errors.append(message["params"]["exceptionDetails"])
        return message

    def call(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params}
        message.update({"sessionId": self.session} if self.session else {})
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.count:
            pass
        assert "error" not in answer and not self.errors, (answer, self.errors)
        return answer["result"]

    def open(self, path, phone=False):
        self.phone, self.loaded, self.errors = phone, False, []
        width, height = (375, 667) if phone else (1200, 800)
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1,
                  mobile=phone)
        self.call("Emulation.setTouchEmulationEnabled", enabled=phone)
        self.call("Page.navigate", url=path.as_uri())
        while not self.loaded:
            self.receive()

    def run(self, script):
        """The value that some statements return, after the next frame."""
        source = f"(async () => {{ {HELPERS} await frame(); {script} }})()"
        result = self.call("Runtime.evaluate", expression=source, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def value(self, expression):
        return self.run(f"return {expression};")

    def point_on(self, element, across=0.5):
        """Brings the element that an expression gives into view, and says where it is."""
        return self.run(f"""
            const found = {element};
            found.scrollIntoView({{block: "nearest"}});
            await frame();
            const box = found.getBoundingClientRect();
            return {{x: box.left + {across} * box.width, y: box.top + box.height / 2}};""")

    def click(self, element, across=0.5):
        point = self.point_on(element, across)
        if self.phone:
            self.swipe(point, 0, 0)
        for kind in () if self.phone else ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **point)

    def swipe(self, point, right, down):
        self.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[point])
        for step in range(1, 9) if right or down else ():
            moved = {"x": point["x"] + right * step / 8, "y": point["y"] + down * step / 8}
            self.call("Input.dispatchTouchEvent", type="touchMove", touchPoints=[moved])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def press(self, key, code):
        for kind in "rawKeyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
