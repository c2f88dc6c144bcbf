// Returns the last value that it stored.
int triple(int *a, int n) {
  int last = 0;
  for (int i = 0; i < n; i++)
    a[i] = last = a[i] * 3;
  return last;
}
