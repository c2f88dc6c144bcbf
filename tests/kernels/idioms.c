// Everyday ways to write a loop, which differ from the form that the vectorizer knows until they are prepared.
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// kernel: matrix_vector
// Without restrict the sum is stored in every iteration, but need not be loaded.
void matrix_vector(uint32_t *y, const uint32_t *m, const uint32_t *x, int rows, int n) {
  for (int r = 0; r < rows; r++) {
    y[r] = 0;
    for (int c = 0; c < n; c++) y[r] += m[r * n + c] * x[c];
  }
}

// kernel: matrix_product
// math: fast
void matrix_product(float *restrict c, const float *restrict a, const float *restrict b, int size, int n) {
  for (int i = 0; i < size; i++)
    for (int j = 0; j < size; j++)
      for (int k = 0; k < n; k++) c[i * size + j] += a[i * n + k] * b[j * n + k];
}

// kernel: two_totals_in_memory
void two_totals_in_memory(uint32_t *restrict total, const uint32_t *restrict a, int n) {
  for (int i = 0; i < n; i++) {
    total[0] += a[i];
    total[1] ^= a[i];
  }
}

// kernel: neighbours_in_memory
void neighbours_in_memory(uint32_t *restrict total, const uint32_t *restrict a, int rows, int n) {
  for (int r = 0; r < rows; r++)
    for (int i = 0; i < n; i++) {
      total[2 * r] += a[i];
      total[2 * r + 1] ^= a[i] + r;
    }
}

// kernel: maximum_in_memory
void maximum_in_memory(int *restrict best, const int *restrict a, int n) {
  *best = -7;
  for (int i = 0; i < n; i++)
    if (a[i] > *best) *best = a[i];
}

// kernel: count_in_memory
// Nothing may be stored unless an element is positive.
void count_in_memory(unsigned *restrict count, const int *restrict a, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0) ++*count;
}

// kernel: global_total
static unsigned total;
unsigned global_total(const short *a, int n) {
  total = 1;
  for (int i = 0; i < n; i++)
    if (a[i] > 0) total += a[i];
  return total;
}

// kernel: flag_and_store
int flag_and_store(int *a, int n) {
  int clipped = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > 3) {
      a[i] = 3;
      clipped = 1;
    }
  return clipped;
}

// kernel: any_by_or
int any_by_or(const int *a, int n) {
  bool any = false;
  for (int i = 0; i < n; i++) {
    int x = a[i];
    any = any || x > 6;
  }
  return any;
}

// kernel: all_by_and
int all_by_and(const int *a, int n) {
  int all = 1;
  for (int i = 0; i < n; i++) all = a[i] > -7 && all;
  return all;
}

// kernel: is_sorted
int is_sorted(const int *a, int n) {
  bool sorted = true;
  for (int i = 1; i < n; i++)
    if (a[i - 1] > a[i]) sorted = false;
  return sorted;
}

// kernel: bool_or_assign
int bool_or_assign(const float *a, int n) {
  bool bad = false;
  for (int i = 0; i < n; i++) bad |= a[i] != a[i];
  return bad;
}

// kernel: votes
int votes(const int *a, int n) {
  int score = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] > 2) score += 2;
    else if (a[i] > 0) score++;
    else if (a[i] < 0) score--;
  }
  return score;
}

// kernel: signed_magnitudes
// math: fast
float signed_magnitudes(const float *a, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] < 0) sum -= a[i];
    else sum += a[i];
  }
  return sum;
}

// kernel: count_in_range
unsigned count_in_range(const short *a, int low, int high, int n) {
  unsigned count = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] < -low) continue;
    if (a[i] > high) continue;
    count++;
  }
  return count;
}

// kernel: smallest_positive
int smallest_positive(const int *a, int n) {
  int low = 1000;
  for (int i = 0; i < n; i++)
    if (a[i] > 0 && a[i] < low) low = a[i];
  return low;
}

// kernel: largest_flagged
int largest_flagged(const int *a, const uint8_t *flag, int n) {
  int high = -1000;
  for (int i = 0; i < n; i++)
    if (flag[i] & 1)
      if (a[i] > high) high = a[i];
  return high;
}

// kernel: largest_byte_in_int
int largest_byte_in_int(const uint8_t *a, int n) {
  int high = -1;
  for (int i = 0; i < n; i++)
    if (a[i] >= high) high = a[i];
  return high;
}

// kernel: largest_short_magnitude
short largest_short_magnitude(const int8_t *a, int n) {
  short peak = 0;
  for (int i = 0; i < n; i++) {
    int m = a[i] < 0 ? -a[i] : a[i];
    if (m > peak) peak = m;
  }
  return peak;
}

