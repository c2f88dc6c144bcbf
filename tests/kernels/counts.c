// Trip counts of every form: other steps and comparisons, narrow and unsigned counters, several exits.
#include <stddef.h>
#include <stdint.h>

// kernel: unsigned_inclusive
void unsigned_inclusive(int *out, const int *in, int n) {
  if (n < 0) return;
  for (unsigned i = 0; i <= (unsigned)n; i++) out[i] = in[i] * 3;
}

// kernel: narrow_counter_wide_bound
void narrow_counter_wide_bound(int *out, const int *in, size_t n) {
  for (unsigned i = 0; i < n; i++) out[i] = in[i] + 1;
}

// kernel: counter_of_sixteen_bits
void counter_of_sixteen_bits(int *out, const int *in, int n) {
  for (short i = 0; i < n; i++) out[i] = in[i] + i;
}

// kernel: unsigned_every_other
void unsigned_every_other(int *out, const int *in, unsigned first, int n) {
  if (n < 0) return;
  for (unsigned i = first; i < (unsigned)n; i += 2) out[i] = in[i] + in[i + 1];
}

// kernel: unsigned_every_fifth
void unsigned_every_fifth(int *out, const int *in, size_t first, size_t n) {
  for (size_t i = first; i < n; i += 5) out[i] = in[i] + 1;
}

// kernel: variable_step
// values: step=1,1,2,7
void variable_step(float *out, const float *in, int first, int step, int n) {
  for (int i = first; i < n; i += step) out[i] = in[i] * 2;
}

// kernel: down_by_three
void down_by_three(int *out, const int *in, int last, int n) {
  for (int i = n; i >= last; i -= 3) out[i] = in[i] ^ i;
}

// kernel: reverse_in_place
void reverse_in_place(int *a, int n) {
  for (int i = 0, j = n - 1; i < j; i++, j--) {
    int t = a[i];
    a[i] = a[j];
    a[j] = t;
  }
}

// kernel: meet_in_the_middle
void meet_in_the_middle(int *restrict out, const int *restrict in, int n) {
  for (int i = 0, j = n - 1; i < j; i++, j--) out[i] = in[i] - in[j];
}

// kernel: pointer_below_end
void pointer_below_end(double *p, const double *q, int n) {
  if (n < 0) return;
  for (double *end = p + n; p < end; p++) *p += *q++;
}

// kernel: pointer_backwards
void pointer_backwards(int *out, const int *in, int n) {
  if (n < 0) return;
  for (const int *p = in + n; p > in;) *out++ = *--p;
}

// kernel: second_bound_divides
// values: parts=1,2,3
void second_bound_divides(int *out, const int *in, unsigned parts, int n) {
  for (int i = 0; i < n; i++) {
    out[i] = in[i] + 1;
    if (i >= 500 / parts) break;
  }
}

// kernel: remaining_bytes
void remaining_bytes(uint32_t *out, const uint32_t *in, int n) {
  if (n < 0) return;
  for (size_t left = n * 4u + 3; left >= 4; left -= 4) *out++ = ~*in++;
}

// kernel: upper_triangle
void upper_triangle(uint32_t *m, int n) {
  for (int y = 0; y < n / 8; y++)
    for (int x = y + 1; x < n; x++) m[(y + 1) * n + x] -= m[y * n + x];
}

// kernel: rows_from_table
void rows_from_table(int *out, const int *in, const int *idx, int n) {
  for (int row = 0; row + 1 < n && row < 6; row++)
    for (int i = idx[row], end = idx[row + 1]; i < end; i++) out[i] += in[i];
}

// kernel: counter_wraps_to_end
// values: first=250,200,3
void counter_wraps_to_end(int *out, uint8_t first, int n) {
  for (uint8_t c = first; c != (uint8_t)n; c++) *out++ += c;
}

// kernel: odd_step_wraps_to_end
void odd_step_wraps_to_end(int *out, int n) {
  for (uint8_t c = 0; c != (uint8_t)n; c += 7) *out++ += c;
}

// kernel: cast_counter
// values: step=1,1,2
void cast_counter(int *restrict out, const int *restrict in, int step, int n) {
  int at = 0;
  for (int i = 0; i < n; i++) {
    out[i] = in[i] + at;
    at = (short)at + step;
  }
}

// kernel: ring_counter
void ring_counter(int *restrict out, const int *restrict ring, unsigned first, int n) {
  unsigned at = first & 63;
  for (int i = 0; i < n; i++) {
    out[i] = ring[at];
    at = (at + 1) & 63;
  }
}
