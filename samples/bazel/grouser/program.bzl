"""Makes a repository of the grouser on the PATH.

It holds the program's shared libraries and their loader too. So all that decides a pack's bytes is in its action's
key, and a remote worker needs none of it installed.
"""

_BUILD = """
package(default_visibility = ["//visibility:public"])
exports_files(["program", "loader"])
filegroup(name = "libraries", srcs = glob(["lib/*"]))
"""

def _grouser_program(ctx):
    program = ctx.which("grouser")
    if not program:
        fail("grouser is not on the PATH")
    ctx.watch(program)
    listed = ctx.execute(["ldd", program])
    if listed.return_code or "not found" in listed.stdout:
        fail("cannot find the libraries of {}:\n{}{}".format(program, listed.stdout, listed.stderr))
    for line in listed.stdout.splitlines():
        # "name => path (address)", or "path (address)" for the loader.
        name, _, path = line.strip().rpartition(" (")[0].partition(" => ")
        if name.startswith("/"):
            ctx.symlink(name, "loader")
        elif path:
            ctx.symlink(path, "lib/" + name)
    ctx.symlink(program, "program")
    ctx.file("BUILD", _BUILD)

grouser_program = repository_rule(_grouser_program, environ = ["PATH"], local = True)
