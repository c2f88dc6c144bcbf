struct complex { float re, im; };

void square(struct complex *restrict out,
            const struct complex *restrict z,
            int n) {
  for (int i = 0; i < n; i++) {
    float re = z[i].re, im = z[i].im;
    out[i].re = re * re - im * im;
    out[i].im = 2 * re * im;
  }
}
