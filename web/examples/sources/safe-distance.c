void echo(float *a, int n) {
  for (int i = 0; i < n; i++)
    a[i + 8] += a[i] * 0.5f;
}
