void gather(double *restrict out,
            const double *restrict value,
            const int *restrict index, int n) {
  for (int i = 0; i < n; i++)
    out[i] *= value[index[i]];
}
