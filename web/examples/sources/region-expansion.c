// When parts is 0, the loop never divides.
void pull(int *out, const int *in,
          int parts, int n) {
  for (int i = 0; i < n; i++)
    if (out[i] > 0 && i < parts * 50)
      out[i] = in[i + n / parts];
}
