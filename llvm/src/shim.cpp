// What LLVM's C API lacks. Each function forwards to LLVM; shim.rs declares them for Rust.

#include "llvm-c/Core.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/IR/TypeFinder.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/IntegerDivision.h"
#include "llvm/Transforms/Utils/Local.h"

#include <cstring>

using namespace llvm;

struct ParseReport {
  char *Message;
  char *SourceLine;
  int Line;
  int Column;
};

static Instruction *instruction(LLVMValueRef V) { return unwrap<Instruction>(V); }

void keepPointees(ParserCallbacks &Callbacks, const bool &Wanted);

extern "C" {

LLVMModuleRef shim_parse(LLVMContextRef C, const char *Bytes, size_t Size, const char *Name,
                         const char *(*ChooseLayout)(void *, const char *, const char *),
                         void *State, const char *TypedTriple, ParseReport *Report) {
  bool IsTyped = false;
  ParserCallbacks Callbacks([&](StringRef TripleText, StringRef Layout) {
    IsTyped = *TypedTriple && TripleText == TypedTriple;
    return std::string(ChooseLayout(State, TripleText.str().c_str(), Layout.str().c_str()));
  });
  keepPointees(Callbacks, IsTyped);
  SMDiagnostic Error;
  auto Buffer = MemoryBuffer::getMemBufferCopy({Bytes, Size}, Name);
  auto M = parseIR(*Buffer, Error, *unwrap(C), Callbacks);
  if (!M) {
    Report->Message = strdup(Error.getMessage().str().c_str());
    Report->SourceLine = strdup(Error.getLineContents().str().c_str());
    Report->Line = Error.getLineNo();
    Report->Column = Error.getColumnNo();
  }
  return wrap(M.release());
}

char *shim_default_layout(const char *TripleText) {
  return strdup(Triple(TripleText).computeDataLayout().c_str());
}

// Gives an error's message, where the C API would end the process.
char *shim_set_data_layout(LLVMModuleRef M, const char *Text) {
  Expected<DataLayout> Layout = DataLayout::parse(Text);
  if (!Layout)
    return strdup(toString(Layout.takeError()).c_str());
  unwrap(M)->setDataLayout(*Layout);
  return nullptr;
}

bool shim_is_convergence_token(LLVMValueRef V) { return isa<ConvergenceControlInst>(unwrap(V)); }

void shim_each_struct_type(LLVMModuleRef M, void (*Visit)(void *, LLVMTypeRef), void *State) {
  TypeFinder Types;
  Types.run(*unwrap(M), /*onlyNamed=*/false);
  for (StructType *Ty : Types)
    Visit(State, wrap(Ty));
}

LLVMValueRef shim_metadata_constant(LLVMMetadataRef MD) {
  auto *Constant = dyn_cast_or_null<ConstantAsMetadata>(unwrap(MD));
  return Constant ? wrap(Constant->getValue()) : nullptr;
}

const char *shim_metadata_string(LLVMMetadataRef MD, size_t *Length) {
  auto *String = dyn_cast_or_null<MDString>(unwrap(MD));
  *Length = String ? String->getLength() : 0;
  return String ? String->getString().data() : nullptr;
}

bool shim_each_node_operand(LLVMMetadataRef MD, void (*Visit)(void *, LLVMMetadataRef),
                            void *State) {
  auto *Node = dyn_cast_or_null<MDNode>(unwrap(MD));
  if (Node)
    for (const MDOperand &Operand : Node->operands())
      Visit(State, wrap(Operand.get()));
  return Node;
}

void shim_each_named_node(LLVMModuleRef M, const char *Name,
                          void (*Visit)(void *, LLVMMetadataRef), void *State) {
  if (NamedMDNode *List = unwrap(M)->getNamedMetadata(Name))
    for (MDNode *Node : List->operands())
      Visit(State, wrap(Node));
}

LLVMMetadataRef shim_attachment(LLVMValueRef I, unsigned Kind) {
  return wrap(instruction(I)->getMetadata(Kind));
}

void shim_erase_named_metadata(LLVMNamedMDNodeRef Node) { unwrap(Node)->eraseFromParent(); }

LLVMValueRef shim_declare_intrinsic(LLVMModuleRef M, unsigned ID, LLVMTypeRef Ty) {
  SmallVector<Type *> Overloads;
  if (!Intrinsic::getIntrinsicSignature(ID, unwrap<FunctionType>(Ty), Overloads))
    return nullptr;
  return wrap(Intrinsic::getOrInsertDeclaration(unwrap(M), ID, Overloads));
}

void shim_expand_constants(LLVMValueRef *Constants, unsigned Count, bool IncludeSelf) {
  convertUsersOfConstantsToInstructions({unwrap<Constant>(Constants, Count), Count}, nullptr,
                                        /*RemoveDeadConstants=*/!IncludeSelf, IncludeSelf);
}

// Each pair is an alias or a block's address, and then what replaces it.
void shim_replace_constants(LLVMModuleRef M, LLVMValueRef *Pairs, size_t Count) {
  SmallVector<std::pair<Constant *, WeakTrackingVH>> Rows;
  for (size_t Index = 0; Index < Count; Index++)
    Rows.emplace_back(unwrap<Constant>(Pairs[2 * Index]), unwrap(Pairs[2 * Index + 1]));
  // A table would be built again for each of its entries that is replaced alone.
  ValueToValueMapTy Replacements;
  for (auto &[Old, New] : Rows)
    Replacements[Old] = New;
  for (GlobalVariable &Table : unwrap(M)->globals())
    if (Table.hasInitializer())
      Table.setInitializer(MapValue(Table.getInitializer(), Replacements, RF_IgnoreMissingLocals));
  Replacements.clear();
  for (auto &[Old, New] : Rows) {
    Old->removeDeadConstantUsers();
    Old->replaceAllUsesWith(New);
  }
}

void shim_remove_dead_constant_users(LLVMValueRef Global) {
  unwrap<Constant>(Global)->removeDeadConstantUsers();
}

void shim_copy_linkage(LLVMValueRef ToRef, LLVMValueRef FromRef) {
  auto *To = unwrap<GlobalValue>(ToRef), *From = unwrap<GlobalValue>(FromRef);
  To->setLinkage(From->getLinkage());
  To->setUnnamedAddr(From->getUnnamedAddr());
  To->setDSOLocal(From->isDSOLocal());
}

// An alias must lead to a definition, so those of the function go too.
void shim_delete_body(LLVMValueRef F) {
  for (GlobalAlias &Alias : make_early_inc_range(unwrap<Function>(F)->getParent()->aliases()))
    if (Alias.getAliaseeObject() == unwrap<Function>(F)) {
      Alias.replaceAllUsesWith(Alias.getAliasee());
      Alias.eraseFromParent();
    }
  unwrap<Function>(F)->deleteBody();
  unwrap<Function>(F)->setComdat(nullptr);
}

void shim_remove_unreachable_blocks(LLVMValueRef F) {
  removeUnreachableBlocks(*unwrap<Function>(F));
}

// Inlining replaces a block in the phis of its successors, and searches all their operands for it.
// So a call gets a block of its own between it and a long phi.
void shim_separate_calls_from_long_phis(LLVMValueRef F) {
  constexpr unsigned Long = 256;
  auto SplitsBlock = [](Instruction &I) {
    auto *Call = dyn_cast<CallInst>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Callee && hasNItemsOrMore(*Callee, 2);
  };
  for (BasicBlock &Join : *unwrap<Function>(F)) {
    auto *First = dyn_cast<PHINode>(&Join.front());
    if (!First || First->getNumIncomingValues() < Long)
      continue;
    DenseMap<BasicBlock *, BasicBlock *> Between;
    for (BasicBlock *From : First->blocks())
      if (From->getSingleSuccessor() && any_of(*From, SplitsBlock)) {
        Between[From] = BasicBlock::Create(Join.getContext(), "", Join.getParent(), &Join);
        BranchInst::Create(&Join, Between[From]);
        From->getTerminator()->setSuccessor(0, Between[From]);
      }
    for (PHINode &Phi : Join.phis())
      for (unsigned Index = 0; Index < Phi.getNumIncomingValues(); Index++)
        if (BasicBlock *New = Between.lookup(Phi.getIncomingBlock(Index)))
          Phi.setIncomingBlock(Index, New);
  }
}

bool shim_inline(LLVMValueRef Call, void (*NewCall)(void *, LLVMValueRef), void *State) {
  InlineFunctionInfo Info(nullptr, nullptr, nullptr, nullptr, /*UpdateProfile=*/false);
  if (!InlineFunction(*unwrap<CallBase>(Call), Info, false, nullptr, /*InsertLifetime=*/false)
           .isSuccess())
    return false;
  for (CallBase *Inlined : Info.InlinedCallSites)
    NewCall(State, wrap(Inlined));
  return true;
}

void shim_expand_division(LLVMValueRef V) {
  auto *Division = unwrap<BinaryOperator>(V);
  if (Division->getOpcode() == Instruction::UDiv || Division->getOpcode() == Instruction::SDiv)
    expandDivision(Division);
  else
    expandRemainder(Division);
}

// Gives the first half, which has no terminator. LLVM's own function searches all the cases of each
// switch that leads here.
LLVMBasicBlockRef shim_split_block_before(LLVMValueRef I) {
  BasicBlock *Tail = instruction(I)->getParent();
  BasicBlock *Head = BasicBlock::Create(Tail->getContext(), "", Tail->getParent(), Tail);
  Head->splice(Head->end(), Tail, Tail->begin(), instruction(I)->getIterator());
  for (Use &Edge : make_early_inc_range(Tail->uses()))
    if (isa<Instruction>(Edge.getUser()))
      Edge.set(Head);
  return wrap(Head);
}

LLVMValueRef shim_placeholder_select(LLVMValueRef Condition, LLVMValueRef Option) {
  return wrap(SelectInst::Create(unwrap(Condition), unwrap(Option), unwrap(Option)));
}

// The C API can only add flags.
void shim_replace_fast_math(LLVMValueRef I, unsigned Flags) {
  instruction(I)->copyFastMathFlags(FastMathFlags());
  if (Flags)
    LLVMSetFastMathFlags(I, Flags);
}

// Bit 0 is `nuw` or `exact`, and bit 1 is `nsw`, as in bitcode.
unsigned shim_wrap_flags(LLVMValueRef V) {
  if (auto *Wrapping = dyn_cast<OverflowingBinaryOperator>(unwrap(V)))
    return Wrapping->hasNoUnsignedWrap() | Wrapping->hasNoSignedWrap() << 1;
  auto *Division = dyn_cast<PossiblyExactOperator>(unwrap(V));
  return Division && Division->isExact();
}

void shim_drop_wrap_flags(LLVMValueRef I) { instruction(I)->dropPoisonGeneratingFlags(); }

// The next four are the hottest queries, each of which takes the C API several calls.
unsigned shim_operand_count(LLVMValueRef V) {
  auto *U = dyn_cast<User>(unwrap(V));
  return U ? U->getNumOperands() : 0;
}

LLVMValueRef shim_operand(LLVMValueRef V, unsigned Index) {
  return wrap(unwrap<User>(V)->getOperand(Index));
}

bool shim_is_small_int(LLVMValueRef V) {
  auto *Int = dyn_cast<ConstantInt>(unwrap(V));
  return Int && Int->getType()->isIntegerTy() && Int->getBitWidth() <= 64;
}

LLVMValueRef shim_called_function(LLVMValueRef V) {
  auto *Call = dyn_cast<CallInst>(unwrap(V));
  return wrap(Call ? dyn_cast<Function>(Call->getCalledOperand()) : nullptr);
}

bool shim_has_reserved_name(LLVMValueRef F) { return unwrap<Function>(F)->isIntrinsic(); }

// A walk over a large function mostly waits for memory, so it asks for each step ahead.
LLVMValueRef shim_next_instruction(LLVMValueRef I) {
  Instruction *Next = instruction(I)->getNextNode();
  if (Next) {
    // The operands lie just before the instruction.
    for (int Distance : {-64, 0, 48})
      __builtin_prefetch(reinterpret_cast<const char *>(Next) + Distance);
  }
  return wrap(Next);
}

// The integer has at most 64 bits.
void shim_signed_range(LLVMModuleRef M, LLVMValueRef V, int64_t *Bounds) {
  KnownBits Bits = computeKnownBits(unwrap(V), unwrap(M)->getDataLayout());
  ConstantRange Range = computeConstantRange(unwrap(V), /*ForSigned=*/true);
  Range = Range.intersectWith(ConstantRange::fromKnownBits(Bits, /*IsSigned=*/true),
                              ConstantRange::Signed);
  Bounds[0] = Range.getSignedMin().getSExtValue();
  Bounds[1] = Range.getSignedMax().getSExtValue();
}

// The C API cannot name a scope.
const char *shim_sync_scope(LLVMValueRef I, size_t *Length) {
  SyncScope::ID Scope = getAtomicSyncScopeID(instruction(I)).value_or(SyncScope::System);
  StringRef Name = instruction(I)->getContext().getSyncScopeName(Scope).value_or("");
  *Length = Name.size();
  return Name.data();
}

void shim_erase_alias(LLVMValueRef Alias) { unwrap<GlobalAlias>(Alias)->eraseFromParent(); }

bool shim_is_removable(LLVMValueRef I) { return wouldInstructionBeTriviallyDead(instruction(I)); }

void shim_take_name(LLVMValueRef To, LLVMValueRef From) { unwrap(To)->takeName(unwrap(From)); }

void shim_keep_only_metadata(LLVMValueRef I, const unsigned *Kinds, size_t Count) {
  instruction(I)->dropUnknownNonDebugMetadata({Kinds, Count});
}

void shim_drop_debug_records(LLVMValueRef I) { instruction(I)->dropDbgRecords(); }

LLVMValueRef shim_copy_call_without_bundles(LLVMValueRef V) {
  auto *Call = unwrap<CallBase>(V);
  CallBase *Copy = CallBase::Create(Call, ArrayRef<OperandBundleDef>(), Call->getIterator());
  Copy->copyMetadata(*Call);
  return wrap(Copy);
}

// Of a function or a call: keeps only the parameter attributes that say what is passed,
// and the alignments of a block move.
void shim_drop_promises(LLVMValueRef V) {
  auto Reduce = [](auto *Holder, unsigned Parameters) {
    AttributeList Old = Holder->getAttributes();
    SmallVector<AttributeSet> Kept(Parameters);
    for (unsigned I = 0; I < Parameters; I++)
      if (Old.hasParamAttr(I, Attribute::ByVal) || isa<MemIntrinsic>(static_cast<Value *>(Holder)))
        Kept[I] = Old.getParamAttrs(I);
      else if (Old.hasParamAttr(I, Attribute::ByRef))
        Kept[I] = AttributeSet::get(Holder->getContext(), Old.getParamAttr(I, Attribute::ByRef));
    Holder->setAttributes(AttributeList::get(Holder->getContext(), Old.getFnAttrs(), {}, Kept));
  };
  if (auto *F = dyn_cast<Function>(unwrap(V)))
    Reduce(F, F->arg_size());
  else
    Reduce(unwrap<CallBase>(V), unwrap<CallBase>(V)->arg_size());
}
}
