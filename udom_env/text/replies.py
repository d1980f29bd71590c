"""Finding the move that a reply declares. A move that prose only mentions is never played."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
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

_LABEL = (
    r"(?:(?:my|final|chosen|selected|best|next)[ _]){0,2}"
    r"(?:move|action|answer|choice|decision)(?:[ _](?:input|name))?"
)
_TAG = rf"{_LABEL}|final|solution|command|execute"
_DECLARATION = re.compile(
    rf"""
      "(?:{_LABEL}|command|arguments)" \s*:\s* (?P<json> "(?:[^"\\\n]|\\.){{0,2000}}" | -?[0-9]+ )
    | '{_LABEL}' \s*:\s* (?P<python> '[^\n]{{0,500}}?'(?=\s*[,}}]) | -?[0-9]+ )
    | (?: [(,]\s{{0,9}} {_LABEL} \ ?=\ ? | (?: ^ | (?<=[\[`>]) ) (?:{_LABEL}|play|step|act) \( )
      (?P<argument> "[^"\n]{{0,500}}" | '[^\n]{{0,500}}?'(?=\s*[,)]) | -?[0-9]+(?=\s*[,)]) )
    | (?: <(?:{_TAG})> | <parameter(?:=|\ name=)"?{_LABEL}"?> | >{_LABEL}</arg_key>\s*<arg_value> )
      (?P<tagged> [^<]{{0,500}} ) </
    | \\(?:boxed|fbox)\{{ (?P<boxed> [^}}\n]{{0,500}} )
    | (?: ^ | (?<=[.!?]) ) [^\w\n]{{0,9}} (?:(?:so|thus|therefore),?\ )?
      (?: i\ (?:choose|pick|select) | (?:the|my)\ (?:final\ )?(?:answer|move|choice)\ is:? )
      \ (?P<stated> [^\n]{{1,500}} )
    | (?: (?: ^ | (?<=[.!?]) ) [^\w\n]{{0,9}} _{{0,2}} | \b(?=my\ |final\ ) ) {_LABEL}
      [*_`\ ]{{0,9}} (?: [:=\uff1a\u2192] | [-\u2013\u2014]>?\  | $ ) [*_`\s]{{0,20}}
      (?P<labelled> [^\n]{{0,500}} )
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_KEYS = ("json", "python")
# Some harnesses offer a tool for each move. That counts if no argument declares one.
_TOOL = re.compile(r'(?:"(?:name|tool)"\s*:\s*"|<function=|<invoke name=")([^">\n]{1,500})')
_LATEX = re.compile(r"\\(?:text\w*|math\w*|bf|rm)\b")

# The patterns below read folded text with no apostrophes, in which each move's name is one mark.
_FIRST_MARK, _LAST_MARK = "\U000f0000", "\U000ffffd"  # characters for private use
_MARK = re.compile(f"[{_FIRST_MARK}-{_LAST_MARK}]")
_WORD = re.compile(r"([^\W_]+)")
_UNSEEN = re.compile(f"['\u2018\u2019\u200b\ufeff{_FIRST_MARK}-{_LAST_MARK}]")
_FILLERS = ("the", "into")
_NUMBER = re.compile(
    r"[^\w-]*(?:(?:move|option|action|number)[^\w-]*)?([0-9]{1,9})(?!\w|[.,][0-9])"
)
_OPENS_WITH_A_MOVE = re.compile(rf"[\W_]*(?:use |move\W+)?{_MARK.pattern}")
_NUMBER_AFTER = re.compile(rf"{_MARK.pattern}\W*\(([0-9]{{1,9}})\)")
_RUNS_ON = re.compile(rf"({_MARK.pattern}) (?!(?:to|and|or|for|with|on|at|as|now|again|next)\b)\w")
_REMARK = re.compile(r"[.!;(\u2013\u2014]| - |\b(?:because|since)\b")
_SENTENCE = re.compile(r"[^.!?;\n]+\??")
_REFUSED = re.compile(
    r"\b(?:not|no|never|dont|wont|cant|cannot|shouldnt|wouldnt|avoid|but|except|instead of"
    r"|rather than)\b"
)
_SUPPOSED = re.compile(
    r"\?|^\W*(?:then|after|once)\b|\b(?:if|unless|when|maybe|perhaps|later|next turn|otherwise)\b"
)
_RETRACTED = re.compile(
    r"\b(?:actually|instead|second thoughts?|scratch that|my mind)\b"
    rf"|\b(?:i will|ill|lets) {_MARK.pattern}"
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
        if tools := _TOOL.findall(reply):
            return set().union(*map(self._alone, tools))
        alone = set().union(*map(self._alone, set(reply.split("\n"))))
        return alone and alone | self._second_thoughts(reply)

    def _declared(self, reply: str, declarations: list[re.Match[str]]) -> set[int]:
        """The last one counts, along with any in a row with it, or a change of mind after it."""
        last = declarations[-1]
        if not (meant := self._answer(_value(last))):
            return meant
        for earlier in declarations[:-1]:
            in_one_object = earlier.lastgroup == last.lastgroup and last.lastgroup in _KEYS
            just_before = earlier is declarations[-2]
            if in_one_object or (
                just_before and not _WORD.search(reply, earlier.end(), last.start())
            ):
                meant |= self._answer(_value(earlier))
        if last.lastgroup in (*_KEYS, "argument"):  # what follows is more data
            return meant
        return meant | self._second_thoughts(f"{_value(last)}\n{reply[last.end() :]}")

    def _second_thoughts(self, text: str) -> set[int]:
        """Prose can only make a reply ambiguous."""
        sentences = _SENTENCE.findall(self._marked(text))
        retractions = (it for it in sentences if _RETRACTED.search(it) and not _SUPPOSED.search(it))
        return self._mentioned("".join(_REFUSED.split(it)[0] for it in retractions))

    def _answer(self, text: str) -> set[int]:
        """For what is declared: another declaration, or a move with perhaps a remark after it."""
        if exact := self._exact.get(fold(text)):
            return set(exact)
        if nested := list(_DECLARATION.finditer(text)):
            return self._declared(text, nested)
        if alone := self._alone(text := _LATEX.sub("", text)):
            return alone
        numbered, rest = self._numbered(self._marked(text))
        head = _REFUSED.split(_REMARK.split(rest)[0])[0]
        if _JUDGED.search(head) or _SUPPOSED.search(head):
            return set()
        if not _OPENS_WITH_A_MOVE.match(head):
            return numbered if numbered and not _WORD.search(head) else set()
        # "attack wolves" names a target, but "enter hall of mirrors" is not "enter hall".
        if any(mark in self._phrases for mark in _RUNS_ON.findall(head)):
            return set()
        after = self._names.keys() & map(int, _NUMBER_AFTER.findall(rest))
        return self._mentioned(head) | after | (numbered or set())

    def _alone(self, line: str) -> set[int]:
        """For a move with nothing else: its name, its number, both, or the end of its name."""
        if exact := self._exact.get(fold(line)):
            return set(exact)
        if line.rstrip().endswith(("?", ":")):
            return set()
        marked = self._marked(line)
        numbered, rest = self._numbered(marked)
        if named := self._mentioned(rest):
            only_moves = not _WORD.search(rest.replace(" or ", " ") if len(named) > 1 else rest)
            return named | (numbered or set()) if only_moves else set()
        if numbered is not None and not _WORD.search(rest):
            return numbered | self._numbering(_words(line)[-1])
        return self._ending_in(_words(line))

    def _numbering(self, numeral: str) -> set[int]:
        """Legal moves with this number in their names, such as `enter 2. Hall`."""
        named = (its for words, its in self._loose.items() if numeral in words)
        return self._legal & set().union(*named)

    def _numbered(self, marked: str) -> tuple[set[int] | None, str]:
        """The action whose number starts the text, or None if no number does; and the rest."""
        if not (number := _NUMBER.match(marked)) or _MARK.search(number[0]):
            return None, marked
        return {int(number[1])} & self._names.keys(), marked[number.end() :].lstrip(" .:)]-*(")

    def _ending_in(self, words: tuple[str, ...]) -> set[int]:
        ends = (its for name, its in self._loose.items() if words and name[-len(words) :] == words)
        return self._legal & set().union(*ends)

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
