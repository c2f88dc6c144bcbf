// Values carried between iterations, in shapes other than the textbook's: selections, scans, cursors and buckets.
#include <math.h>
#include <stddef.h>
#include <stdint.h>

// kernel: extremes_with_places
void extremes_with_places(int *restrict out, const short *restrict a, int n) {
  int low = 32767, high = -32768, low_at = -1, high_at = -1;
  for (int i = 0; i < n; i++) {
    if (a[i] <= low) low = a[i], low_at = i;
    if (a[i] > high) high = a[i], high_at = i;
  }
  out[0] = low, out[1] = low_at, out[2] = high, out[3] = high_at;
}

// kernel: last_argmax_double
long last_argmax_double(const double *a, long n) {
  double best = -INFINITY;
  long where = -1;
  for (long i = 0; i < n; i++)
    if (a[i] >= best) best = a[i], where = i;
  return where;
}

// kernel: label_of_smallest
// The label is loaded only when the minimum improves.
int label_of_smallest(const float *cost, const int *label, int n) {
  float best = 100;
  int chosen = -1;
  for (int i = 0; i < n; i++)
    if (cost[i] < best) best = cost[i], chosen = label[i];
  return chosen;
}

// kernel: best_valid_score
int best_valid_score(const int *score, const int *valid, int n) {
  int best = -1000, where = -1;
  for (int i = 0; i < n; i++)
    if (valid[i] > 0 && score[i] > best) best = score[i], where = i;
  return where * 1000 + best;
}

// kernel: best_valid_float
int best_valid_float(const float *score, const int *valid, int n) {
  float best = -1000;
  int where = -1;
  for (int i = 0; i < n; i++) {
    if (valid[i] <= 0) continue;
    if (score[i] > best) best = score[i], where = i;
  }
  return where;
}

// kernel: argmax_from_first
int argmax_from_first(const float *a, int n) {
  if (n < 1) return -1;
  float best = a[0];
  int where = 0;
  for (int i = 1; i < n; i++)
    if (fabsf(a[i]) > best) best = fabsf(a[i]), where = i;
  return where;
}

// kernel: argmin_by_index
int argmin_by_index(const int *a, int n) {
  int best = 0;
  for (int i = 1; i < n; i++)
    if (a[i] < a[best]) best = i;
  return best;
}

// kernel: last_of_two_causes
int last_of_two_causes(const int *a, const int *b, int n) {
  int cause = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] < -6) cause = b[i];
    else if (a[i] > 6) cause = -i;
  }
  return cause;
}

// kernel: fill_forward
void fill_forward(float *restrict out, const float *restrict in, int n) {
  float held = 0;
  for (int i = 0; i < n; i++) {
    if (in[i] > 0) held = in[i];
    out[i] = held;
  }
}

// kernel: strict_signed_sum
double strict_signed_sum(const double *a, const int *side, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) {
    if (side[i] > 0) sum += a[i];
    else if (side[i] < 0) sum -= a[i] * 0.5;
  }
  return sum;
}

// kernel: strict_fused_dot
float strict_fused_dot(const float *a, const float *b, int n) {
#pragma STDC FP_CONTRACT ON
  float sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

// kernel: repeated_discount
// math: fast
double repeated_discount(const double *rate, int n) {
  double value = 1000;
  for (int i = 0; i < n; i++) value /= 1 + rate[i] * 0.001;
  return value;
}

// kernel: saturating_words
uint32_t saturating_words(const uint32_t *a, int n) {
  uint32_t sum = 0;
  for (int i = 0; i < n; i++) {
    uint32_t next = sum + a[i];
    sum = next < sum ? UINT32_MAX : next;
  }
  return sum;
}

// kernel: saturating_bytes
uint8_t saturating_bytes(const uint8_t *a, int n) {
  uint8_t sum = 0;
  for (int i = 0; i < n; i++) {
    int wide = sum + (a[i] >> 2);
    sum = wide > 255 ? 255 : wide;
  }
  return sum;
}

// kernel: capped_total
int capped_total(const uint8_t *a, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) {
    sum += a[i];
    if (sum > 5000) sum = 5000;
  }
  return sum;
}

// kernel: running_maximum
void running_maximum(int *out, const int *in, int n) {
  int high = -1000;
  for (int i = 0; i < n; i++) {
    if (in[i] > high) high = in[i];
    out[i] = high;
  }
}

// kernel: prefix_in_place
void prefix_in_place(uint32_t *a, int n) {
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
}

// kernel: deepest_drawdown
int deepest_drawdown(const int *price, int n) {
  int peak = -5000, worst = 0;
  for (int i = 0; i < n; i++) {
    peak = price[i] > peak ? price[i] : peak;
    worst = peak - price[i] > worst ? peak - price[i] : worst;
  }
  return worst;
}

