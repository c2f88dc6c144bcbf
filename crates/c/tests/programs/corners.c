// Rules that are easy to miss, each of which changes a value.
#include <math.h>
#include <stdio.h>

typedef int ints __attribute__((vector_size(16)));
typedef unsigned char bytes __attribute__((vector_size(4)));
typedef unsigned char pixel __attribute__((ext_vector_type(4)));
struct pair { int a, b; };
union either { struct pair first; struct { int c, d; } second; };

#define SHOW(x) do { for (size_t i = 0; i < sizeof x / 4; i++) printf("%d ", ((int *)&x)[i]); puts(#x); } while (0)

extern int sized_earlier[5];
int sized_earlier[] = {1, 2};
struct pair unbraced[] = {[1].b = 5, [0 ... 2] = 1};
struct pair replaced[4] = {[2].b = 5, [0 ... 3] = {7}, [1].b = 6};
int shuffled[12] = {[9] = 1, [3] = 2, 3, [11] = 4, [0 ... 3] = 5, [1] = 6, [8] = 7, 8, [4] = 9};
union either switched[] = {{.first.a = 1, .second.d = 2}, {.second.c = 3, .second.d = 4}, {5, 6}, [2].second.d = 7};
union either copied[3] = {[2].first.a = 1, [0 ... 2] = {.second = {2, 3}}, [2].second.c = 4};
union { int wide; char narrow; } cut[2] = {[0 ... 1] = {-1}, [1].narrow = 2};
ints unbraced_lanes[2] = {1, 2, 3, 4, 5, 6};
pixel filled[2] = {1, 2};
double _Complex two_parts = {1, 2};

extern int absent_variable __attribute__((weak));
void absent_function(void) __attribute__((weak));

static void initializers(int n) {
  struct { int first; ints lanes; } local = {1, n, 2};
  struct pair whole = {8, 9};
  struct { struct pair inner; } covered = {whole, .inner.a = n, .inner.b = 1};
  float _Complex parts = {n, 4}, apart[2] = {n, 4};
  SHOW(sized_earlier); SHOW(unbraced); SHOW(replaced); SHOW(shuffled); SHOW(switched); SHOW(copied);
  SHOW(unbraced_lanes); SHOW(local.lanes); SHOW(covered); SHOW(cut[1].wide);
  printf("%d %g %g %g\n", filled[1].w, __imag__ two_parts, __imag__ parts, __imag__ apart[0]);
}

static void expressions(int n) {
  struct { unsigned small : 3; } bits = {0};
  printf("%d ", (n, bits.small) - 1 < 0);
  printf("%d ", bits.small++ - 1 < 0);
  printf("%d\n", --bits.small - 1 < 0);
  printf("%f %d %d\n", -NAN, ((pixel)n).y, ((bytes)n)[1]);
  __builtin_assume(++n);
  int rows[8][4], passes = 0;
  typeof((int(*)[n])rows) row = (void *)rows;
  printf("%td %zu\n", (char *)((int(*)[n]){row} + 1) - (char *)rows, sizeof *row);
  for (int outer = 0; outer < 2; outer++)
    for (int inner = 0; inner < 3; ({ if (inner++ == 1) break; })) passes++;
  printf("%d %d %d\n", passes, !&absent_variable, !absent_function);
}

int main(void) {
  initializers(3);
  expressions(3);
#if '\xff' < 0 && L'a' - 100 < 0 && U'a' - 100 > 0 && 'ab' == 0x6162
  puts("character constants have their types' signs");
#endif
#define SAVED 1
#pragma push_macro("SAVED")
#undef SAVED
#define SAVED 2
#pragma pop_macro("SAVED")
  printf("%d\n", SAVED);
}
