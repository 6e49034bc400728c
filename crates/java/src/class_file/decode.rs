//! Turns cafebabe's instructions into ours, one for one.

use cafebabe::attributes::{AttributeData, BootstrapMethodEntry, CodeData};
use cafebabe::bytecode::{ByteCode, Opcode};
use cafebabe::constant_pool::{BootstrapArgument, Loadable, MethodHandle, NameAndType, ObjectArrayType, ReferenceKind};

use super::{Reader, constant};
use crate::code::{CallKind, CallSite, Code, Handler, Literal, Op, SiteArgument, Switch, opcode};
use crate::{Constant, Name, Type, signature};

impl Reader {
    pub(super) fn code(&mut self, data: &CodeData, sites: &[BootstrapMethodEntry]) -> Option<Code> {
        let bytecode = data.bytecode.as_ref()?;
        let mut ops = Vec::with_capacity(bytecode.opcodes.len());
        for (offset, parsed) in &bytecode.opcodes {
            let byte = data.code[*offset];
            ops.push(match branch(parsed, byte, *offset, bytecode) {
                Some(op) => op,
                None => self.op(parsed, byte, sites)?,
            });
        }
        let index_of = |offset: u16| bytecode.opcodes.partition_point(|(start, _)| *start < offset.into());
        let mut handlers = Vec::new();
        for entry in &data.exception_table {
            handlers.push(Handler {
                covers: index_of(entry.start_pc)..index_of(entry.end_pc),
                target: bytecode.get_opcode_index(entry.handler_pc.into())?,
                catches: entry.catch_type.as_ref().map(|class| self.names.class(class)),
            });
        }
        let mut lines = Vec::new();
        for attribute in &data.attributes {
            if let AttributeData::LineNumberTable(entries) = &attribute.data {
                lines.extend(entries.iter().map(|entry| (index_of(entry.start_pc) as u32, entry.line_number)));
            }
        }
        lines.sort_unstable();
        Some(Code { ops, handlers, lines })
    }

    fn op(&mut self, parsed: &Opcode, byte: u8, sites: &[BootstrapMethodEntry]) -> Option<Op> {
        use Opcode::*;
        let push = |constant| Op::Push(Literal(constant));
        Some(match parsed {
            Iload(slot) | Fload(slot) => Op::Load { slot: *slot, slots: 1, is_reference: false },
            Aload(slot) => Op::Load { slot: *slot, slots: 1, is_reference: true },
            Lload(slot) | Dload(slot) => Op::Load { slot: *slot, slots: 2, is_reference: false },
            Istore(slot) | Fstore(slot) | Astore(slot) => Op::Store { slot: *slot, slots: 1 },
            Lstore(slot) | Dstore(slot) => Op::Store { slot: *slot, slots: 2 },
            Iinc(slot, by) => Op::Increment { slot: *slot, by: *by },
            Ret(slot) => Op::Ret { slot: *slot },
            Bipush(value) => push(Constant::Int((*value).into())),
            Sipush(value) => push(Constant::Int((*value).into())),
            Ldc(loadable) | LdcW(loadable) => self.load_constant(loadable, 1, sites)?,
            Ldc2W(loadable) => self.load_constant(loadable, 2, sites)?,
            Getfield(it) | Getstatic(it) => Op::Get {
                field: self.member(&it.class_name, &it.name_and_type),
                is_static: matches!(parsed, Getstatic(_)),
            },
            Putfield(it) | Putstatic(it) => Op::Put {
                field: self.member(&it.class_name, &it.name_and_type),
                is_static: matches!(parsed, Putstatic(_)),
            },
            Invokestatic(it) | Invokespecial(it) | Invokevirtual(it) | Invokeinterface(it, _) => Op::Call {
                method: self.member(&it.class_name, &it.name_and_type),
                kind: match parsed {
                    Invokestatic(_) => CallKind::Static,
                    Invokespecial(_) => CallKind::Special,
                    _ => CallKind::Virtual,
                },
            },
            Invokedynamic(it) => {
                Op::Dynamic(Box::new(self.call_site(sites.get(usize::from(it.attr_index))?, &it.name_and_type)?))
            }
            New(class) => Op::New(self.names.class(class)),
            Newarray(element) => Op::NewArray { element: self.names.plain(&format!("{element:?}")), dimensions: 1 },
            Anewarray(element) => Op::NewArray { element: self.type_name(element), dimensions: 1 },
            Multianewarray(ty, dimensions) => Op::NewArray { element: self.type_name(ty), dimensions: *dimensions },
            Checkcast(ty) => Op::Cast(self.type_name(ty)),
            Instanceof(ty) => Op::InstanceOf(self.type_name(ty)),
            // iconst, lconst, fconst and dconst carry their value in the opcode.
            _ => match byte {
                0x02..=0x08 => push(Constant::Int(i32::from(byte) - 0x03)),
                0x09..=0x0a => push(Constant::Long((byte - 0x09).into())),
                0x0b..=0x0d => push(Constant::Float((byte - 0x0b).into())),
                0x0e..=0x0f => push(Constant::Double((byte - 0x0e).into())),
                _ => Op::Plain(byte),
            },
        })
    }

