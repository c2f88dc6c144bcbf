int move_and_sum(int *restrict out,
                 const int *restrict in, long n) {
  int sum = 0;
  for (long i = 0; i < n; i++) {
    out[i] = in[i];
    sum += in[i];
  }
  return sum;
}
