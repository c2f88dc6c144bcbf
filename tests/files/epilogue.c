// A second vector loop takes the remainder. Its plan starts from the function as the main loop left it.
// run: --emit vplan --target x86-64-v3 --uf 1
// run: --emit dot --target x86-64-v3 --uf 1
// has: Live-in ir<%vec.epilog.count> = original trip-count
// has: label="ir-bb<vec.epilog.iter.check>:
void brighten(char *a, long n) {
  for (long i = 0; i < n; i++) a[i] += 3;
}
