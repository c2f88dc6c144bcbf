// Strict floating point adds lane by lane, in the source's order.
// run: --vf 4 --uf 2 --emit vplan
// has: REDUCE
// lacks: reassoc
float total(const float *a, long n) {
  float s = 0;
  for (long i = 0; i < n; i++) s += a[i];
  return s;
}
