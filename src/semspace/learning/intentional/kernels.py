"""The intentional model's inner loops: one situation's likelihood, and moves between lexicons.

With Z the normaliser of P_NR, and c_w = κ for a linked word and 1 for any other, the score splits as

    −α|L| + Σ_w count(w)·log c_w − tokens·log Z + Σ_situations log f,
    f = prior · Σ_I Π_w [ 1 − γ + γ·(u + Σ_{o∈I} P_R(w|o)·Z/κ) / |I| ],

where u counts the objects in I that have no link. Only f needs the corpus, and f depends on Z only where
a word is heard with an object that it is linked to: a *hit*.

These kernels share a file because Numba's cache misses edits to a kernel in another.
"""

from typing import NamedTuple

import numpy as np

from ..._runtime.jit import bare_kernel

EXACT_TERMS, ROUGH_TERMS = 2**15, 2**9
"""A situation's sum over intentions is exact if it takes no more than the first, else cut to the second."""


class Evidence(NamedTuple):
    """The situations, indexed for rescoring."""

    tokens: np.ndarray
    token_offsets: np.ndarray
    scenes: np.ndarray
    scene_offsets: np.ndarray
    observed: np.ndarray  # This is true where the scene is the intention itself.
    left_out: int  # Only intentions that lack this place in the scene are summed. -1 sums them all.
    word_counts: np.ndarray
    # For each word and object, this is the pair's row in the next three, or -1 if they never meet.
    pair_ids: np.ndarray
    pair_tokens: np.ndarray
    pair_situations: np.ndarray
    pair_offsets: np.ndarray
    object_situations: np.ndarray
    object_offsets: np.ndarray
    binomials: np.ndarray
    subsets: np.ndarray  # These are the powers of two.


class Parameters(NamedTuple):
    alpha: float
    gamma: float
    kappa: float
    vocabulary_size: float
    empty_intentions: bool
    informative: bool


class State(NamedTuple):
    """A lexicon, with each situation's cached log f."""

    linked: np.ndarray  # This has a row for each word and a column for each object.
    senses: np.ndarray  # This counts each word's links.
    names: np.ndarray  # This counts each object's links.
    links: np.ndarray  # Each row is a word and an object. The first totals[LINKS] are in use.
    totals: np.ndarray
    log_f: np.ndarray
    hits: np.ndarray  # This counts the hits in each situation.
    # A proposal keeps the situations that it has rescored, and their new values, in the next four.
    visited: np.ndarray
    queue: np.ndarray
    new_log_f: np.ndarray
    new_hits: np.ndarray
    # The next two are work space for one situation.
    weights: np.ndarray  # This has a row for each position with a hit, and a column for each token with one.
    vectors: np.ndarray


LINKS, KNOWN, HITS, QUEUED, PROPOSALS, WORK = range(6)  # These are the places in State.totals.


@bare_kernel
def _informativeness(word: int, scene: np.ndarray, linked: np.ndarray) -> float:
    """One over the number of objects in view that the word names."""
    named = 0
    for thing in scene:
        named += linked[word, thing]
    return 1.0 / named


@bare_kernel
def _sum_over_intentions(
    weights: np.ndarray,
    vectors: np.ndarray,
    binomials: np.ndarray,
    sizes: tuple[int, int, int, int, int],
    smallest: int,
    gamma: float,
    scale: float,
) -> tuple[float, int]:
    """Σ_I Π_w [...] over intentions of at least `smallest` ≥ 1 objects, each hit token times `scale`.

    Positions without a hit are interchangeable, so they are counted and not listed. A hit position that
    shares no token with another contributes a factor of its own, and these multiply as a polynomial in
    the number intended. Only *tangled* positions, which share a token, are enumerated. Past EXACT_TERMS,
    most tangled positions enter each token's probability through their expected share. Returns the sum
    and the number of its terms.
    """
    objects, unlinked, positions, tokens, hits = sizes
    sharers, joint, averaged, polynomial = vectors[0], vectors[1], vectors[2], vectors[3]
    tangled, alone = vectors[4], vectors[5]
    linked = objects - unlinked
    n_tangled = n_alone = 0
    for t in range(hits):
        joint[t], averaged[t] = 1.0, 0.0
    for p in range(positions):
        shares = False
        for t in range(hits):
            shares |= weights[p, t] > 0 and sharers[t] > 1
        if not shares:
            alone[n_alone] = p
            n_alone += 1
            for t in range(hits):
                joint[t] *= weights[p, t] == 0
        else:
            tangled[n_tangled] = p
            n_tangled += 1
    counted = (unlinked + 1) * (linked + 1)
    if counted << min(n_tangled, 30) > EXACT_TERMS:
        while n_tangled and counted << min(n_tangled, 30) > ROUGH_TERMS:
            n_tangled -= 1
            for t in range(hits):
                averaged[t] += weights[int(tangled[n_tangled]), t]
    idle = linked - n_tangled - n_alone

    total = 0.0
    for u in range(unlinked + 1):
        for chosen in range(max(smallest - u, 0), linked + 1):
            each = gamma / (u + chosen)
            base = 1.0 - gamma + each * u
            for k in range(n_tangled + n_alone + 1):
                polynomial[k] = 0.0
            for subset in range(1 << n_tangled):
                product, members = 1.0, 0
                for bit in range(n_tangled):
                    members += subset >> bit & 1
                for t in range(hits):
                    if joint[t]:
                        weight = averaged[t] * chosen / max(linked, 1)
                        for bit in range(n_tangled):
                            weight += (subset >> bit & 1) * weights[int(tangled[bit]), t]
                        product *= (base + each * weight) * scale
                polynomial[members] += product
            for i in range(n_alone):
                inside = outside = 1.0
                for t in range(hits):
                    weight = weights[int(alone[i]), t]
                    if weight > 0:
                        inside *= (base + each * weight) * scale
                        outside *= base * scale
                for k in range(n_tangled + i + 1, 0, -1):
                    polynomial[k] = polynomial[k] * outside + polynomial[k - 1] * inside
                polynomial[0] *= outside
            ways = 0.0
            for k in range(max(chosen - idle, 0), min(chosen, n_tangled + n_alone) + 1):
                ways += polynomial[k] * binomials[idle, chosen - k]
            total += binomials[unlinked, u] * ways * base ** (tokens - hits)
    return total, counted << n_tangled


