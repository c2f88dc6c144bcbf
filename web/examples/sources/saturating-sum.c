unsigned capped_total(const unsigned *a, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) {
    unsigned next = sum + a[i];
    sum = next < sum ? ~0u : next;
  }
  return sum;
}
