int validate(const int *a, int n) {
  int status = 0;
  for (int i = 0; i < n; i++)
    if (a[i] < 0)
      status = -22;
  return status;
}