@bare_kernel
def rescore(
    data: Evidence, state: State, model: Parameters, which: np.ndarray, hits_only: bool, floor: float
) -> float:
    """Queue log f for those situations that this proposal has not yet visited; return the change.

    Stops early once the change is below `floor`.
    """
    linked, names, totals = state.linked, state.names, state.totals
    weights, vectors = state.weights, state.vectors
    boost = (model.vocabulary_size - totals[KNOWN] * (1.0 - model.kappa)) / model.kappa
    scale = 1.0 / (1.0 + boost)  # Scaling keeps long utterances within the range of a float.
    log_scale = np.log(scale)
    change = 0.0
    for s in which:
        if state.visited[s] == totals[PROPOSALS] or (hits_only and state.hits[s] == 0):
            continue
        first, last = data.scene_offsets[s], data.scene_offsets[s + 1]
        hits = positions = unlinked = 0
        for i in range(data.token_offsets[s], data.token_offsets[s + 1]):
            word, sharers = data.tokens[i], 0
            for p in range(first, last if state.senses[word] else first):
                sharers += linked[word, data.scenes[p]]
            if sharers:
                vectors[0, hits], vectors[1, hits] = sharers, word
                hits += 1
        for p in range(first, last):
            if p - first == data.left_out:
                continue
            thing, hit = data.scenes[p], False
            unlinked += names[thing] == 0
            for t in range(hits):
                says = linked[int(vectors[1, t]), thing]
                weights[positions, t] = boost / names[thing] if says else 0.0
                hit |= says
            if hit and model.informative:
                choices = 0.0
                for link in range(totals[LINKS]):
                    if state.links[link, 1] == thing:
                        choices += _informativeness(state.links[link, 0], data.scenes[first:last], linked)
                for t in range(hits):
                    weights[positions, t] *= names[thing] / (vectors[0, t] * choices)
            positions += hit

        objects, tokens = last - first, data.token_offsets[s + 1] - data.token_offsets[s]
        sizes = (objects - (data.left_out >= 0), unlinked, positions, tokens, hits)
        smallest = max(objects, 1) if data.observed[s] else 1
        total, terms = _sum_over_intentions(
            weights, vectors, data.binomials, sizes, smallest, model.gamma, scale
        )
        may_be_empty = objects == 0 or (model.empty_intentions and not data.observed[s])
        if may_be_empty:
            total += scale**hits
        if not data.observed[s]:
            total /= data.subsets[objects] - (not may_be_empty)
        log_f = np.log(max(total, 1e-320)) - hits * log_scale

        slot = totals[QUEUED]
        state.queue[slot], state.new_log_f[slot], state.new_hits[slot] = s, log_f, hits
        state.visited[s] = totals[PROPOSALS]
        totals[QUEUED] += 1
        totals[WORK] += terms + 2
        change += log_f - state.log_f[s]
        if change < floor:
            break
    return change


@bare_kernel
def _toggle(state: State, model: Parameters, counts: np.ndarray, word: int, thing: int) -> float:
    """Add or remove one link; return the change in −α|L| + Σ count·log c."""
    totals, links = state.totals, state.links
    sign = -1 if state.linked[word, thing] else 1
    slot = totals[LINKS]
    if sign > 0:
        links[slot, 0], links[slot, 1] = word, thing
    else:
        slot -= 1
        while links[slot, 0] != word or links[slot, 1] != thing:
            slot -= 1
        links[slot, 0], links[slot, 1] = links[totals[LINKS] - 1, 0], links[totals[LINKS] - 1, 1]
    known = int(state.senses[word] + sign > 0) - int(state.senses[word] > 0)
    state.linked[word, thing] = sign > 0
    state.senses[word] += sign
    state.names[thing] += sign
    totals[LINKS] += sign
    totals[KNOWN] += known
    return known * counts[word] * np.log(model.kappa) - sign * model.alpha


