// The pointer itself is stored.
void index_cells(int **restrict index,
                 int *cell, int n) {
  for (int i = 0; i < n; i++)
    index[i] = cell++;
}
