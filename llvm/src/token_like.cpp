// LLVM 22 treats some target types like tokens: no phi may merge one, and only an intrinsic may
// take or return one. A struct of that one field has no such rule, so this file wraps them in it.

#include "llvm-c/Core.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

static bool isTokenLike(Type *Ty) { return Ty->isTargetExtTy() && Ty->isTokenLikeTy(); }

static Type *wrapped(Type *Ty) { return isTokenLike(Ty) ? StructType::get(Ty) : Ty; }

static FunctionType *wrapped(FunctionType *Ty) {
  SmallVector<Type *> Parameters;
  for (Type *Parameter : Ty->params())
    Parameters.push_back(wrapped(Parameter));
  return FunctionType::get(wrapped(Ty->getReturnType()), Parameters, Ty->isVarArg());
}

static void wrapOperand(Use &Operand, Instruction *Before) {
  if (isTokenLike(Operand->getType()))
    Operand.set(IRBuilder<>(Before).CreateInsertValue(
        PoisonValue::get(wrapped(Operand->getType())), Operand, 0));
}

// Gives `Result` the wrapped type, and gives its users the field.
static void unwrapForUsers(Value *Result, BasicBlock::iterator Before) {
  Result->mutateType(wrapped(Result->getType()));
  Value *Field = ExtractValueInst::Create(Result, 0, "", Before);
  for (Use &U : make_early_inc_range(Result->uses()))
    if (U.getUser() != Field)
      U.set(Field);
}

static void wrapPhi(PHINode &Phi) {
  // Several edges from one block must bring the same value.
  SmallDenseMap<BasicBlock *, Value *> Brought;
  for (Use &Operand : Phi.incoming_values()) {
    BasicBlock *From = Phi.getIncomingBlock(Operand);
    if (Value *Known = Brought.lookup(From))
      Operand.set(Known);
    else if (From->getTerminator())
      wrapOperand(Operand, From->getTerminator());
    Brought[From] = Operand;
  }
  unwrapForUsers(&Phi, Phi.getParent()->getFirstNonPHIIt());
}

static void wrapCall(CallInst &Call) {
  auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  if (Callee && Callee->isIntrinsic())
    return;
  FunctionType *Ty = wrapped(Call.getFunctionType());
  if (Ty == Call.getFunctionType())
    return;
  for (Use &Argument : Call.args())
    wrapOperand(Argument, &Call);
  if (isTokenLike(Call.getType()))
    unwrapForUsers(&Call, std::next(Call.getIterator()));
  Call.mutateFunctionType(Ty);
}

static void wrapSignature(Function &Old) {
  FunctionType *Ty = wrapped(Old.getFunctionType());
  if (Old.isIntrinsic() || Ty == Old.getFunctionType())
    return;
  Function *New = Function::Create(Ty, Old.getLinkage(), Old.getAddressSpace());
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  New->splice(New->end(), &Old);
  for (auto [From, To] : zip(Old.args(), New->args())) {
    To.takeName(&From);
    if (From.getType() == To.getType())
      From.replaceAllUsesWith(&To);
    else if (!From.use_empty())
      From.replaceAllUsesWith(ExtractValueInst::Create(&To, 0, "", New->front().begin()));
  }
  for (BasicBlock &Block : *New)
    if (auto *Return = dyn_cast_or_null<ReturnInst>(Block.getTerminator()))
      for (Use &Result : Return->operands())
        wrapOperand(Result, Return);
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

extern "C" void shim_wrap_token_like_phis(LLVMModuleRef M) {
  for (Function &F : *unwrap(M))
    for (BasicBlock &Block : F)
      for (PHINode &Phi : Block.phis())
        if (isTokenLike(Phi.getType()))
          wrapPhi(Phi);
}

extern "C" void shim_wrap_token_like_calls(LLVMModuleRef M) {
  for (Function &F : make_early_inc_range(*unwrap(M))) {
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I))
        wrapCall(*Call);
    wrapSignature(F);
  }
}
