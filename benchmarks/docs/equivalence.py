"""Whether two Java boolean expressions say the same thing.

Names, calls and field reads are opaque values. Both expressions are evaluated under the same
seeded valuations, so `x < 1` equals `x <= 0` for integers and `c ? result : !result` equals
`result == c`. An expression that dereferences null counts as false, so `a != null && a.length == 0`
equals `a.length == 0`. What cannot be parsed is compared as text.
"""

import random
import re
from collections.abc import Callable, Iterator
from typing import Any

Tree = tuple[Any, ...]
Valuation = Callable[[str, str], Any]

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
LOGICAL = {"||", "&&", "==>", "!"}
STREAM_FORMS = {"exists": "anyMatch", "forall": "allMatch"}
ORDERING = {"<", ">", "<=", ">="}


class NullDereference(Exception):
    pass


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


def walk(tree: Tree) -> Iterator[Tree]:
    yield tree
    if tree[0] not in ("leaf", "lit", "num"):
        for operand in tree[1:]:
            yield from walk(operand)


def boolean_leaves(trees: list[Tree]) -> set[str]:
    """The leaves that either expression uses as a truth value."""
    found = set(trees)

    def is_boolean(tree: Tree) -> bool:
        return (
            tree in found
            or tree in (("lit", "true"), ("lit", "false"))
            or tree[0] in LOGICAL | ORDERING | {"==", "!=", "instanceof"}
        )

    for _ in range(4):
        for node in (node for tree in trees for node in walk(tree)):
            if node[0] in LOGICAL or (node[0] in "?&|^" and node in found):
                found.update(node[1:])
            elif node[0] == "?":
                found.add(node[1])
            elif node[0] in ("==", "!=") and any(map(is_boolean, node[1:])):
                found.update(node[1:])
    return {tree[1] for tree in found if tree[0] == "leaf"}


def evaluate(tree: Tree, value_of: Valuation) -> Any:
    op = tree[0]
    if op == "num":
        return tree[1]
    if op == "lit":
        return tree[1] == "true"
    if op == "leaf":
        return value_of(tree[1], "value")
    if op == "instanceof":
        return value_of(spell(tree), "flag")
    if op in ("==", "!=") and ("lit", "null") in tree[1:]:
        other = tree[1] if tree[2] == ("lit", "null") else tree[2]
        return value_of(spell(other) + " is null", "flag") == (op == "==")
    a = evaluate(tree[1], value_of)
    if op == "!":
        return not a
    if op == "?":
        return evaluate(tree[2] if a else tree[3], value_of)
    if op in LOGICAL:
        return op != "&&" if bool(a) == (op == "||") else bool(evaluate(tree[2], value_of))
    b = evaluate(tree[2], value_of)
    operations: dict[str, Callable[[], Any]] = {
        "==": lambda: a == b,
        "!=": lambda: a != b,
        "<": lambda: a < b,
        ">": lambda: a > b,
        "<=": lambda: a <= b,
        ">=": lambda: a >= b,
        "+": lambda: a + b,
        "-": lambda: a - b,
        "*": lambda: a * b,
        "/": lambda: a / b if b else 0,
        "%": lambda: a % b if b else 0,
        "&": lambda: int(a) & int(b),
        "|": lambda: int(a) | int(b),
        "^": lambda: int(a) ^ int(b),
    }
    return operations.get(op, lambda: value_of(spell(tree), "value"))()


def holds(tree: Tree, value_of: Valuation) -> bool:
    try:
        return bool(evaluate(tree, value_of))
    except NullDereference:
        return False


def equivalent(left: str, right: str, fractional: bool) -> bool:
    """`fractional` says that the operands may be floating-point numbers."""
    try:
        trees = [Parser(left).whole(), Parser(right).whole()]
    except (SyntaxError, ValueError):
        return "".join(left.split()) == "".join(right.split())
    booleans = boolean_leaves(trees)
    constants = {0} | {node[1] for tree in trees for node in walk(tree) if node[0] == "num"}
    steps = (-2, -1, 0, 1, 2) + ((-0.5, 0.5) if fractional else ())
    numbers = sorted({sign * c + step for c in constants for step in steps for sign in (1, -1)})
    lengths = [n for n in numbers if n >= 0 and n == int(n)]
    nullable = {
        spell(operand)
        for tree in trees
        for node in walk(tree)
        if node[0] in ("==", "!=") and ("lit", "null") in node[1:]
        for operand in node[1:]
    }
    rng = random.Random(0)
    values: dict[str, Any] = {}

    def value_of(name: str, use: str) -> Any:
        if any(
            name.startswith((f"{owner}.", f"{owner}[")) and value_of(f"{owner} is null", "flag")
            for owner in sorted(nullable)
        ):
            raise NullDereference
        if name not in values:
            is_flag = use == "flag" or name in booleans
            values[name] = rng.choice((True, False) if is_flag else lengths if name.endswith("#") else numbers)
        return values[name]

    for _ in range(1500):
        values.clear()
        if holds(trees[0], value_of) != holds(trees[1], value_of):
            return False
    return True
