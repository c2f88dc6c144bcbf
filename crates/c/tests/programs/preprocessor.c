// Macro expansion, seen through `#`.
#include <assert.h>
#include <stdio.h>

#define TEXT(...) #__VA_ARGS__
#define SHOW(...) puts(TEXT(__VA_ARGS__))
#define JOIN(a, b) a##b
#define JOIN3(a, b, c) a ## b ## c
#define EXPAND_JOIN(a, b) JOIN(a, b)
#define EMPTY
#define ONE 1
#define itself itself + 1
#define ping pong!
#define pong ping?
#define twice(f, x) f(f(x))
#define square(x) ((x)*(x))
#define left(a) a * right
#define right(a) left(a)
#define opener square(
#define LOG(format, ...) log(format, ##__VA_ARGS__)
#define NAMED(rest...) [rest]
#define OPTIONAL(a, ...) call(a __VA_OPT__(, __VA_ARGS__))
#define DEFER(m) m EMPTY
#define AGAIN(...) __VA_ARGS__
#define NONE() none
#define COUNT(...) PICK(__VA_ARGS__, 3, 2, 1)
#define PICK(a, b, c, n, ...) n
#define COLOURS(X) X(RED, 1) X(GREEN, 2)
#define AS_ENUM(name, value) name = value,
#define LONG_NA\
ME 4\
2
#define HAS_ONE defined(ONE)
#define UNROLLED _Pragma("unroll 2")

enum { COLOURS(AS_ENUM) };
static_assert(GREEN == 2, "colours");

int main(void) {
  SHOW(JOIN(ONE, 2) EXPAND_JOIN(ONE, 2) JOIN(O, NE) JOIN(, x) JOIN(x, ) JOIN3(1, , e5) JOIN3(, , z) JOIN(<, <=));
  SHOW(itself; ping; twice(square, ONE); square; square (2); left(2)(3); square(square(itself)));
  SHOW(LOG("a") LOG("a", 1, ONE) NAMED(1, (2, 3)) NAMED() OPTIONAL(1) OPTIONAL(1, EMPTY) NONE());
  SHOW(AGAIN(DEFER(square)(3)) COUNT(a) COUNT(a, b) COUNT((a, b), c, d));
  puts(TEXT(  "q\"\n"   '\\' /* gone */ a+  b));
  printf("%d %d %d %d\n", opener 3), LONG_NAME, __LINE__, __COUNTER__ + 2 * __COUNTER__);
#if -1 < 0u || 1 ? 0 : 1 / 0
#error not this
#elif defined ONE && !defined(TWO) && (ONE << 40) > 0 && UNKNOWN == 0 && 'a' == 97 && -7 / 2 == -3 && HAS_ONE
  puts("taken");
# if 0
  this is not C /* and
# else */
#  bogus
# elif __has_include(<stdio.h>) && __has_builtin(__builtin_expect) && !__has_include("nowhere.h")
  puts("nested");
# endif
#else
#error nor this
#endif
#undef ONE
#ifndef ONE
  int größe<:2:> = <%1, 2%>;
  UNROLLED for (int i = 0; i < 2; i++) assert(größe[i] == i + 1);
#endif
}
