"""Rules that build grouser's packs, each in one hermetic action. The target NAME makes NAME.gpack."""

_FlagInfo = provider("A flag's value.", fields = ["value"])

string_flag = rule(
    lambda ctx: _FlagInfo(value = ctx.build_setting_value),
    build_setting = config.string(flag = True),
)

# Source files and built files lie in separate trees, and a sandbox's links lead back to files that were not declared.
# So the inputs are copied into one tree, where they name each other by their paths in the workspace.
_SCRIPT = """
set -eu
loader=$PWD/$1 program=$PWD/$2 pack=$PWD/$3
shift 3
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
while [ "$1" != -- ]; do
    mkdir -p "$(dirname "$tree/main/$2")"
    cp -L "./$1" "$tree/main/$2"
    shift 2
done
shift
mkdir -p "$tree/main"
cd "$tree/main"
"$loader" --library-path "${program%/*}/lib" "$program" build -o "$pack" --root .. --no-cache --quiet -j 1 "$@"
"""

def _paths(file):
    return [file.path, file.short_path]

def _build_pack(ctx, mnemonic, packs):
    pack = ctx.actions.declare_file(ctx.label.name + ".gpack")
    inputs = depset([ctx.file.src] + ctx.files.data + packs)
    arguments = ctx.actions.args()
    arguments.add_all([ctx.file._loader, ctx.file._program, pack])
    arguments.add_all(inputs, map_each = _paths)
    arguments.add_all(["--", "./" + ctx.file.src.short_path, "--textures", ctx.attr._textures[_FlagInfo].value])
    arguments.add_all((["--strict"] if ctx.attr.strict else []) + ctx.attr.options)
    ctx.actions.run_shell(
        command = _SCRIPT,
        arguments = [arguments],
        inputs = inputs,
        tools = [ctx.file._loader, ctx.file._program] + ctx.files._libraries,
        outputs = [pack],
        mnemonic = mnemonic,
        progress_message = "Building pack %{output}",
        use_default_shell_env = True,
    )
    return DefaultInfo(files = depset([pack]), runfiles = ctx.runfiles([pack]))

_ATTRIBUTES = {
    "src": attr.label(doc = "The file to build.", allow_single_file = True, mandatory = True),
    "data": attr.label_list(doc = "Every other file that it needs: materials, textures, scripts.", allow_files = True),
    "options": attr.string_list(doc = "More options for `grouser build`, such as --vehicle."),
    "strict": attr.bool(doc = "Fail on a warning, such as a texture that is not in `data`.", default = True),
    "_textures": attr.label(default = ":textures"),
    "_program": attr.label(default = "@grouser//:program", allow_single_file = True, cfg = "exec"),
    "_loader": attr.label(default = "@grouser//:loader", allow_single_file = True, cfg = "exec"),
    "_libraries": attr.label(default = "@grouser//:libraries", cfg = "exec"),
}

grouser_model = rule(
    lambda ctx: _build_pack(ctx, "GrouserModel", []),
    doc = "Compiles a model, or a model file, into a pack.",
    attrs = _ATTRIBUTES,
)

grouser_scene = rule(
    lambda ctx: _build_pack(ctx, "GrouserScene", ctx.files.models),
    doc = "Links a scene. It names the pack of //models:crate by the path to models/crate.gpack.",
    attrs = _ATTRIBUTES | {"models": attr.label_list(doc = "The packs that it names.", allow_files = [".gpack"])},
)
