# The generator of our own tanks.
