// The whole path: a reduction's plan, and its <4 x i64> accumulators cut into four PHIs each.
// run: --vf 4 --uf 2 --emit vplan
// run: --vf 4 --uf 2
// has: CANONICAL-INDUCTION
// has: WIDEN-REDUCTION-PHI
// has: WIDEN-CAST
// has: SCALAR-STEPS
// has: vector-pointer
// has: EXPAND SCEV
// has: largephi.insertslice3
// lacks: phi <4 x i64>
long sum(const int *a, int n) {
  long s = 0;
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}
