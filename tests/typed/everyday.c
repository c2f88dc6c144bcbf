// C as people write it around their loops: helpers, structs by value, punning, macros and built-ins.
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// kernel: struct_helpers
// fill: out=float a=float
typedef struct { float x, y, z; } vec3;
static inline vec3 add(vec3 a, vec3 b) { vec3 r = {a.x + b.x, a.y + b.y, a.z + b.z}; return r; }
static inline vec3 scale(vec3 a, float k) { return (vec3){.x = a.x * k, .y = a.y * k, .z = a.z * k}; }
void struct_helpers(vec3 *restrict out, const vec3 *restrict a, float k, int n) {
  for (int i = 0; i < n; i++) out[i] = add(out[i], scale(a[i], k));
}

// kernel: inline_struct_helper
// fill: out=float a=float
typedef struct { float re, im; } cf;
inline __attribute__((always_inline)) cf conj2(cf a) { a.im = -a.im; return a; }
static cf cmul2(cf a, cf b) { cf r; r.re = a.re * b.re - a.im * b.im; r.im = a.re * b.im + a.im * b.re; return r; }
void inline_struct_helper(cf *restrict out, const cf *restrict a, int n) {
  for (int i = 0; i < n; i++) out[i] = cmul2(a[i], conj2(out[i]));
}

// kernel: union_punning
static inline uint32_t bits_of(float f) { union { float f; uint32_t u; } v = {f}; return v.u; }
void union_punning(uint32_t *restrict out, const float *restrict in, int n) {
  for (int i = 0; i < n; i++) out[i] = bits_of(in[i]) >> 23 & 0xff;
}

// kernel: memcpy_punning
void memcpy_punning(uint32_t *restrict out, const uint8_t *restrict in, int n) {
  for (int i = 0; i < n; i++) { uint32_t w; memcpy(&w, in + 4 * i, sizeof w); out[i] = __builtin_bswap32(w); }
}

// kernel: vla_rows
// values: rows=1,2,3
void vla_rows(int rows, int n, float *restrict out, const float *restrict in) {
  if (n <= 0) return;
  const float (*m)[n] = (const float (*)[n])in;
  for (int r = 0; r < rows; r++) for (int c = 0; c < n; c++) out[c] += m[r][c];
}

// kernel: vla_local
int vla_local(const int *a, int n) {
  if (n < 1) return 0;
  int tmp[n], s = 0;
  for (int i = 0; i < n; i++) tmp[i] = a[i] & 255;
  for (int i = 0; i < n; i++) s += tmp[n - 1 - i] * i;
  return s;
}

// kernel: bit_fields
// fill: p=uint32_t
struct px { uint32_t r : 5, g : 6, b : 5, rest : 16; };
void bit_fields(struct px *p, int n) {
  for (int i = 0; i < n; i++) { p[i].g = p[i].r + p[i].b; p[i].rest++; }
}

// kernel: struct_copy_swap
// fill: a=int b=int
struct pair { int k, v; };
void struct_copy_swap(struct pair *restrict a, struct pair *restrict b, int n) {
  for (int i = 0; i < n; i++) { struct pair t = a[i]; a[i] = b[i]; b[i] = t; }
}

// kernel: global_table
static float gain[4] = {1, 0.5f, 2};
static const struct { int lo, hi; } range = {-3, 40};
void global_table(float *restrict out, const int *restrict in, int n) {
  for (int i = 0; i < n; i++) out[i] = gain[i & 3] * (in[i] < range.lo ? range.lo : in[i] > range.hi ? range.hi : in[i]);
}

// kernel: function_pointer
static int twice(int x) { return (unsigned)x * 2; }
static inline void map(int *a, int n, int (*f)(int)) { for (int i = 0; i < n; i++) a[i] = f(a[i]); }
void function_pointer(int *a, int n) { map(a, n, twice); }

// kernel: half_axpy
void half_axpy(_Float16 *restrict y, const _Float16 *restrict x, int k, int n) {
  for (int i = 0; i < n; i++) y[i] = y[i] * (_Float16)0.5 + x[i] * k;
}

