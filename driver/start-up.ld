/* Gathers the code that every run needs, so that fewer pages of the binary are mapped: LLVM's
   static constructors with the options that they register, and the libraries that read IR. */
SECTIONS {
  .text.hot : {
    *(.text.startup .text.startup.* .text._ZN4llvm2cl* .text._ZNK4llvm2cl*)
    *(.text._ZN4llvm6detail17AnalysisPassModel* .text._ZN4llvm15AnalysisManager*)
    *libLLVMAsmParser.a:*(.text .text.*)
    *libLLVMCore.a:*(.text .text.*)
    *libLLVMSupport.a:*(.text .text.*)
  }
} INSERT BEFORE .text;
