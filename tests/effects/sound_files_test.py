"""Sound files and their keys: what is stored, and what is refused."""
import struct

import numpy

import harness
import pack_reader
from sounds import FLOAT, RATE, chunk, tone, wav, write_ogg


def decode(section):
    """As grouser-pack(5) says."""
    low, high = numpy.frombuffer(section[1:], "u1").reshape(2, -1).astype(int)
    codes = (low | high << 8).reshape(-1, section[0])
    return (codes >> 1 ^ -(codes & 1)).cumsum(axis=0).cumsum(axis=0).astype("i2").ravel()


class Files(harness.Case):
    def store(self, files, keys=""):
        """Gives each file's sound as the pack has it."""
        for name, content in files.items():
            self.write(name, content)
        sounds = ", ".join(f"s{i}: {{file: '{name}'{keys}}}" for i, name in enumerate(files))
        self.grouser("build", self.write("a.yaml", f"sounds: {{{sounds}}}"), "-o", "a.gpack")
        pack = pack_reader.read_pack((self.folder / "a.gpack").read_bytes())
        stored = pack["scenes"][0]["effects"]["sounds"]
        for sound in stored:
            sound["samples"] = decode(sound["samples"]) / 32768
        return stored

    def ogg(self, samples, **options):
        write_ogg(self.folder / "made.ogg", samples, **options)
        return (self.folder / "made.ogg").read_bytes()

    def test_files_as_people_save_them_give_the_same_samples(self):
        clean = tone(440, 0.25)
        both = numpy.stack([clean, clean], axis=1)
        plain = wav(clean)
        unknown = b"\xff" * 4
        files = {
            "16.wav": (plain, 2e-5),
            "8.wav": (wav(clean, bits=8), 0.004),
            "24.wav": (wav(clean, bits=24), 2e-5),
            "32.wav": (wav(clean, bits=32), 2e-5),
            "float.wav": (wav(clean, bits=32, kind=FLOAT), 2e-5),
            "double.wav": (wav(clean, bits=64, kind=FLOAT), 2e-5),
            "extensible.wav": (wav(both, bits=24, extensible=True), 2e-5),
            "extensible float.wav": (wav(clean, bits=32, kind=FLOAT, extensible=True), 2e-5),
            "six.wav": (wav(numpy.tile(both, 3), extensible=True), 2e-5),
            "out of phase.wav": (wav(both * [1, -1]), 2e-5),
            "tagged.WAV": (wav(clean, extra=chunk(b"JUNK", bytes(27)) + chunk(b"bext", bytes(602))), 2e-5),
            "trailed.wav": (plain + b"TAG" + bytes(125), 2e-5),
            "piped.wav": (b"RIFF" + unknown + plain[8:40] + unknown + plain[44:], 2e-5),
            "miscounted.wav": (b"RIFF" + struct.pack("<I", len(plain)) + plain[8:], 2e-5),
            "vorbis.ogg": (self.ogg(both), 0.05),
            "opus.ogg": (self.ogg(clean, opus=True), 0.1),
            "misnamed.wav": (self.ogg(clean), 0.05),
        }
        stored = self.store({name: content for name, (content, _) in files.items()})
        for sound, (name, (_, tolerance)) in zip(stored, files.items()):
            with self.subTest(name):
                self.assertEqual((sound["rate"], sound["channels"], sound["frames"]), (RATE, 1, len(clean)))
                self.assertLess(numpy.abs(sound["samples"] - clean).max(), tolerance)

    def test_odd_rates_are_kept_and_hot_peaks_turned_down(self):
        rates = [8000, 11127, 44100, 192000]
        stored = self.store({f"{rate}.wav": wav(tone(440, 0.1, rate=rate), rate) for rate in rates})
        self.assertEqual([sound["rate"] for sound in stored], rates)
        [hot] = self.store({"hot.wav": wav(tone(480, 0.1, level=3), bits=32, kind=FLOAT)})
        self.assertLess(numpy.abs(hot["samples"] - tone(480, 0.1, level=1)).max(), 1e-4)

    def test_only_a_loop_that_would_click_is_changed(self):
        noise = numpy.random.default_rng(2).uniform(-0.5, 0.5, RATE)
        files = {"whole": tone(440, 1), "noise": noise, "cut": tone(440.25, 1), "dot": noise[:1]}
        stored = self.store({name: wav(samples) for name, samples in files.items()}, ", loop: true")
        self.assertEqual([sound["frames"] for sound in stored], [RATE, RATE, RATE - 960, 1])

    def test_equal_files_are_stored_once_and_a_change_is_seen(self):
        noise = numpy.random.default_rng(3).uniform(-0.9, 0.9, RATE)
        self.write("a.wav", wav(noise))
        self.write("copy.wav", wav(noise))
        self.write("a.yaml", "sounds: {a: a.wav, b: {file: copy.wav, pitch: 2}}\nscenes: {one: {}, two: {}}")
        self.grouser("build", "a.yaml", "-o", "a.gpack", "--depfile", "a.d")
        self.assertIn("copy.wav", (self.folder / "a.d").read_text())
        self.assertAlmostEqual(self.json("info", "a.gpack")["bytes"]["sounds"], 2 * RATE, delta=2000)
        self.assertRegex(self.grouser("info", "a.gpack").stdout, r"sounds +a, b")
        self.write("copy.wav", wav(noise[::-1]))
        self.grouser("build", "a.yaml", "-o", "a.gpack", "--uncompressed")
        self.assertEqual(self.json("info", "a.gpack")["bytes"]["sounds"], 2 * (1 + 2 * RATE))

    def test_each_bad_file_is_named_at_its_line(self):
        good = wav(tone(440, 0.25))
        lossy = self.ogg(numpy.random.default_rng(4).uniform(-0.5, 0.5, 5 * RATE))
        middle = len(lossy) // 2
        cases = [
            (b"", "it is empty"),
            (b"ID3\x04" + bytes(100), "not a WAV or Ogg file"),
            (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
            (good[:1000], "cut short"),
            (good[:20], "cut short"),
            (lossy[:middle], "cut short"),
            (lossy[:middle] + bytes(64) + lossy[middle + 64:], "damaged"),
            (good[:20] + b"\x34\x12" + good[22:], "rare encoding"),
            (wav(tone(440, 0)), "no samples"),
            (wav(numpy.array([0, numpy.nan]), bits=32, kind=FLOAT), "samples are damaged"),
            (wav(numpy.zeros(601000), 1000, bits=8), "lasts 601.0 s, past the limit of 600"),
            (wav(numpy.zeros(10), 500), "rate of 500 Hz"),
            (wav(numpy.zeros((10, 17))), "17 channels"),
            (None, "No such file"),
        ]
        for i, (content, _) in enumerate(cases):
            if content is not None:
                self.write(f"{i}.wav", content)
        self.write("a.yaml", "sounds:\n" + "".join(f"  s{i}: {i}.wav\n" for i in range(len(cases))))
        said = self.refused("build", "a.yaml", "-o", "a.gpack")
        for i, (_, message) in enumerate(cases):
            with self.subTest(message):
                self.assertRegex(said, rf"a.yaml:{i + 2}:\d+: error: {i}.wav: .*{message}")

    def test_each_mistake_in_the_keys_is_named_at_its_line(self):
        self.write("a.wav", wav(tone(440, 0.1)))
        self.write("crate.obj", harness.box_obj())
        head = "models: {crate: crate.obj}\nsounds:\n  shot: a.wav\n  motor: {file: a.wav, engine: true}\n"
        for text, message in [
            ("  b: {loop: true}", "file"),
            ("  b:", "file"),
            ("  b: [a.wav]", "map"),
            ("  b: {file: a.wav, loops: true}", "did you mean 'loop'"),
            ("  b: {file: a.wav, volume: 80}", "volume"),
            ("  b: {file: a.wav, near: 50, far: 20}", "beyond near"),
            ("  b: {file: a.wav, ambient: true, far: 20}", "no effect"),
            ("  b: {file: a.wav, revs: 3}", "add `engine: true`"),
            ("  b: {file: a.wav, engine: true, loop: false}", "cannot be false"),
            ("entities: [{sound: shoot}]", "did you mean 'shot'"),
            ("entities: [{sound: a.wav}]", "give it a name"),
            ("entities: [{sound: [" + "shot, " * 65 + "]}]", "limit of 64"),
            ("entities: [{model: crate, sound: motor}]", "has no tracks"),
            ("entities: [{model: crate, sound: {name: shot, node: gun}}]", "gun"),
            ("entities: [{actions: [{on: timer, every: 1, sound: shoot}]}]", "did you mean 'shot'"),
            ("entities: [{actions: [{on: timer, every: 1, stop_sound: moter}]}]", "did you mean 'motor'"),
        ]:
            with self.subTest(text[:60]):
                said = self.refused("build", self.write("a.yaml", head + text), "-o", "a.gpack")
                self.assertRegex(said, rf"a.yaml:5:\d+: error: .*{message}")
        many = ", ".join(f"s{i}: a.wav" for i in range(4097))
        self.assertIn("limit of 4096", self.refused("info", self.write("a.yaml", f"sounds: {{{many}}}")))


if __name__ == "__main__":
    harness.main()
