void advance(int *restrict shown,
             int *restrict queue,
             const int *restrict in, int n) {
  for (int i = 0; i < n; i++) {
    shown[i] = queue[i] - i;
    queue[i + 2] = in[i] * 3;
  }
}
