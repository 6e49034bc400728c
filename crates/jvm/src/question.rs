//! What the code under test asked of doubles. `Questions.java` is the other end.

use crate::Error;
use crate::wire::Reader;
use spec::Literal;

#[derive(Clone, Debug)]
pub struct Question {
    /// The number that the double's type was sent with. `None` if only one version has the type.
    pub tag: Option<u32>,
    /// Among the scenario's watched values.
    pub double: u8,
    pub class: String,
    pub method: String,
    pub params: Vec<String>,
    pub arguments: Vec<Argument>,
    pub is_answered: bool,
}

#[derive(Clone, Debug)]
pub enum Argument {
    Literal(Literal),
    /// That very receiver or argument of the member.
    Root(u8),
    Class(String),
    Other,
}

impl Question {
    pub(crate) fn read_all(reader: &mut Reader) -> Result<Vec<Question>, Error> {
        let mut questions = Vec::new();
        while reader.flag()? {
            let (tag, double) = (u32::try_from(reader.int()?).ok(), reader.byte()?);
            let (class, method, is_answered, count) = (reader.text()?, reader.text()?, reader.flag()?, reader.count()?);
            let typed = reader.repeat(count, |reader| Ok((reader.text()?, Argument::read(reader)?)))?;
            let (params, arguments) = typed.into_iter().unzip();
            questions.push(Question { tag, double, class, method, params, arguments, is_answered });
        }
        Ok(questions)
    }
}

impl Argument {
    fn read(reader: &mut Reader) -> Result<Argument, Error> {
        Ok(match reader.byte()? {
            100 => Argument::Root(reader.byte()?),
            102 => Argument::Class(reader.text()?),
            tag => crate::program::read_literal(tag, reader)?.map_or(Argument::Other, Argument::Literal),
        })
    }
}
