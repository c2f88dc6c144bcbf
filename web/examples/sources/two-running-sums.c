unsigned fletcher(const unsigned char *data,
                  int n) {
  unsigned low = 1, high = 0;
  for (int i = 0; i < n; i++) {
    low += data[i];
    high += low;
  }
  return high << 16 ^ low;
}
