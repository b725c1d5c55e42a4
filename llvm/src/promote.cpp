// Turns plain allocas into values. For each alloca, LLVM's mem2reg visits all the blocks below its
// stores, and SSAUpdater all those in which it lives. Both are quadratic in a long function. Here
// an alloca costs only as much as its accesses and its phis.
//
// The phis themselves are quadratic where many locals live across many joins, as in an interpreter.
// So they have a budget, past which numbers stay in memory.

#include "llvm-c/Core.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace {

// In operands of phis: what a function may have for each instruction, and what an alloca may add for
// each access once that is spent.
constexpr int64_t OperandsPerInstruction = 8, OperandsPerAccess = 16;

using Node = const DomTreeNode *;

bool dominates(Node Upper, Node Lower) {
  return Upper->getDFSNumIn() <= Lower->getDFSNumIn() &&
         Lower->getDFSNumOut() <= Upper->getDFSNumOut();
}

// The dominance frontiers of all blocks. As lists they could take quadratic space.
//
// An edge puts its target into the frontiers of its source and of that block's dominators, up to
// some level of the tree. With the edges sorted by their sources in preorder, a frontier is made of
// those in one range whose level is small enough. A tree of minima finds them.
class Frontiers {
  struct Edge {
    unsigned Source, Level;
    Node Target;
  };
  static constexpr unsigned Never = ~0u;
  std::vector<Edge> Edges;
  std::vector<unsigned> Least;
  SmallVector<size_t> Taken;

  void setLevel(size_t Index, unsigned Level) {
    size_t At = Edges.size() + Index;
    for (Least[At] = Level; At /= 2;)
      Least[At] = std::min(Least[2 * At], Least[2 * At + 1]);
  }

  void takeBelow(size_t At, unsigned Level, SmallVectorImpl<Node> &Found) {
    if (Least[At] > Level)
      return;
    if (At < Edges.size()) {
      takeBelow(2 * At, Level, Found);
      return takeBelow(2 * At + 1, Level, Found);
    }
    Taken.push_back(At - Edges.size());
    Found.push_back(Edges[Taken.back()].Target);
    setLevel(Taken.back(), Never);
  }

public:
  Frontiers(const DominatorTree &Tree, ArrayRef<Node> Preorder) {
    SmallVector<Node> Path;
    DenseMap<Node, Node> LastSource;
    for (Node Source : Preorder) {
      Path.resize(Source->getLevel());
      Path.push_back(Source);
      for (BasicBlock *Next : successors(Source->getBlock())) {
        Node Target = Tree[Next], Earlier = std::exchange(LastSource[Target], Source);
        // The blocks that dominate an earlier source too have the target from that edge.
        auto IsShared = [&](Node Upper) { return dominates(Upper, Earlier); };
        unsigned Level =
            Earlier ? partition_point(Path, IsShared) - Path.begin() : Target->getLevel();
        if (Level <= Source->getLevel())
          Edges.push_back({Source->getDFSNumIn(), Level, Target});
      }
    }
    Least.assign(2 * Edges.size(), Never);
    for (size_t Index = 0; Index < Edges.size(); Index++)
      setLevel(Index, Edges[Index].Level);
  }

  // Appends a block's frontier, but for what the same edge has given since `restore`.
  void take(Node Block, SmallVectorImpl<Node> &Found) {
    auto Leaf = [&](unsigned Number) {
      auto IsBefore = [&](const Edge &E) { return E.Source < Number; };
      return Edges.size() + (partition_point(Edges, IsBefore) - Edges.begin());
    };
    size_t Begin = Leaf(Block->getDFSNumIn()), End = Leaf(Block->getDFSNumOut());
    for (; Begin < End; Begin /= 2, End /= 2) {
      if (Begin % 2)
        takeBelow(Begin++, Block->getLevel(), Found);
      if (End % 2)
        takeBelow(--End, Block->getLevel(), Found);
    }
  }

  void restore() {
    for (size_t Index : Taken)
      setLevel(Index, Edges[Index].Level);
    Taken.clear();
  }
};

// One alloca's way into registers, inside the blocks that `Start` dominates.
class Promotion {
  // A block that stores to the alloca, or in which different values meet.
  struct Mark {
    Node Block;
    StoreInst *LastStore = nullptr;
    bool IsJoin = false, IsNeeded = false;
    PHINode *Phi = nullptr;
  };
  // What gives a value: a store, or else the phi of a join, or else what comes before `Start`.
  struct Source {
    StoreInst *Store = nullptr;
    Mark *Join = nullptr;
  };

