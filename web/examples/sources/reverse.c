void fade_down(float *a, float gain, long n) {
  for (long i = n - 1; i >= 0; i--)
    a[i] *= gain;
}
