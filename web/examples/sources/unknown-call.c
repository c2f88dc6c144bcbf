void record(int value);

void record_all(const int *a, int n) {
  for (int i = 0; i < n; i++)
    record(a[i]);
}
