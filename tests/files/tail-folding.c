// The three ways to fold a tail: a compare, an active lane mask, and an explicit vector length.
// run: --vf 4 --uf 1 --tail fold --emit vplan --target x86-64-v4
// run: --vf 'vscale x 4' --uf 1 --tail fold --emit vplan --target aarch64-sve
// run: --vf 'vscale x 4' --uf 1 --tail fold --emit vplan --target riscv64-v --in-loop-reductions
// has: WIDEN-CANONICAL-INDUCTION
// has: ACTIVE-LANE-MASK-PHI
// has: EXPLICIT-VECTOR-LENGTH-BASED-IV-PHI
// has: vp.load
// has: vp.store
// has: vp.reduce.add
int copy_and_sum(int *restrict out, const int *in, long n) {
  int s = 0;
  for (long i = 0; i < n; i++) s += out[i] = in[i];
  return s;
}
