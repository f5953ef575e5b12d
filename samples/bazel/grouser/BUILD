load(":defs.bzl", "string_flag")

package(default_visibility = ["//visibility:public"])

# --//grouser:textures=astc builds every pack for phones. It takes what `grouser build --textures` does.
string_flag(
    name = "textures",
    build_setting_default = "bc",
)

# On a farm, give this the exec_properties that choose your workers.
platform(name = "linux")
