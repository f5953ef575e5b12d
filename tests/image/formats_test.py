"""Image files as textures, held against Pillow where it reads them."""
import io
import random
import struct

import numpy
from PIL import Image

import harness
from gltf import Glb

QUAD = "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"
HAS_FOUR_CC, RGB, RGBA, LUMINANCE = 0x4, 0x40, 0x41, 0x20000


def dds(width, height, data, letters=b"", dxgi=0, flags=HAS_FOUR_CC, bits=0, masks=(0, 0, 0, 0), caps2=0):
    header = struct.pack(
        "<4s7I44x2I4s5I2I12x",
        b"DDS ",
        124,
        0x1007,
        height,
        width,
        0,
        0,
        0,
        32,
        flags,
        b"DX10" if dxgi else letters,
        bits,
        *masks,
        0x1000,
        caps2
    )
    return header + (struct.pack("<5I", dxgi, 3, 0, 1, 0) if dxgi else b"") + data


def tga(descriptor, pixels):
    """Two pixels wide and one high."""
    return struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, 2, 1, 4 * len(pixels), descriptor) + bytes(pixels)


class Formats(harness.Case):
    def model(self, data):
        self.write("m.obj", QUAD)
        self.write("m.mtl", "newmtl m\nd 0.5\nmap_Kd image\n")
        self.write("image", data)
        return self.write("m.yaml", "source: m.obj\ntextures: {compress: false}")

    def pixels(self, data):
        self.grouser("export", self.model(data), "--strict", "-o", "out.glb")
        glb = Glb(self.folder / "out.glb")
        return numpy.array(glb.image(glb.materials["m"]["pbrMetallicRoughness"]["baseColorTexture"])).astype(
            int
        )

    def assertLikePillow(self, data, tolerance, channels=4, twin=None):
        expected = numpy.array(Image.open(io.BytesIO(twin or data)).convert("RGBA"))
        self.assertLessEqual(abs(self.pixels(data) - expected)[..., :channels].max(), tolerance)

    def test_dds_blocks_of_noise_under_either_header(self):
        noise = random.Random(1).randbytes(16 * 64)
        for letters, dxgi, channels in [
            (b"DXT1", 71, 4),
            (b"DXT3", 75, 4),
            (b"DXT5", 78, 4),
            (b"ATI1", 80, 4),
            (b"ATI2", 83, 2),
        ]:
            with self.subTest(letters):
                self.assertLikePillow(dds(30, 29, noise, letters), 2, channels)
                self.assertLikePillow(dds(30, 29, noise, dxgi=dxgi), 2, channels, dds(30, 29, noise, letters))
        signed = bytes(byte ^ 0x80 * (i % 8 < 2) for i, byte in enumerate(noise))
        self.assertLikePillow(dds(32, 32, signed, b"BC5S"), 2, 2, dds(32, 32, noise, b"ATI2"))

    def test_bc7_in_every_mode_and_partition(self):
        dice = random.Random(2)
        blocks = [
            ((dice.getrandbits(128) << 6 | partition) << 1 | 1) << mode
            for mode in range(8)
            for partition in range(64)
            for _ in range(2)
        ]
        data = b"".join((block % 2**128).to_bytes(16, "little") for block in blocks)
        self.assertLikePillow(dds(128, 128, data, dxgi=98), 0)

    def test_uncompressed_dds(self):
        for options, data, expected in [
            (
                {"flags": RGBA, "bits": 32, "masks": (0xFF0000, 0xFF00, 0xFF, 0xFF000000)},
                b"\1\2\3\4",
                [3, 2, 1, 4],
            ),
            ({"flags": RGB, "bits": 24, "masks": (0xFF0000, 0xFF00, 0xFF, 0)}, b"\1\2\3", [3, 2, 1, 255]),
            ({"flags": RGB, "bits": 16, "masks": (0xF800, 0x7E0, 0x1F, 0)}, b"\xe0\xff", [255, 255, 0, 255]),
            ({"flags": LUMINANCE, "bits": 8, "masks": (0xFF, 0, 0, 0)}, b"\7", [7, 7, 7, 255]),
            ({"dxgi": 29}, b"\1\2\3\4", [1, 2, 3, 4]),
            ({"dxgi": 88}, b"\1\2\3\0", [3, 2, 1, 255]),
            ({"dxgi": 11}, b"\1\1\2\2\3\3\4\4", [1, 2, 3, 4]),
        ]:
            self.assertEqual(self.pixels(dds(3, 3, data * 9, **options))[2, 2].tolist(), expected)

    def test_dds_that_cannot_be_a_texture_says_why(self):
        for data, cause in [
            (dds(4, 4, bytes(16), dxgi=95), "BC6H"),
            (dds(4, 4, bytes(48), b"DXT1", caps2=0x200), "cube"),
        ]:
            self.assertRegex(self.grouser("info", self.model(data)).stderr, cause + r".*\[missing_textures\]")

    def test_webp_with_alpha_lossless_or_not(self):
        picture = Image.frombytes("RGBA", (9, 7), random.Random(4).randbytes(252))
        for lossless in (True, False):
            data = io.BytesIO()
            picture.save(data, "WEBP", lossless=lossless)
            self.assertLikePillow(data.getvalue(), 0)

    def test_pnm_of_any_depth(self):
        for data in [
            b"P6 1 1 65535\n\xff\xff\x80\x80\x10\x10",
            b"P6\n# a comment\n1 1\n255\n\xff\x80\x10",
            b"P6 1 1 1023\n\x03\xff\x02\x01\x00\x40",
            b"P3 1 1 510\n510 256 32\n",
        ]:
            self.assertEqual(self.pixels(data)[0, 0].tolist(), [255, 128, 16, 255])
        self.assertEqual(self.pixels(b"P5 1 1 15\n\x05")[0, 0].tolist(), [85, 85, 85, 255])

    def test_tga_from_the_right_and_with_an_unused_fourth_byte(self):
        red_then_blue = [[255, 0, 0, 255], [0, 0, 255, 255]]
        self.assertEqual(self.pixels(tga(0x10, [255, 0, 0, 0, 0, 255]))[0].tolist(), red_then_blue)
        self.assertEqual(self.pixels(tga(0, [0, 0, 255, 0, 255, 0, 0, 0]))[0].tolist(), red_then_blue)

    def test_an_image_that_is_cut_short_is_an_error(self):
        picture = Image.frombytes("RGB", (40, 40), random.Random(3).randbytes(4800))
        files = [dds(40, 40, bytes(800), b"DXT1")]
        for kind in ("TGA", "BMP", "PPM", "JPEG", "GIF", "WEBP"):
            data = io.BytesIO()
            picture.save(data, kind)
            files.append(data.getvalue())
        for data in files:
            self.assertEqual(self.pixels(data).shape, (40, 40, 4))
            self.assertIn("damaged", self.refused("info", self.model(data[:-200])))


if __name__ == "__main__":
    harness.main()
