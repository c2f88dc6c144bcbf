// Several errors at once, each at its place, also through a macro.
// run: --emit parsed
// has: errors.c:9:10
// has: errors.c:12:27
// has: [exit 1]
#define AT(array, index) array[index]

int first(int n) {
  return AT(n, 0);
}

int second(void) { return missing; }
