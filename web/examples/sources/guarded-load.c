void clip(int *restrict a,
          const int *restrict limit, int n) {
  for (int i = 0; i < n; i++)
    a[i] = a[i] > 0 ? limit[i] : 0;
}
