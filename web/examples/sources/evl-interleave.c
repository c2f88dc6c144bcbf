void to_mono(int *restrict mono,
             const int *restrict stereo, long n) {
  for (long i = 0; i < n; i++)
    mono[i] = stereo[2 * i] + stereo[2 * i + 1];
}
