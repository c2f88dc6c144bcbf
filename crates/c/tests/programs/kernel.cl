#pragma OPENCL EXTENSION cl_khr_fp16 : enable
constant float taps[3] = {0.25f, 0.5f, 0.25f};
typedef struct { float gain; int rows; } Settings;

static float blend(global const float *row, int i) { return row[i] * taps[0] + row[i + 1] * taps[1]; }

kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void smooth(global half *restrict out, __global const float *in, local uint *scratch, Settings settings, uint n) {
  local float tile[64];
  private float window[4] = {0};
  size_t id = get_global_id(0);
  tile[get_local_id(0)] = in[id];
  barrier(CLK_LOCAL_MEM_FENCE);
  __attribute__((opencl_unroll_hint(2)))
  for (uint i = 0; i < n; i++) {
    window[i & 3] = mad(blend(in, i), settings.gain, sqrt(tile[i % 64]));
    out[id * n + i] = clamp(window[0], 0.f, 1.f) + 1.5h;
  }
  if (scratch) atomic_add(scratch, min(n, 3u) << n);
}

kernel void sum4(global float4 *out, global const uchar4 *in, int n) {
  float4 total = (float4)(0.f);
  for (int i = 0; i < n; i++) total += convert_float4(in[i]) * (float4)(1.f, (float2)(2.f, 3.f), 4.f);
  total.w = dot(total.xyz, total.zyx) + as_float(n);
  *out = fmax(total, 0.f);
}
