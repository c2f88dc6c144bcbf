// Accesses that may overlap: within one array, through chosen pointers, and at indices that wrap or are skipped.
#include <stddef.h>
#include <stdint.h>

// kernel: keep_even_elements
void keep_even_elements(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = a[2 * i];
}

// kernel: spread_backwards
void spread_backwards(int *a, int n) {
  for (int i = n - 1; i >= 0; i--) a[2 * i] = a[i];
}

// kernel: spread_forwards
void spread_forwards(int *a, int n) {
  for (int i = 0; i < n; i++) a[2 * i] = a[i] + 1;
}

// kernel: odd_from_even
void odd_from_even(int *a, int n) {
  for (int i = 0; i < n; i++) a[2 * i + 1] = a[2 * i] - a[2 * i + 2];
}

// kernel: scale_by_element
// values: k=0,3,300
void scale_by_element(uint32_t *a, int k, int n) {
  for (int i = 0; i < n; i++) a[i] *= a[k];
}

// kernel: mirror_half
void mirror_half(int *a, int n) {
  for (int i = 0; i < n / 2; i++) a[i] = a[n - 1 - i] + 1;
}

// kernel: two_offsets
// values: from=0,2,20 to=0,1,9,400
void two_offsets(uint32_t *a, int from, int to, int n) {
  for (int i = 0; i < n; i++) a[to + i] += a[from + i];
}

// kernel: two_offsets_backwards
// values: from=0,2,20 to=0,1,9,400
void two_offsets_backwards(uint32_t *a, int from, int to, int n) {
  for (int i = n - 1; i >= 0; i--) a[to + i] = a[from + i] + 1;
}

// kernel: column_update
// values: width=1,2,9
void column_update(uint32_t *m, const uint32_t *v, int width, int n) {
  for (int x = 0; x < width; x++)
    for (int y = 0; y < n; y++) m[y * width + x] += v[y];
}

// kernel: signed_strides
// values: dx=-2,0,1,3 dy=-1,1,1,2
void signed_strides(uint32_t *y, const uint32_t *x, int dx, int dy, int n) {
  long ix = dx < 0 ? (long)(1 - n) * dx : 0, iy = dy < 0 ? (long)(1 - n) * dy : 0;
  for (int i = 0; i < n; i++, ix += dx, iy += dy) y[iy] += x[ix];
}

// kernel: pointer_stride
// values: step=-1,0,2,3
void pointer_stride(int *out, const int *in, long step, int n) {
  const int *p = in + 300;
  for (int i = 0; i < n; i++, p += step) out[i] = *p;
}

// kernel: chosen_source
void chosen_source(int *out, const int *a, const int *b, const int *which, int n) {
  for (int i = 0; i < n; i++) out[i] = which[i] > 0 ? a[i] : b[i];
}

// kernel: chosen_neighbour
void chosen_neighbour(int *a, const int *restrict which, int n) {
  for (int i = 0; i < n; i++) a[i] = a[which[i] > 0 ? i + 1 : i + 2];
}

// kernel: chosen_update
void chosen_update(uint32_t *a, uint32_t *b, const int *restrict in, int n) {
  for (int i = 0; i < n; i++) (in[i] > 0 ? a : b)[i] += i;
}

// kernel: late_start
// values: skip=0,3,40
void late_start(int *out, const int *in, unsigned skip, int n) {
  for (int i = 0; i < n; i++)
    if ((unsigned)i >= skip) out[i] = in[(unsigned)i - skip];
}

// kernel: clamped_neighbour
void clamped_neighbour(int *out, const int *in, int n) {
  for (int i = 0; i < n; i++) out[i] = in[i > 0 ? i - 1 : 0] + in[i + 1 < n ? i + 1 : n - 1];
}

// kernel: upsample
void upsample(short *out, const short *in, int n) {
  for (int i = 0; i < n; i++) out[i] = in[i / 2] + in[i / 8];
}

// kernel: table_may_overlap
void table_may_overlap(uint8_t *out, const uint8_t *table, const uint8_t *in, int n) {
  for (int i = 0; i < n; i++) out[i] = table[in[i]];
}

