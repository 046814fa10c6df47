// Mock: a process cannot have more than 100 threads. That is what `ulimit -u 100` does, but not for root.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument) {
  struct stat tasks;
  // This folder has a link for each thread, and two more.
  if (stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink - 2 >= 100) return EAGAIN;
  return ((__typeof__(pthread_create) *) dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes, start, argument);
}
