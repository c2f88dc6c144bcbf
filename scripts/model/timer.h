// The timing loop of `npm run model -- speed`.

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

// Iterations per call, which fit the first-level cache, and elements per buffer.
enum { COUNT = 2048, ROOM = 8 * COUNT };
enum { ROUNDS = 200, CALLS = 100 };

static uint32_t next(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 33;
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

// The versions take turns and the best round counts, so that other work on the machine matters little.
#define TIME(versions, call)                                                    \
  double best[versions];                                                        \
  for (int round = 0; round < ROUNDS; round++)                                  \
    for (int which = 0; which < versions; which++) {                            \
      double started = nanoseconds();                                           \
      for (int calls = 0; calls < CALLS; calls++) call;                         \
      double taken = (nanoseconds() - started) / CALLS;                         \
      if (round == 0 || taken < best[which]) best[which] = taken;               \
    }                                                                           \
  for (int which = 0; which < versions; which++) printf("%f\n", best[which])
