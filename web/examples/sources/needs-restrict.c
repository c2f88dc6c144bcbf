void permute(int *out, const int *in,
             const int *index, int n) {
  for (int i = 0; i < n; i++)
    out[i] = in[index[i]];
}
