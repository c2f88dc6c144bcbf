// Each work-item scales one row.
kernel void scale(global half *restrict out,
                  global const half *restrict in,
                  float gain, int width) {
  size_t row = get_global_id(0) * width;
  for (int i = 0; i < width; i++)
    out[row + i] = in[row + i] * (half)gain;
}
