// One recipe defines a value for each member of the group.
// run: --vf 4 --uf 1 --emit vplan --target x86-64-v3
// has: INTERLEAVE-GROUP with factor 3
// has: = load from index 2
// has: to index 1
void mix(float *restrict out, const float *in, long n) {
  for (long i = 0; i < n; i++) {
    out[2 * i] = in[3 * i] + in[3 * i + 1];
    out[2 * i + 1] = in[3 * i + 2];
  }
}
