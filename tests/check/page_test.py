"""The report of grouser check, used in headless Chromium as an artist would, at a desk and on a phone."""
import re

from browser import Browser
from harness import BUILD, Case, box_obj, main

SAMPLE = BUILD / "samples" / "tank.obj"
STOPPED = 'await until(() => one("button.play").textContent === "Play");'
LEFT, RIGHT = ("ArrowLeft", 37), ("ArrowRight", 39)


def row(name):
    return f'all("tr").find(row => row.cells[1].textContent === "{name}")'


class Page(Case):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def report(self, *arguments, status=1, phone=False):
        results = self.json("check", *arguments, "--report", "report.html", status=status)
        self.browser.open(self.folder / "report.html", phone)
        return {check["name"]: check for check in results["inputs"][0]["checks"]}

    def tank(self, drive="", limits=""):
        self.write("tank.yaml", f"source: {SAMPLE}\nvehicle: {{drive: {{{drive}}}}}\nlimits: {{{limits}}}\n")
        return "tank.yaml"

    def clock(self):
        time, stage = self.browser.value('one("output").value').split(" s, ")
        return float(time), stage

    def review(self, name):
        """Plays a check's span to its end. Returns where that began."""
        self.browser.run("""
            one("select.rate").value = 4;
            addEventListener("click", () => { window.began = one("output").value; }, {once: true});""")
        self.browser.click(row(name))
        began = self.browser.run(f"await until(() => window.began); {STOPPED} return window.began;")
        self.browser.run("window.began = null;")
        return float(began.split(" s")[0])

    def test_a_failure_plays_its_span_names_the_check_and_stops(self):
        checks = self.report(self.tank("braking: 0.3", "kerb_tilt: 5"))
        self.assertEqual(self.browser.value('one("h1").textContent'), "Failed tank.yaml")
        for name, stage in ("braking", "braking"), ("kerb_tilt", "kerb"):
            began = self.review(name)
            self.assertLess(began, checks[name]["time"] - 0.5)
            self.assertEqual(self.clock()[1], stage)
            self.assertGreater(self.clock()[0], checks[name]["time"] - 0.01)
            banner = self.browser.value('one(".review").innerText')
            self.assertTrue(banner.startswith(name) and checks[name]["message"] in banner, banner)

        ended = self.clock()
        self.browser.click('one("button.play")')
        self.browser.run(STOPPED)
        self.assertEqual(self.clock(), ended)
        self.browser.click('one("button.whole")')
        self.browser.click('one("button.play")')
        self.browser.run('await until(() => !one("output").value.endsWith("kerb"));')
        self.assertEqual(self.browser.value('performance.getEntriesByType("resource").length'), 0)

    def test_a_pivot_shows_its_heading_and_a_stuck_vehicle_is_marked(self):
        checks = self.report(self.tank("pull: 0.3, grip_across: 0.2"))
        self.review("pivot")
        heading = re.search(r"heading (-?\d+)", self.browser.value('one("canvas.view").ariaLabel'))[1]
        self.assertAlmostEqual(int(heading), checks["pivot"]["value"], delta=2)
        self.assertEqual(self.browser.value('one(".notice").textContent'), "")
        self.review("course")
        self.assertRegex(self.browser.value('one(".notice").innerText'), r"Carried on at [\d.]+ s, since it")

    def test_plots_have_names_a_key_and_values_and_keys_step_by_a_frame(self):
        self.report(self.tank(), status=0)
        names = self.browser.value('all("canvas").map(canvas => canvas.role + ": " + canvas.ariaLabel)')
        self.assertEqual([name[:15] for name in names],
                         ["img: Side view ", "img: Wheel trav", "img: Chain stre"])
        self.browser.click('one("canvas.plot")', 0.4)
        time, _ = self.clock()
        self.assertAlmostEqual(time / self.browser.value('Number(one("input").max)'), 0.4, delta=0.01)
        key = self.browser.value('texts("figure:first-of-type .key")')
        self.assertEqual([entry.split()[0] for entry in key], [str(i + 1) for i in range(len(key))])
        self.assertTrue(len(key) >= 4 and all(re.fullmatch(r"\d+ -?[\d.]+ mm", entry) for entry in key), key)

        point = self.browser.point_on('one("canvas.plot")', 0.85)
        self.browser.call("Input.dispatchMouseEvent", type="mouseMoved", **point)
        self.assertNotEqual(self.browser.value('texts("figure:first-of-type .key")'), key)
        self.assertEqual(self.clock()[0], time)

        times = []
        for arrow in RIGHT, RIGHT, RIGHT, LEFT, LEFT:
            self.browser.press(*arrow)
            times.append(self.clock()[0])
        self.assertEqual(times[3:], [times[1], times[0]])
        self.assertTrue(time <= times[0] < times[1] < times[2] < time + 0.25, times)

    def test_on_a_phone_the_advice_shows_and_scrolling_keeps_the_moment(self):
        checks = self.report(self.tank("braking: 0.3"), phone=True)
        rightmost = 'Math.max(...all("td, canvas, button").map(found => found.getBoundingClientRect().right))'
        self.assertLessEqual(self.browser.value(rightmost), 375)
        advice = self.browser.value(f'{row("braking")}.cells[4].getBoundingClientRect().toJSON()')
        self.assertTrue(advice["width"] > 200 and advice["bottom"] < 667, advice)
        self.review("braking")
        self.assertIn(checks["braking"]["message"], self.browser.value('one(".review").innerText'))
        self.assertLess(self.browser.value('one("button.play").getBoundingClientRect().bottom'), 667)
        self.assertGreater(self.browser.value('one("output").offsetWidth'), 90)

        moment = self.clock()
        point = self.browser.point_on('one("canvas.plot")', 0.3)
        top = self.browser.value("scrollY")
        self.browser.swipe(point, 4, -120)
        self.browser.run(f"await until(() => scrollY > {top} + 60);")
        self.assertEqual(self.clock(), moment)
        self.browser.run("let last; await until(() => last === (last = scrollY));")
        self.browser.swipe(self.browser.point_on('one("canvas.plot")', 0.1), 100, 3)
        self.assertLess(self.clock()[0], moment[0] - 1)

    def test_a_fleet_opens_worst_first_and_back_keeps_the_place(self):
        hostile = "</script><b>&amp;@SCRIPT@<!--.obj"
        crates = [f"crate{i}.obj" for i in range(40)]
        for name in hostile, *crates:
            self.write(name, box_obj())
        for phone in False, True:
            self.report(hostile, *crates, self.tank("acceleration: 0.3"), phone=phone)
            self.assertEqual(self.browser.value('[texts("h1"), texts("tbody a"), texts("b")]'),
                             [["1 of 42 inputs fails"], ["tank.yaml", hostile, *crates], []])
            self.assertLessEqual(self.browser.value('one("td.wraps").getBoundingClientRect().right'),
                                 self.browser.value("innerWidth"))
            self.browser.point_on('all("tbody a")[38]')
            place = self.browser.value("scrollY")
            self.assertGreater(place, 300)
            self.browser.click('all("tbody a")[38]')
            self.browser.run('await until(() => one("h1").textContent === "Passed crate36.obj");')
            self.browser.run('history.back(); await until(() => one("table.fleet"));')
            self.assertEqual(self.browser.value("[scrollY, document.activeElement.textContent]"),
                             [place, "crate36.obj"])

    def test_every_error_of_an_input_is_shown(self):
        self.write("crate.obj", box_obj())
        self.write("bad.yaml", "source: crate.obj\nscale: -1\ncolider: box\nmass: heavy\n")
        self.report("bad.yaml")
        shown = self.browser.value('[...one("table").querySelectorAll("td.wraps")].map(td => td.textContent)')
        self.assertEqual([text.split(":")[1] for text in shown], ["2", "3", "4"])

    def test_figures_and_counts_agree_with_the_verdict(self):
        self.write("crate.obj", box_obj(2.4004, 1, 1))
        self.write("long.yaml", "source: crate.obj\nlimits: {max_size: 2.4}\n")
        self.write("bare.mtl", "newmtl paint\nmap_Kd gone.png\n")
        self.write("bare.obj", "mtllib bare.mtl\nusemtl paint\n" + box_obj())
        self.report("long.yaml")
        self.assertEqual(self.browser.value('texts("td").slice(0, 4)'),
                         ["fail", "max_size", "2.4004 m", "at most 2.4 m"])
        self.assertRegex(self.grouser("check", "long.yaml", status=1).stdout, r"2\.4004 m  <= 2\.4 m")

        self.report("bare.obj", "crate.obj", "--strict")
        self.assertEqual(self.browser.value('texts("td").slice(0, 5)'),
                         ["fail", "bare.obj", "prop", "1", "0"])
        self.report("bare.obj", "crate.obj", status=0)
        self.assertEqual(self.browser.value('[...texts("h1"), ...texts("td").slice(0, 5)]'),
                         ["All 2 inputs pass", "warn", "bare.obj", "prop", "0", "1"])


if __name__ == "__main__":
    main()
