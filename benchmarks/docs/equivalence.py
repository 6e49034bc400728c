"""Whether two Java boolean expressions say the same thing.

Names, calls and field reads are opaque values. Both expressions are evaluated under the same
seeded valuations, so `x < 1` equals `x <= 0` for integers and `c ? result : !result` equals
`result == c`. An expression that dereferences null counts as false, so `a != null && a.length == 0`
equals `a.length == 0`. What cannot be parsed is compared as text.
"""

import random
from collections.abc import Callable, Iterator
from typing import Any

from common.formula import Tree, parsed, spell

Valuation = Callable[[str, str], Any]

LOGICAL = {"||", "&&", "==>", "!"}
ORDERING = {"<", ">", "<=", ">="}


class NullDereference(Exception):
    pass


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
    trees = [tree for tree in map(parsed, (left, right)) if tree]
    if len(trees) < 2:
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
