// Finds a function's dominators and loops. LLVM's LoopInfo lists each block in every loop around
// it, which is quadratic in a deep nest.

#include "llvm-c/Core.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

struct BlockReport {
  const BasicBlock *Block;
  const BasicBlock *Related[3];
  unsigned Depth;
  bool HeadsEndlessLoop;
};

namespace {

struct Facts {
  BasicBlock *Block;
  // Of the innermost loop. For a header, `Outer` is that of the next one.
  Facts *Header = nullptr, *Outer = nullptr;
  // Leads to the header of the outermost loop that is known so far.
  Facts *Root = nullptr;
  unsigned Depth = 0;
  bool HasExit = false;

  Facts *root() {
    Facts *At = this;
    for (; At->Root; At = At->Root)
      if (At->Root->Root)
        At->Root = At->Root->Root;
    return At;
  }
};

} // namespace

// Visits the reachable blocks in reverse postorder. Says whether a loop has several entries.
extern "C" bool shim_analyze_flow(LLVMValueRef Fn, void (*Visit)(void *, BlockReport), void *State) {
  Function &F = *unwrap<Function>(Fn);
  DominatorTree Dominators(F);
  Dominators.updateDFSNumbers();
  std::vector<Facts> Order;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    Order.push_back({Block});
  DenseMap<BasicBlock *, Facts *> Known(Order.size());
  for (Facts &Each : Order)
    Known[Each.Block] = &Each;

  // Inner loops come first, and each then counts as one block.
  bool IsIrreducible = false;
  for (Facts &Header : reverse(Order)) {
    SmallVector<Facts *> Pending;
    for (BasicBlock *From : predecessors(Header.Block))
      if (Facts *Latch = Known.lookup(From); Latch && Latch >= &Header) {
        if (Dominators.dominates(Header.Block, From))
          Pending.push_back(Latch);
        else
          IsIrreducible = true;
      }
    if (!Pending.empty())
      Header.Header = &Header;
    while (!Pending.empty()) {
      Facts *Inner = Pending.pop_back_val()->root();
      if (Inner == &Header)
        continue;
      Inner->Root = (Inner->Header ? Inner->Outer : Inner->Header) = &Header;
      for (BasicBlock *From : predecessors(Inner->Block))
        if (Facts *Earlier = Known.lookup(From))
          Pending.push_back(Earlier);
    }
  }
  for (Facts &Each : Order)
    for (BasicBlock *Next : successors(Each.Block))
      Each.root()->HasExit |= Known[Next]->root() != Each.root();

  PostDominatorTree PostDominators(F);
  auto Parent = [](DomTreeNode *Node) {
    return Node && Node->getIDom() ? Node->getIDom()->getBlock() : nullptr;
  };
  for (Facts &Each : Order) {
    bool IsHeader = Each.Header == &Each;
    Facts *Around = IsHeader ? Each.Outer : Each.Header;
    Each.Depth = (Around ? Around->Depth : 0) + IsHeader;
    Visit(State, {Each.Block,
                  {Parent(Dominators[Each.Block]), Parent(PostDominators[Each.Block]),
                   Each.Header ? Each.Header->Block : nullptr},
                  Each.Depth,
                  IsHeader && !Each.Outer && !Each.HasExit});
  }
  return IsIrreducible;
}
