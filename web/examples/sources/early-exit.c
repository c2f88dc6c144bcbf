int search(const int table[static 100],
           int key) {
  for (int i = 0; i < 100; i++)
    if (table[i] == key)
      return i;
  return -1;
}
