void send(volatile int *port,
          const int *data, int n) {
  for (int i = 0; i < n; i++)
    *port = data[i];
}
