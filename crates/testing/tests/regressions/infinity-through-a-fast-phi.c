// vplay --target aarch64-sve --vf 2 --uf 1 --fast-math
// Inputs from seed 85397
#include <math.h>
#include <stdint.h>

void kernel(int32_t n, int32_t *a3, _Float16 *a7, int32_t *a14, int8_t *restrict a18, _Float16 *restrict out, int32_t k23) {
  int32_t i = 0;
  int32_t * x = 0;
  i = k23;
  do {
    x = a3;
    *a14 = (1);
    *a7 = (((uint8_t)(*a18) < (uint8_t)((int8_t)2ull)) ? ((_Float16)(uint32_t)i) : ((_Float16)1.0));
    i = ((int32_t)((uint32_t)i + (uint32_t)(1)));
  } while ((i != n));
  *out = ((_Float16)1.0);
}
