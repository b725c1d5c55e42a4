// Unrolls by peeling. LLVM's unroller repairs its analyses of the whole function after each loop,
// which is quadratic in the number of loops.
//
// The loop itself stays behind its copies until folding removes it. So a wrong count of its rounds
// could only cost space.

#include "llvm-c/Core.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

// The most instructions that a loop may become, which is LLVM's limit too, and all loops together.
constexpr size_t MostForOne = 16 << 10, MostForAll = 1 << 20;

using Constants = SmallDenseMap<Value *, Constant *>;

// `Known` has the header's phis in one round. Gives null for a value that is no constant then.
static Constant *evaluate(Value *V, const Loop &L, Constants &Known, unsigned Depth = 16) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I))
    return dyn_cast<Constant>(V);
  if (Known.contains(I) || isa<PHINode>(I) || !Depth)
    return Known.lookup(I);
  SmallVector<Value *> Operands(I->operands());
  for (Value *&Operand : Operands)
    if (Constant *Folded = evaluate(Operand, L, Known, Depth - 1))
      Operand = Folded;
  Value *Simple = simplifyInstructionWithOperands(I, Operands, I->getDataLayout());
  return Known[I] = dyn_cast_or_null<Constant>(Simple);
}

// How often the header runs at most; 0 if that is not known, or is more than `Most`.
static size_t countRounds(const Loop &L, const DominatorTree &Tree, size_t Most) {
  BasicBlock *From = L.getLoopPredecessor(), *Latch = L.getLoopLatch();
  if (!From || !Latch)
    return 0;
  SmallVector<BranchInst *> Tests;
  for (BasicBlock *Block : L.blocks())
    if (auto *Branch = dyn_cast<BranchInst>(Block->getTerminator()))
      if (L.isLoopExiting(Block) && Tree.dominates(Block, Latch))
        Tests.push_back(Branch);
  Constants Known;
  for (size_t Round = 1; Round <= Most; Round++, From = Latch) {
    Constants Next;
    for (PHINode &Phi : L.getHeader()->phis())
      Next[&Phi] = evaluate(Phi.getIncomingValueForBlock(From), L, Known);
    Known = std::move(Next);
    bool HasConstantTest = false;
    for (BranchInst *Test : Tests)
      if (auto *Holds = dyn_cast_or_null<ConstantInt>(evaluate(Test->getCondition(), L, Known))) {
        if (!L.contains(Test->getSuccessor(Holds->isZero())))
          return Round;
        HasConstantTest = true;
      }
    if (!HasConstantTest && none_of(L.getHeader()->phis(), [&](auto &Phi) { return Known[&Phi]; }))
      break;
  }
  return 0;
}

// The loop's values leave it only through phis.
static void peelOnce(const Loop &L) {
  BasicBlock *Header = L.getHeader();
  SmallVector<BasicBlock *> Entering, Copies;
  for (BasicBlock *From : predecessors(Header))
    if (!L.contains(From))
      Entering.push_back(From);
  ValueToValueMapTy Copied;
  for (BasicBlock *Block : L.blocks()) {
    Copies.push_back(CloneBasicBlock(Block, Copied));
    Copies.back()->insertInto(Header->getParent(), Header);
    Copied[Block] = Copies.back();
  }
  remapInstructionsInBlocks(Copies, Copied);

  // A copy goes wherever the original does, but for the blocks that were copied too.
  BasicBlock *First = Copies.front();
  for (auto [Block, Copy] : zip(L.blocks(), Copies))
    for (BasicBlock *Next : successors(Block)) {
      if (Next != Header && L.contains(Next))
        continue;
      for (PHINode &Phi : Next->phis()) {
        Value *Brought = Phi.getIncomingValueForBlock(Block), *Own = Copied.lookup(Brought);
        Phi.addIncoming(Own ? Own : Brought, Copy);
      }
      if (Next == Header) {
        First->removePredecessor(Copy, /*KeepOneInputPHIs=*/true);
        Copy->getTerminator()->replaceSuccessorWith(First, Header);
        Copy->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
      }
    }
  for (BasicBlock *From : Entering) {
    Header->removePredecessor(From, /*KeepOneInputPHIs=*/true);
    From->getTerminator()->replaceSuccessorWith(Header, First);
  }
}

// 0 for a loop that cannot be copied.
static size_t sizeOf(const Loop &L) {
  size_t Size = 0;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (++Size > MostForOne || I.getType()->isTokenTy())
        return 0;
  return L.isSafeToClone() ? Size : 0;
}

// Peels all the rounds off the innermost loops that ask to be unrolled and have a known count.
// Says whether there was one.
extern "C" bool shim_peel_marked_loops(LLVMValueRef Fn) {
  Function &F = *unwrap<Function>(Fn);
  DominatorTree Tree(F);
  LoopInfo Loops(Tree);
  SmallVector<std::pair<Loop *, size_t>> Chosen;
  SmallPtrSet<Loop *, 8> Waiting;
  size_t Total = F.getInstructionCount();
  SmallVector<Loop *, 4> Preorder = Loops.getLoopsInPreorder();
  for (Loop *L : reverse(Preorder)) {
    bool IsWanted = !Waiting.contains(L) && hasUnrollTransformation(L) == TM_ForcedByUser;
    size_t Size = IsWanted && Total < MostForAll ? sizeOf(*L) : 0;
    size_t Rounds = Size ? countRounds(*L, Tree, MostForOne / Size) : 0;
    if (Rounds)
      Chosen.emplace_back(L, Rounds);
    if (Rounds || Waiting.contains(L))
      Waiting.insert(L->getParentLoop());
    Total += Rounds * Size;
  }
  for (auto [L, Rounds] : Chosen)
    formLCSSARecursively(*L, Tree, &Loops, nullptr);
  for (auto [L, Rounds] : Chosen)
    while (Rounds--)
      peelOnce(*L);
  return !Chosen.empty();
}
