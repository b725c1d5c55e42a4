// Registers the passes with the host's pass manager, which LLVM's C API cannot do.

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;

// `HostHooks` in passes/src/ir/host.rs.
struct HostHooks {
  const void *(*FindPass)(const char *Name);
  void (*RunPass)(const void *Pass, LLVMModuleRef, void (*Report)(LLVMModuleRef, bool, const char *));
};

static_assert(sizeof(PassPluginLibraryInfo) == 5 * sizeof(void *), "export_plugin! counts on this");

namespace {

const HostHooks *Hooks;

// Scripts for LLVM's DirectX back end nest these in `function(...)`. None erases a definition.
constexpr StringRef FunctionPassNames[] = {"dxil-forward-handle-accesses", "dxil-legalize",
                                           "dxil-resource-access", "dxil-scalarizer"};

const void *findPass(StringRef Name) { return Hooks->FindPass(Name.str().c_str()); }

void report(LLVMModuleRef M, bool IsError, const char *Message) {
  unwrap(M)->getContext().diagnose(DiagnosticInfoGeneric(Message, IsError ? DS_Error : DS_Warning));
}

struct DXILPass : PassInfoMixin<DXILPass> {
  const void *Pass;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    Hooks->RunPass(Pass, wrap(&M), report);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

// Ends every standard pipeline, clang's among them.
struct DXILPipelinePass : PassInfoMixin<DXILPipelinePass> {
  std::shared_ptr<bool> HasJustRun;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    if (!M.getTargetTriple().isDXIL())
      return PreservedAnalyses::all();
    *HasJustRun = true;
    return DXILPass{{}, findPass("dxil-pipeline")}.run(M, Analyses);
  }
  static bool isRequired() { return true; }
};

// Begins every standard pipeline.
struct GuardPass : PassInfoMixin<GuardPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    if (!M.getTargetTriple().isDXIL())
      return PreservedAnalyses::all();
    return DXILPass{{}, findPass("dxil-guard-optimizer")}.run(M, Analyses);
  }
  static bool isRequired() { return true; }
};

// A list of passes has no place where it begins, so this runs before the first pass of any kind.
// No analysis has a result by then.
void correctAttributesFirst(PassInstrumentationCallbacks &Instrumentation) {
  Instrumentation.registerBeforeNonSkippedPassCallback([Done = false](StringRef, Any Unit) mutable {
    const Module **M = any_cast<const Module *>(&Unit);
    if (M && !std::exchange(Done, true) && (*M)->getTargetTriple().isDXIL())
      Hooks->RunPass(findPass("dxil-correct-attributes"), wrap(*M), report);
  });
}

// Our passes work on whole modules. Among function passes, one runs at the module's first function,
// and takes over the passes before it, so that every function has been through them by then.
struct NestedDXILPass : PassInfoMixin<NestedDXILPass> {
  const void *Pass;
  FunctionPassManager Earlier;

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    Module &M = *F.getParent();
    auto Definitions = make_filter_range(M, [](Function &G) { return !G.isDeclaration(); });
    if (&F != &*Definitions.begin())
      return PreservedAnalyses::all();
    for (Function &G : Definitions)
      Earlier.run(G, Analyses);
    for (Function &G : M)
      Analyses.invalidate(G, PreservedAnalyses::none());

    WeakVH Current(&F);
    Hooks->RunPass(Pass, wrap(&M), report);
    if (!Current)
      reportFatalUsageError("a DXIL pass replaced a function: take it out of `function(...)`");
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

void registerPasses(PassBuilder &Builder) {
  using Nested = ArrayRef<PassBuilder::PipelineElement>;
  Builder.registerPipelineParsingCallback([](StringRef Name, ModulePassManager &Passes, Nested Inner) {
    const void *Pass = Inner.empty() ? findPass(Name) : nullptr;
    if (Pass)
      Passes.addPass(DXILPass{{}, Pass});
    return Pass != nullptr;
  });
  Builder.registerPipelineParsingCallback([](StringRef Name, FunctionPassManager &Passes, Nested Inner) {
    const void *Pass = Inner.empty() && is_contained(FunctionPassNames, Name) ? findPass(Name) : nullptr;
    if (Pass)
      Passes.addPass(NestedDXILPass{{}, Pass, std::exchange(Passes, FunctionPassManager())});
    return Pass != nullptr;
  });

  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, auto) { Passes.addPass(GuardPass{}); });
  if (auto *Instrumentation = Builder.getPassInstrumentationCallbacks())
    correctAttributesFirst(*Instrumentation);

  auto HasJustRun = std::make_shared<bool>(false);
  Builder.registerOptimizerLastEPCallback([=](ModulePassManager &Passes, auto, auto) {
    Passes.addPass(DXILPipelinePass{{}, HasJustRun});
  });
  // The `globaldce` that follows would delete the resources' globals, which only metadata names.
  if (auto *Instrumentation = Builder.getPassInstrumentationCallbacks())
    Instrumentation->registerShouldRunOptionalPassCallback([=](StringRef Name, Any) {
      return Name != GlobalDCEPass::name() || !std::exchange(*HasJustRun, false);
    });
}

} // namespace

extern "C" PassPluginLibraryInfo dxil_plugin_info(const HostHooks *FromRust) {
  Hooks = FromRust;
  return {LLVM_PLUGIN_API_VERSION, "dxil-opt", DXIL_OPT_VERSION, registerPasses};
}
