void brighten(int *a, int amount, int n) {
  for (int i = 0; i < n; i++)
    a[i] += amount;
}
