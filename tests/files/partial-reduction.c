// run: --vf 'vscale x 16' --uf 1 --emit vplan --target aarch64-sve
// has: EXPRESSION
// has: partial.reduce.add
// has: (VF scaled by 1/4)
int dot(const signed char *a, const signed char *b, long n) {
  int s = 0;
  for (long i = 0; i < n; i++) s += a[i] * b[i];
  return s;
}
