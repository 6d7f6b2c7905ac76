"""Copy a whole database into an empty one of either kind: a backup, a restore and a move are all this."""

from pbem.storage import own_games
from pbem.storage.database import Database, Transaction
from pbem.storage.errors import StorageError

# Each table's columns. One that ends in `id` is numbered by the database. Snapshots and own_games are made again.
TABLES = {
    "games": "id ruleset seed key created organiser substitutes plan status position due revision "
    "changed prompt_offset title is_anonymous publishers listing tournament organiser_name waits summary",
    "stored_events": "originator_id originator_version topic state",
    "seats": "game seat email key told heard thread reminded era mail_key",
    "people": "email id key zone digest mail bounced mail_key stop_key",
    "tokens": "digest kind email label created used expires game seat parent",
    "secrets": "name value",
    "aliases": "email alias",
    "watchers": "game email told due",
    "messages": "game position at sender addressee text author id",
    "awaited": "code kind email detail since expires game seat arrival credited confirmer quoted",
    "tallies": "what at",
    "outages": "recipient began ended",
    "pulse": '"only" at',
    "notices": "game seat receipt kind not_before id",
    "memos": "recipient subject sections token in_reply_to priority id",
    "alerts": "subject text id",
    "letters": "recipient raw attempts next_try error written priority fault is_plain holds_clock mark id",
    "sent": "mark recipient raw attempts written priority is_plain at id",
    "failing": "recipient since sent",
    "inbox": "received sender recipients raw state answered confirmed id",
    "handled": "key fingerprint answer",
    "held": "game seat prompt channel lines entropy error",
    "stuck": "game damage",
    "listings": "game list ruleset at entry",
    "participants": "game seat player name since",
    "tournaments": "id status organiser created due data revision",
    "entrants": "tournament number name email state",
    "results": "game seat ruleset ended player name place outcome dropped_out is_rated turns hours late missed "
    "mu sigma",
    "ratings": "ruleset player id name rating games wins draws turns hours late missed",
    "unscored": "game id",
    "scoring": "revision",
    "feed": "game position message id",
    "webhooks": "name email url secret format created delivered error is_stopped",
    "deliveries": "webhook type game ruleset position at attempts next_try id",
}
# What a server notes by merely having run.
_TRACES = ("pulse", "outages", "handled", "secrets", "scoring")


def check_is_empty(database: Database) -> None:
    if any(database.read(f"SELECT 1 FROM {table} LIMIT 1") for table in TABLES if table not in _TRACES):
        raise StorageError(f"{database} already holds games or mail, and nothing is ever overwritten.")


def copy(source: Database, target: Database) -> None:
    """As of one moment, and in one transaction."""

    def fill(to: Transaction) -> None:
        for table, listed in TABLES.items():
            columns, order = listed.split(), " ORDER BY rowid" * (table == "games")
            if table in _TRACES:
                to.run(f"DELETE FROM {table}")
            to.fill(table, columns, frozen.stream(f"SELECT {','.join(columns)} FROM {table}{order}"))
            if columns[-1] == "id":
                to.set_last_id(table, frozen.last_id(table))
        own_games.fill(to)

    check_is_empty(target)
    with source.frozen() as frozen:
        target.write(fill)
