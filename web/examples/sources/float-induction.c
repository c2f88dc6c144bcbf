void sample_times(float *t, float step, int n) {
  float now = 0;
  for (int i = 0; i < n; i++, now += step)
    t[i] = now;
}
