load("//grouser:defs.bzl", "grouser_scene")

grouser_scene(
    name = "level",
    src = "level.yaml",
    models = [
        "//models:crate",
        "//models:plank",
        "//models:wall",
    ],
)
