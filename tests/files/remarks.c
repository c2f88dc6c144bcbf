// run: --vf 8 --uf 2 --emit remarks
// run: --vf 8 --uf 2 --emit remarks --as-llvm
// has: carried: missed [UnsafeDep]
// has: four_apart: passed [Vectorized]: vectorized loop (vectorization width: 4, interleaved count: 1)
// has: may_overlap: beyond-llvm
// has: may_overlap: missed
// has: calls: missed [CantVectorizeLibcall]: loop not vectorized: the call of `log_it`
void log_it(int);

void carried(float *a, float *restrict b, long n) {
  for (long i = 0; i < n; i++)
    if (b[i] > 0) a[i + 1] = a[i] * 2;
}

void four_apart(int *a, long n) {
  for (long i = 0; i < n; i++) a[i + 4] = a[i] + 1;
}

void may_overlap(int *a, int *b, long n) {
  for (long i = 0; i < n; i++) a[i] = b[i] + 1;
}

void calls(int *a, long n) {
  for (long i = 0; i < n; i++) log_it(a[i]);
}
