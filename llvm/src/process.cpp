// Settings for a process of our own. No other C++ here depends on the operating system.

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>

using namespace llvm;

#ifdef __unix__
#include <sys/resource.h>
#include <unistd.h>

static void print(const char *Text) { (void)!write(STDERR_FILENO, Text, strlen(Text)); }

// The handler has its own stack, since the usual one may be what has run out.
static void onCrash(void (*Handler)(int)) {
  static char SignalStack[1 << 16];
  stack_t Stack = {SignalStack, 0, sizeof SignalStack};
  sigaltstack(&Stack, nullptr);
  struct sigaction Action = {};
  Action.sa_handler = Handler;
  Action.sa_flags = SA_ONSTACK;
  for (int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    sigaction(Signal, &Action, nullptr);
}

static void limitMemory(size_t Bytes) {
  rlimit Limit;
  if (getrlimit(RLIMIT_DATA, &Limit) == 0 && Limit.rlim_cur > Bytes) {
    Limit.rlim_cur = Bytes;
    setrlimit(RLIMIT_DATA, &Limit);
  }
}
#else
static void print(const char *Text) { std::fputs(Text, stderr); }

static void onCrash(void (*Handler)(int)) {
  for (int Signal : {SIGSEGV, SIGILL, SIGFPE, SIGABRT})
    std::signal(Signal, Handler);
}

static void limitMemory(size_t) {}
#endif

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

static const char *CrashPrefix;

[[noreturn]] static void fail(const char *Cause) {
  for (const char *Text : {CrashPrefix, Cause, "\n"})
    print(Text);
  std::_Exit(1);
}

extern "C" {

// Instructions lie scattered, and with huge pages reaching them is a tenth faster. The heap's start
// is left out, so that a small shader clears no such page.
void shim_use_huge_pages() {
#ifdef __GLIBC__
  constexpr uintptr_t HugePage = 2 << 20, Reserve = 64 * HugePage;
  uintptr_t Start = alignTo(reinterpret_cast<uintptr_t>(sbrk(0)), HugePage) + HugePage;
  mallopt(M_MMAP_THRESHOLD, 16 * HugePage);
  mallopt(M_TRIM_THRESHOLD, 4 * Reserve);
  mallopt(M_TOP_PAD, Reserve);
  void *volatile Growth = malloc(HugePage);
  free(Growth);
  madvise(reinterpret_cast<void *>(Start), Reserve - 2 * HugePage, MADV_HUGEPAGE);
  mallopt(M_TOP_PAD, HugePage);
#endif
}

void shim_exit_on_crash(const char *Prefix, size_t MemoryLimit) {
  bool Installed = CrashPrefix;
  free(const_cast<char *>(CrashPrefix));
  CrashPrefix = strdup(Prefix);
  if (Installed)
    return;

  install_fatal_error_handler([](void *, const char *Reason, bool) { fail(Reason); });
  install_bad_alloc_error_handler([](void *, const char *, bool) { fail("out of memory"); });
  std::set_new_handler([] { fail("out of memory"); });
  onCrash([](int) { fail("LLVM could not process it"); });
  limitMemory(MemoryLimit);
}
}
