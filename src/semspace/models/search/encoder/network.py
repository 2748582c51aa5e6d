"""Texts to unit vectors, through a tokenizer and an ONNX graph."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ....errors import SemspaceError, require
from ....steps.compare.measures import unit
from .files import EXAMPLE, TOKENIZER, EncoderFiles

MOST_TOKENS = 512  # Attention costs the square of the length, so no window is longer.
USUAL_TOKENS = 256  # for a model that states only how much it can take, and not how much it reads well
BATCH_TOKENS = 1024
_POOLINGS = {"mean_tokens": "mean", "cls_token": "first", "max_tokens": "max", "lasttoken": "last"}
_POOLED, _BY_TOKEN = "sentence_embedding", ("last_hidden_state", "token_embeddings")
_INPUTS = {"input_ids", "attention_mask", "token_type_ids", "position_ids"}


class Prefixes(NamedTuple):
    """What a model was trained to find before each kind of text."""

    query: str
    passage: str


class Encoder:
    """It may be used from several threads, and each run takes one."""

    def __init__(self, files: EncoderFiles) -> None:
        runtime = require("onnxruntime", "encoder", "an encoder")
        tokenizers = require("tokenizers", "encoder", "an encoder")
        self.files, options = files, runtime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            self._session = runtime.InferenceSession(files.graph, options, ["CPUExecutionProvider"])
            tokenizer = tokenizers.Tokenizer.from_file(str(files.folder / TOKENIZER))
            tokenizer.truncation = tokenizer.padding = None
            self._tokenizer = tokenizer.compile()
            self._opening, self._closing = self._special_tokens()
            self._padding = self._read("config.json").get("pad_token_id") or 0
            self.max_tokens, self.prefixes = self._max_tokens(), self._prefixes()
            self._output, self.pooling = self._choose_output()
            self.dims = self._run([self._windows("a", "")[0]]).shape[1]
        except SemspaceError:
            raise
        except Exception as error:  # neither library has a base class for its errors
            raise self._unusable(str(error).partition("\n")[0]) from error

    def _unusable(self, reason: str) -> SemspaceError:
        return SemspaceError(
            f"cannot use {self.files.name} as an encoder: {reason}; try a sentence encoder such as {EXAMPLE}"
        )

    def _read(self, path: str) -> Any:
        file = self.files.folder / path
        return json.loads(file.read_bytes()) if file.is_file() else {}

    def _is_named(self, family: str) -> bool:
        """By its own name, or by that of the model that it was converted from."""
        names = f"{self.files.name} {self._read('config.json').get('_name_or_path', '')}"
        return bool(re.search(rf"(?i)(?<![a-z0-9]){family}(?![a-z0-9])", names))

    def _max_tokens(self) -> int:
        limits = [
            self._read("sentence_bert_config.json").get("max_seq_length") or USUAL_TOKENS,
            self._read("tokenizer_config.json").get("model_max_length"),
            self._read("config.json").get("max_position_embeddings"),
            MOST_TOKENS,
        ]
        return int(min(filter(None, limits)))

    def _prefixes(self) -> Prefixes:
        prompts = self._read("config_sentence_transformers.json").get("prompts") or {}
        stated = Prefixes(prompts.get("query") or "", prompts.get("document") or prompts.get("passage") or "")
        return Prefixes("query: ", "passage: ") if not any(stated) and self._is_named("e5") else stated

    def _choose_output(self) -> tuple[str, str]:
        """The graph's output to read, and how to pool it."""
        outputs = [each.name for each in self._session.get_outputs()]
        if strange := {each.name for each in self._session.get_inputs()} - _INPUTS:
            raise self._unusable(f"it wants the input {min(strange)!r}")
        if _POOLED in outputs:
            return _POOLED, "its own"
        if any(module["type"].endswith("Dense") for module in self._read("modules.json")):
            raise self._unusable("its ONNX graph lacks the model's last layer")
        output = next((name for name in _BY_TOKEN if name in outputs), outputs[0])
        if output == "logits":
            raise self._unusable("it gives scores and no vectors")
        stated = [
            name.removeprefix("pooling_mode_") if value is True else value
            for name, value in self._read("1_Pooling/config.json").items()
            if name.startswith("pooling_mode") and value
        ]
        if not stated:  # Conversions to ONNX often leave that file out.
            return output, "first" if self._is_named("(bge|arctic-embed|mxbai-embed)") else "mean"
        known = [pooling for name, pooling in _POOLINGS.items() if stated[0] in (name, name.split("_")[0])]
        if len(stated) > 1 or not known:
            raise self._unusable(f"it pools by {' and '.join(map(str, stated))}")
        return output, known[0]

    def _tokens(self, text: str) -> list[int]:
        """A special token's name in the text, such as [SEP], is only text."""
        text = text.encode(errors="replace").decode()
        return list(self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids)

    def _special_tokens(self) -> tuple[list[int], list[int]]:
        """Those that the tokenizer puts before a text and after it."""
        bare, whole = self._tokens("a"), list(self._tokenizer.encode("a").ids)
        start = whole.index(bare[0])
        return whole[:start], whole[start + len(bare) :]

    def _windows(self, text: str, prefix: str) -> list[list[int]]:
        """The text's tokens in the fewest even runs that the model can read, each with the prefix."""
        tokens, head = self._tokens(prefix + text), self._tokens(prefix.rstrip()) if prefix else []
        body, opening = tokens[len(head) :], self._opening + tokens[: len(head)]
        room = max(self.max_tokens - len(opening) - len(self._closing), 1)
        count = -(-len(body) // room)
        edges = np.linspace(0, len(body), count + 1).round().astype(int)
        return [opening + body[start:end] + self._closing for start, end in pairwise(edges)]

    def _run(self, windows: Sequence[list[int]]) -> np.ndarray:
        """A vector for each window."""
        lengths = np.array([len(window) for window in windows])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.full(mask.shape, self._padding)
        ids[mask] = np.concatenate(windows)
        given = {
            "input_ids": ids,
            "attention_mask": mask,
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape)[1],
        }
        feed = {
            each.name: given[each.name].astype(np.int32 if each.type == "tensor(int32)" else np.int64)
            for each in self._session.get_inputs()
        }
        try:
            states = np.asarray(self._session.run([self._output], feed)[0], np.float32)
        except Exception as error:
            raise self._unusable(str(error).partition("\n")[0]) from error
        if states.ndim == 2:
            return states
        return np.array([_pool(own[:size], self.pooling) for own, size in zip(states, lengths, strict=True)])

    def count_windows(self, texts: Iterable[str], prefix: str) -> np.ndarray:
        """How many rows each text has in `encode_windows`."""
        return np.array([max(len(self._windows(text, prefix)), 1) for text in texts], np.int64)

    def encode_windows(
        self, texts: Sequence[str], prefix: str, each: Callable[..., Iterable[np.ndarray]] = map
    ) -> np.ndarray:
        """A unit vector for each window of each text, in order. A text without tokens has a row of zeros.

        `each` maps a function over the batches.
        """
        windows = [window for text in texts for window in self._windows(text, prefix) or [[]]]
        rows = sorted(
            (row for row, window in enumerate(windows) if window), key=lambda row: len(windows[row])
        )
        vectors = np.zeros((len(windows), self.dims), np.float32)
        if rows:
            vectors[rows] = np.concatenate(list(each(self._run, _batches([windows[row] for row in rows]))))
        return unit(vectors)

    def encode(self, texts: Sequence[str], prefix: str) -> np.ndarray:
        """One vector for each text, as a query needs: the direction of its windows' mean."""
        counts = self.count_windows(texts, prefix)
        return unit(np.add.reduceat(self.encode_windows(texts, prefix), counts.cumsum() - counts))


def _batches(windows: Sequence[list[int]]) -> list[list[list[int]]]:
    """The windows come from the shortest, so a batch needs little padding."""
    batches: list[list[list[int]]] = []
    for window in windows:
        if not batches or (len(batches[-1]) + 1) * len(window) > BATCH_TOKENS:
            batches.append([])
        batches[-1].append(window)
    return batches


def _pool(states: np.ndarray, pooling: str) -> np.ndarray:
    if pooling in ("first", "last"):
        return np.asarray(states[0 if pooling == "first" else -1])
    return np.asarray(states.max(axis=0) if pooling == "max" else states.mean(axis=0))


@lru_cache(maxsize=2)
def open_encoder(files: EncoderFiles) -> Encoder:
    """It is kept, so that a space need not load it again after each update."""
    return Encoder(files)
