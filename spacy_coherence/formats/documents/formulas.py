"""An equation of Word's or of MathML's as a line of text."""

from .archives import Element, local_name

_OPERATORS = {
    **dict.fromkeys(("f", "mfrac"), "/"),
    **dict.fromkeys(("sSup", "msup"), "^"),
    **dict.fromkeys(("sSub", "msub"), "_"),
}
_LEAVES = ("t", "mi", "mn", "mo", "mtext")


def _grouped(operand: str) -> str:
    return operand if operand.isalnum() or operand.startswith("(") else f"({operand})"


def linear(element: Element) -> str:
    name = local_name(element)
    if name in _LEAVES:
        return str(element.text or "")
    operands = [text for child in element if (text := linear(child))]
    if name in _OPERATORS:
        return _OPERATORS[name].join(map(_grouped, operands))
    if name in ("rad", "msqrt"):
        return "√" + _grouped("".join(operands))
    return f"({', '.join(operands)})" if name == "d" else "".join(operands)
