#define FLT_RADIX 2
#define FLT_ROUNDS 1
#define FLT_EVAL_METHOD 0
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_DECIMAL_DIG 9
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_10_EXP 38
#define FLT_MAX __FLT_MAX__
#define FLT_MIN __FLT_MIN__
#define FLT_TRUE_MIN 0x1p-149F
#define FLT_EPSILON 0x1p-23F
#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_DECIMAL_DIG 17
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX_10_EXP 308
#define DBL_MAX __DBL_MAX__
#define DBL_MIN __DBL_MIN__
#define DBL_TRUE_MIN 0x1p-1074
#define DBL_EPSILON 0x1p-52
#define FLT16_MAX 65504.F16
#define FLT16_MIN 0x1p-14F16
#define FLT16_EPSILON 0x1p-10F16
#define LDBL_MANT_DIG __LDBL_MANT_DIG__
#if LDBL_MANT_DIG == 53
#define LDBL_DIG 15
#define LDBL_MAX 0x1.fffffffffffffp1023L
#define LDBL_MIN 0x1p-1022L
#define LDBL_EPSILON 0x1p-52L
#elif LDBL_MANT_DIG == 64
#define LDBL_DIG 18
#define LDBL_MAX 0x1.fffffffffffffffep16383L
#define LDBL_MIN 0x1p-16382L
#define LDBL_EPSILON 0x1p-63L
#else
#define LDBL_DIG 33
#define LDBL_MAX 0x1.ffffffffffffffffffffffffffffp16383L
#define LDBL_MIN 0x1p-16382L
#define LDBL_EPSILON 0x1p-112L
#endif
