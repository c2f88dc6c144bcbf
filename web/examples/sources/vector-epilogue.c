#include <stdint.h>

void invert(uint8_t *pixel, long n) {
  for (long i = 0; i < n; i++)
    pixel[i] = ~pixel[i];
}
