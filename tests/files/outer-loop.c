// run: --vf 4 --uf 1 --emit vplan --target x86-64-v4
// run: --vf 4 --uf 1 --emit remarks --target x86-64-v4 --as-llvm
// has: WIDEN-PHI
// has: missed [UnsupportedOuterLoop]
void column_sums(float *restrict out, const float *in, long n) {
#pragma clang loop vectorize(enable) vectorize_width(4)
  for (long i = 0; i < n; i++) {
    float s = 0;
    for (long j = 0; j < 100; j++) s += in[j * n + i];
    out[i] = s;
  }
}
