"""The slow, obvious versions. They share no code with the package."""

import itertools
import math
from collections import Counter


def split(sentences, bits):
    """Each sentence's words, given a bit for every character of the corpus."""
    bits, result = iter(bits), []
    for sentence in sentences:
        words = [""]
        for character in sentence:
            words[-1] += character
            words += [""] * int(next(bits))
        result.append(words[:-1])
    return result


def segmentations(sentences):
    choices = [(1,) if k == len(s) - 1 else (0, 1) for s in sentences for k in range(len(s))]
    return itertools.product(*choices)


def log_g0(sentences, beta, base="uniform", discount=0.75):
    """A function from a word to its log probability."""
    counts = Counter("".join(sentences))
    pairs = Counter(pair for sentence in sentences for pair in itertools.pairwise(sentence))

    def p_char(previous, character):
        if base == "uniform":
            return 1 / len(counts)
        unigram = counts[character] / counts.total()
        after = [count for (first, _), count in pairs.items() if first == previous]
        if base == "unigram" or not after:
            return unigram
        return (
            max(pairs[previous, character] - discount, 0) + discount * len(after) * unigram
        ) / sum(after)

    def of(word):
        spelling = sum(math.log(p_char(*pair)) for pair in zip([None, *word], word, strict=False))
        return math.log(beta) + (len(word) - 1) * math.log(1 - beta) + spelling

    return of


def with_word_list(log_g0, words, share):
    return lambda w: math.log((1 - share) * math.exp(log_g0(w)) + share * (w in words) / len(words))


def dp_log_joint(words, gamma, s, log_g0):
    """The chain rule, word by word."""
    seen, total = Counter(), 0.0
    for sentence in words:
        total += math.log(gamma) + (len(sentence) - 1) * math.log(1 - gamma)
        for word in sentence:
            log_mass = math.log(s) + log_g0(word)
            total += math.log(seen[word] + math.exp(log_mass)) if seen[word] else log_mass
            total -= math.log(seen.total() + s)
            seen[word] += 1
    return total


def bigram_joint(words, d1, a1, d2, a2, log_g0):
    """The sum over every way of seating the words."""
    events = [pair for sentence in words for pair in itertools.pairwise(["$", *sentence, "$"])]

    def ways(tables, restaurant, dish, d, a):
        """`tables` holds (restaurant, dish, size); the restaurant None is the unigram one."""
        sizes = [size for owner, _, size in tables if owner == restaurant]
        for k, (owner, served, size) in enumerate(tables):
            if (owner, served) == (restaurant, dish):
                yield (
                    (size - d) / (sum(sizes) + a),
                    [*tables[:k], (owner, dish, size + 1), *tables[k + 1 :]],
                )
        new, opened = (a + d * len(sizes)) / (sum(sizes) + a), [*tables, (restaurant, dish, 1)]
        if restaurant is None:
            yield new * (0.5 if dish == "$" else 0.5 * math.exp(log_g0(dish))), opened
        else:
            for p, seated in ways(opened, None, dish, d1, a1):
                yield new * p, seated

    def rest(index, tables):
        if index == len(events):
            return 1.0
        return sum(
            p * rest(index + 1, seated) for p, seated in ways(tables, *events[index], d2, a2)
        )

    return rest(0, [])


def hmm_joint(transition, emission, words, tags):
    edge = len(transition) - 1
    p = math.prod(transition[a][b] for a, b in itertools.pairwise([edge, *tags, edge]))
    return p * math.prod(emission[word][tag] for word, tag in zip(words, tags, strict=True))


def trigram_log_joint(trellis, tags):
    edge = len(trellis.transition) - 1
    path, total = [edge, edge, *tags, edge], 0.0
    for t, word in enumerate(trellis.words):
        first, before, tag, after = path[t : t + 4]
        company = trellis.company[trellis.company_rows[word][tag]]
        total += trellis.transition[first][before][tag] + trellis.emission[word][tag]
        total += company[0][before] + company[1][after]
    return total + trellis.transition[path[-3]][path[-2]][edge]


def tempered(log_weights, tau):
    top = max(log_weights.values())
    weights = {state: math.exp(tau * (value - top)) for state, value in log_weights.items()}
    total = sum(weights.values())
    return {state: weight / total for state, weight in weights.items()}


def distance(counts, distribution):
    """Total variation between the frequencies and the distribution."""
    states = counts.keys() | distribution.keys()
    return sum(abs(counts[s] / counts.total() - distribution.get(s, 0)) for s in states) / 2


def f_scores(predicted, gold):
    def spans(lines):
        return {
            (row, *span)
            for row, line in enumerate(lines)
            for span in itertools.pairwise([0, *itertools.accumulate(map(len, line.split()))])
        }

    def edges(lines):
        return {(row, edge) for row, start, end in spans(lines) for edge in (start, end)}

    kinds = {
        "token": spans,
        "type": lambda lines: set(" ".join(lines).split()),
        "boundary_all": edges,
        "boundary_noedge": lambda lines: {(row, start) for row, start, _ in spans(lines) if start},
    }
    return {
        f"{name}_fscore": 2
        * len(of(predicted) & of(gold))
        / max(len(of(predicted)) + len(of(gold)), 1)
        for name, of in kinds.items()
    }
