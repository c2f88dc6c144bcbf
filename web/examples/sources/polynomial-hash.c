unsigned hash(const unsigned char *text, int n) {
  unsigned h = 17;
  for (int i = 0; i < n; i++)
    h = h * 31 + text[i];
  return h;
}
