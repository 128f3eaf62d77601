"""The functions of `cells.py` as LLVM vector code, which LLVM fits to whatever processor it has.

Numba would vectorise loops over arrays, but cannot keep a whole cell in registers from one step
of a search to the next. So a cell is a type of its own, with one class here for each kind.
"""

import inspect
from collections.abc import Callable
from functools import cache, cached_property, partial, reduce, update_wrapper
from typing import Any, ClassVar, TypeVar, cast

from kibitz.shed.value import WIN

Function = TypeVar("Function", bound=Callable[..., Any])

LOW_CARDS = 4
LANES = 4**LOW_CARDS
OPPONENT, HAND, PILE, TALON = range(4)
SWAP = HAND, OPPONENT, PILE, TALON  # where a card goes, by where it was
TAKE = OPPONENT, HAND, HAND, TALON


class _Vectors:
    """Writes instructions. A method for each function of `cells.py`, under the same name."""

    bits: ClassVar[int]
    length: ClassVar[int]

    def __init__(self, builder: Any) -> None:
        from llvmlite import ir

        self.ir, self.emit = ir, builder
        self.type = ir.VectorType(ir.IntType(self.bits), self.length)

    def load(self, cells: Any, index: Any) -> Any:
        return self.emit.load(self.row(cells, index), align=8)

    def store(self, cells: Any, index: Any, cell: Any) -> None:
        self.emit.store(cell, self.row(cells, index), align=8)

    def prefetch(self, cells: Any, index: Any) -> None:
        byte, word = self.ir.IntType(8).as_pointer(), self.ir.IntType(32)
        signature = self.ir.FunctionType(self.ir.VoidType(), [byte, word, word, word])
        hint = self.emit.module.declare_intrinsic("llvm.prefetch", [byte], signature)
        start = self.emit.bitcast(self.row(cells, index), byte)
        for line in range(0, self.bits * self.length // 8, 64):
            self.emit.call(hint, [self.emit.gep(start, [word(line)]), word(0), word(2), word(1)])

    def spell_out(self, cell: Any, scores: Any) -> None:
        spelt = self.scores(cell)
        self.emit.store(spelt, self.emit.bitcast(scores, spelt.type.as_pointer()), align=2)

    def swapped(self, cell: Any) -> Any:
        return reduce(partial(self.moved, SWAP), range(LOW_CARDS), cell)

    def pile_taken(self, cell: Any) -> Any:
        return reduce(partial(self.moved, TAKE), range(LOW_CARDS), cell)

    def on_pile(self, cell: Any, card: Any) -> Any:
        result = cell
        for known in range(LOW_CARDS):  # a shuffle must be a constant
            is_this = self.emit.icmp_signed("==", card, card.type(known))
            result = self.emit.select(is_this, self.moved((PILE,) * 4, cell, known), result)
        return result

    def moved(self, to: tuple[int, ...], cell: Any, card: int) -> Any:
        return self.with_digit_moved(cell, 4**card, to)

    def scores(self, cell: Any) -> Any:
        return cell

    def row(self, cells: Any, index: Any) -> Any:
        return self.emit.gep(self.emit.bitcast(cells, self.type.as_pointer()), [index])

    def all_of(self, number: int) -> Any:
        return self.type([number] * self.length)

    def shuffled(self, vector: Any, sources: list[int]) -> Any:
        order = self.ir.VectorType(self.ir.IntType(32), len(sources))(sources)
        return self.emit.shuffle_vector(vector, vector, order)

    def none(self, flags: Any) -> Any:
        mask = self.emit.bitcast(flags, self.ir.IntType(self.length))
        return self.emit.icmp_unsigned("==", mask, mask.type(0))

    def with_digit_moved(self, vector: Any, weight: int, to: tuple[int, ...]) -> Any:
        places = [(index, index // weight % 4) for index in range(self.length)]
        return self.shuffled(vector, [index + (to[at] - at) * weight for index, at in places])


class _Scores(_Vectors):
    bits, length = 16, LANES

    def best(self, cell: Any, other: Any) -> Any:
        return self.emit.select(self.emit.icmp_signed(">", cell, other), cell, other)

    def worst(self, cell: Any, other: Any) -> Any:
        return self.emit.select(self.emit.icmp_signed("<", cell, other), cell, other)

    def negated(self, cell: Any) -> Any:
        return self.emit.sub(self.all_of(0), cell)

    def later(self, cell: Any, plies: Any) -> Any:
        # Only a draw is within `plies` of 0, so clamping to that range gives the sign times it.
        step = self.emit.trunc(plies, self.type.element)
        step = self.emit.insert_element(self.all_of(0), step, self.ir.IntType(32)(0))
        step = self.shuffled(step, [0] * LANES)
        return self.emit.sub(cell, self.best(self.worst(cell, step), self.negated(step)))

    def wins_only(self, cell: Any) -> Any:
        wins = self.emit.icmp_signed(">", cell, self.all_of(0))
        return self.emit.select(wins, cell, self.all_of(-WIN))

    def at_least(self, cell: Any, other: Any) -> Any:
        return self.none(self.emit.icmp_signed("<", cell, other))


class _Outcomes(_Vectors):
    """Four words of "wins" and four of "does not lose": a better outcome has more bits set."""

    bits, length = 64, 8

    def best(self, cell: Any, other: Any) -> Any:
        return self.emit.or_(cell, other)

    def worst(self, cell: Any, other: Any) -> Any:
        return self.emit.and_(cell, other)

    def negated(self, cell: Any) -> Any:
        return self.emit.not_(self.shuffled(cell, [4, 5, 6, 7, 0, 1, 2, 3]))

    def later(self, cell: Any, plies: Any) -> Any:
        return cell

    def wins_only(self, cell: Any) -> Any:
        return self.shuffled(cell, [0, 1, 2, 3, 0, 1, 2, 3])

    def at_least(self, cell: Any, other: Any) -> Any:
        missing = self.emit.and_(other, self.emit.not_(cell))
        return self.none(self.emit.icmp_unsigned("!=", missing, self.all_of(0)))

    def moved(self, to: tuple[int, ...], cell: Any, card: int) -> Any:
        weight = 4**card
        if weight >= self.bits:
            return self.with_digit_moved(cell, weight // self.bits, to)
        result = self.all_of(0)
        for place, goal in enumerate(to):
            shift = self.emit.lshr if goal > place else self.emit.shl
            shifted = shift(cell, self.all_of(abs(goal - place) * weight))
            lanes = sum(1 << bit for bit in range(self.bits) if bit // weight % 4 == place)
            result = self.emit.or_(result, self.emit.and_(shifted, self.all_of(lanes)))
        return result

    def scores(self, cell: Any) -> Any:
        flags = self.emit.bitcast(cell, self.ir.VectorType(self.ir.IntType(1), 2 * LANES))
        wins, holds = (self.shuffled(flags, [*range(at, at + LANES)]) for at in (0, LANES))
        score = _Scores(self.emit).all_of
        return self.emit.select(wins, score(WIN), self.emit.select(holds, score(0), score(-WIN)))


class _Vectorised:
    """Plain Python when Python calls it, and a numba intrinsic when a kernel does."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        update_wrapper(cast(Any, self), function)

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    @cached_property
    def _numba_type_(self) -> Any:
        from numba.core.registry import cpu_target
        from numba.extending import intrinsic

        from kibitz.core import compiler

        def typer(*arguments: Any) -> Any:
            return _typed(self.function, arguments[1:])

        context = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        parameters = [context, *inspect.signature(self.function).parameters.values()]
        cast(Any, typer).__signature__ = inspect.Signature(parameters)
        self._intrinsic = intrinsic(typer)
        cpu_target.typing_context.refresh()  # its first caller is being compiled
        return compiler.type_of(self._intrinsic)


def vectorised(function: Function) -> Function:
    return cast(Function, _Vectorised(function))


def _typed(function: Callable[..., Any], given: tuple[Any, ...]) -> Any:
    """A function's signature for these arguments, and what writes its code.

    The first argument is a cell or an array of them, and decides which kind is meant.
    """
    from numba import types

    first = given[0]
    if isinstance(first, types.Array):
        first = _cell_types()[_Scores if first.dtype == types.int16 else _Outcomes]
    answer = {None: types.void, bool: types.boolean}.get(function.__annotations__["return"], first)

    def argument(context: Any, builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.Array):
            return context.make_array(kind)(context, builder, value).data
        if isinstance(kind, types.Integer):
            return context.cast(builder, value, kind, types.int64)
        return value

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = map(partial(argument, context, builder), given, values)
        return getattr(first.vectors(builder), function.__name__)(*arguments)

    return answer(*given), generate


@cache
def _cell_types() -> dict[type[_Vectors], Any]:
    from numba import types
    from numba.extending import models, register_model

    class CellType(types.Type):  # type: ignore[misc]
        def __init__(self, vectors: type[_Vectors]) -> None:
            self.vectors = vectors
            super().__init__(f"Cell{vectors.__name__}")

    @register_model(CellType)
    class CellModel(models.PrimitiveModel):  # type: ignore[misc]
        def __init__(self, manager: Any, kind: CellType) -> None:
            super().__init__(manager, kind, kind.vectors(None).type)

    return {vectors: CellType(vectors) for vectors in (_Scores, _Outcomes)}
