#include <math.h>

void lengths(float *restrict out,
             const float *restrict x,
             const float *restrict y, int n) {
  for (int i = 0; i < n; i++)
    out[i] = sqrtf(x[i] * x[i] + y[i] * y[i]);
}
