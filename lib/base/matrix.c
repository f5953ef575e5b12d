#include "base/dvec3.h"

gr_mat3 gr_mat3_inverse(gr_mat3 m) {
    gr_dvec3 x = gr_widen(m.x);
    gr_dvec3 y = gr_widen(m.y);
    gr_dvec3 z = gr_widen(m.z);
    double determinant = gr_ddot(x, gr_dcross(y, z));
    double s = determinant != 0.0 ? 1.0 / determinant : 0.0;
    return gr_mat3_transpose(gr_mat3_columns(gr_narrow(gr_dscale(gr_dcross(y, z), s)),
                                             gr_narrow(gr_dscale(gr_dcross(z, x), s)),
                                             gr_narrow(gr_dscale(gr_dcross(x, y), s))));
}
