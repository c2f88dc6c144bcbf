#define complex _Complex
#define _Complex_I __builtin_complex(0.f, 1.f)
#define I _Complex_I
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define creal(z) (+__real__(double _Complex)(z))
#define crealf(z) (+__real__(float _Complex)(z))
#define cimag(z) (+__imag__(double _Complex)(z))
#define cimagf(z) (+__imag__(float _Complex)(z))
#define conj(z) (~(double _Complex)(z))
#define conjf(z) (~(float _Complex)(z))
#define __of_parts(function, type, z, a, b) ({ type _Complex __z = (z); function(a __z, b __z); })
#define cabs(z) __of_parts(__builtin_hypot, double, z, __real__, __imag__)
#define cabsf(z) __of_parts(__builtin_hypotf, float, z, __real__, __imag__)
#define carg(z) __of_parts(__builtin_atan2, double, z, __imag__, __real__)
#define cargf(z) __of_parts(__builtin_atan2f, float, z, __imag__, __real__)
double _Complex cexp(double _Complex) __attribute__((__const__));
float _Complex cexpf(float _Complex) __attribute__((__const__));
double _Complex csqrt(double _Complex) __attribute__((__const__));
float _Complex csqrtf(float _Complex) __attribute__((__const__));
