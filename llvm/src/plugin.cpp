// Registers the passes with the host's pass manager, which LLVM's C API cannot do.

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;

// `Hooks` in plugin.rs.
struct HostHooks {
  const char *Name, *Version, *BeforeAnyPass, *AtPipelineStart, *AtPipelineEnd;
  bool (*Serves)(const char *Triple);
  bool (*HasPass)(const char *Name);
  bool (*MayNest)(const char *Name);
  void (*Run)(const char *Name, LLVMModuleRef, void (*Report)(LLVMModuleRef, bool, const char *));
};

static_assert(sizeof(PassPluginLibraryInfo) == 5 * sizeof(void *), "`Info` in plugin.rs has this size");

namespace {

const HostHooks *Hooks;

bool isServed(const Module &M) { return Hooks->Serves(M.getTargetTriple().str().c_str()); }

void report(LLVMModuleRef M, bool IsError, const char *Message) {
  unwrap(M)->getContext().diagnose(DiagnosticInfoGeneric(Message, IsError ? DS_Error : DS_Warning));
}

struct PluginPass : PassInfoMixin<PluginPass> {
  std::string Name;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    Hooks->Run(Name.c_str(), wrap(&M), report);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

// Begins or ends a standard pipeline, clang's among them.
struct PipelineEdgePass : PassInfoMixin<PipelineEdgePass> {
  const char *Name;
  std::shared_ptr<bool> HasJustRun = std::make_shared<bool>(false);

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    if (!isServed(M))
      return PreservedAnalyses::all();
    *HasJustRun = true;
    return PluginPass{{}, Name}.run(M, Analyses);
  }
  static bool isRequired() { return true; }
};

// A list of passes has no place where it begins, so this runs before the first pass of any kind.
// No analysis has a result by then.
void runBeforeAnyPass(PassInstrumentationCallbacks &Instrumentation) {
  Instrumentation.registerBeforeNonSkippedPassCallback([Done = false](StringRef, Any Unit) mutable {
    const Module **M = any_cast<const Module *>(&Unit);
    if (M && !std::exchange(Done, true) && isServed(**M))
      Hooks->Run(Hooks->BeforeAnyPass, wrap(*M), report);
  });
}

// A plugin's passes work on whole modules. Among function passes, one runs at the module's first function,
// and takes over the passes before it, so that every function has been through them by then.
struct NestedPass : PassInfoMixin<NestedPass> {
  std::string Name;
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
    Hooks->Run(Name.c_str(), wrap(&M), report);
    if (!Current)
      reportFatalUsageError("a plugin's pass replaced a function: take it out of `function(...)`");
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

void registerPasses(PassBuilder &Builder) {
  using Nested = ArrayRef<PassBuilder::PipelineElement>;
  Builder.registerPipelineParsingCallback([](StringRef Name, ModulePassManager &Passes, Nested Inner) {
    bool IsOurs = Inner.empty() && Hooks->HasPass(Name.str().c_str());
    if (IsOurs)
      Passes.addPass(PluginPass{{}, Name.str()});
    return IsOurs;
  });
  Builder.registerPipelineParsingCallback([](StringRef Name, FunctionPassManager &Passes, Nested Inner) {
    bool IsOurs = Inner.empty() && Hooks->MayNest(Name.str().c_str());
    if (IsOurs)
      Passes.addPass(NestedPass{{}, Name.str(), std::exchange(Passes, FunctionPassManager())});
    return IsOurs;
  });

  PipelineEdgePass Start{{}, Hooks->AtPipelineStart}, End{{}, Hooks->AtPipelineEnd};
  Builder.registerPipelineStartEPCallback(
      [=](ModulePassManager &Passes, auto) { Passes.addPass(PipelineEdgePass(Start)); });
  Builder.registerOptimizerLastEPCallback(
      [=](ModulePassManager &Passes, auto, auto) { Passes.addPass(PipelineEdgePass(End)); });
  if (auto *Instrumentation = Builder.getPassInstrumentationCallbacks()) {
    runBeforeAnyPass(*Instrumentation);
    // The `globaldce` after the last pass would delete the globals that only its metadata names.
    Instrumentation->registerShouldRunOptionalPassCallback([=](StringRef Name, Any) {
      return Name != GlobalDCEPass::name() || !std::exchange(*End.HasJustRun, false);
    });
  }
}

} // namespace

extern "C" PassPluginLibraryInfo shim_plugin_info(const HostHooks *FromRust) {
  Hooks = FromRust;
  return {LLVM_PLUGIN_API_VERSION, Hooks->Name, Hooks->Version, registerPasses};
}
