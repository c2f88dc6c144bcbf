float gains(const float *change, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    if (change[i] > 0)
      sum += change[i];
  return sum;
}
