// Each thread adds up one row.
__global__ void row_sums(int *sums,
                         const int *matrix,
                         int width) {
  long row = threadIdx.x;
  int sum = 0;
  for (int i = 0; i < width; i++)
    sum += matrix[row * width + i];
  sums[row] = sum;
}
