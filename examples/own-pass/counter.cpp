// A pass for LLVM's `opt` that makes any shader count its threads. Each adds one to the first word of
//
//   RWByteAddressBuffer Counter : register(u0, space1000);
//
// docs/own-passes.md says how to build and run it.

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsDirectX.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

namespace {

constexpr unsigned Register = 0, Space = 1000;

void countThreads(Function &Entry, Constant *Name) {
  IRBuilder<> B(&*Entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Type *Buffer = TargetExtType::get(B.getContext(), "dx.RawBuffer", {B.getInt8Ty()}, {/*writable*/ 1, /*ordered*/ 0});
  Value *Zero = B.getInt32(0), *One = B.getInt32(1);
  Value *Handle = B.CreateIntrinsic(Buffer, Intrinsic::dx_resource_handlefrombinding,
                                    {B.getInt32(Space), B.getInt32(Register), /*count*/ One, /*index*/ Zero, Name});
  Value *Word = B.CreateIntrinsic(B.getPtrTy(), Intrinsic::dx_resource_getpointer, {Handle, Zero});
  B.CreateAtomicRMW(AtomicRMWInst::Add, Word, One, Align(4), AtomicOrdering::Monotonic);
}

// A root signature must bind every resource. The new parameter comes last, so the others keep their numbers.
MDNode *withCounter(MDNode &Root) {
  LLVMContext &C = Root.getContext();
  auto Word = [&](unsigned N) { return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(C), N)); };
  SmallVector<Metadata *> Elements(cast<MDNode>(Root.getOperand(1))->operands());
  constexpr unsigned AllStages = 0, DataIsVolatile = 2;
  Elements.push_back(
      MDNode::get(C, {MDString::get(C, "RootUAV"), Word(AllStages), Word(Register), Word(Space), Word(DataIsVolatile)}));
  return MDNode::get(C, {Root.getOperand(0), MDNode::get(C, Elements), Root.getOperand(2)});
}

struct Counter : PassInfoMixin<Counter> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    NamedMDNode *Entries = M.getNamedMetadata("dx.entryPoints");
    if (!Entries) {
      M.getContext().emitError("`counter` takes what `dxil-opt -S` prints, which has `!dx.entryPoints`");
      return PreservedAnalyses::all();
    }
    Constant *Name = IRBuilder<>(M.getContext()).CreateGlobalString("Counter", "counter.name", 0, &M);
    // A library's first record names no function.
    for (MDNode *Record : Entries->operands())
      if (auto *Entry = mdconst::dyn_extract_or_null<Function>(Record->getOperand(0)))
        countThreads(*Entry, Name);
    if (NamedMDNode *Roots = M.getNamedMetadata("dx.rootsignatures"))
      for (unsigned I = 0; I < Roots->getNumOperands(); ++I)
        Roots->setOperand(I, withCounter(*Roots->getOperand(I)));
    return PreservedAnalyses::none();
  }
};

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "counter", "1", [](PassBuilder &Builder) {
            Builder.registerPipelineParsingCallback(
                [](StringRef Name, ModulePassManager &Passes, ArrayRef<PassBuilder::PipelineElement>) {
                  if (Name == "counter")
                    Passes.addPass(Counter());
                  return Name == "counter";
                });
          }};
}
