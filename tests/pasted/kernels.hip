// HIP without its headers. Functions whose names start with `simd_` have a loop that must vectorize.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

__constant__ float taps[4] = {0.125f, 0.375f, 0.375f, 0.125f};
__device__ unsigned launches;

struct Tile {
  float *data;
  int width;
};

__device__ static unsigned thread() {
  return __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + __builtin_amdgcn_workitem_id_x();
}

__global__ void simd_scale_rows(float *__restrict__ out, const float *__restrict__ in, float factor, int width) {
  long row = (long)thread() * width;
  for (int i = 0; i < width; i++) out[row + i] = in[row + i] * factor + taps[1];
}

template <typename T> __global__ void simd_total(T *total, const T *__restrict__ in, int n) {
  T sum = 0;
  for (int i = 0; i < n; i++) sum += in[i];
  __hip_atomic_fetch_add(total, sum, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
template __global__ void simd_total<int>(int *, const int *, int);

__global__ void exchange(Tile tile, _Float16 *halves) {
  __shared__ float staged[64];
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  staged[lane] = tile.data[lane];
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  halves[lane] = (_Float16)staged[63 - lane];
  unsigned expected = 0;
  __atomic_compare_exchange_n(&launches, &expected, 1, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
  asm volatile("s_nop 0");
}
