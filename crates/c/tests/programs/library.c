// Library functions, built-ins, complex numbers and vectors.
#include <complex.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(x) printf("%s %a\n", #x, (double)(x))
#define WHOLE(x) printf("%s %lld\n", #x, (long long)(x))
#define BOTH(z) printf("%s %a %a\n", #z, (double)creal(z), (double)cimag(z))

typedef float float4 __attribute__((ext_vector_type(4)));
typedef int int4 __attribute__((vector_size(16)));
double samples[] = {0, -0.0, 2.5, -1e-310, INFINITY, -INFINITY, NAN};
float x = 2.5f, y = -0.75f;
unsigned bits = 0x00f0a100;
float complex z = 1.5f - 2 * I;
double complex w = 0.5;
float4 weights = {1, 2, 3};
float complex twist(float complex a, double complex b) { return a * b; }

static void real(void) {
  REAL(sqrtf(x)); REAL(fabs(y)); REAL(floorf(y)); REAL(ceil(x)); REAL(roundf(x)); REAL(rintf(x)); REAL(trunc(y)); REAL(fmodf(x, y));
  REAL(fminf(x, NAN)); REAL(fmax(x, y)); REAL(copysignf(x, y)); REAL(fmaf(x, x, y)); REAL(powf(x, y)); REAL(exp(y)); REAL(logf(x));
  REAL(sin(x)); REAL(atan2f(x, y)); REAL(hypot(x, y)); REAL(erff(y)); REAL(ldexp(x, 3)); REAL(sqrtl(x)); REAL(M_PI); WHOLE(lroundf(x));
  int exponent;
  REAL(frexp(x, &exponent)); WHOLE(exponent);
  for (int i = 0; i < 7; i++) {
    double v = samples[i];
    printf("%d %d %d %d %d %d %d %d\n", isnan(v), isinf(v), isfinite(v), isnormal(v), !!signbit(v), fpclassify(v), isunordered(v, x), islessgreater(v, x));
  }
}

static void integer(void) {
  WHOLE(__builtin_popcount(bits)); WHOLE(__builtin_clz(bits)); WHOLE(__builtin_clzll(bits)); WHOLE(__builtin_ctz(bits)); WHOLE(__builtin_clz(9));
  WHOLE(__builtin_ffs(bits)); WHOLE(__builtin_ffs(bits & 1)); WHOLE(__builtin_parity(bits)); WHOLE(__builtin_bswap32(bits));
  WHOLE(__builtin_rotateleft32(bits, 13)); WHOLE(__builtin_bitreverse16(bits)); WHOLE(abs(-(int)bits)); WHOLE(labs(-5));
  WHOLE(__builtin_expect(bits > 2, 1)); WHOLE(__builtin_elementwise_max(bits, -1u)); WHOLE(__builtin_elementwise_add_sat((short)bits, (short)-30000));
  WHOLE(__builtin_types_compatible_p(const int, int)); WHOLE(__builtin_choose_expr(1, 2, 3.0)); WHOLE(__builtin_constant_p(3 + 4));
  int sum; unsigned char byte; unsigned long big;
  WHOLE(__builtin_add_overflow(INT_MAX, (int)bits, &sum)); WHOLE(sum); WHOLE(__builtin_mul_overflow(bits, -1, &byte)); WHOLE(byte);
  WHOLE(__builtin_sub_overflow(bits, 5L, &big)); WHOLE(big); WHOLE(__builtin_sub_overflow(5L, bits, &big));
  WHOLE(__atomic_fetch_add(&bits, 2, __ATOMIC_RELAXED)); WHOLE(__sync_fetch_and_or(&bits, 1)); WHOLE(bits);
  char *text = __builtin_alloca(16);
  strcpy(memset(text, 0, 16), "vector");
  memmove(text + 1, text, 6);
  __builtin_assume(*text != 0);
  printf("%s %zu %d %c\n", (char *)__builtin_assume_aligned(text, 4), strlen(text), !!isdigit(*text), toupper(*text));
}

static void complex_numbers(void) {
  w += 3 * I;
  BOTH(z + w); BOTH(z - 1); BOTH(1 - z); BOTH(z * z); BOTH(z * x); BOTH(w / z); BOTH(2 / z); BOTH(z / 2); BOTH(-z); BOTH(conj(w));
  BOTH(twist(z, w)); BOTH(x > 0 ? z : 1); BOTH(__builtin_complex(samples[4], samples[6]) * w == 0); REAL(cabs(w)); WHOLE(z == z); WHOLE(z != w); WHOLE(!z); REAL((float)z);
  z *= w; z++; __imag__ z = 4; x += z; BOTH(z); REAL(x);
}

static void vectors(void) {
  float4 v = weights * x + 1;
  v.xz = v.wy; v[1] -= 2; v.hi.y = 9;
  int4 n = {1, -2, 3, (int)bits}, mask = n > 0;
  n = (n << 2) & mask | ~mask;
  float4 back = __builtin_convertvector(-n, float4);
  printf("%g %g %g %g %d %d %g %x\n", v.x, v.y, v.s2, v.w, n[0], n[1], back[2], ((int4)v)[0]);
}

int main(void) {
  real();
  integer();
  complex_numbers();
  vectors();
}
