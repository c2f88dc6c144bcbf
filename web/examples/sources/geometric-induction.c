void powers(unsigned *out, unsigned ratio,
            int n) {
  unsigned term = 1;
  for (int i = 0; i < n; i++, term *= ratio)
    out[i] = term;
}
