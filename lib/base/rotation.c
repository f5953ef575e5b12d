// Conversions between the ways to state a rotation.
#include <grouser/math.h>

gr_quat gr_quat_from_axis_angle(gr_vec3 unit_axis, float angle) {
    return gr_quaternion(gr_scale(unit_axis, gr_sin(0.5f * angle)), gr_cos(0.5f * angle));
}

gr_quat gr_quat_from_euler(gr_vec3 angles) {
    gr_quat x = gr_quat_from_axis_angle(gr_v3(1, 0, 0), angles.x);
    gr_quat y = gr_quat_from_axis_angle(gr_v3(0, 1, 0), angles.y);
    gr_quat z = gr_quat_from_axis_angle(gr_v3(0, 0, 1), angles.z);
    return gr_quat_mul(z, gr_quat_mul(y, x));
}

gr_vec3 gr_quat_to_euler(gr_quat q) {
    const float gimbal_lock = 1e-4f;
    gr_mat3 m = gr_mat3_from_quat(q);
    float level = gr_length2(gr_v2(m.x.x, m.x.y));
    if (level < gimbal_lock) {
        return gr_v3(gr_atan2(-m.z.y, m.y.y), gr_atan2(-m.x.z, level), 0.0f);
    }
    // Of the two answers, take the one with less roll and pitch, so that a heading reads as [0, y, 0].
    float sign = m.x.x + m.z.z < 0.0f ? -1.0f : 1.0f;
    return gr_v3(gr_atan2(sign * m.y.z, sign * m.z.z), gr_atan2(-m.x.z, sign * level),
                 gr_atan2(sign * m.x.y, sign * m.x.x));
}

// Shepperd's method: solve for the largest component first, so that nothing is divided by a small number.
gr_quat gr_quat_from_mat3(gr_mat3 m) {
    gr_quat q;
    if (m.x.x + m.y.y + m.z.z > 0.0f) {
        q = (gr_quat){m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x, 1.0f + m.x.x + m.y.y + m.z.z};
    } else if (m.x.x >= m.y.y && m.x.x >= m.z.z) {
        q = (gr_quat){1.0f + m.x.x - m.y.y - m.z.z, m.x.y + m.y.x, m.z.x + m.x.z, m.y.z - m.z.y};
    } else if (m.y.y >= m.z.z) {
        q = (gr_quat){m.x.y + m.y.x, 1.0f - m.x.x + m.y.y - m.z.z, m.y.z + m.z.y, m.z.x - m.x.z};
    } else {
        q = (gr_quat){m.z.x + m.x.z, m.y.z + m.z.y, 1.0f - m.x.x - m.y.y + m.z.z, m.x.y - m.y.x};
    }
    return gr_quat_normalize(q);
}

gr_quat gr_quat_between(gr_vec3 from, gr_vec3 to) {
    const float opposite = 1e-6f;
    float w = 1.0f + gr_dot(from, to);
    if (w < opposite) {
        return gr_quaternion(gr_perpendicular(from), 0.0f);
    }
    return gr_quat_normalize(gr_quaternion(gr_cross(from, to), w));
}

gr_quat gr_quat_look(gr_vec3 forward, gr_vec3 up) {
    gr_vec3 back = gr_normalize(gr_neg(forward));
    gr_vec3 right = gr_normalize(gr_cross(up, back));
    if (gr_length_squared(right) == 0.0f) {
        return gr_quat_between(gr_v3(0, 0, 1), back);
    }
    return gr_quat_from_mat3(gr_mat3_columns(right, gr_cross(back, right), back));
}
