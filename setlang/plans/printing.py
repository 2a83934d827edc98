"""A plan as source text, shortened for labels."""

from collections.abc import Mapping

from setlang.errors import counted, shortened
from setlang.plans.plan import Complement, Intersection, Plan, Soft, Strict, Union, Words
from setlang.syntax.quoting import as_member

SYMBOLS = {Union: "|", Intersection: "&", Complement: "~"}
_MOST_OPERANDS = 5


def plan_text(plan: Plan, names: Mapping[Plan, str], most_words: int = 4, depth: int = 4) -> str:
    """Parts that have names are shown by them."""

    def part(operand: Plan, bracketed: bool = True) -> str:
        if operand in names:
            return names[operand]
        text = plan_text(operand, names, min(most_words, 4), depth - 1)
        return f"({text})" if bracketed and isinstance(operand, Union | Intersection) else text

    if isinstance(plan, Words):
        vectors = [f"<{counted(len(plan.points.units), 'vector')}>"] if plan.points else []
        listed = shortened([*vectors, *map(as_member, plan.words[: most_words + 1])], most_words)
        return f"{{{listed}}}" if plan.rank is None else f"span({{{listed}}}, rank={plan.rank})"
    if not depth:
        return "..."
    if isinstance(plan, Complement):
        return "~" + part(plan.operands[0])
    if isinstance(plan, Soft | Strict):
        angle = f", angle={plan.angle:g}" if isinstance(plan, Strict) and plan.angle else ""
        return f"{type(plan).__name__.lower()}({part(plan.operands[0], False)}{angle})"
    more = ["..."] if len(plan.operands) > _MOST_OPERANDS else []
    return f" {SYMBOLS[type(plan)]} ".join([*map(part, plan.operands[:_MOST_OPERANDS]), *more])
