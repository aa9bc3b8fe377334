"""How morphemes are spelled: laying them over a word, and the changes that they undergo."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, permutations
from os.path import commonprefix

from segmenter.corpus.characters import nfc, unpunctuated, visible

START, END = "\x02", "\x03"
_SUBSTITUTION = 1.4  # its cost, where a letter more or less costs 1
_LONGEST_CHANGE, _LEAST_CHANCE, _MOST_VARIANTS = 3, 0.015, 6
_MOST_ALLOMORPHS, _LEAST_SWAP = 12, 0.05
# Any last letter is taken to have been dropped this often, and each change this much less often.
_DROPPED, _DISCOUNT = 0.3, 0.6


@lru_cache(maxsize=2**17)
def letters_of(word: str) -> str:
    """As words are compared."""
    return nfc(unpunctuated("".join(visible(word).split()))).lower()


def _edit_costs(first: str, second: str) -> list[list[float]]:
    """Of turning each beginning of the one into each beginning of the other."""
    costs = [list(map(float, range(len(second) + 1)))]
    for old in first:
        above, row = costs[-1], [costs[-1][0] + 1]
        for k, new in enumerate(second):
            kept = above[k] if old == new else above[k] + _SUBSTITUTION
            row.append(min(kept, above[k + 1] + 1, row[k] + 1))
        costs.append(row)
    return costs


@lru_cache(maxsize=2**17)
def spelled(letters: str, forms: tuple[str, ...]) -> tuple[str, ...]:
    """The letters of each form, by the cheapest edits. They may be none."""
    forms = tuple(nfc(form).lower() for form in forms)
    whole = "".join(forms)
    if whole == letters:
        return forms
    if len(forms) == 1:
        return (letters,)
    costs, places = _edit_costs(whole, letters), [0] * (len(whole) + 1)
    in_forms, in_word = len(whole), len(letters)
    while in_forms:
        cost = costs[in_forms][in_word]
        if in_word and cost == costs[in_forms][in_word - 1] + 1:
            in_word -= 1  # a letter that is added between two forms goes with the second
            continue
        places[in_forms] = in_word
        in_forms -= 1
        if in_word:
            change = 0 if whole[in_forms] == letters[in_word - 1] else _SUBSTITUTION
            if cost == costs[in_forms][in_word - 1] + change:
                in_word -= 1
    edges = [0, *(places[end] for end in accumulate(map(len, forms[:-1]))), len(letters)]
    return tuple(letters[start:end] for start, end in pairwise(edges))


def _shared_start(first: str, second: str) -> int:
    return len(commonprefix([first, second]))  # noqa: RUF071 (these are no paths)


@lru_cache(maxsize=2**16)
def _change(first: str, second: str) -> tuple[str, str] | None:
    """What turns one into the other, with the edge that it touches."""
    first, second = START + first + END, START + second + END
    head = _shared_start(first, second)
    tail = _shared_start(first[head:][::-1], second[head:][::-1])
    old, new = first[head : len(first) - tail], second[head : len(second) - tail]
    if max(len(old), len(new)) > _LONGEST_CHANGE or head + tail < 4:
        return None
    if tail == 1:
        return old + END, new + END
    if head == 1 or not old:
        return first[head - 1] + old, first[head - 1] + new
    return old, new


def _stretches(letters: str) -> list[tuple[int, str]]:
    """Those that a change may apply to, each with its start."""
    marked = START + letters + END
    sizes = range(1, _LONGEST_CHANGE + 2)
    return [(k, marked[k : k + size]) for size in sizes for k in range(len(marked) - size + 1)]


class Alternations:
    """Letters that take each other's places in affixes with one gloss, as in vowel harmony."""

    def __init__(self, variants: Collection[Sequence[str]]) -> None:
        seen, could = Counter[tuple[str, str]](), Counter[str]()
        for spellings in variants:
            could.update(set("".join(spellings)))
            pairs = permutations(spellings[:_MOST_ALLOMORPHS], 2)
            seen.update({swap for pair in pairs for swap in _swaps(*pair)})
        self._by_letter: dict[str, list[tuple[str, float]]] = {}
        for (old, new), count in sorted(seen.items()):
            chance = (count - _DISCOUNT) / (could[old] + 2)
            if chance > _LEAST_SWAP:
                self._by_letter.setdefault(old, []).append((new, math.log(chance)))

    def _once(self, letters: str, first: int) -> Iterator[tuple[int, str, float]]:
        for k in range(first, len(letters)):
            for new, log_chance in self._by_letter.get(letters[k], ()):
                yield k, letters[:k] + new + letters[k + 1 :], log_chance

    def of(self, letters: str) -> Iterator[tuple[str, float]]:
        """With one or two letters changed, and the log chance of that."""
        for place, once, first_chance in self._once(letters, 0):
            yield once, first_chance
            for _, twice, second_chance in self._once(once, place + 1) if len(letters) > 2 else ():
                if first_chance + second_chance > math.log(_LEAST_CHANCE):
                    yield twice, first_chance + second_chance


def _swaps(first: str, second: str) -> list[tuple[str, str]]:
    """The letters in which two spellings differ, if those are few."""
    if len(first) != len(second):
        return []
    swaps = [(old, new) for old, new in zip(first, second, strict=True) if old != new]
    return swaps if len(swaps) <= min(len(first) / 2, 2) else []


class SoundChanges:
    """Those that several morphemes' variants show, each with its chance where it could apply."""

    def __init__(self, variants: Collection[Sequence[str]]) -> None:
        seen: dict[tuple[str, str], float] = Counter()  # type: ignore[assignment]
        could = Counter[str]()
        for spellings in variants:
            pairs = permutations(spellings[:_MOST_VARIANTS], 2)
            for change in dict.fromkeys(filter(None, (_change(*pair) for pair in pairs))):
                seen[change] += 1
            could.update({old for each in spellings for _, old in _stretches(each)})
        for last in dict.fromkeys(spellings[0][-1] for spellings in variants):
            seen[last + END, END] += _DROPPED
        self._by_old: dict[str, list[tuple[str, float]]] = {}
        for (old, new), count in seen.items():
            chance = (count - _DISCOUNT if count >= 1 else count) / (could[old] + 3)
            if chance > _LEAST_CHANCE:
                self._by_old.setdefault(old, []).append((new, math.log(chance)))

    def of(self, letters: str) -> Iterator[tuple[str, float]]:
        """Other spellings, with their log chances."""
        marked = START + letters + END
        for start, old in _stretches(letters):
            for new, log_chance in self._by_old.get(old, ()):
                changed = (marked[:start] + new + marked[start + len(old) :])[1:-1]
                if len(changed) > 1:
                    yield changed, log_chance
