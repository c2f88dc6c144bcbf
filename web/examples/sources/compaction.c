int keep_positive(int *restrict out,
                  const int *restrict in, int n) {
  int kept = 0;
  for (int i = 0; i < n; i++)
    if (in[i] > 0)
      out[kept++] = in[i];
  return kept;
}
