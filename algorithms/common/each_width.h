// Includes the file ISO_KERNELS once for each width of vector that the target has. See common/vector.h.
#ifdef ISO_128
#define VEC_BY_WIDTH(wide, narrow) narrow
#include ISO_KERNELS
#undef VEC_BY_WIDTH
#endif
#ifdef ISO_AVX2
#define VEC_BY_WIDTH(wide, narrow) wide
#include ISO_KERNELS
#undef VEC_BY_WIDTH
#endif
#undef ISO_KERNELS
