float latest(const float *reading,
             const int *error, int n) {
  float value = -1;
  for (int i = 0; i < n; i++)
    if (error[i] == 0)
      value = reading[i];
  return value;
}
