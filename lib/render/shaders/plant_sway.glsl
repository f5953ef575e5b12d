// Moves a vertex of a plant, in a vertex shader. For GLSL 3.30 and GLSL ES 3.00.
//
//   point   from the plant's foot, turned and scaled as it is in the world
//   height  of the plant, scaled likewise
//   sway    the vertex's gr_vertex_sway, from 0 to 1
//   motion  the plant's gr_plant_motion: its lean toward X and Z, and its stir
//   foot    where the plant stands, which keeps neighbours out of step
//   clock   from gr_plant_clock

// Much like sin(angle), and far cheaper without a GPU.
vec4 gr_waves(vec4 angles) {
    vec4 t = 2.0 * fract(angles / 6.2831853) - 1.0;
    return 4.0 * t * (abs(t) - 1.0);
}

vec3 gr_sway_plant(vec3 point, float height, vec4 sway, vec3 motion, vec3 foot, float clock) {
    float branch = 12.0 * sway.w + foot.x + foot.z;
    float leaf = dot(point + foot, vec3(2.1, 2.9, 2.5));
    vec4 waves = gr_waves(vec4(2.3, 3.1, 9.7, 13.1) * clock + vec4(branch, branch, leaf, leaf));
    float lean = length(motion.xy);
    vec2 way = motion.xy / max(lean, 1e-6);
    vec3 swing = 0.018 * height * sway.y * vec3(way.x * waves.x, waves.y, way.y * waves.x);
    vec3 flutter = min(0.05 * height, 0.06) * sway.z * vec3(waves.z, 0.6 * waves.w, waves.w - 0.5 * waves.z);
    // The stem keeps its length. It curves more toward its top, unless it is being laid flat.
    float angle = lean * mix(sway.x, 1.0, 0.45 * lean * lean);
    float sine = angle * (1.0 - 0.149 * angle * angle);
    float drop = angle * angle * (0.5 - 0.0385 * angle * angle);
    return point + motion.z * (swing + flutter) + height * sway.x * vec3(way.x * sine, -drop, way.y * sine);
}
