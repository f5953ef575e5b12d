// Places a track's link on its chain, in a vertex shader. For GLSL 3.30 and GLSL ES 3.00.
//
// Draw the link's mesh with one instance for each link, and pass gl_InstanceID as `link`. Define
// gr_chain_sample to return the points that gr_vehicle_chain_samples writes. The rest of gr_track_shape
// comes from the gr_track.

vec2 gr_chain_sample(int index);

struct gr_track_shape {
    int link_count, segments;
    bool bends;
    float pitch, x;
};

vec2 gr_wrapped_sample(gr_track_shape track, int index) {
    int count = track.link_count * track.segments;
    // A vertex may overhang its link, and GLSL leaves the remainder of a negative number undefined.
    return gr_chain_sample((index + 4 * count) % count);
}

vec2 gr_chain_direction(gr_track_shape track, int from, int to) {
    return normalize(gr_wrapped_sample(track, to) - gr_wrapped_sample(track, from));
}

// Takes a point from link space to rig space. `turn` does the same for its normal and tangent.
vec3 gr_place_on_chain(gr_track_shape track, int link, vec3 point, out mat3 turn) {
    vec2 along;
    vec2 base;
    if (track.bends) {
        float steps = point.z / track.pitch * float(track.segments);
        int k = link * track.segments + int(floor(steps));
        along = mix(gr_chain_direction(track, k - 1, k + 1), gr_chain_direction(track, k, k + 2), fract(steps));
        base = mix(gr_wrapped_sample(track, k), gr_wrapped_sample(track, k + 1), fract(steps));
    } else {
        along = gr_chain_direction(track, link, link + 1);
        base = 0.5 * (gr_wrapped_sample(track, link) + gr_wrapped_sample(track, link + 1));
        base += along * (point.z - 0.5 * track.pitch);
    }
    vec2 unit = normalize(along);
    turn = mat3(1.0, 0.0, 0.0, 0.0, unit.x, -unit.y, 0.0, unit.y, unit.x);
    return vec3(track.x + point.x, base.y + along.x * point.y, base.x - along.y * point.y);
}