// kernel: largest_int_in_long
long largest_int_in_long(const int *a, int n) {
  long high = -3;
  for (int i = 0; i < n; i++) high = high < a[i] ? a[i] : high;
  return high;
}

// kernel: float_maximum_by_branch
// math: fast
float float_maximum_by_branch(const float *a, int n) {
  float high = -100;
  for (int i = 0; i < n; i++)
    if (a[i] > high) high = a[i];
  return high;
}

// kernel: float_maximum_in_double
// math: fast
float float_maximum_in_double(const float *a, int n) {
  float high = 0;
  for (int i = 0; i < n; i++) high = fmax(high, fabs(a[i]));
  return high;
}

// kernel: float_steps_in_double
// math: fast
void float_steps_in_double(float *out, int n) {
  float x = 0;
  for (int i = 0; i < n; i++, x += 0.5) out[i] = x * x;
}

// kernel: absolute_differences
int absolute_differences(const uint8_t *a, const uint8_t *b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] > b[i] ? a[i] - b[i] : b[i] - a[i];
  return sum;
}

// kernel: byte_checksum
uint8_t byte_checksum(const int *a, const uint8_t *b, int n) {
  uint8_t sum = 1;
  for (int i = 0; i < n; i++)
    if (a[i] & 1) sum = sum + b[i] - 3;
  return sum;
}

// kernel: masked_checksum
unsigned masked_checksum(const uint8_t *a, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) sum = (sum + a[i]) % 65536;
  return sum;
}

// kernel: sum_on_the_right
unsigned sum_on_the_right(const unsigned *a, const unsigned *b, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) sum = a[i] - (b[i] - sum);
  return sum;
}

// kernel: saturating_bytes
void saturating_bytes(uint8_t *restrict out, const uint8_t *restrict a, int gain, int n) {
  for (int i = 0; i < n; i++) {
    int v = a[i] * gain - 20;
    if (v < 0) out[i] = 0;
    else if (v > 255) out[i] = 255;
    else out[i] = v;
  }
}

// kernel: store_then_clamp
void store_then_clamp(int *restrict out, const short *restrict in, int n) {
  for (int i = 0; i < n; i++) {
    out[i] = in[i] * 3;
    if (out[i] > 9) out[i] = 9;
    if (out[i] < -9) out[i] = -9;
  }
}

// kernel: reads_previous_store
// The value stored one iteration earlier does not depend on what is read.
void reads_previous_store(int *restrict b, int *restrict c, const short *restrict in, int n) {
  for (int i = 1; i < n; i++) {
    b[i] = in[i] * 2;
    c[i] = b[i - 1] + b[i];
  }
}

// kernel: read_before_previous_store
void read_before_previous_store(int *restrict b, int *restrict c, const short *restrict in, int n) {
  for (int i = 0; i < n; i++) {
    c[i] = b[i] * 3;
    b[i + 1] = in[i];
  }
}

// kernel: running_total_in_place
void running_total_in_place(uint32_t *a, int n) {
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
}

// kernel: trailing_index
void trailing_index(int *restrict out, const short *restrict in, int n) {
  for (int i = 0, before = -1; i < n; before = i++) out[i] = in[before + 1] + before;
}

// kernel: wrapping_predecessor
void wrapping_predecessor(int *restrict out, const short *restrict in, int n) {
  for (int i = 0, j = n - 1; i < n; j = i++) out[i] = in[i] - in[j];
}

// kernel: counter_in_both_arms
void counter_in_both_arms(int *restrict out, const int *restrict in, int n) {
  int j = 0;
  for (int i = 0; i < n; i++) {
    if (in[i] > 0) out[j++] = 100 / in[i];
    else out[j++] = -1;
  }
}

// kernel: counter_with_continue
void counter_with_continue(int *a, int n) {
  int i = 0;
  while (i < n) {
    if (a[i] < 0) {
      i++;
      continue;
    }
    a[i] >>= 1;
    i++;
  }
}

// kernel: two_steps_a_turn
void two_steps_a_turn(short *restrict out, const short *restrict in, int n) {
  int j = 0;
  for (int i = 0; i < n; i++) {
    out[j++] = in[i];
    out[j++] = ~in[i];
  }
}

// kernel: unsigned_countdown
void unsigned_countdown(int *restrict out, const int *restrict in, unsigned n) {
  for (unsigned i = n; i > 0; i--) out[i - 1] = in[i - 1] >> 1;
}

// kernel: unsigned_post_decrement
void unsigned_post_decrement(int *restrict out, const int *restrict in, unsigned n) {
  while (n--) out[n] = in[n] >> 1;
}

// kernel: short_counter
void short_counter(int *a, short n) {
  for (short i = 0; i < n; i++) a[i] ^= i;
}

// kernel: byte_counter
void byte_counter(int *a) {
  for (uint8_t i = 0; i < 200; i++) a[i] ^= i;
}

