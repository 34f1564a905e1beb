"""The interventions now include damage, healing and modifiers by the GM's hand.

A server rebuilds the projections of each session that has a snapshot which it cannot use. A short
log has no snapshot at all, so every session is given such a one.
"""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.execute(
        "INSERT INTO snapshots (session_id, seq, shape, state) SELECT id, -1, 'outdated', '' "
        "FROM sessions"
    )


def downgrade() -> None:
    raise NotImplementedError("Restore a backup instead.")
