void column_sums(int *restrict sum,
                 const int m[restrict 64][64]) {
#pragma clang loop vectorize(enable) vectorize_width(4)
  for (int x = 0; x < 64; x++) {
    int total = 0;
    for (int y = 0; y < 64; y++)
      total += m[y][x];
    sum[x] = total;
  }
}
