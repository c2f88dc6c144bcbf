// Times the variants that are linked with it. It needs no header, so that it compiles alike everywhere.

typedef __SIZE_TYPE__ size_t;
void *malloc(size_t);

// The host's: a clock in milliseconds, and where each sample goes. A negative time says that the result is wrong.
double vplay_now(void);
void vplay_report(int variant, double nanoseconds);

// The scalar variant's: the addresses of the global variables.
extern char *const vplay_globals[];

struct growth {
  double constant, factor;
  int degree;
};

struct buffer {
  char *const *global;
  struct growth behind, ahead;
  long period, tile_bytes;
  const char *tile;
  int float_bytes, is_updated;
  // The function sees `data` from `origin` on. `fresh` is what that holds before a call, and `expected` after a right one.
  char *data, *fresh, *expected;
  long bytes, origin, first_changed, changed_bytes;
};

struct patch {
  int buffer;
  long offset;
  int bytes, target;
  unsigned long long value;
  long long per_size;
};

// The engine puts the tables here.

enum { BUFFERS = sizeof buffers / sizeof *buffers, MOST_VARIANTS = 80, PAGE = 4096 };

// A browser's clock may tick only once in a millisecond.
static const double SAMPLE_MS = 4;
// A slice of a sample lasts at least so long, and so many ticks.
static const double SLICE_MS = 0.2, SLICE_TICKS = 100;

typedef void variant(char *arguments, char *result);
static variant *variants[MOST_VARIANTS];

// Each variant's module calls this as it is loaded.
void vplay_enrol(int index, variant *call) { variants[index] = call; }

static char *start_of(int buffer) { return buffers[buffer].data + buffers[buffer].origin; }

// Twice what the probes suggest, as a cursor that follows the data may go further than it did there.
static long room(struct growth growth, int size, long least) {
  double power = 1;
  for (int i = 0; i < growth.degree; i++) power *= size;
  long bytes = 2 * (growth.constant + growth.factor * power);
  return (bytes > least ? bytes : least) / PAGE * PAGE + 2 * PAGE;
}

static int allocate(int index, int size) {
  struct buffer *b = &buffers[index];
  if (b->global) {
    b->data = *b->global;
  } else {
    long period = b->period < 16 ? b->period : 16;
    b->origin = room(b->behind, size, 0);
    b->bytes = b->origin + room(b->ahead, size, size * period);
    char *block = malloc(b->bytes + 2 * PAGE);
    if (!block) return 0;
    // Arrays at one offset in their pages would slow each other down.
    b->data = block + -(size_t)block % PAGE + index * 320 % PAGE;
  }
  b->fresh = malloc(b->bytes);
  b->expected = malloc(b->bytes);
  return b->fresh && b->expected;
}

static void fill(int size) {
  for (struct buffer *b = buffers; b < buffers + BUFFERS; b++) {
    long from = (b->tile_bytes - b->origin % b->tile_bytes) % b->tile_bytes;
    for (long at = 0, count; at < b->bytes; at += count, from = 0) {
      count = b->tile_bytes - from < b->bytes - at ? b->tile_bytes - from : b->bytes - at;
      __builtin_memcpy(b->fresh + at, b->tile + from, count);
    }
  }
  for (const struct patch *p = patches; p->bytes; p++) {
    unsigned long long value = p->value + p->per_size * size;
    if (p->target >= 0) value += (size_t)start_of(p->target);
    __builtin_memcpy(buffers[p->buffer].fresh + buffers[p->buffer].origin + p->offset, &value, p->bytes);
  }
}

static void call_afresh(variant *call) {
  for (struct buffer *b = buffers; b < buffers + BUFFERS; b++) __builtin_memcpy(b->data, b->fresh, b->bytes);
  call(start_of(0), start_of(1));
}

static void learn_result(void) {
  call_afresh(variants[0]);
  for (struct buffer *b = buffers; b < buffers + BUFFERS; b++) {
    __builtin_memcpy(b->expected, b->data, b->bytes);
    if (!b->is_updated) continue;
    long first = 0, end = b->bytes;
    while (first < end && b->data[first] == b->fresh[first]) first++;
    while (first < end && b->data[end - 1] == b->fresh[end - 1]) end--;
    b->first_changed = first;
    b->changed_bytes = end - first;
  }
}

