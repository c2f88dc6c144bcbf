// run: --vf 4 --uf 1 --emit vplan
// has: WIDEN-INDUCTION
// has: WIDEN-POINTER-INDUCTION
// has: WIDEN-GEP
// has: DERIVED-IV
// has: vector-end-pointer
void addresses(int **restrict out, int **restrict picked, int *p, long n) {
  for (long i = n; i > 0; i--, p += 2) {
    out[i] = p;
    picked[i] = p + i * i;
  }
}
