void drawdown(int *restrict loss,
              const int *restrict price, int n) {
  int high = 0;
  for (int i = 0; i < n; i++) {
    high = price[i] > high ? price[i] : high;
    loss[i] = high - price[i];
  }
}
