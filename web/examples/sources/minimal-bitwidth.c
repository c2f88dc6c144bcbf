#include <stdint.h>

void average(uint8_t *restrict out,
             const uint8_t *restrict a,
             const uint8_t *restrict b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = (a[i] + b[i] + 1) >> 1;
}
