// run: --vf 'vscale x 4' --uf 1 --emit vplan --target aarch64-sve
// has: WIDEN-HISTOGRAM
void count(int *restrict buckets, const unsigned *restrict keys, long n) {
  for (long i = 0; i < n; i++) buckets[keys[i]]++;
}
