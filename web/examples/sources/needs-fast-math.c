double growth(const double *rate, int n) {
  double capital = 1;
  for (int i = 0; i < n; i++)
    capital *= 1 + rate[i];
  return capital;
}
