_Float16 total(const _Float16 *a, int n) {
  _Float16 sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}
