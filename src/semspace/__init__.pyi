from .errors import SemspaceError as SemspaceError
from .errors import SemspaceWarning as SemspaceWarning
from .errors import UnknownWordError as UnknownWordError
from .learning import learn as learn
from .table import Table as Table
from .version import __version__ as __version__