    fn load_constant(&mut self, loadable: &Loadable, slots: u8, sites: &[BootstrapMethodEntry]) -> Option<Op> {
        let description = match loadable {
            Loadable::LiteralConstant(literal) => return Some(Op::Push(Literal(constant(literal)))),
            Loadable::ClassInfo(class) => return Some(Op::Push(self.class_literal(class)?)),
            Loadable::MethodType(descriptor) => descriptor.to_string(),
            Loadable::MethodHandle(handle) => format!("{:?}", self.handle(handle)),
            Loadable::Dynamic(it) => {
                format!("{:?}", self.call_site(sites.get(usize::from(it.attr_index))?, &it.name_and_type)?)
            }
        };
        Some(Op::PushLinked { description: description.into(), slots })
    }

    fn call_site(&mut self, entry: &BootstrapMethodEntry, site: &NameAndType) -> Option<CallSite> {
        let mut arguments = Vec::new();
        for argument in &entry.arguments {
            arguments.push(match argument {
                BootstrapArgument::LiteralConstant(literal) => SiteArgument::Literal(Literal(constant(literal))),
                BootstrapArgument::ClassInfo(class) => SiteArgument::Literal(self.class_literal(class)?),
                BootstrapArgument::MethodType(descriptor) => SiteArgument::MethodType(self.names.plain(descriptor)),
                BootstrapArgument::MethodHandle(handle) => self.handle(handle),
            });
        }
        Some(CallSite {
            bootstrap: self.member(&entry.method.class_name, &entry.method.member_ref),
            name: self.names.plain(&site.name),
            descriptor: self.names.plain(&site.descriptor),
            arguments,
        })
    }

    fn handle(&mut self, handle: &MethodHandle) -> SiteArgument {
        use ReferenceKind::*;
        let member = self.member(&handle.class_name, &handle.member_ref);
        match handle.kind {
            GetField | GetStatic | PutField | PutStatic => SiteArgument::Field(member),
            InvokeStatic => SiteArgument::Method(member, CallKind::Static),
            InvokeSpecial | NewInvokeSpecial => SiteArgument::Method(member, CallKind::Special),
            InvokeVirtual | InvokeInterface => SiteArgument::Method(member, CallKind::Virtual),
        }
    }

    fn class_literal(&mut self, class: &str) -> Option<Literal> {
        let is_array = class.starts_with('[');
        let ty =
            if is_array { signature::field(class, &mut self.names)? } else { Type::class(self.names.class(class)) };
        Some(Literal(Constant::Class(ty)))
    }

    fn type_name(&mut self, ty: &ObjectArrayType) -> Name {
        match ty {
            ObjectArrayType::BinaryName(class) => self.names.class(class),
            ObjectArrayType::ArrayType(descriptor) => self.names.plain(&descriptor.to_string()),
        }
    }
}

/// A jump or a switch, whose targets cafebabe has checked; `None` for any other instruction.
fn branch(parsed: &Opcode, byte: u8, offset: usize, bytecode: &ByteCode) -> Option<Op> {
    use Opcode::*;
    let target = |jump: &i32| {
        let destination = offset.saturating_add_signed(*jump as isize);
        bytecode.opcodes.partition_point(|(start, _)| *start < destination).min(bytecode.opcodes.len() - 1)
    };
    let switch = |cases: &mut dyn Iterator<Item = (i32, &i32)>, default: &i32| {
        let cases = cases.filter(|(_, jump)| *jump != default).map(|(key, jump)| (key, target(jump))).collect();
        Op::Switch(Box::new(Switch { cases, default: target(default) }))
    };
    Some(match parsed {
        Goto(jump) => Op::Jump { opcode: opcode::GOTO, target: target(jump) },
        Jsr(jump) => Op::Jump { opcode: opcode::JSR, target: target(jump) },
        Ifeq(jump) | Ifne(jump) | Iflt(jump) | Ifge(jump) | Ifgt(jump) | Ifle(jump) | Ifnull(jump)
        | Ifnonnull(jump) | IfIcmpeq(jump) | IfIcmpne(jump) | IfIcmplt(jump) | IfIcmpge(jump) | IfIcmpgt(jump)
        | IfIcmple(jump) | IfAcmpeq(jump) | IfAcmpne(jump) => Op::Jump { opcode: byte, target: target(jump) },
        Tableswitch(table) => switch(&mut (table.low..=table.high).zip(&table.jumps), &table.default),
        Lookupswitch(table) => switch(&mut table.match_offsets.iter().map(|(key, jump)| (*key, jump)), &table.default),
        _ => return None,
    })
}
