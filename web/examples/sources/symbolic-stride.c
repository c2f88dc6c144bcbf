void column(float *restrict out,
            const float *restrict in,
            long stride, long n) {
  for (long i = 0; i < n; i++)
    out[i] = in[i * stride];
}
