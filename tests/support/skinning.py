"""Where the runtime puts a pack's vertices while a clip plays."""
import subprocess

import numpy

import harness


def points(pack, clip, times, level=0):
    """By time and vertex."""
    program = harness.BUILD / "tests/skin-points"
    data = subprocess.check_output([program, pack, str(level), clip, *map(str, times)])
    return numpy.frombuffer(data, "<f4").reshape(len(times), -1, 3)


def gap(ours, theirs):
    """The farthest that a point of the first is from any of the second."""
    ours, theirs = (numpy.unique(numpy.asarray(each, float), axis=0) for each in (ours, theirs))
    lengths = (theirs ** 2).sum(1)
    squares = ((lengths - 2 * run @ theirs.T).min(1) + (run ** 2).sum(1)
               for run in numpy.array_split(ours, len(ours) // 500 + 1))
    return max(0, *(run.max() for run in squares)) ** 0.5


def distance(ours, theirs):
    return max(gap(ours, theirs), gap(theirs, ours))
