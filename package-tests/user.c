// Uses each function of the C library, on the files of `write_inputs`. It is C and C++ alike.
// With BESIDE_LLVM, the program has an LLVM of its own too.

#include <assert.h>
#include <dxil_opt.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef BESIDE_LLVM
#include <llvm-c/Core.h>
#include <llvm-c/Support.h>
#endif

typedef struct {
  char *bytes;
  size_t size;
} File;

static const char *const arguments[] = {"-T", "cs_6_0", "-E", "count", "-Fc", "listing", "--time-passes"};

static File read_file(const char *name) {
  FILE *stream = fopen(name, "rb");
  assert(stream);
  File file = {(char *)calloc(1 << 20, 1), 0};
  file.size = fread(file.bytes, 1, 1 << 20, stream);
  fclose(stream);
  return file;
}

static void expect_file(const char *name, const void *bytes, size_t size) {
  File file = read_file(name);
  assert(size == file.size && memcmp(bytes, file.bytes, size + 1) == 0);
  free(file.bytes);
}

static void expect_output(DxilOptResult *result, const char *name) {
  fputs(dxil_opt_result_messages(result), stderr);
  assert(dxil_opt_result_succeeded(result));
  size_t size;
  const void *bytes = dxil_opt_result_bytes(result, &size);
  expect_file(name, bytes, size);
  dxil_opt_result_free(result);
}

static void expect_error(DxilOptResult *result, const char *words) {
  assert(!dxil_opt_result_succeeded(result) && !dxil_opt_result_bytes(result, NULL));
  assert(dxil_opt_result_diagnostic(result, 0)->is_error && strstr(dxil_opt_result_messages(result), words));
  dxil_opt_result_free(result);
}

static void *compile(void *compiler) {
  File source = read_file("shader.hlsl");
  expect_output(dxil_opt_compile((DxilOptCompiler *)compiler, "a.hlsl", source.bytes, source.size, arguments, 4),
                "shader.dxil");
  free(source.bytes);
  return NULL;
}

// The threads' stacks are far too small for LLVM, as those of a job system may be.
static void check_threads(DxilOptCompiler *compiler) {
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 64 << 10);
  pthread_t threads[8];
  for (int index = 0; index < 8; index++)
    assert(pthread_create(&threads[index], &small, compile, compiler) == 0);
  for (int index = 0; index < 8; index++)
    pthread_join(threads[index], NULL);
}

static void check_diagnostics(DxilOptCompiler *compiler) {
  DxilOptResult *result = dxil_opt_compile_file(compiler, "bad.hlsl", arguments, 4);
  const DxilOptDiagnostic *first = dxil_opt_result_diagnostic(result, 0);
  assert(strcmp(first->file, "bad.hlsl") == 0 && first->line == 2 && first->column == 3);
  assert(strstr(first->message, "missing") && strstr(first->text, "missing();"));
  assert(!dxil_opt_result_diagnostic(result, 9));
  expect_error(result, "bad.hlsl:2:3");
}

static void check_further_outputs(DxilOptCompiler *compiler) {
  DxilOptResult *result = dxil_opt_compile_file(compiler, "shader.hlsl", arguments, 7);
  const DxilOptFile *listing = dxil_opt_result_file(result, 0);
  assert(strcmp(listing->name, "listing") == 0 && !dxil_opt_result_file(result, 1));
  expect_file("shader.txt", listing->bytes, listing->size);
  assert(strstr(dxil_opt_result_log(result), "timing report") && !dxil_opt_result_kernel(result));
  dxil_opt_result_free(result);

  const char *for_kernel[] = {"-Tcs_6_6", "--threads=8,4"};
  result = dxil_opt_compile_file(compiler, "kernel.cl", for_kernel, 2);
  assert(dxil_opt_result_kernel(result)->threads[1] == 4 && !dxil_opt_result_parameter(result, 4));
  const DxilOptParameter *a = dxil_opt_result_parameter(result, 1), *y = dxil_opt_result_parameter(result, 3);
  assert(strcmp(a->name, "a") == 0 && a->place == DXIL_OPT_PLACE_VALUE && a->location == 4 && a->size == 4);
  assert(y->place == DXIL_OPT_PLACE_BUFFER && y->location == 1);
  dxil_opt_result_free(result);
}

static void check_containers(DxilOptCompiler *compiler) {
  File file = read_file("shader.dxil");
  bool is_signed = false;
  dxil_opt_result_free(dxil_opt_verify(compiler, file.bytes, file.size, &is_signed));
  assert(is_signed);
  expect_output(dxil_opt_reflect(compiler, file.bytes, file.size), "shader.json");
  file.bytes[4] ^= 1;
  expect_error(dxil_opt_verify(compiler, file.bytes, file.size, NULL), "digest is wrong");
  expect_output(dxil_opt_sign(compiler, file.bytes, file.size), "shader.dxil");
  free(file.bytes);
}

static void check_misuse(void) {
  const char *with_null[] = {"-S", NULL};
  expect_error(dxil_opt_compile(NULL, NULL, "", 0, NULL, 0), "`name` is null");
  expect_error(dxil_opt_compile(NULL, "a.ll", NULL, 1, NULL, 0), "`source` is null");
  expect_error(dxil_opt_compile(NULL, "a.ll", "", (size_t)-1, NULL, 0), "cannot have a length");
  expect_error(dxil_opt_compile_file(NULL, "square.ll", with_null, 2), "`arguments[1]` is null");
  DxilOptCompiler *compiler = dxil_opt_compiler_in_child_process(NULL, 1);
  expect_error(dxil_opt_compile_file(compiler, "square.ll", NULL, 0), "`command` is null");
  dxil_opt_compiler_free(compiler);
  assert(!dxil_opt_result_succeeded(NULL) && !dxil_opt_result_diagnostic(NULL, 0));
  dxil_opt_result_free(NULL);
  dxil_opt_compiler_free(NULL);
}

// The argument is the child's command.
int main(int count, char **words) {
  assert(count == 2);
  if (strcmp(words[1], "--serve") == 0)
    return dxil_opt_serve();
#ifdef BESIDE_LLVM
  // The library sets this option too, and an LLVM that both shared would have it twice.
  const char *options[] = {"user", "-disable-auto-upgrade-debug-info"};
  LLVMParseCommandLineOptions(2, options, "");
  LLVMContextRef context = LLVMContextCreate();
#endif

  DxilOptCompiler *child = dxil_opt_compiler_in_child_process((const char *const *)&words[1], 1);
  check_threads(NULL);
  check_diagnostics(NULL);
  check_further_outputs(NULL);
  check_containers(NULL);
  check_misuse();
  const char *crash = "-passes=trigger-crash-module";
  expect_error(dxil_opt_compile_file(child, "square.ll", &crash, 1), "LLVM could not process it");
  compile(child);
  dxil_opt_compiler_free(child);

#ifdef BESIDE_LLVM
  assert(LLVMGetIntTypeWidth(LLVMInt32TypeInContext(context)) == 32);
  LLVMContextDispose(context);
#endif
  puts(dxil_opt_version());
  return 0;
}
