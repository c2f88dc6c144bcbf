// Layout, initializers, bit-fields, and structs as values.
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void dump(const char *name, const void *object, size_t size) {
  printf("%s[%zu]", name, size);
  for (size_t i = 0; i < size && i < 200; i++) printf(" %02x", ((const unsigned char *)object)[i]);
  puts("");
}
#define DUMP(x) dump(#x, &x, sizeof x)
#define LAYOUT(T) printf(#T " %zu %zu\n", sizeof(T), _Alignof(T))

struct point { int x, y; };
struct mixed { char tag; double value; short length; };
struct flags { unsigned a : 3; int b : 7; unsigned : 0; _Bool c : 1; long d : 40; char e; unsigned f : 17, g : 20; };
struct __attribute__((packed)) tight { char c; int i; unsigned b : 13, w : 30; short s; };
#pragma pack(push, 2)
struct two { char c; double d; int b : 20; };
#pragma pack(pop)
struct over { char c; _Alignas(32) int i; char d __attribute__((aligned(4))); };
union word { unsigned u; float f; unsigned char bytes[4]; struct { short low, high; }; };
struct nest { int n; struct { struct point p[2]; union { char c; long l; }; }; const char *name; };
struct flexible { short n; int data[]; };
struct node { struct node *next; int value; };
enum __attribute__((packed)) small { A, B = 200 };
enum big { C = -1, D = 1L << 40 };
typedef int unaligned __attribute__((aligned(1)));

int grid[2][3] = {1, 2, 3, 4}, sparse[100000] = {[5] = 1, 2, [99998] = 3}, ranges[] = {[1 ... 3] = 7, [2] = 8, 9, 10};
struct flags flags = {5, -3, 1, -12345678901, 'e', .g = 99999};
struct tight tight = {1, -2, 8000, 0x2aaaaaaa, 4};
union word words[] = {1, {.f = 1.5f}, {.high = -2}, [3].bytes[2] = 9, 8};
char texts[][4] = {"ab", {"cde"}, {'f'}, "ghij"}, exact[2] = "no";
struct point corners[] = {[2].y = 1, [0] = {2, 3}, 4, [0].x = 5};
struct nest nest = {1, .p[1] = {2, 3}, 'c', "nested" + 2};
struct node last = {0, 2}, first = {&last, 1};
int *middle = &grid[1][0] + 1, *literal = (int[]){4, 5, 6};
const int count = 3;
long double precise[] = {0.1L, -2, 1.5f};
const short steps[] = {1, -2};
long from_tables[] = {steps[1], "abc"[2], __builtin_fabs(-3.0)}, as_number = (long)&grid[1];
int tentative, tentative;
extern int later[];
int later[] = {1, 2};

struct floats { float a, b, c; };
struct both { int i; float f; double d; };
struct large { long v[20]; };
struct odd { char c[3]; };
struct floats scale(struct floats v, float k) { return (struct floats){v.a * k, v.b * k, v.c * k}; }
struct both swap(int a, int b, int c, int d, int e, struct both x, struct both y) { x.i += y.i + a + b + c + d + e; x.d = y.f; return x; }
struct large grow(struct large l) { l.v[19]++; return l; }
struct odd turn(struct odd o) { return (struct odd){{o.c[1], o.c[2], o.c[0]}}; }
static struct point flip(struct point p) { return (struct point){p.y, p.x}; }
static union word next(union word w) { w.u++; return w; }
static struct mixed (*const maker)(void);
static int by_x(const void *a, const void *b) { return ((const struct point *)a)->x - ((const struct point *)b)->x; }

static void locals(int n) {
  int zeros[40] = {n}, table[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17}, few[4] = {[2] = n}, sized[count] = {1};
  const short fixed[] = {3, -1};
  char text[20] = "local";
  struct flags bits = {.b = n, .d = -n};
  struct point pair[2] = {corners[0], n};
  static int calls = 10;
  DUMP(zeros); DUMP(table); DUMP(few); DUMP(sized); DUMP(fixed); DUMP(text); DUMP(pair);
  printf("%d %d %ld %d\n", bits.a, bits.b, (long)bits.d, calls++);
  printf("%d ", bits.a = 13); printf("%d ", bits.b += 60); printf("%d ", bits.a--); printf("%d ", bits.c = 2);
  printf("%d %d %d\n", bits.a - 9 < 0, (unsigned)bits.a - 9 > 0, ++bits.g);
}

static void variable(int rows, int columns, double m[rows][columns]) {
  typedef double row[columns];
  columns = 1;
  row *r = m + 1;
  for (int i = 0; i < 20000; i++) {
    int scratch[rows][100 + i % 2];
    scratch[1][99] = i;
    if (i & 1) continue;
    m[1][2] += scratch[1][99] + sizeof scratch;
  }
  printf("%zu %zu %td %g %g\n", sizeof(row), sizeof(int[rows + 1]), r - m, (*r)[2], (*--r)[1]);
}

int main(void) {
  LAYOUT(struct mixed); LAYOUT(struct flags); LAYOUT(struct tight); LAYOUT(struct two); LAYOUT(struct over); LAYOUT(union word);
  LAYOUT(struct nest); LAYOUT(struct flexible); LAYOUT(enum small); LAYOUT(enum big); LAYOUT(unaligned); LAYOUT(max_align_t);
  printf("%zu %zu %zu\n", offsetof(struct nest, p[1].y), offsetof(struct over, d), (size_t)&((struct flags *)0)->e);
  DUMP(grid); DUMP(sparse); DUMP(ranges); DUMP(flags); DUMP(tight); DUMP(words); DUMP(texts); DUMP(exact); DUMP(corners); DUMP(later);
  printf("%d %d %c %s %d %d %d %d %La\n", sparse[99998], nest.p[1].y, nest.c, nest.name, first.next->value, *middle, literal[2], !maker, precise[0]);
  tight.w ^= 0x155; tight.b++; flags.d /= 7; DUMP(tight); DUMP(flags);
  DUMP(from_tables);
  printf("%d\n", as_number == (long)grid[1]);
  locals(3);
  locals(-50);
  struct floats v = scale((struct floats){1, 2, 3}, 2);
  struct both w = swap(1, 2, 3, 4, 5, (struct both){1, 2, 3}, (struct both){4, 5, 6});
  struct large l = {{[19] = 41}}, m = grow(l);
  struct point p = {1, 2}, q;
  q = p = flip(p);
  printf("%g %g %d %g %ld %ld %d %d %d %u\n", v.a, v.c, w.i, w.d, l.v[19], m.v[19], turn((struct odd){"xyz"}).c[2], q.x, (p.x ? p : corners[2]).y, next(words[0]).u);
  div_t parts = div(17, 5);
  qsort(corners, 3, sizeof *corners, by_x);
  printf("%d %d %d\n", parts.quot, parts.rem, corners[2].x);
  struct flexible *f = calloc(1, sizeof *f + 8);
  memcpy(f->data, later, 8);
  printf("%d\n", *(unaligned *)((char *)f->data + 1));
  free(f);
  double matrix[2][3] = {{1, 2, 3}, {4, 5, 6}};
  variable(2, 3, matrix);
}
