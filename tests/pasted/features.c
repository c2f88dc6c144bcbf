// C whose IR has changed its form between LLVM versions. `simd_` marks a loop that must vectorize.
struct Node {
  struct Node *next;
  int (*visit)(struct Node *, ...);
  __int128 key;
};

extern int weak_flag __attribute__((weak));
int table[8] = {1, 2, 3}, *third = &table[2];
void consume(void *);

void simd_saxpy(float *restrict y, const float *restrict x, float a, int n) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}

long walk(struct Node *node) {
  struct Node copy = *node;
  consume(&copy);
  return node->visit(node->next, 0.1, table[3]) + (&weak_flag != 0) + (long)table * 3;
}

int dispatch(const unsigned char *code) {
  static void *const targets[] = {&&stop, &&count};
  int steps = 0;
count:
  steps++;
  goto *targets[*code++];
stop:
  return steps;
}
