"""The errors whose text tells the user what is wrong, so that a command shows it with no traceback."""

from pbem.cli.settings import BadSettings
from pbem.engine.shelf import BadSetup
from pbem.history.chain import DamagedHistory
from pbem.history.formats import UnknownRuleset
from pbem.playtest.scenario import BadScenario
from pbem.service.core import NoSuchGame
from pbem.service.errors import Denied
from pbem.storage import StorageError

EXPLAINED = BadScenario, BadSettings, BadSetup, DamagedHistory, Denied, NoSuchGame, StorageError, UnknownRuleset
