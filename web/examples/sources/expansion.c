int fill_holes(int *restrict a,
               const int *restrict spare, int n) {
  int used = 0;
  for (int i = 0; i < n; i++)
    if (a[i] < 0)
      a[i] = spare[used++];
  return used;
}
