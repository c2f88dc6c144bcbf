// i is both an address and a value.
void ramp(long *restrict out,
          const long *restrict in, long n) {
  for (long i = 0; i < n; i++)
    out[i] = in[i] + i;
}
