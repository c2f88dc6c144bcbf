int last_index(const int *a, int key, int n) {
  int found = -1;
  for (int i = 0; i < n; i++)
    if (a[i] == key)
      found = i;
  return found;
}