static double number_at(const char *place, int bytes) {
  return bytes == 4 ? *(const float *)place : *(const double *)place;
}

static int is_near(double found, double expected) {
  if (found != found) return expected != expected;
  return may_round && __builtin_fabs(found - expected) <= 1e-3 * (1 + __builtin_fabs(expected));
}

static int is_right(variant *call) {
  call_afresh(call);
  for (struct buffer *b = buffers; b < buffers + BUFFERS; b++) {
    if (__builtin_memcmp(b->data, b->expected, b->bytes) == 0) continue;
    int bytes = b->float_bytes;
    if (!bytes) return 0;
    for (long at = 0; at + bytes <= b->bytes; at += bytes) {
      if (__builtin_memcmp(b->data + at, b->expected + at, bytes) == 0) continue;
      if (!is_near(number_at(b->data + at, bytes), number_at(b->expected + at, bytes))) return 0;
    }
  }
  return 1;
}

// Every call finds the same data. It goes through a pointer and leaves its result in memory, so none is optimized away.
static void call_often(variant *volatile call, long count) {
  struct buffer *updated[BUFFERS];
  int updated_count = 0;
  for (struct buffer *b = buffers; b < buffers + BUFFERS; b++)
    if (b->changed_bytes) updated[updated_count++] = b;
  char *arguments = start_of(0), *result = start_of(1);
  while (count--) {
    for (int i = 0; i < updated_count; i++) {
      struct buffer *b = updated[i];
      __builtin_memcpy(b->data + b->first_changed, b->fresh + b->first_changed, b->changed_bytes);
    }
    call(arguments, result);
  }
}

// Nanoseconds a call, in the fastest slice of a sample: on a busy computer, few whole samples go undisturbed.
// A sample starts as the clock ticks and a slice ends soon after a tick, so a coarse clock does no harm.
static double sample(variant *call, long *batch) {
  double before = vplay_now(), start;
  while ((start = vplay_now()) == before) continue;
  double slice = SLICE_TICKS * (start - before);
  if (slice < SLICE_MS) slice = SLICE_MS;
  if (slice > SAMPLE_MS) slice = SAMPLE_MS;

  double best = __builtin_inf(), now = start;
  while (now - start < SAMPLE_MS) {
    double slice_start = now;
    long calls = 0;
    do {
      call_often(call, *batch);
      calls += *batch;
    } while ((now = vplay_now()) - slice_start < slice);
    double each = (now - slice_start) / calls;
    if (each < best) best = each;
  }
  // The next sample reads the clock about a hundred times.
  *batch = SAMPLE_MS / 100 / best + 1;
  return best * 1e6;
}

static void nothing(char *arguments, char *result) {}

// It can be called once. It gives 0 if there is not enough memory.
int vplay_measure(int size, int rounds) {
  for (int index = 0; index < BUFFERS; index++)
    if (!allocate(index, size)) return 0;
  fill(size);
  learn_result();

  long batches[MOST_VARIANTS], idle_batch = 1;
  for (int index = 0; index < MOST_VARIANTS; index++) {
    batches[index] = 1;
    if (!variants[index] || is_right(variants[index])) continue;
    vplay_report(index, -1);
    variants[index] = 0;
  }

  // The time of the resets is taken off. The two rounds before the first only warm up, and let a browser optimize.
  double idle = __builtin_inf();
  for (int round = -2; round < rounds; round++) {
    double now_idle = sample(nothing, &idle_batch);
    if (now_idle < idle) idle = now_idle;
    for (int index = 0; index < MOST_VARIANTS; index++) {
      if (!variants[index]) continue;
      double all = sample(variants[index], &batches[index]);
      if (round >= 0) vplay_report(index, all - idle > all / 20 ? all - idle : all / 20);
    }
  }
  return 1;
}