@bare_kernel
def _propose(
    data: Evidence, state: State, model: Parameters, move: np.ndarray, shrinks: int, grows: int, floor: float
) -> float:
    """Toggle the links in `move`, and keep them if the score changes by more than `floor`.

    `shrinks` and `grows` are the objects left with fewer and with more names (−1 for none). Returns the
    change made. An object's extra name only dilutes its others, and a larger Z lifts a hit by at most its
    own ratio, so most proposals are refused, exactly, after a few situations.
    """
    totals = state.totals
    totals[PROPOSALS] += 1
    totals[QUEUED] = 0
    known, change = totals[KNOWN], 0.0
    for i in range(len(move)):
        change += _toggle(state, model, data.word_counts, move[i, 0], move[i, 1])
    before = model.vocabulary_size - known * (1.0 - model.kappa)
    log_ratio = np.log1p((known - totals[KNOWN]) * (1.0 - model.kappa) / before)
    change -= len(data.tokens) * log_ratio
    hopeless = -np.inf if model.informative else floor - totals[HITS] * max(log_ratio, 0.0)

    # Rescore where the toggled pairs meet, then where their objects are seen, and then every other hit.
    for step in range(2 * len(move) + 1):
        limit, hits_only = -np.inf, False
        if step < len(move):
            pair = data.pair_ids[move[step, 0], move[step, 1]]
            if pair < 0:
                continue
            which = data.pair_situations[data.pair_offsets[pair] : data.pair_offsets[pair + 1]]
        elif step < 2 * len(move):
            thing = move[step - len(move), 1]  # A move lists its removals first.
            if thing != shrinks and thing != grows and not model.informative:
                continue
            which = data.object_situations[data.object_offsets[thing] : data.object_offsets[thing + 1]]
            hits_only = state.names[thing] > (thing == grows)
            limit = hopeless if thing == grows else limit
        else:
            if log_ratio == 0:
                continue
            which, hits_only, limit = data.object_situations, True, hopeless
        if change >= limit:
            change += rescore(data, state, model, which, hits_only, limit - change)
        if change < limit:
            break

    if not change > floor:
        for i in range(len(move) - 1, -1, -1):
            _toggle(state, model, data.word_counts, move[i, 0], move[i, 1])
        return 0.0
    for slot in range(totals[QUEUED]):
        s = state.queue[slot]
        totals[HITS] += state.new_hits[slot] - state.hits[s]
        state.log_f[s], state.hits[s] = state.new_log_f[slot], state.new_hits[slot]
    return change


@bare_kernel
def apply(
    data: Evidence, state: State, model: Parameters, moves: np.ndarray, floors: np.ndarray, move: np.ndarray
) -> float:
    """Try each move in turn, keeping those that change the score by more than their floor.

    A move is (word, object, word, object). With −1 in the third place it adds or removes the first link.
    Otherwise it is a swap, which needs exactly one of the two links to be present if they share a word or
    an object, and else exchanges the objects of two links. Every move is its own inverse, so floors of
    T·log(uniform) make a Metropolis sampler at temperature T. Returns the change in the score.
    """
    linked, totals = state.linked, state.totals
    change, log_kappa = 0.0, np.log(model.kappa)
    for i in range(len(moves)):
        word, thing, word2, thing2 = moves[i, 0], moves[i, 1], moves[i, 2], moves[i, 3]
        shrinks = grows = -1
        if word2 < 0 and linked[word, thing]:
            size, shrinks = 1, thing
        elif word2 < 0:
            size, grows = 1, thing
            normaliser = model.vocabulary_size - totals[KNOWN] * (1.0 - model.kappa)
            best = -model.alpha
            if state.senses[word] == 0:
                step = (1.0 - model.kappa) / (normaliser - 1.0 + model.kappa)  # This is a bound on log(Z/Z′).
                best += data.word_counts[word] * log_kappa + len(data.tokens) * max(step, 0.0)
            pair = data.pair_ids[word, thing]
            if pair >= 0:
                lift = (
                    model.gamma * normaliser / (model.kappa * (1.0 - model.gamma) * (state.names[thing] + 1))
                )
                best += data.pair_tokens[pair] * np.log1p(lift)
            if best < floors[i] and model.kappa <= 1 and not model.informative:
                continue
        elif word == word2 or thing == thing2:
            if linked[word, thing] == linked[word2, thing2]:
                continue
            if linked[word2, thing2]:
                word, thing, word2, thing2 = word2, thing2, word, thing
            size = 2
            if thing != thing2:
                shrinks, grows = thing, thing2
        else:
            if linked[word, thing2]:
                thing, thing2 = thing2, thing
            if (
                not (linked[word, thing] and linked[word2, thing2])
                or linked[word, thing2]
                or linked[word2, thing]
            ):
                continue
            size = 4
        move[0, 0], move[0, 1], move[1, 0], move[1, 1] = word, thing, word2, thing2
        move[2, 0], move[2, 1], move[3, 0], move[3, 1] = word, thing2, word2, thing
        change += _propose(data, state, model, move[:size], shrinks, grows, floors[i])
    return change