// kernel: ring_update
// values: head=0,5,60
void ring_update(uint32_t *ring, const uint32_t *in, unsigned head, int n) {
  for (int i = 0; i < n; i++) ring[(head + i) & 63] += in[i];
}

// kernel: unsigned_stencil
void unsigned_stencil(int *out, const int *in, unsigned first, int n) {
  if (n < 0) return;
  for (unsigned i = first; i < (unsigned)n; i++) out[i] = in[i - 1] + in[i] + in[i + 1];
}

// kernel: unsigned_matrix
void unsigned_matrix(uint32_t *m, const uint32_t *v, unsigned rows, int n) {
  if (n < 0) return;
  for (unsigned y = 0; y < rows; y++)
    for (unsigned x = 0; x < (unsigned)n; x++) m[y * n + x] += v[x];
}

// kernel: widen_in_place
void widen_in_place(uint8_t *bytes, int n) {
  for (int i = n - 1; i >= 0; i--) {
    uint16_t wide = bytes[i] * 257;
    __builtin_memcpy(bytes + 2 * i, &wide, 2);
  }
}

// kernel: overlapping_words
void overlapping_words(uint8_t *restrict bytes, const uint32_t *restrict in, int n) {
  for (int i = 0; i < n; i++) __builtin_memcpy(bytes + 3 * i, &in[i], 4);
}

// kernel: byte_shifted_words
// values: shift=1,3,4,17,64
void byte_shifted_words(uint8_t *bytes, int shift, int n) {
  for (int i = 0; i < n; i++) {
    uint32_t word;
    __builtin_memcpy(&word, bytes + 4 * i, 4);
    word = word * 3 + 1;
    __builtin_memcpy(bytes + 4 * i + shift, &word, 4);
  }
}

// kernel: two_stores_overlap
void two_stores_overlap(int *a, int n) {
  for (int i = 0; i < n; i++) {
    a[i + 1] = -i;
    if (i & 1) a[i] = i;
  }
}

// kernel: store_between_loads
void store_between_loads(uint32_t *pair, uint32_t *other, int n) {
  for (int i = 0; i < n; i++) {
    other[2 * i] = pair[2 * i];
    other[2 * i + 1] = pair[2 * i + 1] + 1;
  }
}

// kernel: field_feeds_next_record
void field_feeds_next_record(uint32_t *r, int n) {
  for (int i = 0; i < n; i++) {
    r[3 * i + 3] = i;
    r[3 * i + 1] += r[3 * i];
    r[3 * i + 2] = r[3 * i + 4];
  }
}

// kernel: indexed_fields
// fill: p=int
struct two { int x, y; };
void indexed_fields(struct two *restrict p, const int *restrict idx, int n) {
  for (int i = 0; i < n; i++) p[idx[i]].x = p[idx[i]].y + i;
}

// kernel: inlined_restrict_step
static inline void step(int *restrict to, const int *restrict from) { *to = *from + 1; }
void inlined_restrict_step(int *a, int *b, int n) {
  if (a == b) return;
  for (int i = 0; i < n; i++) step(a + i, b + i);
}

// kernel: guarded_remainder_offset
// values: period=0,0,-1,7
void guarded_remainder_offset(int *out, const int *in, int period, int n) {
  for (int i = 0; i < n; i++)
    if (out[i] > 0 && i < period * period * 20) out[i] = in[i + (n + 5) % period];
}

// kernel: guarded_quotient_stride
// values: parts=0,0,1,2,3
void guarded_quotient_stride(int *out, const int *in, long parts, long n) {
  for (long i = 0; i < n; i++)
    if (out[i] > 0 && i < parts * 50) out[i] = in[i * (3 / parts)];
}

// kernel: guarded_nested_quotients
// values: a=0,1,2 b=0,1,3
void guarded_nested_quotients(int *out, const int *in, int a, int b, int n) {
  for (int i = 0; i < n; i++)
    if (out[i] > 0 && i < a * b * 60) out[i] = in[i + n / a / b + 7 % b];
}
