void tally(unsigned *restrict count,
           const unsigned char *restrict pixel,
           int n) {
  for (int i = 0; i < n; i++)
    count[pixel[i] >> 3]++;
}
