// Bitcode from before LLVM 15 says what each pointer points to, and LLVM's reader forgets it.
// These callbacks keep it where the code cannot show it: in function types and in metadata.

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Metadata.h"

using namespace llvm;

// `Wanted` is read only when a callback runs, which is after the triple is known.
void keepPointees(ParserCallbacks &Callbacks, const bool &Wanted) {
  Callbacks.ValueType = [&Wanted](Value *V, unsigned TypeID, GetTypeByIDTy TypeByID,
                                  GetContainedTypeIDTy Contained) {
    auto *F = dyn_cast<Function>(V);
    if (!Wanted || !F || F->getName().starts_with("llvm."))
      return;
    SmallVector<Metadata *> Pointees;
    ArrayRef<Type *> Types = F->getFunctionType()->subtypes();
    for (unsigned I = 0; I < Types.size(); I++) {
      Type *Pointee = Types[I]->isPointerTy() ? TypeByID(Contained(Contained(TypeID, I), 0)) : nullptr;
      Pointees.push_back(Pointee && Pointee->isSized()
                             ? ConstantAsMetadata::get(PoisonValue::get(Pointee))
                             : nullptr);
    }
    if (any_of(Pointees, [](Metadata *Pointee) { return Pointee; }))
      F->setMetadata("pointees", MDNode::get(F->getContext(), Pointees));
  };
  Callbacks.MDType = [&Wanted](Metadata **Slot, unsigned TypeID, GetTypeByIDTy TypeByID,
                               GetContainedTypeIDTy Contained) {
    auto *Wrapped = dyn_cast<ValueAsMetadata>(*Slot);
    if (!Wanted || !Wrapped || !Wrapped->getType()->isPointerTy())
      return;
    Type *Pointee = TypeByID(Contained(TypeID, 0));
    if (Pointee && Pointee->isSized())
      *Slot = MDNode::get(Pointee->getContext(),
                          {Wrapped, ConstantAsMetadata::get(PoisonValue::get(Pointee))});
  };
}
