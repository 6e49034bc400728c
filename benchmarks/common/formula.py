"""Parses formulas of the oracle language, with no part of mantic involved."""

import re
from typing import Any

Tree = tuple[Any, ...]

TOKEN = re.compile(
    r"""\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|0[xX][\da-fA-F_]+[lL]?"""
    r"""|\d[\d_]*\.?\d*(?:[eE][-+]?\d+)?[lLfFdD]?|[\w$]+|==>|->|::|>>>|<<|>>|[=!<>]=|&&|\|\||\S)"""
)
LEVELS = [
    ["||"],
    ["&&"],
    ["|"],
    ["^"],
    ["&"],
    ["==", "!="],
    ["<", ">", "<=", ">=", "instanceof"],
    ["<<", ">>", ">>>"],
    ["+", "-"],
    ["*", "/", "%"],
]
PRIMITIVES = {"byte", "short", "char", "int", "long", "float", "double"}
PACKAGE = re.compile(r"\b(?:java|javax|org|com|net|io)(?:\.[a-z_]\w*)+\.(?=[A-Z])")
TYPE_ARGUMENTS = re.compile(r"(?<=[a-z])<(?:\?|[A-Z][\w.]*)?(?:, ?(?:\?|[A-Z][\w.]*))*>")
CAST_OR_NEW = re.compile(r"\((?:[A-Z][\w.]*(?:\[\])*|\w+(?:\[\])+)\)\s*(?!instanceof)(?=[\w(])|\bnew\s+")
STREAM_FORMS = {"exists": "anyMatch", "forall": "allMatch"}


def parsed(text: str) -> Tree | None:
    try:
        return Parser(text).whole()
    except (SyntaxError, ValueError):
        return None


class Parser:
    """Builds nested tuples: (operator, *operands), ("num", n), ("lit", word) or ("leaf", text)."""

    def __init__(self, text: str) -> None:
        for noise in (PACKAGE, TYPE_ARGUMENTS, CAST_OR_NEW):
            text = noise.sub("", text)
        self.tokens: list[str] = TOKEN.findall(text.strip().rstrip(";"))
        self.shadowed = {
            name for name in re.findall(r"\bthis\.(\w+)\b(?!\()", text) if re.search(rf"(?<![.\w]){name}\b(?!\()", text)
        }

    def peek(self, ahead: int = 0) -> str | None:
        return self.tokens[ahead] if ahead < len(self.tokens) else None

    def take(self, expected: str | None = None) -> str:
        if not self.tokens or expected not in (None, self.peek()):
            raise SyntaxError(expected)
        return self.tokens.pop(0)

    def whole(self) -> Tree:
        tree = self.expression()
        if self.tokens:
            raise SyntaxError(self.peek())
        return tree

    def expression(self) -> Tree:
        if self.peek(1) == "->":
            name, _ = self.take(), self.take()
            return ("leaf", re.sub(rf"\b{re.escape(name)}\b", "_", spell(self.expression())))
        left = self.binary(0)
        if self.peek() == "==>":
            return (self.take(), left, self.expression())
        if self.peek() == "?":
            _, then, _ = self.take(), self.expression(), self.take(":")
            return ("?", left, then, self.expression())
        return left

    def binary(self, level: int) -> Tree:
        if level == len(LEVELS):
            return self.unary()
        left = self.binary(level + 1)
        while self.peek() in LEVELS[level]:
            left = (self.take(), left, self.binary(level + 1))
        return left

    def unary(self) -> Tree:
        if self.peek() == "!":
            return (self.take(), self.unary())
        if self.peek() == "-":
            return (self.take(), ("num", 0), self.unary())
        if self.peek() == "(" and self.peek(1) in PRIMITIVES and self.peek(2) == ")":
            del self.tokens[:3]
            return self.unary()
        return self.postfix(self.primary())

    def primary(self) -> Tree:
        token = self.take()
        if token == "(":
            inner, _ = self.expression(), self.take(")")
            return inner
        if token in ("true", "false", "null"):
            return ("lit", token)
        if token[0].isdigit():
            digits = token.replace("_", "")
            is_hex = digits[:2].lower() == "0x"
            return ("num", int(digits.rstrip("lL"), 16) if is_hex else float(digits.rstrip("lLfFdD")))
        if token == "this" and self.peek() == "." and self.peek(1) not in self.shadowed:
            _, token = self.take(), self.take()
        return ("leaf", token)

    def postfix(self, tree: Tree) -> Tree:
        while self.peek() in (".", "::", "(", "["):
            token = self.take()
            if token in (".", "::"):
                tree = ("leaf", f"{spell(tree)}.{self.take()}")
            else:
                tree = ("leaf", f"{spell(tree)}{token}{self.arguments(')' if token == '(' else ']')}")
        if tree[0] == "leaf":
            tree = ("leaf", as_stream(tree[1]))
        size = re.fullmatch(r"(.*\.|)(size\(\)|length\(\)|length|isEmpty\(\))", spell(tree))
        if tree[0] != "leaf" or not size or size[0] == "length":
            return tree
        length = ("leaf", size[1] + "#")
        return ("==", length, ("num", 0)) if size[2] == "isEmpty()" else length

    def arguments(self, closer: str) -> str:
        spelled = []
        while self.peek() != closer:
            spelled.append(spell(self.expression()))
            if self.peek() == ",":
                self.take()
        return ",".join(spelled) + self.take()


def as_stream(call: str) -> str:
    """Spells `exists` and `forall` over a whole array or list as the stream would, and renames bound variables."""
    call = re.sub(r"^Arrays\.stream\(([\w.]+)\)", r"\1.stream()", call)
    quantifier = re.fullmatch(r"(exists|forall|sum|max|min)\((\w+),([^,]+),([^,]+),(.*)\)", call)
    if not quantifier:
        return call
    name, index, low, high, body = quantifier.groups()
    items = high.removesuffix(".#")
    over_items = body.replace(f"{items}[{index}]", "_").replace(f"{items}.get({index})", "_")
    if name in STREAM_FORMS and low == "0" and items != high and not re.search(rf"\b{index}\b", over_items):
        return f"{items}.stream().{STREAM_FORMS[name]}({over_items})"
    return re.sub(rf"\b{index}\b", "_", call)


def spell(tree: Tree) -> str:
    if tree[0] in ("leaf", "lit"):
        return str(tree[1])
    if tree[0] == "num":
        return f"{tree[1]:g}"
    return f"({tree[0]} {' '.join(map(spell, tree[1:]))})"
