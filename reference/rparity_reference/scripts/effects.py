"""What running a statement may do, through all the user's functions that it can come to call."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set

from rparity_reference.scripts import vocabulary as known
from rparity_reference.scripts.program import Statement
from rparity_reference.scripts.uses import ANY_FUNCTION, ANY_NAME, Uses

FOLDER = (
    "<working folder>"  # It is followed like a variable: `setwd` assigns it, and readers of files use it.
)


def generics_and_classes(name: str) -> Iterator[tuple[str, str]]:
    """Yield each way to read a name as that of an S3 method."""
    for place, letter in enumerate(name):
        if letter == "." and place:
            yield name[:place], name[place + 1 :]


class Effects:
    def __init__(self, statements: Sequence[Statement], target: str, setters: Iterable[str] = ()) -> None:
        self._target = target
        self.definitions: defaultdict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            for name in statement.now.writes:
                self.definitions[name].append(statement)
        self.functions = {name for item in statements if item.is_function for name in item.assigns}
        self._setters = set(setters) - self.functions - known.NOT_SETTERS
        self.constants = {
            name for name, items in self.definitions.items() if all(item.is_constant for item in items)
        }
        self._callable = self.functions | {
            name for item in statements if item.later.reads for name in item.now.writes
        }
        self._methods: defaultdict[str, set[str]] = defaultdict(set)
        for name in self.functions:
            for generic, _ in generics_and_classes(name):
                self._methods[generic].add(name)
        self._reached = {statement: self._follow(statement, set()) for statement in statements}

    def __getitem__(self, statement: Statement) -> Uses:
        return self._reached[statement]

    def _follow(self, statement: Statement, followed: set[Statement]) -> Uses:
        if statement.is_function:
            return statement.now
        total = Uses()
        total.add(statement.now)
        total.add(statement.later)
        while new := self._callees(total) - followed:
            followed |= new
            for callee in new:
                total.add(callee.later)
                total.calls |= (
                    callee.now.reads | callee.now.columns
                )  # A function may have been made from any of these.
        return total

    def _callees(self, uses: Uses) -> set[Statement]:
        methods = {method for name in uses.calls & self._methods.keys() for method in self._methods[name]}
        if self.computes_names(uses):
            uses.calls |= self._callable
        names = uses.calls | methods | self.functions & (uses.reads | uses.columns | uses.strings)
        return {
            statement
            for name in names & self.definitions.keys()
            for statement in self.definitions[name]
            if statement.is_function or name in uses.calls
        }

    def computes_names(self, uses: Uses) -> str | None:
        """Return ANY_NAME or ANY_FUNCTION, if code looks up names that it does not spell."""
        variables = uses.looks_up & self.definitions.keys() - self.functions
        if ANY_NAME in uses.looks_up or variables or uses.calls & known.MAKES_CODE:
            return ANY_NAME
        return ANY_FUNCTION if ANY_FUNCTION in uses.looks_up else None

    def writes(self, statement: Statement) -> Set[str]:
        reached = self[statement]
        return reached.writes | {FOLDER} if "setwd" in reached.calls else reached.writes

    def leaves_a_trace(self, uses: Uses) -> bool:
        """Tell whether R must be started again to be as it was before this code."""
        return self._sets_up_for_good(uses) or self._uses_a_setter(uses)

    def _sets_up_for_good(self, uses: Uses) -> bool:
        setters = filter(known.is_setter, uses.bare_calls - self.functions)
        return bool(uses.calls & known.SETS_UP_FOR_GOOD) or any(setters)

    def bears_on_any_code(self, statement: Statement) -> bool:
        """Tell whether it may change something that is not known by a name, such as an option or a method."""
        if statement.is_function:
            return False
        reached = self[statement]
        if reached.sets_up or "" in reached.prefixes or self._sets_up_for_good(reached):
            return True
        if reached.calls & (known.SETS_UP | known.SOURCES):
            return True
        if statement.now.libraries and all(map(known.is_operator, reached.calls - known.AROUND_LIBRARY)):
            return True
        # What the chosen function sets to a constant, or keeps in a package, it will set again when called.
        targets = set(self.definitions.get(self._target, ()))
        return self._makes_a_setting(reached) and self._makes_a_setting(self._follow(statement, targets))

    def _makes_a_setting(self, uses: Uses) -> bool:
        return uses.sets_an_option or self._uses_a_setter(uses)

    def _uses_a_setter(self, uses: Uses) -> bool:
        return not (self._setters.isdisjoint(uses.calls) and self._setters.isdisjoint(uses.reads))

    def may_change(self, statement: Statement, shared: Set[str], stateful: Set[str]) -> bool:
        """Tell whether it may alter one of these objects in place, or give it another name."""
        reached = self[statement]
        if statement.is_function:
            return False
        if shared & reached.changes or stateful & reached.calls:
            return True
        shared = shared | stateful
        takers = {taker for taker, name in reached.passes if name in shared}
        is_kept = any(name in shared and taker in ("<-", "list") for taker, name in statement.now.passes)
        return is_kept or (
            reached.changes_a_local and bool(takers & {"", "<-", *self.functions, *known.CALLS_AN_ARGUMENT})
        )

    def files_written(self, statement: Statement) -> re.Pattern[str] | None:
        """Match the names of the files that it may write: any that its texts and numbers can spell."""
        words = set(self[statement].outputs)
        if "" in words:  # The path is an argument of one of the user's functions.
            words |= statement.now.strings | statement.now.reads
        waiting = list(words)
        while waiting:
            for definition in self.definitions.get(waiting.pop(), ()):
                if not definition.is_function and definition.now.calls <= known.MAKES_A_PATH:
                    new = (definition.now.strings | definition.now.reads) - words
                    words |= new
                    waiting += new
        pieces = {re.escape(word.rpartition("/")[2]) for word in words} - {""}
        return re.compile(f"({'|'.join([*sorted(pieces), '[0-9]'])})+") if pieces else None
