"""The command that learns words from scenes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from .._runtime.progress import Progress
from ..errors import SemspaceError, at_least, split_commas
from .options import Encoding, Plot
from .output import Output, progress_bar, say

if TYPE_CHECKING:
    from ..learning.situations import Situations
    from ..tables.table import Table

Flag = Annotated[bool, Parameter(show_default=False)]


@Parameter(name="*", group="Reading")
@dataclass(frozen=True, kw_only=True)
class Reading:
    """Where in the files things are.

    Parameters
    ----------
    text
        The column of utterances, if not words, utterance, utt or text.
    objects
        The column or CHAT tier of the objects in view, if not objects, objects.present or %obj.
    intended
        The column or tier of the objects meant, if not intended, objects.referred or %ref.
    session
        The column that tells recordings apart, if not session, file, video or dyad.
    cues
        The columns or tiers of gaze, hands and pointing, with commas between. By default, those so named.
    no_cues
        Learn without cues.
    speakers
        CHAT: whose utterances to read, such as MOT,FAT. By default all but CHI.
    """

    text: str | None = None
    objects: str | None = None
    intended: str | None = None
    session: str | None = None
    cues: str | None = None
    no_cues: Flag = False
    speakers: list[str] | None = None
    encoding: Encoding = None


@Parameter(name="*", group="Model")
@dataclass(frozen=True, kw_only=True)
class Settings:
    """The learner's options.

    Parameters
    ----------
    alpha
        Intentional: the cost of a link (default 7).
    gamma
        Intentional: the chance that a word refers (default 0.1).
    kappa
        Intentional: the weight of a name when it does not refer (default 0.05).
    vocabulary_size
        Intentional: V, by default the number of words heard.
    estimate
        Intentional: set gamma and kappa, unless given, by empirical Bayes.
    observed_intentions
        Intentional: take recorded intentions as given.
    informative
        Adaptive, intentional: the speaker chooses words so as to be informative.
    no_stems
        Adaptive: ignore that words such as pig and piggy resemble each other.
    threshold
        Link the pairs stronger than this; 0 lists every candidate.
    set
        Any other option of the model, as NAME=VALUE. Repeat it for more.
    """

    alpha: float | None = None
    gamma: float | None = None
    kappa: float | None = None
    vocabulary_size: int | None = None
    estimate: Flag = False
    observed_intentions: Flag = False
    informative: Flag = False
    no_stems: Flag = False
    threshold: float | None = None
    set: Annotated[tuple[str, ...], Parameter(show_default=False)] = ()

    def given(self) -> dict[str, Any]:
        options = {
            name: value for name, value in vars(self).items() if value is not None and value is not False
        }
        if options.pop("no_stems", False):
            options["stems"] = False
        for assignment in options.pop("set"):
            name, _, value = assignment.partition("=")
            if name in ("seed", "progress", "model", "models", "situations", "gold", "orders", "seeds"):
                raise SemspaceError(f"--set is for a model's own options; see --help for --{name}")
            try:
                parsed = {"true": True, "false": False}.get(value.lower())
                options[name.replace("-", "_")] = (
                    parsed if parsed is not None else int(value) if value.isdecimal() else float(value)
                )
            except ValueError:
                raise SemspaceError(
                    f"--set takes NAME=NUMBER, NAME=true or NAME=false, not {assignment!r}"
                ) from None
        return options


@Parameter(name="*", group="Instead of the lexicon")
@dataclass(frozen=True, kw_only=True)
class Report:
    """What to show.

    Parameters
    ----------
    gold
        Score the links against this table of words and objects, and the intentions if they are recorded.
    intentions
        List each object in each scene, with the probability that the speaker meant it.
    test
        Take this forced-choice test: a table of word, object and, optionally, foils.
    curve
        With --gold: score ever longer beginnings of the situations.
    orders
        Curves: how many orders of the situations.
    seeds
        Curves: how many seeds, for models that draw at random.
    fit
        The file holds experiments: fit the models to people's accuracy, with cross-validation.
    items
        With --fit: list the prediction for each word.
    """

    gold: Path | None = None
    intentions: Flag = False
    test: Path | None = None
    curve: Flag = False
    orders: int = 5
    seeds: int = 1
    fit: Flag = False
    items: Flag = False

    def check(self, models: int, plot: Path | None) -> None:
        asked = [f"--{name}" for name in ("gold", "intentions", "test", "fit") if getattr(self, name)]
        problems = {
            f"{' and '.join(asked)} give different tables; ask for one at a time": len(asked) > 1,
            "--curve needs --gold, the lexicon to score against": self.curve and not self.gold,
            "--orders and --seeds go with --curve": (self.orders, self.seeds) != (5, 1) and not self.curve,
            "--items goes with --fit": self.items and not self.fit,
            "several models need --curve or --fit": models > 1 and not (self.curve or self.fit),
            "--intentions has no plot; save the table with -o": self.intentions and plot,
        }
        for problem, found in problems.items():
            if found:
                raise SemspaceError(problem)


def learn(
    *situations: Path,
    model: str | None = None,
    toy: Flag = False,
    seed: int = 0,
    plot: Plot = None,
    reading: Reading = Reading(),
    settings: Settings = Settings(),
    report: Report = Report(),
    out: Output = Output(),
) -> None:
    """Learn a lexicon from utterances and the objects in view.

    Parameters
    ----------
    situations
        JSON Lines, CSV, XLSX or CHAT files, or a folder of them.
    model
        adaptive (the default), intentional, frequency, object-given-word, word-given-object,
        mutual-information, ibm1-object-given-word, ibm1-word-given-object, propose-but-verify, pursuit,
        fazly, kachergis, or your own as module:function. --curve and --fit take several, with commas between.
    toy
        Learn from 600 generated situations instead of a file.
    """
    from ..plots import learning as plots
    from ..plots.figure import check_plot, save_figure

    models = split_commas(model or "")
    if bool(situations) == toy:
        raise SemspaceError("name a file of situations, or give --toy for a generated one")
    at_least(0, seed=seed)
    report.check(len(models), plot)
    options, inputs = settings.given(), [*situations, *filter(None, [report.gold, report.test])]
    out.check(*inputs)
    check_plot(plot, *inputs, force=out.force)

    draw: Callable[[Table], Any]
    with progress_bar() as progress:
        if report.fit:
            from ..evaluation.experiments import QUICK, fit_experiments

            if len(situations) != 1 or options:
                raise SemspaceError(
                    "--fit takes one file of experiments, and sets the models' options itself"
                )
            fit = fit_experiments(
                situations[0], models or QUICK, seed=seed, encoding=reading.encoding, progress=progress
            )
            table, drawn, draw = fit.items if report.items else fit.summary, fit.items, plots.fit_plot
        else:
            corpus = _read(situations, reading, seed)
            table, drawn = _run(
                corpus, models or ["adaptive"], report, options | {"seed": seed}, reading.encoding, progress
            )
            say(f"Learned from {corpus.summary}")
            draw = plots.curve_plot if report.curve else plots.lexicon_plot
    if plot:
        save_figure(draw(drawn), plot, force=out.force)
    out.show(table, inputs=inputs)


def _read(files: tuple[Path, ...], reading: Reading, seed: int) -> "Situations":
    from ..learning import generate, read_situations

    if not files:
        corpus = generate(seed=seed)[0]
        return corpus.without_cues() if reading.no_cues else corpus
    cues = None if reading.cues is None else split_commas(reading.cues)
    layout = {name: value for name, value in vars(reading).items() if name not in ("cues", "no_cues")}
    return read_situations(files, cues=[] if reading.no_cues else cues, **layout)


def _run(
    corpus: "Situations",
    models: list[str],
    report: Report,
    options: dict[str, Any],
    encoding: str | None,
    progress: Progress,
) -> tuple["Table", "Table"]:
    """The table to show, and the one to draw."""
    from .. import learning
    from ..evaluation.curves import learning_curve
    from ..evaluation.lexicon import forced_choice, read_links, score_lexicon

    gold = read_links(report.gold, encoding) if report.gold else None
    if report.curve:
        curve = learning_curve(
            corpus, gold, models, orders=report.orders, seeds=report.seeds, progress=progress, **options
        )
        return curve, curve
    lexicon = learning.learn(corpus, models[0], progress=progress, **options)
    if report.test:
        answers = forced_choice(lexicon, report.test, encoding=encoding)
        return answers, answers
    if gold:
        return score_lexicon(lexicon, gold), lexicon
    if report.intentions:
        return lexicon.intentions(), lexicon
    if not len(lexicon):
        say("No pair is strong enough to be a link; --threshold 0 lists the candidates")
    return lexicon, lexicon
