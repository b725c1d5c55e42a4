//! The table of subobjects. Only RDAT holds them, and not the module, so it is read too.

use zerocopy::FromBytes;

use super::{RuntimeData, Writer};
use crate::container::bytes::{Word, record, word};
use crate::subobject::{Field, FieldType, Subobject, layout};

record! {
    pub struct Record {
        kind: Word,
        name: Word,
        fields: [Word; 4],
    }
}

impl Writer<'_> {
    pub(super) fn subobject(&mut self, subobject: &Subobject) -> Record {
        let (name, mut words) = (self.string(&subobject.name), Vec::new());
        for field in &subobject.fields {
            match field {
                Field::Number(number) => words.push(Word::new(*number)),
                Field::Name(name) => words.push(self.string(name)),
                Field::Names(names) => {
                    let names: Vec<_> = names.iter().map(|name| self.string(name)).collect();
                    words.push(self.list(&names));
                }
                Field::Bytes(bytes) => {
                    words.extend([self.bytes.add(bytes.clone()).into(), word(bytes.len())])
                }
            }
        }
        let fields = std::array::from_fn(|at| words.get(at).copied().unwrap_or_default());
        Record { kind: subobject.kind.into(), name, fields }
    }
}

impl RuntimeData<'_> {
    pub fn subobjects(&self) -> Option<Vec<Subobject>> {
        self.subobjects.iter().map(|record| self.subobject(record)).collect()
    }

    fn subobject(&self, record: &Record) -> Option<Subobject> {
        let name = |offset| Some(self.string(offset)?.to_bytes().to_vec());
        let mut words = record.fields.into_iter();
        let field = |ty: &FieldType| {
            let first = words.next()?;
            Some(match ty {
                FieldType::Number(_) => Field::Number(first.get()),
                FieldType::Name => Field::Name(name(first)?),
                FieldType::Names => {
                    let (count, rest) =
                        Word::read_from_prefix(self.lists.get(4 * first.get() as usize..)?).ok()?;
                    let (offsets, _) =
                        <[Word]>::ref_from_prefix_with_elems(rest, count.get() as usize).ok()?;
                    Field::Names(offsets.iter().copied().map(name).collect::<Option<_>>()?)
                }
                FieldType::Bytes => Field::Bytes(
                    self.bytes
                        .get(first.get() as usize..)?
                        .get(..words.next()?.get() as usize)?
                        .to_vec(),
                ),
            })
        };
        let fields = layout(record.kind.get())?.iter().map(field).collect::<Option<_>>()?;
        Some(Subobject { name: name(record.name)?, kind: record.kind.get(), fields })
    }
}
