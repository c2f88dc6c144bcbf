// run: --vf 2 --uf 2 --emit history
// has: ; After unrollByUF:
// has: (unchanged)
void fill(int *a) {
  for (long i = 0; i < 64; i++) a[i] = 7;
}
