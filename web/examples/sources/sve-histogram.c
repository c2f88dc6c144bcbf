void tally(int *restrict count,
           const unsigned *restrict bucket,
           long n) {
  for (long i = 0; i < n; i++)
    count[bucket[i]]++;
}
