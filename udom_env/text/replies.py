"""Finding the move in a reply, without ever guessing between two."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from udom_env.files.names import fold

Verdict = Literal["legal", "illegal", "ambiguous", "unreadable"]

_THINKING = r"think|thinking|thought|reasoning|scratchpad"
_THOUGHT_ENDS = re.compile(
    rf"</(?:{_THINKING})>|\[/think\]|<\|end_of_thought\|>|<\|channel\|>final", re.IGNORECASE
)
_THOUGHT_BEGINS = re.compile(
    rf"<(?:{_THINKING})>|\[think\]|<\|begin_of_thought\|>|<\|channel\|>analysis", re.IGNORECASE
)
_CONTROL_TOKEN = re.compile(r"<\|\w{1,40}\|>|</s>|<eos>|<end_of_turn>")  # of a raw completion

_LABEL = r"(?:(?:my|final|chosen|selected|best)[ _]){0,2}(?:move|action|answer|choice|decision)"
_DECLARATION = re.compile(
    rf"""
      "{_LABEL}" \s*:\s* (?P<json> "(?:[^"\\\n]|\\.){{0,500}}" | [0-9]+ )
    | '{_LABEL}' \s*:\s* (?P<python> '[^\n]{{0,500}}?'(?=\s*[,}}]) | [0-9]+ )
    | <{_LABEL}> (?P<tagged> [^<]{{0,500}} ) </
    | \\boxed\{{ (?:\\text\w*\{{)? (?P<boxed> [^}}\n]{{0,500}} )
    | \b(?: i\ (?:choose|pick|select) | the\ answer\ is )\ (?:(?:move|option|number)\ )?
      (?P<numbered> [0-9]{{1,9}} ) \.? $
    | (?: (?: ^ | (?<=[.!?]) ) [^\w\n]{{0,9}} _{{0,2}} | \b(?=my\ |final\ ) ) {_LABEL}
      [*_`\ ]{{0,9}} (?: [:=\uff1a\u2192] | [-\u2013\u2014]>?\  | $ ) [*_`\s]{{0,20}}
      (?P<labelled> [^\n]* )
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_KEYS = ("json", "python")

# The patterns below read folded text with no apostrophes, in which each move's name is one mark.
_FIRST_MARK, _LAST_MARK = "\U000f0000", "\U000ffffd"  # characters for private use
_MARK = re.compile(f"[{_FIRST_MARK}-{_LAST_MARK}]")
_WORD = re.compile(r"([^\W_]+)")
_UNSEEN = re.compile(f"['\u2018\u2019\u200b\ufeff{_FIRST_MARK}-{_LAST_MARK}]")
_FILLERS = ("the", "into")
_NUMBER = re.compile(r"[^\w-]*(?:(?:move|option|action|number)\W*)?([0-9]{1,9})(?!\w|[.,][0-9])")
_NUMBER_AFTER = re.compile(rf"{_MARK.pattern}\W*\(([0-9]{{1,9}})\)")
_RUNS_ON = re.compile(rf"({_MARK.pattern}) (?!(?:to|and|or|for|with|on|at|as|now|again|next)\b)\w")
_REMARK = re.compile(r"[.!;(\u2013\u2014]| - |\b(?:because|since)\b")
_SENTENCE = re.compile(r"[^.!?;\n]+\??")
_CLAUSE_ENDS = re.compile(
    r",(?! (?:or|and|then) )|[:(\u2013\u2014]| - |\b(?:(?<!anything )but|so|because|since)\b"
)
_REFUSED = re.compile(
    r"\b(?:not|no|never|dont|wont|cant|cannot|shouldnt|wouldnt|avoid|but|except|instead of"
    r"|rather than)\b"
)
_SUPPOSED = re.compile(
    r"\?|^\W*(?:then|after|once)\b|\b(?:if|unless|maybe|perhaps|later|next turn|otherwise)\b"
    r"|\b(?:id|i would)\b.{0,200}\bbut\b"
)
_RETRACTED = re.compile(r"\b(?:actually|instead|second thoughts?|scratch that|my mind)\b")
# "Let's focus on the odds" and "I force my way in" use a move's name as a common verb.
_AS_A_MOVE = rf"(?:(?<=use ){_MARK.pattern}|{_MARK.pattern}(?! (?:on|my way|our way)\b))"
_CHOSEN = re.compile(
    r"\b(?:i|we|ill|well|id|im|lets|let us|(?:move|action|answer|choice|option) is|best to)"
    r"(?: (?:will|shall|should|must|am|are|now|just|think|going|go|with|for|to|choose|pick|select"
    r"|play|take|try|decide|opt|use|a|the|move|would|recommend|suggest))*"
    rf"\W*{_AS_A_MOVE}|{_MARK.pattern}\W*(?:is (?:the |my )?best|it is)\b"
)
_ORDERED = re.compile(
    rf"[\W_]*{_MARK.pattern}(?:[\W_]*$|\W*\b(?:the|it|now|again|please|check|maneuver|or)\b)"
)
_JUDGED = re.compile(r"\b(?:is|was|would|could|might|seems|looks)\b")


class Reading(NamedTuple):
    """What a reply comes to. Only a `legal` one is played."""

    verdict: Verdict
    actions: tuple[int, ...]  # one if it is legal or illegal, several if ambiguous, else none


def read_reply(reply: str, names: Mapping[int, Sequence[str]], legal: Collection[int]) -> Reading:
    """`names` has what each action may be called, whether it is legal now or not."""
    meant = tuple(sorted(_Reader(names, legal).meant(_without_thoughts(reply))))
    if len(meant) != 1:
        return Reading("ambiguous" if meant else "unreadable", meant)
    return Reading("legal" if meant[0] in legal else "illegal", meant)


def _without_thoughts(reply: str) -> str:
    """A thought that is never closed was cut off before the model had decided."""
    spoken = _THOUGHT_BEGINS.split(_THOUGHT_ENDS.split(reply)[-1])[0]
    return "\n".join(_CONTROL_TOKEN.sub("\n", spoken).splitlines())


def _words(text: str) -> tuple[str, ...]:
    return tuple(it for it in _WORD.findall(_UNSEEN.sub("", fold(text))) if it not in _FILLERS)


def _value(declaration: re.Match[str]) -> str:
    value = declaration[declaration.lastgroup or 0]
    if declaration.lastgroup == "json":
        try:
            return str(json.loads(value))
        except ValueError:
            pass
    return value


class _Reader:
    """Each method gives the actions that some text may mean."""

    def __init__(self, names: Mapping[int, Sequence[str]], legal: Collection[int]) -> None:
        self._names, self._legal = names, set(legal)
        self._exact: dict[str, set[int]] = {}
        self._loose: dict[tuple[str, ...], set[int]] = {}
        for action, spellings in names.items():
            for name in spellings:
                self._exact.setdefault(fold(name), set()).add(action)
                self._loose.setdefault(_words(name), set()).add(action)
        self._marks = {words: chr(ord(_FIRST_MARK) + n) for n, words in enumerate(self._loose)}
        self._by_mark = {mark: self._loose[words] for words, mark in self._marks.items()}
        self._phrases = {mark for words, mark in self._marks.items() if len(words) > 1}
        self._longest = max(map(len, self._loose), default=0)

    def meant(self, reply: str) -> set[int]:
        if exact := self._exact.get(fold(reply)):
            return exact
        if declarations := list(_DECLARATION.finditer(reply)):
            return self._declared(reply, declarations)
        lines = [line for line in reply.split("\n") if _WORD.search(line)]
        # A move alone on the last line is the answer, unless it ends a list of them.
        if lines and (last := self._alone(lines[-1])):
            return last.union(*map(self._alone, lines[-2:-1]))
        return self._in_prose(reply) or set().union(*map(self._alone, lines[:1]))

    def _declared(self, reply: str, declarations: list[re.Match[str]]) -> set[int]:
        """The last one counts, along with any in a row with it, or a change of mind after it."""
        last = declarations[-1]
        meant, after = self._answer(_value(last)), reply[last.end() :]
        if not meant:
            return meant
        for earlier in declarations[:-1]:
            in_one_object = earlier.lastgroup == last.lastgroup and last.lastgroup in _KEYS
            just_before = earlier is declarations[-2]
            if in_one_object or (
                just_before and not _WORD.search(reply, earlier.end(), last.start())
            ):
                meant |= self._answer(_value(earlier))
        for sentence in _SENTENCE.findall(self._marked(f"{_value(last)}\n{after}")):
            if _RETRACTED.search(sentence) and not _SUPPOSED.search(sentence):
                meant |= self._mentioned(_REFUSED.split(sentence)[0])
        return meant | self._chosen(after)

    def _answer(self, text: str) -> set[int]:
        """For text that is offered as the move, perhaps with a remark after it."""
        if alone := self._alone(text):
            return alone
        numbered, rest = self._numbered(self._marked(text))
        head = _REFUSED.split(_REMARK.split(rest)[0])[0]
        if _JUDGED.search(head) or _SUPPOSED.search(head):
            return self._in_prose(text)
        if numbered is not None and not _MARK.search(head):
            return numbered if not _WORD.search(head) else set()
        # "attack wolves" names a target, but "enter hall of mirrors" is not "enter hall".
        if any(mark in self._phrases for mark in _RUNS_ON.findall(head)):
            return set()
        after = self._names.keys() & map(int, _NUMBER_AFTER.findall(rest))
        named = self._mentioned(head)
        return named | after | (numbered or set()) if named else set()

    def _alone(self, line: str) -> set[int]:
        """For a move with nothing else: its name, its number, both, or the end of its name."""
        if exact := self._exact.get(fold(line)):
            return set(exact)
        if line.rstrip().endswith(("?", ":")):
            return set()
        marked = self._marked(line)
        numbered, rest = self._numbered(marked)
        if named := self._mentioned(rest):
            return set() if _WORD.search(rest) else named | (numbered or set())
        if numbered is not None and not _WORD.search(rest):
            return numbered | self._ending_in(_words(line))
        return self._ending_in(_words(line))

    def _numbered(self, marked: str) -> tuple[set[int] | None, str]:
        """The action whose number starts the text, or None if no number does; and the rest."""
        if not (number := _NUMBER.match(marked)) or _MARK.search(number[0]):
            return None, marked
        return {int(number[1])} & self._names.keys(), marked[number.end() :].lstrip(" .:)]-*(")

    def _ending_in(self, words: tuple[str, ...]) -> set[int]:
        ends = (its for name, its in self._loose.items() if words and name[-len(words) :] == words)
        return self._legal & set().union(*ends)

    def _in_prose(self, reply: str) -> set[int]:
        """Moves that the writer says they choose, or else that they give as an order."""
        orders = (
            it for it in self._asserted(reply) if _ORDERED.match(it) and not _JUDGED.search(it)
        )
        return self._chosen(reply) or self._mentioned("".join(orders))

    def _chosen(self, reply: str) -> set[int]:
        choices = filter(None, map(_CHOSEN.search, self._asserted(reply)))
        return self._mentioned("".join(choice.string[choice.start() :] for choice in choices))

    def _asserted(self, reply: str) -> Iterator[str]:
        for sentence in _SENTENCE.findall(self._marked(reply)):
            if not _SUPPOSED.search(sentence):
                for clause in _CLAUSE_ENDS.split(sentence):
                    yield _REFUSED.split(clause)[0]

    def _mentioned(self, marked: str) -> set[int]:
        return set().union(*(self._by_mark[mark] for mark in _MARK.findall(marked)))

    def _marked(self, text: str) -> str:
        return "\n".join(map(self._marked_line, text.split("\n")))

    def _marked_line(self, line: str) -> str:
        """With a mark for each name, so that nothing inside one is taken for grammar."""
        parts = _WORD.split(_UNSEEN.sub("", fold(line)))  # words at the odd places
        places = [n for n in range(1, len(parts), 2) if parts[n] not in _FILLERS]
        words, at = tuple(parts[n] for n in places), 0
        while at < len(words):
            lengths = range(min(self._longest, len(words) - at), 0, -1)
            length = next((n for n in lengths if words[at : at + n] in self._marks), 0)
            if length:
                first, last = places[at], places[at + length - 1]
                mark = self._marks[words[at : at + length]]
                parts[first : last + 1] = [mark] + [""] * (last - first)
            at += length or 1
        return "".join(parts)