  const DominatorTree &Tree;
  Node Start;
  int64_t Allowance;
  SmallVector<Mark, 8> Marks;
  // From each of these numbers in the tree on, the nearest dominator that has a mark.
  SmallVector<std::pair<unsigned, Mark *>, 16> Nearest;
  SmallVector<std::pair<Instruction *, Source>, 8> Loads;
  SmallVector<Mark *, 8> Needed;

  void markJoins(Frontiers &All) {
    SmallDenseMap<Node, size_t, 16> Indices;
    for (size_t Index = 0; Index < Marks.size(); Index++)
      Indices[Marks[Index].Block] = Index;
    SmallVector<Node> Found;
    for (size_t Index = 0; Index < Marks.size() && !isTooCostly(); Index++, Found.clear()) {
      if (Marks[Index].Block != Start)
        All.take(Marks[Index].Block, Found);
      Cost += Found.size();
      for (Node Join : Found)
        if (Join != Start && dominates(Start, Join)) {
          auto [Known, IsNew] = Indices.try_emplace(Join, Marks.size());
          if (IsNew)
            Marks.push_back({Join});
          Marks[Known->second].IsJoin = true;
        }
    }
    All.restore();
  }

  void indexMarks() {
    sort(Marks, [](auto &A, auto &B) { return A.Block->getDFSNumIn() < B.Block->getDFSNumIn(); });
    SmallVector<Mark *> Open = {nullptr};
    auto CloseBefore = [&](unsigned Number) {
      while (Open.back() && Open.back()->Block->getDFSNumOut() < Number) {
        unsigned End = Open.pop_back_val()->Block->getDFSNumOut();
        Nearest.emplace_back(End, Open.back());
      }
    };
    Nearest.emplace_back(0, nullptr);
    for (Mark &M : Marks) {
      CloseBefore(M.Block->getDFSNumIn());
      Open.push_back(&M);
      Nearest.emplace_back(M.Block->getDFSNumIn(), &M);
    }
    CloseBefore(~0u);
  }

  Mark *nearest(Node Block) const {
    auto IsBefore = [&](auto &Row) { return Row.first <= Block->getDFSNumIn(); };
    return std::prev(partition_point(Nearest, IsBefore))->second;
  }

  Source atEnd(Node Block) const {
    Mark *M = nearest(Block);
    return M && M->LastStore ? Source{M->LastStore} : Source{nullptr, M};
  }

  Source atStart(Node Block) const {
    Mark *M = nearest(Block);
    if (M && M->Block == Block && M->IsJoin)
      return {nullptr, M};
    return Block == Start ? Source{} : atEnd(Block->getIDom());
  }

  void need(Source From) {
    ReadsEarlierValue |= !From.Store && !From.Join;
    if (From.Join && !std::exchange(From.Join->IsNeeded, true))
      Needed.push_back(From.Join);
  }

public:
  // Whether a load may see what the alloca held before `Start`.
  bool ReadsEarlierValue = false;
  // The edges that were looked at.
  int64_t Cost = 0;

  // The accesses of each block are together and in order.
  Promotion(const DominatorTree &Tree, Frontiers &All, Node Start, ArrayRef<Instruction *> Accesses,
            int64_t Allowance)
      : Tree(Tree), Start(Start), Allowance(Allowance) {
    for (Instruction *Access : Accesses) {
      bool IsMarked = !Marks.empty() && Marks.back().Block->getBlock() == Access->getParent();
      auto *Store = dyn_cast<StoreInst>(Access);
      if (!Store)
        Loads.emplace_back(Access, Source{IsMarked ? Marks.back().LastStore : nullptr});
      else if (IsMarked)
        Marks.back().LastStore = Store;
      else
        Marks.push_back({Tree[Store->getParent()], Store});
    }
    markJoins(All);
    indexMarks();
    for (auto &[Load, From] : Loads)
      if (!From.Store)
        need(From = atStart(Tree[Load->getParent()]));
    for (size_t Index = 0; Index < Needed.size(); Index++)
      for (BasicBlock *From : predecessors(Needed[Index]->Block->getBlock())) {
        if (++Cost > Allowance)
          return;
        need(atEnd(Tree[From]));
      }
  }

  // Then the plan is not whole.
  bool isTooCostly() const { return Cost > Allowance; }

