struct point { double x, y; };

void negate(struct point *restrict out,
            const struct point *restrict in,
            int n) {
  for (int i = 0; i < n; i++) {
    out[i].x = -in[i].x;
    out[i].y = -in[i].y;
  }
}
