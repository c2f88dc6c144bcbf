int copy_prefix(int out[restrict static 96],
                const int in[restrict static 96]) {
  int i = 0;
  for (; i < 96 && in[i] >= 0; i++)
    out[i] = in[i] * 2;
  return i;
}
