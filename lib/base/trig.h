// gr_sin, gr_cos and gr_atan2 in double precision.
#pragma once

double gr_sin_double(double angle);
double gr_cos_double(double angle);
double gr_atan2_double(double y, double x);
