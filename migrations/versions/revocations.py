"""The hashes of revoked keys and tokens, which a restore must not bring back."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table("revocations", sa.Column("sha256", TEXT, primary_key=True))


def downgrade() -> None:
    raise NotImplementedError("Restore a backup instead.")
