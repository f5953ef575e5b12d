"""Concave shapes, and a plain measure of how well a set of hulls fits a model.

A mesh is an array of triangles, each three corners of three coordinates.
"""
import numpy as np


def skin(rings, closed):
    """The triangles between successive rings of points. An open tube gets a fan at each end."""
    rings = np.array(rings, float)
    a, b = (rings, np.roll(rings, -1, 0)) if closed else (rings[:-1], rings[1:])
    c, d = np.roll(b, -1, 1), np.roll(a, -1, 1)
    parts = [np.stack([a, c, b], 2).reshape(-1, 3, 3), np.stack([a, d, c], 2).reshape(-1, 3, 3)]
    for ring in [] if closed else [rings[0][::-1], rings[-1]]:
        parts.append(np.array([[ring[0], ring[i], ring[i + 1]] for i in range(1, len(ring) - 1)]))
    return np.concatenate(parts)


def lathe(profile, closed, sides=48):
    """Turns (radius, height) pairs about Y."""
    turns = np.arange(sides) * 2 * np.pi / sides
    return skin([[(r * np.cos(t), y, -r * np.sin(t)) for t in turns] for r, y in profile], closed)


def arch():
    spine = [(0, -1)] + [(t, 0) for t in np.linspace(0, np.pi, 25)] + [(np.pi, -1)]
    section = [(0.8, -0.3), (0.8, 0.3), (1.2, 0.3), (1.2, -0.3)]
    return skin([[(r * np.cos(t), 1 + drop + r * np.sin(t), z) for r, z in section]
                 for t, drop in spine], False)


def torus():
    return lathe([(1 + 0.3 * np.cos(t), 0.3 * np.sin(t)) for t in np.arange(24) * np.pi / 12], True)


def bucket():
    return lathe([(0.8, 0), (1, 1.6), (0.92, 1.6), (0.73, 0.08)], False)


def obj_text(mesh):
    points, faces = np.unique(mesh.reshape(-1, 3).round(6) + 0.0, axis=0, return_inverse=True)
    return "".join(["v %.6f %.6f %.6f\n" % tuple(point) for point in points] +
                   ["f %d %d %d\n" % tuple(face + 1) for face in faces.reshape(-1, 3)])


def read_export(path):
    """The drawn mesh and the list of hulls in an OBJ from `export --colliders`."""
    points, objects = [], {}
    for words in map(str.split, path.read_text().splitlines()):
        if words[:1] == ["o"]:
            faces = objects.setdefault(words[1], [])
        elif words[:1] == ["v"]:
            points.append([float(word) for word in words[1:4]])
        elif words[:1] == ["f"]:
            faces.append([points[int(word.split("/")[0]) - 1] for word in words[1:]])
    drawn = [face for name, faces in objects.items() if not name.startswith("UCX_") for face in faces]
    return np.array(drawn), [np.array(faces) for name, faces in objects.items() if name.startswith("UCX_")]


def scatter(mesh, count):
    """Seeded points, spread evenly over the area, and the triangle of each."""
    random = np.random.default_rng(1)
    areas = np.linalg.norm(np.cross(mesh[:, 1] - mesh[:, 0], mesh[:, 2] - mesh[:, 0]), axis=1)
    chosen = random.choice(len(mesh), count, p=areas / areas.sum())
    return np.einsum("ij,ijk->ik", random.dirichlet([1, 1, 1], count), mesh[chosen]), chosen


def height_over(hull, points):
    """How far each point is outside the hull's planes; negative inside it."""
    normals = np.cross(hull[:, 1] - hull[:, 0], hull[:, 2] - hull[:, 0])
    normals = normals[np.linalg.norm(normals, axis=1) > 0]
    normals /= np.linalg.norm(normals, axis=1)[:, None]
    return (points @ normals.T - (hull.reshape(-1, 3) @ normals.T).max(0)).max(1)


def distance_to(mesh, point, centers, radii):
    away = np.linalg.norm(centers - point, axis=1)
    corners = mesh[away - radii <= away.min()] - point
    edges = np.roll(corners, -1, 1) - corners
    along = np.clip(-(corners * edges).sum(2) / np.maximum((edges * edges).sum(2), 1e-30), 0, 1)
    least = np.linalg.norm(corners + along[..., None] * edges, axis=2).min()
    normals = np.cross(edges[:, 0], edges[:, 1])
    over = ((np.cross(corners, edges) * normals[:, None]).sum(2) > 0).all(1)
    heights = abs((corners[over, 0] * normals[over]).sum(1)) / np.linalg.norm(normals[over], axis=1)
    return heights.min(initial=least)


def measure(mesh, hulls, samples=1500):
    """In the model's longest side: the 99th percentile and the most of the distance from the hulls' outer
    surface to the model, and how far the model sticks out of them."""
    size = np.ptp(mesh.reshape(-1, 3), axis=0).max()
    points, triangles = scatter(np.concatenate(hulls), samples)
    owners = np.repeat(np.arange(len(hulls)), [len(hull) for hull in hulls])[triangles]
    buried = np.any([(height_over(hull, points) < 1e-4 * size) & (owners != i)
                     for i, hull in enumerate(hulls)], 0)
    centers = mesh.mean(1)
    radii = np.linalg.norm(mesh - centers[:, None], axis=2).max(1)
    strays = [distance_to(mesh, point, centers, radii) for point in points[~buried]]
    held = np.concatenate([scatter(mesh, samples)[0], np.unique(mesh.reshape(-1, 3), axis=0)])
    outside = np.min([height_over(hull, held) for hull in hulls], 0).max()
    return np.percentile(strays, 99) / size, max(strays) / size, max(outside, 0) / size
