"""The tables that are no projection: the log, the secrets outside it, and work in progress."""

from sqlalchemy import Index

from rollbook_server.tables import Hex, table

events = table(
    "events",
    {"session_id": str, "seq": int},
    commit_first=int,
    commit_last=int,
    log_id=Hex,
    prev=Hex,
    audience=str,
    commitment=Hex,
    hash=Hex,
    salt=Hex,
    type=str,
    body=str,
)
# The head of each log, which every append compares and sets, with its pending seeds.
sessions = table(
    "sessions",
    {"id": str},
    "key_id archived_at",
    name=str,
    created_at=str,
    log_id=str,
    seq=int,
    hash=str,
    open_seed=str,
    secret_seed=str,
    # The GM's key that it belongs to. The host's sessions have none.
    key_id=str,
    archived_at=str,
)
tokens = table("tokens", {"session_id": str, "sha256": str}, member=str, issued_at=int)
signing_keys = table("signing_keys", {"id": int}, private_key=str)
access_keys = table("access_keys", {"id": str}, name=str, role=str, created_at=str, sha256=str)
# The hashes of revoked keys, and of the tokens that a restore found revoked.
revocations = table("revocations", {"sha256": str})
# Sessions that are being imported, forked or erased. Rows count only while `sessions` has theirs.
arrivals = table("arrivals", {"session_id": str}, started_at=str)
# Witnesses' answers to a session's latest declaration, where they reached more than one server.
answers = table("answers", {"session_id": str, "declared_at": int, "arrival": int}, answer=str)
# Where the database was last served, and the sessions that a restore has left with old seeds.
database_identity = table("database_identity", {"id": int}, identity=str)
due_reseeds = table("due_reseeds", {"session_id": str})
# How far a session's lagging projections have come. Ranges are JSON.
checkpoints = table("checkpoints", {"session_id": str}, version=int, seq=int, undone=str, stale=str)
# The order of the feed: each stretch of a log and its place, and the last place that was given.
feed = table("feed", {"session_id": str, "last": int}, first=int, place=int)
feed_head = table("feed_head", {"id": int}, place=int)

Index("sessions_by_key", sessions.c.key_id)
Index("access_keys_by_hash", access_keys.c.sha256, unique=True)
Index("feed_by_place", feed.c.place, unique=True)
