void pick(int *restrict out,
          const int *restrict use,
          const int *restrict rate, int n) {
  for (int i = 0; i < n; i++) {
    int fee;
    if (use[i] > 10)
      fee = rate[i] * use[i];
    else
      fee = use[i] + 2;
    out[i] = fee;
  }
}
