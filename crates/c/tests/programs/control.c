// Every statement, and the operators that branch.
#include <stdio.h>
#include <stdlib.h>

static int trace;
static int note(int value) { trace = trace * 3 % 100003 + value + 1; return value; }

static void duff(char *to, const char *from, int count) {
  int rounds = (count + 3) / 4;
  switch (count % 4) {
  case 0: do { *to++ = *from++;
  case 3: *to++ = *from++;
  case 2: *to++ = *from++;
  case 1: *to++ = *from++;
          } while (--rounds > 0);
  }
}

static int classify(long x) {
  switch (x) {
    int skipped;
  case -1: return 1;
  default: skipped = 7; if (x > 100) break; __attribute__((fallthrough));
  case 'a' ... 'f': skipped = 2; return skipped;
  case 1L << 40: { return 3; }
  }
  return 4;
}

static int jumps(int n) {
  int sum = 0;
  if (n & 1) goto inside;
  for (n += 2; n < 20; n++) {
    if (n % 3 == 0) continue;
  inside:
    switch (n % 5) { case 0: continue; case 1: break; case 4: goto out; }
    sum += n;
  }
out:
  if (0) { dead: return -sum; }
  while (1) { if (++sum % 4 == 0) break; }
  do { if (sum > 10) continue; sum *= 2; } while (0);
  for (;;) if (sum & 8) goto dead; else return sum;
}

static int add(int a, int b) { return a + b; }
static int subtract(int a, int b) { return a - b; }
static int (*pick(int which))(int, int) { static int (*const table[])(int, int) = {add, &subtract}; return table[which]; }
static unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
static void nothing(void) { return (void)note(5); }
int unprototyped();
_Noreturn static void stop(void) { printf("%d\n", trace); exit(0); }
#define LARGER(a, b) ({ __typeof__(a) x_ = (a); __auto_type y_ = (b); x_ > y_ ? x_ : y_; })

int main(void) {
  char copy[12] = "";
  duff(copy, "abcdefghij", 7);
  puts(copy);
  printf("%d %d %d %d %d\n", classify(-1), classify('c'), classify(1L << 40), classify(500), classify(5));
  for (int i = 0; i < 12; i++) printf("%d ", jumps(i));
  for (int i = 0; i < 8; i++) {
    int a = i & 1, b = i & 2, c = i & 4, value = note(a) && note(b) || !note(c);
    value += 2 * (!(note(a) || note(b)) && (note(c) ? note(a) : 1)) + (note(a) && 0) + (1 && note(b));
    if (note(a) ? note(b) : note(c) && !note(a)) value += 8;
    else if (note(b)) value += 16;
    a ? nothing() : (void)0;
    printf("%d:%d ", value, trace);
  }
  typedef int T;
  { T T = 3; enum { add = 9 }; printf("\n%d %d %zu\n", T, add, sizeof(T)); }
  int values[] = {1, 2, 3, 4}, *p = values, *end = values + 4;
  *p++ += 10;
  1[p] = end - p;
  printf("%d %d %d %d %s\n", values[0], values[2], p < end, (end -= 2u)[-1], __func__);
  printf("%d %d %u %d\n", pick(0)(2, 3), (**pick(1))(2, 3), fibonacci(10), unprototyped('a', 2.f));
  printf("%g\n", LARGER(note(2), 2.5));
  for (int i = 0; i < 4; i++) trace += 1 + ({ if (i == 2) continue; i; });
  trace > 0 ? stop() : abort();
  return note(1);
}

int unprototyped(int c, double d) { return c + d; }
