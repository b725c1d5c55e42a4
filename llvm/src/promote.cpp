// Turns plain allocas into values. LLVM's mem2reg visits all the blocks below an alloca's stores,
// which is quadratic in a long function. SSAUpdater visits only those in which the value lives.

#include "llvm-c/Core.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

using BlockSet = SmallPtrSet<BasicBlock *, 16>;

// A block before all accesses to which no store can lead, so no search need go past it.
static BasicBlock *findStart(AllocaInst *Alloca, const DominatorTree &Dominators,
                             const BlockSet &InCycles) {
  BasicBlock *Start = nullptr;
  for (User *Access : Alloca->users()) {
    BasicBlock *Block = cast<Instruction>(Access)->getParent();
    if (!Start || !Dominators.dominates(Start, Block))
      Start = Start ? Dominators.findNearestCommonDominator(Start, Block) : Block;
  }
  return Start && !InCycles.contains(Start) ? Start : Alloca->getParent();
}

static void promote(AllocaInst *Alloca, BasicBlock *Start, const DominatorTree &Dominators) {
  MapVector<BasicBlock *, SmallVector<Instruction *, 4>> Accesses;
  for (User *U : Alloca->users())
    Accesses[cast<Instruction>(U)->getParent()].push_back(cast<Instruction>(U));

  // What is loaded may itself be a load that is yet to be replaced.
  SmallVector<std::pair<Instruction *, WeakTrackingVH>> Loads;
  SmallVector<std::pair<BasicBlock *, Value *>> Stored;
  Value *Uninitialized = UndefValue::get(Alloca->getAllocatedType());
  for (auto &[Block, List] : Accesses) {
    sort(List, [](Instruction *A, Instruction *B) { return A->comesBefore(B); });
    Value *Held = Block == Start ? Uninitialized : nullptr;
    for (Instruction *Access : List)
      if (isa<StoreInst>(Access))
        Held = Access->getOperand(0);
      else
        Loads.emplace_back(Access, Held);
    if (Held)
      Stored.emplace_back(Block, Held);
  }

  SSAUpdater Updater;
  Updater.Initialize(Alloca->getAllocatedType(), Alloca->getName());
  Updater.AddAvailableValue(Start, Uninitialized);
  for (auto [Block, Held] : Stored)
    Updater.AddAvailableValue(Block, Held);
  for (auto &[Load, Held] : Loads) {
    BasicBlock *Block = Load->getParent();
    if (!Held && Stored.size() == 1 && Dominators.properlyDominates(Stored[0].first, Block))
      Held = Stored[0].second;
    else if (!Held)
      Held = Updater.GetValueInMiddleOfBlock(Block);
  }

  for (auto &[Load, Held] : Loads)
    Load->replaceAllUsesWith(Held);
  for (User *Access : make_early_inc_range(Alloca->users()))
    cast<Instruction>(Access)->eraseFromParent();
  Alloca->eraseFromParent();
}

// The function has no unreachable block.
extern "C" void shim_promote_allocas(LLVMValueRef Fn) {
  Function &F = *unwrap<Function>(Fn);
  SmallVector<AllocaInst *> Allocas;
  for (Instruction &I : F.getEntryBlock()) {
    auto *Alloca = dyn_cast<AllocaInst>(&I);
    auto IsWhole = [&](User *U) {
      return isa<LoadInst, StoreInst>(U) && getLoadStoreType(U) == Alloca->getAllocatedType();
    };
    if (Alloca && all_of(Alloca->users(), IsWhole) && isAllocaPromotable(Alloca))
      Allocas.push_back(Alloca);
  }
  if (Allocas.empty())
    return;
  DominatorTree Dominators(F);
  BlockSet InCycles;
  for (auto Component = scc_begin(&F); !Component.isAtEnd(); ++Component)
    if (Component.hasCycle())
      InCycles.insert_range(*Component);
  for (AllocaInst *Alloca : Allocas)
    promote(Alloca, findStart(Alloca, Dominators, InCycles), Dominators);
}
