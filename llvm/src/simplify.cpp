// Runs LLVM's early-cse, simplifycfg and SROA so that their time is linear in a long function.

#include "llvm-c/Core.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

// Up to this many blocks, the quadratic part of LLVM's passes is too small to matter.
constexpr unsigned MostBlocks = 256;
// simplifycfg takes time for each edge and phi of a block whenever it looks at a neighbour.
constexpr unsigned MostEdgesOrPhis = 32;
constexpr unsigned MostSweeps = 4;

static bool isLong(const Function &F) { return hasNItemsOrMore(F, MostBlocks + 1); }

template <typename Body> static void eachDefinition(LLVMModuleRef M, Body Run) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  Analyses.registerPass([] { return TargetLibraryAnalysis(); });
  Analyses.registerPass([] { return AssumptionAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  for (Function &F : *unwrap(M))
    if (!F.isDeclaration()) {
      Run(F, Analyses);
      Analyses.clear();
    }
}

// At each branch, early-cse visits all uses of the condition. It leaves alone one that comes from
// a call that may read memory, so each condition passes through a call of its own.
static Function *hideConditions(Function &F) {
  Type *Bool = Type::getInt1Ty(F.getContext()), *Number = Type::getInt32Ty(F.getContext());
  Function *Hide = Function::Create(FunctionType::get(Bool, {Bool, Number}, false),
                                    Function::ExternalLinkage, "", F.getParent());
  Hide->setOnlyReadsMemory();
  Hide->setDoesNotThrow();
  Hide->setWillReturn();
  unsigned Count = 0;
  for (BasicBlock &Block : F)
    if (auto *Branch = dyn_cast<BranchInst>(Block.getTerminator()); Branch && Branch->isConditional())
      Branch->setCondition(CallInst::Create(
          Hide, {Branch->getCondition(), ConstantInt::get(Number, Count++)}, "", Branch->getIterator()));
  return Hide;
}

static void showConditions(Function *Hide) {
  for (User *U : make_early_inc_range(Hide->users())) {
    U->replaceAllUsesWith(U->getOperand(0));
    cast<Instruction>(U)->eraseFromParent();
  }
  Hide->eraseFromParent();
}

static bool isCrowded(BasicBlock *Block) {
  return Block->hasNPredecessorsOrMore(MostEdgesOrPhis) || succ_size(Block) >= MostEdgesOrPhis ||
         hasNItemsOrMore(Block->phis(), MostEdgesOrPhis);
}

// The pass sweeps until nothing changes, which may take a sweep for each block. This sweeps a few
// times, and forward, so that inner branches go before outer ones and short blocks move into long.
static void sweep(Function &F, const TargetTransformInfo &Target) {
  removeUnreachableBlocks(F);
  for (unsigned Sweep = 0, Changed = true; std::exchange(Changed, false) && Sweep < MostSweeps; Sweep++) {
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
    FindFunctionBackedges(F, BackEdges);
    SmallPtrSet<const BasicBlock *, 16> AllHeaders(from_range, make_second_range(BackEdges));
    ReversePostOrderTraversal<Function *> Order(&F);
    for (WeakVH &Handle : std::vector<WeakVH>(Order.begin(), Order.end())) {
      auto *Block = cast_or_null<BasicBlock>(Handle);
      if (!Block || isCrowded(Block) || any_of(successors(Block), isCrowded) ||
          any_of(predecessors(Block), isCrowded))
        continue;
      // LLVM searches this list for the block and its successor.
      SmallVector<WeakVH, 2> Headers;
      for (BasicBlock *Near : {Block, Block->getSingleSuccessor()})
        if (AllHeaders.contains(Near))
          Headers.emplace_back(Near);
      Changed |= simplifyCFG(Block, Target, nullptr, {}, Headers);
    }
    if (Changed)
      removeUnreachableBlocks(F);
  }
}

extern "C" {

void shim_share_equal_values(LLVMModuleRef M) {
  eachDefinition(M, [](Function &F, FunctionAnalysisManager &Analyses) {
    Function *Hide = isLong(F) ? hideConditions(F) : nullptr;
    EarlyCSEPass().run(F, Analyses);
    if (Hide)
      showConditions(Hide);
  });
}

void shim_simplify_branches(LLVMModuleRef M) {
  eachDefinition(M, [](Function &F, FunctionAnalysisManager &Analyses) {
    if (isLong(F))
      sweep(F, Analyses.getResult<TargetIRAnalysis>(F));
    else
      SimplifyCFGPass().run(F, Analyses);
  });
}

// This holds for the whole process.
void shim_let_sroa_promote(bool Promotes) {
  if (cl::Option *Skip = cl::getRegisteredOptions().lookup("sroa-skip-mem2reg"))
    static_cast<cl::opt<bool> *>(Skip)->setValue(!Promotes);
}
}
