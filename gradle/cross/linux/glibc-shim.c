/* The functions of glibc's that Temurin calls and musl lacks. Only the JDK of `testMusl` uses this. */

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int __isnan(double value) { return value != value; }
int __isnanf(float value) { return value != value; }
int __isinff(float value) { return __builtin_isinf_sign(value); }
int __isinf(double value) { return __builtin_isinf_sign(value); }
void *__rawmemchr(const void *from, int byte) { return memchr(from, byte, PTRDIFF_MAX); }
void *__sched_cpualloc(size_t cpus) { return malloc((cpus + 63) / 64 * 8); }
void __sched_cpufree(void *set) { free(set); }
char *__strdup(const char *text) { return strdup(text); }
char *__strtok_r(char *text, const char *stops, char **rest) { return strtok_r(text, stops, rest); }
void *dlvsym(void *library, const char *name, const char *version) { return dlsym(library, name); }
int malloc_trim(size_t keep) { return 0; }
