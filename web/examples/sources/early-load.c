void refresh(int *restrict level,
             int *restrict gap,
             const int *restrict fresh, int n) {
  for (int i = 0; i < n; i++) {
    level[i] = fresh[i];
    gap[i] = level[i + 2] - fresh[i];
  }
}
