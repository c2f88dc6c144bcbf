void deltas(int *a, int previous, int n) {
  for (int i = 0; i < n; i++) {
    int current = a[i];
    a[i] = current - previous;
    previous = current;
  }
}
