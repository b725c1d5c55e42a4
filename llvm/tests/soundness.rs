//! Misuse that the types cannot rule out is a checked error. `src/lib.rs` shows what they do rule out.

use llvm::Module;
use llvm_link as _;

fn parse(text: &str) -> Module {
    Module::parse(text.as_bytes(), "", &mut |_, layout| layout.to_owned()).expect("the text is IR")
}

#[test]
fn the_data_layout_is_read_anew_after_each_change() {
    let mut module = parse("target datalayout = \"e-p:32:32\"");
    let (before, long) =
        (module.data_layout(), "e-p:64:64-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64");
    assert!(module.set_data_layout(long).is_ok());
    assert_eq!((before.as_str(), module.data_layout().as_str()), ("e-p:32:32", long));
    assert_eq!(module.inspect(|view| view.size_of(view.pointer(0))), 8);
}

#[test]
fn a_malformed_data_layout_is_an_error() {
    let mut module = parse("target datalayout = \"e-p:32:32\"");
    assert!(module.set_data_layout("nonsense").is_err());
    assert_eq!(module.data_layout(), "e-p:32:32");
}

#[test]
fn a_duplicate_outlives_its_original() {
    let original = parse("@table = global [2 x ptr] [ptr @table, ptr null]");
    let (copy, text) = (original.duplicate().unwrap(), original.to_text());
    drop(original);
    assert!(copy.verify().is_ok());
    assert_eq!(copy.to_text(), text);
}

#[test]
#[should_panic(expected = "the builder stands nowhere")]
fn building_needs_a_position() {
    _ = parse("@word = global i32 0").edit(|b| {
        b.load(b.i32(), *b.global("word").unwrap(), 4);
        Ok(())
    });
}
