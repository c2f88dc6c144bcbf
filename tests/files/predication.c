// A GPU has no masked load, so each lane gets a branch; AVX2 has one.
// run: --vf 4 --uf 1 --emit vplan
// run: --vf 4 --uf 1 --emit vplan --target x86-64-v3
// run: --vf 4 --uf 1 --emit dot
// has: BRANCH-ON-MASK
// has: REPLICATE
// has: PHI-PREDICATED-INSTRUCTION
// has: BLEND
// has: label="<xVFxUF> pred.load"
void pick(int *restrict out, const int *keep, const int *in, long n) {
  for (long i = 0; i < n; i++) out[i] = keep[i] ? in[i] : 7;
}
