"""The report of grouser check, used in headless Chromium."""
import html
import json
import os
import re
import shutil
import subprocess

from harness import BUILD, Case, box_obj, main

SAMPLE = BUILD / "samples" / "tank.obj"
SLUGGISH = f"source: {SAMPLE}\nvehicle: {{drive: {{acceleration: 0.3}}}}\n"

# Runs after the page's own script, and leaves what it saw in an element of its own.
DRIVER = """<script>
const one = selector => document.querySelector(selector);
const texts = selector => [...document.querySelectorAll(selector)].map(found => found.textContent);
const picture = () => one("canvas.view").toDataURL();
const after = event => new Promise(resolve => addEventListener(event, resolve, {once: true}));
(async () => { %s })().catch(error => `${error}`).then(seen =>
  document.body.append(Object.assign(document.createElement("pre"), {textContent: JSON.stringify(seen)})));
</script>"""


class Page(Case):
    def use(self, actions):
        """Runs some JavaScript in report.html, and gives back what that returns."""
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        if not chromium:
            self.skipTest("Chromium is not installed")
        page = self.write("driven.html", (self.folder / "report.html").read_text("utf-8") + DRIVER % actions)
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                 "--disable-background-networking", "--disable-component-update",
                 f"--user-data-dir={self.folder / 'profile'}", "--virtual-time-budget=5000", "--dump-dom"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        dom = subprocess.run([chromium, *flags, page.as_uri()], capture_output=True, encoding="utf-8",
                             timeout=300).stdout
        return json.loads(html.unescape(re.findall(r"<pre>(.*?)</pre>", dom)[-1]))

    def test_a_run_scrubs_plays_and_jumps_to_a_failure(self):
        self.write("slow.yaml", SLUGGISH)
        checks = self.json("check", "slow.yaml", "--report", "report.html", status=1)["inputs"][0]["checks"]
        failure = next(check for check in checks if check["status"] == "fail")
        seen = self.use("""
            const seen = {first: one("main").firstChild.textContent};
            one("tr.jumps").click();
            seen.jumped = one("output").value;
            const before = picture();
            one("input").value = one("input").max - 1;
            one("input").dispatchEvent(new Event("input"));
            seen.scrubbed = one("output").value;
            seen.redrawn = picture() !== before;
            // Headless, frames come when they please, so the test supplies them.
            let frame;
            window.requestAnimationFrame = callback => { frame = callback; };
            const from = one("input").valueAsNumber;
            one("button.play").click();
            [1000, 1250, 1500].forEach(now => frame(now));
            seen.played = one("input").valueAsNumber - from;
            seen.button = one("button.play").textContent;
            seen.plots = document.querySelectorAll("canvas.plot").length;
            seen.fetched = performance.getEntriesByType("resource").length;
            return seen;""")
        self.assertEqual(seen["first"], "Failed slow.yaml")
        self.assertEqual(seen["jumped"], f"{failure['time']:.2f} s, flat")
        self.assertTrue(seen["scrubbed"].endswith("drop") and seen["redrawn"])
        self.assertAlmostEqual(seen["played"], 0.5, places=3)
        self.assertEqual((seen["button"], seen["plots"], seen["fetched"]), ("Pause", 2, 0))

    def test_a_fleet_opens_worst_first_and_names_stay_text(self):
        name = "</script><b>&amp;@SCRIPT@<!--.obj"
        self.write(name, box_obj())
        self.write("slow.yaml", SLUGGISH)
        self.grouser("check", name, "slow.yaml", "--report", "report.html", status=1)
        seen = self.use("""
            const seen = {order: texts("tbody a"), markup: texts("b")};
            one("tr.jumps").click();
            await after("hashchange");
            return {...seen, opened: texts("h1"), views: texts("canvas.view").length};""")
        self.assertEqual(seen, {"order": ["slow.yaml", name], "markup": [], "opened": ["Failed slow.yaml"],
                                "views": 1})


if __name__ == "__main__":
    main()
