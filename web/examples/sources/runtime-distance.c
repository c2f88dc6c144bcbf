void accumulate(unsigned *record, int lag,
                int width, int n) {
  for (long i = 0; i < n; i++)
    record[(i + lag) * (width + 1)] +=
        record[i * (width + 1)];
}
