// Line tables: where an instruction comes from.

#include "llvm-c/Core.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

extern "C" {

// Its twin is `Frame` in lines.rs.
struct Frame {
  LLVMMetadataRef Function, Name, File, FunctionFile;
  unsigned Line, Column, FunctionLine;
};

void shim_each_frame(LLVMValueRef I, void (*Visit)(void *, Frame), void *To) {
  auto NameOf = [](DIFile *File) { return wrap(File ? File->getRawFilename() : nullptr); };
  for (DILocation *At = unwrap<Instruction>(I)->getDebugLoc(); At; At = At->getInlinedAt())
    if (DISubprogram *In = At->getScope()->getSubprogram())
      Visit(To, {wrap(In), wrap(In->getRawName()), NameOf(At->getFile()), NameOf(In->getFile()),
                 At->getLine(), At->getColumn(), In->getLine()});
}

void shim_strip_function_debug_info(LLVMValueRef F) { stripDebugInfo(*unwrap<Function>(F)); }
}
