// Nothing says that the arrays are apart.
void subtract(float *out, const float *a,
              const float *b, int n) {
  for (int i = 0; i < n; i++)
    out[i] = a[i] - b[i];
}
