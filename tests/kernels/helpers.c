// Loops that only vectorize once helpers are inlined and locals are split into scalars.
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// kernel: complex_by_value
// fill: out=float a=float b=float
typedef struct { float re, im; } Complex;
static inline Complex times(Complex x, Complex y) {
  return (Complex){x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
}
void complex_by_value(Complex *restrict out, const Complex *restrict a, const Complex *restrict b, int n) {
  for (int i = 0; i < n; i++) out[i] = times(a[i], b[i]);
}

// kernel: vector_by_value
// fill: a=float b=float
struct vec3 { float x, y, z; };
static struct vec3 minus(struct vec3 p, struct vec3 q) {
  struct vec3 r = {p.x - q.x, p.y - q.y, p.z - q.z};
  return r;
}
static float length_squared(struct vec3 p) { return p.x * p.x + p.y * p.y + p.z * p.z; }
void vector_by_value(float *restrict out, const struct vec3 *restrict a, const struct vec3 *restrict b, int n) {
  for (int i = 0; i < n; i++) out[i] = length_squared(minus(a[i], b[i]));
}

// kernel: large_struct_by_value
// fill: box=double
struct box { double left, top, right, bottom; };
static double area(struct box b) {
  b.right -= b.left;
  return b.right * (b.bottom - b.top);
}
void large_struct_by_value(double *restrict out, const struct box *restrict box, int n) {
  for (int i = 0; i < n; i++) out[i] = area(box[i]);
}

// kernel: struct_accumulator
struct extent { int low, high; };
static struct extent include(struct extent e, int x) {
  if (x < e.low) e.low = x;
  if (x > e.high) e.high = x;
  return e;
}
int struct_accumulator(const short *a, int n) {
  struct extent e = {1000, -1000};
  for (int i = 0; i < n; i++) e = include(e, a[i]);
  return e.high * 3 - e.low;
}

// kernel: array_accumulators
long array_accumulators(const short *a, int n) {
  long moment[3] = {0};
  for (int i = 0; i < n; i++) {
    moment[0] += 1;
    moment[1] += a[i];
    moment[2] += a[i] * a[i];
  }
  return moment[0] + 3 * moment[1] + 5 * moment[2];
}

// kernel: accumulator_by_pointer
struct tally { unsigned sum, odd; };
static void record(struct tally *t, unsigned x) {
  t->sum += x;
  if (x & 1) t->odd++;
}
unsigned accumulator_by_pointer(const unsigned *a, int n) {
  struct tally t;
  memset(&t, 0, sizeof t);
  for (int i = 0; i < n; i++) record(&t, a[i]);
  return t.sum ^ t.odd << 20;
}

// kernel: swap_channels
// fill: pixel=uint8_t
struct pixel { uint8_t r, g, b, a; };
static struct pixel swapped(struct pixel p) { return (struct pixel){p.b, p.g, p.r, p.a}; }
void swap_channels(struct pixel *pixel, int n) {
  for (int i = 0; i < n; i++) pixel[i] = swapped(pixel[i]);
}

// kernel: copy_records
// fill: out=int in=int
struct record { int key, value; };
void copy_records(struct record *restrict out, const struct record *restrict in, int n) {
  for (int i = 0; i < n; i++) out[i] = in[n - 1 - i];
}

// kernel: bits_by_union
void bits_by_union(float *restrict out, const uint32_t *restrict in, int n) {
  for (int i = 0; i < n; i++) {
    union { uint32_t bits; float number; } u = {in[i] >> 9 | 0x3f800000};
    out[i] = u.number - 1;
  }
}

// kernel: bits_by_memcpy
static uint32_t load32(const uint8_t *p) {
  uint32_t word;
  memcpy(&word, p, sizeof word);
  return word;
}
uint32_t bits_by_memcpy(const uint8_t *bytes, int n) {
  uint32_t sum = 0;
  for (int i = 0; i < n; i++) sum += load32(bytes + 4 * i);
  return sum;
}

// kernel: swap_arrays
static void swap(int *x, int *y) {
  int t = *x;
  *x = *y;
  *y = t;
}
void swap_arrays(int *a, int *b, int n) {
  for (int i = 0; i < n; i++) swap(&a[i], &b[i]);
}

// kernel: predicate_helper
static bool is_space(unsigned char c) { return c == ' ' || c == '\t' || c == 1; }
static bool is_small(int c) {
  if (c < 2) return false;
  if (c > 6) return false;
  return true;
}
int predicate_helper(unsigned char *text, int n) {
  int count = 0;
  for (int i = 0; i < n; i++) {
    if (is_space(text[i])) count++;
    else if (is_small(text[i])) text[i] = '?';
  }
  return count;
}

// kernel: function_argument
static float halve(float x) { return x / 2; }
static void map(float *a, float (*f)(float), int count) {
  for (int i = 0; i < count; i++) a[i] = f(a[i]);
}
void function_argument(float *a, int n) { map(a, halve, n); }

// kernel: restrict_per_call
// Each call's rows are apart, but one call writes what the next reads.
static void add_row(uint32_t *restrict to, const uint32_t *restrict from, int count) {
  for (int i = 0; i < count; i++) to[i] += from[i];
}
void restrict_per_call(uint32_t *grid, int height, int n) {
  for (int y = 0; y < height; y++) add_row(grid + (y + 1) * (n + 3), grid + y * (n + 3), n);
}

// kernel: restrict_per_element
// The promise holds within one call, and says nothing about the next iteration.
static void add_to(uint32_t *restrict to, const uint32_t *restrict from) { *to += *from * 3; }
void restrict_per_element(uint32_t *a, int n) {
  for (int i = 0; i < n; i++) add_to(a + i + 1, a + i);
}

// kernel: span_accessors
struct span { const int *data; size_t size; };
static size_t size_of(const struct span *s) { return s->size; }
static const int *at(const struct span *s, size_t i) { return s->data + i; }
long span_accessors(const int *a, size_t n) {
  struct span s = {a, n};
  long sum = 0;
  for (size_t i = 0; i < size_of(&s); i++) sum += *at(&s, i);
  return sum;
}

// kernel: larger_by_address
static const int *larger(const int *x, const int *y) {
  if (*x < *y) return y;
  return x;
}
int larger_by_address(const int *a, int n) {
  int best = -5;
  for (int i = 0; i < n; i++) best = *larger(&best, &a[i]);
  return best;
}

// kernel: iterator_helper
struct cursor { int at, end; };
static bool advance(struct cursor *c, int *index) {
  if (c->at >= c->end) return false;
  *index = c->at++;
  return true;
}
void iterator_helper(int *a, int n) {
  struct cursor c = {0, n};
  for (int i; advance(&c, &i);) a[i] ^= i;
}

// kernel: constant_taps
static const float taps[3] = {0.25f, 0.5f, 0.125f};
void constant_taps(float *restrict out, const float *restrict in, int n) {
  const float gain[2] = {2, 3};
  for (int i = 0; i < n; i++) out[i] = (in[i] * taps[0] + in[i + 1] * taps[1]) * gain[1] + in[i + 2] * taps[2];
}
