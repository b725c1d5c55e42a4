// Symbols: linking them from a library, their names in the source, and their metadata.

#include "llvm-c/Core.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

#include <cstring>

using namespace llvm;

extern "C" {

// Only the bodies that are needed are read.
bool shim_link_needed(LLVMModuleRef Ref, const char *Bytes, size_t Size, const char *Prefix) {
  Module &M = *unwrap(Ref);
  auto Library = expectedToOptional(getLazyBitcodeModule({{Bytes, Size}, ""}, M.getContext()));
  if (!Library || errorToBool((*Library)->materializeMetadata()))
    return false;
  Module &From = **Library;
  From.setDataLayout(M.getDataLayout());
  From.setTargetTriple(M.getTargetTriple());
  for (NamedMDNode &Node : make_early_inc_range(From.named_metadata()))
    Node.eraseFromParent();
  for (Function &F : From)
    if (!F.isDeclaration())
      F.setName(Prefix + F.getName().str());
  if (Linker::linkModules(M, std::move(*Library), Linker::LinkOnlyNeeded))
    return false;
  for (Function &F : M)
    if (!F.isDeclaration() && F.getName().starts_with(Prefix))
      F.setLinkage(GlobalValue::InternalLinkage);
  return true;
}

char *shim_source_name(const char *Symbol) {
  ItaniumPartialDemangler Demangler;
  if (strncmp(Symbol, "_Z", 2) == 0 && !Demangler.partialDemangle(Symbol))
    if (char *Name = Demangler.getFunctionName(nullptr, nullptr))
      return Name;
  return strdup(demangle(Symbol).c_str());
}

void shim_clear_struct_name(LLVMTypeRef T) { unwrap<StructType>(T)->setName(""); }

LLVMMetadataRef shim_function_attachment(LLVMValueRef F, unsigned Kind) {
  return wrap(unwrap<Function>(F)->getMetadata(Kind));
}
}
