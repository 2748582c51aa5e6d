"""The command line. Each command's module loads only when it is run."""

import atexit
import gc
import os
import sys
import warnings
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Group, Parameter, UnusedCliTokensError

from ..errors import SHELL, SemspaceError, SemspaceWarning, some, speaking
from ..version import __version__
from .output import say

COMMANDS = {
    "Make a space": {
        "demo": ("demo:demo", "Build a space from the State of the Union addresses and question it."),
        "build": ("build:build", "Build a space from your own text."),
        "info": ("info:info", "Say what a space is and how it was made."),
        "index": ("index:index", "Add an index for approximate neighbours among millions of words."),
        "import": ("exchange:import_", "Make a space from word2vec, GloVe, fastText or LSAfun vectors."),
        "export": ("exchange:export", "Write a space's word vectors, without its text."),
    },
    "Words and texts": {
        "neighbors": ("questions:neighbors", "The words nearest to a word or a text."),
        "similarity": ("questions:similarity", "How alike two words, texts or documents are."),
        "analogy": ("questions:analogy", "A is to B as C is to what?"),
        "odd": ("questions:odd", "The word that fits a list least."),
        "clusters": ("questions:clusters", "Group words."),
        "pairs": ("questions:pairs", "All pairs above a similarity, or every word's nearest."),
        "relate": ("relations:app", "Compare the relations between pairs of words."),
    },
    "Search": {
        "search": ("search:search", "Find the documents that match a query."),
        "add": ("search:add", "Add documents to a search space."),
        "remove": ("search:remove", "Remove documents from a search space."),
    },
    "Experiments": {
        "score": ("experiments:score", "Add similarities to a sheet of words or texts."),
        "select": ("experiments:select", "Choose stimuli within a band of similarity."),
        "coherence": ("experiments:coherence", "How well each part of a text follows from the last."),
        "sweep": ("experiments:sweep", "Score a test at each number of dimensions."),
        "evaluate": ("evaluate:evaluate", "Score a space on ratings, analogies, relations or queries."),
        "learn": ("learn:learn", "Learn a lexicon from utterances and the objects in view."),
        "replicate": ("replicate:app", "Run a paper's studies again."),
    },
    "Evidence": {
        "explain": ("evidence:explain", "The contexts and passages behind a similarity."),
        "concordance": ("evidence:concordance", "A word's uses, in their context."),
        "interval": ("evidence:interval", "How far a similarity or a list of neighbours can be trusted."),
        "change": ("evidence:change", "The words whose use differs between periods or groups."),
        "axis": ("evidence:axis", "Place words or documents on an axis between seed words."),
        "explore": ("explore:explore", "Open a space in the browser."),
    },
}


def make_app() -> App:
    app = App(
        name="semspace",
        help="Learn what words mean from your own data, and ask about it.",
        version=__version__,
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for title, commands in COMMANDS.items():
        group = Group.create_ordered(title)
        for place, (name, (target, summary)) in enumerate(commands.items()):
            app.command(f"{__name__}.{target}", name=name, help=summary, group=group, sort_key=place)
    app.command(f"{__name__}.questions:neighbors", name="neighbours", show=False)
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Whatever a user can mend is one line on stderr and a status other than 0."""
    atexit.register(gc.freeze)  # a last collection of every module's objects would take 0.15 s
    gc.set_threshold(100_000)  # by default, importing Numba alone sets off hundreds of collections
    with speaking(SHELL), warnings.catch_warnings():
        warnings.simplefilter("always", SemspaceWarning)
        warnings.showwarning = lambda message, *_, **__: say(f"note: {message}")
        try:
            make_app()(arguments, print_error=False, exit_on_error=False)
        except UnusedCliTokensError as error:
            return _fail(
                f"did not expect {some(map(repr, error.unused_tokens or ()))}; put a text in quotes, commas "
                "between the values of a list, and an option's name before its value. See --help.",
                2,
            )
        except CycloptsError as error:
            return _fail(f"{error} See --help.", 2)
        except SemspaceError as error:
            return _fail(str(error))
        except BrokenPipeError:  # the reader, such as head, has all that it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        except MemoryError:
            return _fail("out of memory; for a build, set --memory to what the machine has free")
        except KeyboardInterrupt:
            return _fail("interrupted", 130)
    return 0


def _fail(message: str, status: int = 1) -> int:
    say(f"error: {' '.join(message.splitlines())}")
    return status
