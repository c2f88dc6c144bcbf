#include <math.h>

float peak(const float *sample, int n) {
  float high = 0;
  for (int i = 0; i < n; i++)
    high = fmaxf(high, fabsf(sample[i]));
  return high;
}