// kernel: longest_run
int longest_run(const int8_t *a, int n) {
  int run = 0, longest = 0;
  for (int i = 0; i < n; i++) {
    run = a[i] > 0 ? run + 1 : 0;
    if (run > longest) longest = run;
  }
  return longest;
}

// kernel: two_running_sums
uint32_t two_running_sums(const uint8_t *a, int n) {
  uint16_t low = 1, high = 0;
  for (int i = 0; i < n; i++) low += a[i], high += low;
  return (uint32_t)high << 16 | low;
}

// kernel: shifted_hash
uint64_t shifted_hash(const uint8_t *text, size_t n) {
  uint64_t hash = 5381;
  for (size_t i = 0; i < n; i++) hash = (hash << 6) + (hash << 16) - hash + text[i];
  return hash;
}

// kernel: masked_hash
int masked_hash(const uint8_t *text, int n) {
  int hash = 7;
  for (int i = 0; i < n; i++) hash = (hash * 33 + text[i]) & 0xfffff;
  return hash;
}

// kernel: bits_to_word
uint32_t bits_to_word(const int *flag, int n) {
  uint32_t word = 0;
  for (int i = 0; i < n; i++) word = word << 1 | (flag[i] > 0);
  return word;
}

// kernel: congruential_noise
void congruential_noise(uint16_t *out, uint32_t seed, int n) {
  for (int i = 0; i < n; i++) {
    seed = seed * 1664525u + 1013904223u;
    out[i] = seed >> 16;
  }
}

// kernel: alternating_sign
int alternating_sign(const int *a, int n) {
  int sum = 0, sign = 1;
  for (int i = 0; i < n; i++) sum += sign * a[i], sign = -sign;
  return sum;
}

// kernel: drop_zeros_in_place
int drop_zeros_in_place(short *a, int n) {
  int kept = 0;
  for (int i = 0; i < n; i++)
    if (a[i]) a[kept++] = a[i];
  return kept;
}

// kernel: filter_through_pointer
long filter_through_pointer(float *out, const float *in, int n) {
  float *next = out;
  for (int i = 0; i < n; i++)
    if (in[i] >= 0) *next++ = in[i] * 2;
  return next - out;
}

// kernel: split_by_sign
int split_by_sign(int *restrict up, int *restrict down, const int *restrict in, int n) {
  int ups = 0, downs = 0;
  for (int i = 0; i < n; i++) {
    if (in[i] >= 0) up[ups++] = in[i];
    else down[downs++] = i;
  }
  return ups * 1000 + downs;
}

// kernel: branchless_filter
int branchless_filter(int *restrict out, const int *restrict in, int n) {
  int kept = 0;
  for (int i = 0; i < n; i++) {
    out[kept] = in[i];
    kept += in[i] & 1;
  }
  return kept;
}

// kernel: unpack_present
int unpack_present(double *restrict out, const double *restrict packed, const uint8_t *restrict present, int n) {
  size_t next = 0;
  for (int i = 0; i < n; i++) out[i] = present[i] & 1 ? packed[next++] : 0;
  return next;
}

// kernel: both_ends_histogram
void both_ends_histogram(int *restrict degree, const int *restrict idx_from, const int *restrict idx_to, int n) {
  for (int i = 0; i < n; i++) degree[idx_from[i]]++, degree[idx_to[i]] -= 2;
}

// kernel: guarded_bucket_maximum
void guarded_bucket_maximum(int *restrict top, const int *restrict idx, const int *restrict value, int n) {
  for (int i = 0; i < n; i++)
    if (value[i] & 1) top[idx[i]] = top[idx[i]] > value[i] ? top[idx[i]] : value[i];
}

// kernel: sum_until_sentinel
int sum_until_sentinel(const int a[static 80]) {
  int sum = 0;
  for (int i = 0; i < 80; i++) {
    if (a[i] == -8) break;
    sum += a[i];
  }
  return sum;
}

// kernel: mark_then_stop
int mark_then_stop(int *restrict seen, const int a[restrict static 64], const int b[restrict static 64]) {
  for (int i = 0; i < 64; i++) {
    seen[i] = a[i];
    if (a[i] < -7) return i;
    if (b[i] > 7) return -i;
  }
  return 64;
}

// kernel: normalize_with_peak
float normalize_with_peak(float *restrict out, const float *restrict in, int n) {
  float peak = 0;
  for (int i = 0; i < n; i++) {
    out[i] = in[i] * 0.5f;
    peak = fmaxf(peak, fabsf(in[i]));
  }
  return peak;
}

// kernel: four_way_switch
void four_way_switch(int *restrict out, const int *restrict a, const int *restrict b, int n) {
  for (int i = 0; i < n; i++) {
    switch (a[i] & 3) {
    case 0: out[i] = b[i]; break;
    case 1: out[i] += 2; break;
    case 2: out[i] = -b[i]; break;
    case 3: out[i] *= a[i]; break;
    }
  }
}
