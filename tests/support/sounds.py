"""Makes WAV files as various programs save them, and measures what was heard."""
import ctypes
import struct
import wave

import numpy

RATE = 48000
PCM, FLOAT, EXTENSIBLE = 1, 3, 0xFFFE
WRITE, OGG_VORBIS, OGG_OPUS = 0x20, 0x200060, 0x200064


def tone(hertz, seconds, level=0.5, rate=RATE):
    return level * numpy.sin(2 * numpy.pi * hertz * numpy.arange(round(seconds * rate)) / rate)


def chunk(name, data):
    return name + struct.pack("<I", len(data)) + data + b"\0" * (len(data) % 2)


def wav(samples, rate=RATE, bits=16, kind=PCM, extensible=False, extra=b""):
    """`samples` has a column for each channel, or is flat. `extra` is chunks to put before them."""
    channels = 1 if samples.ndim == 1 else samples.shape[1]
    if kind == FLOAT:
        data = samples.astype(f"<f{bits // 8}").tobytes()
    else:
        whole = numpy.round(samples * 2 ** (bits - 1)).astype("<i8").reshape(-1, 1) + 128 * (bits == 8)
        data = whole.view(numpy.uint8)[:, : bits // 8].tobytes()
    frame = channels * bits // 8
    tag = EXTENSIBLE if extensible else kind
    header = struct.pack("<HHIIHH", tag, channels, rate, rate * frame, frame, bits)
    if extensible:
        header += struct.pack("<HHIH", 22, bits, 0, kind) + bytes.fromhex("000000001000800000aa00389b71")
    return chunk(b"RIFF", b"WAVE" + chunk(b"fmt ", header) + extra + chunk(b"data", data))


def write_ogg(path, samples, opus=False):
    """As Vorbis or Opus, by libsndfile's encoders."""
    library = ctypes.CDLL("libsndfile.so.1")
    library.sf_open.restype = ctypes.c_void_p
    channels = 1 if samples.ndim == 1 else samples.shape[1]
    kind = OGG_OPUS if opus else OGG_VORBIS
    info = ctypes.create_string_buffer(struct.pack("qiiiii4x", 0, RATE, channels, kind, 0, 0))
    file = ctypes.c_void_p(library.sf_open(bytes(path), WRITE, info))
    assert file
    library.sf_writef_float(file, samples.astype("f4").tobytes(), ctypes.c_int64(len(samples)))
    library.sf_close(file)


def read_wav(path):
    """A column for the left and one for the right, with full scale at 1."""
    with wave.open(str(path)) as file:
        assert (file.getnchannels(), file.getframerate(), file.getsampwidth()) == (2, RATE, 2)
        return numpy.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2) / 32768


def during(samples, start, end):
    return samples[round(start * RATE): round(end * RATE)]


def decibels(samples):
    return 10 * numpy.log10(numpy.mean(samples**2) + 1e-12)


def strongest_hertz(samples):
    """Of one channel."""
    spectrum = numpy.abs(numpy.fft.rfft(samples * numpy.hanning(len(samples)), 4 * RATE))
    return numpy.argmax(spectrum) / 4


def sharpest_bend(samples):
    """The largest second difference, over the peak. A click stands out in it."""
    return numpy.abs(numpy.diff(samples, 2, axis=0)).max() / numpy.abs(samples).max()
