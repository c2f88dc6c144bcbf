long length(const char *text) {
  long n = 0;
  while (text[n])
    n++;
  return n;
}
