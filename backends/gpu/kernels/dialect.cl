// The words in which OpenCL C 1.2 and CUDA differ. A buffer is a pointer and a byte offset, since OpenCL's host cannot
// add them; LOCATE does that.

#ifdef __OPENCL_VERSION__
#define KERNEL __kernel void
#define FUNCTION static inline
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD ((int)get_local_id(0))
#define GROUP_SIZE ((int)get_local_size(0))
#define GROUP_X ((int)get_group_id(0))
#define GROUP_Y ((int)get_group_id(1))
#define UNROLL _Pragma("unroll")
#define LOAD_HALF(pointer, index) vload_half(index, (__global const half*)(pointer))
#define ZERO4 ((float4)(0.0f))
#define ADD_SCALED(sum, factor, vector) (sum) += (factor) * (vector)
typedef long Int;
#else
#define KERNEL extern "C" __global__ void __launch_bounds__(kLargestGroup)
#define FUNCTION static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define BARRIER() __syncthreads()
#define THREAD ((int)threadIdx.x)
#define GROUP_SIZE ((int)blockDim.x)
#define GROUP_X ((int)blockIdx.x)
#define GROUP_Y ((int)blockIdx.y)
#define UNROLL _Pragma("unroll")
#define LOAD_HALF(pointer, index) __half2float(((const __half*)(pointer))[index])
#define ZERO4 make_float4(0, 0, 0, 0)
#define ADD_SCALED(sum, factor, vector)                                                                                \
    (sum).x += (factor) * (vector).x, (sum).y += (factor) * (vector).y, (sum).z += (factor) * (vector).z,              \
        (sum).w += (factor) * (vector).w
typedef long long Int;
#endif

#define IN(Type, name) GLOBAL const Type *name, unsigned name##Offset
#define OUT(Type, name) GLOBAL Type *name, unsigned name##Offset
#define LOCATE(name) name += name##Offset / sizeof(*name)
// A table is aligned only as an int is.

#define ENTRIES(Type, name) ((GLOBAL const struct Type*)(name + name##Offset / sizeof(int)))
#define POSITION (GROUP_X * GROUP_SIZE + THREAD)
