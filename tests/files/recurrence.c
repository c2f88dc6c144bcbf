// run: --vf 4 --uf 2 --emit vplan
// has: FIRST-ORDER-RECURRENCE-PHI
// has: first-order splice
// has: WIDEN-INTRINSIC
void slope(float *restrict out, const float *in, long n) {
  float previous = 0;
  for (long i = 0; i < n; i++) {
    out[i] = __builtin_fabsf(in[i] - previous);
    previous = in[i];
  }
}
