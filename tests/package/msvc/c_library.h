/* Stands in for Microsoft's C headers, so that clang-cl can be checked without Visual Studio. It
 * declares what the kernel and SIMDe use, and the calls go to MinGW's runtime. */
#ifndef TUFF_TESTS_C_LIBRARY_H
#define TUFF_TESTS_C_LIBRARY_H

#include <stdarg.h>
#include <stddef.h>

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VAL __builtin_inf()
#define HUGE_VALF INFINITY
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define signbit __builtin_signbit
#define static_assert _Static_assert
#define assert(condition) ((void)0)

double sqrt(double), floor(double), ceil(double), trunc(double), rint(double), nearbyint(double),
    fabs(double), fmin(double, double), fmax(double, double), nextafter(double, double),
    copysign(double, double);
float sqrtf(float), floorf(float), ceilf(float), truncf(float), rintf(float), nearbyintf(float),
    fabsf(float), fminf(float, float), fmaxf(float, float), nextafterf(float, float),
    copysignf(float, float);
double frexp(double, int *);
double ldexp(double, int);
float ldexpf(float, int);
int abs(int);
long long llabs(long long);

void *malloc(size_t);
void free(void *);
void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
void *memchr(const void *, int, size_t);
int memcmp(const void *, const void *, size_t);
size_t strlen(const char *);
size_t strspn(const char *, const char *);
size_t strcspn(const char *, const char *);
char *strchr(const char *, int);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
int snprintf(char *, size_t, const char *, ...);
int vsnprintf(char *, size_t, const char *, va_list);

#endif
