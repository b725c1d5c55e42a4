"""Random addresses that are right only because offsets wrap at the width of a pointer."""

from host.numbers import signed

from .statements import Program, Region
from .values import Value


def add_wrapping(program: Program) -> None:
    random, bits = program.random, program.pointer_bits
    word = f"i{bits}"

    def step(pointer: Value, stride: int, index: Value) -> Value:
        return program.emit(pointer.type, f"getelementptr [{stride} x i8], {pointer}, {index}")

    def widen(value: Value) -> Value:
        return value if value.type == word else program.emit(word, f"zext {value} to {word}")

    def noise() -> Value:
        """Never a constant, because the reference wraps only instructions."""
        return program.emit(word, f"mul {widen(Value('i32', '%e'))}, {signed(random.getrandbits(bits) | 1, bits)}")

    def high_bits(pointer: Value, words: Value) -> Value:
        """The scale shifts the index's top bits out."""
        high = program.emit(word, f"shl {noise()}, {bits - 2}")
        return step(pointer, 4, program.emit(word, f"or {high}, {words.name}"))

    def there_and_back(pointer: Value, words: Value) -> Value:
        far, factor = noise(), random.choice([1, 3, 4, 5])
        gone = program.emit(word, f"mul {far}, {factor}")
        return step(step(pointer, 4 * factor, far), 4, program.emit(word, f"sub {words}, {gone.name}"))

    def odd_stride(pointer: Value, words: Value) -> Value:
        """A product with the stride's inverse reaches a word that no whole number of strides does."""
        factor = random.choice([3, 5, 7])
        inverse = signed(pow(factor, -1, 1 << bits), bits)
        return step(pointer, 4 * factor, program.emit(word, f"mul {words}, {inverse}"))

    def access() -> None:
        region = random.choice(program.regions)
        words = widen(program.below((region.size - 8) // 4 + 1))
        pointer = random.choice([high_bits, there_and_back, odd_stride])(region.pointer, words)
        part = Region(pointer, 8, min(region.align, 4), region.is_writable)
        program.load_or_store(random.choice(["i8", "i32", "i32", "i64"]), part)

    def compare() -> None:
        """Pointers that differ only in the upper half of 64 bits are not equal."""
        pointer, apart = random.choice(program.regions).pointer, program.emit(word, f"shl {noise()}, {bits - 2}")
        program.keep(program.emit("i1", f"icmp eq {step(pointer, 1, apart)}, {pointer.name}"))

    program.actions += [access] * 4 + [compare]
