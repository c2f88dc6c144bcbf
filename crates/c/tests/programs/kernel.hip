#include <hip/hip_runtime.h>

struct Range { int first, last; };
struct Weights { float w[32]; };
__constant__ float bias[4];
constexpr int TILE = 256;

__device__ __forceinline__ float relu(float x) { return max(x, 0.f); }

extern "C" __global__ void __launch_bounds__(TILE)
layer(float *__restrict__ out, const float4 *__restrict__ in, Range range, Weights weights, unsigned *count) {
  __shared__ float tile[TILE];
  const auto id = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = static_cast<float>(id) + bias[id & 3];
  __syncthreads();
  for (int i = range.first + id; i < range.last; i += blockDim.x * gridDim.x) {
    float4 v = in[i];
    out[i] = relu(v.x * tile[i % TILE] + exp(v.w) * weights.w[i & 31]) + float(i);
  }
  atomicAdd(count, 1);
}
