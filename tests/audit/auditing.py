import io

from rollbook_domain.kernel.model.limits import Limits
from rollbook_server.ledger.audit import audit_export
from rollbook_server.ledger.audit.wording import explained
from rollbook_server.ledger.verify import verify_export
from tests.support.packs import RULES


def audited(export, rules=RULES, **limits):
    file = io.BytesIO(export) if isinstance(export, bytes) else export
    return audit_export(file, verify_export(file), rules, Limits(**limits))


def said(audit):
    return "\n".join(explained(audit))


def assert_passes(audit):
    assert audit.bent is None, said(audit)
