// Functions whose names start with `simd_` have a loop that must vectorize.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

constant int weights[3] = {1, 2, 1};

kernel void simd_blend(global float *restrict out, global const float *a, global const float *b, float t, int width) {
  size_t row = get_global_id(0) * width;
  for (int i = 0; i < width; i++) out[row + i] = a[row + i] + t * (b[row + i] - a[row + i]);
}

kernel void simd_smooth(global int *restrict out, global const int *restrict in, int n) {
  for (int i = 0; i < n; i++) out[i] = weights[0] * in[i] + weights[1] * in[i + 1] + weights[2] * in[i + 2];
}

kernel __attribute__((reqd_work_group_size(64, 1, 1))) void swizzle(global float4 *points, global half *lengths,
                                                                    read_only image2d_t image, global int *count) {
  local float4 staged[64];
  size_t lane = get_local_id(0);
  staged[lane] = points[lane].wzyx + read_imagef(image, (int2)(lane, 0));
  barrier(CLK_LOCAL_MEM_FENCE);
  lengths[lane] = (half)length(staged[63 - lane].xyz);
  atomic_inc(count);
}
