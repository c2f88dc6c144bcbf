// Assuming that `m` is 1 makes the updates of `b` regular, after they were taken for histograms.
// run: --vf 4 --uf 1 --target x86-64-v3 --check
// lacks: different
// run: --vf 4 --uf 1 --target x86-64-v3 --emit remarks
// lacks: not vectorized
void grouped(int *restrict b, int *restrict h, const int *restrict x, int n, int m) {
  for (int i = 0; i < n; i += m) {
    b[2 * i] += x[i];
    h[x[i] & 15]++;
  }
}

void overwritten(int *restrict b, int *restrict h, const int *restrict x, int n, int m) {
  for (int i = 0; i < n; i += m) {
    int old = b[i];
    ((char *)&b[i])[1] = 5;
    b[i] = old + x[i];
    h[x[i] & 15]++;
  }
}
