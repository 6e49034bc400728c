"""Whether a formula is one well-formed expression of the oracle language."""

import re

TOKEN = re.compile(
    r"""\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|0[xX][\da-fA-F_]+[lL]?"""
    r"""|\d[\d_]*\.?\d*(?:[eE][-+]?\d+)?[lLfFdD]?|[\w$]+|==>|->|::|>>>|<<|>>|[=!<>]=|&&|\|\||\S)"""
)
BINARY = {"||", "&&", "|", "^", "&", "==", "!=", "<", ">", "<=", ">=", "instanceof", "<<", ">>", ">>>", *"+-*/%"}
PRIMITIVES = {"byte", "short", "char", "int", "long", "float", "double"}
PACKAGE = re.compile(r"\b(?:java|javax|org|com|net|io)(?:\.[a-z_]\w*)+\.(?=[A-Z])")
TYPE_ARGUMENTS = re.compile(r"(?<=[a-z])<(?:\?|[A-Z][\w.]*)?(?:, ?(?:\?|[A-Z][\w.]*))*>")
CAST_OR_NEW = re.compile(r"\((?:[A-Z][\w.]*(?:\[\])*|\w+(?:\[\])+)\)\s*(?!instanceof)(?=[\w(])|\bnew\s+")


def parses(text: str) -> bool:
    try:
        Recogniser(text).whole()
    except (SyntaxError, ValueError):
        return False
    return True


class Recogniser:
    """Consumes an expression or raises. It builds no tree, so the precedence of operators does not matter."""

    def __init__(self, text: str) -> None:
        for noise in (PACKAGE, TYPE_ARGUMENTS, CAST_OR_NEW):
            text = noise.sub("", text)
        self.tokens: list[str] = TOKEN.findall(text.strip().rstrip(";"))

    def peek(self, ahead: int = 0) -> str | None:
        return self.tokens[ahead] if ahead < len(self.tokens) else None

    def take(self, expected: str | None = None) -> str:
        if not self.tokens or expected not in (None, self.peek()):
            raise SyntaxError(expected)
        return self.tokens.pop(0)

    def skip(self, *wanted: str) -> bool:
        """Takes the next token if it is one of these."""
        return self.peek() in wanted and bool(self.take())

    def whole(self) -> None:
        self.expression()
        if self.tokens:
            raise SyntaxError(self.peek())

    def expression(self) -> None:
        while self.peek(1) == "->":
            del self.tokens[:2]
        self.operand()
        while self.skip(*BINARY):
            self.operand()
        if self.skip("==>"):
            self.expression()
        elif self.skip("?"):
            self.expression()
            self.take(":")
            self.expression()

    def operand(self) -> None:
        if self.skip("!", "-"):
            self.operand()
        elif self.peek() == "(" and self.peek(1) in PRIMITIVES and self.peek(2) == ")":
            del self.tokens[:3]
            self.operand()
        else:
            self.primary()
            self.selectors()

    def primary(self) -> None:
        token = self.take()
        digits = token.replace("_", "")
        if token == "(":
            self.expression()
            self.take(")")
        elif digits[:2].lower() == "0x" and token[0].isdigit():
            int(digits.rstrip("lL"), 16)
        elif token[0].isdigit():
            float(digits.rstrip("lLfFdD"))

    def selectors(self) -> None:
        while self.peek() in (".", "::", "(", "["):
            if self.skip(".", "::"):
                self.take()
                continue
            closer = ")" if self.take() == "(" else "]"
            while not self.skip(closer):
                self.expression()
                self.skip(",")