  void replaceLoads(AllocaInst *Alloca) {
    Type *Ty = Alloca->getAllocatedType();
    // A stored value may be a load that is replaced meanwhile, so it is looked up late.
    auto ValueOf = [&](Source From) -> Value * {
      if (From.Store)
        return From.Store->getValueOperand();
      return From.Join ? static_cast<Value *>(From.Join->Phi) : UndefValue::get(Ty);
    };
    for (Mark *Join : Needed) {
      BasicBlock *Block = Join->Block->getBlock();
      Join->Phi = PHINode::Create(Ty, pred_size(Block), Alloca->getName(), Block->begin());
    }
    for (Mark *Join : Needed)
      for (BasicBlock *From : predecessors(Join->Phi->getParent()))
        Join->Phi->addIncoming(ValueOf(atEnd(Tree[From])), From);
    for (auto [Load, From] : Loads)
      Load->replaceAllUsesWith(ValueOf(From));
    for (Mark *Join : reverse(Needed))
      if (Value *Only = Join->Phi->hasConstantValue()) {
        Join->Phi->replaceAllUsesWith(Only);
        Join->Phi->eraseFromParent();
      }
  }
};

bool isPlain(AllocaInst *Alloca) {
  auto IsWhole = [&](User *U) {
    return isa<LoadInst, StoreInst>(U) && getLoadStoreType(U) == Alloca->getAllocatedType();
  };
  return all_of(Alloca->users(), IsWhole) && isAllocaPromotable(Alloca);
}

// For each block in a cycle, the nearest dominator that is in none.
DenseMap<Node, Node> findBlocksBeforeCycles(Function &F, const DominatorTree &Tree,
                                            ArrayRef<Node> Preorder) {
  DenseMap<Node, Node> Before;
  for (auto Component = scc_begin(&F); !Component.isAtEnd(); ++Component)
    if (Component.hasCycle())
      for (BasicBlock *Block : *Component)
        Before[Tree[Block]] = nullptr;
  for (Node Block : Preorder)
    if (auto Row = Before.find(Block); Row != Before.end())
      Row->second = Before.lookup_or(Block->getIDom(), Block->getIDom());
  return Before;
}

} // namespace

struct PromotionReport {
  bool HasPromoted, HasDeclined;
};

// The function has no unreachable block. Only sets flags of the report.
extern "C" void shim_promote_allocas(LLVMValueRef Fn, PromotionReport *Report) {
  Function &F = *unwrap<Function>(Fn);
  MapVector<Value *, SmallVector<Instruction *, 4>> Allocas;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Alloca = dyn_cast<AllocaInst>(&I); Alloca && isPlain(Alloca))
      Allocas[Alloca];
  if (Allocas.empty())
    return;

  DominatorTree Tree(F);
  Tree.updateDFSNumbers();
  SmallVector<Node> Preorder(depth_first(Tree.getRootNode()));
  int64_t Budget = 0;
  for (Node Block : Preorder)
    for (Instruction &I : *Block->getBlock()) {
      Budget += isa<PHINode>(I) ? -int64_t(I.getNumOperands()) : OperandsPerInstruction;
      if (Value *Pointer = getLoadStorePointerOperand(&I))
        if (auto *Row = Allocas.find(Pointer); Row != Allocas.end())
          Row->second.push_back(&I);
    }

  Frontiers All(Tree, Preorder);
  DenseMap<Node, Node> BeforeCycles = findBlocksBeforeCycles(F, Tree, Preorder);
  for (auto &[Pointer, Accesses] : Allocas) {
    auto *Alloca = cast<AllocaInst>(Pointer);
    if (!Accesses.empty()) {
      Node Start = Tree[Accesses.front()->getParent()];
      for (Node Last = Tree[Accesses.back()->getParent()]; !dominates(Start, Last);)
        Start = Start->getIDom();
      // A pointer or a handle in memory may be refused later.
      Type *Scalar = Alloca->getAllocatedType()->getScalarType();
      int64_t Own = OperandsPerAccess * Accesses.size();
      int64_t Allowance = Scalar->isIntegerTy() || Scalar->isFloatingPointTy()
                              ? Own + std::max<int64_t>(Budget, 0)
                              : INT64_MAX;
      std::optional<Promotion> Plan(std::in_place, Tree, All, Start, Accesses, Allowance);
      // In a cycle, the earlier value is that of the last round.
      if (Node Before = Plan->ReadsEarlierValue ? BeforeCycles.lookup(Start) : nullptr)
        Plan.emplace(Tree, All, Before, Accesses, Allowance);
      Budget -= std::max<int64_t>(Plan->Cost - Own, 0);
      if (Plan->isTooCostly()) {
        Report->HasDeclined = true;
        continue;
      }
      Plan->replaceLoads(Alloca);
    }
    for (Instruction *Access : Accesses)
      Access->eraseFromParent();
    Alloca->eraseFromParent();
    Report->HasPromoted = true;
  }
}
