unsigned offsets(unsigned *restrict offset,
                 const unsigned *restrict size,
                 int n) {
  unsigned end = 0;
  for (int i = 0; i < n; i++) {
    offset[i] = end;
    end += size[i];
  }
  return end;
}