// kernel: generic_and_statements
#define ABS(x) _Generic((x), float: fabsf, double: fabs, default: abs)(x)
#define MAX(a, b) ({ __typeof__(a) _a = (a); __typeof__(b) _b = (b); _a > _b ? _a : _b; })
#define SWAP(T, a, b) do { T t_ = a; a = b; b = t_; } while (0)
void generic_and_statements(float *restrict a, float *restrict b, int n) {
  assert(a != NULL);
  for (int i = 0; i < n; i++) { SWAP(float, a[i], b[i]); a[i] = MAX(ABS(a[i]), 1.f); }
}

// kernel: out_parameters
static void split(int x, int *high, int *low) { *high = x >> 4; *low = x & 15; }
void out_parameters(int *restrict out, const int *restrict in, int n) {
  for (int i = 0; i < n; i++) { int h, l; split(in[i], &h, &l); out[i] = h - l; }
}

// kernel: small_inner_loop
void small_inner_loop(float *restrict out, const float *restrict in, int n) {
  static const float taps[] = {0.25f, 0.5f, 0.25f};
  for (int i = 0; i < n; i++) { float s = 0; for (size_t k = 0; k < sizeof taps / sizeof *taps; k++) s += taps[k] * in[i + k]; out[i] = s; }
}

// kernel: local_pair_array
void local_pair_array(int *restrict out, const int *restrict in, int n) {
  for (int i = 0; i < n; i++) { int t[2] = {in[i] >> 1}; t[1] += i; out[i] = t[0] ^ t[1]; }
}

// kernel: classify_floats
int classify_floats(const float *a, int n) {
  int bad = 0;
  for (const float *p = a, *end = a + (n > 0 ? n : 0); p != end; ++p) bad += isnan(*p) || isinf(*p);
  return bad;
}

// kernel: likely_and_aligned
#define likely(x) __builtin_expect(!!(x), 1)
void likely_and_aligned(double *restrict out, const double *restrict in, size_t n) {
  const double *p = __builtin_assume_aligned(in, 8);
  for (size_t i = n; i-- > 0;) { __builtin_prefetch(p + i + 8); if (likely(p[i] >= 0)) out[i] = sqrt(p[i]) + floor(p[i]); }
}

// kernel: saturating
void saturating(int32_t *restrict out, const int32_t *restrict in, int n) {
  for (int i = 0; i < n; i++) { int32_t s; out[i] = __builtin_add_overflow(out[i], in[i], &s) ? INT32_MAX : s; }
}

// kernel: fast_norm
// math: fast
float fast_norm(const float *a, int n) {
  float s = 0, m = -FLT_MAX;
  for (int i = 0; i < n; i++) { s += a[i] * a[i]; m = fmaxf(m, a[i]); }
  return n > 0 ? sqrtf(s) + m : 0;
}

// kernel: view_struct
typedef struct { float *data; size_t length; } view;
static void fill(view v, float x) { for (size_t i = 0; i < v.length; i++) v.data[i] = x + i; }
void view_struct(float *a, int k, int n) { if (n > 0) fill((view){a, n}, k); }

// kernel: switch_helper
static int weight(int c) { switch (c & 3) { case 0: return 5; case 1: case 2: return c >> 1; default: return -1; } }
long switch_helper(const int *a, int n) { long s = 0; for (int i = 0; i < n; i++) s += weight(a[i]); return s; }

// kernel: safelen_distance
// values: d=4,9
void safelen_distance(unsigned *a, int d, int n) {
#pragma omp simd safelen(4)
  for (int i = 0; i < n; i++) a[i + d] = a[i] + 1;
}

// kernel: memset_then_count
// fill: seen=uint8_t
void memset_then_count(uint8_t *restrict seen, const char *restrict text, int n) {
  if (n > 0) memset(seen, 0, n);
  for (int i = 0; i < n; i++) seen[i] |= text[i] == "aeiou"[i % 5];
}
