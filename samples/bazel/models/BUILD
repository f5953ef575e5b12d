load("//grouser:defs.bzl", "grouser_model")

package(default_visibility = ["//visibility:public"])

[
    grouser_model(
        name = name,
        src = name + ".obj",
        data = [
            material + ".mtl",
            "//textures:" + material + ".png",
        ],
    )
    for name, material in [
        ("crate", "wood"),
        ("plank", "wood"),
        ("wall", "brick"),
    ]
]
