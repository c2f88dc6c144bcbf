#include <stdint.h>

int dot8(const int8_t *a, const int8_t *b,
         long n) {
  int sum = 0;
  for (long i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}
