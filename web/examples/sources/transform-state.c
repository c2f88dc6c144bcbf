void look_up(int *restrict out,
             const int *restrict table,
             const int *restrict key,
             int mask, int n) {
  for (int i = 0; i < n; i++)
    out[i] = table[key[i] & mask] + 1;
}
