grouser-pick(1)

# NAME

grouser-pick - name the entity at a pixel

# SYNOPSIS

*grouser pick* _INPUT_ _X_ _Y_ [_OPTIONS_]

# DESCRIPTION

Names the entity at a pixel of the picture that *grouser render* draws with the
same options, and the point of it that is seen there. _X_ and _Y_ count from 0 at
the top left. Each entity is drawn in a colour that encodes its id, and the pixel is
read back. Where there is only sky, the answer is "nothing", or null in JSON, and the
exit status is still 0.

# OPTIONS

*--ray*
	Cast a ray through the pixel, against bounds and then triangles. This needs no
	GL.

*--json*
	Print *entity* and *position*.

*--size*, *--steps*, *--scene*, *--camera*, *--view*, *--focus*, *--state*, *--lod*, *--drive*, *--course*
	As in *grouser-render*(1).

*grouser*(1) describes the options for compiling.

# SEE ALSO

*grouser*(1), *grouser-render*(1), *grouser-query*(1)