// kernel: int_counter_size_bound
void int_counter_size_bound(int *a, size_t n) {
  for (int i = 0; i < n; i++) a[i] ^= i;
}

// kernel: unsigned_counter_size_bound
void unsigned_counter_size_bound(int *a, size_t n) {
  for (unsigned i = 0; i < n; i++) a[i] ^= i;
}

// kernel: float_counter
void float_counter(float *a) {
  int i = 0;
  for (float x = 0; x < 50; x++) a[i++] *= x;
}

// kernel: break_at_the_top
void break_at_the_top(int *a, int n) {
  for (int i = 0;; i++) {
    if (i >= n) break;
    a[i] ^= 5;
  }
}

// kernel: break_at_the_bottom
void break_at_the_bottom(int *a, int n) {
  if (n < 0) return;
  for (int i = 0;; i++) {
    a[i] ^= 5;
    if (i == n) break;
  }
}

// kernel: done_flag
void done_flag(int *a, int n) {
  bool done = n <= 0;
  for (int i = 0; !done; done = ++i >= n) a[i] ^= 9;
}

// kernel: invariant_exit
// values: divisor=0,1,3
int invariant_exit(int *a, int divisor, int n) {
  for (int i = 0; i < n; i++) {
    if (divisor == 0) return -1;
    a[i] /= divisor;
  }
  return 0;
}

// kernel: checked_index
// values: size=300,1000
void checked_index(int *a, int size, int n) {
  for (int i = 0; i < n; i++) {
    if (i < 0 || i >= size) abort();
    a[i] ^= 3;
  }
}

// kernel: two_ends_meet
void two_ends_meet(int *a, int n) {
  for (int i = 0, j = n - 1; i < j; i++, j--) {
    int t = a[i];
    a[i] = a[j];
    a[j] = t;
  }
}

// kernel: bound_in_struct
// fill: shape=int
struct shape { int width, height; };
void bound_in_struct(float *restrict a, const struct shape *shape, int n) {
  for (int i = 0; i < n + (shape->width & 7); i++) a[i] += shape->height;
}

// kernel: switch_of_constants
void switch_of_constants(int *restrict out, const int *restrict in, int n) {
  for (int i = 0; i < n; i++) {
    switch (in[i]) {
    case 0: out[i] = 10; break;
    case 1: out[i] = 25; break;
    case 2: out[i] = 7; break;
    default: out[i] = -1;
    }
  }
}

// kernel: switch_counts
int switch_counts(const int8_t *a, int n) {
  int vowels = 0, stops = 0;
  for (int i = 0; i < n; i++) {
    switch (a[i]) {
    case 1: case 3: case 5: vowels++; break;
    case -1: stops++; break;
    }
  }
  return vowels * 512 + stops;
}

// kernel: last_in_range
int last_in_range(const int *a, const int *b, int n) {
  int found = -1;
  for (int i = 0; i < n; i++)
    if (a[i] > 0 && b[i] < 0) found = i;
  return found;
}

// kernel: search_with_break
// values: key=-7,0,1,1000
int search_with_break(const int a[static 80], int key) {
  int i;
  for (i = 0; i < 80; i++)
    if (a[i] == key) break;
  return i;
}

// kernel: search_with_flag
// values: key=-7,0,1,1000
int search_with_flag(const int a[static 80], int key) {
  bool found = false;
  for (int i = 0; i < 80 && !found; i++) found = a[i] == key;
  return found;
}

// kernel: search_by_while
// values: key=-7,0,1,1000
int search_by_while(const int a[static 80], int key) {
  int i = 0;
  while (i < 80 && a[i] != key) i++;
  return i;
}

// kernel: search_either
int search_either(const int a[static 64], const int b[static 64]) {
  for (int i = 0; i < 64; i++)
    if (a[i] > 6 || b[i] < -6) return i;
  return -1;
}

// kernel: rows_by_pointer
void rows_by_pointer(uint8_t *image, int height, int n) {
  uint8_t *p = image;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < n; x++) *p++ ^= x + y;
}

// kernel: running_index
void running_index(int *out, int height, int n) {
  int k = 0;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < n; x++) out[k++] = x * y;
}

// kernel: channels_inside
// fill: pixel=float
void channels_inside(float *restrict pixel, const float *restrict gain, int n) {
  for (int i = 0; i < n; i++)
#pragma unroll
    for (int c = 0; c < 3; c++) pixel[3 * i + c] *= gain[c];
}

// kernel: once_only_macro
#define SCALE(x) do { (x) *= 3; } while (0)
void once_only_macro(uint32_t *a, int n) {
  for (int i = 0; i < n; i++)
    for (int once = 1; once; once = 0) SCALE(a[i]);
}
