int argmax(const int *a, int n) {
  int best = -100000, where = -1;
  for (int i = 0; i < n; i++)
    if (a[i] > best)
      best = a[i], where = i;
  return where;
}
