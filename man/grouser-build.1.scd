grouser-build(1)

# NAME

grouser-build - compile models and scenes into packs

# SYNOPSIS

*grouser build* _INPUT_... *-o* _OUT_ [_OPTIONS_]

# DESCRIPTION

Compiles each input into a pack. Each model compiles alone, in a worker process,
so an importer's crash or hang is one diagnostic. A scene then links its models.
A model that is given as a pack is linked as it is, and gives the same bytes as
its source would, unless only the model was built with *--uncompressed*.

An input that fails does not stop the others, and leaves its earlier output as it
was. The exit status is then 1.

# OPTIONS

*-o*, *--output* _OUT_
	A .gpack file for one input. If it is a folder, or has no extension, each input
	gets a pack in it, named for the input. Two inputs that would write the same
	file are an error, and so is an output that would replace anything but a pack.

*--depfile* _FILE_
	Write a rule for Make or Ninja that lists every file that was read, also on a
	cache hit, and each folder in which a missing file was sought. A name with a
	line break, a tab or any of ; | = \\ \* ? cannot be listed, and is an error. So
	is any other that Make would misread: an output with a %, a file that ends in
	a space, ) or :, or one whose [brackets] match another file's name.
	Ninja 1.11 misreads " ' & < > ^ and `, and then runs the rule every time. If
	an input fails, the depfile is left as it was.

*--uncompressed*
	Store the pack so that an engine can use it in place, from a mapped file. An
	input that is a pack already is refused.

*--profile*
	Say how much processor time each stage took, summed over all models and workers.
	A model that comes from the cache adds only to the stage *cache*.

*-q*, *--quiet*
	Print only diagnostics.

*--json*
	Report each input, its outputs, its models and whether they were reused, and how
	many textures had to be encoded.

*grouser*(1) describes the options for compiling, such as *--vehicle*, *-j*,
*--cache*, *--root* and *--strict*.

# CACHE

A compiled model is reused while its source's path and bytes, its settings, every
other file that it read or looked for, and the program and its libraries are the
same. Times do not count, so a touched file rebuilds nothing. Warnings are repeated
on a hit.

A texture is cached by itself too, by its pixels and its settings. So it is encoded
once for all the models that use it, even with *--no-cache*, and not again when a
mesh changes.

An entry is stored under the bytes that were compiled, so a file that is saved
during a build is compiled again by the next.

Builds may share a cache at the same time. A damaged entry is rebuilt. Past
*--cache-size*, the entries that were used longest ago are removed.

# EXAMPLES

```
grouser build level.yaml -o level.gpack --depfile level.d
grouser build --vehicle tanks/*.fbx -o packs/
```

# SEE ALSO

*grouser*(1), *grouser-scene*(5), *grouser-model*(5), *grouser-pack*(5)
