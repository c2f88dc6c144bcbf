// Promotions, conversions, literals and constant folding.
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#define TYPE(x) _Generic((x), bool: "bool", char: "char", signed char: "schar", unsigned char: "uchar", short: "short", \
  int: "int", unsigned: "uint", long: "long", unsigned long: "ulong", long long: "llong", unsigned long long: "ullong", \
  float: "float", double: "double", long double: "ldouble", _Float16: "half", default: "other")
#define SHOW(x) printf("%s = %s %La\n", #x, TYPE(x), (long double)(x))
#define INTEGER(a, b) (SHOW(a % b), SHOW(a & b), SHOW(a | b), SHOW(a ^ b), SHOW(a >> (b & 7)), SHOW(~a))
#define PAIR(a, b) (SHOW(a + b), SHOW(a - b), SHOW(a * b), SHOW(a / b), SHOW(a < b), SHOW(a >= b), SHOW(a == b), SHOW(on ? a : b))
#define UPDATE(T, start) { T x = start; SHOW(x += 100); SHOW(x *= 0.5); SHOW(x -= -3LL); SHOW(x++); SHOW(--x); SHOW(x /= 7u); }

int on = 1;
signed char sc = -100;
unsigned char uc = 200;
short s = -3000;
unsigned short us = 60000;
int i = -70001;
unsigned u = 4000000000u;
long l = -5000000000;
unsigned long ul = 18000000000000000000ul;
long long ll = -9;
float f = 0.1f;
double d = -1e10 / 3;
long double ld = 0.1L;
bool b = 0.25;

static void variables(void) {
  PAIR(sc, uc); PAIR(s, us); PAIR(i, u); PAIR(u, ll); PAIR(l, ul); PAIR(ll, ul); PAIR(b, b);
  PAIR(f, ul); PAIR(f, d); PAIR(d, ld); PAIR(u, f);
  INTEGER(sc, uc); INTEGER(i, u); INTEGER(u, ll); INTEGER(ul, s); INTEGER(i, sc);
  UPDATE(unsigned char, 200) UPDATE(short, -7) UPDATE(bool, 0) UPDATE(float, 1.5) UPDATE(unsigned, 9) UPDATE(long double, 2)
  SHOW(-uc); SHOW(-u); SHOW(+b); SHOW(!d); SHOW(!!f); SHOW((bool)us); SHOW((char)i); SHOW((unsigned char)(f * 2000));
  SHOW((float)ul); SHOW((unsigned long)-d); SHOW((float)ld); SHOW(uc << 23); SHOW(1u << ul % 31); SHOW(i ?: 5); SHOW(0 ?: s);
}

static void constants(void) {
  PAIR(-7, 2u); PAIR(-7L, 2u); PAIR(1.f, 3); PAIR(0.1, 0.2f); PAIR(16777217, 1.f); PAIR(1.L, 3); INTEGER(-7, 3); INTEGER(~0ul, -9);
  SHOW(2147483647); SHOW(2147483648); SHOW(0x7fffffff); SHOW(0x80000000); SHOW(0x100000000); SHOW(0xffffffffffffffff);
  SHOW(017); SHOW(0b101); SHOW(1LU); SHOW(1llu); SHOW(0x1.8p-3f); SHOW(1e-45f); SHOW(.5e+1); SHOW(1e400L); SHOW(-0.0);
  SHOW('a'); SHOW('\377'); SHOW('\x41'); SHOW('\e'); SHOW(L'é'); SHOW(U'\U0001F600'); SHOW('ab'); SHOW(sizeof u"😀é"); SHOW(sizeof "é\0");
  SHOW((int)-2.9); SHOW((unsigned char)300); SHOW((bool)0.1); SHOW((float)0.1L); SHOW((long double)ULONG_MAX); SHOW((_Float16)0.1);
  SHOW(INT_MIN); SHOW(LONG_MIN); SHOW(UINT_MAX); SHOW(CHAR_MIN); SHOW(INT64_MIN); SHOW(UINT16_MAX); SHOW(UINT32_C(1)); SHOW(SIZE_MAX);
  SHOW(FLT_MAX); SHOW(FLT_MIN); SHOW(FLT_EPSILON); SHOW(DBL_MAX); SHOW(DBL_MIN); SHOW(DBL_TRUE_MIN); SHOW(LDBL_MAX); SHOW(LDBL_EPSILON);
  SHOW(sizeof(int_fast16_t)); SHOW(_Alignof(long double)); SHOW(1 / 0.0); SHOW(0 && 1 / on); SHOW(1.0f16 / 3);
  printf("%" PRIu64 " %" PRIx8 "\n", UINT64_MAX, uc);
}

static void wide(void) {
  unsigned __int128 product = (unsigned __int128)ul * ul;
  __int128 negative = (__int128)l << 40;
  printf("%lx %lx %ld\n", (unsigned long)(product >> 64), (unsigned long)product, (long)(negative >> 70));
  _Float16 h = f * 7;
  SHOW(h * h + h); SHOW(h + 1); SHOW(h + f); SHOW(++h);
}

int main(void) {
  variables();
  constants();
  wide();
}
